//! The flags and columns of `rocblas-bench` for the routines on vectors.

use anyhow::Result;
use hip_common::Precision::{self, C32, C64, F16, F32, F64};
use hip_common::logging::Library;
use hip_common::raw::Form;

use super::{Problem, Routine as Kind, Steps, rotmg};
use crate::measure::Case;
use crate::replay::{Job, Line, Routine, scalar_cell};

const ALL: &[Precision] = &[F16, F32, F64, C32, C64];
const REAL: &[Precision] = &[F32, F64];

pub const ROUTINES: &[Routine] = &[
    blas("axpy", ALL, |line| read(Kind::Axpy, line)),
    blas("rotm", REAL, |line| read(Kind::Rotm, line)),
    blas("rotmg", REAL, read_rotmg),
    blas("scal", ALL, |line| read(Kind::Scal, line)),
    blas("dot", &Precision::FIELDS, |line| read(Kind::Dot, line)),
    blas("dotc", &Precision::FIELDS, |line| read(Kind::Dotc, line)),
    blas("nrm2", &Precision::FIELDS, |line| read(Kind::Nrm2, line)),
];

const DEFAULT_STRIDE: i64 = 16_384;

const fn blas(name: &'static str, precisions: &'static [Precision], read: fn(&Line) -> Result<Job>) -> Routine {
    Routine { library: Library::Blas, name, precisions, read }
}

/// A size that these routines take for zero if it is negative.
fn or_empty(size: i64) -> usize {
    size.max(0) as usize
}

fn steps(line: &Line, name: &str, increment: i64, n: usize) -> Result<Steps> {
    let (form, stride) = line.placement(name)?;
    let packed = Steps { increment, ..Steps::packed(form) };
    let default = (form == Form::Strided).then(|| packed.stride(n).max(DEFAULT_STRIDE));
    Ok(Steps { stride: stride.or(default), ..packed })
}

fn read(kind: Kind, line: &Line) -> Result<Job> {
    let (given_n, given_count, precision) = (line.get("-n", 128_i64)?, line.signed_count()?, line.precision);
    let (n, count, has_alpha) = (or_empty(given_n), or_empty(given_count), matches!(kind, Kind::Axpy | Kind::Scal));
    let mut problem = Problem::new(kind, precision, line.form, (n, count));
    if has_alpha {
        problem.alpha = line.scalar("alpha", 1.0)?;
    }
    problem.x = steps(line, "x", line.get("--incx", 1)?, n)?;
    problem.y = if kind.has_y() { steps(line, "y", line.get("--incy", 1)?, n)? } else { problem.x };
    if kind == Kind::Rotm {
        let (form, stride) = if line.form == Form::Pointers { line.placement("param")? } else { (line.form, None) };
        problem.rotations = Steps { stride, ..Steps::packed(form) };
    }

    let (x, y, is_strided) = (problem.x, problem.y, line.form == Form::Strided);
    let job = Job::new(problem.case())
        .show("N", given_n)
        .show_if(has_alpha, "alpha", scalar_cell(problem.alpha, precision))
        .show("incx", x.increment)
        .show_if(kind.has_y(), "incy", y.increment)
        .show_if(is_strided, "stride_x", x.stride(n))
        .show_if(is_strided && kind.has_y(), "stride_y", y.stride(n))
        .show_if(line.form != Form::Plain, "batch_count", given_count);
    let (real_flops, complex_flops, accesses) = match kind {
        Kind::Axpy => (2, 8, 3),
        Kind::Rotm => (6, 6, 4),
        Kind::Scal => (1, 6, 2),
        Kind::Dot | Kind::Dotc => (2, 8, 2),
        Kind::Nrm2 => (2, 4, 1),
    };
    let (elements, flops) = (n as f64 * count as f64, if precision.is_complex() { complex_flops } else { real_flops });
    Ok(Job {
        flops: Some(elements * f64::from(flops)),
        bytes: Some(elements * (accesses * precision.bytes()) as f64),
        ..job
    })
}

fn read_rotmg(line: &Line) -> Result<Job> {
    let (given_count, precision) = (line.signed_count()?, line.precision);
    let of = |name| line.placement(name).map(|(form, stride)| Steps { stride, ..Steps::packed(form) });
    let (steps, count) = ([of("a")?, of("b")?, of("x")?, of("y")?, of("c")?], or_empty(given_count));
    let case = Case::new(format!("rotmg batch={count}"), move |bench| rotmg::measure(bench, precision, count, steps));
    Ok(Job::new(case).show_if(line.form != Form::Plain, "batch_count", given_count))
}
