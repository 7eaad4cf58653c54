//! Planning `blas/substitution.hip`, and halving a large system until products do most of its work.

use hip_common::call::Scratch;
use hip_common::gpu::{Grid, Instance, Kernel, Stream, Target, Variant};
use hip_common::raw::{Address, KernelCoefficient, RawCoefficient, RawMatrices};
use hip_common::{Backend, Diagonal, Precision, Result, Triangle, sources};

use super::{TEAM, TILE, multiply, sweep};
use crate::work::{Input, Members, Part, Product, Skip, Substitution, constant, halves};

/// The twin of `System` in `blas/system.h`.
#[repr(C)]
pub struct Arguments {
    a: Input,
    b: RawMatrices,
    alpha: KernelCoefficient,
    skip: Skip,
    sides: usize,
    count: usize,
    strips_a_member: usize,
    chain: Address,
    order: i32,
    upper: bool,
    unit: bool,
}

impl Arguments {
    pub fn of(system: &Substitution, strips_a_member: usize, chain: Address) -> Self {
        Self {
            a: system.a,
            b: system.b,
            alpha: system.alpha.for_kernel(),
            skip: system.members.skip,
            sides: system.sides,
            count: system.members.count,
            strips_a_member,
            chain,
            order: system.order as i32,
            upper: system.triangle == Triangle::Upper,
            unit: system.diagonal == Diagonal::Unit,
        }
    }
}

static SUBSTITUTION: Kernel<Arguments> = Kernel::new(
    "Substitution",
    sources![
        "blas/substitution.hip",
        "blas/system.h",
        "blas/chain.h",
        "blas/direct.h",
        "blas/operands.h",
        "common/tile.h",
        "common/memory.h"
    ],
);

/// Systems are halved at multiples of this, which keeps the products' operands aligned.
const UNIT: usize = 64;
/// Up to this order one group is through its blocks before a chain of groups would have started.
const LONGEST_UNCHAINED: usize = 64;
/// With more strips than this for each multiprocessor, the strips alone fill the card.
const CHAINED_STRIPS: usize = 4;

pub fn workspace(target: &Target, members: &Members, order: usize) -> usize {
    if order <= LONGEST_UNCHAINED {
        return 0;
    }
    chain_bytes(CHAINED_STRIPS * target.multiprocessors).max(sweep::workspace(target, members, order))
}

fn chain_bytes(strips: usize) -> usize {
    ((1 + strips) * size_of::<i32>()).next_multiple_of(64)
}

/// # Safety
/// The operands must be memory of the stream's device, valid until the work is done, and `scratch` what [`workspace`]
/// asks for.
pub unsafe fn substitute(stream: &Stream, system: &Substitution, scratch: Scratch<'_>) -> Result<()> {
    let Substitution { members, order, sides, alpha, a, b, triangle, .. } = *system;
    if order > LONGEST_UNCHAINED && sweep::serves(stream.target(), system) {
        // SAFETY: the caller's promise is the same.
        return unsafe { sweep::launch(stream, system, scratch) };
    }
    let plan = Plan::new(stream.target(), members.precision, order, sides, members.count);
    if order <= plan.longest {
        // SAFETY: the caller's promise is the same.
        return unsafe { plan.launch(stream, system, scratch) };
    }
    let unscaled = Substitution { alpha: constant(1.0), ..*system };
    if matches!(alpha, RawCoefficient::Device(_)) {
        // It may be zero, and then nothing in A may reach X.
        // SAFETY: the caller's promise is the same.
        return unsafe { substitute(stream, &unscaled, scratch).and_then(|()| multiply(stream, &system.scaling())) };
    }

    // The first half to be solved, and the second: each a first row and a number of rows.
    let (top, bottom) = halves(order, UNIT);
    let (first, second) =
        if triangle == Triangle::Lower { ((0, top), (top, bottom)) } else { ((top, bottom), (0, top)) };
    let rows = |(start, _): (usize, usize)| b.from(start as i64, 0);
    let half = |half @ (start, order)| Substitution { order, a: a.from(start, start), b: rows(half), ..unscaled };
    let elimination = Product {
        members,
        m: second.1,
        n: sides,
        k: first.1,
        alpha: constant(-1.0),
        a: a.from(second.0, first.0),
        b: Input { matrices: rows(first), conjugated: false },
        beta: alpha,
        c: rows(second),
        part: Part::Whole,
    };
    // SAFETY: each block is inside the caller's operands.
    unsafe {
        substitute(stream, &Substitution { alpha, ..half(first) }, scratch.clone())?;
        multiply(stream, &elimination)?;
        substitute(stream, &half(second), scratch)
    }
}

struct Plan {
    kernel: Instance<Arguments>,
    /// The equations in a block, and the right sides in a strip.
    block: usize,
    strip: usize,
    /// The lanes that take a strip.
    lanes: usize,
    chained: bool,
    /// The largest order that is not better halved.
    longest: usize,
}

impl Plan {
    fn new(target: &Target, precision: Precision, order: usize, sides: usize, count: usize) -> Self {
        /// Up to this order, the waves that smaller blocks leave room for gain more than larger products would.
        const SHORT: usize = 128;
        let largest_block = if precision.is_complex() { 16 } else { 32 };
        let strips = |width: usize| count.saturating_mul(sides.div_ceil(width));
        // Narrow strips make each link of a chain shorter.
        let is_narrow = sides <= TILE || (order > LONGEST_UNCHAINED && strips(TILE) <= target.multiprocessors / 4);
        let (block, side_tiles, depth, resident) = if order <= largest_block {
            let block = order.next_power_of_two().max(4);
            (block, 0, 1, if block * precision.bytes() <= 64 { 8 } else { 3 })
        } else if is_narrow {
            (largest_block, 1, largest_block / 4, 2)
        } else if order <= SHORT && !precision.is_complex() {
            (largest_block / 2, 4, 4, 4)
        } else {
            (largest_block, 4, 4, 2)
        };
        let (strip, lanes) = if side_tiles == 0 { (block, block) } else { (side_tiles * TILE, TEAM) };
        let chained = order > LONGEST_UNCHAINED && strips(strip) <= CHAINED_STRIPS * target.multiprocessors;
        let longest = match chained {
            // A few strips read A no more often than products would. The bound keeps tickets within 32 bits.
            _ if sides <= strip || (is_narrow && sides <= 8 * strip) => 1 << 20,
            true => 1024,
            false => 256,
        };
        let kernel = SUBSTITUTION.of(precision, [block, side_tiles, depth, resident]);
        Self { kernel, block, strip, lanes, chained, longest }
    }

    /// The size of the kernel's `Shared`.
    fn group_bytes(&self, precision: Precision) -> usize {
        let Self { block, strip, .. } = *self;
        ((block * block + strip * (block + 1)) * precision.bytes() + 16 * (block + 1)).next_multiple_of(16)
    }

    unsafe fn launch(&self, stream: &Stream, system: &Substitution, mut scratch: Scratch<'_>) -> Result<()> {
        const MOST_THREADS: usize = 128;
        let (Substitution { members, order, sides, .. }, target) = (*system, stream.target());
        let (strips_a_member, groups) = (sides.div_ceil(self.strip), target.wave / self.lanes);
        let (strips, wave_bytes) = (members.count * strips_a_member, groups * self.group_bytes(members.precision));
        let (chain, jobs, waves) = if self.chained {
            let chain = scratch.take(chain_bytes(strips))?;
            // SAFETY: the workspace holds that much.
            unsafe { Backend::Gpu(stream.clone()).fill(chain, 0, chain_bytes(strips)) }?;
            (chain, strips.div_ceil(groups) * order.div_ceil(self.block), 1)
        } else {
            let jobs = strips.div_ceil(groups);
            let most = (MOST_THREADS / target.wave).min(target.shared_bytes / wave_bytes);
            (Address::NULL, jobs, (jobs / target.multiprocessors).clamp(1, most))
        };
        let grid = Grid::new(jobs.div_ceil(waves), waves * target.wave).with_shared(waves * wave_bytes);
        // SAFETY: the grid has a wave for each job, and the caller vouches for the operands.
        unsafe { stream.launch(&self.kernel, grid, &Arguments::of(system, strips_a_member, chain)) }
    }
}

pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    use Precision::*;
    let samples = [(F32, 8, 8), (C64, 4, 4), (F64, 256, 256), (F32, 256, 1), (C32, 100, 100)];
    samples.map(|(precision, order, sides)| Plan::new(target, precision, order, sides, 1).kernel.into()).into()
}
