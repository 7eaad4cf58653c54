//! Running the lines of the bench layer, which are also the commands of AMD's three bench programs.
//!
//! A line is only ever split into words and read as numbers and names: no shell sees it.

pub mod call;
pub mod log;

mod columns;
#[cfg(test)]
mod fuzz;
mod line;

use anyhow::Result;
pub use columns::scalar_cell;
use hip_common::logging::Library;
use hip_common::{Handle, Precision};
pub use line::{Line, letter_of};

use crate::measure::Case;
use crate::{bsr, cholesky, gtsv, level1, level3};

/// Every routine that `-f` can name.
const ROUTINES: &[&[Routine]] = &[
    cholesky::replay::ROUTINES,
    level1::replay::ROUTINES,
    level3::replay::ROUTINES,
    gtsv::replay::ROUTINES,
    bsr::replay::ROUTINES,
];

fn routines() -> impl Iterator<Item = &'static Routine> {
    ROUTINES.iter().copied().flatten()
}

/// An entry of the table of routines.
pub struct Routine {
    pub library: Library,
    /// Without a batch form, which rocBLAS's and rocSOLVER's names may add.
    pub name: &'static str,
    pub precisions: &'static [Precision],
    /// Reads the routine's flags, with AMD's defaults. It allocates nothing and must take any numbers.
    pub read: fn(&Line) -> Result<Job>,
}

/// A call that is ready to be measured, with what AMD's programs print about it.
pub struct Job {
    pub case: Case,
    /// The columns that come before the results: a name and a value each.
    pub arguments: Vec<(&'static str, String)>,
    /// The operations in one call, if a rate is shown.
    pub flops: Option<f64>,
    /// The bytes that one call moves as AMD counts them, if not [`Measurement::bytes`](crate::measure::Measurement).
    pub bytes: Option<f64>,
    /// A sparse routine's analysis, which has a column of its own.
    pub analysis: Option<Case>,
    /// The workspace that the call needs, for `--mem_query`.
    pub workspace: Option<Box<Query>>,
    /// Whether a solver returns at once, so that `rocsolver-bench` prints a notice and no tables.
    pub is_empty: bool,
}

type Query = dyn Fn(&Handle) -> Result<usize>;

impl Job {
    pub fn new(case: Case) -> Self {
        Self { case, arguments: Vec::new(), flops: None, bytes: None, analysis: None, workspace: None, is_empty: false }
    }

    /// Adds a column.
    pub fn show(self, name: &'static str, value: impl ToString) -> Self {
        self.show_if(true, name, value)
    }

    /// Adds a column that only some forms or routines have.
    pub fn show_if(mut self, wanted: bool, name: &'static str, value: impl ToString) -> Self {
        self.arguments.extend(wanted.then(|| (name, value.to_string())));
        self
    }
}
