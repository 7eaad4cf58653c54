//! The `replay` command: a whole log, ranked by where its time goes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write, stderr, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use hip_common::Device;
use hip_common::logging::Library;
use indicatif::ProgressBar;

use super::Line;
use super::call::Settings;
use super::line::{program, quoted};
use crate::devices;
use crate::measure::{Bench, Effort};

#[derive(clap::Args)]
pub struct Arguments {
    /// What the bench layer wrote, ours or AMD's; `-` is the standard input
    file: PathBuf,
    /// The timed runs of each distinct call
    #[arg(short, long, default_value_t = 10)]
    iters: usize,
}

/// A line and its repeats.
struct Entry {
    /// The words, with one space between each two.
    command: String,
    first_number: usize,
    calls: usize,
}

/// How lines of the other layers begin, which may share the file.
const OTHER_LAYERS: &[&str] = &[
    "rocblas_",
    "rocsolver_",
    "rocsparse_",
    "- {",
    "-------",
    "ROCSOLVER LOG FILE",
    "rocSOLVER Version:",
    "rocBLAS Version:",
    "Function name:",
    "#",
];

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = arguments.file.display();
    let entries = match arguments.file.to_str() {
        Some("-") => read(io::stdin().lock()),
        _ => File::open(&arguments.file).and_then(read),
    };
    let entries = entries.with_context(|| format!("cannot read {path}"))?;
    ensure!(!entries.is_empty(), "{path} has no bench lines; ROCBLAS_LAYER=2 writes them");
    for library in Library::ALL {
        // SAFETY: there is no other thread yet. Left set, the variable would make our handle empty the log itself.
        unsafe { std::env::remove_var(format!("{}_LAYER", library.prefix().to_uppercase())) };
    }

    let mut bench = Bench::new(Device::best()?, Effort::Ours)?;
    bench.repeats = Some(arguments.iters);
    let (progress, mut timed, mut failures) = (ProgressBar::new(entries.len() as u64), Vec::new(), 0);
    for entry in &entries {
        match time(&bench, &entry.command) {
            Ok(us) => timed.push((entry, us)),
            Err(error) => {
                failures += entry.calls;
                let repeats = if entry.calls > 1 { format!(" and {} like it", entry.calls - 1) } else { String::new() };
                progress.suspend(|| writeln!(stderr(), "line {}{repeats}: {error:#}", entry.first_number))?;
            }
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    print_ranking(bench.handle.device(), timed)?;
    ensure!(failures == 0, "{failures} of the lines of {path} could not be run");
    Ok(())
}

/// The distinct lines that are not another layer's, in the order in which they first appear.
fn read(log: impl Read) -> io::Result<Vec<Entry>> {
    let log = BufReader::new(DecodeReaderBytes::new(log));
    let (mut entries, mut number, mut in_tree) = (HashMap::new(), 0, false);
    for bytes in log.split(b'\n') {
        for text in String::from_utf8_lossy(&bytes?).trim_end_matches('\r').split('\r') {
            number += 1;
            let command = text.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>().join(" ");
            // Stages can have any name, and last until an empty line.
            let is_stage = in_tree && text.starts_with(' ');
            in_tree = !command.is_empty() && (in_tree || command.starts_with("-------"));
            if !command.is_empty() && !is_stage && !OTHER_LAYERS.iter().any(|start| command.starts_with(start)) {
                entries.entry(command).or_insert((number, 0)).1 += 1;
            }
        }
    }
    let entry = |(command, (first_number, calls))| Entry { command, first_number, calls };
    let mut entries: Vec<_> = entries.into_iter().map(entry).collect();
    entries.sort_unstable_by_key(|entry| entry.first_number);
    Ok(entries)
}

/// The microseconds of the call in one line, whose answer is checked.
fn time(bench: &Bench, command: &str) -> Result<f64> {
    let job = parse(command)?.job()?;
    let measurement = job.case.measure(bench)?;
    job.case.verify(&measurement)?;
    Ok(measurement.ours.us)
}

pub fn parse(command: &str) -> Result<Line> {
    let words: Vec<_> = command.split_whitespace().collect();
    let line = match words[..] {
        [name, ref flags @ ..] if program(name).is_some() || name.ends_with("roc-bench") => {
            Line::parse(program(name), flags)?
        }
        _ => bail!("{} is not a bench command", quoted(command)),
    };
    Settings::read(&line)?;
    Ok(line)
}

fn print_ranking(device: Device, mut timed: Vec<(&Entry, f64)>) -> Result<()> {
    let total = |&(entry, us): &(&Entry, f64)| entry.calls as f64 * us;
    timed.sort_by(|a, b| total(b).total_cmp(&total(a)));
    let (sum, mut out) = (timed.iter().map(total).sum::<f64>(), stdout().lock());
    writeln!(out, "Device: {device} ({})\n", devices::describe(device))?;
    writeln!(out, "{:>12} {:>6} {:>9} {:>12} {:>7}  call", "total (µs)", "share", "calls", "each (µs)", "line")?;
    for row @ (Entry { command, first_number, calls }, us) in &timed {
        let (total, flags) = (total(row), command.split_once(' ').map_or("", |(_program, flags)| flags));
        let (share, flags) = (100.0 * total / sum.max(f64::MIN_POSITIVE), flags.escape_debug());
        writeln!(out, "{total:12.1} {share:5.1}% {calls:9} {us:12.2} {first_number:7}  {flags}")?;
    }
    let calls: usize = timed.iter().map(|(entry, _)| entry.calls).sum();
    Ok(writeln!(out, "{:12.1} {:6} {calls:9}", sum.abs(), "")?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_log_saved_as_utf_16_reads_like_any_other() {
        let text = "\u{feff}./rocblas-bench -f axpy\r\n./rocblas-bench  -f axpy\r\n";
        let utf_16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [text.as_bytes(), &utf_16] {
            let entries = super::read(saved).unwrap();
            let found: Vec<_> = entries.iter().map(|entry| (entry.command.as_str(), entry.calls)).collect();
            assert_eq!(found, [("./rocblas-bench -f axpy", 2)]);
        }
    }
}
