//! Host data on a device in any batch form, with NaN all around it.

use hip_common::prelude::*;
use hip_common::raw::Form;

use crate::nan;

/// The three forms of a batch.
pub const FORMS: [Form; 3] = [Form::Plain, Form::Strided, Form::Pointers];

/// Unused elements before each member. An odd number, so that members are aligned in different ways.
const GAP: usize = 3;

/// Unused elements after each column of a matrix.
const PADDING: usize = 2;

/// A batch that owns its memory. Its form decides where the members lie:
///
/// - [`Form::Plain`]: one after another with nothing between, which for one member is the plain form;
/// - [`Form::Strided`]: with gaps between members, and matrices padded;
/// - [`Form::Pointers`]: likewise, but in reverse order behind a table.
pub struct Operand<T: Scalar, S> {
    table: Option<Table<&'static mut [T]>>,
    buffer: Buffer<T>,
    layout: Layout<S>,
    /// Where each member starts in the buffer.
    starts: Vec<usize>,
    /// Where each element is within its member.
    places: Vec<usize>,
}

impl<T: Scalar> Operand<T, Line> {
    /// Vectors of `length` consecutive elements.
    pub fn vectors(handle: &Handle, form: Form, length: usize, members: &[Vec<T>]) -> Result<Self> {
        Self::spaced(handle, form, length, 1, members)
    }

    /// Vectors with an increment. A member is given, and read back, in its logical order.
    pub fn spaced(handle: &Handle, form: Form, length: usize, increment: isize, members: &[Vec<T>]) -> Result<Self> {
        let step = increment.unsigned_abs();
        let places = (0..length).map(|index| step * if increment < 0 { length - 1 - index } else { index });
        let extent = length * step + usize::from(step == 0 && length > 0);
        Self::new(handle, form, Layout::vectors(length).increment(increment), places.collect(), extent, members)
    }
}

impl<T: Scalar> Operand<T, Rectangle> {
    /// Column-major matrices of `(rows, columns)`.
    pub fn matrices(handle: &Handle, form: Form, shape: (usize, usize), members: &[Vec<T>]) -> Result<Self> {
        let padding = if form == Form::Plain { 0 } else { PADDING };
        Self::padded(handle, form, shape, Order::ColumnMajor, padding, members)
    }

    /// Matrices stored in `order`, with `padding` unused elements after each column or row.
    ///
    /// A member is always given, and read back, column by column.
    pub fn padded(
        handle: &Handle,
        form: Form,
        (rows, columns): (usize, usize),
        order: Order,
        padding: usize,
        members: &[Vec<T>],
    ) -> Result<Self> {
        let (ld, lines, (down, across)) = match order {
            Order::ColumnMajor => (rows + padding, columns, (1, rows + padding)),
            Order::RowMajor => (columns + padding, rows, (columns + padding, 1)),
        };
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| row * down + column * across));
        let layout = Layout::matrices(rows, columns).order(order).leading_dimension(ld);
        Self::new(handle, form, layout, places.collect(), ld * lines, members)
    }
}

impl<T: Scalar, S: Shape> Operand<T, S> {
    fn new(
        handle: &Handle,
        form: Form,
        layout: Layout<S>,
        places: Vec<usize>,
        extent: usize,
        members: &[Vec<T>],
    ) -> Result<Self> {
        let (count, gap) = (members.len(), if form == Form::Plain { 0 } else { GAP });
        let mut starts: Vec<usize> = (0..count).map(|member| gap + member * (extent + gap)).collect();
        if form == Form::Pointers {
            starts.reverse();
        }
        let buffer = handle.zeros::<T>(count * (extent + gap))?;
        let scattered = starts.iter().map(|start| {
            let first = buffer.address().pointer::<T>().wrapping_add(*start);
            // SAFETY: the members are apart, and inside the buffer, which is borrowed whenever the table is.
            unsafe { SpanMut::from_raw(handle, first, extent) }
        });
        let (layout, table) = match form {
            Form::Plain => (layout, None),
            Form::Strided => (layout.offset(gap).stride(extent + gap), None),
            Form::Pointers => (layout, Some(handle.table_mut(scattered)?)),
        };
        let mut operand = Self { table, buffer, layout: layout.count(count), starts, places };
        operand.write(members)?;
        Ok(operand)
    }

    /// The batch, to read.
    pub fn view(&self) -> Result<Batch<&[T], S>> {
        self.table.as_ref().map_or_else(|| self.buffer.view(self.layout), |table| table.view(self.layout))
    }

    /// The batch, to write.
    pub fn view_mut(&mut self) -> Result<Batch<&mut [T], S>> {
        self.table.as_mut().map_or_else(|| self.buffer.view_mut(self.layout), |table| table.view_mut(self.layout))
    }

    /// Replaces the members, where they are.
    pub fn write(&mut self, members: &[Vec<T>]) -> Result<()> {
        assert_eq!(members.len(), self.starts.len(), "the number of members");
        let mut memory = vec![nan(); self.buffer.len()];
        for (member, start) in members.iter().zip(&self.starts) {
            assert_eq!(member.len(), self.places.len(), "the length of a member");
            member.iter().zip(&self.places).for_each(|(value, place)| memory[start + place] = *value);
        }
        self.buffer.upload(&memory)
    }

    /// The members as they are now.
    ///
    /// # Panics
    /// If anything between their elements has changed.
    #[track_caller]
    pub fn read(&self) -> Result<Vec<Vec<T>>> {
        let mut memory = self.buffer.download()?;
        let member = |start: &usize| self.places.iter().map(|place| memory[start + place]).collect();
        let members = self.starts.iter().map(member).collect();

        let unused = nan::<T>();
        self.starts.iter().for_each(|start| self.places.iter().for_each(|place| memory[start + place] = unused));
        if let Some(at) = memory.iter().position(|value| bytemuck::bytes_of(value) != bytemuck::bytes_of(&unused)) {
            panic!("{} was written to element {at}, which is outside {}", memory[at], self.layout);
        }
        Ok(members)
    }
}
