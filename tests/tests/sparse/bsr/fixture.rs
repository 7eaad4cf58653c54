//! Block-sparse matrices on the host, and the precise solve that results are held against.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, BsrMatrix, Pattern};

pub const ORDERS: [Order; 2] = [Order::RowMajor, Order::ColumnMajor];
pub const OPERATIONS: [Operation; 3] = [Operation::None, Operation::Transpose, Operation::ConjugateTranspose];

/// The pattern whose rows have these columns, in any order.
pub fn pattern_of(width: usize, rows: impl IntoIterator<Item = Vec<usize>>) -> Pattern {
    let (mut offsets, mut columns) = (vec![0], Vec::new());
    for mut row in rows {
        row.sort_unstable();
        row.dedup();
        columns.extend(row.iter().map(|&column| column as i32));
        offsets.push(columns.len() as i32);
    }
    Pattern::new(width, offsets, columns).expect("a valid pattern")
}

/// A full diagonal, and up to `most` other blocks in each row: half anywhere, half nearby so that chains form.
pub fn scattered(random: &mut Random, height: usize, most: usize) -> Pattern {
    let row = |row: usize| {
        let nearby = row.saturating_sub(3)..height.min(row + 4);
        let others =
            (0..random.usize(..=most)).map(|at| random.usize(if at % 2 == 0 { 0..height } else { nearby.clone() }));
        others.chain([row]).collect()
    };
    pattern_of(height, (0..height).map(row))
}

/// Blocks up to `reach` from the diagonal.
pub fn band(height: usize, reach: usize) -> Pattern {
    pattern_of(height, (0..height).map(|row| (row.saturating_sub(reach)..height.min(row + reach + 1)).collect()))
}

/// The diagonal, with the first and last rows and columns full.
pub fn arrow(height: usize) -> Pattern {
    let row = |row| if row == 0 || row == height - 1 { (0..height).collect() } else { vec![0, row, height - 1] };
    pattern_of(height, (0..height).map(row))
}

/// Two levels: each row is tied to two in the other half.
pub fn bipartite(height: usize) -> Pattern {
    let half = height / 2;
    let other = |row: usize, step: usize| if row < half { half } else { 0 } + (row + step) % half;
    pattern_of(height, (0..height).map(|row| vec![row, other(row, 0), other(row, 7)]))
}

/// What a solve is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub triangle: Triangle,
    pub operation: Operation,
    pub diagonal: Diagonal,
}

impl Options {
    pub const PLAIN: Self = Self { triangle: Lower, operation: Operation::None, diagonal: Diagonal::NonUnit };

    pub fn all() -> impl Iterator<Item = Self> {
        [Lower, Upper].into_iter().flat_map(|triangle| {
            OPERATIONS.into_iter().flat_map(move |operation| {
                [Diagonal::NonUnit, Diagonal::Unit].map(|diagonal| Self { triangle, operation, diagonal })
            })
        })
    }

    fn reads(self, row: usize, column: usize) -> bool {
        if row == column { self.diagonal == Diagonal::NonUnit } else { (column < row) == (self.triangle == Lower) }
    }
}

#[derive(Clone, Debug)]
pub struct HostMatrix<T> {
    pub pattern: Pattern,
    pub layout: BlockLayout,
    pub values: Vec<T>,
}

impl<T: Field> HostMatrix<T> {
    /// Random values, small enough off the diagonal that every triangle is well conditioned, unit or not.
    pub fn dominant(random: &mut Random, pattern: &Pattern, layout: BlockLayout) -> Self {
        let mut in_column = vec![0; pattern.width()];
        pattern.columns().iter().for_each(|&column| in_column[column as usize] += 1);
        let mut matrix = Self { pattern: pattern.clone(), layout, values: Vec::new() };
        matrix.values = random.vector(pattern.columns().len() * layout.area());
        for (row, column, place) in matrix.places() {
            let neighbours = pattern.row(row / layout.size).len().max(in_column[column / layout.size]) * layout.size;
            let value = matrix.values[place].widen();
            matrix.values[place] =
                T::narrow(if row == column { value + 2.5 } else { value / (2.0 * neighbours as f64) });
        }
        matrix
    }

    /// `T = [2 0 0 0; 1 4 0 0; 1 2 1 0; 3 -1 2 2]` in blocks of 2.
    pub fn t() -> Self {
        let values = numbers([2, 0, 1, 4, 1, 2, 3, -1, 1, 0, 2, 2]);
        Self { pattern: pattern_of(2, [vec![0], vec![0, 1]]), layout: BlockLayout::row_major(2), values }
    }

    pub fn rows(&self) -> usize {
        self.pattern.height() * self.layout.size
    }

    /// The row, column and place among the values of each stored entry.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize, usize)> + use<T> {
        let (pattern, layout) = (self.pattern.clone(), self.layout);
        let blocks: Vec<_> =
            (0..pattern.height()).flat_map(|row| pattern.entries(row).map(move |at| (row, at))).collect();
        blocks.into_iter().flat_map(move |(block_row, block)| {
            let (top, left) = (block_row * layout.size, pattern.columns()[block] as usize * layout.size);
            let within = (0..layout.area()).map(move |at| (at / layout.size, at % layout.size));
            within.map(move |(down, across)| {
                (top + down, left + across, block * layout.area() + layout.place(down, across))
            })
        })
    }

    pub fn dense(&self) -> Dense {
        let mut dense = Dense::from_fn(self.rows(), self.pattern.width() * self.layout.size, |_, _| wide(0.0));
        self.places().for_each(|(row, column, place)| dense[(row, column)] = wide(self.values[place]));
        dense
    }

    /// The same matrix with NaN wherever a solve must not look.
    pub fn poisoned(&self, options: Options) -> Self {
        let mut poisoned = self.clone();
        let ignored = self.places().filter(|&(row, column, _)| !options.reads(row, column));
        ignored.for_each(|(_, _, place)| poisoned.values[place] = nan());
        poisoned
    }

    pub fn upload(&self, handle: &Handle) -> Result<BsrMatrix<T>> {
        BsrMatrix::new(handle, self.pattern.clone(), self.layout, handle.upload(&self.values)?)
    }

    /// The solution for each column of `b`, where a zero or missing pivot counts as one.
    pub fn solve(&self, options: Options, alpha: T, b: &[T]) -> Vec<Wide> {
        let rows = self.rows();
        let (mut terms, mut pivots) = (vec![Vec::new(); rows], vec![wide(1.0); rows]);
        for (row, column, place) in self.places().filter(|&(row, column, _)| options.reads(row, column)) {
            let value = wide(self.values[place]);
            let (row, column, value) = match options.operation {
                Operation::None => (row, column, value),
                Operation::Transpose => (column, row, value),
                Operation::ConjugateTranspose => (column, row, value.conj()),
            };
            if row != column {
                terms[row].push((column, value));
            } else if magnitude(value) != 0.0 {
                pivots[row] = value;
            }
        }
        let ascending = (options.triangle == Lower) == (options.operation == Operation::None);
        let mut x: Vec<Wide> = b.iter().map(|&entry| wide(alpha) * wide(entry)).collect();
        for x in x.chunks_mut(rows) {
            for row in (0..rows).map(|step| if ascending { step } else { rows - 1 - step }) {
                x[row] = terms[row].iter().fold(x[row], |sum, &(column, value)| sum - value * x[column]) / pivots[row];
            }
        }
        x
    }

    /// Dominance keeps errors from growing along a chain, so only the length of a row's sum counts.
    pub fn tolerance(&self) -> f64 {
        let longest = (0..self.pattern.height()).map(|row| self.pattern.row(row).len()).max().unwrap_or(0);
        (8.0 + 2.0 * ((longest * self.layout.size) as f64).sqrt()) * epsilon::<T>()
    }
}
