//! The launches of the kernels in `kernels/sparse/bsr`.

mod factor;
mod long_rows;
mod multiply;
mod schedule;
mod shape;
mod solve;

pub use factor::{factor, factor_scratch};
use hip_common::Precision;
use hip_common::gpu::{Target, Variant};
pub use multiply::multiply;
pub use schedule::Schedule;
pub use solve::{solve, solve_scratch};

use super::BlockLayout;
use shape::{Shape, Tiling, Workload};

/// Instances that between them reach every path of these kernels, for trying the real compilers.
pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    use Precision::{C32, C64, F32, F64};
    let wide = Workload { rows_a_level: 1000, links_a_row: 3 };
    let chain = Workload { rows_a_level: 1, links_a_row: 3 };
    let solves = [
        (F64, 3, 1, wide),
        (F64, 3, 64, wide),
        (F64, 8, 1, wide),
        (F64, 8, 16, wide),
        (F64, 8, 16, chain),
        (F32, 1, 4, chain),
        (C32, 33, 2, wide),
        (C64, 4, 32, wide),
    ];
    let mut kernels: Vec<Variant> = vec![solve::unpack_kernel(F64).into()];
    for (precision, size, sides, workload) in solves {
        kernels.push(solve::solve_kernel(precision, &Shape::new(target, precision, size, sides, workload)).into());
    }
    for (precision, layout) in [(F64, BlockLayout::row_major(8)), (C32, BlockLayout::column_major(33))] {
        kernels.push(factor::kernel(precision, layout).into());
        kernels.push(multiply::kernel(precision, layout.order, Tiling::new(precision, layout.size), 2).into());
    }
    kernels
}
