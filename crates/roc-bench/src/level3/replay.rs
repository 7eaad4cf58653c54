//! The flags and columns of `rocblas-bench`.

use anyhow::Result;
use hip_common::logging::Library;
use hip_common::prelude::{Complex64, Diagonal, Operation, Order, Precision, Side, Upper};
use hip_common::raw::Form;

use super::Routine::{Gemm, Herk, Syrk, Trsm};
use super::{A, B, C, Problem};
use crate::measure::Spacing;
use crate::replay::{Job, Line, Routine, letter_of};

pub const ROUTINES: &[Routine] = &[
    blas("gemm", &Precision::FIELDS, |line| read(Gemm, line)),
    blas("syrk", &Precision::FIELDS, |line| read(Syrk, line)),
    blas("herk", &[Precision::C32, Precision::C64], |line| read(Herk, line)),
    blas("trsm", &Precision::FIELDS, |line| read(Trsm, line)),
];

const fn blas(name: &'static str, precisions: &'static [Precision], read: fn(&Line) -> Result<Job>) -> Routine {
    Routine { library: Library::Blas, name, precisions, read }
}

/// AMD's default for every size and leading dimension. Its square is the default stride.
const SIZE: usize = 128;

/// Each operand's name in flags, and the columns of its leading dimension and stride.
const OPERANDS: [[&str; 3]; 3] = [["a", "lda", "stride_a"], ["b", "ldb", "stride_b"], ["c", "ldc", "stride_c"]];

fn read(routine: super::Routine, line: &Line) -> Result<Job> {
    let (is_gemm, is_trsm) = (routine == Gemm, routine == Trsm);
    let mut problem =
        Problem { form: line.form, ..Problem::new(routine, line.precision, line.size("-n", SIZE)?, line.count()?) };
    problem.operations[A] = line.letter("--transposeA", Operation::None)?;
    problem.alpha = line.scalar("alpha", 1.0)?;
    if is_gemm || is_trsm {
        problem.m = line.size("-m", SIZE)?;
    }
    if is_gemm {
        problem.operations[B] = line.letter("--transposeB", Operation::None)?;
    } else {
        problem.triangle = line.letter("--uplo", Upper)?;
    }
    if is_trsm {
        problem.side = line.letter("--side", Side::Left)?;
        problem.diagonal = line.letter("--diag", Diagonal::NonUnit)?;
    } else {
        (problem.k, problem.beta) = (line.size("-k", SIZE)?, line.scalar("beta", 0.0)?);
    }
    let operands = [A, B, C].into_iter().filter(|&operand| is_gemm || operand == A || operand == problem.output());
    let operands: Vec<_> = operands.collect();
    for &operand in &operands {
        problem.spacings[operand] = with_defaults(line.spacing(OPERANDS[operand][0])?, problem.shapes()[operand]);
    }

    let scalar = |value: Complex64| match line.precision.is_complex() && routine != Herk {
        true => format!("({}: {})", value.re, value.im),
        false => value.re.to_string(),
    };
    let mut job = Job::new(problem.case())
        .show_if(is_trsm, "side", letter_of(problem.side))
        .show_if(!is_gemm, "uplo", letter_of(problem.triangle))
        .show("transA", letter_of(problem.operations[A]))
        .show_if(is_gemm, "transB", letter_of(problem.operations[B]))
        .show_if(is_trsm, "diag", letter_of(problem.diagonal))
        .show_if(is_gemm || is_trsm, "M", problem.m)
        .show("N", problem.n)
        .show_if(!is_trsm, "K", problem.k)
        .show("alpha", scalar(problem.alpha));
    for operand in operands {
        let ([_, ld_column, stride_column], Spacing { ld, stride, .. }) =
            (OPERANDS[operand], problem.spacings[operand]);
        job = job.show_if(operand == C, "beta", scalar(problem.beta)).show(ld_column, ld.unwrap_or(0));
        job = job.show_if(line.form == Form::Strided, stride_column, stride.unwrap_or(0));
    }
    Ok(Job { flops: Some(flops(&problem)), ..job.show_if(line.form != Form::Plain, "batch_count", problem.count) })
}

/// AMD's defaults, raised where the matrices would not fit them.
fn with_defaults(given: Spacing, (rows, columns): (usize, usize)) -> Spacing {
    let (length, lines) = if given.order == Order::ColumnMajor { (rows, columns) } else { (columns, rows) };
    let ld = given.ld.unwrap_or(length.max(SIZE));
    Spacing { ld: Some(ld), stride: given.stride.or(Some(ld.saturating_mul(lines).max(SIZE * SIZE))), ..given }
}

fn flops(problem: &Problem) -> f64 {
    let [m, n, depth, count] = [problem.m, problem.n, problem.depth(), problem.count].map(|size| size as f64);
    let parts = if problem.precision.is_complex() { 4.0 } else { 1.0 };
    let triangular = if problem.routine == Gemm { 1.0 } else { 0.5 };
    2.0 * m * n * depth * triangular * parts * count
}
