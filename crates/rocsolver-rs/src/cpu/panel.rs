//! Some columns of one matrix, with consecutive rows in the SIMD lanes.

use std::ops::Range;

use faer::MatMut;
use hip_common::Field;
use hip_common::cpu::{Isa, Lanes, Members, Pooled, for_each_range, prefetch_run};

use super::substitute::{COLUMNS, Factor, Tile};

/// Factors the square at the top of `panel`, and finishes the rows below it. A failure gives the bad pivot's column.
pub fn factorise<T: Field, S: Isa>(simd: S, panel: MatMut<'_, T>, threaded: bool) -> Result<(), usize> {
    let (n, lanes) = (panel.ncols(), Lanes::<T, S>::COUNT);
    let (strips, below) = (n.div_ceil(lanes), panel.nrows() - n);
    let panel = Panel { first: panel.as_ptr_mut(), down: panel.row_stride(), across: panel.col_stride(), columns: n };
    // The tile's rows are the strips of the square, then its inverses.
    let mut memory = Pooled::<Lanes<T, S>>::lanes(simd, (strips + 1) * Tile::<T, S>::pitch(n));
    let mut diagonal = Pooled::<T::Real>::new(n);
    let tile = Tile::new(&mut memory, n);
    let factor = Factor::<T, S, true> { entries: tile, inverses: tile.from(strips, 0) };

    // SAFETY: the view vouches for the panel, and the tile has a row for each strip of its square.
    unsafe {
        panel.copy::<S, true>(simd, 0..n, tile);
        let outcome = simd.compiled(
            #[inline(always)]
            || factorise_square(simd, factor, &mut diagonal),
        );
        panel.copy::<S, false>(simd, 0..n, tile);
        for j in 0..outcome.err().map_or(n, |failed| failed + 1) {
            panel.at(j, j).write(T::from_parts(diagonal[j], T::zero().re()));
        }
        outcome?;
    }

    if below > 0 {
        let (rest, height) = (Rest { simd, panel, factor }, Factor::<T, S, true>::ROWS * lanes);
        let nanoseconds = if threaded { (n * n) as f64 * super::nanoseconds_a_product::<T>() / 2.0 } else { 0.0 };
        // SAFETY: the ranges are disjoint rows of the panel, and the factor is complete.
        for_each_range(below, height, nanoseconds, |rows| unsafe { rest.finish(n + rows.start..n + rows.end) });
    }
    Ok(())
}

/// Left-looking Cholesky of a packed square. Its diagonal, up to and with a bad pivot, goes to `diagonal`.
#[inline(always)]
unsafe fn factorise_square<T: Field, S: Isa>(
    simd: S,
    factor: Factor<T, S, true>,
    diagonal: &mut [T::Real],
) -> Result<(), usize> {
    let (n, lanes, mut first) = (diagonal.len(), Lanes::<T, S>::COUNT, 0);
    while first < n {
        let end = if first + COLUMNS <= n { first + COLUMNS } else { first + 1 };
        let (below, strips) = (first / lanes + 1, n.div_ceil(lanes));
        // SAFETY: the caller vouches for a tile of order `n`.
        unsafe {
            match end - first {
                COLUMNS => factorise_diagonal::<T, S, COLUMNS>(simd, factor, diagonal, first)?,
                _ => factorise_diagonal::<T, S, 1>(simd, factor, diagonal, first)?,
            }
            if below < strips {
                factor.finish(simd, factor.entries.from(below, 0), strips - below, first..end);
            }
        }
        first = end;
    }
    Ok(())
}

/// Finishes `C` columns of the strip that holds their pivots. Its lanes above the diagonal are left as nonsense.
#[inline(always)]
unsafe fn factorise_diagonal<T: Field, S: Isa, const C: usize>(
    simd: S,
    factor: Factor<T, S, true>,
    diagonal: &mut [T::Real],
    first: usize,
) -> Result<(), usize> {
    let strip = factor.entries.from(first / Lanes::<T, S>::COUNT, 0);
    // SAFETY: the caller vouches for the strip.
    unsafe {
        let mut sums = factor.reduce::<1, C>(simd, strip, first);
        for c in 0..C {
            let j = first + c;
            strip.set(0, j, sums[c][0]);
            let pivot = factor.conjugate(simd, j, j).re();
            if !(Lanes::zero(simd).less_than(pivot) & pivot.is_finite()).all() {
                diagonal[j] = pivot.get(0);
                return Err(j);
            }
            diagonal[j] = pivot.sqrt().get(0);
            let inverse = Lanes::splat(simd, T::one()) / pivot.sqrt();
            let finished = sums[c][0].scale(inverse.re());
            factor.inverses.set(0, j, inverse);
            strip.set(0, j, finished);
            for (later, [sum]) in sums.iter_mut().enumerate().skip(c + 1) {
                *sum = sum.sub_product(finished, factor.conjugate(simd, first + later, j));
            }
        }
    }
    Ok(())
}

/// The caller's columns. One of the two steps is 1.
#[derive(Clone, Copy)]
struct Panel<T> {
    first: *mut T,
    down: isize,
    across: isize,
    columns: usize,
}

impl<T: Field> Panel<T> {
    #[inline(always)]
    fn at(&self, row: usize, column: usize) -> *mut T {
        self.first.wrapping_offset(row as isize * self.down + column as isize * self.across)
    }

    /// Copies what `rows` have on and below the diagonal `IN` to the tile, a strip of them to each row, or back.
    unsafe fn copy<S: Isa, const IN: bool>(self, simd: S, rows: Range<usize>, tile: Tile<T, S>) {
        // SAFETY: the caller vouches for the rows and the tile.
        unsafe {
            match self.down {
                1 => simd.compiled(
                    #[inline(always)]
                    move || self.copy_columns::<S, IN>(simd, rows, tile),
                ),
                _ => self.copy_rows::<S, IN>(simd, rows, tile),
            }
        }
    }

    #[inline(always)]
    unsafe fn copy_columns<S: Isa, const IN: bool>(self, simd: S, rows: Range<usize>, tile: Tile<T, S>) {
        /// The hardware does not foresee the jump from one short column to the next.
        const COLUMNS_AHEAD: usize = 8;
        let lanes = Lanes::<T, S>::COUNT;
        for column in 0..self.columns.min(rows.end) {
            for strip in column.saturating_sub(rows.start) / lanes..rows.len().div_ceil(lanes) {
                let top = rows.start + strip * lanes;
                let (address, used) = (self.at(top, column), column.saturating_sub(top)..rows.end - top);
                // SAFETY: the caller vouches for the rows and the tile.
                unsafe {
                    if IN {
                        prefetch_run(self.at(top, column + COLUMNS_AHEAD), lanes);
                        tile.set(strip, column, Lanes::load(simd, address, used));
                    } else {
                        tile.get(strip, column).store(address, used);
                    }
                }
            }
        }
    }

    unsafe fn copy_rows<S: Isa, const IN: bool>(self, simd: S, rows: Range<usize>, tile: Tile<T, S>) {
        let (lanes, length) = (Lanes::<T, S>::COUNT, |row: usize| self.columns.min(row + 1));
        for (strip, top) in rows.clone().step_by(lanes).enumerate() {
            let members = Members::new(lanes.min(rows.end - top), |lane| (self.at(top + lane, 0), length(top + lane)));
            // SAFETY: the caller vouches for the rows and the tile.
            unsafe {
                let values = std::slice::from_raw_parts_mut(tile.from(strip, 0).first, length(top + lanes - 1));
                if IN {
                    (top + lanes..rows.end).take(lanes).for_each(|row| prefetch_run(self.at(row, 0), length(row)));
                    members.gather(simd, 0, values);
                } else {
                    members.scatter(simd, 0, values);
                }
            }
        }
    }
}

/// What the threads that finish the rows below the square share.
struct Rest<T: Field, S: Isa> {
    simd: S,
    panel: Panel<T>,
    factor: Factor<T, S, true>,
}

// SAFETY: the factor is only read, and each thread writes rows of the panel that no other touches.
unsafe impl<T: Field, S: Isa> Sync for Rest<T, S> {}

impl<T: Field, S: Isa> Rest<T, S> {
    unsafe fn finish(&self, rows: Range<usize>) {
        let (n, lanes, strips) = (self.panel.columns, Lanes::<T, S>::COUNT, Factor::<T, S, true>::ROWS);
        let mut memory = Pooled::<Lanes<T, S>>::lanes(self.simd, strips * Tile::<T, S>::pitch(n));
        let tile = Tile::new(&mut memory, n);
        for top in rows.clone().step_by(strips * lanes) {
            let rows = top..rows.end.min(top + strips * lanes);
            // SAFETY: the caller vouches for the rows, and the tile has room for this many.
            unsafe {
                self.panel.copy::<S, true>(self.simd, rows.clone(), tile);
                self.factor.finish(self.simd, tile, rows.len().div_ceil(lanes), 0..n);
                self.panel.copy::<S, false>(self.simd, rows, tile);
            }
        }
    }
}
