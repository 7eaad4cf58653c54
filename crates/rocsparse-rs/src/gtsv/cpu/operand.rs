//! Moving an operand between the caller's memory and a strip's rows.

use std::ops::Range;

use hip_common::Field;
use hip_common::cpu::{Isa, Lanes, MAX_LANES, Members, prefetch_run};
use hip_common::raw::Form;

use super::elimination::Row;
use crate::gtsv::problem::Problem;

/// The most rows that move at a time: enough for a whole transposition.
pub const CHUNK: usize = MAX_LANES;

/// How many sets of lanes lie between a prefetch and its use. The processor does not follow strides this long.
const PREFETCH_DISTANCE: usize = 64;

/// How an operand lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Neighbouring systems are neighbours in memory.
    Interleaved,
    /// Neighbouring rows are.
    Contiguous,
    /// All systems have the same values.
    Shared,
    Scattered,
}

impl Access {
    pub fn of(problem: &Problem, column: usize) -> Self {
        let vectors = &problem.operands[column];
        let strided = vectors.origin.form != Form::Pointers;
        match vectors.origin.stride {
            _ if problem.count == 1 => Self::Interleaved,
            1 if strided => Self::Interleaved,
            0 if strided => Self::Shared,
            _ if vectors.increment == 1 => Self::Contiguous,
            _ => Self::Scattered,
        }
    }
}

/// The operand at `COLUMN` of a [`Row`], for the systems of a strip.
///
/// A strip holds the same row of all its sets of lanes side by side, and then the next row.
pub struct Operand<'a, T, S, const COLUMN: usize> {
    simd: S,
    problem: &'a Problem,
    systems: Range<usize>,
    sets: usize,
    rows_ahead: usize,
    /// Row 0 of the first system.
    first: *mut T,
}

impl<'a, T: Field, S: Isa, const COLUMN: usize> Operand<'a, T, S, COLUMN> {
    const LANES: usize = Lanes::<T, S>::COUNT;

    /// # Safety
    /// The problem has these systems, at least one, and of type `T`. While the result lives, nothing else may write
    /// them, nor read those that it writes.
    #[inline(always)]
    pub unsafe fn new(simd: S, problem: &'a Problem, systems: Range<usize>) -> Self {
        // SAFETY: the caller vouches for the system.
        let first = unsafe { problem.operands[COLUMN].origin.member(systems.start) };
        let sets = systems.len().div_ceil(Self::LANES);
        Self { simd, problem, systems, sets, rows_ahead: PREFETCH_DISTANCE.div_ceil(sets), first }
    }

    /// Fills this operand's column of `strip`, with at most [`CHUNK`] rows.
    #[inline(always)]
    pub fn read(&self, rows: Range<usize>, strip: &mut [Row<T, S>]) {
        assert!(rows.end <= self.problem.m);
        let (simd, sets, whole_sets) = (self.simd, self.sets, self.systems.len() / Self::LANES);
        let lines = rows.clone().zip(strip.chunks_exact_mut(sets));
        // SAFETY: only this strip's systems are read, in rows that they have.
        unsafe {
            match Access::of(self.problem, COLUMN) {
                Access::Interleaved => {
                    for (row, slots) in lines {
                        let (first, (whole, rest)) = (self.row(row), slots.split_at_mut(whole_sets));
                        for (set, slot) in whole.iter_mut().enumerate() {
                            slot[COLUMN] = Lanes::load(simd, first.add(set * Self::LANES), 0..Self::LANES);
                        }
                        if let [slot] = rest {
                            slot[COLUMN] =
                                Lanes::load(simd, first.add(whole_sets * Self::LANES), self.lanes(whole_sets));
                        }
                    }
                }
                Access::Contiguous => {
                    let mut chunk = [Lanes::zero(simd); CHUNK];
                    for set in 0..sets {
                        self.members(set).gather(simd, rows.start, &mut chunk[..rows.len()]);
                        for (slot, &value) in strip[set..].iter_mut().step_by(sets).zip(&chunk) {
                            slot[COLUMN] = value;
                        }
                    }
                }
                Access::Shared => {
                    for (row, slots) in lines {
                        for slot in slots {
                            slot[COLUMN] = Lanes::splat(simd, self.row(row).read());
                        }
                    }
                }
                Access::Scattered => {
                    for (row, slots) in lines {
                        for (set, slot) in slots.iter_mut().enumerate() {
                            let mut values = [T::zero(); MAX_LANES];
                            for lane in self.lanes(set) {
                                values[lane] = self.element(set, lane, row).read();
                            }
                            slot[COLUMN] = Lanes::load(simd, values.as_ptr(), 0..Self::LANES);
                        }
                    }
                }
            }
        }
    }

    /// Stores this operand's column of `strip`, with at most [`CHUNK`] rows.
    #[inline(always)]
    pub fn write(&self, rows: Range<usize>, strip: &[Row<T, S>]) {
        assert!(rows.end <= self.problem.m);
        let (sets, whole_sets) = (self.sets, self.systems.len() / Self::LANES);
        let lines = rows.clone().zip(strip.chunks_exact(sets));
        // SAFETY: only this strip's systems are written, in rows that they have.
        unsafe {
            match Access::of(self.problem, COLUMN) {
                Access::Interleaved => {
                    for (row, slots) in lines {
                        let (first, (whole, rest)) = (self.row(row), slots.split_at(whole_sets));
                        for (set, slot) in whole.iter().enumerate() {
                            slot[COLUMN].store(first.add(set * Self::LANES), 0..Self::LANES);
                        }
                        if let [slot] = rest {
                            slot[COLUMN].store(first.add(whole_sets * Self::LANES), self.lanes(whole_sets));
                        }
                    }
                }
                Access::Contiguous => {
                    let mut chunk = [Lanes::zero(self.simd); CHUNK];
                    for set in 0..sets {
                        for (slot, value) in strip[set..].iter().step_by(sets).zip(&mut chunk) {
                            *value = slot[COLUMN];
                        }
                        self.members(set).scatter(self.simd, rows.start, &chunk[..rows.len()]);
                    }
                }
                Access::Shared | Access::Scattered => {
                    for (row, slots) in lines {
                        for (set, slot) in slots.iter().enumerate() {
                            for lane in self.lanes(set) {
                                self.element(set, lane, row).write(slot[COLUMN].get(lane));
                            }
                        }
                    }
                }
            }
        }
    }

    /// The start of a run, as long as a row of the strip, that is worth prefetching on the way down past `row`.
    #[inline(always)]
    pub fn read_soon(&self, row: usize) -> *const T {
        let width = self.systems.len();
        if Access::of(self.problem, COLUMN) == Access::Contiguous {
            let next_strip = width.wrapping_mul(self.problem.operands[COLUMN].origin.stride as usize);
            return self.first.wrapping_add(next_strip).wrapping_add(row * width);
        }
        // Past the last row come the first ones of the next strip.
        match (row + self.rows_ahead).checked_sub(self.problem.m) {
            None => self.row(row + self.rows_ahead),
            Some(wrapped) => self.row(wrapped).wrapping_add(width),
        }
    }

    /// The same on the way up.
    #[inline(always)]
    pub fn written_soon(&self, row: usize) -> *const T {
        self.row(row.saturating_sub(self.rows_ahead))
    }

    /// The lanes of a set that have a system.
    #[inline(always)]
    fn lanes(&self, set: usize) -> Range<usize> {
        0..Self::LANES.min(self.systems.len() - set * Self::LANES)
    }

    #[inline(always)]
    fn offset(&self, row: usize) -> isize {
        (row as isize).wrapping_mul(self.problem.operands[COLUMN].increment as isize)
    }

    /// A row of the first system.
    #[inline(always)]
    fn row(&self, row: usize) -> *mut T {
        self.first.wrapping_offset(self.offset(row))
    }

    /// # Safety
    /// The lane has a system.
    #[inline(always)]
    unsafe fn element(&self, set: usize, lane: usize, row: usize) -> *mut T {
        let system = self.systems.start + set * Self::LANES + lane;
        // SAFETY: the caller's promise is the same.
        unsafe { self.problem.operands[COLUMN].origin.member::<T>(system) }.wrapping_offset(self.offset(row))
    }

    #[inline(always)]
    fn members(&self, set: usize) -> Members<T> {
        // SAFETY: these lanes have systems.
        Members::new(self.lanes(set).len(), |lane| (unsafe { self.element(set, lane, 0) }, self.problem.m))
    }
}

/// Prefetches one set's share of what [`Operand::read_soon`] or [`Operand::written_soon`] gave.
///
/// This is done amid the arithmetic: in a burst, prefetches would only wait for each other.
#[inline(always)]
pub fn prefetch_set<T: Field, S: Isa>(first: *const T, set: usize) {
    prefetch_run(first.cast::<Lanes<T, S>>().wrapping_add(set), 1);
}
