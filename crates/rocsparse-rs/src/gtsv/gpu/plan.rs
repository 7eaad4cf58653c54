//! How systems are cut into leaves and tiles.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use hip_common::gpu::{Grid, Target};
use hip_common::raw::Form;
use hip_common::{Error, Precision, Result};

use crate::gtsv::problem::Problem;

/// The rows that a thread may hold in registers. Complex ones get half as many at the most.
const HELD: RangeInclusive<usize> = 4..=16;
/// The bytes of each operand that a thread can hold in a block of 512; more take twice the registers.
const NARROW_BYTES: usize = 64;
/// Small blocks overlap each other's loads and trees best.
const USUAL_THREADS: usize = 128;
/// A tile of interleaved systems should span a cache line, but even one sector beats a second pass.
const LINE_BYTES: usize = 128;
const SECTOR_BYTES: usize = 32;
/// Each level has at least 32 times fewer segments than the one below.
pub const MOST_LEVELS: usize = 14;

/// How one launch cuts a batch into tiles. Its twin is in `tree.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Tiling {
    count: i64,
    segments: i64,
    strips: u32,
    blocks: u32,
    width: u32,
    height: u32,
}

/// What each thread of the lowest level takes.
#[derive(Clone, Copy, Debug)]
pub struct Leaves {
    /// Whether a wave loads along its systems, not across them.
    pub transposed: bool,
    /// The rows in registers.
    pub held: usize,
    /// Those, and the ones parked in shared memory.
    pub rows: usize,
}

/// The launches of a solve.
#[derive(Debug)]
pub struct Plan {
    pub leaves: Leaves,
    /// From the leaves up to the one whose tiles span their systems.
    pub levels: ArrayVec<Tiling, MOST_LEVELS>,
}

/// Systems by segments.
#[derive(Clone, Copy)]
struct Tile {
    width: usize,
    height: usize,
}

impl Plan {
    pub fn new(problem: &Problem, target: &Target) -> Result<Self> {
        let (leaves, mut tile) = lowest_level(problem, target);
        let (mut segments, mut levels) = (problem.m.div_ceil(leaves.rows), ArrayVec::new());
        loop {
            let tiling = Tiling::new(problem, segments, tile)?;
            levels.push(tiling);
            segments = tiling.tiles();
            if segments == 1 {
                return Ok(Self { leaves, levels });
            }
            // These levels move few bytes, so they take the largest blocks to spare launches.
            let whole = Tile { width: (USUAL_THREADS / segments).clamp(1, problem.count), height: segments };
            let fits = whole.fits(problem.precision, most_tile_threads(problem.precision), 0, target);
            tile = if fits { whole } else { Tile { width: 1, height: USUAL_THREADS } };
        }
    }
}

fn lowest_level(problem: &Problem, target: &Target) -> (Leaves, Tile) {
    let &Problem { precision, m, count, .. } = problem;
    let (x, bytes) = (problem.x(), precision.bytes());
    let step = x.increment.unsigned_abs() as usize;
    let interleaved = x.origin.form == Form::Strided && count > 1 && (x.origin.stride.unsigned_abs() as usize) < step;
    let transposed = !interleaved || step < SECTOR_BYTES / bytes;
    let most_held = if precision.is_complex() { HELD.end() / 2 } else { *HELD.end() };
    let held = m.clamp(*HELD.start(), most_held).next_power_of_two();
    let (short, long) = (Leaves { transposed, held, rows: held }, Leaves { transposed, held, rows: 2 * held });
    let fits = |&(leaves, tile): &(Leaves, Tile)| {
        tile.fits(precision, leaves.most_threads(precision), leaves.shared_elements(), target)
    };

    // Long leaves are faster, unless they add much padding, or are too few to fill the card.
    let padded = |leaves: Leaves| m.next_multiple_of(leaves.rows);
    let threads = count.saturating_mul(m.div_ceil(long.rows));
    let wants_long = padded(long) - padded(short) <= m / 8 && threads >= USUAL_THREADS * target.multiprocessors;
    let choices = match transposed {
        true => [short, short],
        false if wants_long => [long, short],
        false => [short, long],
    };

    let (line, sector) = if transposed { (1, 1) } else { (LINE_BYTES / bytes, SECTOR_BYTES / bytes) };
    let widest = count.div_ceil(target.multiprocessors).next_power_of_two().max(sector);
    let spanning = |least_width: usize, leaves: Leaves| {
        let height = m.div_ceil(leaves.rows);
        let width = least_width * (USUAL_THREADS / least_width / height).max(1);
        (leaves, Tile { width: width.min(widest).min(count), height })
    };
    let widths = [line, line / 2, sector].into_iter().filter(|&width| width > 0);
    let one_pass = widths.flat_map(|width| choices.map(|leaves| spanning(width, leaves))).find(fits);
    let width = line.min(count);
    let part = Tile { width, height: USUAL_THREADS / width };
    one_pass.or(Some((choices[0], part)).filter(fits)).unwrap_or((short, part))
}

/// The largest block of the levels above the leaves.
pub fn most_tile_threads(precision: Precision) -> usize {
    if precision == Precision::C64 { 256 } else { 512 }
}

impl Leaves {
    /// The largest block, which fills a multiprocessor's registers.
    pub fn most_threads(&self, precision: Precision) -> usize {
        if self.held * precision.bytes() > NARROW_BYTES || precision == Precision::C64 { 256 } else { 512 }
    }

    /// The shared memory of each thread. It is odd, so that the threads' elements lie in different banks.
    pub fn shared_elements(&self) -> usize {
        const PIVOT_ROW_ELEMENTS: usize = 5;
        match self.rows - self.held {
            _ if self.transposed => self.held + 1,
            0 => 0,
            // A leaf's two outer unknowns have no pivot rows.
            more => ((more - 2) * PIVOT_ROW_ELEMENTS) | 1,
        }
    }
}

impl Tile {
    fn threads(self, target: &Target) -> usize {
        (self.width * self.height).next_multiple_of(target.wave)
    }

    /// The tree's slots, with the gaps that `Tree::skewed` leaves, and then `own` elements for each thread.
    fn shared_bytes(self, precision: Precision, own: usize, target: &Target) -> usize {
        let slots = (self.height + 1) * self.width;
        let gaps = if self.width < 8 { slots / 8 + slots / 64 } else { 0 };
        (slots + gaps) * slot_bytes(precision) + self.threads(target) * own * precision.bytes()
    }

    fn fits(self, precision: Precision, most_threads: usize, own: usize, target: &Target) -> bool {
        self.height <= most_threads / self.width && self.shared_bytes(precision, own, target) <= target.shared_bytes
    }
}

impl Tiling {
    fn new(problem: &Problem, segments: usize, Tile { width, height }: Tile) -> Result<Self> {
        let strips = problem.count.div_ceil(width);
        let blocks = strips.checked_mul(segments.div_ceil(height)).and_then(|blocks| u32::try_from(blocks).ok());
        let too_many = || Error::overflow(format!("a batch of {} systems of {} rows", problem.count, problem.m));
        Ok(Self {
            count: problem.count as i64,
            segments: segments as i64,
            strips: strips as u32,
            blocks: blocks.ok_or_else(too_many)?,
            width: width as u32,
            height: height as u32,
        })
    }

    /// The tiles of each system.
    pub fn tiles(&self) -> usize {
        (self.blocks / self.strips) as usize
    }

    /// The workspace in which the tiles meet the level above.
    pub fn bytes_above(&self, precision: Precision) -> usize {
        if self.tiles() == 1 { 0 } else { self.tiles() * self.count as usize * slot_bytes(precision) }
    }

    /// The launch, with `own` elements of shared memory for each thread.
    pub fn grid(&self, precision: Precision, own: usize, target: &Target) -> Grid {
        let tile = Tile { width: self.width as usize, height: self.height as usize };
        Grid::new(self.blocks as usize, tile.threads(target)).with_shared(tile.shared_bytes(precision, own, target))
    }
}

/// The size of `Slot` in `tree.h`.
fn slot_bytes(precision: Precision) -> usize {
    const JOINT_ELEMENTS: usize = 11;
    (JOINT_ELEMENTS * precision.bytes()).next_multiple_of(16)
}
