//! A generated batch in any of the three forms, which can be restored between timed calls.

use anyhow::{Context, Result, ensure};
use hip_common::prelude::{Batch, Buffer, Layout, Scalar, Shape, SpanMut, Storage, StorageMut, Table};
use hip_common::raw::{Address, Form};

use super::Bench;

/// Where a batch's members lie in one buffer.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub form: Form,
    pub count: usize,
    /// The elements from a member's first to its last.
    pub extent: usize,
    /// The distance between members: at least `extent`, or 0 if they are all one.
    pub stride: usize,
}

impl Placement {
    /// Members with no gap between them.
    pub fn packed(form: Form, count: usize, extent: usize) -> Self {
        Self { form, count, extent, stride: extent }
    }

    /// The members whose answers are checked: the first, the last and a few at random between.
    pub fn sample(&self) -> Vec<usize> {
        const BETWEEN: usize = 4;
        let Some(last) = self.count.checked_sub(1) else { return Vec::new() };
        let mut members: Vec<_> = (0..BETWEEN).map(|_| fastrand::usize(..=last)).chain([0, last]).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    /// The bytes of the array of pointers, if there is one.
    pub fn table_bytes(&self) -> usize {
        if self.form == Form::Pointers { self.count * size_of::<Address>() } else { 0 }
    }
}

/// A batch on the device.
pub struct Operand<T: 'static> {
    pub placement: Placement,
    /// Points into `buffer`. Views of either borrow the whole operand, so the two are never used at once.
    table: Option<Table<&'static mut [T]>>,
    buffer: Buffer<T>,
    original: Option<Buffer<T>>,
}

impl<T: Scalar> Operand<T> {
    /// Makes the members in parallel: `fill(member, first, piece)` gives one member's elements from `first` on.
    pub fn generate(bench: &Bench, placement: Placement, fill: impl Fn(usize, usize, &mut [T]) + Sync) -> Result<Self> {
        let Placement { count, extent, stride, .. } = placement;
        ensure!(stride == 0 || stride >= extent, "a stride of {stride} overlaps members of {extent} elements");
        let (stored, pitch) = if stride == 0 { (1, extent) } else { (count, stride) };
        let length = stored.checked_mul(pitch).with_context(|| format!("{stored} × {pitch} elements overflow"))?;
        let buffer = bench.generate(length, &|first, mut rest: &mut [T]| {
            let (mut member, mut offset) = (first / pitch, first % pitch);
            while let Some(piece) = rest.split_off_mut(..rest.len().min(pitch - offset)).filter(|it| !it.is_empty()) {
                fill(member, offset, piece);
                (member, offset) = (member + 1, 0);
            }
        })?;
        let mut operand = Self { placement, table: None, buffer, original: None };
        if placement.form == Form::Pointers {
            operand.pointers(bench)?;
        }
        Ok(operand)
    }

    /// Remembers the present contents for [`Self::restore`].
    pub fn save(&mut self, bench: &Bench) -> Result<()> {
        let original = self.original.insert(bench.handle.zeros(self.buffer.len())?);
        Ok(original.copy_from(&self.buffer)?)
    }

    /// Queues a copy of the saved contents, if there are any.
    pub fn restore(&mut self) -> Result<()> {
        Ok(self.original.as_ref().map_or(Ok(()), |original| self.buffer.copy_from(original))?)
    }

    /// The batch to read, given the layout of one member.
    pub fn view<S: Shape>(&self, member: Layout<S>) -> Result<Batch<&[T], S>> {
        Ok(match (&self.table, self.placement.form) {
            (Some(table), Form::Pointers) => table.view(member),
            _ => self.buffer.view(self.in_buffer(member)),
        }?)
    }

    /// The batch to write, given the layout of one member.
    pub fn view_mut<S: Shape>(&mut self, member: Layout<S>) -> Result<Batch<&mut [T], S>> {
        let in_buffer = self.in_buffer(member);
        Ok(match (&mut self.table, self.placement.form) {
            (Some(table), Form::Pointers) => table.view_mut(member),
            _ => self.buffer.view_mut(in_buffer),
        }?)
    }

    fn in_buffer<S: Shape>(&self, member: Layout<S>) -> Layout<S> {
        let Placement { form, count, stride, .. } = self.placement;
        if form == Form::Plain { member.count(count) } else { member.count(count).stride(stride) }
    }

    /// The memory of all the members.
    pub fn buffer(&self) -> &Buffer<T> {
        &self.buffer
    }

    /// [`Self::buffer`], to write.
    pub fn buffer_mut(&mut self) -> &mut Buffer<T> {
        &mut self.buffer
    }

    /// Where a member starts, for a peer.
    pub fn address(&self, member: usize) -> Address {
        self.buffer.address().plus(member * self.placement.stride * size_of::<T>())
    }

    /// An array of pointers to the members, for a peer. The first call makes it.
    pub fn pointers(&mut self, bench: &Bench) -> Result<Address> {
        if let Some(table) = &self.table {
            return Ok(table.address());
        }
        let members = (0..self.placement.count).map(|member| {
            // SAFETY: the member lies in the buffer, which outlives the table.
            unsafe { SpanMut::from_raw(&bench.handle, self.address(member).pointer::<T>(), self.placement.extent) }
        });
        Ok(self.table.insert(bench.handle.table_mut(members)?).address())
    }

    /// The first `length` elements of a member, or all that it has.
    pub fn read(&self, bench: &Bench, member: usize, length: usize) -> Result<Vec<T>> {
        let first = member * self.placement.stride;
        bench.read(&self.buffer, first..first + length.min(self.placement.extent))
    }
}
