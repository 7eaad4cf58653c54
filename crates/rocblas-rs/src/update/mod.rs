//! The work of axpy, scal and rotm: a formula applied to each pair of elements of `x` and `y`.

mod cpu;
mod formulas;
mod gpu;

pub use formulas::multiply_add;
pub use gpu::sample_kernels;
use hip_common::call::Inspection;
use hip_common::raw::{Form, Origin, RawCoefficient, RawVectors};
use hip_common::{Backend, Error, Moment, Precision, Result};

use crate::numerics::{Findings, Operand, Scans};

/// The flag and the four entries of a modified Givens rotation.
pub const ROTATION_LENGTH: usize = 5;

#[derive(Clone, Copy, Debug)]
pub enum Formula {
    /// `y ← α x + y`
    Axpy(RawCoefficient),
    /// `y ← α y`, with no `x`.
    Scale(RawCoefficient),
    /// One rotation for the whole batch.
    Rotate([f64; ROTATION_LENGTH]),
    /// The rotation of each member, in the device's memory.
    RotateEach(Origin),
}

impl Formula {
    fn reads_x(self) -> bool {
        !matches!(self, Self::Scale(_))
    }

    #[inline]
    fn writes_x(self) -> bool {
        matches!(self, Self::Rotate(_) | Self::RotateEach(_))
    }

    fn is_same_for_all(self) -> bool {
        !matches!(self, Self::RotateEach(origin) if origin.form == Form::Pointers || origin.stride != 0)
    }
}

/// A batch that is not empty.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub precision: Precision,
    pub formula: Formula,
    pub n: i64,
    pub count: i64,
    pub x: RawVectors,
    pub y: RawVectors,
}

/// An update in the shape that is quickest to walk. The origins of `x` and `y` are at element 0.
#[derive(Clone, Copy, Debug)]
struct Walk {
    update: Update,
    /// Whether neighbours in memory are in neighbouring members.
    interleaved: bool,
    /// Whether all of a member's results go to one place, so that its elements must be taken in order.
    in_order: bool,
}

impl Update {
    /// Does the work, or queues it.
    ///
    /// # Safety
    /// The operands must be as [`Handle::run`](hip_common::Handle::run) requires.
    #[inline(always)]
    pub unsafe fn run(&self, backend: &Backend) -> Result<()> {
        let walk = self.walk()?;
        // SAFETY: the caller's promise is the same.
        unsafe {
            match backend {
                Backend::Cpu => drop(cpu::run::<false>(&walk)),
                Backend::Gpu(stream) => gpu::run(stream, &walk)?,
            }
        }
        Ok(())
    }

    /// Does the inspection's work, which must be this update, under check_numerics.
    ///
    /// Scanning before and after would more than double the traffic. So one pass reads the operands, works out the
    /// results without storing them, and gives the findings of both moments.
    ///
    /// # Safety
    /// As for [`Self::run`].
    pub unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let (backend, scans) = (inspection.handle.backend(), Scans::new(inspection, self.precision, self.count));
        let both = [Operand::vectors("x", self.x, self.n), Operand::vectors("y", self.y, self.n)];
        let alone = [Operand::vectors("x", self.y, self.n)];
        let (operands, slots) = if self.formula.reads_x() { (&both[..], 0..2) } else { (&alone[..], 1..2) };
        let walk = self.walk()?;
        // SAFETY: the caller vouches for the operands, and the driver for the memory of the findings.
        unsafe {
            if walk.in_order || (self.formula.reads_x() && self.x.origin.address == self.y.origin.address) {
                return scans.around(operands, operands);
            }
            let found: Findings = match backend {
                Backend::Cpu => cpu::run::<true>(&walk),
                Backend::Gpu(stream) => gpu::rehearse(backend, stream, &walk, inspection.findings)?,
            };
            let from = |first: u32| slots.clone().map(|slot| found.in_slot(first + slot)).collect::<Vec<_>>();
            scans.report(Moment::Input, operands, &from(0))?;
            (inspection.work)()?;
            scans.report(Moment::Output, operands, &from(2))
        }
    }

    #[inline(always)]
    fn walk(&self) -> Result<Walk> {
        let Self { formula, mut n, mut count, mut x, mut y, .. } = *self;
        let elements = n.checked_mul(count).ok_or_else(|| Error::overflow(format!("{count} vectors of {n}")))?;
        let in_order = n > 1 && (y.increment == 0 || (formula.writes_x() && x.increment == 0));
        if x.increment < 0 && y.increment < 0 {
            // The same elements meet from the other end.
            (x.increment, y.increment) = (x.increment.wrapping_neg(), y.increment.wrapping_neg());
        }
        (x, y) = (x.at_first_element(n), y.at_first_element(n));

        let is_strided = count > 1 && !in_order && x.origin.form != Form::Pointers && y.origin.form != Form::Pointers;
        let mut interleaved = is_strided
            && y.origin.stride != 0
            && (n == 1 || y.origin.stride.unsigned_abs() < y.increment.unsigned_abs());
        if is_strided && formula.is_same_for_all() {
            // Nothing then tells a member from an element.
            if std::mem::take(&mut interleaved) {
                (n, count, x, y) = (count, n, exchange(x), exchange(y));
            }
            let follows_on = |vectors: RawVectors| n.checked_mul(vectors.increment) == Some(vectors.origin.stride);
            if follows_on(x) && follows_on(y) {
                (n, count) = (elements, 1);
            }
        }
        Ok(Walk { update: Self { n, count, x, y, ..*self }, interleaved, in_order })
    }
}

fn exchange(RawVectors { origin, increment }: RawVectors) -> RawVectors {
    RawVectors { origin: Origin { stride: increment, ..origin }, increment: origin.stride }
}
