//! Moves an irregular set of elements, such as a triangle, between members and lanes.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::isa::Words;
use super::transpose::Square;
use super::{Isa, Lanes, MAX_LANES, Members, Pooled, prefetch};
use crate::Field;

/// Consecutive elements of a member, and the equally spaced slots of a tile where they go.
#[derive(Clone, Copy)]
pub struct Run {
    /// The first element.
    pub start: usize,
    /// The number of elements.
    pub len: usize,
    /// The slot of the first element.
    pub slot: usize,
    /// The distance to the next element's slot.
    pub slot_step: usize,
}

/// One register's width of a member.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Window {
    /// Counted in reals.
    start: u64,
    words: Words,
    last_word: u32,
    /// The tile's register for each real.
    registers: [u32; MAX_LANES],
}

impl Window {
    #[inline(always)]
    fn within<T: Field>(&self, member: *mut T) -> *mut u32 {
        member.cast::<T::Real>().wrapping_add(self.start as usize).cast()
    }
}

/// Which elements go where, worked out once for a whole batch.
///
/// Short runs that lie close together share a transposition: one moves all of a 4×4 matrix of `f32` with AVX-512.
pub struct Pattern<T, S> {
    windows: Pooled<Window>,
    count: usize,
    simd: S,
    scalar: PhantomData<T>,
}

impl<T: Field, S: Isa> Pattern<T, S> {
    /// Plans `runs`, which ascend and do not overlap. A gather also overwrites the slot `spare`, to avoid branches.
    pub fn new(simd: S, runs: impl Iterator<Item = Run> + Clone, spare: usize) -> Self {
        let (lanes, parts, real_words) = (Lanes::<T, S>::COUNT, Lanes::<T, S>::PARTS, Lanes::<T, S>::REAL_WORDS);
        let mut windows = Pooled::<Window>::new(runs.clone().map(|run| (run.len * parts).div_ceil(lanes)).sum());
        let (mut count, mut covered) = (0, 0);
        for run in runs {
            let mut done = 0;
            while done < run.len * parts {
                let start = run.start * parts + done;
                if start >= covered {
                    let registers = [(spare * parts) as u32; MAX_LANES];
                    windows[count] = Window { start: start as u64, registers, ..Window::zeroed() };
                    (count, covered) = (count + 1, start + lanes);
                }
                let window = &mut windows[count - 1];
                let (position, taken) = (start + lanes - covered, (run.len * parts - done).min(covered - start));
                window.words |= ((1 << (taken * real_words)) - 1) << (position * real_words);
                window.last_word = window.words.ilog2();
                for (register, real) in window.registers[position..position + taken].iter_mut().zip(done..) {
                    *register = ((run.slot + real / parts * run.slot_step) * parts + real % parts) as u32;
                }
                done += taken;
            }
        }
        Self { windows, count, simd, scalar: PhantomData }
    }

    /// Asks the cache for one of `shares` equal parts of a member's elements. The address need not be valid.
    ///
    /// Many members' short runs defeat the hardware's own guesses.
    #[inline(always)]
    pub fn prefetch(&self, members: impl Iterator<Item = *mut T>, share: usize, shares: usize) {
        let each = self.count.div_ceil(shares);
        let windows = &self.windows[self.count.min(share * each)..self.count.min((share + 1) * each)];
        for member in members {
            for window in windows {
                let first = window.within(member);
                prefetch(first);
                prefetch(first.wrapping_add(window.last_word as usize));
            }
        }
    }

    /// Fills the pattern's slots of `tile` from `members`, whatever their lengths.
    ///
    /// # Safety
    /// There is a member, the pattern's elements are readable in each, and its slots lie in `tile`.
    pub unsafe fn gather(&self, members: &Members<T>, tile: *mut Lanes<T, S>) {
        let (simd, tile) = (self.simd, tile.cast::<S::u32s>());
        simd.compiled(
            #[inline(always)]
            move || {
                for window in &self.windows[..self.count] {
                    let mut square = Square::<S>::zeroed();
                    for (lane, row) in square[..Lanes::<T, S>::COUNT].iter_mut().enumerate() {
                        // SAFETY: the caller vouches for the elements, and lanes without a member repeat the first.
                        *row = unsafe { simd.load_words(window.within(members.starts[lane]), window.words) };
                    }
                    Lanes::<T, S>::transpose(simd, &mut square);
                    for (index, &row) in square[..Lanes::<T, S>::COUNT].iter().enumerate() {
                        // SAFETY: the caller vouches for the slots.
                        unsafe { tile.add(window.registers[index] as usize).write(row) };
                    }
                }
            },
        );
    }

    /// Stores the pattern's slots of `tile` in those `members` whose length is not zero.
    ///
    /// # Safety
    /// The pattern's elements are writable in every member, and its slots lie in `tile`.
    pub unsafe fn scatter(&self, members: &Members<T>, tile: *const Lanes<T, S>) {
        let (simd, tile) = (self.simd, tile.cast::<S::u32s>());
        simd.compiled(
            #[inline(always)]
            move || {
                for &window in &self.windows[..self.count] {
                    let mut square = Square::<S>::zeroed();
                    for (index, row) in square[..Lanes::<T, S>::COUNT].iter_mut().enumerate() {
                        // SAFETY: the caller vouches for the slots.
                        *row = unsafe { tile.add(window.registers[index] as usize).read() };
                    }
                    Lanes::<T, S>::transpose(simd, &mut square);
                    for (lane, &row) in square[..Lanes::<T, S>::COUNT].iter().enumerate() {
                        if members.lengths[lane] != 0 {
                            // SAFETY: the caller vouches for the elements.
                            unsafe { simd.store_words(window.within(members.starts[lane]), window.words, row) };
                        }
                    }
                }
            },
        );
    }
}
