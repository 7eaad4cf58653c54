//! Tridiagonal systems of several kinds, and plain solvers to hold the library's against.

use std::ops::{Div, Mul, Sub};

use roc_tests::*;

/// `dl[0]` and `du[m-1]` are NaN, since they must not be used.
#[derive(Clone, Debug)]
pub struct System<T> {
    pub dl: Vec<T>,
    pub d: Vec<T>,
    pub du: Vec<T>,
    pub b: Vec<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dominant,
    /// Poisson's equation, which is barely dominant.
    Poisson,
    /// The same with rows of the identity, which give boundary values, at the ends and among the others.
    Dirichlet,
    Random,
    /// Regular thanks to the last diagonal entry, if the order is odd.
    ZeroDiagonal,
    /// Two-by-two exchanges.
    Exchanges,
    /// All ones but the last, so that every third leading block is singular.
    Ones,
    /// Well conditioned, but taking each column's largest entry as pivot lets fill grow like the Fibonacci numbers.
    Fibonacci,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Dominant,
        Self::Poisson,
        Self::Dirichlet,
        Self::Random,
        Self::ZeroDiagonal,
        Self::Exchanges,
        Self::Ones,
        Self::Fibonacci,
    ];

    pub fn system<T: Field>(self, random: &mut Random, m: usize) -> System<T> {
        let real = |value: f64| T::narrow(value.into());
        System::from_rows((0..m).map(|row| {
            let [a, b, c, rhs] = [(); 4].map(|()| random.scalar::<T>());
            let unit = |value: T| T::narrow(value.widen() / value.widen().norm());
            let unpaired = real(f64::from(m % 2 == 1 && row == m - 1));
            let [dl, d, du] = match self {
                Self::Dominant => [unit(a), b + real(4.0), unit(c)],
                Self::Dirichlet if row % 5 == 0 || row == m - 1 => [0.0, 1.0, 0.0].map(real),
                Self::Poisson | Self::Dirichlet => [-1.0, 2.0, -1.0].map(real),
                Self::Random => [a, b, c],
                Self::ZeroDiagonal => [unit(a), unpaired, unit(c)],
                Self::Exchanges => [real((row % 2) as f64), unpaired, real(((row + 1) % 2) as f64)],
                Self::Ones => [1.0, if row == m - 1 { 0.3 } else { 1.0 }, 1.0].map(real),
                Self::Fibonacci => [-0.98, -0.99, 1.0].map(real),
            };
            [dl, d, du, rhs]
        }))
    }

    pub fn batch<T: Field>(self, random: &mut Random, m: usize, count: usize) -> Vec<System<T>> {
        (0..count).map(|_| self.system(random, m)).collect()
    }
}

impl<T: Field> System<T> {
    pub fn from_rows(rows: impl IntoIterator<Item = [T; 4]>) -> Self {
        let rows: Vec<[T; 4]> = rows.into_iter().collect();
        let [mut dl, d, mut du, b] = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column]).collect::<Vec<T>>());
        (dl[0], du[rows.len() - 1]) = (nan(), nan());
        Self { dl, d, du, b }
    }

    pub fn from_real_rows(rows: impl IntoIterator<Item = [f64; 4]>) -> Self {
        Self::from_rows(rows.into_iter().map(|row| row.map(|value| T::narrow(value.into()))))
    }

    pub fn operands(&self) -> [&Vec<T>; 4] {
        [&self.dl, &self.d, &self.du, &self.b]
    }

    /// With zero outside the matrix.
    fn rows(&self) -> impl Iterator<Item = [T; 4]> {
        let (m, inside) = (self.d.len(), |inside: bool, value: T| if inside { value } else { T::zero() });
        (0..m).map(move |row| {
            [inside(row > 0, self.dl[row]), self.d[row], inside(row + 1 < m, self.du[row]), self.b[row]]
        })
    }

    /// Each row and each column times two to the given power.
    pub fn scaled(&self, rows: &[i32], columns: &[i32]) -> Self {
        let column = |index: usize| columns.get(index).copied().unwrap_or(0);
        Self::from_rows(self.rows().zip(rows).enumerate().map(|(row, (values, power))| {
            let powers = [column(row.wrapping_sub(1)), column(row), column(row + 1), 0];
            [0, 1, 2, 3].map(|at| times_power(values[at], power + powers[at]))
        }))
    }

    /// For each row, the size of its residual and `‖row‖ ‖x‖ + |b|`.
    fn residuals(&self, x: &[T]) -> impl Iterator<Item = (f64, f64)> {
        let size = |value: T| value.widen().norm();
        let norm = largest(x.iter().copied().map(size));
        let unknown = |index: usize| wide(x.get(index).copied().unwrap_or(T::zero()));
        self.rows().enumerate().map(move |(row, [dl, d, du, b])| {
            let sum = wide(dl) * unknown(row.wrapping_sub(1)) + wide(d) * unknown(row) + wide(du) * unknown(row + 1);
            (magnitude(sum - wide(b)), (size(dl) + size(d) + size(du)) * norm + size(b))
        })
    }

    /// The backward error of the worst row beside its own size, in units of epsilon.
    pub fn backward_error(&self, x: &[T]) -> f64 {
        largest(self.residuals(x).map(|(residual, size)| residual / size)) / epsilon::<T>()
    }

    /// The same beside the size of the largest row.
    pub fn normwise_error(&self, x: &[T]) -> f64 {
        let (residuals, sizes): (Vec<f64>, Vec<f64>) = self.residuals(x).unzip();
        largest(residuals) / largest(sizes) / epsilon::<T>()
    }

    /// The solution to about 32 digits.
    pub fn exact(&self) -> Vec<Wide> {
        let rows = self.rows().map(|row| row.map(wide));
        eliminate(rows, wide(T::zero()), |above, below| magnitude(below) > magnitude(above))
    }

    /// The solution by serial elimination without pivoting.
    pub fn by_thomas(&self) -> Vec<T> {
        eliminate(self.rows(), T::zero(), |_, _| false)
    }
}

pub fn times_power<T: Field>(value: T, power: i32) -> T {
    T::narrow(value.widen() * 2_f64.powi(power))
}

fn eliminate<N>(mut rows: impl Iterator<Item = [N; 4]>, zero: N, exchanges: impl Fn(N, N) -> bool) -> Vec<N>
where
    N: Copy + Sub<Output = N> + Mul<Output = N> + Div<Output = N>,
{
    let [_, d, du, b] = rows.next().expect("a system has a row");
    let (mut carried, mut pivot_rows) = ([d, du, zero, b], Vec::new());
    for row in rows {
        let (pivot_row, other) = if exchanges(carried[0], row[0]) { (row, carried) } else { (carried, row) };
        let [next, beyond, b] = [1, 2, 3].map(|at| other[at] - other[0] / pivot_row[0] * pivot_row[at]);
        pivot_rows.push(pivot_row);
        carried = [next, beyond, zero, b];
    }
    pivot_rows.push(carried);
    let mut x = vec![zero; pivot_rows.len() + 2];
    for (row, &[pivot, next, beyond, b]) in pivot_rows.iter().enumerate().rev() {
        x[row] = (b - next * x[row + 1] - beyond * x[row + 2]) / pivot;
    }
    x.truncate(pivot_rows.len());
    x
}
