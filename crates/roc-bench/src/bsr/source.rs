//! Where a sparse matrix comes from: a file, or a pattern that is generated.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rocsparse_rs::{MatrixMarket, Pattern};

/// Far more than any card holds the values of, and few enough to generate in a moment.
const MOST_BLOCKS: usize = 1 << 28;
const RANDOM_LINKS: usize = 6;
const BAND_LINKS: usize = 3;
const LONG_ROWS: usize = 4;

/// Lower triangles of one size: a grid's side, or else the block rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Family {
    /// A 7-point stencil.
    Grid3d,
    /// A 5-point stencil.
    Grid2d,
    /// Each row needs six earlier ones, anywhere.
    Random,
    /// Each row needs the three before it: a pure chain.
    Band,
    /// The random pattern, with four rows that are full.
    LongRows,
}

#[derive(Clone)]
pub enum Source {
    Family(Family, usize),
    /// A lower triangle with about as many blocks off the diagonal, and as many levels, as a logged one.
    Like {
        rows: usize,
        links: usize,
        levels: usize,
    },
    /// Blocks spread evenly over a rectangle.
    Scattered {
        rows: usize,
        columns: usize,
        blocks: usize,
    },
    File {
        name: String,
        contents: Arc<MatrixMarket>,
    },
}

impl Source {
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().escape_debug().to_string();
        Ok(Self::File { name, contents: Arc::new(MatrixMarket::read(path)?) })
    }

    /// The block rows and columns of a generated pattern, and a bound on its blocks.
    pub fn extent(&self) -> (usize, usize, usize) {
        let square = |rows: usize, links: usize| (rows, rows, rows.saturating_add(links));
        match *self {
            Self::Family(family, size) => {
                let rows = size.saturating_pow(family.dimensions());
                square(rows, rows.saturating_mul(RANDOM_LINKS + LONG_ROWS))
            }
            Self::Like { rows, links, .. } => square(rows, links),
            Self::Scattered { rows, columns, blocks } => (rows, columns, blocks),
            Self::File { .. } => (0, 0, 0),
        }
    }

    /// The generated pattern, with the mirror image of a triangle if it is to be `symmetric`. It is always the same.
    pub fn pattern(&self, symmetric: bool) -> Result<Pattern> {
        let (height, width, blocks) = self.extent();
        ensure!(
            height.max(width).max(blocks) <= MOST_BLOCKS,
            "a generated matrix can have {MOST_BLOCKS} blocks at most"
        );
        let (mut random, mut entries, mut columns) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
        let is_triangle = !matches!(self, Self::Scattered { .. });
        for row in 0..height {
            self.columns(row, &mut random, &mut columns);
            columns.extend(is_triangle.then_some(row));
            columns.sort_unstable();
            columns.dedup();
            entries.extend(columns.drain(..).map(|column| (row as i32, column as i32)));
        }
        if symmetric && is_triangle {
            let links = entries.iter().filter(|(row, column)| row != column);
            entries.extend(links.map(|&(row, column)| (column, row)).collect::<Vec<_>>());
            rayon::slice::ParallelSliceMut::par_sort_unstable(entries.as_mut_slice());
        }
        let mut offsets = vec![0; height + 1];
        entries.iter().for_each(|&(row, _)| offsets[row as usize + 1] += 1);
        (0..height).for_each(|row| offsets[row + 1] += offsets[row]);
        Ok(Pattern::new(width, offsets, entries.iter().map(|&(_, column)| column).collect::<Vec<_>>())?)
    }

    /// Adds a row's columns, other than a triangle's diagonal.
    fn columns(&self, row: usize, random: &mut fastrand::Rng, columns: &mut Vec<usize>) {
        // The share of `total` that falls to one of `parts`.
        let share = |total: usize, part: usize, parts: usize| part * total / parts..(part + 1) * total / parts;
        let mut spread = |count: usize, width: usize| {
            let count = count.min(width);
            (0..count).map(|at| random.usize(share(width, at, count))).collect::<Vec<_>>()
        };
        match *self {
            Self::Family(family @ (Family::Grid3d | Family::Grid2d), side) => {
                let steps = (0..family.dimensions()).map(|axis| side.pow(axis));
                columns.extend(steps.filter(|step| !(row / step).is_multiple_of(side)).map(|step| row - step));
            }
            Self::Family(Family::Band, _) => columns.extend(row.saturating_sub(BAND_LINKS)..row),
            Self::Family(Family::LongRows, rows) if (row + 1).is_multiple_of(rows / LONG_ROWS) => {
                columns.extend(0..row)
            }
            Self::Family(..) => columns.extend((0..RANDOM_LINKS.min(row)).map(|_| random.usize(..row))),
            Self::Like { rows, links, levels } => {
                let levels = levels.clamp(1, rows);
                let start = |level: usize| (level * rows).div_ceil(levels);
                let Some(before) = (row * levels / rows).checked_sub(1) else { return };
                let count = share(links, row - start(1), rows - start(1)).len();
                let latest = (start(before) + row - start(before + 1)).min(start(before + 1) - 1);
                columns
                    .extend(spread(count.saturating_sub(1), latest).into_iter().chain((count > 0).then_some(latest)));
            }
            Self::Scattered { rows, columns: width, blocks } => {
                columns.extend(spread(share(blocks, row, rows).len(), width))
            }
            Self::File { .. } => {}
        }
    }
}

impl Family {
    fn dimensions(self) -> u32 {
        match self {
            Self::Grid3d => 3,
            Self::Grid2d => 2,
            _ => 1,
        }
    }
}

impl FromStr for Source {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (family, size) = text.split_once(':').context("a pattern is FAMILY:SIZE, such as grid3d:64")?;
        let family = Family::from_str(family, true)
            .ok()
            .context("the families are grid3d, grid2d, random, band and long-rows")?;
        Ok(Self::Family(family, size.parse()?))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Family(family, size) => {
                write!(out, "{}:{size}", family.to_possible_value().ok_or(fmt::Error)?.get_name())
            }
            Self::Like { rows, links, levels } => write!(out, "mb={rows} links={links} levels={levels}"),
            Self::Scattered { rows, columns, blocks } => write!(out, "mb={rows} nb={columns} nnzb={blocks}"),
            Self::File { name, .. } => out.write_str(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use rocsparse_rs::{BlockLayout, BsrMatrix, bsrsm_analysis, prelude::*};

    use super::*;

    #[test]
    fn generated_patterns_have_the_levels_and_links_asked_for() -> anyhow::Result<()> {
        let handle = Handle::on(Device::CPU)?;
        let like = Source::Like { rows: 1000, links: 4321, levels: 37 };
        let cases = [
            (like, 37, 4321),
            ("grid3d:5".parse()?, 13, 300),
            ("grid2d:5".parse()?, 9, 40),
            ("band:9".parse()?, 9, 21),
        ];
        for (source, levels, links) in cases {
            let pattern = source.pattern(true)?;
            let (blocks, rows) = (pattern.columns().len(), pattern.height());
            let a = BsrMatrix::new(&handle, pattern, BlockLayout::row_major(1), handle.zeros::<f32>(blocks)?)?;
            assert_eq!(bsrsm_analysis(&handle, &a, Upper, Operation::None)?.levels(), levels, "{source}");
            assert!(((blocks - rows) / 2).abs_diff(links) <= links / 100, "{source} has {blocks} blocks");
        }
        Ok(())
    }
}
