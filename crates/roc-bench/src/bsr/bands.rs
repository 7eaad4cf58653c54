//! The shapes at which the block-sparse routines are shown and compared.

use hip_common::Precision::{self, F32, F64};

use super::source::Family::{self, Band as Chain, Grid2d, Grid3d, LongRows, Random};
use super::{Problem, Routine, Source};
use crate::compare::{Band, Target};
use crate::measure::Case;

type Patterns<'a> = &'a [(Family, usize)];

const PATTERNS: Patterns = &[(Grid3d, 64), (Grid2d, 512), (Random, 262_144), (Chain, 8192)];
/// An eighth of the rows.
const CPU_PATTERNS: Patterns = &[(Grid3d, 32), (Grid2d, 181), (Random, 32_768), (Chain, 1024)];
const BLOCK_SIZES: [usize; 2] = [3, 8];

pub const BANDS: &[Band] = &[
    Band {
        name: "bsrsm",
        about: "Stencils, a random pattern and a chain; blocks of 3 and 8",
        target: Target::Peer(5.0),
        cases: || solves(problems(Routine::Bsrsm, F64, PATTERNS, BLOCK_SIZES)),
    },
    Band {
        name: "bsrsm-extremes",
        about: "Blocks of 1, and a few very long rows",
        target: Target::Peer(1.0),
        cases: || {
            let long_rows = problems(Routine::Bsrsm, F64, &[(LongRows, 65_536)], [3]);
            solves(problems(Routine::Bsrsm, F64, PATTERNS, [1]).chain(long_rows))
        },
    },
    Band {
        name: "bsrsm-analysis",
        about: "The analysis, on the host, against one on the card",
        target: Target::Peer(0.4),
        cases: || problems(Routine::Analysis, F64, PATTERNS, BLOCK_SIZES).map(Problem::case).collect(),
    },
    Band {
        name: "bsr-ilu",
        about: "bsrilu0 and bsrmv on the same patterns made symmetric",
        target: Target::Peer(1.5),
        cases: || {
            let kinds =
                [Routine::Bsrilu0, Routine::Bsrmv].into_iter().flat_map(|routine| [(routine, F32), (routine, F64)]);
            kinds
                .flat_map(|(routine, precision)| problems(routine, precision, PATTERNS, BLOCK_SIZES))
                .map(Problem::case)
                .collect()
        },
    },
    Band {
        name: "cpu-bsrsm",
        about: "The bsrsm band at an eighth of the rows",
        target: Target::Peer(2.0),
        cases: || solves(problems(Routine::Bsrsm, F64, CPU_PATTERNS, BLOCK_SIZES)),
    },
];

pub fn tour() -> Vec<Case> {
    let on_grid = |routine| Problem::new(routine, F64, Source::Family(Grid3d, 24), 3);
    vec![Problem { sides: 4, ..on_grid(Routine::Bsrsm) }.case(), on_grid(Routine::Bsrilu0).case()]
}

fn problems<const N: usize>(
    routine: Routine,
    precision: Precision,
    patterns: Patterns,
    sizes: [usize; N],
) -> impl Iterator<Item = Problem> {
    let on = move |size| patterns.iter().map(move |&(family, extent)| (Source::Family(family, extent), size));
    sizes.into_iter().flat_map(on).map(move |(source, size)| Problem::new(routine, precision, source, size))
}

fn solves(problems: impl Iterator<Item = Problem>) -> Vec<Case> {
    problems.flat_map(|problem| [1, 16, 64].map(|sides| Problem { sides, ..problem.clone() }.case())).collect()
}
