//! Bad input, and the order of the checks that C's callers see.

use hip_common::call::Call;
use hip_common::raw::{Address, Choice, Origin, RawCoefficient, RawMatrices};
use roc_tests::*;
use rocblas_rs::raw::{Gemm, Symmetry, Syrk, Trsm};
use rocblas_rs::{adjoint, gemm, herk, syrk, trsm};

#[test]
fn bad_input_is_named_and_changes_nothing() {
    on_every_device(|handle| {
        let (given, one) = ([Complex32::new(4.0, 1.0); 36], Complex32::ONE);
        let (a, mut c) = (handle.upload(&given)?, handle.upload(&given)?);
        let (square, wide) = (a.matrices(3, 3)?, a.matrices(3, 4)?);
        assert_refused(gemm(handle, one, wide, square, one, c.matrices_mut(3, 3)?), &["a row of A has 4 elements"]);
        assert_refused(
            gemm(handle, one, adjoint(wide), square, one, c.matrices_mut(3, 3)?),
            &["A has 4 rows, but C has 3"],
        );
        assert_refused(gemm(handle, one, square, wide, one, c.matrices_mut(3, 4)?), &["A has 4 members, but B has 3"]);
        assert_refused(syrk(handle, Lower, one, wide, one, c.matrices_mut(3, 4)?), &["C must be square"]);
        assert_refused(syrk(handle, Lower, one, adjoint(square), one, c.matrices_mut(3, 3)?), &["transA cannot be"]);
        let transposed = (Operation::Transpose, square);
        assert_refused(herk(handle, Lower, 1.0, transposed, 1.0, c.matrices_mut(3, 3)?), &["transA cannot be"]);
        let mut solve = |side, a| trsm(handle, side, Upper, Diagonal::Unit, one, a, c.matrices_mut(3, 4)?);
        assert_refused(solve(Side::Left, wide), &["A must be square"]);
        assert_refused(solve(Side::Right, square), &["A has 3 columns, but B has 4"]);
        assert_eq!(c.download()?, given);
        Ok(())
    });
}

#[test]
fn empty_problems_succeed() {
    on_every_device(|handle| {
        let (a, mut c) = (handle.zeros::<f32>(0)?, handle.zeros::<f32>(0)?);
        for n in [0, 3] {
            gemm(handle, 1.0, a.matrices(n, n)?, a.matrices(n, n)?, 0.0, c.matrices_mut(n, n)?)?;
            syrk(handle, Upper, 1.0, a.matrices(n, n)?, 0.0, c.matrices_mut(n, n)?)?;
            trsm(handle, Side::Right, Lower, Diagonal::Unit, 1.0, a.matrices(n, n)?, c.matrices_mut(n, n)?)?;
        }
        Ok(())
    });
}

/// The first word of the error, which is the argument at fault, or `""` for success.
fn blamed(handle: &Handle, call: impl Call) -> String {
    // SAFETY: each call's operands are null or large enough.
    let outcome = unsafe { handle.run(&call) };
    outcome.err().map_or_else(String::new, |error| error.to_string().split(' ').next().unwrap().into())
}

fn matrices(address: Address) -> RawMatrices {
    RawMatrices::column_major(Origin::plain(address), 2)
}

/// Runs `body` with two 2 by 2 operands and the scalars 0, 1 and 2: on the host, and then on the device.
fn in_both_modes(body: impl Fn(&Handle, [RawMatrices; 2], [RawCoefficient; 3])) {
    on_every_device(|handle| {
        let (a, c, scalars) = (handle.zeros::<f32>(4)?, handle.zeros::<f32>(4)?, handle.upload(&[0_f32, 1.0, 2.0])?);
        let operands = [a.address(), c.address()].map(matrices);
        body(handle, operands, [0.0, 1.0, 2.0].map(|value| RawCoefficient::Value(value.into())));
        body(
            handle,
            operands,
            [0, 1, 2].map(|at| RawCoefficient::Device(scalars.address().plus(at * size_of::<f32>()))),
        );
        handle.synchronize()
    });
}

#[test]
fn gemm_checks_in_order() {
    in_both_modes(|handle, [a, c], [zero, one, two]| {
        let (none, null, absent) = (Operation::None.into(), matrices(Address::NULL), RawCoefficient::Null);
        let precision = Precision::F32;
        let good = Gemm {
            precision,
            trans_a: none,
            trans_b: none,
            m: 2,
            n: 2,
            k: 2,
            alpha: two,
            a,
            b: a,
            beta: two,
            c,
            count: 1,
        };
        let bare = Gemm { alpha: absent, a: null, b: null, beta: absent, c: null, ..good };
        for (call, argument) in [
            (Gemm { trans_b: Choice::Invalid(0), m: -1, ..bare }, "transB"),
            (Gemm { count: -1, m: 3, ..bare }, "batch_count"),
            (Gemm { k: 3, m: 0, ..bare }, "ldb"),
            (Gemm { trans_a: Operation::Transpose.into(), m: 3, ..bare }, "ldc"),
            (Gemm { n: 0, ..bare }, ""),
            (bare, "beta"),
            (Gemm { beta: one, k: 0, ..bare }, ""),
            (Gemm { beta: one, ..bare }, "alpha"),
            (Gemm { beta: one, alpha: zero, ..bare }, ""),
            (Gemm { beta: two, alpha: zero, ..bare }, "C"),
            (Gemm { beta: two, k: 0, c, ..bare }, ""),
            (Gemm { beta: two, alpha: zero, c, ..bare }, ""),
            (Gemm { b: null, ..good }, "B"),
        ] {
            assert_eq!(blamed(handle, call), argument, "{call:?}");
        }
    });
}

#[test]
fn syrk_checks_in_order() {
    in_both_modes(|handle, [a, c], [zero, one, two]| {
        let (null, absent, symmetry) = (matrices(Address::NULL), RawCoefficient::Null, Symmetry::Symmetric);
        let (precision, uplo, trans_a) = (Precision::F32, Lower.into(), Operation::ConjugateTranspose.into());
        let good = Syrk { symmetry, precision, uplo, trans_a, n: 2, k: 2, alpha: two, a, beta: two, c, count: 1 };
        let bare = Syrk { alpha: absent, a: null, beta: absent, c: null, ..good };
        for (call, argument) in [
            (Syrk { uplo: Choice::Invalid(123), trans_a: Choice::Invalid(0), ..bare }, "uplo"),
            (Syrk { precision: Precision::C32, n: -1, ..bare }, "transA"),
            (Syrk { k: 3, n: 0, ..bare }, "lda"),
            (Syrk { count: 0, ..bare }, ""),
            (Syrk { beta: one, ..bare }, "alpha"),
            (Syrk { beta: one, alpha: zero, ..bare }, ""),
            (Syrk { beta: two, k: 0, ..bare }, "C"),
            (Syrk { a: null, alpha: zero, ..good }, ""),
            (Syrk { a: null, ..good }, "A"),
        ] {
            assert_eq!(blamed(handle, call), argument, "{call:?}");
        }
    });
}

#[test]
fn trsm_checks_in_order() {
    in_both_modes(|handle, [a, b], [zero, _, two]| {
        let (null, precision, side, uplo) = (matrices(Address::NULL), Precision::F32, Side::Right.into(), Upper.into());
        let (trans_a, diag) = (Operation::None.into(), Diagonal::Unit.into());
        let good = Trsm { precision, side, uplo, trans_a, diag, m: 2, n: 2, alpha: two, a, b, count: 1 };
        let bare = Trsm { alpha: RawCoefficient::Null, a: null, b: null, ..good };
        for (call, argument) in [
            (Trsm { diag: Choice::Invalid(0), m: -1, ..bare }, "diag"),
            (Trsm { n: 3, m: 0, ..bare }, "lda"),
            (Trsm { m: 3, n: 0, ..bare }, "ldb"),
            (Trsm { m: 0, ..bare }, ""),
            (bare, "B"),
            (Trsm { b, ..bare }, "alpha"),
            (Trsm { a: null, ..good }, "A"),
            (Trsm { a: null, alpha: zero, ..good }, ""),
        ] {
            assert_eq!(blamed(handle, call), argument, "{call:?}");
        }
    });
}
