//! A block-sparse matrix on the device, with its copy on the host.

use anyhow::{Result, ensure};
use hip_common::prelude::{Complex64, Field};
use rayon::prelude::*;
use rocsparse_rs::{BlockLayout, BsrMatrix, Padding, Pattern, csr2bsr};

use super::Source;
use crate::measure::{Bench, Measurement, Noise, Timing, worse};

/// The host keeps a copy of the values, so a mistyped size must not take all its memory.
const MOST_VALUE_BYTES: usize = 16 << 30;
/// Answers are checked in about this many block rows.
const CHECKED_ROWS: usize = 500;

pub struct Matrix<T> {
    pub device: BsrMatrix<T>,
    pub values: Vec<T>,
}

/// Compressed scalar rows.
pub struct Scalars<T> {
    pub offsets: Vec<i32>,
    pub columns: Vec<i32>,
    pub values: Vec<T>,
}

/// A sum that should come to zero, beside the size of its terms.
#[derive(Clone, Copy, Default)]
pub struct Residual {
    sum: Complex64,
    size: f64,
}

impl Residual {
    pub fn add(&mut self, term: Complex64) {
        self.sum += term;
        self.size += term.l1_norm();
    }

    /// The largest componentwise backward error. Terms near underflow have lost digits, so they count as `tiny`.
    pub fn worst<T: Field>(residuals: impl IntoIterator<Item = Self>) -> f64 {
        let smallest =
            if size_of::<T::Real>() == size_of::<f32>() { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let tiny = smallest / T::PRECISION.epsilon();
        residuals.into_iter().map(|residual| residual.sum.l1_norm() / (residual.size + tiny)).fold(0.0, worse)
    }
}

/// Consecutive parts of `all`, one of each length.
fn parts<T>(mut all: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| all.split_off_mut(..length).unwrap_or_default()).collect()
}

impl<T: Field> Matrix<T> {
    /// Generated values are fresh and random, with a dominant diagonal.
    pub fn new(bench: &Bench, source: &Source, layout: BlockLayout, symmetric: bool) -> Result<Self> {
        let handle = &bench.handle;
        if let Source::File { contents, .. } = source {
            let padding =
                if contents.pattern.height() == contents.pattern.width() { Padding::Identity } else { Padding::Zero };
            let device = csr2bsr(handle, &contents.pattern, &contents.values_as::<T>()?, layout, padding)?;
            return Ok(Self { values: device.values().download()?, device });
        }

        let pattern = source.pattern(symmetric)?;
        let bytes = [layout.size, layout.size, size_of::<T>()]
            .into_iter()
            .fold(pattern.columns().len().max(1), usize::saturating_mul);
        ensure!(bytes <= MOST_VALUE_BYTES, "a generated matrix can have {MOST_VALUE_BYTES} bytes of values at most");
        let (noise, area) = (Noise::fresh(), layout.area());
        let mut values = Vec::new();
        values.par_extend(rayon::iter::repeat_n(T::zero(), pattern.columns().len() * area));
        let rows = parts(&mut values, (0..pattern.height()).map(|row| pattern.row(row).len() * area));
        rows.into_par_iter().enumerate().for_each(|(row, values)| {
            let (noise, scale) =
                (noise.member(row), T::narrow((0.5 / (pattern.row(row).len() * layout.size) as f64).into()));
            values.iter_mut().enumerate().for_each(|(at, value)| *value = noise.at::<T>(at) * scale);
            if let Ok(diagonal) = pattern.row(row).binary_search(&(row as i32)) {
                (0..layout.size).for_each(|at| values[diagonal * area + layout.place(at, at)] += T::one());
            }
        });
        Ok(Self { device: BsrMatrix::new(handle, pattern, layout, handle.upload(&values)?)?, values })
    }

    pub fn pattern(&self) -> &Pattern {
        self.device.pattern()
    }

    /// The bytes of this many blocks with their columns, and of the row offsets.
    pub fn bytes(&self, blocks: usize) -> usize {
        blocks * (self.device.layout().area() * size_of::<T>() + size_of::<i32>())
            + size_of_val(self.pattern().offsets())
    }

    /// The componentwise error that rounding explains, which grows with the longest row or column.
    pub fn tolerance(&self) -> f64 {
        let mut in_column = vec![0; self.pattern().width()];
        self.pattern().columns().iter().for_each(|&column| in_column[column as usize] += 1);
        let in_row = (0..self.pattern().height()).map(|row| self.pattern().row(row).len());
        let longest = in_row.chain(in_column).max().unwrap_or(0) * self.device.layout().size;
        (8.0 + 2.0 * (longest as f64).sqrt()) * T::PRECISION.epsilon()
    }

    /// Whether a block row is among those checked: the last, and others an odd step apart, since patterns alternate.
    pub fn is_checked(&self, block_row: usize) -> bool {
        let height = self.pattern().height();
        (height - 1 - block_row).is_multiple_of(height.div_ceil(CHECKED_ROWS) | 1)
    }

    /// The block row, the block column and the number of each block.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let of_row = move |row| {
            self.pattern().entries(row).map(move |block| (row, self.pattern().columns()[block] as usize, block))
        };
        (0..self.pattern().height()).flat_map(of_row)
    }

    /// The row, the column and the value of each entry of a block from [`Self::blocks`].
    pub fn entries(
        &self,
        (top, left, block): (usize, usize, usize),
    ) -> impl Iterator<Item = (usize, usize, Complex64)> {
        let layout @ BlockLayout { size, .. } = self.device.layout();
        let values = &self.values[block * layout.area()..];
        let places = (0..layout.area()).map(move |at| (at / size, at % size));
        places.map(move |(down, across)| {
            (top * size + down, left * size + across, values[layout.place(down, across)].widen())
        })
    }

    /// The entries of each row whose columns lie before `end(row)`.
    pub fn scalars(&self, end: impl Fn(usize) -> usize + Sync) -> Result<Scalars<T>> {
        let (pattern, layout) = (self.pattern(), self.device.layout());
        let entries = |row: usize| {
            let (blocks, end) = (pattern.entries(row / layout.size), end(row));
            let of_block = move |block: usize| (0..layout.size).map(move |across| (block, across));
            let column = move |block: usize, across| pattern.columns()[block] as usize * layout.size + across;
            let entry = move |(block, across)| {
                (column(block, across), block * layout.area() + layout.place(row % layout.size, across))
            };
            blocks.flat_map(of_block).map(entry).take_while(move |&(column, _)| column < end)
        };
        let lengths: Vec<usize> = (0..self.device.rows()).into_par_iter().map(|row| entries(row).count()).collect();
        let total: usize = lengths.iter().sum();
        ensure!(i32::try_from(total).is_ok(), "{total} entries are too many for 32-bit indices");
        let ends = lengths.iter().scan(0, |end, &length| Some(*end + length as i32).inspect(|&next| *end = next));
        let mut scalars =
            Scalars { offsets: [0].into_iter().chain(ends).collect(), columns: vec![0; total], values: Vec::new() };
        scalars.values.par_extend(rayon::iter::repeat_n(T::zero(), total));
        let (columns, values) =
            (parts(&mut scalars.columns, lengths.iter().copied()), parts(&mut scalars.values, lengths.iter().copied()));
        let all = &self.values;
        columns.into_par_iter().zip(values).enumerate().for_each(|(row, (columns, values))| {
            entries(row)
                .enumerate()
                .for_each(|(at, (column, place))| (columns[at], values[at]) = (column as i32, all[place]));
        });
        Ok(scalars)
    }

    /// Times the making of this matrix from its scalar rows, which must give it back exactly.
    pub fn measure_conversion(&self, bench: &Bench) -> Result<Measurement> {
        let Scalars { offsets, columns, values } = self.scalars(|_| usize::MAX)?;
        let bytes = size_of_val(&offsets[..]) + size_of_val(&columns[..]) + size_of_val(&values[..]);
        let pattern = Pattern::new(self.device.columns(), offsets, columns)?;
        let mut made = None;
        let convert = |made: &mut Option<_>| {
            *made = Some(csr2bsr(&bench.handle, &pattern, &values, self.device.layout(), Padding::Zero)?);
            Ok(())
        };
        let us = bench.time(&mut made, super::discard, convert)?;
        let is_same = made.is_some_and(|made| {
            made.pattern() == self.pattern() && made.values().download().as_ref() == Ok(&self.values)
        });
        let error = if is_same { 0.0 } else { f64::INFINITY };
        Ok(Measurement::new(Timing { us, error }, 0.0, bytes + self.bytes(self.pattern().columns().len())))
    }
}
