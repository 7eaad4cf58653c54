//! Vectors, matrices and triangles, all as lines of elements.

use std::ops::Range;

use hip_common::raw::{Origin, RawMatrices, RawVectors};
use hip_common::{Diagonal, Element, Order, Triangle};

/// The elements of an argument that a routine uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub name: &'static str,
    /// The order of a matrix, whose lines are its columns or its rows. A vector is one line.
    order: Option<Order>,
    pub(super) lines: Lines,
}

/// The members of a batch. It starts the `Arguments` of `blas/scan.hip`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Lines {
    /// The first element of each member's first line.
    pub origin: Origin,
    pub lines: i64,
    pub length: i64,
    pub line_step: i64,
    pub step: i64,
    /// The bounds of `place - line`, which cut out a triangle.
    lowest: i64,
    highest: i64,
}

impl Operand {
    pub fn vectors(name: &'static str, vectors: RawVectors, length: i64) -> Self {
        let RawVectors { origin, increment: step } = vectors.at_first_element(length);
        let lines = Lines { origin, lines: 1, length, line_step: 0, step, lowest: 0, highest: length };
        Self { name, order: None, lines }
    }

    pub fn matrices(name: &'static str, matrices: RawMatrices, (rows, columns): (i64, i64)) -> Self {
        let RawMatrices { origin, ld: line_step, order } = matrices;
        let (length, lines) = if order == Order::ColumnMajor { (rows, columns) } else { (columns, rows) };
        let lines = Lines { origin, lines, length, line_step, step: 1, lowest: -lines, highest: length };
        Self { name, order: Some(order), lines }
    }

    /// One triangle of square matrices, without a diagonal that is implied.
    pub fn triangles(
        name: &'static str,
        matrices: RawMatrices,
        n: i64,
        triangle: Triangle,
        diagonal: Diagonal,
    ) -> Self {
        let mut operand = Self::matrices(name, matrices, (n, n));
        let margin = i64::from(diagonal == Diagonal::Unit);
        match (triangle == Triangle::Lower) == (matrices.order == Order::ColumnMajor) {
            true => operand.lines.lowest = margin,
            false => operand.lines.highest = -margin,
        }
        operand
    }

    pub(super) fn has_elements(&self) -> bool {
        !self.lines.origin.address.is_null() && self.lines.lines > 0 && self.lines.length > 0
    }

    /// The member and the element at `index`, which counts through every place of every line.
    pub(super) fn locate(&self, index: usize) -> (usize, Element) {
        let (length, lines) = (self.lines.length as usize, self.lines.lines as usize);
        let (member, line, place) = (index / length / lines, index / length % lines, index % length);
        let element = match self.order {
            None => Element::Index(place),
            Some(Order::ColumnMajor) => Element::Entry(place, line),
            Some(Order::RowMajor) => Element::Entry(line, place),
        };
        (member, element)
    }
}

impl Lines {
    /// Those of `places` in a line that are used.
    #[inline(always)]
    pub fn used(&self, line: usize, places: Range<usize>) -> Range<usize> {
        let bound = |offset: i64| (line as i64).saturating_add(offset).max(0) as usize;
        places.start.max(bound(self.lowest))..places.end.min(bound(self.highest.saturating_add(1)))
    }
}
