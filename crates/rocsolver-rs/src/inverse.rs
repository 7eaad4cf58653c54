//! The inverse of a matrix from its Cholesky factor, in place, composed of triangular solves and products.

use hip_common::call::{Scratch, scratch_bytes};
use hip_common::raw::{Address, Origin, RawMatrices};
use hip_common::{Handle, Result};
use rocblas_rs::work::{Substitution, constant, halves};

use crate::diagonal::{Diagonals, Job};
use crate::problem::Problem;
use crate::steps::{Steps, plain};

/// Up to this order `L⁻¹` is formed in the workspace: three times the arithmetic of halving, but fewer passes.
const LEAF: usize = 128;

pub fn workspace(handle: &Handle, problem: &Problem) -> Result<usize> {
    scratch_bytes([
        leaf_bytes(problem),
        Some(Substitution::workspace(handle.backend(), &problem.sound_members(), problem.n)),
    ])
}

fn leaf_bytes(problem: &Problem) -> Option<usize> {
    (problem.n.min(LEAF).pow(2) * problem.precision.bytes()).checked_mul(problem.count)
}

/// # Safety
/// The problem's operands must be as [`Handle::run`] requires, and `scratch` what [`workspace`] asks for.
pub unsafe fn run(handle: &Handle, problem: &Problem, mut scratch: Scratch<'_>) -> Result<()> {
    let leaves = scratch.take(leaf_bytes(problem).unwrap_or(usize::MAX))?;
    let steps = Steps { handle, members: problem.sound_members(), scratch };
    // SAFETY: the caller's promise is the same.
    unsafe {
        Diagonals::of(problem).run(handle.backend(), Job::FindZero(problem.info))?;
        Inversion { steps, leaves }.invert(problem.a, problem.n)
    }
}

struct Inversion<'a> {
    steps: Steps<'a>,
    /// Room for a matrix of up to [`LEAF`] rows for each member.
    leaves: Address,
}

impl Inversion<'_> {
    /// With `V = -L₂₂⁻¹ L₂₁ L₁₁⁻¹`, the inverse has the blocks `(L₁₁ L₁₁ᴴ)⁻¹ + Vᴴ V`, `L₂₂⁻ᴴ V` and `(L₂₂ L₂₂ᴴ)⁻¹`.
    unsafe fn invert(&self, l: RawMatrices, n: usize) -> Result<()> {
        if n <= LEAF {
            // SAFETY: the caller's promise is the same.
            return unsafe { self.invert_leaf(l, n) };
        }
        let (steps, (top, bottom)) = (&self.steps, halves(n, LEAF));
        let (l21, l22) = (l.from(top as i64, 0), l.from(top as i64, top as i64));
        let by_l22 = Substitution::lower(steps.members, bottom, plain(l22), top, l21);
        // SAFETY: each block is inside the caller's matrices, and no step writes a block that it also reads.
        unsafe {
            steps.trsm(&Substitution::lower(steps.members, top, plain(l), bottom, l21.transposed()).transposed())?;
            steps.trsm(&Substitution { alpha: constant(-1.0), ..by_l22 })?;
            self.invert(l, top)?;
            steps.herk(1.0, plain(l21).adjoint(), (top, bottom), 1.0, l)?;
            steps.trsm(&by_l22.adjoint())?;
            self.invert(l22, bottom)
        }
    }

    unsafe fn invert_leaf(&self, l: RawMatrices, n: usize) -> Result<()> {
        let (steps, backend) = (&self.steps, self.steps.handle.backend());
        let (precision, count) = (steps.members.precision, steps.members.count);
        let inverse = RawMatrices::column_major(Origin::strided(self.leaves, (n * n) as i64), n as i64);
        // SAFETY: the workspace holds `count` matrices of this order.
        unsafe {
            backend.fill(self.leaves, 0, count * n * n * precision.bytes())?;
            Diagonals { precision, a: inverse, n, count }.run(backend, Job::SetOnes)?;
            steps.trsm(&Substitution::lower(steps.members, n, plain(l), n, inverse))?;
            steps.herk(1.0, plain(inverse).adjoint(), (n, n), 0.0, l)
        }
    }
}
