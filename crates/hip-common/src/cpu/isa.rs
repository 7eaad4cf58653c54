//! The instruction sets: what [`Lanes`](super::Lanes) needs beyond pulp's arithmetic, and the choice between them.

use std::sync::LazyLock;

use bytemuck::cast;
use half::f16;
use pulp::{Scalar256b, Simd, WithSimd};

/// The 32-bit words in the widest register, which is also the most lanes there can be.
pub const MAX_LANES: usize = 16;

/// The bytes in a cache line.
pub const CACHE_LINE: usize = 64;

/// A set of a register's 32-bit words, a bit for each.
pub(super) type Words = u32;

/// For each word of a result, the word that it copies, counting through one register and on into a second.
pub(super) type Shuffle = [u32; MAX_LANES];

/// An instruction set. Holding a value proves that this processor has it.
///
/// Its instructions are inlined only into code that is itself inlined, all the way, into [`Isa::compiled`] or
/// [`SimdTask::run`]. So mark helpers and closures `#[inline(always)]`, and prefer `for` loops to `map` or `from_fn`.
pub trait Isa: Simd {
    /// How many registers a kernel may plan to use.
    const REGISTERS: usize = Self::REGISTER_COUNT;
    /// Whether the hardware fuses a multiplication with an addition.
    const FUSED: bool = true;

    /// Runs `kernel` in a function compiled for this instruction set. The closure must be `#[inline(always)]`.
    #[inline(always)]
    fn compiled<R>(self, kernel: impl FnOnce() -> R) -> R {
        struct Kernel<F>(F);
        impl<R, F: FnOnce() -> R> WithSimd for Kernel<F> {
            type Output = R;
            #[inline(always)]
            fn with_simd<S: Simd>(self, _: S) -> R {
                (self.0)()
            }
        }
        self.vectorize(Kernel(kernel))
    }

    /// Eight half-precision numbers as `f32`.
    #[inline(always)]
    fn widen_halves(self, halves: [f16; 8]) -> [f32; 8] {
        halves.map(f16::to_f32)
    }

    /// The nearest half-precision numbers.
    #[inline(always)]
    fn narrow_to_halves(self, floats: [f32; 8]) -> [f16; 8] {
        floats.map(f16::from_f32)
    }

    #[doc(hidden)]
    fn shuffle(self, a: Self::u32s, b: Self::u32s, from: &Shuffle) -> Self::u32s;

    /// The words whose top bit is set.
    #[doc(hidden)]
    fn top_bits(self, register: Self::u32s) -> Words;

    /// Loads `words`, which must be readable, and zeroes the others.
    #[doc(hidden)]
    unsafe fn load_words(self, from: *const u32, words: Words) -> Self::u32s;

    /// Stores `words`, which must be writable, and touches no others.
    #[doc(hidden)]
    unsafe fn store_words(self, to: *mut u32, words: Words, register: Self::u32s);
}

/// Work that is written once for every instruction set.
pub trait SimdTask {
    /// What the work returns.
    type Output;
    /// Does the work. Mark it `#[inline(always)]`, or call [`Isa::compiled`] where speed matters.
    fn run<S: Isa>(self, simd: S) -> Self::Output;
}

/// Runs `task` on the widest instruction set that this processor has and `ROC_RS_SIMD` (`avx2`, `portable`) allows.
pub fn with_simd<Task: SimdTask>(task: Task) -> Task::Output {
    static LIMIT: LazyLock<String> = LazyLock::new(|| std::env::var("ROC_RS_SIMD").unwrap_or_default());
    with_simd_up_to(&LIMIT, task)
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn with_simd_up_to<Task: SimdTask>(limit: &str, task: Task) -> Task::Output {
    #[inline(always)]
    fn run<S: Isa, Task: SimdTask>(simd: S, task: Task) -> Task::Output {
        simd.compiled(
            #[inline(always)]
            move || task.run(simd),
        )
    }
    #[cfg(target_arch = "x86_64")]
    if limit != "portable" {
        if let Some(simd) = pulp::x86::V4::try_new().filter(|_| limit != "avx2") {
            return run(simd, task);
        }
        if let Some(simd) = pulp::x86::V3::try_new() {
            return run(simd, task);
        }
    }
    run(Scalar256b, task)
}

/// Asks for the cache line at `address`, which need not be valid, to be brought near.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
}

/// [`prefetch`] for `count` consecutive values.
#[inline(always)]
pub fn prefetch_run<T>(first: *const T, count: usize) {
    for line in 0..(count * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch(first.wrapping_byte_add(line * CACHE_LINE));
    }
}

/// Plain arrays, which the compiler maps to whatever vectors the target always has.
impl Isa for Scalar256b {
    const REGISTERS: usize = 8;
    const FUSED: bool = cfg!(target_arch = "aarch64");

    #[inline(always)]
    fn shuffle(self, a: Self::u32s, b: Self::u32s, from: &Shuffle) -> Self::u32s {
        let both: [u32; 16] = cast([a, b]);
        cast(std::array::from_fn::<u32, 8, _>(|word| both[from[word] as usize]))
    }

    #[inline(always)]
    fn top_bits(self, register: Self::u32s) -> Words {
        cast::<_, [u32; 8]>(register).iter().rfold(0, |bits, word| bits << 1 | word >> 31)
    }

    #[inline]
    unsafe fn load_words(self, from: *const u32, words: Words) -> Self::u32s {
        let mut register = [0; 8];
        for word in (0..8).filter(|word| words >> word & 1 == 1) {
            // SAFETY: the caller vouches for the chosen words.
            register[word] = unsafe { from.wrapping_add(word).read() };
        }
        cast(register)
    }

    #[inline]
    unsafe fn store_words(self, to: *mut u32, words: Words, register: Self::u32s) {
        let register: [u32; 8] = cast(register);
        for word in (0..8).filter(|word| words >> word & 1 == 1) {
            // SAFETY: the caller vouches for the chosen words.
            unsafe { to.wrapping_add(word).write(register[word]) };
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, _MM_FROUND_TO_NEAREST_INT, _mm256_cvtph_ps, _mm256_cvtps_ph};

    use half::f16;
    use pulp::cast;
    use pulp::x86::{V3, V4};

    use super::{Isa, Shuffle, Words};

    impl Isa for V4 {
        #[inline(always)]
        fn widen_halves(self, halves: [f16; 8]) -> [f32; 8] {
            (*self).widen_halves(halves)
        }

        #[inline(always)]
        fn narrow_to_halves(self, floats: [f32; 8]) -> [f16; 8] {
            (*self).narrow_to_halves(floats)
        }

        #[inline(always)]
        fn shuffle(self, a: Self::u32s, b: Self::u32s, from: &Shuffle) -> Self::u32s {
            cast!(self.avx512f._mm512_permutex2var_ps(cast!(a), cast!(*from), cast!(b)))
        }

        #[inline(always)]
        fn top_bits(self, register: Self::u32s) -> Words {
            self.avx512dq._mm512_movepi32_mask(cast!(register)).into()
        }

        #[inline(always)]
        unsafe fn load_words(self, from: *const u32, words: Words) -> Self::u32s {
            // SAFETY: the caller vouches for the chosen words.
            let register = unsafe { self.avx512f._mm512_maskz_loadu_epi32(words as u16, from.cast()) };
            cast!(register)
        }

        #[inline(always)]
        unsafe fn store_words(self, to: *mut u32, words: Words, register: Self::u32s) {
            // SAFETY: the caller vouches for the chosen words.
            unsafe { self.avx512f._mm512_mask_storeu_epi32(to.cast(), words as u16, cast!(register)) }
        }
    }

    /// Moves each bit to the top of its word, where AVX2 looks for it.
    #[inline(always)]
    fn spread(simd: V3, words: Words) -> __m256i {
        simd.avx2._mm256_sllv_epi32(cast!([words; 8]), cast!([31, 30, 29, 28, 27, 26, 25, 24]))
    }

    impl Isa for V3 {
        #[inline(always)]
        fn widen_halves(self, halves: [f16; 8]) -> [f32; 8] {
            // SAFETY: every processor with AVX2 and FMA has F16C.
            bytemuck::cast(unsafe { _mm256_cvtph_ps(bytemuck::cast(halves)) })
        }

        #[inline(always)]
        fn narrow_to_halves(self, floats: [f32; 8]) -> [f16; 8] {
            // SAFETY: as above.
            bytemuck::cast(unsafe { _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(bytemuck::cast(floats)) })
        }

        /// The compiler folds the three steps into the best instructions for a constant `from`.
        #[inline(always)]
        fn shuffle(self, a: Self::u32s, b: Self::u32s, from: &Shuffle) -> Self::u32s {
            let [from, _]: [__m256i; 2] = cast!(*from);
            let in_b = self.avx2._mm256_slli_epi32::<28>(from);
            let a = self.avx2._mm256_permutevar8x32_ps(cast!(a), from);
            let b = self.avx2._mm256_permutevar8x32_ps(cast!(b), from);
            cast!(self.avx._mm256_blendv_ps(a, b, cast!(in_b)))
        }

        #[inline(always)]
        fn top_bits(self, register: Self::u32s) -> Words {
            self.avx._mm256_movemask_ps(cast!(register)) as Words
        }

        #[inline(always)]
        unsafe fn load_words(self, from: *const u32, words: Words) -> Self::u32s {
            // SAFETY: the caller vouches for the chosen words.
            let register = unsafe { self.avx2._mm256_maskload_epi32(from.cast(), spread(self, words)) };
            cast!(register)
        }

        #[inline(always)]
        unsafe fn store_words(self, to: *mut u32, words: Words, register: Self::u32s) {
            // SAFETY: the caller vouches for the chosen words.
            unsafe {
                // Masked stores are microcoded on older AMD cores.
                if words as u8 == u8::MAX {
                    to.cast::<Self::u32s>().write_unaligned(register);
                } else {
                    self.avx2._mm256_maskstore_epi32(to.cast(), spread(self, words), cast!(register));
                }
            }
        }
    }
}
