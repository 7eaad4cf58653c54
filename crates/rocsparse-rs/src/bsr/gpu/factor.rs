//! Incomplete LU: mark every row as unfinished, and factor.

use hip_common::gpu::{Grid, Instance, Kernel, Stream};
use hip_common::raw::Address;
use hip_common::{Backend, Order, Precision, Result, sources};

use super::schedule::{COUNTER_BYTES, KernelSchedule, Progress};
use crate::bsr::BlockLayout;
use crate::bsr::problem::Factorisation;

static FACTOR: Kernel<Arguments> = Kernel::new(
    "Factor",
    sources!["sparse/bsr/factor.hip", "sparse/bsr/schedule.h", "sparse/bsr/entries.h", "common/memory.h"],
);

const WAVES: usize = 4;
/// Larger blocks share one kernel, whose loops have a run-time length.
const LARGEST_FIXED_SIZE: usize = 8;
/// The shared memory of one wave. Every card has enough for a block of them.
const MOST_ROOM_BYTES: usize = 14 << 10;

/// The twin of `Factorisation` in `kernels/sparse/bsr/factor.hip`.
#[repr(C)]
pub struct Arguments {
    schedule: KernelSchedule,
    progress: Progress,
    offsets: Address,
    columns: Address,
    blocks: Address,
    unfinished: Address,
    block_size: i32,
    row_room: i32,
    source_room: i32,
}

pub fn kernel(precision: Precision, layout: BlockLayout) -> Instance<Arguments> {
    let fixed_size = if layout.size <= LARGEST_FIXED_SIZE { layout.size } else { 0 };
    FACTOR.of(precision, [fixed_size, (layout.order == Order::RowMajor).into(), WAVES])
}

pub fn factor_scratch(block_rows: usize) -> usize {
    COUNTER_BYTES + block_rows * size_of::<i32>()
}

/// # Safety
/// The schedule must be that of the matrix's lower triangle, and the scratch have [`factor_scratch`] bytes.
pub unsafe fn factor(stream: &Stream, schedule: KernelSchedule, problem: &Factorisation) -> Result<()> {
    let &Factorisation { matrix, scratch, zero_pivot } = problem;
    let block_bytes = matrix.layout.area() * matrix.precision.bytes();
    let room = MOST_ROOM_BYTES / block_bytes;
    // The row comes first, since it is both read and written. The end of one far longer than most stays in place.
    let mean_row = matrix.block_count.div_ceil(matrix.block_rows);
    let row_room = matrix.longest_row.min(mean_row + 1).min((room * 2).div_ceil(3));
    let source_room = (room - row_room).min(2 * mean_row).min(stream.target().wave);

    let arguments = Arguments {
        schedule,
        progress: Progress { counters: scratch, zero_pivot },
        offsets: matrix.offsets,
        columns: matrix.columns,
        blocks: matrix.blocks,
        unfinished: scratch.plus(COUNTER_BYTES),
        block_size: matrix.layout.size as i32,
        row_room: row_room as i32,
        source_room: source_room as i32,
    };
    let grid = Grid::new((schedule.row_count as usize).div_ceil(WAVES), WAVES * stream.target().wave)
        .with_shared(WAVES * (row_room + source_room) * block_bytes);
    // SAFETY: the caller vouches for the operands, and the schedule was made from a valid pattern.
    unsafe {
        Backend::Gpu(stream.clone()).fill(scratch, u8::MAX, factor_scratch(matrix.block_rows))?;
        stream.launch(&kernel(matrix.precision, matrix.layout), grid, &arguments)
    }
}
