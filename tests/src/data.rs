//! Inputs that are the same on every run.

use std::ops::{Deref, DerefMut};

use hip_common::{Complex64, Scalar};

/// A seeded source of numbers. It has the methods of `fastrand::Rng` too.
pub struct Random(fastrand::Rng);

impl Random {
    /// The sequence for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A number whose parts are uniform between -1 and 1.
    pub fn scalar<T: Scalar>(&mut self) -> T {
        let mut part = || 2.0 * self.0.f64() - 1.0;
        T::narrow(Complex64::new(part(), part()))
    }

    /// `length` scalars.
    pub fn vector<T: Scalar>(&mut self, length: usize) -> Vec<T> {
        (0..length).map(|_| self.scalar()).collect()
    }

    /// `count` different vectors, or matrices, of `length` scalars.
    pub fn members<T: Scalar>(&mut self, count: usize, length: usize) -> Vec<Vec<T>> {
        (0..count).map(|_| self.vector(length)).collect()
    }

    /// A Hermitian matrix of order `n`, made positive definite by a dominant diagonal.
    pub fn positive_definite<T: Scalar>(&mut self, n: usize) -> Vec<T> {
        let mut matrix = self.vector::<T>(n * n);
        for column in 0..n {
            for row in 0..column {
                matrix[row + column * n] = T::narrow(matrix[column + row * n].widen().conj());
            }
            matrix[column + column * n] = T::narrow((1.5 * n as f64 + self.0.f64()).into());
        }
        matrix
    }
}

impl Deref for Random {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Random {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}

/// Real numbers in any precision.
pub fn numbers<T: Scalar>(values: impl IntoIterator<Item: Into<f64>>) -> Vec<T> {
    values.into_iter().map(|value| T::narrow(value.into().into())).collect()
}

/// A NaN in each part, with bits that no arithmetic makes afresh: for places that must be neither used nor changed.
pub fn nan<T: Scalar>() -> T {
    let mut value = T::zeroed();
    bytemuck::cast_slice_mut(std::slice::from_mut(&mut value)).fill(0x7ff5_u16);
    value
}
