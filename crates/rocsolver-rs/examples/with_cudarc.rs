//! Solves in memory and on a stream that belong to cudarc, with no copy and no second context. Needs an NVIDIA card.
//!
//! `cargo run --release -p rocsolver-rs --example with_cudarc`

use cudarc::driver::{CudaContext, DevicePtrMut};
use rocsolver_rs::{posv, prelude::*};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Asking first gives an error where there is no driver, which would make cudarc panic.
    let mut handle = Handle::on("cuda:0".parse()?)?;
    // Both libraries use the card's primary context.
    let stream = CudaContext::new(0)?.new_stream()?;
    // SAFETY: the stream is of that context, the handle has queued nothing, and it is not used after the stream is gone.
    unsafe { handle.set_stream(stream.cu_stream().cast()) };

    let mut a = stream.clone_htod(&[4.0_f64, 2.0, 2.0, 10.0])?;
    let mut b = stream.clone_htod(&[8.0_f64, 22.0])?;
    {
        let ((a, _a_in_use), (b, _b_in_use)) = (a.device_ptr_mut(&stream), b.device_ptr_mut(&stream));
        // SAFETY: the guards hold both buffers exclusively, and order cudarc's later work on them after ours.
        let (mut a, mut b) =
            unsafe { (SpanMut::from_raw(&handle, a as *mut f64, 4), SpanMut::from_raw(&handle, b as *mut f64, 2)) };
        posv(&handle, Lower, a.matrices_mut(2, 2)?, b.matrices_mut(2, 1)?)?.check()?;
    }

    let x = stream.clone_dtoh(&b)?;
    println!("x = {x:?}");
    assert!((x[0] - 1.0).abs() < 1e-14 && (x[1] - 2.0).abs() < 1e-14, "the solution is wrong");
    Ok(())
}
