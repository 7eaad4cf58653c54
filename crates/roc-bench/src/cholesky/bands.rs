//! The shapes at which the Cholesky routines are shown and compared.

use hip_common::Precision::{self, C32, C64, F32, F64};
use hip_common::Triangle::{Lower, Upper};
use rocsolver_rs::raw::Routine::{Posv, Potrf, Potri, Potrs};

use super::Problem;
use crate::compare::{Band, Target};
use crate::measure::Case;

/// Orders, each with its batch.
type Shapes<'a> = &'a [(usize, usize)];

const SMALL: Shapes = &[(16, 100_000), (24, 50_000), (32, 50_000), (48, 20_000), (64, 10_000)];
const MEDIUM: Shapes = &[(100, 5_000), (128, 4_000), (256, 1_000), (512, 250)];
const REAL: [Precision; 2] = [F32, F64];

pub const BANDS: &[Band] = &[
    Band {
        name: "posv-tiny",
        about: "Orders 4 and 8",
        target: Target::Peer(25.0),
        cases: || real_posv(&[(4, 1_000_000), (8, 500_000)]),
    },
    Band { name: "posv-small", about: "Orders 16 to 64", target: Target::Peer(10.0), cases: || real_posv(SMALL) },
    Band { name: "posv-medium", about: "Orders 100 to 512", target: Target::Peer(4.5), cases: || real_posv(MEDIUM) },
    Band {
        name: "posv-rhs",
        about: "Orders 16 to 512 with 16 right sides",
        target: Target::Peer(4.5),
        cases: || small_and_medium(REAL).map(|problem| Problem { nrhs: 16, ..problem }.case()).collect(),
    },
    Band {
        name: "posv-few",
        about: "Batches of 16 to 100",
        target: Target::Peer(2.5),
        cases: || real_posv(&[(32, 100), (128, 16), (1024, 64)]),
    },
    Band {
        name: "posv-complex",
        about: "Complex, orders 16 to 512",
        target: Target::Peer(3.0),
        cases: || small_and_medium([C32, C64]).map(Problem::case).collect(),
    },
    Band {
        name: "potrf-potrs",
        about: "Each half alone, both triangles, orders 16 to 512",
        target: Target::Peer(4.0),
        cases: halves,
    },
    Band {
        name: "posv-single",
        about: "One matrix of order 256 to 4,096",
        target: Target::Peer(1.2),
        cases: || real_posv(&[(256, 1), (1024, 1), (4096, 1)]),
    },
    Band {
        name: "posv-huge",
        about: "One matrix of order 16,384",
        target: Target::Peer(0.8),
        cases: || real_posv(&[(16_384, 1)]),
    },
    Band {
        name: "cpu-posv-tiny",
        about: "Orders 4 and 8",
        target: Target::Peer(4.0),
        cases: || real_posv(&[(4, 500_000), (8, 200_000)]),
    },
    Band {
        name: "cpu-posv-small",
        about: "Orders 16 to 64",
        target: Target::Peer(2.0),
        cases: || real_posv(&[(16, 50_000), (32, 12_000), (64, 3_000)]),
    },
    Band {
        name: "cpu-posv-large",
        about: "Orders 128 to 2,048",
        target: Target::Peer(1.0),
        cases: || real_posv(&[(128, 800), (512, 32), (2048, 1)]),
    },
];

pub fn tour() -> Vec<Case> {
    vec![
        Problem::new(Posv, F32, 8, 100_000).case(),
        Problem::new(Posv, F64, 32, 10_000).case(),
        Problem { triangle: Upper, nrhs: 4, ..Problem::new(Posv, C64, 100, 200) }.case(),
        Problem::new(Posv, F64, 1000, 1).case(),
        Problem::new(Potri, F64, 48, 500).case(),
    ]
}

fn posv(precisions: [Precision; 2], shapes: Shapes) -> impl Iterator<Item = Problem> {
    shapes.iter().flat_map(move |&(n, count)| precisions.map(|precision| Problem::new(Posv, precision, n, count)))
}

fn real_posv(shapes: Shapes) -> Vec<Case> {
    posv(REAL, shapes).map(Problem::case).collect()
}

fn small_and_medium(precisions: [Precision; 2]) -> impl Iterator<Item = Problem> {
    posv(precisions, SMALL).chain(posv(precisions, MEDIUM))
}

fn halves() -> Vec<Case> {
    let kinds = [(Potrf, Lower), (Potrf, Upper), (Potrs, Lower), (Potrs, Upper)];
    let shapes = |(routine, triangle)| small_and_medium(REAL).map(move |posv| Problem { routine, triangle, ..posv });
    kinds.into_iter().flat_map(shapes).map(Problem::case).collect()
}
