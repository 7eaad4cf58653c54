//! Views of other crates' arrays, made with `try_into` and without a copy. Each crate has a feature of its name.

#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;

use std::ops::Deref;

use super::storage::{Members, Memory};
use super::{Batch, Layout, Line, Rectangle, Shape};
use crate::backend::Home;
use crate::raw::Address;
use crate::{Error, Order, Result};

/// The length of one axis of an array, and the distance between its elements.
type Axis = (usize, isize);

const ONE_MEMBER: Axis = (1, 0);

/// Host memory that another crate has checked and lent.
struct Array<T> {
    first: *const T,
    members: Axis,
}

/// The axes of one member: one for a vector, two for a matrix.
trait Axes {
    type Shape;

    /// # Safety
    /// Every element must be host memory that is borrowed as `Borrow` is.
    unsafe fn view<T, Borrow: Deref<Target = [T]>>(self, array: Array<T>) -> Result<Batch<Borrow, Self::Shape>>;
}

impl Axes for [Axis; 1] {
    type Shape = Line;

    unsafe fn view<T, Borrow: Deref<Target = [T]>>(self, array: Array<T>) -> Result<Batch<Borrow, Line>> {
        let [(length, step)] = self;
        let increment = if length > 1 { step } else { 1 };
        // BLAS points to the lowest address, not to the first element.
        let first = array.first.wrapping_offset(increment.min(0) * length.saturating_sub(1) as isize);
        // SAFETY: the layout has the same elements.
        unsafe { Array { first, ..array }.view(Layout::vectors(length).increment(increment)) }
    }
}

impl Axes for [Axis; 2] {
    type Shape = Rectangle;

    unsafe fn view<T, Borrow: Deref<Target = [T]>>(self, array: Array<T>) -> Result<Batch<Borrow, Rectangle>> {
        let [down, across] = self;
        // The step of an axis with one element, or of an empty array, means nothing.
        let empty = down.0 == 0 || across.0 == 0 || array.members.0 == 0;
        let leading_dimension = |(length, step): Axis, (lines, ld): Axis| {
            let ld = if empty || lines == 1 { length } else { usize::try_from(ld).ok()? };
            ((empty || length == 1 || step == 1) && ld >= length).then_some(ld)
        };
        let by_columns = leading_dimension(down, across).map(|ld| (Order::ColumnMajor, ld));
        let by_rows = leading_dimension(across, down).map(|ld| (Order::RowMajor, ld));
        let (order, ld) = by_columns.or(by_rows).ok_or_else(|| Error::Unsupported {
            what: format!("a matrix that is neither row-major nor column-major (strides {} and {})", down.1, across.1),
        })?;
        // SAFETY: the layout has the same elements.
        unsafe { array.view(Layout::matrices(down.0, across.0).order(order).leading_dimension(ld)) }
    }
}

impl<T> Array<T> {
    /// # Safety
    /// As for [`Axes::view`].
    unsafe fn view<Borrow: Deref<Target = [T]>, S: Shape>(self, layout: Layout<S>) -> Result<Batch<Borrow, S>> {
        let layout = match self.members {
            (count @ (0 | 1), _) => layout.count(count),
            (count, stride @ 0..) => layout.count(count).stride(stride as usize),
            (_, stride) => {
                return Err(Error::Unsupported { what: format!("a batch in reverse order (stride {stride})") });
            }
        };
        // The array's own crate has checked its bounds, and that what can be written does not overlap.
        let memory = Memory {
            address: Address::of(self.first),
            room: usize::MAX,
            members: Members::Consecutive,
            home: Home::HOST,
        };
        Batch::new(&memory, layout, false)
    }
}

/// Implements `TryFrom<$source>` for a view, given an array's first element and its axes: of members, then of one.
macro_rules! view_of {
    (impl[$($generics:tt)*] $source:ty => $view:ident, |$array:pat_param| $axes:expr, $first:expr) => {
        impl<'a, T: $crate::Scalar, $($generics)*> TryFrom<$source> for $crate::$view<'a, T> {
            type Error = $crate::Error;

            fn try_from($array: $source) -> $crate::Result<Self> {
                let (members, axes) = $axes;
                // SAFETY: the source borrows these very elements, for as long and in the same way as the view does.
                unsafe { $crate::view::foreign::Axes::view(axes, $crate::view::foreign::Array { first: $first, members }) }
            }
        }
    };
}

use view_of;
