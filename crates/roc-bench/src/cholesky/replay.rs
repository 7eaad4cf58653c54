//! The flags and columns of `rocsolver-bench`.

use anyhow::{Context, Result};
use hip_common::logging::Library;
use hip_common::prelude::{Precision, Upper};
use hip_common::raw::{Address, Form, Origin, RawMatrices};
use rocsolver_rs::raw::{self, Cholesky};

use super::{Problem, Spacing};
use crate::replay::{Job, Line, Routine, letter_of};

pub const ROUTINES: &[Routine] = &[
    solver("potrf", |line| read(raw::Routine::Potrf, line)),
    solver("potrs", |line| read(raw::Routine::Potrs, line)),
    solver("posv", |line| read(raw::Routine::Posv, line)),
    solver("potri", |line| read(raw::Routine::Potri, line)),
];

const fn solver(name: &'static str, read: fn(&Line) -> Result<Job>) -> Routine {
    Routine { library: Library::Solver, name, precisions: &Precision::FIELDS, read }
}

fn read(routine: raw::Routine, line: &Line) -> Result<Job> {
    let n = line.optional_size("-n")?.context("-n must be given")?;
    let (solves, form) = (routine.solves(), line.form);
    let mut problem = Problem::new(routine, line.precision, n, line.count()?);
    problem = Problem { form, triangle: line.letter("--uplo", Upper)?, a: line.spacing("a")?, ..problem };
    problem.singular = line.is_set("--singular")?;
    if solves {
        problem = Problem { nrhs: line.size("--nrhs", n)?, b: line.spacing("b")?, ..problem };
    }

    let ld = |spacing: Spacing| spacing.ld.unwrap_or(n);
    let stride = |spacing: Spacing, columns| spacing.stride.unwrap_or(ld(spacing).saturating_mul(columns));
    let job = Job::new(problem.case())
        .show("uplo", letter_of(problem.triangle))
        .show("n", n)
        .show_if(solves, "nrhs", problem.nrhs)
        .show("lda", ld(problem.a))
        .show_if(solves, "ldb", ld(problem.b))
        .show_if(form == Form::Strided, "strideA", stride(problem.a, n))
        .show_if(form == Form::Strided && solves, "strideB", stride(problem.b, problem.nrhs))
        .show_if(form != Form::Plain, "batch_c", problem.count);

    let absent =
        |spacing| RawMatrices::column_major(Origin { form, ..Origin::plain(Address::NULL) }, ld(spacing) as i64);
    let Problem { precision, triangle, nrhs, count, a, b, .. } = problem;
    let call = Cholesky::new(routine, precision, triangle.into(), n as i64, absent(a), count as i64);
    let call = Cholesky { nrhs: nrhs as i64, b: absent(b), ..call };
    // SAFETY: a size query follows no pointer.
    let query = move |handle: &hip_common::Handle| Ok(handle.workspace_for(|| unsafe { handle.run(&call) })?);
    let is_empty = n == 0 || count == 0 || (solves && nrhs == 0);
    Ok(Job { workspace: Some(Box::new(query)), is_empty, ..job })
}
