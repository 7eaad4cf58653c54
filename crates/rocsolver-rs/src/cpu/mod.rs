//! Cholesky on the CPU: the choice of method, and of what the threads share.

mod blocked;
mod lanes;
mod panel;
mod substitute;

use std::marker::PhantomData;

use hip_common::cpu::{Isa, Lanes, SimdTask, for_each_range, with_simd};
use hip_common::{Field, Result, with_field};
use rocblas_rs::work::Dense;

use crate::problem::Problem;

/// # Safety
/// The problem's operands must be host memory that nothing else is using.
pub unsafe fn run(problem: &Problem) -> Result<()> {
    with_field!(problem.precision, T => with_simd(Task::<T>(problem, PhantomData)));
    Ok(())
}

/// A problem whose operands have been vouched for.
struct Task<'a, T>(&'a Problem, PhantomData<T>);

impl<T: Dense> SimdTask for Task<'_, T> {
    type Output = ();

    fn run<S: Isa>(self, simd: S) {
        let (problem, lanes) = (self.0, Lanes::<T, S>::COUNT);
        let nanoseconds = nanoseconds_a_member::<T>(problem);
        // SAFETY: the operands are vouched for, and each member goes to one thread.
        unsafe {
            if suits_lanes::<T, S>(problem) {
                for_each_range(problem.count, lanes, nanoseconds, |range| lanes::run::<T, S>(simd, problem, range));
            } else if suits_threads_within(problem) {
                (0..problem.count).for_each(|member| blocked::run::<T, S>(simd, problem, member, true));
            } else {
                for_each_range(problem.count, 1, nanoseconds, |range| {
                    range.for_each(|member| blocked::run::<T, S>(simd, problem, member, false));
                });
            }
        }
    }
}

/// Whether a matrix to each lane beats one matrix at a time.
fn suits_lanes<T: Field, S: Isa>(problem: &Problem) -> bool {
    problem.n <= 128 && problem.count * 2 >= Lanes::<T, S>::COUNT
}

/// Whether the threads do more together on each matrix than with a matrix each.
fn suits_threads_within(problem: &Problem) -> bool {
    /// The rows of a matrix that keep one more thread busy.
    const ROWS_A_THREAD: usize = 256;
    let Problem { n, nrhs, count, .. } = *problem;
    let useful = n.max(nrhs.min(4 * n)) / ROWS_A_THREAD;
    // Asking for the number of threads starts them, which a small call must not do.
    useful > 1 && {
        let threads = rayon::current_num_threads();
        4 * count < 3 * useful.min(threads) * count.div_ceil(threads)
    }
}

/// A rough cost of one multiplication and addition, in full vectors.
fn nanoseconds_a_product<T: Field>() -> f64 {
    size_of::<T>() as f64 * if T::PRECISION.is_complex() { 0.008 } else { 0.004 }
}

fn nanoseconds_a_member<T: Field>(problem: &Problem) -> f64 {
    const NANOSECONDS_A_BYTE: f64 = 0.04;
    let (n, nrhs) = (problem.n as f64, problem.nrhs as f64);
    let products = n * n * (nrhs + if problem.routine.factors() { n / 6.0 } else { 0.0 });
    products * nanoseconds_a_product::<T>() + n * (n + nrhs + 4.0) * size_of::<T>() as f64 * NANOSECONDS_A_BYTE
}
