//! Sharing very long rows among many teams.
//!
//! Runs of such a row's links become rows of their own, which have no right side and no diagonal and so solve to a
//! partial sum. The row links to those instead, and if they are many, they are gathered in the same way.

use std::collections::VecDeque;

use hip_common::Triangle;

use super::schedule::ABSENT;
use crate::bsr::Pattern;
use crate::bsr::dependencies::Dependencies;

/// A row with no more links than this, or than a few times the mean, is left whole.
const LONGEST_RUN: usize = 64;
const TIMES_THE_MEAN: usize = 4;

/// A bound on the rows that [`with_partial_sums`] adds.
pub fn most_partial_sums(block_rows: usize, blocks: usize) -> usize {
    (blocks / (LONGEST_RUN - 1)).min(block_rows / (TIMES_THE_MEAN - 1))
}

/// A lower triangle with partial sums among its rows. A link to one has the block [`ABSENT`].
pub struct Extended {
    pub dependencies: Dependencies,
    /// For each row, the matrix's own, or [`ABSENT`].
    pub originals: Vec<i32>,
    /// For each of the matrix's rows, its row here.
    pub places: Vec<i32>,
}

/// `None` if no row is long.
pub fn with_partial_sums(matrix: &Dependencies) -> Option<Extended> {
    let run = LONGEST_RUN.max(TIMES_THE_MEAN * matrix.total_links().div_ceil(matrix.height()));
    let most_entries = matrix.pattern.columns().len() + matrix.height();
    if (0..matrix.height()).all(|row| matrix.link_count(row) <= run) || i32::try_from(most_entries).is_err() {
        return None;
    }

    let (mut offsets, mut columns, mut blocks) = (vec![0], Vec::new(), Vec::new());
    let (mut originals, mut places) = (Vec::new(), vec![0; matrix.height()]);
    let mut add_row = |original: i32, links: &mut dyn Iterator<Item = (i32, i32)>, diagonal: Option<i32>| {
        let place = originals.len() as i32;
        for (column, block) in links.chain(diagonal.map(|block| (place, block))) {
            columns.push(column);
            blocks.push(block);
        }
        offsets.push(columns.len() as i32);
        originals.push(original);
        place
    };
    let mut links = VecDeque::new();
    for row in matrix.sequence() {
        let (entries, diagonal) = matrix.entries(row);
        links.extend(
            entries.map(|entry| (places[matrix.pattern.columns()[entry] as usize], matrix.block(entry) as i32)),
        );
        if matrix.triangle == Triangle::Upper {
            links.make_contiguous().reverse();
        }
        while links.len() > run {
            let partial_sum = add_row(ABSENT, &mut links.drain(..run), None);
            links.push_back((partial_sum, ABSENT));
        }
        places[row] = add_row(row as i32, &mut links.drain(..), diagonal.map(|entry| matrix.block(entry) as i32));
    }
    let pattern = Pattern::trusted(originals.len(), offsets, columns);
    Some(Extended { dependencies: Dependencies::of(pattern, Some(blocks), Triangle::Lower), originals, places })
}
