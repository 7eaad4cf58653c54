//! The work of dot and nrm2: a sum over each member, in segments that the sizes alone decide.

mod cpu;
mod gpu;
mod results;
mod sums;

pub use gpu::sample_kernels;
use hip_common::call::{Inspection, Scratch, Work, scratch_bytes};
use hip_common::raw::{Address, RawVectors};
use hip_common::{Backend, Direction, Precision, Result};
pub use results::{RawResults, Results};
use sums::Sums;

use crate::numerics::{Operand, Scans};

/// The twin of `Kind` in `blas/reduce.hip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dot,
    ConjugatedDot,
    /// It has no `y`.
    Norm,
}

#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub precision: Precision,
    pub kind: Kind,
    pub n: i64,
    pub count: i64,
    pub x: RawVectors,
    pub y: RawVectors,
    pub results: RawResults,
}

/// Where the back ends write.
#[derive(Clone, Copy)]
struct Outputs {
    /// The [`Sums`] of each segment of each member, if members have several.
    partial: Address,
    results: Address,
}

impl Reduction {
    pub fn check(&self) -> Result<Work> {
        if self.count <= 0 {
            return Ok(Work::Nothing);
        }
        self.results.address.require("results")?;
        if self.n > 0 {
            self.x.origin.address.require("x")?;
            self.y.origin.address.require("y")?;
        }
        Ok(Work::Needed)
    }

    pub fn workspace(&self, backend: &Backend) -> Result<usize> {
        if self.count <= 0 || self.n <= 0 { Ok(0) } else { scratch_bytes(self.scratch_pieces(backend)) }
    }

    /// The bytes of the partial sums, and of results that are on their way to the host.
    fn scratch_pieces(&self, backend: &Backend) -> [Option<usize>; 2] {
        let (segments, staged) = match backend {
            Backend::Cpu => (cpu::segments(self), false),
            Backend::Gpu(_) => (gpu::Plan::of(self).segments, self.results.on_host),
        };
        // Only a small batch has segments.
        let partial = if segments > 1 { self.count as usize * segments * size_of::<Sums>() } else { 0 };
        [Some(partial), if staged { self.result_bytes() } else { Some(0) }]
    }

    fn result_bytes(&self) -> Option<usize> {
        let precision = if self.kind == Kind::Norm { self.precision.real() } else { self.precision };
        (self.count as usize).checked_mul(precision.bytes())
    }

    /// # Safety
    /// The call must have passed [`Self::check`], with operands as [`Handle::run`](hip_common::Handle::run) requires.
    pub unsafe fn run(&self, backend: &Backend, mut scratch: Scratch<'_>) -> Result<()> {
        let RawResults { address, on_host } = self.results;
        let bytes = self.result_bytes().ok_or_else(|| hip_common::Error::overflow("results"))?;
        // SAFETY: the caller vouches for the operands and the results, and the workspace has the pieces.
        unsafe {
            if self.n <= 0 {
                return (if on_host { &Backend::Cpu } else { backend }).fill(address, 0, bytes);
            }
            let [partial, staged] = self.scratch_pieces(backend).map(|bytes| scratch.take(bytes.unwrap_or(usize::MAX)));
            let (partial, staged) = (partial?, staged?);
            match backend {
                Backend::Cpu => cpu::run(self, Outputs { partial, results: address }),
                Backend::Gpu(stream) if !on_host => gpu::run(stream, self, Outputs { partial, results: address })?,
                Backend::Gpu(stream) => {
                    gpu::run(stream, self, Outputs { partial, results: staged })?;
                    backend.copy(Direction::ToHost, address, staged, bytes)?;
                    backend.synchronize()?;
                }
            }
        }
        Ok(())
    }

    /// As in rocBLAS, the vectors are scanned both times and the results never.
    ///
    /// # Safety
    /// As for [`Self::run`].
    pub unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let both = [Operand::vectors("x", self.x, self.n), Operand::vectors("y", self.y, self.n)];
        let operands = &both[..if self.kind == Kind::Norm { 1 } else { 2 }];
        // SAFETY: the caller's promise is the same.
        unsafe { Scans::new(inspection, self.precision, self.count).around(operands, operands) }
    }
}
