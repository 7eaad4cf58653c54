//! An array with one more axis than a member has is a batch along its first.

use ndarray::{ArrayView, ArrayViewMut, Dimension};

use super::{Axis, ONE_MEMBER, view_of};
use crate::{Error, Result};

fn axes<const N: usize>(shape: &[usize], strides: &[isize]) -> Result<(Axis, [Axis; N])> {
    let axis = |index: usize| (shape[index], strides[index]);
    let (members, first) = match shape.len().checked_sub(N) {
        Some(0) => (ONE_MEMBER, 0),
        Some(1) => (axis(0), 1),
        _ => {
            let what = format!("an array of {} axes where {N} or {} are expected", shape.len(), N + 1);
            return Err(Error::Unsupported { what });
        }
    };
    Ok((members, std::array::from_fn(|index| axis(first + index))))
}

view_of!(impl[D: Dimension] ArrayView<'a, T, D> => Vectors, |x| axes::<1>(x.shape(), x.strides())?, x.as_ptr());
view_of!(impl[D: Dimension] ArrayView<'a, T, D> => Matrices, |a| axes::<2>(a.shape(), a.strides())?, a.as_ptr());
view_of!(impl[D: Dimension] ArrayViewMut<'a, T, D> => VectorsMut,
    |mut x| axes::<1>(x.shape(), x.strides())?, x.as_mut_ptr());
view_of!(impl[D: Dimension] ArrayViewMut<'a, T, D> => MatricesMut,
    |mut a| axes::<2>(a.shape(), a.strides())?, a.as_mut_ptr());
