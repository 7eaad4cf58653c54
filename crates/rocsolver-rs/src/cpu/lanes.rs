//! Many small matrices, one in each SIMD lane.

use std::ops::Range;

use hip_common::cpu::{Isa, Lanes, Members, Pattern, Pooled, Run};
use hip_common::raw::RawMatrices;
use hip_common::{Field, Order};

use super::substitute::{COLUMNS, Factor, Tile};
use crate::problem::Problem;

/// The right sides that are in working memory at once.
const MOST_SIDES: usize = 16;
/// How far ahead members are asked for: always a group, and for tiny ones enough to outlast the memory's latency.
const BYTES_AHEAD: usize = 4096;

/// Does the problem's work on the members in `range`.
///
/// # Safety
/// Those members must be host memory that nothing else is using.
pub unsafe fn run<T: Field, S: Isa>(simd: S, problem: &Problem, range: Range<usize>) {
    // SAFETY: the caller's promise is the same.
    simd.compiled(
        #[inline(always)]
        || unsafe { run_groups::<T, S>(simd, problem, range) },
    );
}

#[inline(always)]
unsafe fn run_groups<T: Field, S: Isa>(simd: S, problem: &Problem, range: Range<usize>) {
    let Problem { n, nrhs, routine, .. } = *problem;
    // The tile's rows are the factor's, then its inverses, then right sides. Its last slot is spare.
    let (pitch, sides) = (Tile::<T, S>::pitch(n), nrhs.min(MOST_SIDES));
    let spare = (n + 1 + sides) * pitch;
    let mut memory = Pooled::<Lanes<T, S>>::lanes(simd, spare + 1);
    let tile = Tile::new(&mut memory, n);
    let factor = Factor::<T, S, false> { entries: tile, inverses: tile.from(n, 0) };
    let triangle = Pattern::new(simd, (0..n).map(|line| triangle_run(&problem.a, n, pitch, line)), spare);
    let of_sides = |count| Pattern::new(simd, side_runs(&problem.b, (n, count), (n + 1) * pitch, pitch), spare);
    let (whole, last) = (of_sides(sides), of_sides(nrhs % sides.max(1)));

    let ahead = (BYTES_AHEAD / (n * n * size_of::<T>())).max(1).next_multiple_of(Lanes::<T, S>::COUNT);
    for first in range.clone().step_by(Lanes::<T, S>::COUNT) {
        let count = Lanes::<T, S>::COUNT.min(range.end - first);
        let coming = first + ahead..problem.count.min(first + ahead + Lanes::<T, S>::COUNT);
        let mut failed = 0;
        // SAFETY: the caller vouches for the members, and the tile has every row and slot used here.
        unsafe {
            let a = Members::new(count, |lane| (problem.a.origin.member(first + lane), 1));
            triangle.gather(&a, tile.first);
            let coming_a = coming.clone().map(|member| problem.a.origin.member(member));
            if routine.factors() {
                factorise(simd, factor, n, |step| triangle.prefetch(coming_a.clone(), step, n.div_ceil(COLUMNS)));
                triangle.scatter(&a, tile.first);
                failed = report(simd, problem, tile, first..first + count);
            } else {
                triangle.prefetch(coming_a, 0, 1);
                for j in 0..n {
                    factor.inverses.set(0, j, Lanes::splat(simd, T::one()) / tile.get(j, j).re());
                }
            }
            for side in (0..nrhs).step_by(MOST_SIDES) {
                let (origin, rows) = (problem.b.from(0, side as i64).origin, sides.min(nrhs - side));
                let b = Members::new(count, |lane| (origin.member(first + lane), usize::from(failed >> lane & 1 == 0)));
                let pattern = if rows == sides { &whole } else { &last };
                pattern.gather(&b, tile.first);
                pattern.prefetch(coming.clone().map(|member| origin.member(member)), 0, 1);
                solve(simd, problem, factor, tile.from(n + 1, 0), rows);
                pattern.scatter(&b, tile.first);
            }
        }
    }
}

/// The lower triangle's part of one column or row, as it is stored.
fn triangle_run(a: &RawMatrices, n: usize, pitch: usize, line: usize) -> Run {
    let start = line * a.ld as usize;
    match a.order {
        Order::ColumnMajor => Run { start: start + line, len: n - line, slot: line * pitch + line, slot_step: pitch },
        Order::RowMajor => Run { start, len: line + 1, slot: line * pitch, slot_step: 1 },
    }
}

/// The columns of `b`, as rows of the tile from `first_slot` on.
fn side_runs(
    b: &RawMatrices,
    (n, sides): (usize, usize),
    first_slot: usize,
    pitch: usize,
) -> impl Iterator<Item = Run> + Clone {
    let (lines, len, line_step, slot_step) = match b.order {
        Order::ColumnMajor => (sides, n, pitch, 1),
        Order::RowMajor => (n, sides, 1, pitch),
    };
    (0..lines).map(move |line| Run { start: line * b.ld as usize, len, slot: first_slot + line * line_step, slot_step })
}

/// Left-looking Cholesky. A lane that meets a bad pivot keeps it on the diagonal, and carries on with nonsense.
///
/// `meanwhile` is called with the number of each block of columns, so that memory works while this computes.
#[inline(always)]
unsafe fn factorise<T: Field, S: Isa>(simd: S, factor: Factor<T, S, false>, n: usize, meanwhile: impl Fn(usize)) {
    let mut first = 0;
    while first < n {
        if first.is_multiple_of(COLUMNS) {
            meanwhile(first / COLUMNS);
        }
        let end = if first + COLUMNS <= n { first + COLUMNS } else { first + 1 };
        // SAFETY: the caller vouches for a tile of order `n`.
        unsafe {
            match end - first {
                COLUMNS => factorise_diagonal::<T, S, COLUMNS>(simd, factor, first),
                _ => factorise_diagonal::<T, S, 1>(simd, factor, first),
            }
            if end < n {
                factor.finish(simd, factor.entries.from(end, 0), n - end, first..end);
            }
        }
        first = end;
    }
}

#[inline(always)]
unsafe fn factorise_diagonal<T: Field, S: Isa, const C: usize>(simd: S, factor: Factor<T, S, false>, first: usize) {
    let block = factor.entries.from(first, first);
    // SAFETY: the caller vouches for the block.
    unsafe {
        let mut sums = factor.reduce::<C, C>(simd, factor.entries.from(first, 0), first);
        for c in 0..C {
            let (pivot, root) = (sums[c][c].re(), sums[c][c].sqrt());
            let inverse = Lanes::splat(simd, T::one()) / root;
            // The root of +Inf is itself, so only the sign decides what is stored.
            block.set(c, c, Lanes::from_real(Lanes::select(Lanes::zero(simd).less_than(pivot), root, pivot)));
            factor.inverses.set(0, first + c, inverse);
            for r in c + 1..C {
                sums[c][r] = sums[c][r].scale(inverse.re());
                block.set(r, c, sums[c][r]);
                for later in c + 1..r + 1 {
                    sums[later][r] = sums[later][r].sub_product(sums[c][r], sums[c][later].conjugate());
                }
            }
        }
    }
}

/// Sets the members' `info` from the diagonal, and returns a bit for each lane that failed.
#[inline(always)]
unsafe fn report<T: Field, S: Isa>(simd: S, problem: &Problem, tile: Tile<T, S>, members: Range<usize>) -> u32 {
    let (zero, mut failed) = (Lanes::zero(simd), 0);
    // SAFETY: the caller vouches for the members' `info`, and for a tile of order `n`.
    unsafe {
        for member in members.clone() {
            problem.info.set(member, 0);
        }
        for j in (0..problem.n).rev() {
            let root = tile.get(j, j).re();
            let bad = !(zero.less_than(root) & root.is_finite());
            if bad.any() {
                for lane in 0..members.len() {
                    if bad.get(lane) {
                        problem.info.set(members.start + lane, j + 1);
                        failed |= 1 << lane;
                    }
                }
            }
        }
    }
    failed
}

/// Solves for right sides that are stored as `rows` of `x`: `yᴴ = bᴴ L⁻ᴴ`, and then `xᵀ = yᵀ conj(L)⁻¹`.
///
/// The second is the first again, on the transposed factor with its rows and columns taken backwards.
#[inline(always)]
unsafe fn solve<T: Field, S: Isa>(simd: S, problem: &Problem, factor: Factor<T, S, false>, x: Tile<T, S>, rows: usize) {
    let n = problem.n;
    let entries = factor.entries.mirrored(n).transposed().mirrored(n);
    let backward = Factor::<T, S, false> { entries, inverses: factor.inverses.mirrored(n) };
    // SAFETY: the caller vouches for the factor and the rows.
    unsafe {
        conjugate_if(!problem.conjugate_b, x, (rows, n));
        factor.finish(simd, x, rows, 0..n);
        conjugate_if(true, x, (rows, n));
        backward.finish(simd, x.mirrored(n), rows, 0..n);
        conjugate_if(problem.conjugate_b, x, (rows, n));
    }
}

#[inline(always)]
unsafe fn conjugate_if<T: Field, S: Isa>(wanted: bool, x: Tile<T, S>, (rows, columns): (usize, usize)) {
    if T::PRECISION.is_complex() && wanted {
        for row in 0..rows {
            for column in 0..columns {
                // SAFETY: the caller vouches for the rows.
                unsafe { x.set(row, column, x.get(row, column).conjugate()) };
            }
        }
    }
}
