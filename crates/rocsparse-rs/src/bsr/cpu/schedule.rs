//! The two orders in which the CPU takes rows: a window at a time on one thread, or a level at a time on many.

use std::ops::Range;

use hip_common::Triangle;
use hip_common::cpu::for_each_range;

use super::BLOCKS_AHEAD;
use crate::bsr::dependencies::{Dependencies, LevelOrder};

/// A window's rows are neighbours, so they stay in the cache from being loaded to being stored.
const WINDOW_ROWS: usize = 512;
/// A row of small blocks is too little work to hide its wait for the row before. Sorting a window by level lets the
/// processor overlap them. Larger blocks are better read as they are stored.
const LARGEST_SORTED_BLOCK: usize = 4;
/// A typical level must take this long before threads make up for waking them and for the scattered rows.
const NANOSECONDS_A_SHARED_LEVEL: f64 = 100_000.0;

/// A block, and the block row of the solution that it multiplies.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub column: u32,
    pub block: u32,
}

impl Link {
    pub const NO_BLOCK: u32 = u32::MAX;
}

/// A block row. Its links run from `first` up to `end`, nearest last, and the one at `end` is its diagonal block.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub row: u32,
    pub first: u32,
    pub end: u32,
}

#[derive(Debug)]
pub struct Schedule {
    pub(super) dependencies: Dependencies,
    /// Window by window.
    pub(super) sequence: Vec<Step>,
    /// In the order of `sequence`, with some at the end that are only there to be prefetched.
    pub(super) links: Vec<Link>,
    pub(super) blocks_a_row: f64,
    by_level: Vec<Step>,
    level_starts: Vec<i32>,
}

impl Schedule {
    /// It serves any block size, but is fastest for `block_size`.
    pub fn new(dependencies: Dependencies, order: &LevelOrder, block_size: usize) -> Self {
        let (height, is_upper) = (dependencies.height(), dependencies.triangle == Triangle::Upper);
        let is_worth_sorting = block_size <= LARGEST_SORTED_BLOCK && mostly_waits(&dependencies);
        let rows =
            if is_worth_sorting { by_level_within_windows(order, is_upper) } else { dependencies.sequence().collect() };
        let mut sequence: Vec<_> = rows.into_iter().map(|row| Step { row: row as u32, first: 0, end: 0 }).collect();

        let (mut links, mut by_level) =
            (Vec::with_capacity(dependencies.total_links() + height + BLOCKS_AHEAD), sequence.clone());
        let columns = dependencies.pattern.columns();
        for step in &mut sequence {
            let ((entries, diagonal), first) = (dependencies.entries(step.row as usize), links.len());
            let block = |entry| dependencies.block(entry) as u32;
            links.extend(entries.map(|entry| Link { column: columns[entry] as u32, block: block(entry) }));
            if is_upper {
                links[first..].reverse();
            }
            (step.first, step.end) = (first as u32, links.len() as u32);
            links.push(Link { column: step.row, block: diagonal.map_or(Link::NO_BLOCK, block) });
            by_level[order.positions[step.row as usize] as usize] = *step;
        }
        let blocks_a_row = links.len() as f64 / height as f64;
        links.extend([Link { column: 0, block: 0 }; BLOCKS_AHEAD]);
        Self { dependencies, sequence, links, blocks_a_row, by_level, level_starts: order.starts.clone() }
    }

    /// The block rows of each window, and the order in which to take them.
    pub(super) fn windows(&self) -> impl Iterator<Item = (Range<usize>, &[Step])> {
        let (height, is_upper) = (self.sequence.len(), self.dependencies.triangle == Triangle::Upper);
        (0..).step_by(WINDOW_ROWS).zip(self.sequence.chunks(WINDOW_ROWS)).map(move |(done, steps)| {
            let top = if is_upper { height - done - steps.len() } else { done };
            (top..top + steps.len(), steps)
        })
    }

    /// Whether levels are wide enough to share among threads, for rows of this cost.
    pub(super) fn has_wide_levels(&self, nanoseconds_a_row: f64) -> bool {
        let rows_a_level = self.sequence.len() as f64 / (self.level_starts.len() - 1) as f64;
        rows_a_level * nanoseconds_a_row >= NANOSECONDS_A_SHARED_LEVEL && rayon::current_num_threads() > 1
    }

    /// Calls `work` on runs of rows, in parallel, each after all the rows that it needs.
    pub(super) fn for_each_level(&self, nanoseconds_a_row: f64, work: &(dyn Fn(&[Step]) + Sync)) {
        for bounds in self.level_starts.windows(2) {
            let steps = &self.by_level[bounds[0] as usize..bounds[1] as usize];
            for_each_range(steps.len(), 1, nanoseconds_a_row, |run| work(&steps[run]));
        }
    }
}

/// Whether most rows need the one just before them.
fn mostly_waits(dependencies: &Dependencies) -> bool {
    let waits = |&row: &usize| {
        let columns = &dependencies.pattern.columns()[dependencies.entries(row).0];
        [columns.first(), columns.last()].into_iter().flatten().any(|&column| row.abs_diff(column as usize) == 1)
    };
    2 * (0..dependencies.height()).filter(waits).count() > dependencies.height()
}

fn by_level_within_windows(order: &LevelOrder, is_upper: bool) -> Vec<usize> {
    let height = order.rows.len();
    let (mut rows, mut next) = (vec![0; height], (0..height).step_by(WINDOW_ROWS).collect::<Vec<_>>());
    for row in order.rows.iter().map(|&row| row as usize) {
        let place = &mut next[if is_upper { height - 1 - row } else { row } / WINDOW_ROWS];
        rows[*place] = row;
        *place += 1;
    }
    rows
}
