//! Which block rows of a triangle need which others: the one analysis behind every device, in linear time.

use std::ops::Range;

use hip_common::Triangle;

use super::pattern::{Pattern, bucket_starts};

/// The rows of `op(A)`'s triangle. A row's links are its blocks off the diagonal, each of which needs another row.
#[derive(Debug)]
pub struct Dependencies {
    /// The pattern of `op(A)`.
    pub pattern: Pattern,
    /// The stored block behind each entry of `pattern`, unless that is the entry's own number.
    origins: Option<Vec<i32>>,
    /// The triangle of `op(A)`.
    pub triangle: Triangle,
    link_counts: Vec<i32>,
    /// For each row, one more than the highest level among the rows that it needs.
    pub levels: Vec<i32>,
    /// The first row without a diagonal block.
    pub missing_diagonal: Option<usize>,
}

/// The rows sorted by level. A position is a place in that order.
#[derive(Debug)]
pub struct LevelOrder {
    /// The row at each position.
    pub rows: Vec<i32>,
    /// The position of each row.
    pub positions: Vec<i32>,
    /// The first position of each level, and last the number of rows.
    pub starts: Vec<i32>,
}

impl Dependencies {
    /// Analyses `stored`, a triangle of the square `pattern`, or the transpose of that triangle.
    pub fn new(pattern: &Pattern, stored: Triangle, transposed: bool) -> Self {
        if !transposed {
            return Self::of(pattern.clone(), None, stored);
        }
        let inside = |row, column| if stored == Triangle::Lower { column <= row } else { column >= row };
        let (transpose, origins) = pattern.transposed(inside);
        Self::of(transpose, Some(origins), stored.transposed())
    }

    /// Analyses a triangle of `pattern`, whose entries stand for the blocks `origins`.
    pub fn of(pattern: Pattern, origins: Option<Vec<i32>>, triangle: Triangle) -> Self {
        let height = pattern.height();
        let (link_counts, levels) = (vec![0; height], vec![0; height]);
        let mut found =
            Self { pattern: pattern.clone(), origins, triangle, link_counts, levels, missing_diagonal: None };
        match triangle {
            Triangle::Lower => (0..height).for_each(|row| found.visit(row, pattern.row(row).iter(), i32::lt)),
            Triangle::Upper => {
                (0..height).rev().for_each(|row| found.visit(row, pattern.row(row).iter().rev(), i32::gt))
            }
        }
        found
    }

    /// Takes in a row, whose `columns` run from the triangle's edge towards the diagonal.
    #[inline]
    fn visit<'a>(&mut self, row: usize, columns: impl Iterator<Item = &'a i32>, precedes: impl Fn(&i32, &i32) -> bool) {
        let (mut count, mut level, mut has_diagonal) = (0, 0, false);
        for column in columns {
            if !precedes(column, &(row as i32)) {
                has_diagonal = *column == row as i32;
                break;
            }
            level = level.max(self.levels[*column as usize] + 1);
            count += 1;
        }
        (self.link_counts[row], self.levels[row]) = (count, level);
        if !has_diagonal {
            self.missing_diagonal = Some(self.missing_diagonal.map_or(row, |first| first.min(row)));
        }
    }

    /// The number of block rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.levels.len()
    }

    /// The number of links in a row.
    #[inline]
    pub fn link_count(&self, row: usize) -> usize {
        self.link_counts[row] as usize
    }

    /// The number of links in all rows.
    pub fn total_links(&self) -> usize {
        self.link_counts.iter().map(|&count| count as usize).sum()
    }

    /// The entries of `pattern` that are a row's links, and the one that is its diagonal block.
    #[inline(always)]
    pub fn entries(&self, row: usize) -> (Range<usize>, Option<usize>) {
        let (all, count) = (self.pattern.entries(row), self.link_count(row));
        let (links, next) = match self.triangle {
            Triangle::Lower => (all.start..all.start + count, all.start + count),
            Triangle::Upper => (all.end - count..all.end, (all.end - count).wrapping_sub(1)),
        };
        (links, (count < all.len() && self.pattern.columns()[next] == row as i32).then_some(next))
    }

    /// The stored block behind an entry of `pattern`.
    #[inline(always)]
    pub fn block(&self, entry: usize) -> usize {
        self.origins.as_ref().map_or(entry, |origins| origins[entry] as usize)
    }

    /// The rows in the order of plain substitution.
    pub fn sequence(&self) -> impl Iterator<Item = usize> {
        let (last, upper) = (self.height().wrapping_sub(1), self.triangle == Triangle::Upper);
        (0..self.height()).map(move |step| if upper { last - step } else { step })
    }

    /// Sorts the rows by level, keeping each level in the order of [`Self::sequence`].
    pub fn level_order(&self) -> LevelOrder {
        let level_count = self.levels.iter().max().map_or(0, |&highest| highest as usize + 1);
        let starts = bucket_starts(level_count, self.levels.iter().map(|&level| level as usize));
        let mut next = starts.clone();
        let (mut rows, mut positions) = (vec![0; self.height()], vec![0; self.height()]);
        for row in self.sequence() {
            let position = &mut next[self.levels[row] as usize];
            (rows[*position as usize], positions[row]) = (row as i32, *position);
            *position += 1;
        }
        LevelOrder { rows, positions, starts }
    }
}

impl LevelOrder {
    /// The number of levels.
    pub fn level_count(&self) -> usize {
        self.starts.len() - 1
    }
}
