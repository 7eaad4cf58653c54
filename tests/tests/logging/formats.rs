//! Every layer's lines, for each routine and form.

use hip_common::call::Call;
use hip_common::logging::{Description, Library, Value, Width};
use hip_common::raw::{Address, Choice, Origin, RawCoefficient, RawMatrices, RawVectors};
use roc_tests::*;
use rocblas_rs::raw::Axpy;
use rocblas_rs::{adjoint, axpy, dot, dotc, gemm, herk, nrm2, rotm, rotmg, scal, syrk, trsm};
use rocsolver_rs::raw::{Cholesky, Routine};
use rocsolver_rs::{posv, potrf, potri, potrs};

/// Makes operands of one form.
struct Maker<'a> {
    handle: &'a Handle,
    form: Form,
    count: usize,
}

impl Maker<'_> {
    fn vectors<T: Scalar>(&self, n: usize, increment: isize) -> Result<Operand<T, Line>> {
        Operand::spaced(self.handle, self.form, n, increment, &vec![numbers(vec![1; n]); self.count])
    }

    /// With ones on the diagonal, so that every routine accepts them.
    fn matrices<T: Scalar>(&self, rows: usize, columns: usize) -> Result<Operand<T, Rectangle>> {
        let member = numbers((0..rows * columns).map(|at| u8::from(at % rows == at / rows)));
        Operand::matrices(self.handle, self.form, (rows, columns), &vec![member; self.count])
    }
}

#[track_caller]
fn assert_logs(name: &str, calls: impl Fn(&Handle, Maker) -> Result<()>) {
    let in_each_form = |handle: &Handle| {
        let maker = |form| Maker { handle, form, count: if form == Form::Plain { 1 } else { 3 } };
        FORMS.into_iter().try_for_each(|form| calls(handle, maker(form)))
    };
    insta::assert_snapshot!(name, Log::of(Device::CPU, 1, in_each_form).unwrap());
}

#[test]
fn routines_on_vectors() {
    assert_logs("axpy", |handle, make| {
        each_scalar!(T => {
            let alpha = T::narrow(Complex64::new(0.5, -2.0));
            axpy(handle, alpha, make.vectors(12, 1)?.view()?, make.vectors(12, -1)?.view_mut()?)
        })
    });
    assert_logs("rotm", |handle, make| {
        let (mut x, mut y, param) = (make.vectors::<f64>(9, 1)?, make.vectors(9, 2)?, make.vectors(5, 1)?);
        (0..2).try_for_each(|_| rotm(handle, x.view_mut()?, y.view_mut()?, param.view()?))
    });
    assert_logs("rotmg", |handle, make| {
        let [d1, d2, x1, y1, param] =
            [(1, 1), (1, 2), (1, 3), (1, 4), (5, 1)].map(|(n, step)| make.vectors::<f32>(n, step));
        rotmg(handle, d1?.view_mut()?, d2?.view_mut()?, x1?.view_mut()?, y1?.view()?, param?.view_mut()?)
    });
    assert_logs("scal_dot_nrm2", |handle, make| {
        each_type!([f32, Complex64], T => {
            let (mut x, y) = (make.vectors::<T>(4, 2)?, make.vectors(4, 1)?);
            scal(handle, T::from(1e-7), x.view_mut()?)?;
            dot(handle, x.view()?, y.view()?, &mut handle.zeros(3)?)?;
            dotc(handle, x.view()?, y.view()?, &mut handle.zeros(3)?)?;
            nrm2(handle, x.view()?, &mut handle.zeros(3)?)
        })
    });
}

#[test]
fn routines_on_matrices() {
    assert_logs("gemm", |handle, make| {
        let (a, b, mut c) = (make.matrices(2, 4)?, make.matrices(3, 4)?, make.matrices(2, 3)?);
        gemm(handle, Complex32::new(1.0, 3.0), a.view()?, adjoint(b.view()?), -Complex32::ONE, c.view_mut()?)
    });
    assert_logs("syrk_herk", |handle, make| {
        syrk(handle, Lower, 2.5, make.matrices::<f32>(3, 2)?.view()?, 0.0, make.matrices(3, 3)?.view_mut()?)?;
        let (a, alpha) = (make.matrices::<Complex64>(2, 3)?, handle.upload(&[0.25])?);
        herk(handle, Upper, &alpha, adjoint(a.view()?), 1.0, make.matrices(3, 3)?.view_mut()?)
    });
    assert_logs("trsm", |handle, make| {
        let (a, mut b) = (make.matrices::<f64>(3, 3)?, make.matrices(2, 3)?);
        trsm(handle, Side::Right, Upper, Diagonal::Unit, 1234567.0, a.view()?, b.view_mut()?)
    });
    assert_logs("cholesky", |handle, make| {
        potrf(handle, Upper, make.matrices::<Complex32>(5, 5)?.view_mut()?)?.check()?;
        potrs(handle, Lower, make.matrices::<f32>(5, 5)?.view()?, make.matrices(5, 2)?.view_mut()?)?;
        posv(handle, Lower, make.matrices::<f64>(6, 6)?.view_mut()?, make.matrices(6, 2)?.view_mut()?)?.check()?;
        potri(handle, Upper, make.matrices::<Complex64>(4, 4)?.view_mut()?)?.check()
    });
}

#[test]
fn layouts_that_only_rust_has_add_flags() -> Result<()> {
    insta::assert_snapshot!(Log::of(Device::CPU, 1, |handle| {
        let make = |form| Maker { handle, form, count: 2 };
        let (mut strided, mut table) = (make(Form::Strided).vectors(4, 1)?, make(Form::Pointers).vectors(4, 1)?);
        axpy(handle, 1.0, strided.view()?, table.view_mut()?)?;
        rotm(handle, table.view_mut()?, strided.view_mut()?, [1.0; 5])?;
        let (a, mut b) = (make(Form::Strided).matrices::<f32>(3, 3)?, make(Form::Pointers).matrices(1, 3)?);
        potrs(handle, Lower, a.view()?, b.view_mut()?.transposed())
    })?);
    Ok(())
}

#[test]
fn calls_that_only_c_can_make_are_logged_too() -> Result<()> {
    let (log, mut handle) = (Log::default(), Handle::on(Device::CPU)?);
    let profile = Profile::new(log.sink());
    handle.set_logging(Logging::off().trace(log.sink()).bench(log.sink()).profile(&profile));
    let null = RawVectors { origin: Origin::plain(Address::NULL), increment: 0 };
    let axpy = Axpy { precision: Precision::C32, n: -1, alpha: RawCoefficient::Null, x: null, y: null, count: 1 };
    let matrices = RawMatrices::column_major(null.origin, 0);
    let potrf = |uplo| Cholesky::new(Routine::Potrf, Precision::F64, uplo, 0, matrices, 0);
    // SAFETY: each call is refused or empty.
    unsafe {
        handle.run(&axpy)?;
        handle.run_as(&axpy, Width::Wide)?;
        handle.workspace_for(|| handle.run(&axpy).and(handle.run(&potrf(Lower.into()))))?;
        handle.run_as(&potrf(Upper.into()), Width::Wide)?;
        assert!(handle.run(&potrf(Choice::Invalid(123))).is_err());
        handle.set_atomics_allowed(false);
        assert!(handle.run(&Axpy { n: 1 << 40, precision: Precision::F16, ..axpy }).is_err());
    }
    handle.trace_function(Library::Sparse, "set_stream", &[Address::NULL.into()]);
    handle.trace_function(Library::Blas, "set_pointer_mode", &[Value::Integer(1)]);
    profile.write();
    insta::assert_snapshot!(redacted(&log.text()));
    Ok(())
}

#[test]
fn a_scalar_on_the_device_is_shown_by_value() {
    on_every_device(|handle| {
        let log = Log::of(handle.device(), 1, |handle| {
            axpy(
                handle,
                &handle.upload(&[f16::from_f32(0.1)])?,
                handle.zeros(8)?.vector(),
                handle.zeros(8)?.vector_mut(),
            )
        })?;
        assert!(log.contains("rocblas_haxpy,8,0.0999756,0x…,1,0x…,1,atomics_allowed\n"), "{log}");
        assert!(log.contains("-f axpy -r f16_r -n 8 --alpha 0.0999756 --incx 1 --incy 1\n"), "{log}");
        Ok(())
    });
}

#[test]
fn kernels_are_stages_if_asked_for() {
    on_every_gpu(|handle| {
        let lines = |logging: Logging| {
            let (log, mut handle) = (Log::default(), Handle::on(handle.device())?);
            handle.set_logging(logging.trace(log.sink()).profile(&Profile::new(log.sink())));
            potrf(&handle, Lower, handle.upload(&[4.0_f32])?.matrices_mut(1, 1)?)?.check()?;
            handle.write_profile();
            let text = log.text();
            Ok((text.lines().filter(|line| line.contains("<float")).count(), text.contains("in nested functions")))
        };
        assert_eq!(lines(Logging::off().levels(2))?, (0, false));
        assert_eq!(lines(Logging::off().kernels())?, (0, true));
        assert_eq!(lines(Logging::off().levels(2).kernels())?, (2, true));
        Ok(())
    });
}

#[test]
fn nothing_is_described_while_logging_is_off() -> Result<()> {
    struct Shy;
    impl Call for Shy {
        fn describe(&self) -> Option<Description> {
            panic!("the call was described")
        }
        unsafe fn check(&self, _: &Handle) -> Result<hip_common::call::Work> {
            Ok(hip_common::call::Work::Needed)
        }
        unsafe fn execute(&self, handle: &Handle, _: hip_common::call::Scratch<'_>) -> Result<()> {
            handle.log_stage(|| panic!("the stage was described"), || Ok(()))
        }
    }
    // SAFETY: the call has no operands.
    unsafe { Handle::on(Device::CPU)?.run(&Shy) }
}
