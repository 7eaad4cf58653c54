//! Plain arithmetic with about 32 digits, and comparisons against it.

use std::ops::{Index, IndexMut, Mul, Sub};

use hip_common::{Complex, Complex64, Scalar};
pub use qd::Quad;

/// A complex double-double, which holds any scalar exactly. It has the usual operators and `conj`.
pub type Wide = Complex<Quad>;

/// The same number.
pub fn wide<T: Scalar>(value: T) -> Wide {
    let Complex64 { re, im } = value.widen();
    Wide::new(re.into(), im.into())
}

/// A nearby number of type `T`.
pub fn rounded<T: Scalar>(value: Wide) -> T {
    T::narrow(Complex64::new(value.re.0, value.im.0))
}

/// The absolute value.
pub fn magnitude(value: Wide) -> f64 {
    value.re.0.hypot(value.im.0)
}

/// The distance from 1 to the next number.
pub fn epsilon<T: Scalar>() -> f64 {
    T::PRECISION.epsilon()
}

/// The greatest size. Unlike `f64::max`, this keeps a NaN.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}

/// Asserts that each element is within `tolerance` times the largest expected one. NaN is never close.
#[track_caller]
pub fn assert_close<T: Scalar>(actual: &[T], expected: &[Wide], tolerance: f64) {
    assert_eq!(actual.len(), expected.len(), "the lengths differ");
    let allowed = tolerance * largest(expected.iter().copied().map(magnitude));
    for (index, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let (error, expected) = (magnitude(wide(actual) - expected), rounded::<T>(expected));
        assert!(error <= allowed, "element {index} is {actual}, not {expected}: off by {error:e}, over {allowed:e}");
    }
}

/// Asserts equality down to the sign of zero and the bits of a NaN.
#[track_caller]
pub fn assert_same_bits<T: Scalar>(actual: &[T], expected: &[T]) {
    assert_eq!(actual.len(), expected.len(), "the lengths differ");
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let same = bytemuck::bytes_of(actual) == bytemuck::bytes_of(expected);
        assert!(same, "element {index} is {actual}, without the bits of {expected}");
    }
}

/// A column-major matrix, indexed by `(row, column)`. References to it multiply and subtract.
#[derive(Clone, Debug)]
pub struct Dense {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// Column by column.
    pub elements: Vec<Wide>,
}

impl Dense {
    /// The matrix with these elements, column by column.
    pub fn new<T: Scalar>(rows: usize, columns: usize, elements: &[T]) -> Self {
        assert_eq!(elements.len(), rows * columns, "the elements of a {rows} by {columns} matrix");
        Self { rows, columns, elements: elements.iter().copied().map(wide).collect() }
    }

    /// The matrix with `element(row, column)` at each place.
    pub fn from_fn(rows: usize, columns: usize, mut element: impl FnMut(usize, usize) -> Wide) -> Self {
        Self { rows, columns, elements: (0..rows * columns).map(|at| element(at % rows, at / rows)).collect() }
    }

    /// The conjugate transpose.
    #[must_use]
    pub fn adjoint(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| self[(column, row)].conj())
    }

    /// The largest sum of magnitudes in a row; NaN if any element is.
    pub fn norm(&self) -> f64 {
        largest((0..self.rows).map(|row| (0..self.columns).map(|column| magnitude(self[(row, column)])).sum()))
    }

    /// `‖A X − B‖ / (‖A‖ ‖X‖ + ‖B‖)` with this matrix as `A`; NaN if any element is.
    pub fn backward_error(&self, x: &Self, b: &Self) -> f64 {
        let residual = (&(self * x) - b).norm();
        if residual == 0.0 { 0.0 } else { residual / (self.norm() * x.norm() + b.norm()) }
    }
}

impl Index<(usize, usize)> for Dense {
    type Output = Wide;

    fn index(&self, (row, column): (usize, usize)) -> &Wide {
        &self.elements[row + column * self.rows]
    }
}

impl IndexMut<(usize, usize)> for Dense {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Wide {
        &mut self.elements[row + column * self.rows]
    }
}

impl Mul for &Dense {
    type Output = Dense;

    fn mul(self, right: Self) -> Dense {
        assert_eq!(self.columns, right.rows, "the inner sizes of a product");
        let element = |row, column| (0..self.columns).map(|k| self[(row, k)] * right[(k, column)]).sum();
        Dense::from_fn(self.rows, right.columns, element)
    }
}

impl Sub for &Dense {
    type Output = Dense;

    fn sub(self, right: Self) -> Dense {
        assert_eq!((self.rows, self.columns), (right.rows, right.columns), "the shapes of a difference");
        Dense::from_fn(self.rows, self.columns, |row, column| self[(row, column)] - right[(row, column)])
    }
}
