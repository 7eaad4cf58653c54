//! Choosing among the product kernels, and among their shapes.

use hip_common::gpu::{Grid, Instance, Kernel, Target, Variant};
use hip_common::{Order, Precision, sources};

use super::product::Arguments;
use super::{TEAM, TILE, panel_bytes};

static ELEMENTS: Kernel<Arguments> =
    Kernel::new("Elements", sources!["blas/elements.hip", "blas/product.h", "blas/operands.h", "common/tile.h"]);
static DIRECT: Kernel<Arguments> = Kernel::new(
    "Direct",
    sources!["blas/direct.hip", "blas/direct.h", "blas/product.h", "blas/operands.h", "common/tile.h"],
);
static STAGED: Kernel<Arguments> = Kernel::new(
    "Staged",
    sources![
        "blas/staged.hip",
        "blas/panel.h",
        "blas/product.h",
        "blas/operands.h",
        "common/tile.h",
        "common/memory.h"
    ],
);
static TOTAL: Kernel<Arguments> =
    Kernel::new("Total", sources!["blas/total.hip", "blas/product.h", "blas/operands.h", "common/tile.h"]);

/// With sums no longer than this, a tiny member is so little work that a thread or team takes several.
const SHORT_SUM: usize = 32;

/// What decides the kernel.
#[derive(Clone, Copy)]
pub struct Shape {
    pub precision: Precision,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub count: usize,
    pub is_triangle: bool,
    /// Of `A` and of `Bᴴ`.
    pub orders: [Order; 2],
}

pub struct Plan {
    pub kernel: Instance<Arguments>,
    pub grid: Grid,
    /// Down and across each `C`.
    pub pieces: [usize; 2],
}

impl Shape {
    pub fn plan(&self, target: &Target) -> Plan {
        /// Up to this many elements would leave most of a tile empty.
        const FEW_ELEMENTS: usize = 32;
        let (shorter, longer) = (self.m.min(self.n), self.m.max(self.n));
        if self.m.saturating_mul(self.n) <= FEW_ELEMENTS && self.k <= SHORT_SUM {
            self.elements()
        } else if shorter <= 2 * TILE || longer <= self.most_direct_tiles() * TILE {
            self.direct()
        } else {
            self.staged(target)
        }
    }

    /// The length of the parts into which each sum is better split, if there are too few sums to fill the card.
    pub fn split_depth(&self, target: &Target) -> Option<usize> {
        /// The shortest part that is worth its trip through the workspace. Parts start aligned as the whole does.
        const UNIT: usize = 256;
        const FEWEST_SPLITS: usize = 4;
        const BLOCKS_A_MULTIPROCESSOR: usize = 4;
        let blocks = self.used_pieces([64, 64]).saturating_mul(self.count);
        let splits = (BLOCKS_A_MULTIPROCESSOR * target.multiprocessors / blocks).min(self.k / UNIT);
        (splits >= FEWEST_SPLITS).then(|| self.k.div_ceil(splits).next_multiple_of(UNIT))
    }

    fn pieces(&self, [height, width]: [usize; 2]) -> [usize; 2] {
        [self.m.div_ceil(height), self.n.div_ceil(width)]
    }

    fn used_pieces(&self, piece: [usize; 2]) -> usize {
        let [down, across] = self.pieces(piece);
        let all = down.saturating_mul(across);
        if self.is_triangle { all.midpoint(down.max(across)) } else { all }
    }

    fn elements(&self) -> Plan {
        const THREADS: usize = 256;
        const ROUNDS: usize = 4;
        let grid = Grid::new(self.count.div_ceil(THREADS / (self.m * self.n) * ROUNDS), THREADS);
        Plan { kernel: ELEMENTS.of(self.precision, [ROUNDS]), grid, pieces: [1, 1] }
    }

    /// What a team's registers hold, each way.
    fn most_direct_tiles(&self) -> usize {
        if self.precision.is_complex() { 2 } else { 4 }
    }

    fn direct(&self) -> Plan {
        const THREADS: usize = 128;
        let most = self.most_direct_tiles();
        let tiles = [self.m, self.n].map(|size| size.div_ceil(TILE).min(most));
        // Rounding up spares variants.
        let [rows, columns] = if tiles[0] == tiles[1] { tiles } else { tiles.map(usize::next_power_of_two) };
        let (depth, members, resident) = match rows * columns {
            1 if self.k <= SHORT_SUM => (2, 4, 2 * most),
            1 => (8, 1, 4),
            tiles if tiles <= most => (4, 1, 4),
            9 => (3, 1, 4),
            _ => (4, 1, 3),
        };
        let pieces = self.pieces([rows * TILE, columns * TILE]);
        let teams = self.count.div_ceil(members) * pieces[0] * pieces[1];
        let kernel = DIRECT.of(self.precision, [rows, columns, depth, members, resident]);
        Plan { kernel, grid: Grid::new(teams.div_ceil(THREADS / TEAM), THREADS), pieces }
    }

    pub fn staged(&self, target: &Target) -> Plan {
        let [smallest, larger @ ..] = Blocking::all(self.precision, target);
        let fitting = larger.into_iter().filter(|blocking| self.shared_bytes(blocking) <= target.shared_bytes);
        let faster =
            |best: Blocking, next| if self.cost(&next, target) < self.cost(&best, target) { next } else { best };
        let blocking = fitting.fold(smallest, faster);

        let Blocking { teams: [down, across], tiles: [rows, columns], depth, stages, resident, .. } = blocking;
        let ([a, b], pieces) = (self.orders.map(|order| order as usize), self.pieces(blocking.piece()));
        let kernel = STAGED.of(self.precision, [down, across, rows, columns, depth, stages, resident, a, b]);
        let grid = Grid::new(self.count * pieces[0] * pieces[1], down * across * TEAM);
        Plan { kernel, grid: grid.with_shared(self.shared_bytes(&blocking)), pieces }
    }

    /// The kernel that adds up the parts of split sums.
    pub fn total(&self) -> Plan {
        const THREADS: usize = 128;
        let grid = Grid::new((self.count * self.m * self.n).div_ceil(THREADS), THREADS);
        Plan { kernel: TOTAL.of(self.precision, []), grid, pieces: [1, 1] }
    }

    /// The size of the kernel's `Pipeline`.
    fn shared_bytes(&self, blocking: &Blocking) -> usize {
        let panel = |(rows, order)| panel_bytes(self.precision, (rows, blocking.depth), order);
        blocking.stages * blocking.piece().into_iter().zip(self.orders).map(panel).sum::<usize>()
    }

    /// In proportion to the time of the busiest multiprocessor.
    fn cost(&self, blocking: &Blocking, target: &Target) -> f64 {
        let piece @ [height, width] = blocking.piece();
        let rounds = (self.used_pieces(piece) * self.count).div_ceil(target.multiprocessors);
        (rounds * height * width) as f64 / blocking.rate
    }
}

/// The parameters of `blas/staged.hip`.
#[derive(Clone, Copy)]
struct Blocking {
    teams: [usize; 2],
    tiles: [usize; 2],
    depth: usize,
    stages: usize,
    resident: usize,
    /// The share of the arithmetic's peak that it reaches on large matrices.
    rate: f64,
}

impl Blocking {
    /// From the smallest, which fits any card.
    fn all(precision: Precision, target: &Target) -> [Self; 5] {
        // With matrix instructions on narrow numbers, the caches keep up with the middle size, which overlaps better.
        let middle_rate = if target.f64_matrix && precision.real() == Precision::F32 { 0.8 } else { 0.72 };
        let all = [
            Self { teams: [2, 2], tiles: [2, 2], depth: 32, stages: 2, resident: 5, rate: 0.5 },
            Self { teams: [1, 3], tiles: [6, 2], depth: 16, stages: 3, resident: 5, rate: 0.62 },
            Self { teams: [1, 5], tiles: [10, 2], depth: 16, stages: 3, resident: 3, rate: 0.68 },
            Self { teams: [2, 2], tiles: [4, 4], depth: 16, stages: 3, resident: 4, rate: middle_rate },
            Self { teams: [2, 2], tiles: [4, 8], depth: 16, stages: 3, resident: 2, rate: 0.76 },
        ];
        all.map(|mut blocking| {
            if precision.is_complex() {
                // The same registers and shared memory hold half as many numbers.
                (blocking.tiles[1], blocking.depth) = (blocking.tiles[1] / 2, blocking.depth / 2);
            }
            if !target.f64_matrix {
                // Such cards have less shared memory, and more blocks hide latency better there than more stages.
                (blocking.stages, blocking.depth) = (2, 8);
            }
            blocking
        })
    }

    /// The rows and columns of `C` that a block computes.
    fn piece(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.teams[axis] * self.tiles[axis] * TILE)
    }
}

pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    use {Order::*, Precision::*};
    let samples = [
        (C32, 3, 3, [ColumnMajor; 2]),
        (F32, 8, 8, [ColumnMajor; 2]),
        (F64, 32, 32, [ColumnMajor; 2]),
        (C64, 1000, 1, [ColumnMajor; 2]),
        (F64, 8192, 8192, [ColumnMajor, RowMajor]),
        (F32, 600, 600, [RowMajor, ColumnMajor]),
        (C64, 8192, 8192, [RowMajor; 2]),
        (C32, 100, 100, [ColumnMajor; 2]),
    ];
    let shapes =
        samples.map(|(precision, m, n, orders)| Shape { precision, m, n, k: m, count: 1, is_triangle: false, orders });
    shapes.iter().map(|shape| shape.plan(target)).chain([shapes[0].total()]).map(|plan| plan.kernel.into()).collect()
}
