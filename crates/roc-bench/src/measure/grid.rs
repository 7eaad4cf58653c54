//! A batch of dense matrices in any layout.

use anyhow::{Context, Result, ensure};
use hip_common::prelude::{Field, Layout, Lower, Order, Precision, Rectangle, Triangle};
use hip_common::raw::Form;

use super::{Bench, Operand, Placement, sectors};

/// How an operand's matrices lie in memory. What is not given leaves no gap.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub order: Order,
    pub ld: Option<usize>,
    pub stride: Option<usize>,
}

impl Spacing {
    pub const PACKED: Self = Self { order: Order::ColumnMajor, ld: None, stride: None };
}

/// An operand's matrices, with nothing left to default.
#[derive(Clone, Copy)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub order: Order,
    pub ld: usize,
    pub placement: Placement,
}

impl Grid {
    pub fn new(form: Form, count: usize, spacing: Spacing, (rows, columns): (usize, usize)) -> Result<Self> {
        let Spacing { order, ld, stride } = spacing;
        let (length, lines) = if order == Order::ColumnMajor { (rows, columns) } else { (columns, rows) };
        let ld = ld.unwrap_or(length);
        ensure!(ld >= length, "a leading dimension of {ld} is less than {length}");
        let whole = ld.checked_mul(lines).with_context(|| format!("{ld} × {lines} elements overflow"))?;
        let extent = whole.saturating_sub(ld - length);
        let placement = Placement { form, count, extent, stride: stride.unwrap_or(whole) };
        Ok(Self { rows, columns, order, ld, placement })
    }

    pub fn layout(&self) -> Layout<Rectangle> {
        Layout::matrices(self.rows, self.columns).order(self.order).leading_dimension(self.ld)
    }

    /// Turns a row and a column into a place in a line and that line, or back.
    fn oriented(&self, (first, second): (usize, usize)) -> (usize, usize) {
        if self.order == Order::ColumnMajor { (first, second) } else { (second, first) }
    }

    pub fn index(&self, row: usize, column: usize) -> usize {
        let (place, line) = self.oriented((row, column));
        line * self.ld + place
    }

    /// Fills the matrices from `entry(member, row, column)`, and all that it leaves out with junk.
    pub fn generate<T: Field>(
        &self,
        bench: &Bench,
        entry: impl Fn(usize, usize, usize) -> Option<T> + Sync,
    ) -> Result<Operand<T>> {
        let (junk, ld) = (T::narrow((-777.0).into()), self.ld.max(1));
        Operand::generate(bench, self.placement, |member, first, piece| {
            let (mut place, mut line) = (first % ld, first / ld);
            for element in piece {
                let (row, column) = self.oriented((place, line));
                let inside = row < self.rows && column < self.columns;
                *element = inside.then(|| entry(member, row, column)).flatten().unwrap_or(junk);
                (place, line) = if place + 1 == ld { (0, line + 1) } else { (place + 1, line) };
            }
        })
    }

    /// The bytes of one pass over the whole batch, or over a triangle of each member.
    pub fn bytes(&self, precision: Precision, triangle: Option<Triangle>) -> usize {
        let (length, lines) = self.oriented((self.rows, self.columns));
        let used = |line: usize| match triangle {
            None => 0..length,
            Some(triangle) if (triangle == Lower) == (self.order == Order::ColumnMajor) => line..length,
            Some(_) => 0..line + 1,
        };
        // Members' places within a sector repeat after eight at the most.
        let Placement { count, stride, .. } = self.placement;
        let members = count.clamp(1, 8);
        let starts =
            (0..members).flat_map(|member| (0..lines).map(move |line| (member * stride + line * self.ld, line)));
        let bytes = |element: usize| element * precision.bytes();
        let ranges = starts.map(|(start, line)| bytes(start + used(line).start)..bytes(start + used(line).end));
        if stride == 0 { sectors(ranges.take(lines)) } else { sectors(ranges) * count / members }
    }
}
