//! The triangular solve: mark every cell as not ready, solve, and unpack the cells if the solve did not store X.

use hip_common::gpu::{Grid, Instance, Kernel, Stream};
use hip_common::raw::{Address, KernelCoefficient, RawMatrices};
use hip_common::{Backend, Diagonal, Error, Order, Precision, Result, Triangle, sources};

use super::long_rows::most_partial_sums;
use super::schedule::{COUNTER_BYTES, KernelSchedule, Progress};
use super::shape::{Shape, Tiling, WIDEST_PANEL, Workload};
use crate::bsr::analysis::Analysis;
use crate::bsr::problem::System;

static SOLVE: Kernel<Arguments> = Kernel::new(
    "Solve",
    sources![
        "sparse/bsr/solve.hip",
        "sparse/bsr/strip.h",
        "sparse/bsr/system.h",
        "common/published.h",
        "sparse/bsr/schedule.h",
        "sparse/bsr/entries.h",
        "common/memory.h"
    ],
);
static UNPACK: Kernel<Arguments> = Kernel::new(
    "Unpack",
    sources!["sparse/bsr/unpack.hip", "sparse/bsr/system.h", "common/published.h", "sparse/bsr/schedule.h"],
);

/// How near, in levels, the front must be to a thread block before all its lanes start to poll.
const GATE_LEVELS: i32 = 3;
/// X is stored by the solve itself if the cache can gather its scattered pieces, or each piece is this long.
const CACHED_X_BYTES: usize = 16 << 20;
const LONG_PIECE_BYTES: usize = 64;
const UNPACK_THREADS: usize = 256;
const UNPACK_ENTRIES: usize = 2048;

/// The twin of `System` in `kernels/sparse/bsr/system.h`.
#[repr(C)]
pub struct Arguments {
    schedule: KernelSchedule,
    progress: Progress,
    alpha: KernelCoefficient,
    blocks: Address,
    b: Sides,
    x: Sides,
    cells: Address,
    block_size: i32,
    tile: i32,
    parts: i32,
    sides: i32,
    panel_width: i32,
    panels: i32,
    gate_levels: i32,
    by_rows: bool,
    mirrored: bool,
    conjugated: bool,
    conjugates_alpha: bool,
    unit_diagonal: bool,
    stores_x: bool,
}

#[repr(C)]
struct Sides {
    first: Address,
    row_step: i64,
    side_step: i64,
}

impl Sides {
    fn of(matrix: RawMatrices, precision: Precision) -> Self {
        let (row_step, side_step) = matrix.steps();
        let first = matrix.origin.address.plus(matrix.origin.offset as usize * precision.bytes());
        Self { first, row_step, side_step }
    }
}

pub fn solve_kernel(precision: Precision, shape: &Shape) -> Instance<Arguments> {
    let &Shape { tiling, width, row_lanes, groups, held, teams, resident } = shape;
    SOLVE.of(precision, [tiling.tile, tiling.is_split().into(), width, row_lanes, groups, held, teams, resident])
}

pub fn unpack_kernel(precision: Precision) -> Instance<Arguments> {
    UNPACK.of(precision, [UNPACK_THREADS, UNPACK_ENTRIES])
}

/// The scratch bytes that suffice for up to `sides` right sides, whatever the pattern.
pub fn solve_scratch(
    precision: Precision,
    (block_rows, blocks): (usize, usize),
    block_size: usize,
    sides: usize,
) -> Option<usize> {
    let padded_sides = sides.checked_next_multiple_of(sides.min(WIDEST_PANEL).next_power_of_two())?;
    let rows = block_rows + most_partial_sums(block_rows, blocks);
    scratch_for(precision, rows, Tiling::new(precision, block_size), padded_sides)
}

fn scratch_for(precision: Precision, block_rows: usize, tiling: Tiling, padded_sides: usize) -> Option<usize> {
    let factors = [block_rows, tiling.parts, tiling.tile, padded_sides];
    factors.into_iter().try_fold(precision.bytes(), usize::checked_mul)?.checked_add(COUNTER_BYTES)
}

/// # Safety
/// The operands must be as large as the schedule and their sizes say, with [`solve_scratch`] bytes of scratch.
pub unsafe fn solve(stream: &Stream, schedule: KernelSchedule, analysis: &Analysis, system: &System) -> Result<()> {
    let &System { precision, layout, sides, scratch, zero_pivot, .. } = system;
    let block_rows = analysis.block_rows;
    let workload =
        Workload { rows_a_level: block_rows / analysis.levels, links_a_row: analysis.links.div_ceil(block_rows) };
    let shape = Shape::new(stream.target(), precision, layout.size, sides, workload);
    let (width, panels) = (shape.width, sides.div_ceil(shape.width));
    let scheduled_rows = schedule.row_count as usize;
    let solving_blocks = (scheduled_rows * shape.tiling.parts).div_ceil(shape.teams) * panels;
    let unpacking_blocks = (block_rows * layout.size).div_ceil(UNPACK_ENTRIES / width) * panels;
    let scratch_bytes = scratch_for(precision, scheduled_rows, shape.tiling, panels * width)
        .filter(|_| u32::try_from(solving_blocks.max(unpacking_blocks)).is_ok() && i32::try_from(sides).is_ok())
        .ok_or_else(|| Error::overflow(format!("a solve of {block_rows} block rows and {sides} right sides")))?;

    let is_scattered = system.x.order == Order::ColumnMajor && shape.tiling.tile * precision.bytes() < LONG_PIECE_BYTES;
    let stores_x = !is_scattered || width == 1 || scratch_bytes <= CACHED_X_BYTES;
    let arguments = Arguments {
        schedule,
        progress: Progress { counters: scratch, zero_pivot },
        alpha: system.alpha.for_kernel(),
        blocks: system.blocks,
        b: Sides::of(system.b, precision),
        x: Sides::of(system.x, precision),
        cells: scratch.plus(COUNTER_BYTES),
        block_size: layout.size as i32,
        tile: shape.tiling.tile as i32,
        parts: shape.tiling.parts as i32,
        sides: sides as i32,
        panel_width: width as i32,
        panels: panels as i32,
        gate_levels: GATE_LEVELS,
        by_rows: layout.order == Order::RowMajor,
        mirrored: system.triangle == Triangle::Upper,
        conjugated: system.conjugated,
        conjugates_alpha: system.conjugates_alpha,
        unit_diagonal: system.diagonal == Diagonal::Unit,
        stores_x,
    };
    // SAFETY: the caller vouches for the operands, and the schedule was made from a valid pattern.
    unsafe {
        Backend::Gpu(stream.clone()).fill(scratch, u8::MAX, scratch_bytes)?;
        stream.launch(&solve_kernel(precision, &shape), Grid::new(solving_blocks, shape.threads()), &arguments)?;
        if !stores_x {
            stream.launch(&unpack_kernel(precision), Grid::new(unpacking_blocks, UNPACK_THREADS), &arguments)?;
        }
    }
    Ok(())
}
