//! Planning `solver/small.hip`, which keeps several whole systems in shared memory.

use hip_common::gpu::{Grid, Instance, Kernel, Target};
use hip_common::{Precision, sources};

use super::Arguments;
use crate::problem::Problem;

static SMALL: Kernel<Arguments> =
    Kernel::new("Small", sources!["solver/small.hip", "solver/packed.h", "solver/problem.h", "common/memory.h"]);

/// The orders that are compiled: 4, 8, 12, and the multiples of 8. Each comes with the least order that it serves.
fn class_of(n: usize) -> (usize, usize) {
    let step = if n <= 16 { 4 } else { 8 };
    let class = n.next_multiple_of(step);
    (class, class - step + 1)
}

/// The lanes of a 32-lane wave that share one system, unless the tiled kernel is faster.
///
/// Fewer lanes make each broadcast serve more rows; more leave shared memory for more waves.
fn lanes(precision: Precision, class: usize) -> Option<usize> {
    let up_to: &[(usize, usize)] = match precision {
        Precision::F32 => &[(4, 1), (8, 2), (12, 4), (24, 8), (80, 16), (128, 32)],
        Precision::F64 => &[(4, 2), (12, 4), (40, 8), (64, 16), (104, 32)],
        Precision::C32 => &[(4, 2), (12, 4), (24, 8), (48, 16), (104, 32)],
        _ => &[(4, 2), (12, 4), (24, 8), (48, 16), (64, 32)],
    };
    up_to.iter().find(|&&(most, _)| class <= most).map(|&(_, lanes)| lanes)
}

/// What a kernel can declare on NVIDIA.
const MOST_SHARED_BYTES: usize = 48 << 10;

/// The kernel and its grid, unless the matrices are too large.
pub fn plan(problem: &Problem, target: &Target) -> Option<(Instance<Arguments>, Grid)> {
    let &Problem { routine, precision, nrhs, count, .. } = problem;
    let (class, least) = class_of(problem.n);
    let members = 32 / lanes(precision, class)?;
    let width = if class % 8 == 0 && precision != Precision::C64 { 8 } else { 4 };
    let sides = if nrhs <= 1 { nrhs } else { 4 };

    // `Packed`: the panels with a spare row each, the right sides, and up to 128 bytes of skew.
    let system_bytes = class * ((class + width) / 2 + 1 + sides) * precision.bytes() + 128;
    if members * system_bytes > MOST_SHARED_BYTES {
        return None;
    }
    // Loads in flight wait in the L1 cache, which shared memory comes out of: small systems gain more from the former.
    let (most_resident, shared_percent) = match class {
        ..=8 => (32, 72),
        9..=24 => (20, 44),
        25..=64 => (20, 72),
        _ => (16, 100),
    };
    let (factors, order) = (routine.factors().into(), problem.a.order as usize);
    let kernel =
        SMALL.of(precision, [class, width, target.wave / members, factors, sides, order, least, most_resident]);
    Some((kernel.with_shared_percent(shared_percent), Grid::new(count.div_ceil(members), target.wave)))
}
