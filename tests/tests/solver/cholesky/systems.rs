//! Systems in any precision, held as `Complex64` so that the tests are compiled once, and their backward errors.

use hip_common::with_field;
use roc_tests::*;

/// `A X = B`, column by column. Only the lower triangle of `A` counts.
#[derive(Clone, Debug)]
pub struct System {
    pub n: usize,
    pub nrhs: usize,
    pub a: Vec<Complex64>,
    pub b: Vec<Complex64>,
}

fn matrix<Value: Into<Complex64>>(
    rows: usize,
    columns: usize,
    mut entry: impl FnMut(usize, usize) -> Value,
) -> Vec<Complex64> {
    (0..rows * columns).map(|at| entry(at % rows, at / rows).into()).collect()
}

impl System {
    /// A system whose factor is [`Self::SMALL_FACTOR`] and whose solution is [`Self::SMALL_SOLUTION`].
    pub fn small() -> Self {
        Self { n: 3, nrhs: 2, a: numbers([4, 2, 2, 2, 10, 7, 2, 7, 21]), b: numbers([14, 43, 79, 2, 4, 35]) }
    }

    pub const SMALL_FACTOR: [i32; 9] = [2, 1, 1, 0, 3, 2, 0, 0, 4];
    pub const SMALL_SOLUTION: [i32; 6] = [1, 2, 3, 0, -1, 2];

    /// `min(i, j)`, whose factor is all ones with no rounding. `B` repeats its columns, so `X` is ones and zeros.
    pub fn staircase(n: usize, nrhs: usize) -> Self {
        let entry = |row: usize, column: usize| (row.min(column % n) + 1) as f64;
        Self { n, nrhs, a: matrix(n, n, entry), b: matrix(n, nrhs, entry) }
    }

    /// The solution of a [staircase](Self::staircase).
    pub fn staircase_solution(n: usize, nrhs: usize) -> Vec<Complex64> {
        matrix(n, nrhs, |row, column| f64::from(row == column % n))
    }

    /// Well conditioned, but beyond tiny orders not diagonally dominant, which would hide errors.
    pub fn random(random: &mut Random, precision: Precision, n: usize, nrhs: usize) -> Self {
        let mut a = random.vector::<Complex64>(n * n);
        a.iter_mut().step_by(n + 1).for_each(|entry| *entry = (entry.re + 2.0 + 3.0 * (n as f64).sqrt()).into());
        Self { n, nrhs, a, b: random.vector(n * nrhs) }.rounded(precision)
    }

    /// A Gaussian kernel, with every diagonal block nearly singular, and barely enough added to its diagonal.
    pub fn ill_conditioned(random: &mut Random, precision: Precision, n: usize, nrhs: usize) -> Self {
        let width = 8.0 + 8.0 * random.f64();
        let turn = if precision.is_complex() { random.f64() } else { 0.0 };
        let shift = 10.0 * (n + 10) as f64 * with_field!(precision, T => epsilon::<T>());
        let a = matrix(n, n, |row, column| {
            let distance = row as f64 - column as f64;
            Complex64::from_polar((-(distance / width).powi(2)).exp(), turn * distance)
                + f64::from(row == column) * shift
        });
        // A solution of ordinary size leaves a bad method no large norm to hide behind.
        let x = random.vector::<Complex64>(n * nrhs);
        let b = matrix(n, nrhs, |row, side| (0..n).map(|k| a[row + k * n] * x[k + side * n]).sum::<Complex64>());
        Self { n, nrhs, a, b }.rounded(precision)
    }

    /// `D A D` and `D B`, where `D` has `2^exponent(row)` on its diagonal.
    pub fn scaled(self, exponent: impl Fn(usize) -> i32) -> Self {
        let Self { n, nrhs, .. } = self;
        let d: Vec<f64> = (0..n).map(|row| 2_f64.powi(exponent(row))).collect();
        let a = matrix(n, n, |row, column| self.a[row + column * n] * d[row] * d[column]);
        Self { n, nrhs, a, b: matrix(n, nrhs, |row, column| self.b[row + column * n] * d[row]) }
    }

    /// With one entry of `A` replaced.
    pub fn with(mut self, row: usize, column: usize, value: impl Into<Complex64>) -> Self {
        self.a[row + column * self.n] = value.into();
        self
    }

    fn rounded(mut self, precision: Precision) -> Self {
        with_field!(precision, T => self.a.iter_mut().chain(&mut self.b).for_each(|x| *x = T::narrow(*x).widen()));
        self
    }

    /// An entry of the Hermitian matrix.
    pub fn entry(&self, row: usize, column: usize) -> Complex64 {
        match row.cmp(&column) {
            std::cmp::Ordering::Less => self.a[column + row * self.n].conj(),
            std::cmp::Ordering::Equal => self.a[row + row * self.n].re.into(),
            std::cmp::Ordering::Greater => self.a[row + column * self.n],
        }
    }
}

/// Backward errors, taken after scaling `A` to a diagonal near 1: Cholesky's bounds hold however it is scaled.
///
/// Random combinations of columns stand for whole matrices, so that a check costs `n²`.
pub struct Judge<'a> {
    system: &'a System,
    /// Powers of two near `1 / √aᵢᵢ`.
    scales: Vec<f64>,
    /// Whether sums have twice the digits of `f64`, which is slow.
    precise: bool,
}

impl<'a> Judge<'a> {
    pub fn new(system: &'a System, precise: bool) -> Self {
        let scales = (0..system.n).map(|row| (-system.entry(row, row).re.sqrt().log2().round()).exp2()).collect();
        Self { system, scales, precise }
    }

    /// `M v`, where `M` has `n` rows.
    fn product(&self, entry: impl Fn(usize, usize) -> Complex64, v: &[Complex64]) -> Vec<Complex64> {
        let row = |row| {
            let terms = v.iter().enumerate().map(|(column, &v)| (entry(row, column), v));
            match self.precise {
                true => rounded(terms.filter(|(m, _)| *m != Complex64::ZERO).map(|(m, v)| wide(m) * wide(v)).sum()),
                false => terms.map(|(m, v)| m * v).sum::<Complex64>(),
            }
        };
        (0..self.system.n).map(row).collect()
    }

    /// `‖A x − b‖ / ‖A‖` for the scaled `A`; NaN if anything is.
    fn residual(&self, x: &[Complex64], b: &[Complex64]) -> f64 {
        let a = |row, column| self.system.entry(row, column) * self.scales[row] * self.scales[column];
        let row_sums = (0..x.len()).map(|row| (0..x.len()).map(|column| a(row, column).l1_norm()).sum());
        largest(self.product(a, x).iter().zip(b).map(|(ax, b)| (ax - b).l1_norm())) / largest(row_sums)
    }

    pub fn factor_error(&self, factor: &[Complex64]) -> f64 {
        let n = self.system.n;
        let l = |row, column| factor[row + column * n] * self.scales[row];
        let v = weights(n);
        self.residual(&v, &self.product(l, &self.product(|row, column| l(column, row).conj(), &v)))
    }

    pub fn solution_error(&self, solution: &[Complex64]) -> f64 {
        let System { n, nrhs, ref b, .. } = *self.system;
        let x = |row, column| solution[row + column * n] / self.scales[row];
        let (b, v) = (|row, column| b[row + column * n] * self.scales[row], weights(nrhs));
        // The combination may cancel, so its size is what it would be if it did not.
        let size = (nrhs as f64).sqrt() * largest((0..n * nrhs).map(|at| x(at % n, at / n).l1_norm()));
        self.residual(&self.product(x, &v), &self.product(b, &v)) / size
    }
}

/// Between a half and one in size, with either sign.
fn weights(length: usize) -> Vec<Complex64> {
    Random::new(1).vector(length).iter().map(|weight: &f64| ((weight + weight.signum()) / 2.0).into()).collect()
}
