//! Random numbers that can be looked up, so that checking an answer needs no copy of the input.

use hip_common::{Complex64, Scalar};

/// An endless array of fresh random numbers.
#[derive(Clone, Copy)]
pub struct Noise(u64);

impl Noise {
    pub fn fresh() -> Self {
        Self(fastrand::u64(..))
    }

    /// An array of its own for one member of a batch.
    #[inline]
    pub fn member(self, member: usize) -> Self {
        Self(self.bits(member))
    }

    /// The number at `index`. Each of its parts is uniform in [-1, 1).
    #[inline]
    pub fn at<T: Scalar>(self, index: usize) -> T {
        let bits = self.bits(index);
        let part = |bits: u64| f64::from(bits as i32) / -f64::from(i32::MIN);
        T::narrow(Complex64::new(part(bits), part(bits >> 32)))
    }

    #[inline]
    fn bits(self, index: usize) -> u64 {
        // Neighbouring seeds give related numbers, so the index is first spread over all the bits.
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        fastrand::Rng::with_seed(self.0.wrapping_add((index as u64).wrapping_mul(GOLDEN_RATIO))).u64(..)
    }
}
