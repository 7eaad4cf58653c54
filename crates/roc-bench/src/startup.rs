//! The `startup` command: how long a new process waits for its first answer.

use std::io::{Write, stdout};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use hip_common::{Device, Precision};
use rocsolver_rs::raw::Routine;

use crate::cholesky::Problem;
use crate::measure::{Bench, Effort};

#[derive(clap::Args)]
pub struct Arguments {
    /// The orders of the f64 systems to solve, each in processes of its own
    #[arg(default_values_t = [4, 32, 64, 256, 2048])]
    orders: Vec<usize>,
    /// Solve the first order here, and print the microseconds to open the device and to answer
    #[arg(long, hide = true)]
    child: bool,
}

/// The batch holds about this many elements, so that the solve itself takes little of the time.
const ELEMENTS: usize = 1 << 22;

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.child {
        return first_answer(arguments.orders[0]);
    }
    writeln!(stdout(), "Milliseconds to open the device, and from the first call of posv to its answer.\n")?;
    writeln!(stdout(), "{:>6} {:>10} {:>12} {:>12}", "n", "device", "empty cache", "warm cache")?;
    for &n in &arguments.orders {
        let cache = tempfile::tempdir()?;
        let [_, cold] = in_new_process(n, cache.path())?;
        let [device, warm] = in_new_process(n, cache.path())?;
        writeln!(stdout(), "{n:6} {:10.1} {:12.1} {:12.1}", device / 1e3, cold / 1e3, warm / 1e3)?;
    }
    Ok(())
}

fn in_new_process(n: usize, cache: &Path) -> Result<[f64; 2]> {
    let mut child = Command::new(std::env::current_exe()?);
    child.args(["startup", "--child", &n.to_string()]).stderr(Stdio::inherit());
    // CUDA has a cache of its own, which would flatter the cold run.
    let output = child.env("ROC_RS_CACHE_DIR", cache).env("CUDA_CACHE_DISABLE", "1").output()?;
    ensure!(output.status.success(), "the process for n = {n} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn first_answer(n: usize) -> Result<()> {
    let start = Instant::now();
    let bench = Bench::new(Device::best()?, Effort::Once)?;
    let opening_us = start.elapsed().as_secs_f64() * 1e6;
    let count = ELEMENTS.div_ceil(n.saturating_mul(n).max(1));
    let measurement = Problem::new(Routine::Posv, Precision::F64, n, count).measure(&bench)?;
    measurement.verify()?;
    Ok(serde_json::to_writer(stdout(), &[opening_us, measurement.ours.us])?)
}
