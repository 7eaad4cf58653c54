//! A matrix is a batch of one matrix, or of its columns as vectors.

use nalgebra::{Dim, Matrix, RawStorage, RawStorageMut};

use super::{Axis, ONE_MEMBER, view_of};

fn axes<T, R: Dim, C: Dim, S: RawStorage<T, R, C>>(a: &Matrix<T, R, C, S>) -> [Axis; 2] {
    let (down, across) = a.strides();
    [(a.nrows(), down as isize), (a.ncols(), across as isize)]
}

fn columns([down, across]: [Axis; 2]) -> (Axis, [Axis; 1]) {
    (across, [down])
}

view_of!(impl[R: Dim, C: Dim, S: RawStorage<T, R, C>] &'a Matrix<T, R, C, S> => Matrices,
    |a| (ONE_MEMBER, axes(a)), a.data.ptr());
view_of!(impl[R: Dim, C: Dim, S: RawStorageMut<T, R, C>] &'a mut Matrix<T, R, C, S> => MatricesMut,
    |a| (ONE_MEMBER, axes(a)), a.data.ptr_mut());
view_of!(impl[R: Dim, C: Dim, S: RawStorage<T, R, C>] &'a Matrix<T, R, C, S> => Vectors,
    |a| columns(axes(a)), a.data.ptr());
view_of!(impl[R: Dim, C: Dim, S: RawStorageMut<T, R, C>] &'a mut Matrix<T, R, C, S> => VectorsMut,
    |a| columns(axes(a)), a.data.ptr_mut());
