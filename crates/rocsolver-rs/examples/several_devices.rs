//! One batch in host memory, split among all the devices, with a thread and a handle for each.
//!
//! `cargo run --release -p rocsolver-rs --example several_devices`

use std::thread;

use rocsolver_rs::{posv, prelude::*};

const N: usize = 16;
const COUNT: usize = 1000;

fn solve_on(device: Device, a: MatricesMut<f64>, b: MatricesMut<f64>) -> Result<()> {
    let handle = Handle::on(device)?;
    let (mut a, mut b) = (handle.stage_batch_mut(a)?, handle.stage_batch_mut(b)?);
    posv(&handle, Lower, a.view_mut(), b.view_mut())?.check()?;
    println!("{device:?} solved {} systems", b.view().count());
    b.finish()
}

fn main() -> Result<()> {
    // System m has min(i, j) in A and m times its last column in b, so its solution is (0, ..., 0, m).
    let mut a: Vec<f64> = (0..COUNT * N * N).map(|at| (1 + (at % N).min(at / N % N)) as f64).collect();
    let mut b: Vec<f64> = (0..COUNT * N).map(|at| (at / N * (1 + at % N)) as f64).collect();

    let devices = Device::list();
    let (mut a_left, mut b_left) = (a.matrices_mut(N, N)?, b.matrices_mut(N, 1)?);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for (index, &device) in devices.iter().enumerate() {
            let share = a_left.count() / (devices.len() - index);
            let (a_share, b_share);
            ((a_share, a_left), (b_share, b_left)) = (a_left.split_at(share)?, b_left.split_at(share)?);
            workers.push(scope.spawn(move || solve_on(device, a_share, b_share)));
        }
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;

    let exact = |at: usize| if at % N == N - 1 { (at / N) as f64 } else { 0.0 };
    assert!(b.iter().enumerate().all(|(at, x)| (x - exact(at)).abs() < 1e-9), "a solution is wrong");
    println!("All {COUNT} solutions are right.");
    Ok(())
}
