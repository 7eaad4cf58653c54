//! Cholesky on the CPU.

use hip_common::raw::RawMatrices;
use hip_common::{Complex64, Field, Result, with_field};

use crate::problem::Problem;

/// # Safety
/// The problem's operands must be host memory that nothing else is using.
pub unsafe fn run(problem: &Problem) -> Result<()> {
    for member in 0..problem.count {
        // SAFETY: the caller's promise is the same.
        with_field!(problem.precision, T => unsafe { one::<T>(problem, member) });
    }
    Ok(())
}

unsafe fn one<T: Field>(problem: &Problem, member: usize) {
    let n = problem.n;
    // SAFETY: every index is inside its operand.
    unsafe {
        let at = |m: &RawMatrices, i: usize, j: usize| m.from(i as i64, j as i64).origin.member::<T>(member);
        let (a, b) = (|i, j| at(&problem.a, i, j), |i, j| at(&problem.b, i, j));
        if problem.routine.factors() {
            problem.info.set(member, 0);
            for j in 0..n {
                for i in j..n {
                    *a(i, j) = (0..j).fold(*a(i, j), |sum, k| sum - *a(i, k) * (*a(j, k)).conjugate());
                }
                let pivot = (*a(j, j)).widen().re;
                if !(pivot > 0.0 && pivot.is_finite()) {
                    *a(j, j) = T::narrow(pivot.into());
                    return problem.info.set(member, j + 1);
                }
                *a(j, j) = T::narrow(pivot.sqrt().into());
                (j + 1..n).for_each(|i| *a(i, j) *= T::narrow(Complex64::from(pivot.sqrt().recip())));
            }
        }
        let l = |i, j| if problem.conjugate_b { (*a(i, j)).conjugate() } else { *a(i, j) };
        for r in 0..problem.nrhs {
            for i in 0..n {
                *b(i, r) = (0..i).fold(*b(i, r), |sum, k| sum - l(i, k) * *b(k, r)) / l(i, i);
            }
            for i in (0..n).rev() {
                *b(i, r) = (i + 1..n).fold(*b(i, r), |sum, k| sum - l(k, i).conjugate() * *b(k, r)) / l(i, i);
            }
        }
    }
}
