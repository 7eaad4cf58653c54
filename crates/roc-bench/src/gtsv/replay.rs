//! The flags and columns of `rocsparse-bench -f gtsv_interleaved_batch`.

use anyhow::{Result, ensure};
use hip_common::Precision;
use hip_common::logging::Library;
use rocsparse_rs::Elimination;

use super::{Problem, Spacing};
use crate::replay::{Job, Line, Routine};

pub const ROUTINES: &[Routine] =
    &[Routine { library: Library::Sparse, name: "gtsv_interleaved_batch", precisions: &Precision::FIELDS, read }];

/// The elements that AMD counts for each row.
const PASSES: f64 = 5.0;

fn read(line: &Line) -> Result<Job> {
    let elimination = Elimination::try_from(line.get("--gtsv_interleaved_alg", 0)?)?;
    let (m, count) = (line.size("-m", 128)?, line.size("--batch_count", 128)?);
    let batch_stride: isize = line.get("--batch_stride", 128)?;
    // A negative increment is timed as its mirror image.
    let spacing = |name: &str| -> Result<Spacing> {
        let increment = line.get(&format!("--inc_{name}"), batch_stride)?.unsigned_abs();
        let (stride, table) = (line.size(&format!("--stride_{name}"), 1)?, line.is_set(&format!("--table_{name}"))?);
        Ok(Spacing { increment, stride: if table { m.saturating_mul(increment).max(1) } else { stride }, table })
    };
    let spacings @ [.., x] = [spacing("dl")?, spacing("d")?, spacing("du")?, spacing("x")?];
    ensure!(
        x.stride != 1 || m < 2 || x.increment >= count,
        "--batch_stride is {batch_stride}, but must be at least --batch_count, which is {count}"
    );

    let job = Job::new(Problem { elimination, precision: line.precision, m, count, spacings }.case())
        .show("M", m)
        .show("batch_count_A", count)
        .show("batch_stride", batch_stride);
    Ok(Job { bytes: Some(PASSES * m as f64 * count as f64 * line.precision.bytes() as f64), ..job })
}
