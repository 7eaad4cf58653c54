//! The shapes at which the level 3 routines are shown and compared.

use hip_common::Precision::{self, C32, F32, F64};

use super::Problem;
use super::Routine::{self, Gemm, Herk, Syrk, Trsm};
use crate::compare::{Band, Target};
use crate::measure::Case;

/// What the operands of one batched case take together.
const BATCH_BYTES: usize = 256_000_000;

pub const BANDS: &[Band] = &[
    Band {
        name: "level3-batched",
        about: "gemm, syrk and trsm of order 8 to 256, in batches of 256 MB",
        target: Target::Peer(1.5),
        cases: || [8, 32, 100, 256].into_iter().flat_map(|n| kinds().map(move |kind| batch(kind, n))).collect(),
    },
    Band {
        name: "level3-large",
        about: "gemm, syrk and trsm of order 4,096",
        target: Target::Peer(0.75),
        cases: || kinds().map(|(routine, precision)| Problem::new(routine, precision, 4096, 1).case()).collect(),
    },
];

pub fn tour() -> Vec<Case> {
    [(Gemm, F32, 32, 2_000), (Herk, C32, 100, 50), (Trsm, F64, 500, 1)]
        .map(|(routine, precision, n, count)| Problem::new(routine, precision, n, count).case())
        .into()
}

fn kinds() -> impl Iterator<Item = (Routine, Precision)> {
    [Gemm, Syrk, Trsm].into_iter().flat_map(|routine| [(routine, F32), (routine, F64)])
}

fn batch((routine, precision): (Routine, Precision), n: usize) -> Case {
    let operands = if routine == Gemm { 3 } else { 2 };
    Problem::new(routine, precision, n, BATCH_BYTES / (operands * n * n * precision.bytes())).case()
}
