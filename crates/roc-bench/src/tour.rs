//! The default command: each routine once, on the best device.

use std::io::{Write, stdout};

use anyhow::Result;
use hip_common::Device;

use crate::measure::{Bench, Case, Effort};
use crate::{bsr, cholesky, devices, gtsv, level1, level3};

/// Each routine's stops. Together they should take about a second, on a CPU too.
const STOPS: &[fn() -> Vec<Case>] = &[cholesky::tour, level1::tour, level3::tour, gtsv::tour, bsr::tour];

pub fn run() -> Result<()> {
    let device = Device::best()?;
    let bench = Bench::new(device, Effort::Ours)?;
    writeln!(stdout(), "Device: {device} ({})\n", devices::describe(device))?;
    writeln!(stdout(), "{:52} {:>12} {:>9}", "problem", "time (µs)", "residual")?;
    for case in STOPS.iter().flat_map(|stops| stops()) {
        let measurement = case.measure(&bench)?;
        writeln!(stdout(), "{:52} {:12.1} {:9.1e}", case.name, measurement.ours.us, measurement.ours.error)?;
        case.verify(&measurement)?;
    }
    Ok(writeln!(stdout(), "\nEvery answer is right. `roc-bench compare` times the peers too.")?)
}
