//! The results of one call, as each of AMD's programs prints them.

use hip_common::logging::{General, Library};
use hip_common::{Complex64, Device, Precision};

use super::call::Settings;
use super::{Job, Line};
use crate::devices;
use crate::measure::Measurement;

/// What measuring a job came to.
pub struct Outcome {
    pub measurement: Measurement,
    pub analysis_us: Option<f64>,
    /// The same call on our CPU back end, where AMD's programs time a reference.
    pub cpu_us: Option<f64>,
}

type Columns = Vec<(&'static str, String)>;

/// A scalar in a column.
pub fn scalar_cell(value: Complex64, precision: Precision) -> String {
    if precision.is_complex() { format!("({}: {})", General(value.re), General(value.im)) } else { general(value.re) }
}

fn general(value: f64) -> String {
    General(value).to_string()
}

/// Thousands of millions a second.
fn rate(amount: f64, us: f64) -> f64 {
    if amount == 0.0 { 0.0 } else { amount / us / 1e3 }
}

fn bandwidth(job: &Job, measurement: &Measurement) -> f64 {
    rate(job.bytes.unwrap_or(measurement.bytes as f64), measurement.ours.us)
}

pub fn rocblas(_: &Line, job: &Job, settings: &Settings, outcome: &Outcome) -> String {
    let ours = outcome.measurement.ours;
    let flop_rate = |name, us| job.flops.map(|flops| (name, general(rate(flops, us))));
    let mut results: Columns =
        vec![("cold_iters", settings.cold_iterations.to_string()), ("hot_iters", settings.iterations.to_string())];
    results.extend(flop_rate("rocblas-Gflops", ours.us));
    results.extend([("rocblas-GB/s", general(bandwidth(job, &outcome.measurement))), ("us", general(ours.us))]);
    if let Some(cpu_us) = outcome.cpu_us {
        results.extend(flop_rate("CPU-Gflops", cpu_us));
        results.extend([("CPU-us", general(cpu_us)), ("norm_error_1", general(ours.error))]);
    }
    let names: Vec<_> = job.arguments.iter().chain(&results).map(|(name, _)| *name).collect();
    let joined =
        |columns: &Columns, comma| columns.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(comma);
    let values = [joined(&job.arguments, ","), joined(&results, ", ")].join(", ");
    format!("{}\n{}", names.join(","), values.trim_start_matches(", "))
}

pub fn rocsolver(device: Device, job: &Job, settings: &Settings, outcome: &Outcome) -> String {
    const CELL: usize = 15;
    const RULE: usize = 44;
    let ours = outcome.measurement.ours;
    let mut results: Columns = outcome.cpu_us.iter().map(|&us| ("cpu_time_us", general(us))).collect();
    results.push(("gpu_time_us", general(ours.us)));
    results.extend(settings.verify.then(|| ("error", general(ours.error))));
    if outcome.cpu_us.is_none() {
        return aligned(&results, CELL)[1].clone();
    }
    let rule = "=".repeat(RULE);
    let section = |title, columns| format!("\n{rule}\n{title}:\n{rule}\n{}", aligned(columns, CELL).join("\n"));
    let (solver, blas) = (Library::Solver.version(), Library::Blas.version());
    let heading = format!("rocSOLVER version {solver} (with rocBLAS {blas})");
    let device = format!("Device: {device} ({})", devices::describe(device));
    [heading, device, section("Arguments", &job.arguments), section("Results", &results)].join("\n")
}

pub fn rocsparse(line: &Line, job: &Job, settings: &Settings, outcome: &Outcome) -> String {
    const MARGIN: usize = 4;
    let (us, fixed) = (outcome.measurement.ours.us, |value: f64| format!("{value:.2}"));
    let mut columns = job.arguments.clone();
    columns.extend(job.flops.map(|flops| ("GFlop/s", fixed(rate(flops, us)))));
    columns.push(("GB/s", fixed(bandwidth(job, &outcome.measurement))));
    columns.extend(outcome.analysis_us.map(|us| ("analysis msec", fixed(us / 1e3))));
    columns.extend([
        ("msec", fixed(us / 1e3)),
        ("iter", settings.iterations.to_string()),
        ("verified", if settings.verify { "yes" } else { "no" }.into()),
        ("function", line.routine.name.into()),
        ("import", if line.has("--mtx") { "mtx" } else { "rand" }.into()),
        ("ctype", Library::Blas.precision_name(line.precision)),
        ("itype", "i32".into()),
        ("jtype", "i32".into()),
    ]);
    let width = columns.iter().map(|(name, _)| name.len()).max().unwrap_or(0) + MARGIN;
    // The last place of each cell is a separator, so that a long value never touches the next.
    aligned(&columns, width - 1).join("\n")
}

/// A row of names and a row of values, in cells of `width`.
fn aligned(columns: &Columns, width: usize) -> [String; 2] {
    let row = |cells: Vec<&str>| cells.iter().map(|cell| format!("{cell:width$}")).collect::<Vec<_>>().join(" ");
    let (names, values) = columns.iter().map(|(name, value)| (*name, value.as_str())).unzip();
    [row(names), row(values)]
}
