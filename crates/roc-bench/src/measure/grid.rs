//! A batch of dense matrices in any layout.

use anyhow::{Context, Result, ensure};
use hip_common::prelude::{Field, Layout, Lower, Order, Precision, Rectangle, Triangle};
use hip_common::raw::Form;

use super::{Bench, Operand, Placement, sectors};

/// How an operand's matrices lie in memory. What is not given leaves no gap.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub order: Order,
    pub ld: Option<usize>,
    pub stride: Option<usize>,
    /// The operand's own form, where that is not the call's.
    pub form: Option<Form>,
}

impl Spacing {
    pub const PACKED: Self = Self { order: Order::ColumnMajor, ld: None, stride: None, form: None };
}

/// An operand's matrices, with nothing left to default.
#[derive(Clone, Copy)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub order: Order,
    pub ld: usize,
    pub placement: Placement,
}

impl Grid {
    pub fn new(form: Form, count: usize, spacing: Spacing, (rows, columns): (usize, usize)) -> Result<Self> {
        let (Spacing { order, ld, stride, .. }, form) = (spacing, spacing.form.unwrap_or(form));
        let (length, lines) = if order == Order::ColumnMajor { (rows, columns) } else { (columns, rows) };
        let ld = ld.unwrap_or(length);
        ensure!(ld >= length, "a leading dimension of {ld} is less than {length}");
        let whole = ld.checked_mul(lines).with_context(|| format!("{ld} × {lines} elements overflow"))?;
        let extent = whole.saturating_sub(ld - length);
        let placement = Placement { form, count, extent, stride: stride.unwrap_or(whole) };
        Ok(Self { rows, columns, order, ld, placement })
    }

    pub fn layout(&self) -> Layout<Rectangle> {
        Layout::matrices(self.rows, self.columns).order(self.order).leading_dimension(self.ld)
    }

    /// Turns a row and a column into a place in a line and that line, or back.
    fn oriented(&self, (first, second): (usize, usize)) -> (usize, usize) {
        if self.order == Order::ColumnMajor { (first, second) } else { (second, first) }
    }

    pub fn index(&self, row: usize, column: usize) -> usize {
        let (place, line) = self.oriented((row, column));
        line * self.ld + place
    }

    /// Fills the matrices from `entry(member, row, column)`, and all that it leaves out with junk.
    pub fn generate<T: Field>(
        &self,
        bench: &Bench,
        entry: impl Fn(usize, usize, usize) -> Option<T> + Sync,
    ) -> Result<Operand<T>> {
        let (junk, ld) = (T::narrow((-777.0).into()), self.ld.max(1));
        let Placement { count, extent, stride, .. } = self.placement;
        if (1..extent).contains(&stride) {
            return self.generate_side_by_side(bench, &|member, row, column| {
                let inside = member < count && row < self.rows && column < self.columns;
                inside.then(|| entry(member, row, column)).flatten().unwrap_or(junk)
            });
        }
        Operand::generate(bench, self.placement, |member, first, piece| {
            let (mut place, mut line) = (first % ld, first / ld);
            for element in piece {
                let (row, column) = self.oriented((place, line));
                let inside = row < self.rows && column < self.columns;
                *element = inside.then(|| entry(member, row, column)).flatten().unwrap_or(junk);
                (place, line) = if place + 1 == ld { (0, line + 1) } else { (place + 1, line) };
            }
        })
    }

    /// [`Self::generate`] for members that share their lines, as the blocks of one tall matrix do.
    fn generate_side_by_side<T: Field>(
        &self,
        bench: &Bench,
        entry: &(dyn Fn(usize, usize, usize) -> T + Sync),
    ) -> Result<Operand<T>> {
        let (Placement { count, stride, .. }, ld) = (self.placement, self.ld);
        let (length, lines) = self.oriented((self.rows, self.columns));
        let pitch = if count > 1 { stride } else { ld };
        let fits = count < 2 || (stride >= length && (count - 1).saturating_mul(stride) <= ld - length);
        ensure!(fits, "a stride of {stride} makes the members overlap");
        let mut operand =
            Operand::generate(bench, Placement::packed(Form::Strided, 1, ld * lines), |_, first, piece| {
                for (element, index) in piece.iter_mut().zip(first..) {
                    let (row, column) = self.oriented((index % ld % pitch, index / ld));
                    *element = entry(index % ld / pitch, row, column);
                }
            })?;
        operand.placement = self.placement;
        Ok(operand)
    }

    /// The bytes of one pass over the whole batch, or over a triangle of each member.
    pub fn bytes(&self, precision: Precision, triangle: Option<Triangle>) -> usize {
        let (length, lines) = self.oriented((self.rows, self.columns));
        let used = |line: usize| match triangle {
            None => 0..length,
            Some(triangle) if (triangle == Lower) == (self.order == Order::ColumnMajor) => line..length,
            Some(_) => 0..line + 1,
        };
        // Members' places within a sector repeat after eight at the most.
        let Placement { count, stride, .. } = self.placement;
        let members = count.clamp(1, 8);
        let starts =
            (0..members).flat_map(|member| (0..lines).map(move |line| (member * stride + line * self.ld, line)));
        let bytes = |element: usize| element * precision.bytes();
        let ranges = starts.map(|(start, line)| bytes(start + used(line).start)..bytes(start + used(line).end));
        let mut ranges: Vec<_> = ranges.take(if stride == 0 { lines } else { usize::MAX }).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        if stride == 0 { sectors(ranges) } else { sectors(ranges) * count / members }
    }
}
