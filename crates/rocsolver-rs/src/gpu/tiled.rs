//! Planning `solver/tiled.hip`, which gives each matrix a block of threads.

use hip_common::gpu::{Grid, Instance, Kernel, Target};
use hip_common::{Precision, sources};

use super::Arguments;
use crate::problem::Problem;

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
/// `Tiled::THREADS`: as many as have 128 registers each on NVIDIA.
const MOST_THREADS: usize = 512;
/// The size of `Tiled::Shared`.
const HEADER_BYTES: usize = 16;

/// The kernel and its grid.
pub fn plan(problem: &Problem, target: &Target) -> (Instance<Arguments>, Grid) {
    let &Problem { routine, precision, n, nrhs, count, .. } = problem;
    let tiles = if precision.is_complex() { 2 } else { 4 };
    let (blocks, members) = (n.div_ceil(tiles * TILE), target.wave / TEAM);

    let saved_bytes = if routine.factors() { members * n * precision.bytes() } else { 0 };
    let (sides, saved_bytes) = match nrhs {
        0 => (0, 0),
        1 if saved_bytes <= target.shared_bytes / 2 => (1, saved_bytes),
        _ => (nrhs.next_multiple_of(TILE).min(2 * TILE), 0),
    };
    let shared_bytes = HEADER_BYTES + saved_bytes + blocks * size_of::<i32>();

    // Few waves waste least on waiting, but have more matrices in the L2 cache at once.
    let wide = precision.is_complex() || (precision == Precision::F64 && routine.factors() && sides <= 1);
    let balanced = n.div_ceil(if wide { 32 } else { 64 }).min(blocks - 1).max(1);
    // Few matrices must have more, to fill the card.
    let most_waves = MOST_THREADS / target.wave;
    let filling = (most_waves * target.multiprocessors / count).min(blocks + 1);
    // The blocks on a multiprocessor share out all of its waves.
    let waves = most_waves / (most_waves / balanced.max(filling)).max(1);

    let (ragged, factors) = ((n % (tiles * TILE) != 0).into(), routine.factors().into());
    let kernel = TILED.of(precision, [tiles, ragged, factors, sides, problem.a.order as usize]);
    (kernel, Grid::new(count.div_ceil(members), waves * target.wave).with_shared(shared_bytes))
}
