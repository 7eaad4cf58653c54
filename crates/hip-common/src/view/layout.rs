//! How a batch lies in memory, and whether it fits there.

use std::fmt;

use super::shape::{Axis, Line, Rectangle, Shape};
use super::storage::{Members, Memory};
use crate::raw::{Form, Origin};
use crate::{Error, Order, Result};

/// Where the elements of a batch are, for [`Storage::view`](super::Storage::view). Distances count elements.
///
/// Unless told otherwise, members start at element 0, follow each other without a gap, and fill the buffer.
///
/// ```
/// # use hip_common::prelude::*;
/// let padded = [0.0; 48];
/// let matrices = padded.view(Layout::matrices(3, 3).leading_dimension(4).stride(16))?;
/// assert_eq!(matrices.count(), 3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Layout<S> {
    pub(super) shape: S,
    offset: usize,
    stride: Option<usize>,
    count: Option<usize>,
}

impl Layout<Line> {
    /// Vectors of `length` elements.
    pub fn vectors(length: usize) -> Self {
        Self::of(Line { length, increment: 1 })
    }

    /// `count` vectors with element `i` of member `j` at `i * count + j`.
    pub fn interleaved(length: usize, count: usize) -> Self {
        Self::vectors(length).increment(count.try_into().unwrap_or(isize::MAX)).stride(1).count(count)
    }

    /// The distance between elements. As in BLAS, a negative one starts from the far end.
    pub fn increment(mut self, increment: isize) -> Self {
        self.shape.increment = increment;
        self
    }
}

impl Layout<Rectangle> {
    /// Column-major matrices.
    pub fn matrices(rows: usize, columns: usize) -> Self {
        Self::of(Rectangle { rows, columns, order: Order::ColumnMajor, ld: None })
    }

    /// Whether columns or rows are contiguous.
    pub fn order(mut self, order: Order) -> Self {
        self.shape.order = order;
        self
    }

    /// The distance between columns, or between rows when row-major.
    pub fn leading_dimension(mut self, ld: usize) -> Self {
        self.shape.ld = Some(ld);
        self
    }
}

impl<S: Shape> Layout<S> {
    fn of(shape: S) -> Self {
        Self { shape, offset: 0, stride: None, count: None }
    }

    /// Where the first member starts; in a table, where each one does.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The distance between members. With 0 they are all the same one, which only an input may be.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// The number of members.
    pub fn count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Checks the layout against `memory`, and gives the members' origin and count.
    ///
    /// The count is `None` where none was given and the members are too empty to tell.
    #[inline]
    pub(super) fn place(
        &self,
        memory: &Memory,
        element_bytes: usize,
        written: bool,
    ) -> Result<(Origin, Option<usize>)> {
        let overflow = || Error::overflow(self);
        let [along, across] = self.shape.axes();
        let empty = along.length == 0 || across.length == 0;
        let (stride, count) = match memory.members {
            Members::Consecutive => {
                let stride = self.stride.or(self.shape.packed_stride()).ok_or_else(overflow)?;
                let filling = match stride {
                    0 => (!empty).then_some(1),
                    // An offset past the end is a batch that does not fit, not an empty one.
                    _ => Some(memory.room.checked_sub(self.offset).map_or(1, |rest| rest.div_ceil(stride))),
                };
                (stride, self.count.or(filling))
            }
            Members::Table(entries) => match self.count.unwrap_or(entries) {
                count if count <= entries => (0, Some(count)),
                needed => return Err(Error::ShortBuffer { what: "the table".into(), needed, length: entries }),
            },
        };
        let members = Axis { length: count.unwrap_or(0), step: stride };
        let axes = [along, across, members];
        if axes
            .iter()
            .flat_map(|axis| [axis.length, axis.step])
            .chain([self.offset])
            .any(|size| size > isize::MAX as usize)
        {
            return Err(overflow());
        }

        if !empty && members.length > 0 {
            let reach = |end: usize, axis: &Axis| end.checked_add((axis.length - 1).checked_mul(axis.step)?);
            let needed = axes.iter().try_fold(self.offset + 1, reach).ok_or_else(overflow)?;
            if needed > memory.room {
                return Err(Error::ShortBuffer { what: self.to_string(), needed, length: memory.room });
            }
            let shared = if matches!(memory.members, Members::Table(_)) { 1 } else { members.length };
            if written && may_overlap([along, across, Axis { length: shared, ..members }]) {
                return Err(Error::Overlap { what: self.to_string() });
            }
        }

        let origin = match memory.members {
            Members::Table(_) => Origin { offset: self.offset as i64, ..Origin::pointers(memory.address) },
            Members::Consecutive => {
                let form = if count == Some(1) && self.stride.is_none() { Form::Plain } else { Form::Strided };
                let first = memory.address.plus(self.offset.min(memory.room) * element_bytes);
                Origin { form, ..Origin::strided(first, stride as i64) }
            }
        };
        Ok((origin, count))
    }
}

/// Whether two different positions may be the same element. The axes' reach is known not to overflow.
///
/// Exact for two axes. Three must nest, each stepping past all of the smaller ones.
fn may_overlap(axes: [Axis; 3]) -> bool {
    let mut long: arrayvec::ArrayVec<Axis, 3> = axes.into_iter().filter(|axis| axis.length > 1).collect();
    long.sort_unstable_by_key(|axis| axis.step);
    match long[..] {
        [] => false,
        [Axis { step: 0, .. }, ..] => true,
        [_] => false,
        [near, far] => {
            let common = gcd(near.step, far.step);
            far.step / common < near.length && near.step / common < far.length
        }
        [near, middle, far, ..] => {
            let inner = (near.length - 1) * near.step;
            middle.step <= inner || far.step <= inner + (middle.length - 1) * middle.step
        }
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if a == 0 { b } else { gcd(b % a, a) }
}

impl<S: Shape> fmt::Display for Layout<S> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.count {
            Some(count) => write!(out, "a batch of {count} {}", self.shape),
            None => write!(out, "a batch of whole {}", self.shape),
        }?;
        if let Some(stride) = self.stride {
            write!(out, ", stride {stride}")?;
        }
        if self.offset > 0 {
            write!(out, ", offset {}", self.offset)?;
        }
        Ok(())
    }
}
