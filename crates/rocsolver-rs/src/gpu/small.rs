//! Planning `solver/small.hip`, which keeps several whole systems in shared memory.

use hip_common::gpu::{Grid, Instance, Kernel, Target};
use hip_common::{Precision, sources};

use super::Arguments;
use crate::problem::Problem;

static SMALL: Kernel<Arguments> =
    Kernel::new("Small", sources!["solver/small.hip", "solver/packed.h", "solver/problem.h", "common/memory.h"]);

/// The orders that are compiled, each with the lanes of a 32-lane wave that share one system.
fn classes(precision: Precision) -> &'static [(usize, usize)] {
    match precision.bytes() {
        4 => &[(4, 1), (8, 2), (12, 4), (16, 4), (24, 8), (32, 8), (40, 16), (48, 16), (56, 16), (64, 16)],
        8 => &[(4, 1), (8, 2), (12, 4), (16, 8), (24, 8), (32, 16), (40, 16), (48, 16), (56, 32), (64, 32)],
        _ => &[(4, 2), (8, 4), (12, 4), (16, 8), (24, 8), (32, 16)],
    }
}

/// The kernel and its grid, unless the matrices are too large.
pub fn plan(problem: &Problem, target: &Target) -> Option<(Instance<Arguments>, Grid)> {
    let &(n, lanes) = classes(problem.precision).iter().find(|&&(n, _)| n >= problem.n)?;
    let lanes = lanes * target.wave / 32;
    let width = if n % 8 == 0 && problem.precision != Precision::C64 { 8 } else { 4 };
    let sides = if problem.nrhs <= 1 { problem.nrhs } else { 4 };
    let (factors, order) = (problem.routine.factors().into(), problem.a.order as usize);
    let kernel = SMALL.of(problem.precision, [n, width, lanes, factors, sides, order, 64]);
    Some((kernel, Grid::new(problem.count.div_ceil(target.wave / lanes), target.wave)))
}
