//! How a solve is shared among lanes and thread blocks. `kernels/sparse/bsr/solve.hip` explains the terms.

use hip_common::Precision;
use hip_common::gpu::Target;

/// The most right sides in a panel. Every panel's width divides it.
pub const WIDEST_PANEL: usize = 32;
/// The most lanes in a team: a wave on any card.
const WIDEST_TEAM: usize = 32;
/// Up to this size, a lane takes all the rows of its side, even if that leaves lanes idle.
const SMALL_COLUMN_BYTES: usize = 32;
/// What a kernel may declare on any card, less a little for its own use.
const SHARED_BYTES: usize = 47 << 10;
const REGISTER_FILE: usize = 1 << 16;

/// How a block is cut into square tiles that fit in registers.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub tile: usize,
    pub parts: usize,
}

impl Tiling {
    pub fn new(precision: Precision, block_size: usize) -> Self {
        let largest_tile = if precision == Precision::C64 { 4 } else { 8 };
        let parts = block_size.div_ceil(largest_tile);
        Self { tile: block_size.div_ceil(parts), parts }
    }

    pub fn is_split(self) -> bool {
        self.parts > 1
    }
}

/// What the choice of a shape needs to know of a pattern, as means.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub rows_a_level: usize,
    pub links_a_row: usize,
}

/// The parameters of the `Solve` kernel.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub tiling: Tiling,
    pub width: usize,
    pub row_lanes: usize,
    pub groups: usize,
    pub held: usize,
    pub teams: usize,
    pub resident: usize,
}

impl Shape {
    pub fn new(target: &Target, precision: Precision, block_size: usize, sides: usize, workload: Workload) -> Self {
        let tiling @ Tiling { tile, parts } = Tiling::new(precision, block_size);
        let is_small = tile * precision.bytes().max(size_of::<f64>()) <= SMALL_COLUMN_BYTES;
        let tiles = (workload.links_a_row * parts + parts - 1).max(3);
        // Where one large thread block can hold two levels or more, results pass faster within it.
        let is_chain = workload.rows_a_level * parts <= if is_small { 32 } else { 8 };

        // A chain leaves most of the card idle, so its panels are as narrow as two thread blocks for each allow.
        let wanted_width = if is_chain { (2 * sides).div_ceil(target.multiprocessors).min(sides) } else { sides };
        let width = wanted_width.next_power_of_two().min(WIDEST_PANEL);
        let row_lanes = if is_small || width > 8 { 1 } else { tile.next_power_of_two().min(WIDEST_TEAM / width) };

        // More groups shorten a strip's time, and fewer put more strips in flight.
        let fills_card = workload.rows_a_level * parts * sides >= 128 * target.multiprocessors;
        let tiles_a_group = match is_small {
            true if fills_card && width >= 8 => 3,
            true => 1,
            false if is_chain => 3,
            false if width == 1 && tiles <= 8 => tiles.div_ceil(2),
            false => 2,
        };
        let groups = tiles.div_ceil(tiles_a_group).next_power_of_two().min(WIDEST_TEAM / (width * row_lanes));
        let held = tiles.div_ceil(groups).min(if row_lanes > 1 && !is_chain && groups > 1 { 2 } else { 3 });

        let team = width * row_lanes * groups;
        let entries = (groups * held + 1) * tile * (tile + 2) + tile * (width + 3);
        let fitting_teams = 1 << (SHARED_BYTES / (entries * precision.bytes() + 16)).ilog2();
        let wanted_threads = if is_chain {
            256
        } else if width == 1 {
            64
        } else {
            128
        };
        let threads = (team * fitting_teams).min(wanted_threads).max(target.wave);
        let registers = match (is_small, row_lanes) {
            _ if is_chain => 255,
            (true, _) => 72,
            (false, 1) => 128,
            (false, _) => 80,
        };
        let resident = REGISTER_FILE / (registers * threads);
        Self { tiling, width, row_lanes, groups, held, teams: threads / team, resident }
    }

    pub fn threads(&self) -> usize {
        self.width * self.row_lanes * self.groups * self.teams
    }
}
