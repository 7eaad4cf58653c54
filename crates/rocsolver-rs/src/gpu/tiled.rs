//! Planning `solver/tiled.hip`, which gives each matrix a block of threads.

use hip_common::gpu::{Grid, Instance, Kernel, Target};
use hip_common::sources;

use crate::problem::Problem;
use crate::raw::Routine;

/// The twin of `Tiled::Arguments`.
#[repr(C)]
pub struct Arguments {
    pub problem: super::Arguments,
    pub riding: i32,
}

static TILED: Kernel<Arguments> = Kernel::new(
    "Tiled",
    sources![
        "solver/tiled.hip",
        "solver/blocks.h",
        "solver/operands.h",
        "solver/problem.h",
        "common/tile.h",
        "common/memory.h"
    ],
);

const TILE: usize = 8;
const TEAM: usize = 32;
/// As many as have 128 registers each on NVIDIA.
const MOST_THREADS: usize = 512;
/// The size of `Tiled::Shared`.
const HEADER_BYTES: usize = 16;

/// The kernel, its grid, and how many right sides ride along with the factorisation.
pub fn plan(problem: &Problem, target: &Target) -> (Instance<Arguments>, Grid, i32) {
    let &Problem { routine, precision, n, nrhs, count, .. } = problem;
    let tiles = if precision.is_complex() { 2 } else { 4 };
    let blocks = n.div_ceil(tiles * TILE);
    let most_waves = MOST_THREADS / target.wave;
    // Few waves waste least on waiting; few matrices must have more, to fill the card.
    let busy = n.div_ceil(64).next_power_of_two().min(8);
    let filling = (most_waves * target.multiprocessors / count).min(blocks + 1);
    let waves = busy.max(filling).min(most_waves);
    let resident = most_waves / waves;
    let sides = if nrhs <= 1 { nrhs } else { nrhs.next_multiple_of(TILE).min(2 * TILE) };

    let members = target.wave / TEAM;
    let riding = if routine == Routine::Posv { nrhs.min(sides) } else { 0 };
    let saved_bytes = members * riding * n * precision.bytes();
    let (riding, saved_bytes) =
        if saved_bytes * resident <= target.shared_bytes / 2 { (riding, saved_bytes) } else { (0, 0) };
    let shared_bytes = HEADER_BYTES + saved_bytes + blocks * size_of::<i32>();

    let (factors, order) = (routine.factors().into(), problem.a.order as usize);
    let kernel = TILED.of(precision, [tiles, most_waves, factors, sides, order, 2, 3]);
    (kernel, Grid::new(count.div_ceil(members), waves * target.wave).with_shared(shared_bytes), riding as i32)
}
