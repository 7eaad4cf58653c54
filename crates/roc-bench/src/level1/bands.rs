//! The shapes at which the routines on vectors are shown and compared.

use anyhow::Result;
use hip_common::CheckNumerics;
use hip_common::Precision::{self, C32, C64, F16, F32, F64};
use hip_common::raw::Form::{Pointers, Strided};

use super::Routine::{self, Axpy, Dot, Nrm2, Rotm, Scal};
use super::{Problem, Steps};
use crate::compare::{Band, Target};
use crate::measure::{Bench, Case, Effort, Measurement};

type Kinds<'a> = &'a [(Routine, Precision)];

const REAL: Kinds = &[(Axpy, F32), (Axpy, F64), (Rotm, F32), (Rotm, F64)];
const OTHER_AXPY: Kinds = &[(Axpy, F16), (Axpy, C32), (Axpy, C64)];
const LONG: (usize, usize) = (1 << 26, 1);
const SHORT: (usize, usize) = (1024, 1);

pub const BANDS: &[Band] = &[
    Band {
        name: "level1",
        about: "axpy and rotm on 2^26 elements, in one vector or millions",
        target: Target::Floor(0.92),
        cases: || {
            let shapes = [LONG, (65_536, 1024), (1024, 65_536), (8, 1 << 23)];
            let all = problems(&[REAL, OTHER_AXPY].concat(), &shapes);
            let as_table = |it: &Problem| Problem::new(it.routine, it.precision, Pointers, (it.n, it.count));
            let tables: Vec<_> = all.iter().filter(|problem| problem.count > 1).map(as_table).collect();
            all.into_iter().chain(tables).map(Problem::case).collect()
        },
    },
    Band {
        name: "level1-call",
        about: "The host's time in a call on 1,024 elements",
        target: Target::Peer(1.0),
        cases: small_calls,
    },
    Band {
        name: "level1-odd",
        about: "Unaligned, odd, reversed and interleaved vectors",
        target: Target::Floor(0.75),
        cases: odd_layouts,
    },
    Band {
        name: "level1-sums",
        about: "dot, nrm2 and scal on 2^26 elements",
        target: Target::Floor(0.85),
        cases: || {
            let kinds = [(Dot, F32), (Dot, F64), (Nrm2, F32), (Nrm2, F64), (Scal, F32)];
            problems(&kinds, &[LONG, (1024, 65_536), (8, 1 << 23)]).into_iter().map(Problem::case).collect()
        },
    },
    Band {
        name: "check-numerics",
        about: "A long axpy with check_numerics, against the same without",
        target: Target::Peer(0.5),
        cases: || scanned(LONG),
    },
    Band {
        name: "cpu-level1",
        about: "axpy and rotm on short, long and many vectors",
        target: Target::Peer(1.2),
        cases: || {
            let large = problems(REAL, &[(1 << 24, 1), (64, 1 << 18)]);
            small_calls().into_iter().chain(large.into_iter().map(Problem::case)).collect()
        },
    },
    Band {
        name: "cpu-check-numerics",
        about: "A long axpy with check_numerics, against the same without",
        target: Target::Peer(0.5),
        cases: || scanned((1 << 24, 1)),
    },
];

pub fn tour() -> Vec<Case> {
    vec![
        Problem::new(Axpy, F32, Strided, (1 << 22, 1)).case(),
        Problem::new(Axpy, F16, Pointers, (24, 100_000)).case(),
        Problem::new(Rotm, F64, Strided, (100, 10_000)).case(),
        Problem::new(Nrm2, C32, Strided, (1000, 1000)).case(),
    ]
}

fn problems(kinds: Kinds, shapes: &[(usize, usize)]) -> Vec<Problem> {
    let of_shape =
        |&shape| kinds.iter().map(move |&(routine, precision)| Problem::new(routine, precision, Strided, shape));
    shapes.iter().flat_map(of_shape).collect()
}

fn small_calls() -> Vec<Case> {
    problems(REAL, &[SHORT]).into_iter().map(|problem| Problem { host_time: true, ..problem }.case()).collect()
}

fn odd_layouts() -> Vec<Case> {
    const MANY: usize = 1 << 22;
    let mut cases = Vec::new();
    for (routine, precision) in [(Axpy, F16), (Axpy, F32), (Rotm, F32), (Axpy, F64)] {
        let new = |form, shape| Problem::new(routine, precision, form, shape);
        let shifted =
            |it: Problem, x, y| Problem { x: Steps { offset: x, ..it.x }, y: Steps { offset: y, ..it.y }, ..it };
        let (long, interleaved) =
            (new(Strided, LONG), Steps { increment: MANY as i64, stride: Some(1), ..Steps::packed(Strided) });
        let problems = [
            shifted(long, 1, 2),
            Problem { x: Steps { increment: -1, ..long.x }, ..long },
            shifted(new(Pointers, (16, MANY)), 1, 1),
            new(Pointers, (13, MANY)),
            new(Pointers, (1001, 65_536)),
            Problem { x: interleaved, y: interleaved, ..new(Strided, (16, MANY)) },
        ];
        cases.extend(problems.map(Problem::case));
    }
    cases
}

fn scanned(shape: (usize, usize)) -> Vec<Case> {
    let kinds = [&REAL[..2], OTHER_AXPY].concat();
    problems(&kinds, &[shape]).into_iter().map(|it| Case::new(it, move |bench| beside_unscanned(&it, bench))).collect()
}

fn beside_unscanned(problem: &Problem, bench: &Bench) -> Result<Measurement> {
    let mut own = Bench::new(bench.handle.device(), Effort::Ours)?;
    own.handle.set_check_numerics(CheckNumerics::FAIL | CheckNumerics::ONLY_NAN_INF);
    let mut measurement = problem.measure(&own)?;
    own.handle.set_check_numerics(CheckNumerics::OFF);
    measurement.add_peer("check_numerics off", problem.measure(&own).map(|unscanned| unscanned.ours));
    Ok(measurement)
}
