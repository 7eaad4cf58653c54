//! dot, dotc and nrm2.

use roc_tests::*;
use rocblas_rs::{axpy, dot, dotc, nrm2, scal};

use super::cases;

/// The emulator builds each kernel that it meets, so it takes one real and one complex type.
fn is_tried<T: Scalar>(handle: &Handle) -> bool {
    !is_emulated(handle) || matches!(T::PRECISION, Precision::F64 | Precision::C32)
}

#[test]
fn sums_are_right_in_every_form_in_either_memory() {
    on_every_device(|handle| {
        each_field!(T => {
            let (mut random, zero) = (Random::new(6), wide(0.0));
            let long = [(Form::Pointers, 9001, 2, (1, -2)), (Form::Plain, 4500, 1, (1, 1))];
            let tried = cases(handle).into_iter().chain(long).filter(|_| is_tried::<T>(handle));
            for (form, n, count, (incx, incy)) in tried {
                let (xs, ys) = (random.members::<T>(count, n), random.members::<T>(count, n));
                let x = Operand::spaced(handle, form, n, incx, &xs)?;
                let y = Operand::spaced(handle, form, n, incy, &ys)?;
                let mut plain = vec![nan::<T>(); count + 1];
                let mut conjugated = handle.upload(&plain[..count])?;
                let mut norms = vec![nan::<<T as Field>::Real>(); count];
                dot(handle, x.view()?, y.view()?, &mut plain)?;
                dotc(handle, x.view()?, y.view()?, &mut conjugated)?;
                nrm2(handle, x.view()?, &mut norms)?;

                println!("{form:?}, {count} of {n}, increments {incx} and {incy}");
                assert_same_bits(&plain[count..], &[nan()]);
                let conjugated = conjugated.download()?;
                for (member, (x, y)) in xs.iter().zip(&ys).enumerate() {
                    let sum = |term: &dyn Fn(T, T) -> Wide| (0..n).fold(zero, |sum, at| sum + term(x[at], y[at]));
                    let size = magnitude(sum(&|x, y| wide(magnitude(wide(x) * wide(y)))));
                    let allowed = 2.0 * epsilon::<T>() + (n as f64).sqrt() * epsilon::<f64>();
                    assert!(magnitude(wide(plain[member]) - sum(&|x, y| wide(x) * wide(y))) <= allowed * size);
                    let expected = sum(&|x, y| wide(x.conjugate()) * wide(y));
                    assert!(magnitude(wide(conjugated[member]) - expected) <= allowed * size);
                    let norm = magnitude(sum(&|x, _| wide(x.conjugate()) * wide(x))).sqrt();
                    assert_close(&[norms[member]], &[wide(norm)], allowed);
                }
            }
            Ok(())
        })
    });
}

#[test]
fn interleaved_and_empty_members_are_summed() {
    on_every_device(|handle| {
        let (n, mut sums) = (100, vec![f64::NAN; 3]);
        let x = handle.upload(&numbers::<f64>((0..3 * n).map(|at| at as f64 % 3.0)))?;
        dot(handle, x.view(Layout::interleaved(n, 3))?, x.view(Layout::interleaved(n, 3))?, &mut sums)?;
        assert_eq!(sums, [0.0, 100.0, 400.0]);

        let (empty, mut on_device) = (x.view(Layout::vectors(0).count(2))?, handle.upload(&sums)?);
        dot(handle, empty, empty, &mut sums)?;
        nrm2(handle, empty, &mut on_device)?;
        assert_eq!([sums, on_device.download()?], [[0.0, 0.0, 400.0]; 2]);
        Ok(())
    });
}

fn norm_of<T: Field>(handle: &Handle, x: &[T]) -> Result<f64> {
    let mut norm = nan::<T::Real>();
    nrm2(handle, handle.upload(x)?.vector(), &mut norm)?;
    Ok(norm.widen().re)
}

#[test]
fn a_norm_neither_overflows_nor_underflows() {
    on_every_device(|handle| {
        // In two factors, since a power below the normal range has no reciprocal.
        let power = |exponent: i32| 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2);
        for scale in [-1074, -1030, -600, -513, -512, -302, -301, 0, 484, 485, 600, 1016].map(power) {
            assert_eq!(norm_of(handle, &[3.0 * scale, -4.0 * scale])?, 5.0 * scale);
            assert_eq!(norm_of(handle, &[3.0 * scale, -4.0 * scale].repeat(64))?, 40.0 * scale);
        }
        for scale in [-149, -100, -64, 63, 100, 120].map(power) {
            let z = Complex32::new(3.0, 4.0) * scale as f32;
            assert_eq!(norm_of(handle, &[z; 64])?, 40.0 * scale);
        }
        assert_eq!(norm_of(handle, &[1e-300, 1.0, 1e300, 0.0])?, 1e300);
        assert_eq!(norm_of(handle, &[f64::MAX, f64::MAX])?, f64::INFINITY);
        assert_eq!(norm_of(handle, &[1.0, f64::NEG_INFINITY])?, f64::INFINITY);
        for other in [1e-300, 1.0, 1e300, f64::INFINITY] {
            assert!(norm_of(handle, &[other, f64::NAN])?.is_nan());
        }
        Ok(())
    });
}

#[test]
fn a_long_sum_has_the_same_bits_on_any_number_of_threads() {
    on_real_devices(|handle| {
        let xs = Random::new(7).vector::<f64>(1_000_003);
        let device = handle.device();
        let sums = [1, 2, 3, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let (handle, mut sum) = (Handle::on(device)?, 0.0);
                let x = handle.upload(&xs)?;
                dot(&handle, x.vector(), x.vector().reversed(), &mut sum).map(|()| sum)
            })
        });
        assert!(sums.iter().all(|sum| *sum == sums[0]) && sums[0].is_ok(), "{sums:?}");
        Ok(())
    });
}

/// `y ← (y + (x · x) x) ‖x‖`, with both scalars left on the device.
fn chain(handle: &Handle, x: &Buffer<f64>, y: &mut Buffer<f64>, scalar: &mut Buffer<f64>) -> Result<()> {
    dot(handle, x.vector(), x.vector(), &mut *scalar)?;
    axpy(handle, &*scalar, x.vector(), y.vector_mut())?;
    nrm2(handle, x.vector(), &mut *scalar)?;
    scal(handle, &*scalar, y.vector_mut())
}

#[test]
fn results_on_the_device_feed_the_next_call_with_no_wait() {
    on_every_gpu(|handle| {
        let n = 6400;
        let (mut x, mut y, mut scalar) = (handle.upload(&vec![1.0; n])?, handle.zeros(n)?, handle.zeros(1)?);
        chain(handle, &x, &mut y, &mut scalar)?;
        assert_eq!(y.download()?, vec![6400.0 * 80.0; n]);
        if is_emulated(handle) {
            let counts = counted(|| chain(handle, &x, &mut y, &mut scalar))?;
            assert_eq!((counts.allocations, counts.waits, counts.copies), (0, 0, 0));
            return Ok(());
        }
        // SAFETY: the buffers outlive the graph.
        let (graph, ()) = unsafe { Graph::capture(handle, || chain(handle, &x, &mut y, &mut scalar)) }?;
        x.upload(&vec![0.5; n])?;
        y.upload(&vec![1.0; n])?;
        graph.launch();
        assert_eq!(y.download()?, vec![801.0 * 40.0; n]);
        Ok(())
    });
}
