//! What the CPU back ends share: threads, and SIMD with one problem in each lane.
//!
//! ```
//! use hip_common::cpu::{Isa, Lanes, SimdTask, with_simd};
//!
//! struct Square<'a>(&'a mut [f64]);
//!
//! impl SimdTask for Square<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<S: Isa>(self, simd: S) {
//!         for chunk in self.0.chunks_mut(Lanes::<f64, S>::COUNT) {
//!             // SAFETY: only the chunk's lanes are touched.
//!             unsafe {
//!                 let x = Lanes::load(simd, chunk.as_ptr(), 0..chunk.len());
//!                 (x * x).store(chunk.as_mut_ptr(), 0..chunk.len());
//!             }
//!         }
//!     }
//! }
//!
//! let mut numbers = [1.0, 2.0, 3.0];
//! with_simd(Square(&mut numbers));
//! assert_eq!(numbers, [1.0, 4.0, 9.0]);
//! ```

mod isa;
mod lanes;
mod pattern;
mod pooled;
#[cfg(test)]
mod tests;
mod threads;
mod transpose;

pub use isa::{CACHE_LINE, Isa, MAX_LANES, SimdTask, prefetch, prefetch_run, with_simd};
pub use lanes::{Lanes, Mask, RealLanes};
pub use pattern::{Pattern, Run};
pub use pooled::Pooled;
pub use threads::{for_each_range, threads_for};
pub use transpose::Members;
