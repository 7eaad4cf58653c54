//! Moves numbers between memory and [`Lanes`], touching only the elements asked for.

use std::ops::Range;

use bytemuck::Zeroable;

use super::isa::{Shuffle, Words};
use super::{Isa, Lanes, MAX_LANES};
use crate::Field;

/// As many registers as there are lanes; the rest of the array is never used.
pub(super) type Square<S> = [<S as pulp::Simd>::u32s; MAX_LANES];

/// The ways in which two registers trade blocks of words.
#[derive(Clone, Copy)]
enum Trade {
    /// The first register's odd blocks change places with the second's even ones: a step of a transposition.
    Exchange,
    /// Even blocks go to the first register, odd ones to the second.
    Unzip,
    /// Undoes `Unzip`.
    Zip,
}

impl Trade {
    const fn shuffles(self, register_words: usize, block_words: usize) -> [Shuffle; 2] {
        let blocks = register_words / block_words;
        let mut shuffles = [[0; MAX_LANES]; 2];
        let mut word = 0;
        while blocks > 1 && word < 2 * register_words {
            let (register, block) = (word / register_words, word % register_words / block_words);
            let source = match self {
                Self::Exchange => block % 2 * blocks + block / 2 * 2 + register,
                Self::Unzip => 2 * block + register,
                Self::Zip => block % 2 * blocks + (register * blocks + block) / 2,
            };
            shuffles[register][word % register_words] = (source * block_words + word % block_words) as u32;
            word += 1;
        }
        shuffles
    }
}

#[inline(always)]
fn trade<S: Isa>(simd: S, a: S::u32s, b: S::u32s, shuffles: &[Shuffle; 2]) -> (S::u32s, S::u32s) {
    (simd.shuffle(a, b, &shuffles[0]), simd.shuffle(a, b, &shuffles[1]))
}

impl<T: Field, S: Isa> Lanes<T, S> {
    pub(super) const REAL_WORDS: usize = size_of::<T::Real>() / size_of::<u32>();
    const SCALAR_WORDS: usize = size_of::<T>() / size_of::<u32>();

    /// The words of the scalars in `range`, which may reach into a second register.
    #[inline(always)]
    fn words(range: Range<usize>) -> Words {
        let below = |scalar: usize| ((1_u64 << (scalar.min(Self::COUNT) * Self::SCALAR_WORDS)) - 1) as Words;
        below(range.end) & !below(range.start)
    }

    /// Loads `from[lane]` into each lane of `lanes`, and zero into the others. Lanes past the last are ignored.
    ///
    /// # Safety
    /// Those elements are readable.
    #[inline(always)]
    pub unsafe fn load(simd: S, from: *const T, lanes: Range<usize>) -> Self {
        let (from, words) = (from.cast::<u32>(), Self::words(lanes));
        // SAFETY: the caller vouches for these words.
        let low = unsafe { simd.load_words(from, words) };
        if const { Self::PARTS == 1 } {
            return Self::of(simd, low, low);
        }
        // SAFETY: as above.
        let high = unsafe { simd.load_words(from.wrapping_add(S::U32_LANES), words >> S::U32_LANES) };
        let (re, im) = trade(simd, low, high, &const { Trade::Unzip.shuffles(S::U32_LANES, Self::REAL_WORDS) });
        Self::of(simd, re, im)
    }

    /// Stores each lane of `lanes` at `to[lane]`. Lanes past the last are ignored.
    ///
    /// # Safety
    /// Those elements are writable.
    #[inline(always)]
    pub unsafe fn store(self, to: *mut T, lanes: Range<usize>) {
        let (simd, to, words) = (self.simd, to.cast::<u32>(), Self::words(lanes));
        // SAFETY: the caller vouches for these words.
        unsafe {
            if const { Self::PARTS == 1 } {
                return simd.store_words(to, words, self.first());
            }
            let zip = &const { Trade::Zip.shuffles(S::U32_LANES, Self::REAL_WORDS) };
            let (low, high) = trade(simd, self.first(), self.last(), zip);
            simd.store_words(to, words, low);
            simd.store_words(to.wrapping_add(S::U32_LANES), words >> S::U32_LANES, high);
        }
    }

    /// Transposes a square of reals in registers, by exchanging ever larger blocks.
    #[inline(always)]
    pub(super) fn transpose(simd: S, square: &mut Square<S>) {
        Self::exchange::<1>(simd, square);
        Self::exchange::<2>(simd, square);
        Self::exchange::<4>(simd, square);
        Self::exchange::<8>(simd, square);
    }

    #[inline(always)]
    fn exchange<const BLOCK: usize>(simd: S, square: &mut Square<S>) {
        if const { BLOCK < Self::COUNT } {
            let shuffles = &const { Trade::Exchange.shuffles(S::U32_LANES, BLOCK * Self::REAL_WORDS) };
            for pair in 0..Self::COUNT / 2 {
                let row = pair / BLOCK * 2 * BLOCK + pair % BLOCK;
                (square[row], square[row + BLOCK]) = trade(simd, square[row], square[row + BLOCK], shuffles);
            }
        }
    }
}

/// The runs of consecutive elements that share one set of lanes, a run to a lane.
#[derive(Clone, Copy)]
pub struct Members<T> {
    pub(super) starts: [*mut T; MAX_LANES],
    pub(super) lengths: [usize; MAX_LANES],
}

impl<T: Field> Members<T> {
    /// Gives each of the first `count` lanes (at most [`MAX_LANES`]) the start and length that `run(lane)` returns.
    /// The other lanes read as zero and are never written.
    #[inline(always)]
    pub fn new(count: usize, mut run: impl FnMut(usize) -> (*mut T, usize)) -> Self {
        let mut members = Self { starts: [std::ptr::dangling_mut(); MAX_LANES], lengths: [0; MAX_LANES] };
        for lane in 0..count {
            (members.starts[lane], members.lengths[lane]) = run(lane);
        }
        // Even with an empty mask, an access to an unmapped page takes hundreds of cycles.
        let first = members.starts[0];
        members.starts[count..].fill(first);
        members
    }

    /// Empties one lane, so that its member is left alone.
    #[inline(always)]
    pub fn remove(&mut self, lane: usize) {
        self.lengths[lane] = 0;
    }

    /// The address and the words of one member's elements in `range`.
    #[inline(always)]
    fn piece<S: Isa>(&self, lane: usize, range: Range<usize>) -> (*mut u32, Words) {
        let count = range.end.min(self.lengths[lane]).saturating_sub(range.start);
        (self.starts[lane].wrapping_add(range.start).cast(), Lanes::<T, S>::words(0..count))
    }

    /// Fills `values[i]` with element `first + i` of every member, or with zero past a member's end.
    ///
    /// # Safety
    /// Those elements are readable.
    pub unsafe fn gather<S: Isa>(&self, simd: S, first: usize, values: &mut [Lanes<T, S>]) {
        simd.compiled(
            #[inline(always)]
            move || {
                let step = Lanes::<T, S>::COUNT / Lanes::<T, S>::PARTS;
                for (start, chunk) in (first..).step_by(step).zip(values.chunks_mut(step)) {
                    let mut square = Square::<S>::zeroed();
                    for (lane, row) in square[..Lanes::<T, S>::COUNT].iter_mut().enumerate() {
                        let (address, words) = self.piece::<S>(lane, start..start + chunk.len());
                        // SAFETY: the caller vouches for these elements.
                        *row = unsafe { simd.load_words(address, words) };
                    }
                    Lanes::<T, S>::transpose(simd, &mut square);
                    // A fixed trip count keeps the square in registers.
                    for (index, &row) in square[..Lanes::<T, S>::COUNT].iter().enumerate() {
                        if let Some(value) = chunk.get_mut(index / Lanes::<T, S>::PARTS) {
                            value.parts.as_mut()[index % Lanes::<T, S>::PARTS] = row;
                        }
                    }
                }
            },
        );
    }

    /// Stores `values[i]` as element `first + i` of every member that is long enough to have one.
    ///
    /// # Safety
    /// Those elements are writable.
    pub unsafe fn scatter<S: Isa>(&self, simd: S, first: usize, values: &[Lanes<T, S>]) {
        simd.compiled(
            #[inline(always)]
            move || {
                let step = Lanes::<T, S>::COUNT / Lanes::<T, S>::PARTS;
                for (start, chunk) in (first..).step_by(step).zip(values.chunks(step)) {
                    let mut square = Square::<S>::zeroed();
                    for (index, row) in square[..Lanes::<T, S>::COUNT].iter_mut().enumerate() {
                        if let Some(value) = chunk.get(index / Lanes::<T, S>::PARTS) {
                            *row = value.parts.as_ref()[index % Lanes::<T, S>::PARTS];
                        }
                    }
                    Lanes::<T, S>::transpose(simd, &mut square);
                    for (lane, &row) in square[..Lanes::<T, S>::COUNT].iter().enumerate() {
                        let (address, words) = self.piece::<S>(lane, start..start + chunk.len());
                        // SAFETY: the caller vouches for these elements.
                        unsafe { simd.store_words(address, words, row) };
                    }
                }
            },
        );
    }
}
