//! The GPU back end: the launches of `kernels/sparse/gtsv/solve.hip`, which explains the method.

mod plan;

use arrayvec::ArrayVec;
use hip_common::call::{Scratch, scratch_bytes};
use hip_common::gpu::{Instance, Kernel, Source, Stream, Target, Variant};
use hip_common::raw::{Address, RawVectors};
use hip_common::{Precision, Result, sources};
use plan::{Leaves, MOST_LEVELS, Plan, Tiling, most_tile_threads};

use super::Elimination;
use super::problem::Problem;

static SOURCES: &[Source] = sources![
    "sparse/gtsv/solve.hip",
    "sparse/gtsv/access.h",
    "sparse/gtsv/leaf.h",
    "sparse/gtsv/segments.h",
    "sparse/gtsv/serial.h",
    "sparse/gtsv/systems.h",
    "sparse/gtsv/tree.h",
    "common/magnitude.h",
];
static ROWS: Kernel<RowsArguments> = Kernel::new("GtsvRows", SOURCES);
static TILES: Kernel<TilesArguments> = Kernel::new("GtsvTiles", SOURCES);

#[repr(C)]
struct Level {
    tiling: Tiling,
    above: Address,
    info: Address,
    least_pivot: f64,
    least_last_pivot: f64,
}

#[repr(C)]
struct RowsArguments {
    level: Level,
    operands: [RawVectors; 4],
    m: i64,
    count: i64,
    checkpoints: Address,
    exchanges: bool,
}

#[repr(C)]
struct TilesArguments {
    level: Level,
    below: Address,
}

/// Whether a launch only passes its tiles' segments up, or solves them.
#[derive(Clone, Copy)]
enum Pass {
    Reduce,
    Solve,
}

/// Thomas is partitioned as LU is.
#[derive(Clone, Copy)]
struct Kernels {
    precision: Precision,
    rotates: bool,
    leaves: Leaves,
}

impl Kernels {
    fn rows(self, pass: Pass) -> Instance<RowsArguments> {
        let (Leaves { transposed, held, rows }, threads) = (self.leaves, self.leaves.most_threads(self.precision));
        ROWS.of(self.precision, [self.rotates.into(), rows, held, transposed.into(), pass as usize, threads])
    }

    fn tiles(self, pass: Pass) -> Instance<TilesArguments> {
        TILES.of(self.precision, [self.rotates.into(), pass as usize, most_tile_threads(self.precision)])
    }
}

/// The serial solver keeps a row of three elements after every `Serial::CHUNK` rows.
fn checkpoint_bytes(problem: &Problem) -> Option<usize> {
    const CHUNK: usize = 8;
    ((problem.m - 1) / CHUNK).checked_mul(problem.count)?.checked_mul(3 * problem.precision.bytes())
}

pub fn workspace(problem: &Problem, target: &Target) -> Result<usize> {
    let levels = Plan::new(problem, target)?.levels;
    let slots = levels.iter().map(|tiling| Some(tiling.bytes_above(problem.precision)));
    scratch_bytes(slots.chain([checkpoint_bytes(problem)]))
}

/// # Safety
/// The problem's operands and `scratch` must be memory of the stream's device, valid until the work is done.
pub unsafe fn run(stream: &Stream, problem: &Problem, mut scratch: Scratch<'_>) -> Result<()> {
    let &Problem { precision, elimination, operands, info, .. } = problem;
    let target = stream.target();
    let Plan { leaves, levels } = Plan::new(problem, target)?;
    let kernels = Kernels { precision, rotates: elimination == Elimination::Qr, leaves };

    let checkpoints = scratch.take(checkpoint_bytes(problem).unwrap_or(usize::MAX))?;
    let mut above = ArrayVec::<Address, MOST_LEVELS>::new();
    for tiling in &levels {
        above.push(if tiling.tiles() > 1 { scratch.take(tiling.bytes_above(precision))? } else { Address::NULL });
    }

    let (least_pivot, least_last_pivot) = (problem.least_pivot(), problem.least_last_pivot());
    let launch = |index: usize, pass| {
        let tiling = levels[index];
        let level = Level { tiling, above: above[index], info, least_pivot, least_last_pivot };
        if index > 0 {
            let arguments = TilesArguments { level, below: above[index - 1] };
            // SAFETY: the grid and the workspace are the plan's.
            return unsafe { stream.launch(&kernels.tiles(pass), tiling.grid(precision, 0, target), &arguments) };
        }
        let arguments = RowsArguments {
            level,
            operands,
            m: problem.m as i64,
            count: problem.count as i64,
            checkpoints,
            exchanges: elimination != Elimination::Thomas,
        };
        let parks = leaves.transposed || matches!(pass, Pass::Solve);
        let grid = tiling.grid(precision, if parks { leaves.shared_elements() } else { 0 }, target);
        // SAFETY: the grid and the workspace are the plan's, and the caller vouches for the operands.
        unsafe { stream.launch(&kernels.rows(pass), grid, &arguments) }
    };
    if levels.len() == 1 {
        return launch(0, Pass::Solve);
    }
    stream.rehearsed(|| {
        (0..levels.len() - 1).try_for_each(|index| launch(index, Pass::Reduce))?;
        (0..levels.len()).rev().try_for_each(|index| launch(index, Pass::Solve))
    })
}

/// Variants that between them use every line of these kernels.
pub fn sample_kernels() -> Vec<Variant> {
    use Precision::*;
    let kernels = |precision, rotates, transposed, rows: usize| Kernels {
        precision,
        rotates,
        leaves: Leaves { transposed, held: rows.min(16), rows },
    };
    let long = kernels(F64, false, true, 16);
    let rows = [kernels(F32, true, false, 32), long, kernels(C32, false, false, 4), kernels(C64, true, true, 8)];
    let solving = rows.map(|kernels| kernels.rows(Pass::Solve).into());
    let above = [long.rows(Pass::Reduce).into(), long.tiles(Pass::Reduce).into(), long.tiles(Pass::Solve).into()];
    solving.into_iter().chain(above).collect()
}
