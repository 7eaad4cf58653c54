//! The one place that chooses how a problem is solved.

use hip_common::call::{Call, Scratch};
use hip_common::gpu::Target;
use hip_common::{Backend, Handle, Result};

use crate::problem::Problem;
use crate::raw::{Cholesky, Routine};
use crate::{blocked, cpu, gpu, inverse};

#[derive(Clone, Copy)]
enum Method {
    /// The whole routine in one pass over each member.
    Fused,
    /// potrf, and then potrs as two triangular solves. With a `leaf`, potrf is blocked too.
    Composed { leaf: Option<usize> },
    /// potri, which is always composed.
    Inverse,
}

impl Method {
    fn choose(backend: &Backend, problem: &Problem) -> Self {
        /// Up to this order the CPU's lanes are faster than faer, even though each reads the factor again.
        const LARGEST_FOR_LANES: usize = 16;
        let solved_apart = Self::Composed { leaf: None };
        match backend {
            _ if problem.routine == Routine::Potri => Self::Inverse,
            Backend::Cpu if problem.n > LARGEST_FOR_LANES && is_one_system(problem) => solved_apart,
            Backend::Cpu => Self::Fused,
            Backend::Gpu(stream) if is_starved(stream.target(), problem) => {
                Self::Composed { leaf: Some(blocked::leaf(stream.target())) }
            }
            Backend::Gpu(stream) if has_many_sides(stream.target(), problem) => solved_apart,
            Backend::Gpu(_) => Self::Fused,
        }
    }
}

/// Whether a block of threads for each matrix would leave much of the card idle, for longer than more launches take.
fn is_starved(target: &Target, problem: &Problem) -> bool {
    /// At this order, the fused kernel needs a matrix for each multiprocessor to keep up.
    const EVEN: f64 = 640.0;
    const FEW_MEMBERS: usize = 4;
    let &Problem { n, nrhs, count, .. } = problem;
    // The fused kernel takes several right sides in its stride, where a chain of solves is slower.
    let always_fused = if nrhs <= 4 { 224 } else { 320 };
    let filling = target.multiprocessors as f64 * (n as f64 / EVEN).powi(2);
    n > always_fused && count <= FEW_MEMBERS.max(filling as usize)
}

/// Whether the right sides are better shared out than left to their matrix's block of threads.
fn has_many_sides(target: &Target, problem: &Problem) -> bool {
    let is_full = problem.count >= 8 * target.multiprocessors;
    if is_full { problem.nrhs >= 64 || is_one_system(problem) } else { problem.nrhs >= 24 }
}

/// Whether a batch shares its factor, and is one system with all the right sides.
fn is_one_system(problem: &Problem) -> bool {
    problem.routine == Routine::Potrs && blocked::forward(problem).merged().is_some()
}

/// The workspace that [`run`] takes.
pub fn workspace(handle: &Handle, problem: &Problem) -> Result<usize> {
    match Method::choose(handle.backend(), problem) {
        Method::Fused => Ok(0),
        Method::Composed { leaf } => blocked::workspace(handle, problem, leaf),
        Method::Inverse => inverse::workspace(handle, problem),
    }
}

/// # Safety
/// `problem` must be that of `call`, its operands as [`Handle::run`] requires, and `scratch` what [`workspace`] asks
/// for.
pub unsafe fn run(handle: &Handle, call: &Cholesky, problem: &Problem, scratch: Scratch<'_>) -> Result<()> {
    let method = Method::choose(handle.backend(), problem);
    // SAFETY: the caller's promise is the same.
    let work = || unsafe { run_by(method, handle, call, problem, scratch.clone()) };
    match (handle.backend(), method) {
        (Backend::Cpu, _) | (_, Method::Fused) => work(),
        (Backend::Gpu(stream), _) => stream.rehearsed(work),
    }
}

unsafe fn run_by(method: Method, handle: &Handle, call: &Cholesky, problem: &Problem, scratch: Scratch) -> Result<()> {
    // SAFETY: the caller's promise is the same, for the whole problem and for each half.
    unsafe {
        let leaf = match method {
            Method::Fused => return fused(handle.backend(), problem),
            Method::Inverse => return inverse::run(handle, problem, scratch),
            Method::Composed { leaf } => leaf,
        };
        let potrf = || match (handle.backend(), leaf) {
            (Backend::Gpu(stream), Some(leaf)) => blocked::potrf(handle, stream, problem, leaf, scratch.clone()),
            (backend, _) => fused(backend, &Problem { routine: Routine::Potrf, nrhs: 0, ..*problem }),
        };
        let potrs = || blocked::potrs(handle, problem, scratch.clone());
        let half = |routine| move || Cholesky { routine, ..*call }.describe().expect("each routine has a description");
        match problem.routine {
            Routine::Potrf => potrf(),
            Routine::Potrs => potrs(),
            _ => handle
                .log_stage(half(Routine::Potrf), potrf)
                .and_then(|()| handle.log_stage(half(Routine::Potrs), potrs)),
        }
    }
}

unsafe fn fused(backend: &Backend, problem: &Problem) -> Result<()> {
    // SAFETY: the caller vouches for the operands.
    unsafe {
        match backend {
            Backend::Cpu => cpu::run(problem),
            Backend::Gpu(stream) => gpu::run(stream, problem),
        }
    }
}
