//! potri and the log-determinant.

use hip_common::with_field;
use roc_tests::*;
use rocsolver_rs::{log_determinant, potrf, potri};

use crate::cholesky::in_parallel;

/// Orders with and without halving, and the precisions worth their kernels.
fn cases(handle: &Handle) -> Vec<(Precision, usize)> {
    if is_emulated(handle) {
        return vec![(Precision::F32, 3), (Precision::C64, 3), (Precision::F32, 133)];
    }
    let orders: &[usize] = if is_real_gpu(handle) { &[1, 3, 24, 100, 133, 600] } else { &[1, 3, 24, 133, 270] };
    Precision::FIELDS.iter().flat_map(|&precision| orders.iter().map(move |&n| (precision, n))).collect()
}

fn is_in(triangle: Triangle, n: usize, at: usize) -> bool {
    if triangle == Lower { at % n >= at / n } else { at % n <= at / n }
}

/// A matrix with NaN outside the triangle.
fn masked<T: Field>(triangle: Triangle, n: usize, matrix: &[T]) -> Vec<T> {
    matrix.iter().enumerate().map(|(at, &entry)| if is_in(triangle, n, at) { entry } else { nan() }).collect()
}

fn check_inverse<T: Field>(handle: &Handle, random: &mut Random, triangle: Triangle, n: usize) -> Result<()> {
    let form = FORMS[random.usize(..FORMS.len())];
    println!("{:?}, n = {n}, {triangle:?}, {form:?}", T::PRECISION);
    let given = [(); 2].map(|()| random.positive_definite::<T>(n));
    let mut a = Operand::matrices(handle, form, (n, n), &given.each_ref().map(|a| masked(triangle, n, a)))?;
    potrf(handle, triangle, a.view_mut()?)?.check()?;

    // The first member's factor gets two zeros, of which the first is to be reported.
    let mut factors = a.read()?;
    for row in [n / 2, n - 1] {
        factors[0][row * (n + 1)] = T::default();
    }
    a.write(&factors)?;
    assert_eq!(potri(handle, triangle, a.view_mut()?)?.wait()?, [Failure { item: 0, pivot: n / 2 + 1 }]);
    let results = a.read()?;
    assert_same_bits(&results[0], &factors[0]);
    assert_same_bits(&results[1], &masked(triangle, n, &results[1]));

    let stored = Dense::new(n, n, &results[1]);
    let entry = |i, j| if is_in(triangle, n, i + j * n) { stored[(i, j)] } else { stored[(j, i)].conj() };
    let probe = Dense::new(n, 1, &random.vector::<T>(n));
    let error = Dense::new(n, n, &given[1]).backward_error(&(&Dense::from_fn(n, n, entry) * &probe), &probe);
    assert!(error <= 4.0 * (n as f64).sqrt() * epsilon::<T>(), "the inverse is off by {error:e}");
    assert!(results[1].iter().step_by(n + 1).all(|entry| entry.widen().im == 0.0), "the diagonal is not real");
    Ok(())
}

#[test]
fn potri_inverts_each_factor_that_has_no_zero() {
    on_every_device(|handle| {
        in_parallel(handle, cases(handle), |handle, (precision, n)| {
            let mut random = Random::new(n as u64);
            for triangle in [Lower, Upper].into_iter().take(if n > 100 && is_emulated(handle) { 1 } else { 2 }) {
                with_field!(precision, T => check_inverse::<T>(handle, &mut random, triangle, n))?;
            }
            Ok(())
        })
    });
}

#[test]
fn too_little_workspace_is_refused_before_anything_is_written() {
    on_every_device(|handle| {
        let mut handle = Handle::on(handle.device())?;
        let mut a = handle.upload(&[1_f32; 18])?;
        let mut invert = |handle: &Handle| potri(handle, Lower, a.matrices_mut(3, 3)?)?.check();
        let needed = handle.workspace_for(|| invert(&handle))?;
        handle.fix_workspace(needed - 64)?;
        assert_eq!(invert(&handle), Err(Error::WorkspaceTooSmall { needed, fixed: needed - 64 }));
        handle.give_workspace(handle.upload(&vec![u8::MAX; needed])?)?;
        invert(&handle)?;
        assert_eq!(a.download()?, numbers::<f32>([2, -1, 0, 1, 2, -1, 1, 1, 1]).repeat(2));
        Ok(())
    });
}

fn check_logarithms<T: Field>(handle: &Handle, n: usize, count: usize) -> Result<()> {
    // The determinants themselves are far outside the range of any precision.
    let exponent = |member: usize, row: usize| 60 - ((member * 7 + row) % 11) as i32;
    let factor = |member| {
        let entry = |at: usize| T::narrow(2_f64.powi(exponent(member, at % n)).into());
        (0..n * n).map(|at| if at % (n + 1) == 0 { entry(at) } else { nan() }).collect()
    };
    let exact = |member| wide(4_f64.ln() * f64::from((0..n).map(|row| exponent(member, row)).sum::<i32>()));
    for form in FORMS {
        let factors = Operand::<T, _>::matrices(handle, form, (n, n), &(0..count).map(factor).collect::<Vec<_>>())?;
        let mut logarithms = handle.upload(&vec![nan(); count + 1])?;
        log_determinant(handle, factors.view()?, logarithms.span_mut())?;
        let logarithms = logarithms.download()?;
        let tolerance = epsilon::<T>() + n as f64 * f64::EPSILON;
        assert_close(&logarithms[..count], &(0..count).map(exact).collect::<Vec<_>>(), tolerance);
        assert_same_bits(&logarithms[count..], &[nan()]);
    }
    Ok(())
}

#[test]
fn log_determinants_do_not_overflow() {
    on_every_device(|handle| {
        for (precision, n) in cases(handle).into_iter().chain([(Precision::F32, 0)]) {
            with_field!(precision, T => check_logarithms::<T>(handle, n, if n < 10 { 150 } else { 3 }))?;
        }
        Ok(())
    });
}

#[test]
fn a_singular_factor_among_many_tiny_ones_is_left_alone() {
    on_every_device(|handle| {
        let member = |index: usize, sound: [i32; 4]| numbers::<f32>(if index == 17 { [1, 1, 7, 0] } else { sound });
        let batch = |sound| (0..40).flat_map(|index| member(index, sound)).collect::<Vec<_>>();
        let mut a = handle.upload(&batch([1, 1, 7, 1]))?;
        assert_eq!(potri(handle, Lower, a.matrices_mut(2, 2)?)?.wait()?, [Failure { item: 17, pivot: 2 }]);
        assert_eq!(a.download()?, batch([2, -1, 7, 1]));
        Ok(())
    });
}
