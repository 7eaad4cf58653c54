//! The block-sparse flags and columns of `rocsparse-bench`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hip_common::logging::Library;
use hip_common::prelude::{Diagonal, Lower, Operation, Order, Precision};
use rocsparse_rs::BlockLayout;

use super::{Problem, Routine as Kind, Source};
use crate::replay::{Job, Line, Routine, letter_of, scalar_cell};

pub const ROUTINES: &[Routine] =
    &[sparse("bsrsm", bsrsm), sparse("bsrilu0", bsrilu0), sparse("bsrmv", bsrmv), sparse("csr2bsr", csr2bsr)];

const DEFAULT_SIZE: usize = 128;
/// The blocks off the diagonal in a row of a matrix that a line does not describe.
const DEFAULT_LINKS: usize = 3;

const fn sparse(name: &'static str, read: fn(&Line) -> Result<Job>) -> Routine {
    Routine { library: Library::Sparse, name, precisions: &Precision::FIELDS, read }
}

/// A problem, with its matrix's scalar rows and columns and the entries that it stores.
struct Described {
    problem: Problem,
    rows: usize,
    columns: usize,
    entries: usize,
}

/// The matrix of `--mtx`, or else one that is generated. Indices are always from 0, which takes no more time.
fn matrix(line: &Line, kind: Kind) -> Result<Described> {
    let size = line.size("--blockdim", 2)?;
    ensure!(size > 0, "--blockdim is 0, but must be at least 1");
    let layout =
        BlockLayout { size, order: if line.is_set("--direction")? { Order::ColumnMajor } else { Order::RowMajor } };
    line.is_set("--indexbaseA")?;

    let mut shape = (line.size("-m", DEFAULT_SIZE)?, line.size("-n", DEFAULT_SIZE)?);
    let (rows, columns) = (shape.0.div_ceil(size), shape.1.div_ceil(size));
    let links = rows.saturating_mul(DEFAULT_LINKS);
    let (source, blocks) = if matches!(kind, Kind::Bsrsm | Kind::Bsrilu0) {
        let (links, levels) = (line.size("--links", links)?, line.size("--levels", 2 * rows.isqrt())?);
        shape.1 = shape.0;
        (Source::Like { rows, links, levels }, links.saturating_add(rows))
    } else {
        let blocks = line.size("--nnzb", links.saturating_add(rows))?.min(rows.saturating_mul(columns));
        (Source::Scattered { rows, columns, blocks }, blocks)
    };
    let source = line.optional::<PathBuf>("--mtx")?.map_or(Ok(source), |path| Source::file(&path))?;
    let ((rows, columns), entries) = match &source {
        Source::File { contents, .. } => ((contents.pattern.height(), contents.pattern.width()), contents.values.len()),
        _ => (shape, blocks.saturating_mul(size).saturating_mul(size)),
    };
    let problem = Problem { layout, ..Problem::new(kind, line.precision, source, size) };
    Ok(Described { problem, rows, columns, entries })
}

fn analysis_of(problem: &Problem) -> Option<crate::measure::Case> {
    Some(Problem { routine: Kind::Analysis, sides: 1, ..problem.clone() }.case())
}

fn bsrsm(line: &Line) -> Result<Job> {
    let Described { problem, rows, entries, .. } = matrix(line, Kind::Bsrsm)?;
    let trans_x = line.letter("--transposeB", Operation::None)?;
    let x_order = if trans_x == Operation::None { Order::ColumnMajor } else { Order::RowMajor };
    let problem = Problem {
        sides: line.size("-k", DEFAULT_SIZE)?,
        triangle: line.letter("--uplo", Lower)?,
        operation: line.letter("--transposeA", Operation::None)?,
        diagonal: line.letter("--diag", Diagonal::NonUnit)?,
        orders: [if line.is_set("--mixed_orders")? { x_order.transposed() } else { x_order }, x_order],
        alpha: line.scalar("alpha", 1.0)?,
        ..problem
    };
    let policy = line.get("--apolicy", 'R')?;
    ensure!(matches!(policy, 'R' | 'F'), "--apolicy is {policy:?}, but must be R or F");
    let job = Job::new(problem.clone().case())
        .show("M", rows)
        .show("nnz_A", entries)
        .show("nrhs", problem.sides)
        .show("bdim_A", problem.layout.size)
        .show("alpha", scalar_cell(problem.alpha, line.precision))
        // A zero pivot ends the run with an error that names it.
        .show("pivot", -1)
        .show("transA", letter_of(problem.operation))
        .show("transX", letter_of(trans_x))
        .show("diag_type", letter_of(problem.diagonal))
        .show("fill_mode", letter_of(problem.triangle))
        .show("analysis_policy", if policy == 'R' { "reuse" } else { "force" })
        .show("solve_policy", "auto");
    Ok(Job { flops: Some(2.0 * entries as f64 * problem.sides as f64), analysis: analysis_of(&problem), ..job })
}

fn bsrilu0(line: &Line) -> Result<Job> {
    let Described { problem, rows, .. } = matrix(line, Kind::Bsrilu0)?;
    let job = Job::new(problem.clone().case()).show("M", rows).show("bdim_A", problem.layout.size);
    Ok(Job { analysis: analysis_of(&problem), ..job })
}

fn bsrmv(line: &Line) -> Result<Job> {
    let Described { problem, rows, columns, entries } = matrix(line, Kind::Bsrmv)?;
    let problem = Problem { alpha: line.scalar("alpha", 1.0)?, beta: line.scalar("beta", 0.0)?, ..problem };
    let job = Job::new(problem.clone().case())
        .show("M", rows)
        .show("N", columns)
        .show("bdim_A", problem.layout.size)
        .show("alpha", scalar_cell(problem.alpha, line.precision))
        .show("beta", scalar_cell(problem.beta, line.precision));
    Ok(Job { flops: Some(2.0 * entries as f64), ..job })
}

fn csr2bsr(line: &Line) -> Result<Job> {
    let Described { problem, rows, columns, .. } = matrix(line, Kind::Csr2bsr)?;
    line.is_set("--indexbaseB")?;
    let size = problem.layout.size;
    let blocks = match &problem.source {
        Source::File { contents, .. } => {
            let of_row =
                |row| contents.pattern.row(row).iter().map(move |&column| (row / size, column as usize / size));
            (0..rows).flat_map(of_row).collect::<std::collections::HashSet<_>>().len()
        }
        generated => generated.extent().2,
    };
    let job = Job::new(problem.case()).show("M", rows).show("N", columns);
    Ok(job
        .show("Mb", rows.div_ceil(size))
        .show("Nb", columns.div_ceil(size))
        .show("bdim_A", size)
        .show("nnzb_A", blocks))
}
