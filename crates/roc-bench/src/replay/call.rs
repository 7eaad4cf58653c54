//! One call from the command line: `roc-bench -f NAME`, or any of AMD's three programs.

use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use hip_common::logging::{Library, session};
use hip_common::prelude::{Device, Logging, Profile, Sink};

use super::columns::{self, Outcome};
use super::line::program;
use super::{Job, Line, routines};
use crate::measure::{Bench, Effort};

/// The flags that say how to run a call, and not which.
pub struct Settings {
    pub iterations: usize,
    pub cold_iterations: usize,
    pub verify: bool,
    device: usize,
    solver: SolverSettings,
}

/// The flags that only `rocsolver-bench` has.
#[derive(Default)]
struct SolverSettings {
    time_only: bool,
    workspace_only: bool,
    profile_levels: usize,
    profile_kernels: bool,
}

impl Settings {
    pub fn read(line: &Line) -> Result<Self> {
        let mut solver = SolverSettings::default();
        if line.routine.library == Library::Solver {
            solver = SolverSettings {
                time_only: line.is_set("--perf")?,
                workspace_only: line.is_set("--mem_query")?,
                profile_levels: line.size("--profile", 0)?,
                profile_kernels: line.is_set("--profile_kernels")?,
            };
        }
        let (iterations, cold_iterations) = (line.size("-i", 10)?.max(1), line.size("-j", 2)?.max(1));
        Ok(Self { iterations, cold_iterations, verify: line.is_set("-v")?, device: line.size("--device", 0)?, solver })
    }

    fn device(&self) -> Result<Device> {
        if self.device == 0 {
            return Ok(Device::best()?);
        }
        let cards: Vec<_> = Device::list().into_iter().filter(|device| device.is_gpu()).collect();
        let missing = || format!("--device is {}, but there are {} GPUs", self.device, cards.len());
        cards.get(self.device).copied().with_context(missing)
    }
}

/// Runs the program's arguments if they are a call, and not a command of `roc-bench`.
pub fn run_if_asked(arguments: &[&str]) -> Option<Result<()>> {
    Some(match arguments {
        [name, words @ ..] if program(name).is_some() => run(program(name), words),
        [_, pasted, words @ ..] if program(pasted).is_some() => run(program(pasted), words),
        [_, words @ ..] if words.first()?.starts_with('-') && names_a_routine(words) => run(None, words),
        _ => return None,
    })
}

fn names_a_routine(words: &[&str]) -> bool {
    words.iter().any(|word| *word == "-f" || word.starts_with("--function"))
}

fn run(library: Option<Library>, words: &[&str]) -> Result<()> {
    if words.is_empty() || words.iter().any(|word| ["-h", "--help"].contains(word)) {
        return help(library, words);
    }
    if let (Some(library), ["--version"]) = (library, words) {
        return Ok(writeln!(stdout(), "{} version {}", library.prefix(), library.version())?);
    }
    let line = Line::parse(library, words)?;
    let settings = Settings::read(&line)?;
    let job = line.job()?;
    let mut bench = Bench::new(settings.device()?, Effort::Ours)?;
    (bench.repeats, bench.warm_ups) = (Some(settings.iterations), settings.cold_iterations);
    if line.routine.library != Library::Solver {
        let outcome = measure(&bench, &job, settings.verify && line.routine.library == Library::Blas)?;
        let table = if line.routine.library == Library::Blas { columns::rocblas } else { columns::rocsparse };
        return print_and_verify(&table(&line, &job, &settings, &outcome), &job, &outcome);
    }

    // As in any program, `ROCSOLVER_LAYER` counts only within a session.
    session::begin()?;
    run_solver(bench, &job, &settings)?;
    Ok(session::end()?)
}

fn run_solver(mut bench: Bench, job: &Job, settings: &Settings) -> Result<()> {
    let SolverSettings { time_only, workspace_only, profile_levels, profile_kernels } = settings.solver;
    if workspace_only {
        let bytes = job.workspace.as_ref().map_or(Ok(0), |query| query(&bench.handle))?;
        return Ok(writeln!(stdout(), "{bytes} bytes of device memory are required...")?);
    }
    if profile_levels > 0 {
        let logging = Logging::off().profile(&Profile::new(Sink::writer(stdout()))).levels(profile_levels);
        bench.handle.set_logging(if profile_kernels { logging.kernels() } else { logging });
    }
    let outcome = measure(&bench, job, !time_only)?;
    if job.is_empty {
        return Ok(writeln!(stdout(), "Quick return: the problem is empty.")?);
    }
    print_and_verify(&columns::rocsolver(bench.handle.device(), job, settings, &outcome), job, &outcome)
}

fn measure(bench: &Bench, job: &Job, on_cpu_too: bool) -> Result<Outcome> {
    let measurement = job.case.measure(bench)?;
    let analysis_us = job.analysis.as_ref().map(|analysis| analysis.measure(bench)).transpose()?.map(|it| it.ours.us);
    let cpu_us = match on_cpu_too {
        true if bench.handle.device().is_gpu() => {
            let mut cpu = Bench::new(Device::CPU, Effort::Once)?;
            cpu.handle.set_logging(Logging::off());
            Some(job.case.measure(&cpu)?.ours.us)
        }
        _ => on_cpu_too.then_some(measurement.ours.us),
    };
    Ok(Outcome { measurement, analysis_us, cpu_us })
}

fn print_and_verify(table: &str, job: &Job, outcome: &Outcome) -> Result<()> {
    writeln!(stdout(), "{table}")?;
    job.case.verify(&outcome.measurement)
}

/// Lists the routines, or the flags that the one named by `-f` asks for.
fn help(library: Option<Library>, words: &[&str]) -> Result<()> {
    let mut out = stdout();
    if !names_a_routine(words) {
        writeln!(out, "Times one call and checks its answer. `-f NAME --help` lists a routine's flags.\n")?;
        for routine in routines().filter(|routine| library.is_none_or(|library| routine.library == library)) {
            let forms = if routine.library == Library::Sparse { "" } else { "[_batched|_strided_batched]" };
            writeln!(out, "  -f {}{forms}", routine.name)?;
        }
        return Ok(());
    }
    // The solvers have no default order, and read no further without one.
    let line = Line::parse(library, &[&["-n", "128"], words].concat())?;
    let readable = (line.routine.read)(&line).and_then(|_| Settings::read(&line));
    ensure!(readable.is_ok(), "give only -f and -r with --help");
    writeln!(out, "The flags of {}{}, with any defaults:", line.routine.name, line.form.suffix())?;
    for (flag, default) in line.asked().into_iter().skip(1) {
        writeln!(out, "{}", format!("  {flag:20} {}", default.unwrap_or_default()).trim_end())?;
    }
    Ok(())
}
