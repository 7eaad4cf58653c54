//! A matrix or a column is a batch of one.

use faer::{ColMut, ColRef, MatMut, MatRef};

use super::{Axis, ONE_MEMBER, view_of};

fn axes<T>(a: MatRef<T>) -> (Axis, [Axis; 2]) {
    (ONE_MEMBER, [(a.nrows(), a.row_stride()), (a.ncols(), a.col_stride())])
}

view_of!(impl[] MatRef<'a, T> => Matrices, |a| axes(a), a.as_ptr());
view_of!(impl[] MatMut<'a, T> => MatricesMut, |a| axes(a.as_ref()), a.as_ptr_mut());
view_of!(impl[] ColRef<'a, T> => Vectors, |x| (ONE_MEMBER, [(x.nrows(), x.row_stride())]), x.as_ptr());
view_of!(impl[] ColMut<'a, T> => VectorsMut, |x| (ONE_MEMBER, [(x.nrows(), x.row_stride())]), x.as_ptr_mut());
