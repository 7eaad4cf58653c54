//! The shapes at which tridiagonal solves are shown and compared.

use hip_common::Precision::{C64, F32, F64};
use rocsparse_rs::Elimination::{self, Lu, Qr, Thomas};

use super::Problem;
use crate::compare::{Band, Target};
use crate::measure::Case;

/// Orders, each with its batch.
type Shapes<'a> = &'a [(usize, usize)];

const WIDE: Shapes = &[(16, 1 << 21), (64, 1 << 19), (128, 1 << 18), (256, 1 << 16), (512, 1 << 16)];
const LONG: Shapes = &[(1024, 1024), (2048, 8192), (4096, 4096), (16_384, 256), (1 << 20, 1)];
const EACH: &[Elimination] = &[Thomas, Lu, Qr];

pub const BANDS: &[Band] = &[
    Band {
        name: "gtsv-wide",
        about: "Interleaved, orders 16 to 512, each elimination",
        target: Target::Floor(0.85),
        cases: || real(WIDE, EACH).map(Problem::case).collect(),
    },
    Band {
        name: "gtsv-contiguous",
        about: "The same systems one after another, by QR",
        target: Target::Floor(0.85 / 1.5),
        cases: || real(WIDE, &[Qr]).map(|problem| problem.contiguous().case()).collect(),
    },
    Band {
        name: "gtsv-long",
        about: "Interleaved, orders 1,024 to 1,048,576, by QR",
        target: Target::Peer(3.0),
        cases: || real(LONG, &[Qr]).map(Problem::case).collect(),
    },
    Band {
        name: "cpu-gtsv",
        about: "Interleaved, orders 64 and 512, each elimination",
        target: Target::Peer(3.5),
        cases: || real(&[(64, 65_536), (512, 8192)], EACH).map(Problem::case).collect(),
    },
];

pub fn tour() -> Vec<Case> {
    vec![
        Problem::interleaved(Qr, F32, 64, 20_000).case(),
        Problem::interleaved(Lu, C64, 100, 2000).contiguous().case(),
        Problem::interleaved(Thomas, F64, 100_000, 1).case(),
    ]
}

fn real(shapes: Shapes, eliminations: &[Elimination]) -> impl Iterator<Item = Problem> {
    let sizes = shapes.iter().flat_map(|&shape| [F32, F64].map(|precision| (precision, shape)));
    sizes.flat_map(|(precision, (m, count))| {
        eliminations.iter().map(move |&elimination| Problem::interleaved(elimination, precision, m, count))
    })
}
