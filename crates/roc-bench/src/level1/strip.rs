//! Random vectors with any increment and stride that C can pass, which is more than a view allows.

use std::any::Any;
use std::ops::Range;

use anyhow::{Context, Result};
use hip_common::prelude::*;
use hip_common::raw::{Address, Form, Origin, RawVectors};
use hip_common::with_scalar;

use crate::measure::{Bench, Noise, sectors};

/// How vectors lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub form: Form,
    pub increment: i64,
    /// By default, members follow each other.
    pub stride: Option<i64>,
    /// Unused elements before the first, which spoil its alignment.
    pub offset: usize,
}

impl Steps {
    pub const fn packed(form: Form) -> Self {
        Self { form, increment: 1, stride: None, offset: 0 }
    }

    pub fn stride(&self, n: usize) -> i64 {
        self.stride.unwrap_or((n as i64).saturating_mul(self.increment.saturating_abs().max(1)))
    }
}

/// A batch on the device.
pub struct Strip {
    pub raw: RawVectors,
    precision: Precision,
    n: usize,
    count: usize,
    stride: i64,
    /// The start of the memory, and the element of it at which member 0 starts.
    base: Address,
    first: usize,
    noise: Noise,
    _memory: (Box<dyn Any + Sync>, Option<Buffer<Address>>),
}

impl Strip {
    /// `count` vectors of `n` random numbers. If they are to be `written`, members must not overlap.
    pub fn random(
        bench: &Bench,
        precision: Precision,
        shape: (usize, usize),
        steps: Steps,
        written: bool,
    ) -> Result<Self> {
        let noise = Noise::fresh();
        Self::generate(bench, precision, shape, steps, written, (noise, &|index| noise.at(index)))
    }

    /// Vectors of contiguous numbers, with `number(member, index)` in each place.
    pub fn of(
        bench: &Bench,
        precision: Precision,
        (n, count): (usize, usize),
        steps: Steps,
        number: &(dyn Fn(usize, usize) -> f64 + Sync),
    ) -> Result<Self> {
        // The sign of a stride only changes which member has which numbers.
        let pitch = (steps.stride(n).unsigned_abs() as usize).max(n);
        let fill = |index| number(index / pitch, index % pitch % n).into();
        Self::generate(bench, precision, (n, count), steps, false, (Noise::fresh(), &fill))
    }

    fn generate(
        bench: &Bench,
        precision: Precision,
        (n, count): (usize, usize),
        steps: Steps,
        written: bool,
        (noise, number): (Noise, &(dyn Fn(usize) -> Complex64 + Sync)),
    ) -> Result<Self> {
        let (Steps { form, increment, offset, .. }, stride) = (steps, steps.stride(n));
        let count = if n == 0 { 0 } else { count };
        let reach = |items: usize, step: i64| items.saturating_sub(1).checked_mul(step.unsigned_abs() as usize);
        let ends = reach(n, increment).zip(reach(count, stride));
        let length = ends.and_then(|(along, across)| along.checked_add(across)?.checked_add(offset + 1));
        let length = length.with_context(|| format!("{count} vectors of {n} overflow"))?;
        let (base, buffer) = with_scalar!(precision, T => {
            let mut buffer = bench.generate::<T>(length, &|first, piece| {
                piece.iter_mut().zip(first..).for_each(|(element, index)| *element = T::narrow(number(index)));
            })?;
            if written {
                let distinct = Layout::vectors(if increment == 0 { 1 } else { n }).increment(increment as isize);
                buffer.view_mut(distinct.stride(stride.unsigned_abs() as usize).count(count))?;
            }
            (buffer.address(), Box::new(buffer) as Box<dyn Any + Sync>)
        });

        let first = offset + if stride < 0 { reach(count, stride).unwrap_or(0) } else { 0 };
        let start =
            |member: usize| base.plus(first.wrapping_add_signed(member as isize * stride as isize) * precision.bytes());
        let table = (form == Form::Pointers).then(|| {
            bench.generate(count.max(1), &|first, piece: &mut [Address]| {
                piece.iter_mut().zip(first..).for_each(|(entry, member)| *entry = start(member));
            })
        });
        let table = table.transpose()?;
        let origin = table
            .as_ref()
            .map_or(Origin { form, ..Origin::strided(start(0), stride) }, |table| Origin::pointers(table.address()));
        let raw = RawVectors { origin, increment };
        Ok(Self { raw, precision, n, count, stride, base, first, noise, _memory: (buffer, table) })
    }

    /// Which element of the memory holds element `index` of a member.
    fn place(&self, member: usize, index: usize) -> usize {
        let along = if self.raw.increment < 0 { self.n - 1 - index } else { index };
        let start = self.first.wrapping_add_signed(member as isize * self.stride as isize);
        start + along * self.raw.increment.unsigned_abs() as usize
    }

    /// Where a member starts, for a peer whose increments are positive.
    pub fn address(&self, member: usize) -> Address {
        self.base.plus(self.place(member, 0) * self.precision.bytes())
    }

    /// What [`Self::random`] put in an element.
    pub fn original<T: Scalar>(&self, member: usize, index: usize) -> Complex64 {
        self.noise.at::<T>(self.place(member, index)).widen()
    }

    /// Some elements of a member as they are now. With an increment of zero, that is its one element.
    pub fn read(&self, bench: &Bench, member: usize, indices: Range<usize>) -> Result<Vec<Complex64>> {
        let ends = [self.place(member, indices.start), self.place(member, indices.end - 1)];
        let (lowest, length) = (ends[0].min(ends[1]), ends[0].abs_diff(ends[1]) + 1);
        let indices = indices.take(if self.raw.increment == 0 { 1 } else { usize::MAX });
        with_scalar!(self.precision, T => {
            let start = self.base.plus(lowest * size_of::<T>());
            // SAFETY: both ends are elements of the batch.
            let span = unsafe { bench.handle.backend().read_vec::<T>(start, length) }?;
            Ok(indices.map(|index| span[self.place(member, index) - lowest].widen()).collect())
        })
    }

    /// The bytes of one pass over the elements, in whole sectors.
    pub fn bytes(&self) -> usize {
        let (size, step) = (self.precision.bytes(), self.raw.increment.unsigned_abs() as usize);
        let mut axes = [(self.n, step), (self.count, self.stride.unsigned_abs() as usize)];
        axes.sort_unstable_by_key(|&(_, step)| step);
        // The pattern of sectors repeats, so a sample of each axis stands for the whole.
        let [(inner, near), (outer, far)] =
            axes.map(|(items, step)| (if step == 0 { items.min(1) } else { items }, step));
        let (some_inner, some_outer) = (inner.min(4096), outer.min(16));
        let far = if some_inner < inner { far.min(some_inner * near) } else { far };
        let starts = (0..some_outer).flat_map(|line| (0..some_inner).map(move |place| line * far + place * near));
        let sample = sectors(starts.map(|start| start * size..(start + 1) * size)) as f64;
        (sample * (inner as f64 * outer as f64) / (some_inner * some_outer).max(1) as f64) as usize
    }

    /// The bytes of the array of pointers, if there is one.
    pub fn table_bytes(&self) -> usize {
        if self.raw.origin.form == Form::Pointers { self.count * size_of::<Address>() } else { 0 }
    }
}
