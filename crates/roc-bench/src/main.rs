//! `roc-bench`: a tour of the libraries, and their speed beside the best peers.

mod bsr;
mod chart;
mod cholesky;
mod compare;
mod devices;
mod gtsv;
mod level1;
mod level3;
mod measure;
mod peers;
mod replay;
mod startup;
mod sweep;
mod tour;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const ENVIRONMENT: &str = "\
Examples:
  roc-bench                                 solve on the best device and check the answers
  roc-bench compare posv-small --case f64   one band's f64 cases against the best peer
  roc-bench compare cpu --json              every CPU band, an object a line
  roc-bench -f posv_batched -r d -n 32 --batch_count 1000 -v 1
                                            one call, with the flags of AMD's bench programs
  roc-bench -f posv --help                  a routine's flags
  roc-bench replay calls.log                every call in a log, the costliest first

Environment:
  ROC_RS_DEVICE      cpu, cuda[:N] or hip[:N], in place of the best device
  ROC_RS_CACHE_DIR   where compiled kernels are kept
  ROC_RS_SIMD        avx2 or portable, in place of the CPU's widest instructions
  RAYON_NUM_THREADS  how many threads the CPU uses
  RUST_LOG           `debug` tells which libraries were loaded and which kernels compiled";

/// Runs, checks and times batched linear algebra on AMD and NVIDIA GPUs and the CPU.
///
/// Every answer that is timed is also checked, and a wrong one makes the exit status 1.
#[derive(Parser)]
#[command(version, after_help = ENVIRONMENT)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run each routine on the best device, and print its time and error (the default)
    Tour,
    /// List the devices, and say why a vendor's cannot be used
    Devices,
    /// Time our routines beside the fastest peer and the memory floor
    Compare(compare::Arguments),
    /// Draw the results of `compare --json` as SVG, on standard output
    Chart(chart::Arguments),
    /// Time posv, potrf or potrs at any shapes; lists such as `-n 8,16` give every combination
    Cholesky(cholesky::command::Arguments),
    /// Time a block-sparse routine on Matrix Market files or generated patterns
    Bsr(bsr::command::Arguments),
    /// Time every call in a log of the bench layer, and rank them by total time
    Replay(replay::log::Arguments),
    /// Check random shapes of every routine, and list those that do worst beside their peer
    Sweep(sweep::Arguments),
    /// Time a new process's first answer, with an empty kernel cache and a warm one
    Startup(startup::Arguments),
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("warn")).init();
    let arguments: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let words: Vec<_> = arguments.iter().map(String::as_str).collect();
    let outcome = replay::call::run_if_asked(&words).unwrap_or_else(|| {
        match Arguments::parse().command.unwrap_or(Command::Tour) {
            Command::Tour => tour::run(),
            Command::Devices => devices::run(),
            Command::Compare(arguments) => compare::run(&arguments),
            Command::Chart(arguments) => chart::run(&arguments),
            Command::Cholesky(arguments) => cholesky::command::run(&arguments),
            Command::Bsr(arguments) => bsr::command::run(&arguments),
            Command::Sweep(arguments) => sweep::run(&arguments),
            Command::Startup(arguments) => startup::run(&arguments),
            Command::Replay(arguments) => replay::log::run(&arguments),
        }
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
