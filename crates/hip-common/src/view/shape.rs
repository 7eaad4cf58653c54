//! The shape of one member of a batch.

use std::fmt;

use crate::Order;

/// One direction in which a view extends.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub length: usize,
    pub step: usize,
}

pub(super) mod sealed {
    pub trait Axes {
        /// Along a vector, column or row as it lies in memory; then across those.
        fn axes(&self) -> [super::Axis; 2];

        /// The stride of members that follow each other without a gap.
        fn packed_stride(&self) -> Option<usize>;

        /// The same elements in the same order, with no gaps between them.
        fn packed(&self) -> Self;
    }
}

/// [`Line`] or [`Rectangle`].
pub trait Shape: sealed::Axes + Copy + fmt::Display {}

/// The shape of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub(super) length: usize,
    pub(super) increment: isize,
}

/// The shape of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) order: Order,
    /// `None` where there is no padding.
    pub(super) ld: Option<usize>,
}

impl Shape for Line {}

impl sealed::Axes for Line {
    fn axes(&self) -> [Axis; 2] {
        [Axis { length: self.length, step: self.increment.unsigned_abs() }, Axis { length: 1, step: 0 }]
    }

    fn packed_stride(&self) -> Option<usize> {
        if self.increment == 0 {
            Some(self.length.min(1))
        } else {
            self.length.checked_mul(self.increment.unsigned_abs())
        }
    }

    fn packed(&self) -> Self {
        Self { increment: if self.increment < 0 { -1 } else { 1 }, ..*self }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "vectors of {} with increment {}", self.length, self.increment)
    }
}

impl Rectangle {
    /// The length of a column, or of a row when row-major; then how many of those there are.
    pub(super) fn lines(&self) -> (usize, usize) {
        match self.order {
            Order::ColumnMajor => (self.rows, self.columns),
            Order::RowMajor => (self.columns, self.rows),
        }
    }

    pub(super) fn ld(&self) -> usize {
        self.ld.unwrap_or(self.lines().0)
    }
}

impl Shape for Rectangle {}

impl sealed::Axes for Rectangle {
    fn axes(&self) -> [Axis; 2] {
        let (along, across) = self.lines();
        [Axis { length: along, step: 1 }, Axis { length: across, step: self.ld() }]
    }

    fn packed_stride(&self) -> Option<usize> {
        self.ld().checked_mul(self.lines().1)
    }

    fn packed(&self) -> Self {
        Self { ld: None, ..*self }
    }
}

impl fmt::Display for Rectangle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} by {} matrices with leading dimension {}", self.rows, self.columns, self.ld())
    }
}
