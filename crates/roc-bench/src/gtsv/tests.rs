//! A bench line must make the call that wrote it, and the check must catch a wrong answer.

use hip_common::logging::Library;
use hip_common::prelude::{Device, Logging, Sink};

use super::*;
use crate::measure::Effort;
use crate::replay::Line;

#[test]
fn a_replayed_line_is_logged_as_itself() -> Result<()> {
    for flags in [
        "-r s --gtsv_interleaved_alg 1 -m 30 --batch_count 40 --batch_stride 43",
        "-r d --gtsv_interleaved_alg 3 -m 300 --batch_count 1 --batch_stride 1",
        "-r c --gtsv_interleaved_alg 2 -m 9 --batch_count 4 --batch_stride 1 \
         --stride_dl 9 --stride_d 9 --stride_du 9 --stride_x 10",
        "-r z --gtsv_interleaved_alg 3 -m 3 --batch_count 2 --batch_stride 1 \
         --stride_dl 0 --inc_d 0 --stride_d 0 --inc_du 2 --table_x 1",
    ] {
        let (line, log) = (format!("-f gtsv_interleaved_batch {flags}"), tempfile::NamedTempFile::new()?);
        let mut bench = Bench::new(Device::CPU, Effort::Once)?;
        bench.handle.set_logging(Logging::off().bench(Sink::writer(log.reopen()?)));
        let job = Line::parse(Some(Library::Sparse), &line.split(' ').collect::<Vec<_>>())?.job()?;
        job.case.measure(&bench)?.verify()?;
        assert_eq!(std::fs::read_to_string(log)?, format!("./rocsparse-bench {line}\n"));
    }
    Ok(())
}

#[test]
fn only_real_work_passes() -> Result<()> {
    let bench = Bench::new(Device::CPU, Effort::Once)?;
    let interleaved = Problem::interleaved(Elimination::Qr, Precision::F32, 150, 7);
    for problem in [interleaved, interleaved.contiguous()] {
        let idle = Trial::<f32>::new(&bench, problem, X..X + 1)?.time(&mut |_| Ok(()))?;
        assert!(idle.error > 1.0, "{problem}");
    }
    Ok(())
}
