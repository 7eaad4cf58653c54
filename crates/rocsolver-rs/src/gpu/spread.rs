//! Planning `solver/spread.hip`, which factors a few matrices with a block of threads for each square of them.

use hip_common::call::Scratch;
use hip_common::gpu::{Grid, Instance, Kernel, Stream, Target};
use hip_common::raw::{Address, RawMatrices};
use hip_common::{Backend, Order, Precision, Result, sources};
use rocblas_rs::work::panel_bytes;

use crate::problem::Problem;
use crate::raw::Info;

/// The twin of `Spread::Arguments`.
#[repr(C)]
pub struct Arguments {
    a: RawMatrices,
    info: Info,
    counters: Address,
    n: i32,
    count: i32,
    pivots_before: i32,
}

static SPREAD: Kernel<Arguments> = Kernel::new(
    "Spread",
    sources![
        "solver/spread.hip",
        "solver/problem.h",
        "blas/chain.h",
        "blas/panel.h",
        "blas/operands.h",
        "common/tile.h",
        "common/memory.h"
    ],
);

const TILE: usize = 8;
const THREADS: usize = 128;
/// More stages would only hold back the last update while they wait for its columns.
const STAGES: usize = 2;
const RESIDENT: usize = 3;

/// The rows and columns that a block of threads has.
fn square(precision: Precision) -> usize {
    if precision.is_complex() { 32 } else { 64 }
}

/// The kernel, and the size of its `Shared`.
pub fn plan(target: &Target, precision: Precision, order: Order) -> (Instance<Arguments>, usize) {
    let size = square(precision);
    let depth = if target.f64_matrix { 16 } else { 8 };
    let panel = |columns, order| panel_bytes(precision, (size, columns), order);
    let finishing = panel(size, order) + size * precision.real().bytes() + 2 * panel(TILE, Order::ColumnMajor);
    let kernel = SPREAD.of(precision, [size / TILE, depth, STAGES, RESIDENT, order as usize]);
    (kernel, 16 + finishing.max(2 * STAGES * panel(depth, order)))
}

/// The bytes of the counters, unless that overflows.
pub fn workspace(precision: Precision, n: usize, count: usize) -> Option<usize> {
    count.checked_mul(n.div_ceil(square(precision)) * size_of::<i32>())?.checked_add(size_of::<i32>())
}

/// Factors a diagonal block of larger matrices. Only the first sets every `info`; a later one adds its failures.
///
/// # Safety
/// The problem's operands must be memory of the stream's device, valid until the work is done, and `scratch` what
/// [`workspace`] asks for. The jobs must number under 2³¹.
pub unsafe fn factor(stream: &Stream, block: &Problem, pivots_before: usize, mut scratch: Scratch<'_>) -> Result<()> {
    let &Problem { precision, a, info, n, count, .. } = block;
    let (kernel, shared_bytes) = plan(stream.target(), precision, a.order);
    let (squares, bytes) = (n.div_ceil(square(precision)), workspace(precision, n, count).unwrap_or(usize::MAX));
    let counters = scratch.take(bytes)?;
    let arguments =
        Arguments { a, info, counters, n: n as i32, count: count as i32, pivots_before: pivots_before as i32 };
    let grid = Grid::new(count * squares * (squares + 1) / 2, THREADS).with_shared(shared_bytes);
    // SAFETY: the workspace holds the counters, the grid has a block for each square, and the caller vouches for the rest.
    unsafe {
        Backend::Gpu(stream.clone()).fill(counters, 0, bytes)?;
        stream.launch(&kernel, grid, &arguments)
    }
}
