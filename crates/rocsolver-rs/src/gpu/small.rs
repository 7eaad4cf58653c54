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
        Precision::F32 => &[(4, 1), (8, 2), (12, 4), (32, 8), (80, 16), (120, 32)],
        Precision::F64 => &[(4, 2), (12, 4), (24, 8), (64, 16), (88, 32)],
        Precision::C32 => &[(4, 2), (12, 4), (24, 8), (48, 16), (104, 32)],
        _ => &[(4, 2), (12, 4), (24, 8), (48, 16)],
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
    let sides = match nrhs {
        0 | 1 => nrhs,
        2..=4 => 4,
        // Tiles of right sides need no broadcasts.
        _ if class > 48 => return None,
        _ if precision.is_complex() || class <= 8 => 4,
        _ => 8,
    };

    // `Packed`: the panels with a spare row each, the right sides, and up to 128 bytes of skew.
    let system_bytes = class * ((class + width) / 2 + 1 + sides) * precision.bytes() + 128;
    if members * system_bytes > MOST_SHARED_BYTES {
        return None;
    }
    let (factors, order) = (routine.factors().into(), problem.a.order as usize);
    let kernel = SMALL.of(precision, [class, width, target.wave / members, factors, sides, order, least]);
    let kernel = kernel.with_shared_percent(shared_percent(problem, class, target));
    Some((kernel, Grid::new(count.div_ceil(members), target.wave)))
}

/// How much of the most shared memory to use, which sets how many systems are under way.
///
/// The diagonal is written in parts of sectors, which must be read again if they have left the L2 cache by then. So
/// a factorisation gains from having no more under way than it takes to keep memory busy.
fn shared_percent(problem: &Problem, class: usize, target: &Target) -> u8 {
    let only_factoring = problem.routine.factors() && problem.nrhs <= 1 && !problem.precision.is_complex();
    let kibibytes = match class * problem.precision.bytes() {
        ..=96 if only_factoring => 64,
        ..=192 if only_factoring && class <= 32 => 100,
        ..=256 => 132,
        _ if class <= 80 => 164,
        _ => 228,
    };
    (100 * (kibibytes << 10) / target.shared_bytes).min(100) as u8
}
