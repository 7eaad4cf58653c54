//! Systems whose matrix comes from a Matrix Market file.

use std::path::Path;

use anyhow::{Result, ensure};
use hip_common::{Complex64, Field};
use rocsparse_rs::MatrixMarket;

use super::systems::Systems;
use crate::measure::Noise;

/// One Hermitian matrix for every member, with random right sides.
pub struct File {
    pub matrix: MatrixMarket,
    b: Noise,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        /// Files hold rounded decimals, so a matrix that was stored whole may be slightly unsymmetric.
        const SLACK: f64 = 1e-10;
        let (file, path) = (Self { matrix: MatrixMarket::read(path)?, b: Noise::fresh() }, path.display());
        let pattern = &file.matrix.pattern;
        let (height, width) = (pattern.height(), pattern.width());
        ensure!(height == width, "{path} is {height} by {width}, and Cholesky needs a square matrix");
        for (row, column) in (0..height).flat_map(|row| pattern.row(row).iter().map(move |&at| (row, at as usize))) {
            let (value, mirror) = (file.entry(row, column), file.entry(column, row));
            let scale = file.entry(row, row).norm().sqrt() * file.entry(column, column).norm().sqrt();
            let (row, column) = (row + 1, column + 1);
            ensure!(
                (value - mirror.conj()).norm() <= SLACK * scale,
                "{path} is not symmetric or Hermitian: ({row}, {column}) is {value}, and ({column}, {row}) is {mirror}"
            );
        }
        Ok(file)
    }

    pub fn order(&self) -> usize {
        self.matrix.pattern.height()
    }

    fn entry(&self, row: usize, column: usize) -> Complex64 {
        let MatrixMarket { pattern, values, .. } = &self.matrix;
        let place = pattern.row(row).binary_search(&(column as i32));
        place.map_or(Complex64::ZERO, |place| values[pattern.entries(row).start + place])
    }
}

impl<T: Field> Systems<T> for &File {
    fn lower(&self, _: usize, row: usize, column: usize) -> T {
        let entry = self.entry(row, column);
        T::narrow(if row == column { entry.re.into() } else { entry })
    }

    fn b(&self, member: usize, row: usize, column: usize) -> T {
        self.b.member(member).at(column * self.order() + row)
    }
}
