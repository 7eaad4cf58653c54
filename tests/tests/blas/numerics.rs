//! check_numerics in its failing modes. The lines of the others are tested with the logs.

use roc_tests::*;
use rocblas_rs::{axpy, gemm, nrm2, rotm, rotmg, scal, syrk, trsm};

fn failing(handle: &Handle, more: CheckNumerics) -> Result<Handle> {
    let mut handle = Handle::on(handle.device())?;
    handle.set_check_numerics(CheckNumerics::FAIL | more);
    Ok(handle)
}

#[track_caller]
fn found(result: Result<()>) -> (Moment, &'static str, usize, Element, Abnormality) {
    match result {
        Err(Error::Abnormal(Abnormal { moment, operand, member, element, kind, .. })) => {
            (moment, operand, member, element, kind)
        }
        other => panic!("nothing abnormal was found: {other:?}"),
    }
}

#[test]
fn only_the_used_elements_of_a_long_half_batch_count() {
    on_every_device(|handle| {
        let handle = &failing(handle, CheckNumerics::OFF)?;
        let (n, count) = (
            1025,
            if is_real_gpu(handle) {
                70_000
            } else if is_emulated(handle) {
                3
            } else {
                700
            },
        );
        let (layout, length) = (Layout::vectors(n).increment(-2).stride(2 * n), 2 * n * count);
        let (mut xs, mut y) = (vec![f16::ONE; length], handle.zeros::<f16>(length)?);
        let mut with = |at: usize, value: f16| {
            let old = std::mem::replace(&mut xs[at], value);
            let x = handle.upload(&xs)?;
            xs[at] = old;
            axpy(handle, f16::ONE, x.view(layout)?, y.view_mut(layout)?)
        };
        assert_eq!(
            found(with(length - 2, f16::NAN)),
            (Moment::Input, "x", count - 1, Element::Index(0), Abnormality::NaN)
        );
        with(length - 1, f16::NAN)?;
        let large = f16::from_f32(60_000.0);
        with(0, large)?;
        assert_eq!(found(with(0, large)), (Moment::Output, "y", 0, Element::Index(n - 1), Abnormality::Infinite));
        // The call whose input failed added nothing, and the one whose output did has left its result.
        assert_eq!(y.download()?[..3], numbers::<f16>([f64::INFINITY, 0.0, 3.0]));
        Ok(())
    });
}

#[test]
fn the_first_abnormal_element_is_named() {
    on_every_device(|handle| {
        let (handle, lenient) = (&failing(handle, CheckNumerics::OFF)?, &failing(handle, CheckNumerics::ONLY_NAN_INF)?);
        each_scalar!(T => {
            let (mut random, n, count) = (Random::new(8), 150, 4);
            let subnormal = match T::PRECISION.real() {
                Precision::F16 => 6e-5,
                Precision::F32 => 1e-38,
                _ => 2e-308,
            };
            let kinds = [
                (f64::NAN, Abnormality::NaN),
                (-f64::INFINITY, Abnormality::Infinite),
                (subnormal, Abnormality::Subnormal),
            ];
            let is_tried = !is_emulated(handle) || matches!(T::PRECISION, Precision::F32 | Precision::C64);
            let tried = FORMS.into_iter().flat_map(|form| kinds.map(|kind| (form, kind))).filter(|_| is_tried);
            for (form, (value, kind)) in tried {
                let (re, im) = if T::PRECISION.is_complex() { (1.0, value) } else { (value, 0.0) };
                let abnormal = T::narrow(Complex64::new(re, im));
                let (xs, mut ys) = (vec![numbers::<T>([2; 150]); count], vec![numbers::<T>([0; 150]); count]);
                let (member, index) = (random.usize(..count - 1), [0, n - 1, random.usize(..n)][random.usize(..3)]);
                (ys[member][index], ys[count - 1][7]) = (abnormal, abnormal);
                let call = |handle| {
                    let (x, mut y) = (Operand::vectors(handle, form, n, &xs)?, Operand::vectors(handle, form, n, &ys)?);
                    let result = axpy(handle, T::narrow(1.0.into()), x.view()?, y.view_mut()?);
                    if result.is_err() {
                        assert_same_bits(&y.read()?.concat(), &ys.concat());
                    }
                    result
                };
                assert_eq!(found(call(handle)), (Moment::Input, "y", member, Element::Index(index), kind));
                assert_eq!(call(lenient).is_ok(), kind == Abnormality::Subnormal);
            }
            Ok(())
        })
    });
}

#[test]
fn the_error_reads_well() {
    let handle = &failing(&Handle::on(Device::CPU).unwrap(), CheckNumerics::OFF).unwrap();
    let error = scal(handle, 2.0, [1.0, 2.0, 3.0, f32::NAN].vectors_mut(2).unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "check_numerics: input x of rocblas_sscal_strided_batched has NaN in member 1, at element 1"
    );
}

#[test]
fn the_other_routines_on_vectors_scan_what_they_use() {
    on_every_device(|handle| {
        let (handle, first) = (&failing(handle, CheckNumerics::OFF)?, Element::Index(0));
        let (mut x, mut y) = (handle.upload(&[1.0, 3e38_f32])?, handle.upload(&[1.0, 1.0])?);
        let each = [[0.0, f32::NAN, 0.0, 0.0, f32::NAN], [-1.0, 2.0, 0.0, 0.0, 1.0]];
        let result = rotm(handle, x.vectors_mut(1)?, y.vectors_mut(1)?, &each[..]);
        assert_eq!(found(result), (Moment::Output, "x", 1, first, Abnormality::Infinite));
        let result = nrm2(handle, x.vector(), &mut 0.0);
        assert_eq!(found(result), (Moment::Input, "x", 0, Element::Index(1), Abnormality::Infinite));

        let (mut param, mut more) = (handle.upload(&[f32::NAN; 10])?, handle.upload(&[1.0; 4])?);
        let (d1, d2) = more.vectors_mut(1)?.split_at(2)?;
        let result = rotmg(handle, d1, d2, y.vectors_mut(1)?, x.vectors(1)?, param.vectors_mut(5)?);
        assert_eq!(found(result), (Moment::Input, "y1", 1, first, Abnormality::Infinite));
        Ok(())
    });
}

#[test]
fn matrices_are_scanned_without_their_padding_or_unused_triangle() {
    on_every_device(|handle| {
        let (handle, n) = (&failing(handle, CheckNumerics::OFF)?, 5);
        // Two matrices of ones, of which the second has NaN at these places.
        let with_nan = |order, places: &[(usize, usize)]| {
            let mut members = vec![vec![1.0_f32; n * n]; 2];
            places.iter().for_each(|(row, column)| members[1][row + column * n] = f32::NAN);
            Operand::padded(handle, Form::Pointers, (n, n), order, 2, &members)
        };
        let input = |operand, row, column| (Moment::Input, operand, 1, Element::Entry(row, column), Abnormality::NaN);
        for order in [Order::ColumnMajor, Order::RowMajor] {
            let (clean, above, on_diagonal) =
                (with_nan(order, &[])?, with_nan(order, &[(1, 2)])?, with_nan(order, &[(4, 4)])?);
            let solve = |triangle, diagonal, a: &Operand<_, _>| {
                trsm(handle, Side::Left, triangle, diagonal, 1.0, a.view()?, with_nan(order, &[])?.view_mut()?)
            };
            solve(Lower, Diagonal::NonUnit, &above)?;
            assert_eq!(found(solve(Upper, Diagonal::Unit, &above)), input("A", 1, 2));
            for triangle in [Lower, Upper] {
                solve(triangle, Diagonal::Unit, &on_diagonal)?;
                assert_eq!(found(solve(triangle, Diagonal::NonUnit, &on_diagonal)), input("A", 4, 4));
            }

            let mut c = with_nan(order, &[(3, 2)])?;
            syrk(handle, Upper, 1.0, clean.view()?, 0.0, c.view_mut()?)?;
            assert_eq!(found(syrk(handle, Lower, 1.0, clean.view()?, 0.0, c.view_mut()?)), input("C", 3, 2));
            assert_eq!(found(gemm(handle, 1.0, clean.view()?, above.view()?, 0.0, c.view_mut()?)), input("B", 1, 2));
            let overflow = gemm(handle, f32::MAX, clean.view()?, clean.view()?, 0.0, with_nan(order, &[])?.view_mut()?);
            assert_eq!(found(overflow), (Moment::Output, "C", 0, Element::Entry(0, 0), Abnormality::Infinite));
        }
        Ok(())
    });
}
