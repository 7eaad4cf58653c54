//! What is refused, what returns at once, and what only a raw call can say.

use hip_common::call::Call;
use hip_common::raw::{Address, Origin, RawCoefficient, RawVectors};
use roc_tests::*;
use rocblas_rs::raw::{Axpy, Rotm, Rotmg};
use rocblas_rs::{axpy, dot, rotm, rotmg};

const NULL: RawVectors =
    RawVectors { origin: Origin { address: Address::NULL, stride: 0, offset: 0, form: Form::Plain }, increment: 1 };

fn raw(buffer: &Buffer<f64>, increment: i64, stride: i64) -> RawVectors {
    RawVectors { origin: Origin::strided(buffer.address(), stride), increment }
}

fn run(handle: &Handle, call: &impl Call) -> Result<()> {
    // SAFETY: each call here is refused, is empty, or has operands of its size.
    unsafe { handle.run(call) }
}

fn null(argument: &'static str) -> Result<()> {
    Err(Error::NullPointer { argument })
}

#[test]
fn mismatches_are_named_and_change_nothing() {
    on_every_device(|handle| {
        let (mut x, mut y, mut one) = (handle.upload(&[1.0; 10])?, handle.upload(&[2.0; 6])?, handle.zeros(1)?);
        assert_refused(axpy(handle, 1.0, x.vector(), y.vector_mut()), &["x has 10 elements", "y has 6"]);
        assert_refused(axpy(handle, 1.0, x.vectors(2)?, y.vectors_mut(2)?), &["x has 5 members", "y has 3"]);
        assert_refused(dot(handle, y.vectors(2)?, y.vectors(2)?, &mut 0.0), &["results needs 3", "has 1"]);
        assert_refused(dot(handle, y.vectors(2)?, y.vectors(2)?, &mut one), &["results", "3", "1"]);
        assert_refused(y.view_mut(Layout::vectors(3).increment(0)).map(drop), &["overlap"]);

        let (param, mut z) = (handle.zeros::<f64>(10)?, handle.upload(&[2.0; 6])?);
        let mut rotate = |h| rotm(handle, y.vectors_mut(2)?, z.vectors_mut(2)?, h);
        assert_refused(rotate(param.vectors(5)?), &["x has 3 members", "param has 2"]);
        assert_refused(rotate(param.vectors(2)?), &["param has 2 elements", "5"]);
        assert_refused(rotate(param.vectors(5)?.reversed()), &["increment of -1 in param"]);
        let (d1, d2) = y.vectors_mut(1)?.split_at(3)?;
        let (x1, y1) = z.vectors_mut(1)?.split_at(3)?;
        assert_refused(rotmg(handle, d1, d2, x1, y1.as_input(), x.vectors_mut(5)?), &["3 members", "param has 2"]);
        assert_eq!([x.download()?, y.download()?, z.download()?], [vec![1.0; 10], vec![2.0; 6], vec![2.0; 6]]);
        Ok(())
    });
}

#[test]
fn axpy_checks_in_order() {
    on_every_device(|handle| {
        let (zero, two) = (handle.upload(&[0.0])?, handle.upload(&[2.0])?);
        let call = Axpy { precision: Precision::F64, n: 1, alpha: RawCoefficient::Null, x: NULL, y: NULL, count: 1 };
        for (n, count) in [(0, 1), (-1, 1), (1, 0), (1, -1)] {
            run(handle, &Axpy { n, count, ..call })?;
        }
        assert_eq!(run(handle, &call), null("alpha"));
        for alpha in [RawCoefficient::Value(0.0.into()), RawCoefficient::Device(zero.address())] {
            run(handle, &Axpy { alpha, ..call })?;
        }
        for alpha in [RawCoefficient::Value(2.0.into()), RawCoefficient::Device(two.address())] {
            assert_eq!(run(handle, &Axpy { alpha, ..call }), null("x"));
            assert_eq!(run(handle, &Axpy { alpha, x: raw(&two, 1, 0), ..call }), null("y"));
        }
        assert_eq!(handle.workspace_for(|| run(handle, &call))?, 0);
        Ok(())
    });
}

#[test]
fn rotm_checks_in_order() {
    on_every_device(|handle| {
        let identity = [-2.0; 10];
        let (first, on_device) = (Address::of(&identity), handle.upload(&identity)?);
        let call = Rotm {
            precision: Precision::F64,
            n: 1,
            x: NULL,
            y: NULL,
            param: NULL.origin,
            param_on_host: true,
            count: 1,
        };
        for (n, count) in [(0, 1), (-1, 1), (1, 0), (1, -1)] {
            run(handle, &Rotm { n, count, ..call })?;
        }
        assert_eq!(run(handle, &call), null("param"));
        run(handle, &Rotm { param: Origin::plain(first), ..call })?;
        run(handle, &Rotm { param: Origin::strided(first, 0), count: 2, ..call })?;
        for param in [Origin::strided(first, 5), Origin::pointers(Address::of(&first))] {
            assert_eq!(run(handle, &Rotm { param, ..call }), null("x"));
        }
        let call = Rotm { param: Origin::plain(on_device.address()), param_on_host: false, ..call };
        assert_eq!(run(handle, &Rotm { x: raw(&on_device, 1, 0), ..call }), null("y"));
        Ok(())
    });
}

#[test]
fn rotations_are_made_and_taken_through_pointers_on_the_host() {
    on_every_device(|handle| {
        let mut members =
            [[5.0, 5.0, 2.0, 1.0, 9.0, 9.0, 9.0, 9.0, 9.0], [5.0, 5.0, 1.0, 2.0, 9.0, 9.0, 9.0, 9.0, 9.0]];
        let starts = members.each_mut().map(|member| Address::of(member.as_mut_ptr()));
        let [d1, d2, x1, y1, param] =
            [0, 1, 2, 3, 4].map(|offset| Origin { offset, ..Origin::pointers(Address::of(&starts)) });
        let call = Rotmg { precision: Precision::F64, d1, d2, x1, y1, param, on_host: true, count: 2 };
        run(handle, &Rotmg { d1: NULL.origin, count: -1, ..call })?;
        assert_eq!(run(handle, &Rotmg { y1: NULL.origin, ..call }), null("y1"));
        run(handle, &call)?;
        assert_eq!(members[1], [4.0, 4.0, 2.5, 2.0, 1.0, 0.5, 9.0, 9.0, 0.5]);

        let (x, y) = (handle.upload(&[2.0, 1.0])?, handle.upload(&[1.0, 2.0])?);
        let (precision, param_on_host) = (Precision::F64, true);
        run(handle, &Rotm { precision, n: 1, x: raw(&x, 1, 1), y: raw(&y, 1, 1), param, param_on_host, count: 2 })?;
        assert_eq!([x.download()?, y.download()?], [[2.5, 2.5], [0.0, 0.0]]);
        Ok(())
    });
}

#[test]
fn an_output_with_no_increment_takes_its_terms_in_order() {
    on_every_device(|handle| {
        let (precision, alpha) = (Precision::F64, RawCoefficient::Value(2.0.into()));
        let (x, y) = (handle.upload(&[5.0])?, handle.upload(&[1.0, 2.0, 3.0])?);
        run(handle, &Axpy { precision, n: 3, alpha, x: raw(&x, 0, 0), y: raw(&y, 0, 0), count: 1 })?;
        assert_eq!(y.download()?, [31.0, 2.0, 3.0]);
        let n = if is_emulated(handle) { 1000 } else { 200_000 };
        run(handle, &Axpy { precision, n, alpha, x: raw(&x, 0, 0), y: raw(&y, 0, 1), count: 3 })?;
        assert_eq!(y.download()?, [31.0, 2.0, 3.0].map(|y| y + 10.0 * n as f64));

        // Exchanging x with each element of y, from the last, moves y down by one.
        let (y, exchange) = (handle.upload(&[1.0, 2.0, 3.0])?, [-1.0, 0.0, 1.0, 1.0, 0.0]);
        let (param, param_on_host) = (Origin::plain(Address::of(&exchange)), true);
        run(handle, &Rotm { precision, n: 3, x: raw(&x, 0, 0), y: raw(&y, -1, 0), param, param_on_host, count: 1 })?;
        assert_eq!([x.download()?, y.download()?].concat(), [1.0, 2.0, 3.0, 5.0]);
        Ok(())
    });
}

#[test]
fn a_stride_may_be_negative_and_x_may_be_y() {
    on_every_device(|handle| {
        let (precision, alpha) = (Precision::F64, RawCoefficient::Value(1.0.into()));
        let (x, y) = (handle.upload(&[1.0, 2.0, 3.0, 4.0])?, handle.zeros(4)?);
        let backwards = RawVectors { origin: Origin::strided(y.address().plus(16), -2), increment: 1 };
        run(handle, &Axpy { precision, n: 2, alpha, x: raw(&x, 1, 2), y: backwards, count: 2 })?;
        run(handle, &Axpy { precision, n: 4, alpha, x: raw(&y, 1, 0), y: raw(&y, 1, 0), count: 1 })?;
        assert_eq!(y.download()?, [6.0, 8.0, 2.0, 4.0]);
        Ok(())
    });
}
