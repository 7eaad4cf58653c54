//! Planning `blas/sweep.hip`, which spreads each of a few right sides over the whole card.

use hip_common::call::Scratch;
use hip_common::gpu::{Grid, Instance, Kernel, Stream, Target, Variant};
use hip_common::{Backend, Precision, Result, sources};

use super::TEAM;
use super::substitution::Arguments;
use crate::work::{Members, Substitution};

static SWEEP: Kernel<Arguments> = Kernel::new(
    "Sweep",
    sources![
        "blas/sweep.hip",
        "blas/system.h",
        "blas/chain.h",
        "blas/direct.h",
        "blas/operands.h",
        "common/tile.h",
        "common/memory.h",
        "common/published.h"
    ],
);

/// Each side reads all of `A`, so more than this are better solved together.
const MOST_SIDES: usize = 8;
/// With more sides than this for each multiprocessor, they fill the card without being spread.
const SWEEPS_A_MULTIPROCESSOR: usize = 8;
/// Keeps tickets within 32 bits.
const MOST_ORDER: usize = 1 << 20;
/// The ticket counter, before the mailboxes.
const HEADER_BYTES: usize = 16;

fn most_sweeps(target: &Target) -> usize {
    SWEEPS_A_MULTIPROCESSOR * target.multiprocessors
}

pub fn serves(target: &Target, system: &Substitution) -> bool {
    let Substitution { members, order, sides, .. } = *system;
    sides <= MOST_SIDES && members.count * sides <= most_sweeps(target) && order <= MOST_ORDER
}

/// Enough for any system of these members that is served, up to this order.
pub fn workspace(target: &Target, members: &Members, order: usize) -> usize {
    let sweeps = members.count.saturating_mul(MOST_SIDES).min(most_sweeps(target));
    chain_bytes(members.precision, sweeps, order.min(MOST_ORDER))
}

fn chain_bytes(precision: Precision, sweeps: usize, order: usize) -> usize {
    (HEADER_BYTES + sweeps * order * precision.bytes()).next_multiple_of(64)
}

fn kernel(precision: Precision) -> Instance<Arguments> {
    // What the registers hold.
    let depth = if precision == Precision::C64 { 4 } else { 8 };
    SWEEP.of(precision, [depth])
}

/// # Safety
/// The system must be one that is [served](serves), and as `substitute` requires.
pub unsafe fn launch(stream: &Stream, system: &Substitution, mut scratch: Scratch<'_>) -> Result<()> {
    let (Substitution { members, order, sides, .. }, target) = (*system, stream.target());
    let sweeps = members.count * sides;
    let grid = Grid::new(sweeps * order.div_ceil(TEAM), target.wave);
    let bytes = chain_bytes(members.precision, sweeps, order);
    let chain = scratch.take(bytes)?;
    // SAFETY: the workspace holds the mailboxes, the grid has a wave for each job, and the caller vouches for the rest.
    unsafe {
        Backend::Gpu(stream.clone()).fill(chain, u8::MAX, bytes)?;
        stream.launch(&kernel(members.precision), grid, &Arguments::of(system, sides, chain))
    }
}

pub fn sample_kernels() -> Vec<Variant> {
    [Precision::F32, Precision::C64].map(|precision| kernel(precision).into()).into()
}
