//! How a solve is shared among lanes and thread blocks. `kernels/sparse/bsr/solve.hip` explains the terms.

use hip_common::Precision;
use hip_common::gpu::Target;

/// The most right sides in a panel. Every panel's width divides it.
pub const WIDEST_PANEL: usize = 32;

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
    pub side_lanes: usize,
    pub sides: usize,
    pub row_lanes: usize,
    pub link_lanes: usize,
    pub links: usize,
    pub teams: usize,
    pub resident: usize,
    /// How many levels from a thread block the front must be before all its lanes start to poll.
    pub gate_levels: usize,
}

impl Shape {
    pub fn new(target: &Target, precision: Precision, block_size: usize, sides: usize, workload: Workload) -> Self {
        let tiling = Tiling::new(precision, block_size);
        let width = sides.next_power_of_two().min(WIDEST_PANEL);
        let row_lanes = if width <= 4 { tiling.tile.next_power_of_two() } else { 1 };
        let link_lanes = if width == 1 { 2 } else { 1 };
        let links = if link_lanes == 1 { 3 } else { 2 };
        let teams = (128 / (width * row_lanes * link_lanes)).min(if tiling.tile > 4 { 8 } else { 64 });
        let _ = (target, workload.rows_a_level, workload.links_a_row);
        let shape = Self {
            tiling,
            side_lanes: width,
            sides: 1,
            row_lanes,
            link_lanes,
            links,
            teams,
            resident: 4,
            gate_levels: 3,
        };
        shape
    }

    /// The right sides in a panel.
    pub fn width(&self) -> usize {
        self.side_lanes * self.sides
    }

    pub fn threads(&self) -> usize {
        self.side_lanes * self.row_lanes * self.link_lanes * self.teams
    }
}
