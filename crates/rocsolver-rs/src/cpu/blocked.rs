//! One matrix of any size: panels of our own, and faer's products and solves for the rest.

use faer::linalg::matmul::triangular::BlockStructure;
use faer::{Accum, Conj, MatMut, MatRef, Par};
use hip_common::Diagonal;
use hip_common::cpu::Isa;
use rocblas_rs::work::{Dense, view, view_mut};

use super::panel;
use crate::problem::Problem;

/// The columns that are factored between two updates of the rest.
const PANEL: usize = 256;

/// Does the problem's work on one member, with every thread if `threaded`.
///
/// # Safety
/// That member must be host memory that nothing else is using.
pub unsafe fn run<T: Dense, S: Isa>(simd: S, problem: &Problem, member: usize, threaded: bool) {
    let Problem { n, nrhs, routine, .. } = *problem;
    let threads = if threaded { Par::rayon(0) } else { Par::Seq };
    // SAFETY: the caller's promise is the same.
    unsafe {
        if routine.factors() {
            let outcome = factorise::<T, S>(simd, view_mut(&problem.a, member, n, n), threads);
            problem.info.set(member, outcome.err().map_or(0, |column| column + 1));
            if outcome.is_err() {
                return;
            }
        }
        if routine.solves() {
            solve::<T>(view(&problem.a, member, n, n), view_mut(&problem.b, member, n, nrhs), problem, threads);
        }
    }
}

/// Right-looking Cholesky. A failure gives the bad pivot's column.
fn factorise<T: Dense, S: Isa>(simd: S, mut a: MatMut<'_, T>, threads: Par) -> Result<(), usize> {
    let (n, threaded) = (a.nrows(), threads != Par::Seq);
    // A wider last panel saves copies while it fits the cache, but only one thread factors its square.
    let widest = if threaded { PANEL } else { 2 * PANEL };
    // A complex product could carry a NaN from the ignored part of the diagonal into the real one.
    for j in 0..n {
        a[(j, j)] = T::narrow(a[(j, j)].widen().re.into());
    }
    let mut first = 0;
    while first < n {
        let width = if n - first <= widest { n - first } else { PANEL };
        let (mut panel, rest) = a.as_mut().get_mut(first.., first..).split_at_col_mut(width);
        panel::factorise(simd, panel.as_mut(), threaded).map_err(|column| first + column)?;
        first += width;
        if first < n {
            let (below, minus_one) = (panel.as_ref().get(width.., ..), T::narrow((-1.0).into()));
            let (lhs, rhs) = ((below, Conj::No), (below.transpose(), Conj::Yes));
            T::product(
                rest.get_mut(width.., ..),
                BlockStructure::TriangularLower,
                Accum::Add,
                lhs,
                rhs,
                minus_one,
                threads,
            );
        }
    }
    Ok(())
}

fn solve<T: Dense>(l: MatRef<'_, T>, mut b: MatMut<'_, T>, problem: &Problem, threads: Par) {
    let (forward, backward) = if problem.conjugate_b { (Conj::Yes, Conj::No) } else { (Conj::No, Conj::Yes) };
    T::solve_lower((l, forward), Diagonal::NonUnit, b.as_mut(), threads);
    T::solve_lower((l.transpose().reverse_rows_and_cols(), backward), Diagonal::NonUnit, b.reverse_rows_mut(), threads);
}
