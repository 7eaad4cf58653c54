//! An input matrix with the operation by which it enters a formula.

use hip_common::prelude::*;

/// BLAS's `op(A)`. Any batch of matrices converts to it, as does a pair such as `(Operation::Transpose, a)`.
#[derive(Clone, Copy, Debug)]
pub struct Op<'a, T> {
    pub(super) operation: Operation,
    pub(super) stored: Matrices<'a, T>,
}

/// `Aᴴ`, which for real numbers is `Aᵀ`. Nothing is copied.
pub fn adjoint<T>(a: Matrices<'_, T>) -> Op<'_, T> {
    (Operation::ConjugateTranspose, a).into()
}

impl<T> Op<'_, T> {
    /// The rows and columns of `op(A)`.
    pub(super) fn shape(&self) -> (usize, usize) {
        oriented(self.operation, self.stored.rows(), self.stored.columns())
    }
}

impl<'a, T> From<Matrices<'a, T>> for Op<'a, T> {
    fn from(stored: Matrices<'a, T>) -> Self {
        (Operation::None, stored).into()
    }
}

impl<'a, T> From<(Operation, Matrices<'a, T>)> for Op<'a, T> {
    fn from((operation, stored): (Operation, Matrices<'a, T>)) -> Self {
        Self { operation, stored }
    }
}

/// The shape of `op(A)` from that of `A`, or the reverse.
pub(super) fn oriented<N>(operation: Operation, rows: N, columns: N) -> (N, N) {
    if operation == Operation::None { (rows, columns) } else { (columns, rows) }
}
