//! Other crates' arrays, and host views staged on any device.

use ndarray::{Array1, Array2, Array3, Array4, Axis, ShapeBuilder, s};
use roc_tests::*;
use rocblas_rs::axpy;
use rocsolver_rs::{posv, potrs};

const S: [[f64; 3]; 3] = [[4.0, 2.0, 2.0], [2.0, 10.0, 7.0], [2.0, 7.0, 21.0]];
const L: [[f64; 3]; 3] = [[2.0, 0.0, 0.0], [1.0, 3.0, 0.0], [1.0, 2.0, 4.0]];
const B: [[f64; 2]; 3] = [[14.0, 2.0], [43.0, 4.0], [79.0, 35.0]];
const X: [[f64; 2]; 3] = [[1.0, 0.0], [2.0, -1.0], [3.0, 2.0]];

fn solve(handle: &Handle, a: MatricesMut<f64>, b: MatricesMut<f64>) -> Result<()> {
    let (mut a, mut b) = (handle.stage_batch_mut(a)?, handle.stage_batch_mut(b)?);
    posv(handle, Lower, a.view_mut(), b.view_mut())?.check()?;
    b.finish()
}

fn assert_solved(scale: f64, x: impl Fn(usize, usize) -> f64) {
    for (i, j) in (0..3).flat_map(|i| [(i, 0), (i, 1)]) {
        assert!((x(i, j) - scale * X[i][j]).abs() < 1e-13, "({i}, {j}) is {}", x(i, j));
    }
}

#[test]
fn solves_in_part_of_an_ndarray_batch() {
    on_every_device(|handle| {
        for fortran_b in [false, true] {
            let lower = |(_, i, j): (usize, usize, usize)| if i < 3 && j <= i { S[i][j] } else { f64::NAN };
            let mut a = Array3::from_shape_fn((8, 4, 5), lower);
            let mut b =
                Array3::from_shape_fn((3, 2, 4).set_f(true), |(i, j, m)| m as f64 * B[i][j]).permuted_axes([2, 0, 1]);
            if !fortran_b {
                b = b.as_standard_layout().into_owned();
            }
            solve(handle, a.slice_mut(s![..;2, ..3, ..3]).try_into()?, b.view_mut().try_into()?)?;

            (0..4).for_each(|m| assert_solved(m as f64, |i, j| b[(m, i, j)]));
            for ((m, i, j), &entry) in a.indexed_iter() {
                let expected = if m % 2 == 0 && i < 3 && j <= i { L[i][j] } else { lower((m, i, j)) };
                assert!((entry - expected).abs() < 1e-14 || (entry.is_nan() && expected.is_nan()));
            }
        }
        Ok(())
    });
}

#[test]
fn a_broadcast_array_is_a_shared_input() {
    on_every_device(|handle| {
        let factor = Array2::from(L.to_vec());
        let factors = handle.stage_batch(factor.broadcast((5, 3, 3)).unwrap().try_into()?)?;
        let mut b = Array3::from_shape_fn((5, 3, 2), |(m, i, j)| m as f64 * B[i][j]);
        let mut staged = handle.stage_batch_mut(b.view_mut().try_into()?)?;
        potrs(handle, Lower, factors.view(), staged.view_mut())?;
        drop(staged);
        (0..5).for_each(|m| assert_solved(m as f64, |i, j| b[(m, i, j)]));
        Ok(())
    });
}

#[test]
fn reversed_and_strided_vectors_keep_their_order() {
    on_every_device(|handle| {
        let (x, mut y) = (Array1::range(1.0, 7.0, 1.0), nalgebra::DMatrix::<f64>::zeros(3, 2));
        let x = handle.stage_batch(x.slice(s![..;-2]).try_into()?)?;
        let mut column = y.column_mut(1);
        let mut staged = handle.stage_batch_mut((&mut column).try_into()?)?;
        axpy(handle, 10.0, x.view(), staged.view_mut())?;
        staged.finish()?;
        assert_eq!(y.as_slice(), [0.0, 0.0, 0.0, 60.0, 40.0, 20.0]);
        Ok(())
    });
}

#[test]
fn solves_in_faer_and_nalgebra_matrices() {
    on_every_device(|handle| {
        let (mut a, mut b) = (faer::Mat::from_fn(3, 3, |i, j| S[i][j]), faer::Mat::from_fn(2, 3, |j, i| B[i][j]));
        solve(handle, a.as_mut().try_into()?, b.as_mut().transpose_mut().try_into()?)?;
        assert_solved(1.0, |i, j| b[(j, i)]);

        let mut a = nalgebra::Matrix3::from_fn(|i, j| S[i][j]);
        let mut b = nalgebra::DMatrix::from_fn(3, 2, |i, j| B[i][j]);
        solve(handle, (&mut a).try_into()?, (&mut b).try_into()?)?;
        assert_solved(1.0, |i, j| b[(i, j)]);
        Ok(())
    });
}

#[test]
fn layouts_that_blas_lacks_are_refused() {
    let mut a = Array3::<f64>::zeros((2, 4, 4));
    assert_refused(Matrices::try_from(a.slice(s![.., ..;2, ..;2])), &["strides 8 and 2"]);
    assert_refused(Matrices::try_from(a.slice(s![.., ..;-1, ..])), &["strides -4 and 1"]);
    assert_refused(Matrices::try_from(Array4::<f64>::zeros((1, 1, 1, 1)).view()), &["4 axes"]);
    a.invert_axis(Axis(0));
    assert_refused(Matrices::try_from(a.view()), &["reverse", "-16"]);
}

#[test]
fn only_host_memory_is_staged() {
    on_every_gpu(|handle| {
        assert_refused(handle.stage_batch(handle.zeros::<f64>(4)?.vector()), &["the batch to stage"]);
        Ok(())
    });
}
