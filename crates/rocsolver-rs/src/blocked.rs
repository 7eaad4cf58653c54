//! potrf and potrs composed of rocblas-rs's routines, for matrices that are too few to fill a GPU one to a block.

use hip_common::call::{Scratch, scratch_bytes};
use hip_common::gpu::{Stream, Target};
use hip_common::logging::{Description, Library};
use hip_common::{Handle, Result};
use rocblas_rs::work::{Input, Substitution, halves};

use crate::gpu::spread;
use crate::problem::Problem;
use crate::steps::{Steps, plain};

/// Matrices are halved at multiples of this, which the products' largest tiles divide.
const UNIT: usize = 128;

/// The largest diagonal block that is not halved. Beyond it the chain of pivots is short beside the arithmetic, which
/// the products do faster.
pub fn leaf(target: &Target) -> usize {
    const ROWS_A_MULTIPROCESSOR: usize = 64;
    (ROWS_A_MULTIPROCESSOR * target.multiprocessors).next_multiple_of(UNIT)
}

/// The workspace of [`potrs`], and of [`potrf`] if there is a `leaf` for it.
pub fn workspace(handle: &Handle, problem: &Problem, leaf: Option<usize>) -> Result<usize> {
    let &Problem { routine, precision, n, count, .. } = problem;
    let counters = leaf.filter(|_| routine.factors()).map(|leaf| spread::workspace(precision, n.min(leaf), count));
    Ok(scratch_bytes(counters)?.max(Substitution::workspace(handle.backend(), &problem.sound_members(), n)))
}

/// Halves each matrix until its diagonal blocks are at most `leaf`, which is from [`leaf`].
///
/// # Safety
/// The problem's operands must be as [`Handle::run`] requires, and `scratch` what [`workspace`] asks for.
pub unsafe fn potrf(
    handle: &Handle,
    stream: &Stream,
    problem: &Problem,
    leaf: usize,
    scratch: Scratch<'_>,
) -> Result<()> {
    let steps = Steps { handle, members: problem.sound_members(), scratch };
    // SAFETY: the caller's promise is the same.
    unsafe { Factorisation { steps, stream, problem, leaf }.factor(0, problem.n) }
}

struct Factorisation<'a> {
    steps: Steps<'a>,
    stream: &'a Stream,
    problem: &'a Problem,
    leaf: usize,
}

impl Factorisation<'_> {
    /// Factors the diagonal block of order `n` that starts at row `first`.
    unsafe fn factor(&self, first: usize, n: usize) -> Result<()> {
        let (steps, a) = (&self.steps, self.problem.a.from(first as i64, first as i64));
        if n <= self.leaf {
            let block = Problem { a, n, ..*self.problem };
            let describe = || {
                let stage = Description::new(Library::Solver, "potf2", block.precision).size("n", n as i64);
                stage.matrices("A", a).count("batch_count", block.count as i64)
            };
            // SAFETY: the block is inside the caller's matrices.
            let factor = || unsafe { spread::factor(self.stream, &block, first, steps.scratch.clone()) };
            return steps.handle.log_stage(describe, factor);
        }
        // Diagonal blocks are most efficient at their largest.
        let top = halves(n, UNIT).0.max(self.leaf);
        let bottom = n - top;
        let (a21, a22) = (a.from(top as i64, 0), a.from(top as i64, top as i64));
        // L₂₁ L₁₁ᴴ = A₂₁ is conj(L₁₁) L₂₁ᵀ = A₂₁ᵀ.
        let l11 = Input { matrices: a, conjugated: true };
        // SAFETY: each block is inside the caller's matrices, and no step writes a block that it also reads.
        unsafe {
            self.factor(first, top)?;
            steps.trsm(&Substitution::lower(steps.members, top, l11, bottom, a21.transposed()))?;
            steps.herk(-1.0, plain(a21), (bottom, top), 1.0, a22)?;
            self.factor(first + top, bottom)
        }
    }
}

/// The first of the two triangular systems of a solve.
pub fn forward(problem: &Problem) -> Substitution {
    let l = Input { matrices: problem.a, conjugated: problem.conjugate_b };
    Substitution::lower(problem.sound_members(), problem.n, l, problem.nrhs, problem.b)
}

/// Solves for the members that have not failed, and does not touch the others.
///
/// # Safety
/// As for [`potrf`].
pub unsafe fn potrs(handle: &Handle, problem: &Problem, scratch: Scratch<'_>) -> Result<()> {
    let steps = Steps { handle, members: problem.sound_members(), scratch };
    let forward = forward(problem);
    // SAFETY: the caller's promise is the same.
    unsafe { steps.trsm(&forward).and_then(|()| steps.trsm(&forward.adjoint())) }
}
