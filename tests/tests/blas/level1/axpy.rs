//! axpy and scal.

use roc_tests::*;
use rocblas_rs::{axpy, scal};

use super::cases;

#[test]
fn axpy_is_right_in_every_form() {
    on_every_device(|handle| {
        each_scalar!(T => {
            let mut random = Random::new(1);
            for (form, n, count, (incx, incy)) in cases(handle) {
                let (alpha, xs, ys) = (random.scalar::<T>(), random.members::<T>(count, n), random.members(count, n));
                // Another form puts x at another alignment than y.
                let x_form = if random.u8(..3) == 0 { FORMS[random.usize(..3)] } else { form };
                let x = Operand::spaced(handle, x_form, n, incx, &xs)?;
                let mut y = Operand::spaced(handle, form, n, incy, &ys)?;
                let on_device = handle.upload(&[alpha])?;
                let given = if random.bool() { Coefficient::Value(alpha) } else { (&on_device).into() };
                axpy(handle, given, x.view()?, y.view_mut()?)?;

                println!("{x_form:?} and {form:?}, {count} of {n}, increments {incx} and {incy}");
                let sums = xs.concat().into_iter().zip(ys.concat()).map(|(x, y)| wide(alpha) * wide(x) + wide(y));
                assert_close(&y.read()?.concat(), &sums.collect::<Vec<_>>(), 2.0 * epsilon::<T>());
                assert_same_bits(&x.read()?.concat(), &xs.concat());
            }
            Ok(())
        })
    });
}

#[test]
fn scal_is_right_in_every_form() {
    on_every_device(|handle| {
        each_scalar!(T => {
            let mut random = Random::new(2);
            let is_tried = !is_emulated(handle) || matches!(T::PRECISION, Precision::F16 | Precision::C32);
            for (form, n, count, (increment, _)) in cases(handle).into_iter().filter(|_| is_tried) {
                let (alpha, xs) = (random.scalar::<T>(), random.members::<T>(count, n));
                let mut x = Operand::spaced(handle, form, n, increment, &xs)?;
                let on_device = handle.upload(&[alpha])?;
                let given = if random.bool() { Coefficient::Value(alpha) } else { (&on_device).into() };
                scal(handle, given, x.view_mut()?)?;
                let products: Vec<_> = xs.concat().into_iter().map(|x| wide(alpha) * wide(x)).collect();
                assert_close(&x.read()?.concat(), &products, 2.0 * epsilon::<T>());
            }
            Ok(())
        })
    });
}

#[test]
fn unaligned_vectors_are_right() {
    on_every_device(|handle| {
        for n in [8, 13, 2053] {
            let x = handle.upload(&numbers::<f16>((0..n + 8).map(|index| (index % 2000) as f32)))?;
            for (x_offset, y_offset) in [0, 1, 4].into_iter().flat_map(|x| (0..8).map(move |y| (x, y))) {
                let (mut y, at) = (handle.zeros::<f16>(n + 8)?, |offset| Layout::vectors(n).offset(offset).count(1));
                axpy(handle, f16::ONE, x.view(at(x_offset))?, y.view_mut(at(y_offset))?)?;
                let inside = |index: usize| index.checked_sub(y_offset).filter(|&index| index < n);
                let expected =
                    (0..n + 8).map(|index| inside(index).map_or(0.0, |index| ((index + x_offset) % 2000) as f32));
                assert_eq!(y.download()?, numbers::<f16>(expected), "offsets {x_offset} and {y_offset}");
            }
        }
        Ok(())
    });
}

#[test]
fn complex_numbers_need_only_the_alignment_of_their_parts() {
    on_every_device(|handle| {
        each_type!([Complex32, Complex64], T => {
            let parts = numbers::<<T as Field>::Real>((0..81).map(f64::from));
            let (x, y) = (handle.upload(&parts)?, handle.upload(&parts)?);
            let shifted = |buffer: &Buffer<_>| buffer.address().plus(size_of::<T>() / 2).pointer::<T>();
            // SAFETY: the last 80 parts of each buffer are 40 complex numbers.
            let (terms, mut sums) =
                unsafe { (Span::from_raw(handle, shifted(&x), 40), SpanMut::from_raw(handle, shifted(&y), 40)) };
            axpy(handle, T::from(2.0), terms.vector(), sums.vector_mut())?;
            assert_eq!(y.download()?, numbers((0..81).map(|part| f64::from(3 * part))));
            Ok(())
        })
    });
}

#[test]
fn an_input_can_be_repeated_shared_or_interleaved() {
    on_every_device(|handle| {
        let (five, mut y) = (handle.upload(&[5.0])?, handle.upload(&[1.0, 2.0, 3.0])?);
        axpy(handle, 2.0, five.view(Layout::vectors(3).increment(0).count(1))?, y.vector_mut())?;
        assert_eq!(y.download()?, [11.0, 12.0, 13.0]);

        let (x, mut y) = (handle.upload(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?, handle.zeros::<f64>(6)?);
        axpy(handle, 1.0, x.vectors(3)?, y.view_mut(Layout::interleaved(3, 2))?)?;
        assert_eq!(y.download()?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
        let first = x.view(Layout::vectors(3).count(1))?.reversed();
        axpy(handle, 10.0, first.shared(2)?, y.view_mut(Layout::interleaved(3, 2))?)?;
        assert_eq!(y.download()?, [31.0, 34.0, 22.0, 25.0, 13.0, 16.0]);
        Ok(())
    });
}

#[test]
fn a_zero_alpha_touches_nothing() {
    on_every_device(|handle| {
        let (x, zero) = (handle.upload(&[f32::NAN; 8])?, handle.zeros::<f32>(1)?);
        let ys = [-0.0, nan(), 1.0, 2.0, 3.0, 4.0, 5.0, f32::INFINITY];
        let mut y = handle.upload(&ys)?;
        axpy(handle, 0.0, x.vector(), y.vector_mut())?;
        axpy(handle, &zero, x.vector(), y.vector_mut())?;
        assert_same_bits(&y.download()?, &ys);
        Ok(())
    });
}

#[test]
fn half_precision_rounds_once_and_keeps_subnormal_numbers() {
    on_every_device(|handle| {
        let (tiny, above_one) = (f64::from(f16::MIN_POSITIVE_SUBNORMAL), 1.0 + epsilon::<f16>());
        let x = handle.upload(&numbers::<f16>([1.0 - epsilon::<f16>() / 2.0, 3.0 * tiny, 60_000.0]))?;
        let mut y = handle.upload(&numbers::<f16>([-1.0, tiny, 60_000.0]))?;
        axpy(handle, f16::from_f64(above_one), x.vector(), y.vector_mut())?;
        assert_eq!(y.download()?, numbers::<f16>([2_f64.powi(-11) - 2_f64.powi(-21), 4.0 * tiny, f64::INFINITY]));
        Ok(())
    });
}

#[test]
fn a_warm_call_is_one_launch() {
    on_emulators(|handle| {
        let (x, mut y, alpha) = (handle.zeros::<f32>(64)?, handle.zeros(64)?, handle.upload(&[2.0])?);
        let mut call = || axpy(handle, &alpha, x.vectors(8)?, y.vectors_mut(8)?);
        call()?;
        let counts = counted(call)?;
        assert_eq!((counts.launches, counts.allocations, counts.waits, counts.copies), (1, 0, 0, 0));
        Ok(())
    });
}
