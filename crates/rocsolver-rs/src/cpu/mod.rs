//! Cholesky on the CPU: the choice of method, and of what the threads share.

mod blocked;
mod lanes;
mod panel;
mod substitute;

use std::marker::PhantomData;

use hip_common::cpu::{Isa, Lanes, SimdTask, for_each_range, threads_for, with_simd};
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
        let (problem, nanoseconds) = (self.0, nanoseconds_a_member::<T>(self.0));
        let one = |member, threaded| {
            // SAFETY: the operands are vouched for, and each member is given once.
            unsafe { blocked::run::<T, S>(simd, problem, member, threaded) }
        };
        if suits_threads_within(problem) {
            return (0..problem.count).for_each(|member| one(member, true));
        }
        let (lanes, fewest) = (Lanes::<T, S>::COUNT, fewest_in_lanes(problem, Lanes::<T, S>::COUNT));
        // Groups are of no use if they would leave threads idle.
        let grouped = fewest <= lanes && fewest * threads_for(problem.count, nanoseconds) <= problem.count;
        for_each_range(problem.count, if grouped { lanes } else { 1 }, nanoseconds, |range| {
            let ragged = range.len() % lanes;
            let split = if !grouped {
                range.start
            } else if ragged < fewest {
                range.end - ragged
            } else {
                range.end
            };
            if range.start < split {
                // SAFETY: the operands are vouched for, and the ranges are disjoint.
                unsafe { lanes::run::<T, S>(simd, problem, range.start..split) };
            }
            (split..range.end).for_each(|member| one(member, false));
        });
    }
}

/// The fewest matrices that are done sooner in a group of lanes than one at a time.
///
/// A group costs the same however empty it is, and gains less as it outgrows the cache.
fn fewest_in_lanes(problem: &Problem, lanes: usize) -> usize {
    /// From about this order on, not even a full group pays.
    const MOST_ORDER: usize = 144;
    /// Planning the transposes costs nearly half as much as one matrix alone.
    const PLANNING: usize = 64;
    /// With this many right sides, one matrix alone fills half of its lanes with them.
    const MANY_SIDES: usize = 16;
    let Problem { n, nrhs, .. } = *problem;
    (lanes * n + PLANNING).div_ceil(MOST_ORDER).max(lanes * nrhs / (nrhs + MANY_SIDES))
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
