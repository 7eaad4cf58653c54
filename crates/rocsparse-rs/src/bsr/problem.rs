//! Checked calls, reduced to what the back ends need.

use hip_common::raw::{Address, RawCoefficient, RawMatrices, RawVectors};
use hip_common::{Diagonal, Precision, Triangle};

use super::BlockLayout;

/// `T X = alpha B`, where `T` is a triangle of `op(A)`.
#[derive(Clone, Copy, Debug)]
pub struct System {
    pub precision: Precision,
    /// As `op(A)` sees the blocks: transposing one only changes its order.
    pub layout: BlockLayout,
    pub triangle: Triangle,
    pub diagonal: Diagonal,
    /// Whether `T` is conjugated. Back ends conjugate `alpha B` and `X` instead, which are smaller.
    pub conjugated: bool,
    pub conjugates_alpha: bool,
    pub alpha: RawCoefficient,
    pub blocks: Address,
    pub sides: usize,
    pub b: RawMatrices,
    pub x: RawMatrices,
    pub scratch: Address,
    /// An `i32` that becomes 0, or the first block row with a zero pivot, from 1.
    pub zero_pivot: Address,
}

/// A matrix whose indices are valid and count from zero.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    pub precision: Precision,
    pub layout: BlockLayout,
    pub block_rows: usize,
    pub block_columns: usize,
    pub block_count: usize,
    /// The most blocks in a row.
    pub longest_row: usize,
    pub offsets: Address,
    pub columns: Address,
    pub blocks: Address,
}

/// Incomplete LU of `matrix`, in place.
#[derive(Clone, Copy, Debug)]
pub struct Factorisation {
    pub matrix: Matrix,
    pub scratch: Address,
    /// As in [`System`].
    pub zero_pivot: Address,
}

/// `y ← alpha A x + beta y`.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    pub matrix: Matrix,
    pub alpha: RawCoefficient,
    pub beta: RawCoefficient,
    pub x: RawVectors,
    pub y: RawVectors,
}
