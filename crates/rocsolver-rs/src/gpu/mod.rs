//! The fused kernels: any Cholesky routine in one launch, with no workspace.

mod small;
pub mod spread;
mod tiled;

use hip_common::gpu::{Grid, Instance, Stream, Target, Variant};
use hip_common::raw::{Address, Origin, RawMatrices};
use hip_common::{Error, Order, Precision, Result};

use crate::diagonal;
use crate::problem::Problem;
use crate::raw::{Info, Routine};

/// The twin of `Problem` in `solver/problem.h`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments {
    a: RawMatrices,
    b: RawMatrices,
    info: Info,
    count: i64,
    nrhs: i64,
    n: i32,
    conjugate_b: bool,
}

/// Kernels count rows in 32 bits, with room to round up. One matrix of this order would take exabytes.
const MOST_ROWS: usize = 1 << 30;

/// # Safety
/// The problem's operands must be memory of the stream's device, valid until the work is done.
pub unsafe fn run(stream: &Stream, problem: &Problem) -> Result<()> {
    let &Problem { a, b, info, count, nrhs, n, conjugate_b, .. } = problem;
    if n > MOST_ROWS {
        return Err(Error::overflow(format!("a matrix of order {n}")));
    }
    let arguments = Arguments { a, b, info, count: count as i64, nrhs: nrhs as i64, n: n as i32, conjugate_b };
    let (kernel, grid) = plan(problem, stream.target());
    // SAFETY: the grid is the one that the kernel expects, and the caller vouches for the operands.
    unsafe { stream.launch(&kernel, grid, &arguments) }
}

fn plan(problem: &Problem, target: &Target) -> (Instance<Arguments>, Grid) {
    small::plan(problem, target).unwrap_or_else(|| tiled::plan(problem, target))
}

/// Variants that between them use every line of these kernels.
pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    use {Order::*, Precision::*, Routine::*};
    let samples: [(Routine, Precision, usize, usize, Order); 12] = [
        (Posv, F32, 4, 1, ColumnMajor),
        (Posv, F64, 8, 16, RowMajor),
        (Posv, F64, 32, 1, ColumnMajor),
        (Posv, F32, 64, 1, RowMajor),
        (Potrf, C32, 12, 0, RowMajor),
        (Potrs, C64, 24, 3, ColumnMajor),
        (Posv, F32, 256, 1, ColumnMajor),
        (Posv, F64, 128, 16, ColumnMajor),
        (Potrf, F64, 512, 0, RowMajor),
        (Potrs, F32, 512, 1, RowMajor),
        (Posv, C32, 200, 1, RowMajor),
        (Posv, C64, 100, 1, ColumnMajor),
    ];
    let variant = |(routine, precision, n, nrhs, order): (Routine, Precision, usize, usize, Order)| -> Variant {
        let (a, info) =
            (RawMatrices { origin: Origin::plain(Address::NULL), ld: 0, order }, Info::narrow(Address::NULL));
        let problem = Problem { routine, precision, n, nrhs, count: 1 << 20, a, b: a, conjugate_b: false, info };
        plan(&problem, target).0.into()
    };
    let spread =
        [(F64, ColumnMajor), (C32, RowMajor)].map(|(precision, order)| spread::plan(target, precision, order).0.into());
    samples.map(variant).into_iter().chain(spread).chain([diagonal::kernel(C32).into()]).collect()
}
