//! The host's time for a small call through `libroc_capi.so`, beside the same call from Rust.
//!
//! `cargo bench --workspace --bench call_cost`. The two take turns on one stream and the same operands, in bursts
//! too short to fill a GPU's queue, and each figure is the median over the bursts.

use std::env;
use std::ffi::c_void;
use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use libloading::Library;
use rocblas_rs::{axpy, gemm, prelude::*, rotm};
use rocsolver_rs::posv_with_info;

const BURST: u32 = 100;
const BURSTS: usize = 301;

const LOWER: i32 = 122;
const AS_IS: i32 = 111;

type Raw = *mut c_void;

/// Finds a C function, and gives a closure that calls it with these arguments.
macro_rules! from_c {
    ($library:expr, $name:ident($($argument:expr => $type:ty),* $(,)?)) => {{
        // SAFETY: the signature is that of the header, and the arguments are as it asks.
        let function = *unsafe { $library.get::<extern "C" fn($($type),*) -> i32>(stringify!($name)) }?;
        move || -> Result<()> {
            let status = function($($argument),*);
            ensure!(status == 0, "{} gave status {status}", stringify!($name));
            Ok(())
        }
    }};
}

fn main() -> Result<()> {
    // SAFETY: cargo has put our own library beside this program.
    let library = unsafe { Library::new(env::current_exe()?.with_file_name("libroc_capi.so")) }?;
    let (handle, mut blas) = (Handle::new()?, std::ptr::null_mut());
    let (place, stream) = (&raw mut blas, handle.stream());
    from_c!(library, rocblas_create_handle(place => *mut Raw))()?;
    from_c!(library, rocblas_set_stream(blas => Raw, stream => Raw))()?;
    println!("{:?}\n{:24}{:>12}{:>12}{:>10}", handle.device(), "call", "Rust (ns)", "C (ns)", "C / Rust");

    // Repeating any of these calls leaves its operands as they are.
    let (mut x, mut y) = (handle.zeros::<f32>(1024)?, handle.zeros::<f32>(1024)?);
    let identities: Vec<f64> = (0..10 * 8 * 8).map(|at| f64::from(at % 64 % 9 == 0)).collect();
    let (mut a, mut b, mut info) = (handle.upload(&identities)?, handle.zeros::<f64>(640)?, handle.zeros::<i32>(10)?);
    let [raw_x, raw_y, raw_a, raw_b, raw_info] =
        [x.address(), y.address(), a.address(), b.address(), info.address()].map(|address| address.pointer());
    let (alpha, rotation, one, zero) = (2.0_f32, [-1.0_f32, 1.0, 2.0, 3.0, 4.0], 1.0, 0.0);

    for n in [1, 1024] {
        compare(
            &handle,
            &format!("saxpy, n = {n}"),
            || {
                Ok(axpy(
                    &handle,
                    black_box(alpha),
                    x.span().part(0..n)?.vector(),
                    y.span_mut().part(0..n)?.vector_mut(),
                )?)
            },
            from_c!(library, rocblas_saxpy(
                blas => Raw, n as i32 => i32, &alpha => &f32, raw_x => Raw, 1 => i32, raw_y => Raw, 1 => i32,
            )),
        )?;
    }
    compare(
        &handle,
        "srotm, n = 1024",
        || Ok(rotm(&handle, x.vector_mut(), y.vector_mut(), black_box(rotation))?),
        from_c!(library, rocblas_srotm(
            blas => Raw, 1024 => i32, raw_x => Raw, 1 => i32, raw_y => Raw, 1 => i32, &rotation => &[f32; 5],
        )),
    )?;
    compare(
        &handle,
        "dgemm, 10 of n = 8",
        || Ok(gemm(&handle, one, a.matrices(8, 8)?, a.matrices(8, 8)?, zero, b.matrices_mut(8, 8)?)?),
        from_c!(library, rocblas_dgemm_strided_batched(
            blas => Raw, AS_IS => i32, AS_IS => i32, 8 => i32, 8 => i32, 8 => i32, &one => &f64,
            raw_a => Raw, 8 => i32, 64 => i64, raw_a => Raw, 8 => i32, 64 => i64,
            &zero => &f64, raw_b => Raw, 8 => i32, 64 => i64, 10 => i32,
        )),
    )?;
    compare(
        &handle,
        "dposv, 10 of n = 8",
        || Ok(posv_with_info(&handle, Lower, a.matrices_mut(8, 8)?, b.matrices_mut(8, 8)?, info.span_mut())?),
        from_c!(library, rocsolver_dposv_strided_batched(
            blas => Raw, LOWER => i32, 8 => i32, 8 => i32, raw_a => Raw, 8 => i32, 64 => i64,
            raw_b => Raw, 8 => i32, 64 => i64, raw_info => Raw, 10 => i32,
        )),
    )?;
    from_c!(library, rocblas_destroy_handle(blas => Raw))()
}

fn compare(
    handle: &Handle,
    name: &str,
    mut rust: impl FnMut() -> Result<()>,
    mut c: impl FnMut() -> Result<()>,
) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..BURSTS {
        times[0].push(burst(handle, &mut rust)?);
        times[1].push(burst(handle, &mut c)?);
    }
    let [rust, c] = times.map(|mut times| *times.select_nth_unstable_by(BURSTS / 2, f64::total_cmp).1);
    println!("{name:24}{rust:12.1}{c:12.1}{:10.3}", c / rust);
    Ok(())
}

/// The nanoseconds that the host spends on each call.
fn burst(handle: &Handle, call: &mut impl FnMut() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    (0..BURST).try_for_each(|_| call())?;
    let elapsed = start.elapsed();
    handle.synchronize()?;
    Ok(elapsed.as_secs_f64() * 1e9 / f64::from(BURST))
}
