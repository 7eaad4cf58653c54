//! The one place that chooses how a problem is solved.

use hip_common::call::Scratch;
use hip_common::{Backend, Handle, Result};

use crate::problem::Problem;
use crate::raw::Routine;
use crate::{cpu, gpu, inverse};

/// The workspace that [`run`] takes.
pub fn workspace(handle: &Handle, problem: &Problem) -> Result<usize> {
    if problem.routine == Routine::Potri { inverse::workspace(handle, problem) } else { Ok(0) }
}

/// # Safety
/// The problem's operands must be as [`Handle::run`] requires, and `scratch` what [`workspace`] asks for.
pub unsafe fn run(handle: &Handle, problem: &Problem, scratch: Scratch<'_>) -> Result<()> {
    // SAFETY: the caller's promise is the same.
    unsafe {
        match handle.backend() {
            _ if problem.routine == Routine::Potri => inverse::run(handle, problem, scratch),
            Backend::Cpu => cpu::run(problem),
            Backend::Gpu(stream) => gpu::run(stream, problem),
        }
    }
}
