//! The `bsr` command: generated patterns or Matrix Market files, beside the peers.

use std::path::PathBuf;

use anyhow::Result;
use hip_common::prelude::{Diagonal, Lower, Operation, Order, Precision, Upper};
use rocsparse_rs::BlockLayout;

use super::{Problem, Routine, Source};
use crate::cholesky::command::Type;
use crate::compare::{self, Output};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to time
    #[arg(value_enum, default_value = "bsrsm")]
    routine: Routine,
    /// Matrix Market files; the last block is padded with an identity
    #[arg(long, value_name = "FILE", num_args = 1.., required_unless_present = "pattern")]
    mtx: Vec<PathBuf>,
    /// Generated patterns: grid3d:SIDE, grid2d:SIDE, random:ROWS, band:ROWS or long-rows:ROWS
    #[arg(long, value_delimiter = ',')]
    pattern: Vec<Source>,
    /// The block sizes
    #[arg(long, value_delimiter = ',', default_value = "3")]
    block: Vec<usize>,
    /// The precisions; c32 and c64 are pairs of f32 and of f64 [default: f64, or c64 for a complex file]
    #[arg(short = 'r', long, value_enum, value_delimiter = ',')]
    precision: Vec<Type>,
    /// The numbers of right sides
    #[arg(long, value_delimiter = ',', default_value = "1")]
    nrhs: Vec<usize>,
    /// Solve with the upper triangle
    #[arg(long)]
    upper: bool,
    /// Solve with the triangle's conjugate transpose
    #[arg(long)]
    transpose: bool,
    /// Take the diagonal to be ones
    #[arg(long)]
    unit: bool,
    /// Store each block column by column
    #[arg(long)]
    column_major_blocks: bool,
    /// Store B and X row by row
    #[arg(long)]
    row_major_x: bool,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    /// One problem for each combination of precision, block size and right sides.
    fn problems(&self, source: &Source) -> Vec<Problem> {
        let is_complex = matches!(source, Source::File { contents, .. } if contents.is_complex);
        let mut precisions: Vec<_> =
            self.precision.iter().map(|&precision| Precision::FIELDS[precision as usize]).collect();
        if precisions.is_empty() {
            precisions.push(if is_complex { Precision::C64 } else { Precision::F64 });
        }
        let problem = |precision, size, sides| Problem {
            layout: BlockLayout {
                size,
                order: if self.column_major_blocks { Order::ColumnMajor } else { Order::RowMajor },
            },
            sides,
            triangle: if self.upper { Upper } else { Lower },
            operation: if self.transpose { Operation::ConjugateTranspose } else { Operation::None },
            diagonal: if self.unit { Diagonal::Unit } else { Diagonal::NonUnit },
            orders: [if self.row_major_x { Order::RowMajor } else { Order::ColumnMajor }; 2],
            ..Problem::new(self.routine, precision, source.clone(), size)
        };
        let shapes = || self.block.iter().flat_map(|&size| self.nrhs.iter().map(move |&sides| (size, sides)));
        precisions
            .iter()
            .flat_map(|&precision| shapes().map(move |(size, sides)| problem(precision, size, sides)))
            .collect()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let files = arguments.mtx.iter().map(|path| Source::file(path)).collect::<Result<Vec<_>>>()?;
    let problems = files.iter().chain(&arguments.pattern).flat_map(|source| arguments.problems(source));
    compare::run_cases("bsr", problems.map(Problem::case).collect(), &arguments.output)
}
