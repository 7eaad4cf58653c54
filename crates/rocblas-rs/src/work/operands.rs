//! Which members are worked on, and how their inputs are read.

use hip_common::raw::{Address, RawMatrices};
use hip_common::{Operation, Precision};

/// The members of a batch that are worked on. There is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Members {
    /// One of the four of [`Field`](hip_common::Field).
    pub precision: Precision,
    /// How many there are, with those that are skipped.
    pub count: usize,
    /// Those that are left alone.
    pub skip: Skip,
}

impl Members {
    /// A whole batch.
    pub fn all(precision: Precision, count: usize) -> Self {
        Self { precision, count, skip: Skip { flags: Address::NULL, step: 0 } }
    }
}

/// Marks the members whose `i32` in device memory is not zero. Its twin is in `blas/operands.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Skip {
    /// The first member's flag, or null if none is skipped.
    pub flags: Address,
    /// From one flag to the next, in `i32`s.
    pub step: usize,
}

impl Skip {
    /// Whether a member is skipped, on the CPU.
    ///
    /// # Safety
    /// The flags must be host memory that has this member's.
    #[inline]
    pub(super) unsafe fn has(self, member: usize) -> bool {
        // SAFETY: the caller's promise is the same.
        !self.flags.is_null() && unsafe { self.flags.pointer::<i32>().add(member * self.step).read() } != 0
    }
}

/// Matrices to read, as they enter a formula. Its twin is in `blas/operands.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Input {
    /// The elements.
    pub matrices: RawMatrices,
    /// Whether each is conjugated as it is read.
    pub conjugated: bool,
}

impl Input {
    /// `op(A)`.
    pub fn of(operation: Operation, matrices: RawMatrices) -> Self {
        let plain = Self { matrices, conjugated: false };
        match operation {
            Operation::None => plain,
            Operation::Transpose => plain.transposed(),
            Operation::ConjugateTranspose => plain.adjoint(),
        }
    }

    /// `Aᵀ`.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { matrices: self.matrices.transposed(), ..self }
    }

    /// `Aᴴ`.
    #[must_use]
    pub fn adjoint(self) -> Self {
        Self { conjugated: !self.conjugated, ..self.transposed() }
    }

    /// The submatrices whose top left element is at `row` and `column`.
    #[must_use]
    pub fn from(self, row: usize, column: usize) -> Self {
        Self { matrices: self.matrices.from(row as i64, column as i64), ..self }
    }
}
