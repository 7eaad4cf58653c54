//! The `devices` command.

use std::io::{Write, stdout};

use anyhow::Result;
use hip_common::prelude::{Device, Vendor};

pub fn run() -> Result<()> {
    let best = Device::best();
    for device in Device::list() {
        let mark = if best.as_ref().is_ok_and(|&best| best == device) { '*' } else { ' ' };
        writeln!(stdout(), "{mark} {device:7} {}", describe(device))?;
    }
    for vendor in Vendor::ALL {
        if let Err(error) = Device::of(vendor) {
            writeln!(stdout(), "  {vendor:7} {error}")?;
        }
    }
    Ok(best.map(drop)?)
}

/// A device's name and size.
pub fn describe(device: Device) -> String {
    let name = device.name();
    match device.target() {
        Some(gpu) => format!("{name}, {}, {} multiprocessors", gpu.architecture, gpu.multiprocessors),
        None => format!("{name}, {} threads", rayon::current_num_threads()),
    }
}
