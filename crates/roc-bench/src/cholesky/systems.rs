//! Positive definite systems, and the backward errors of answers to them.

use hip_common::{Complex64, Field};
use rayon::prelude::*;

use crate::measure::{Noise, worse};

/// A batch of systems `A X = B` whose entries can be looked up.
pub trait Systems<T: Field>: Sync {
    /// An entry of `A` on or below the diagonal.
    fn lower(&self, member: usize, row: usize, column: usize) -> T;

    fn b(&self, member: usize, row: usize, column: usize) -> T;

    #[inline]
    fn a(&self, member: usize, row: usize, column: usize) -> T {
        if row >= column { self.lower(member, row, column) } else { self.lower(member, column, row).conjugate() }
    }

    /// The largest `‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖)` among the right sides, for given members of `A` and of `B`.
    fn solution_error(
        &self,
        (matrix, member): (usize, usize),
        (n, nrhs): (usize, usize),
        x: impl Fn(usize, usize) -> Complex64,
    ) -> f64 {
        let errors = (0..nrhs).map(|column| {
            let x: Vec<_> = (0..n).map(|row| x(row, column)).collect();
            let b: Vec<_> = (0..n).map(|row| self.b(member, row, column).widen()).collect();
            self.backward_error(matrix, &x, &b)
        });
        errors.fold(0.0, worse)
    }

    /// How far `L Lᴴ v` is from `A v` for a random `v`, in the leading block of order `n`.
    fn factor_error(&self, member: usize, n: usize, l: impl Fn(usize, usize) -> Complex64 + Sync) -> f64 {
        let noise = Noise::fresh();
        let v: Vec<Complex64> = (0..n).map(|row| noise.at(row)).collect();
        let half: Vec<Complex64> = rows(n).map(|row| (row..n).map(|k| l(k, row).conj() * v[k]).sum()).collect();
        let whole: Vec<Complex64> = rows(n).map(|row| (0..=row).map(|k| l(row, k) * half[k]).sum()).collect();
        self.backward_error(member, &v, &whole)
    }

    /// `‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖)` in the maximum norm.
    fn backward_error(&self, member: usize, x: &[Complex64], b: &[Complex64]) -> f64 {
        let row_sums = rows(x.len()).map(|row| {
            let (mut residual, mut size) = (b[row], 0.0);
            for (column, x) in x.iter().enumerate() {
                let a = self.a(member, row, column).widen();
                (residual, size) = (residual - a * x, size + a.l1_norm());
            }
            (residual.l1_norm(), size)
        });
        let (residual, size) = row_sums.reduce(|| (0.0, 0.0), |a, b| (worse(a.0, b.0), worse(a.1, b.1)));
        let norm = |vector: &[Complex64]| vector.iter().map(|value| value.l1_norm()).fold(0.0, worse);
        if residual == 0.0 { 0.0 } else { residual / (size * norm(x) + norm(b)) }
    }
}

/// The rows of a matrix, in parallel if it is large.
fn rows(n: usize) -> impl IndexedParallelIterator<Item = usize> {
    const FEWEST_A_THREAD: usize = 48;
    (0..n).into_par_iter().with_min_len(FEWEST_A_THREAD)
}

/// Random systems, each different. They are well conditioned, but beyond tiny orders not diagonally dominant.
pub struct Random {
    n: usize,
    diagonal: f64,
    a: Noise,
    b: Noise,
}

impl Random {
    pub fn new<T: Field>(n: usize) -> Self {
        // The eigenvalues of the random part lie within about 2 √(n / 3) of zero, or 2 √(2n / 3) if it is complex.
        let parts = if T::PRECISION.is_complex() { 2.0 } else { 1.0 };
        Self { n, diagonal: 2.0 + 2.0 * parts * (n as f64).sqrt(), a: Noise::fresh(), b: Noise::fresh() }
    }
}

impl<T: Field> Systems<T> for Random {
    #[inline]
    fn lower(&self, member: usize, row: usize, column: usize) -> T {
        let (noise, index) = (self.a.member(member), column * self.n + row);
        if row == column { T::narrow((self.diagonal + noise.at::<f64>(index)).into()) } else { noise.at(index) }
    }

    #[inline]
    fn b(&self, member: usize, row: usize, column: usize) -> T {
        self.b.member(member).at(column * self.n + row)
    }
}
