//! The `cholesky` command: any shapes, beside the peers.

use anyhow::Result;
use hip_common::Precision;
use hip_common::prelude::{Lower, Upper};
use rocsolver_rs::raw::Routine;

use super::{Problem, Spacing};
use crate::compare::{self, Output};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to time
    #[arg(value_enum, default_value = "posv")]
    routine: Step,
    /// The orders of the matrices
    #[arg(short, value_delimiter = ',', required = true)]
    n: Vec<usize>,
    /// The precisions; c32 and c64 are pairs of f32 and of f64
    #[arg(short = 'r', long, value_enum, value_delimiter = ',', default_value = "f64")]
    precision: Vec<Type>,
    /// The numbers of right sides
    #[arg(long, value_delimiter = ',', default_value = "1")]
    nrhs: Vec<usize>,
    /// The numbers of matrices [default: 128 MiB of them]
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
enum Type {
    F32,
    F64,
    C32,
    C64,
}

impl Arguments {
    /// One problem for each combination of right sides and batch.
    fn problems(&self, precision: Precision, n: usize) -> Vec<Problem> {
        let routine = [Routine::Posv, Routine::Potrf, Routine::Potrs][self.routine as usize];
        let filling = [DEFAULT_BYTES.div_ceil(n.saturating_mul(n).saturating_mul(precision.bytes()).max(1))];
        let counts = if self.batch.is_empty() { &filling[..] } else { &self.batch };
        let problem = |nrhs, count| {
            let packed = Problem::new(routine, precision, n, count);
            let padded = Spacing { ld: Some(n.saturating_add(self.padding)), ..packed.a };
            Problem { triangle: if self.upper { Upper } else { Lower }, nrhs, a: padded, b: padded, ..packed }
        };
        self.nrhs.iter().flat_map(|&nrhs| counts.iter().map(move |&count| problem(nrhs, count))).collect()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let precisions = arguments.precision.iter().map(|&precision| Precision::FIELDS[precision as usize]);
    let problems =
        precisions.flat_map(|precision| arguments.n.iter().flat_map(move |&n| arguments.problems(precision, n)));
    compare::run_cases("cholesky", problems.map(Problem::case).collect(), &arguments.output)
}
