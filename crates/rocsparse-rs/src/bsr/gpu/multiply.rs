//! The product of a block-sparse matrix and a vector.

use hip_common::gpu::{Grid, Instance, Kernel, Stream};
use hip_common::raw::{Address, KernelCoefficient, RawVectors};
use hip_common::{Order, Precision, Result, sources};

use super::shape::Tiling;
use crate::bsr::problem::Product;

static MULTIPLY: Kernel<Arguments> = Kernel::new("Multiply", sources!["sparse/bsr/multiply.hip"]);

const THREADS: usize = 256;
/// The tiles of a typical row that each group of lanes should get.
const TILES_A_GROUP: usize = 4;

/// The twin of `Product` in `kernels/sparse/bsr/multiply.hip`.
#[repr(C)]
pub struct Arguments {
    alpha: KernelCoefficient,
    beta: KernelCoefficient,
    offsets: Address,
    columns: Address,
    blocks: Address,
    x: RawVectors,
    y: RawVectors,
    block_rows: i32,
    block_columns: i32,
    block_size: i32,
    parts: i32,
}

pub fn kernel(precision: Precision, order: Order, tiling: Tiling, link_lanes: usize) -> Instance<Arguments> {
    let (split, row_major) = (tiling.is_split().into(), (order == Order::RowMajor).into());
    MULTIPLY.of(precision, [tiling.tile, split, row_major, tiling.tile.next_power_of_two(), link_lanes, THREADS])
}

/// # Safety
/// The operands must be as large as the matrix says, and it must have a row.
pub unsafe fn multiply(stream: &Stream, product: &Product) -> Result<()> {
    let &Product { matrix, x, y, .. } = product;
    let tiling = Tiling::new(matrix.precision, matrix.layout.size);
    let group = tiling.tile.next_power_of_two();
    // One row must not take longer than the card needs for all the rest.
    let lanes_at_work = stream.target().multiprocessors * 1024;
    let for_longest = matrix.longest_row * lanes_at_work / (matrix.block_count * group).max(1) / TILES_A_GROUP;
    let for_typical = (matrix.block_count * tiling.parts).div_ceil(matrix.block_rows * TILES_A_GROUP);
    let wanted = for_typical.max(for_longest.min(matrix.longest_row * tiling.parts / TILES_A_GROUP));
    let link_lanes = wanted.next_power_of_two().min(stream.target().wave / group);

    let arguments = Arguments {
        alpha: product.alpha.for_kernel(),
        beta: product.beta.for_kernel(),
        offsets: matrix.offsets,
        columns: matrix.columns,
        blocks: matrix.blocks,
        x,
        y,
        block_rows: matrix.block_rows as i32,
        block_columns: matrix.block_columns as i32,
        block_size: matrix.layout.size as i32,
        parts: tiling.parts as i32,
    };
    let grid = Grid::new((matrix.block_rows * tiling.parts).div_ceil(THREADS / (group * link_lanes)), THREADS);
    // SAFETY: the caller vouches for the operands.
    unsafe { stream.launch(&kernel(matrix.precision, matrix.layout.order, tiling, link_lanes), grid, &arguments) }
}
