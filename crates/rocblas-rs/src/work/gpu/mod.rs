//! Products and substitutions on a GPU.

mod plan;
mod product;
mod substitution;
mod sweep;

use hip_common::gpu::{Target, Variant};
use hip_common::{Order, Precision};
pub use product::{multiply, multiply_split, split_workspace};
pub use substitution::{substitute, workspace as substitution_workspace};

/// The rows and columns of a tile, and the lanes that hold one, as in `common/tile.h`.
const TILE: usize = 8;
const TEAM: usize = 32;

/// The size of a `Panel` of `blas/panel.h`, with its gaps.
pub fn panel_bytes(precision: Precision, (rows, columns): (usize, usize), order: Order) -> usize {
    match order {
        Order::ColumnMajor => columns * (rows * precision.bytes() + 32),
        Order::RowMajor => rows * (columns + 4) * precision.bytes(),
    }
}

pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    [plan::sample_kernels(target), substitution::sample_kernels(target), sweep::sample_kernels()].concat()
}
