//! The calls that only Rust makes. Their doors have checked everything.

use hip_common::call::{Call, Scratch, Work, scratch_bytes};
use hip_common::logging::Description;
use hip_common::raw::Address;
use hip_common::{Backend, Handle, Operation, Result, Triangle};

use super::problem::{Factorisation, Matrix, Product};
use super::raw::MatrixInfo;
use super::{Pattern, cpu, describe, gpu};

pub struct Bsrmv<'a> {
    pub pattern: &'a Pattern,
    pub product: Product,
}

impl Call for Bsrmv<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::bsrmv(self))
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        Ok(Work::unless(self.product.matrix.block_rows == 0))
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe {
            match handle.backend() {
                Backend::Cpu => cpu::multiply(self.pattern, &self.product),
                Backend::Gpu(stream) => gpu::multiply(stream, &self.product)?,
            }
        }
        Ok(())
    }
}

pub struct Bsrilu0<'a> {
    /// It holds the analysis of this matrix's lower triangle.
    pub info: &'a MatrixInfo,
    pub matrix: Matrix,
    pub zero_pivot: Address,
}

impl Call for Bsrilu0<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::bsrilu0(self))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        match handle.backend() {
            Backend::Gpu(_) if self.matrix.block_rows > 0 => {
                scratch_bytes([Some(gpu::factor_scratch(self.matrix.block_rows))])
            }
            _ => Ok(0),
        }
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        Ok(Work::unless(self.matrix.block_rows == 0))
    }

    unsafe fn execute(&self, handle: &Handle, mut scratch: Scratch<'_>) -> Result<()> {
        let analysis = self.info.analysis(Triangle::Lower, Operation::None)?;
        let scratch = scratch.take(self.workspace(handle)?)?;
        let problem = Factorisation { matrix: self.matrix, scratch, zero_pivot: self.zero_pivot };
        // SAFETY: the caller vouches for the matrix, and for the analysis being its own.
        unsafe { analysis.factor(handle.backend(), &problem) }
    }
}
