//! The `cholesky` command: any shapes, beside the peers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use hip_common::Precision;
use hip_common::prelude::{Lower, Upper};
use rocsolver_rs::raw::Routine;

use super::{File, Problem, Spacing};
use crate::compare::{self, Output};
use crate::measure::Case;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to time
    #[arg(value_enum, default_value = "posv")]
    routine: Step,
    /// The orders of the matrices
    #[arg(short, value_delimiter = ',', required_unless_present = "mtx")]
    n: Vec<usize>,
    /// A Matrix Market file with a positive definite matrix, in place of random ones
    #[arg(long, value_name = "FILE", conflicts_with = "n")]
    mtx: Option<PathBuf>,
    /// The precisions; c32 and c64 are pairs of f32 and of f64 [default: f64, or c64 for a complex file]
    #[arg(short = 'r', long, value_enum, value_delimiter = ',')]
    precision: Vec<Type>,
    /// The numbers of right sides
    #[arg(long, value_delimiter = ',', default_value = "1")]
    nrhs: Vec<usize>,
    /// The numbers of matrices [default: 128 MiB of random ones, or 1 from a file]
    #[arg(long, value_delimiter = ',')]
    batch: Vec<usize>,
    /// Use the upper triangle
    #[arg(long)]
    upper: bool,
    /// Unused elements after each column
    #[arg(long, default_value_t = 0)]
    padding: usize,
    #[command(flatten)]
    output: Output,
}

const DEFAULT_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Step {
    Posv,
    Potrf,
    Potrs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Type {
    F32,
    F64,
    C32,
    C64,
}

impl Arguments {
    /// One problem for each combination of right sides and batch.
    fn problems(&self, precision: Precision, n: usize) -> Vec<Problem> {
        let routine = [Routine::Posv, Routine::Potrf, Routine::Potrs][self.routine as usize];
        let bytes = n.saturating_mul(n).saturating_mul(precision.bytes());
        let filling = [if self.mtx.is_some() || n == 0 { 1 } else { DEFAULT_BYTES.div_ceil(bytes) }];
        let counts = if self.batch.is_empty() { &filling[..] } else { &self.batch };
        let problem = |nrhs, count| {
            let packed = Problem::new(routine, precision, n, count);
            let padded = Spacing { ld: Some(n.saturating_add(self.padding)), ..packed.a };
            Problem { triangle: if self.upper { Upper } else { Lower }, nrhs, a: padded, b: padded, ..packed }
        };
        self.nrhs.iter().flat_map(|&nrhs| counts.iter().map(move |&count| problem(nrhs, count))).collect()
    }

    fn precisions(&self, default: Precision) -> Vec<Precision> {
        let chosen: Vec<_> = self.precision.iter().map(|&precision| Precision::FIELDS[precision as usize]).collect();
        if chosen.is_empty() { vec![default] } else { chosen }
    }

    fn random_cases(&self) -> Vec<Case> {
        let of_precision = |precision| self.n.iter().flat_map(move |&n| self.problems(precision, n));
        self.precisions(Precision::F64).into_iter().flat_map(of_precision).map(Problem::case).collect()
    }

    fn file_cases(&self, path: &Path) -> Result<Vec<Case>> {
        let file = Arc::new(File::read(path)?);
        let complex = file.matrix.is_complex;
        let precisions = self.precisions(if complex { Precision::C64 } else { Precision::F64 });
        ensure!(
            !complex || precisions.iter().all(|it| it.is_complex()),
            "{} is complex: use c32 or c64",
            path.display()
        );
        let case = |problem: Problem| {
            let file = Arc::clone(&file);
            Case::new(problem, move |bench| problem.measure_file(bench, &file))
        };
        Ok(precisions.into_iter().flat_map(|precision| self.problems(precision, file.order())).map(case).collect())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let cases = match &arguments.mtx {
        Some(path) => arguments.file_cases(path)?,
        None => arguments.random_cases(),
    };
    compare::run_cases("cholesky", cases, &arguments.output)
}
