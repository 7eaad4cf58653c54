//! The `sweep` command: random shapes that nobody tuned for, checked and ranked with the worst first.

mod shapes;

use std::io::{Write, stderr, stdout};

use anyhow::{Result, ensure};
use hip_common::Device;
use indicatif::ProgressBar;

use crate::devices;
use crate::measure::{Bench, Effort};
use crate::replay::log::parse;

#[derive(clap::Args)]
pub struct Arguments {
    /// The same seed gives the same shapes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many shapes to try
    #[arg(long, default_value_t = 100)]
    shapes: usize,
    /// How many of the worst to list
    #[arg(long, default_value_t = 10)]
    worst: usize,
}

struct Row {
    flags: String,
    ours_us: f64,
    peer_us: Option<f64>,
    floor_us: f64,
}

impl Row {
    /// Our speed beside the peer's, or beside the floor's where there is no peer.
    fn standing(&self) -> f64 {
        self.peer_us.unwrap_or(self.floor_us) / self.ours_us
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let device = Device::best()?;
    let bench = Bench::new(device, Effort::Peers)?;
    let bandwidth = bench.bandwidth()?;
    let measure = |flags: &str| -> Result<Row> {
        let case = parse(&format!("roc-bench {flags}"))?.job()?.case;
        let measurement = case.measure(&bench)?;
        case.verify(&measurement)?;
        let (ours_us, peer_us) = (measurement.ours.us, measurement.peer.map(|(_, timing)| timing.us));
        Ok(Row { flags: flags.into(), ours_us, peer_us, floor_us: measurement.bytes as f64 / bandwidth })
    };

    let (progress, mut rows) = (ProgressBar::new(arguments.shapes as u64), Vec::new());
    for flags in progress.wrap_iter(shapes::random(arguments.seed, device.is_gpu()).take(arguments.shapes)) {
        match measure(&flags) {
            Ok(row) => rows.push(row),
            Err(error) => progress.suspend(|| writeln!(stderr(), "error: {flags}: {error:#}"))?,
        }
    }
    progress.finish_and_clear();

    // A small call is far from the floor whoever makes it, so the shapes with no peer come after the others.
    rows.sort_by(|a, b| a.peer_us.is_none().cmp(&b.peer_us.is_none()).then(a.standing().total_cmp(&b.standing())));
    let (with_peers, mut out) = (rows.iter().filter(|row| row.peer_us.is_some()), stdout().lock());
    let (compared, slower) = (with_peers.clone().count(), with_peers.filter(|row| row.standing() < 1.0).count());
    writeln!(out, "Device: {device} ({})", devices::describe(device))?;
    writeln!(out, "{} shapes were right. Of the {compared} with a peer, {slower} are slower than it.\n", rows.len())?;
    writeln!(out, "{:>10} {:>7} {:>6}  flags for roc-bench", "ours µs", "× peer", "floor")?;
    for row @ Row { flags, ours_us, floor_us, .. } in rows.iter().take(arguments.worst) {
        let speed = row.peer_us.map_or("-".into(), |_| format!("{:.2}", row.standing()));
        writeln!(out, "{ours_us:10.2} {speed:>7} {:5.0}%  {flags}", 100.0 * floor_us / ours_us)?;
    }
    ensure!(rows.len() == arguments.shapes, "{} of {} shapes failed", arguments.shapes - rows.len(), arguments.shapes);
    Ok(())
}
