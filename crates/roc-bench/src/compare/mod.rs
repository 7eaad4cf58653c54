//! The `compare` command: bands of cases, against the fastest peer and the memory floor.

mod band;
mod table;

use std::io::{Write, stdout};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};
pub use band::{Band, Target};
use clap::builder::{PossibleValue, PossibleValuesParser};
use hip_common::Device;
use indicatif::{ProgressBar, ProgressStyle};
use table::Row;
pub use table::geometric_mean;

use crate::measure::{Bench, Case, Effort};
use crate::{bsr, cholesky, gtsv, level1, level3};

/// Each routine's bands.
const BANDS: &[&[Band]] = &[cholesky::BANDS, level1::BANDS, level3::BANDS, gtsv::BANDS, bsr::BANDS];

/// Enough to keep a compiler busy on each of many cores, and few enough for their operands to fit a card together.
const MOST_CHECKS_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// The bands to run [default: the CPU's, and the GPU's if there is one]
    #[arg(value_name = "BAND", value_parser = band_names())]
    bands: Vec<String>,
    /// Only the cases whose names hold all of these words, such as 'f64 n=32'; repeat it for more cases
    #[arg(long = "case", value_name = "WORDS")]
    cases: Vec<String>,
    #[command(flatten)]
    output: Output,
    /// Time nothing: check our answers, several cases at a time, which also fills the kernel cache
    #[arg(long, conflicts_with_all = ["json", "no_peers"])]
    check: bool,
}

#[derive(clap::Args)]
pub struct Output {
    /// Print a JSON object for each case, one to a line
    #[arg(long)]
    json: bool,
    /// Time only our routines and the floor
    #[arg(long)]
    no_peers: bool,
}

fn bands() -> impl Iterator<Item = &'static Band> {
    BANDS.iter().copied().flatten()
}

fn band_names() -> PossibleValuesParser {
    let groups = [PossibleValue::new("gpu").help("Every GPU band"), PossibleValue::new("cpu").help("Every CPU band")];
    let single = bands().map(|band| PossibleValue::new(band.name).help(format!("{} ({})", band.about, band.target)));
    PossibleValuesParser::new(groups.into_iter().chain(single))
}

impl Arguments {
    fn wants_band(&self, band: &Band, best: Device) -> bool {
        let group = if band.is_for_cpu() { "cpu" } else { "gpu" };
        let by_default = self.bands.is_empty() && (band.is_for_cpu() || best.is_gpu());
        by_default || self.bands.iter().any(|name| name == band.name || name == group)
    }

    fn wants_case(&self, case: &Case) -> bool {
        let has = |wanted: &str| case.name.split_whitespace().any(|word| word == wanted);
        self.cases.is_empty() || self.cases.iter().any(|words| words.split_whitespace().all(has))
    }
}

/// Cases that are listed together, and the device that they run on.
struct Job {
    name: &'static str,
    /// Their band, if they have a target.
    band: Option<&'static Band>,
    device: Device,
    cases: Vec<Case>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let best = Device::best()?;
    let job = |band: &'static Band| Job {
        name: band.name,
        band: Some(band),
        device: if band.is_for_cpu() { Device::CPU } else { best },
        cases: (band.cases)().into_iter().filter(|case| arguments.wants_case(case)).collect(),
    };
    let wanted = bands().filter(|band| arguments.wants_band(band, best));
    let mut jobs: Vec<_> = wanted.map(job).filter(|job| !job.cases.is_empty()).collect();
    ensure!(!jobs.is_empty(), "no case of these bands has all the words of {:?}", arguments.cases);
    jobs.sort_by_key(|job| !job.device.is_gpu());
    if arguments.check {
        with_progress(&jobs, |progress| Ok(check(&jobs, progress)))?;
        return Ok(writeln!(stdout(), "Every answer is right.")?);
    }
    with_progress(&jobs, |progress| time(&jobs, &arguments.output, progress))
}

/// Prints the same table for cases of no band, on the best device.
pub fn run_cases(name: &'static str, cases: Vec<Case>, output: &Output) -> Result<()> {
    let jobs = [Job { name, band: None, device: Device::best()?, cases }];
    with_progress(&jobs, |progress| time(&jobs, output, progress))
}

/// Runs `work`, which returns how many cases failed.
fn with_progress(jobs: &[Job], work: impl FnOnce(&ProgressBar) -> Result<usize>) -> Result<()> {
    let total: usize = jobs.iter().map(|job| job.cases.len()).sum();
    let style = ProgressStyle::with_template("{spinner} {pos}/{len} {elapsed} {wide_msg}")?;
    let progress = ProgressBar::new(total as u64).with_style(style);
    progress.enable_steady_tick(Duration::from_millis(500));
    let failures = work(&progress)?;
    progress.finish_and_clear();
    ensure!(failures == 0, "{failures} of {total} cases failed");
    Ok(())
}

/// Reports a case's failure, and counts it.
fn failures_in(outcome: Result<()>, progress: &ProgressBar) -> usize {
    progress.inc(1);
    outcome.inspect_err(|error| progress.suspend(|| eprintln!("error: {error:#}"))).map_or(1, |()| 0)
}

fn time(jobs: &[Job], output: &Output, progress: &ProgressBar) -> Result<usize> {
    let print = |text: String| progress.suspend(|| writeln!(stdout(), "{text}"));
    let print_table = |text: String| if output.json { Ok(()) } else { print(text) };
    let (mut failures, mut verdicts) = (0, Vec::new());
    for jobs in jobs.chunk_by(|a, b| a.device == b.device) {
        let bench = Bench::new(jobs[0].device, if output.no_peers { Effort::Ours } else { Effort::Peers })?;
        let bandwidth = bench.bandwidth()?;
        print_table(table::device_heading(jobs[0].device, bandwidth))?;
        for Job { name, band, device, cases } in jobs {
            print_table(table::heading(name, *band))?;
            let mut rows = Vec::new();
            for case in cases {
                progress.set_message(format!("{name}: {}", case.name));
                let outcome = case.measure(&bench);
                if let Ok(measurement) = &outcome {
                    let row = Row::new(name, case, *device, measurement, bandwidth);
                    print(if output.json { serde_json::to_string(&row)? } else { row.to_string() })?;
                    rows.extend(measurement.verify().is_ok().then_some(row));
                }
                failures += failures_in(outcome.and_then(|measurement| case.verify(&measurement)), progress);
            }
            verdicts.extend(band.map(|band| format!("{name:16} {}", table::verdict(band, *device, &rows))));
        }
    }
    if !verdicts.is_empty() {
        print_table(format!("\nGeometric means\n{}", verdicts.join("\n")))?;
    }
    Ok(failures)
}

fn check(jobs: &[Job], progress: &ProgressBar) -> usize {
    let queue = Mutex::new(jobs.iter().flat_map(|job| job.cases.iter().map(|case| (job.device, case))));
    let next = || queue.lock().expect("the queue cannot panic").next();
    let check_one = |(device, case): (Device, &Case)| case.verify(&case.measure(&Bench::new(device, Effort::Once)?)?);
    let work = || std::iter::from_fn(next).map(|item| failures_in(check_one(item), progress)).sum::<usize>();
    std::thread::scope(|scope| {
        let threads = rayon::current_num_threads().min(MOST_CHECKS_AT_ONCE);
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("a check panicked")).sum()
    })
}
