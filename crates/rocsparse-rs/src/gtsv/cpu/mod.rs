//! The CPU back end: a system in each SIMD lane, and a strip of several sets of lanes on each thread at a time.

mod elimination;
mod operand;

use std::marker::PhantomData;
use std::ops::Range;

use arrayvec::ArrayVec;
use elimination::{Descent, RHS, Row, constant, substitute};
use hip_common::cpu::{Isa, Lanes, Mask, Pooled, RealLanes, SimdTask, for_each_range, with_simd};
use hip_common::{Field, with_field};
use operand::{Access, CHUNK, Operand, prefetch_set};

use super::Elimination;
use super::problem::Problem;

/// The size of a strip's pivot rows that stays in a core's own cache.
const STRIP_BYTES: usize = 512 << 10;
/// The most memory that a thread uses. Longer systems go span by span, and are eliminated twice.
const SPAN_BYTES: usize = 8 << 20;
/// Sets of lanes in a strip: enough to hide the latency of division, and to read long runs of an interleaved row.
const SETS: Range<usize> = 4..32;
const NANOSECONDS_A_ROW: f64 = 1.5;

/// # Safety
/// The problem's operands must be host memory that nothing else is writing, nor reading of `x` and `info`.
pub unsafe fn run(problem: &Problem) {
    with_field!(problem.precision, T => with_simd(Solve::<T>(problem, PhantomData)));
}

/// Made only by [`run`], whose caller vouches for the operands.
struct Solve<'a, T>(&'a Problem, PhantomData<T>);

impl<T: Field> SimdTask for Solve<'_, T> {
    type Output = ();

    fn run<S: Isa>(self, simd: S) {
        let problem @ &Problem { m, count, .. } = self.0;
        let (lanes, row_bytes) = (Lanes::<T, S>::COUNT, size_of::<Row<T, S>>());
        let transposes = (0..=RHS).any(|column| Access::of(problem, column) == Access::Contiguous);
        let cached = if transposes { 0 } else { STRIP_BYTES / row_bytes / m };
        let sets_a_thread = count.div_ceil(lanes).div_ceil(rayon::current_num_threads());
        let sets = cached.clamp(SETS.start, SETS.end).min(sets_a_thread);
        let span = m.min(SPAN_BYTES / row_bytes / sets);
        // Short chunks let the loads of one overlap the arithmetic of another.
        let chunk = if transposes { CHUNK } else { CHUNK.div_ceil(sets) };

        for_each_range(count, sets * lanes, NANOSECONDS_A_ROW * m as f64, |share| {
            let mut memory = Pooled::<Lanes<T, S>>::lanes(simd, span * sets * (RHS + 1));
            for first in share.clone().step_by(sets * lanes) {
                let systems = first..share.end.min(first + sets * lanes);
                let (sets, rows) = (systems.len().div_ceil(lanes), memory.as_chunks_mut().0);
                // SAFETY: the caller of `run` vouches for the operands, and strips share no system.
                let operands = unsafe {
                    (
                        Operand::new(simd, problem, systems.clone()),
                        Operand::new(simd, problem, systems.clone()),
                        Operand::new(simd, problem, systems.clone()),
                        Operand::new(simd, problem, systems.clone()),
                    )
                };
                let mut strip = Strip { simd, problem, operands, systems, sets, span, chunk, rows };
                simd.compiled(
                    #[inline(always)]
                    move || strip.solve(),
                );
            }
        });
    }
}

/// Something for each set of lanes in a strip.
type Sets<X> = ArrayVec<X, { SETS.end }>;

type Operands<'a, T, S> = (Operand<'a, T, S, 0>, Operand<'a, T, S, 1>, Operand<'a, T, S, 2>, Operand<'a, T, S, RHS>);

struct Strip<'a, T: Field, S: Isa> {
    simd: S,
    problem: &'a Problem,
    operands: Operands<'a, T, S>,
    systems: Range<usize>,
    sets: usize,
    span: usize,
    chunk: usize,
    /// A span of rows. Each is read, gives way to the pivot row of the unknown before it, and gets its own unknown.
    rows: &'a mut [Row<T, S>],
}

impl<T: Field, S: Isa> Strip<'_, T, S> {
    #[inline(always)]
    fn solve(&mut self) {
        let (zero, spans) = (Lanes::<T, S>::zero(self.simd), self.problem.m.div_ceil(self.span));
        let (mut unscaled, mut descents, mut checkpoints) = (Sets::new(), Sets::new(), Vec::new());
        (0..self.sets).for_each(|_| unscaled.push(zero.less_than(zero)));

        for is_retry in [false, true] {
            checkpoints.clear();
            for index in 0..spans {
                if index + 1 < spans {
                    checkpoints.push(descents.clone());
                }
                self.eliminate(index, &mut descents, &unscaled);
            }
            if is_retry || !self.doubts(&descents, &mut unscaled) {
                break;
            }
        }

        self.for_each_info(0..self.sets, |_, info| *info = 0);
        let mut known = Sets::new();
        for (set, descent) in descents.iter().enumerate() {
            known.push([self.unknown(set, self.problem.m - 1, descent.last_pivot_row(), [zero; 2]), zero]);
        }
        for index in (0..spans).rev() {
            if let Some(checkpoint) = checkpoints.get_mut(index) {
                self.eliminate(index, checkpoint, &unscaled);
            }
            self.substitute(index, &mut known);
        }
        // An infinity or NaN anywhere has spread to the first unknown.
        for (set, [first, _]) in known.iter().enumerate() {
            let (finite, pivot) = (first.is_finite(), failure_at(self.problem.m + 1));
            if !finite.all() {
                self.for_each_info(set..set + 1, |lane, info| {
                    if *info == 0 && !finite.get(lane) {
                        *info = pivot;
                    }
                });
            }
        }
    }

    /// Reads a span and turns it into pivot rows.
    #[inline(never)]
    fn eliminate(&mut self, index: usize, descents: &mut Sets<Descent<T, S>>, unscaled: &[Mask<T::Real, S>]) {
        self.simd.compiled(
            #[inline(always)]
            move || {
                let (span, sets, m, least_pivot) = (self.span(index), self.sets, self.problem.m, self.least_pivot());
                let (elimination, zero) = (self.problem.elimination, Lanes::zero(self.simd));
                for start in span.clone().step_by(self.chunk) {
                    let chunk = start..span.end.min(start + self.chunk);
                    let mut rows = &mut self.rows[(start - span.start) * sets..][..chunk.len() * sets];
                    let (dl, d, du, x) = &self.operands;
                    dl.read(chunk.clone(), rows);
                    d.read(chunk.clone(), rows);
                    du.read(chunk.clone(), rows);
                    x.read(chunk.clone(), rows);
                    if chunk.end == m {
                        rows[(chunk.len() - 1) * sets..].iter_mut().for_each(|[_, _, upper, _]| *upper = zero);
                    }
                    if start == 0 {
                        descents.clear();
                        for (&[_, diagonal, upper, rhs], &unscaled) in rows.iter().zip(unscaled) {
                            descents.push(Descent::new([zero, diagonal, upper, rhs], unscaled));
                        }
                        rows = &mut rows[sets..];
                    }
                    let soon = (start.max(1), &self.operands);
                    // A loop for each, so that nothing is chosen within it.
                    match elimination {
                        Elimination::Thomas => descend(Elimination::Thomas, descents, rows, soon, least_pivot),
                        Elimination::Lu => descend(Elimination::Lu, descents, rows, soon, least_pivot),
                        Elimination::Qr => descend(Elimination::Qr, descents, rows, soon, least_pivot),
                    }
                }
            },
        );
    }

    /// Stores a span's unknowns, given its last one and the one after. Those before the span take their place.
    #[inline(always)]
    fn substitute(&mut self, index: usize, known: &mut [[Lanes<T, S>; 2]]) {
        let (span, sets) = (self.span(index), self.sets);
        for start in span.clone().step_by(self.chunk).rev() {
            let chunk = start..span.end.min(start + self.chunk);
            for row in chunk.clone().rev() {
                let soon = self.operands.3.written_soon(row);
                prefetch_set::<T, S>(soon, sets);
                for (set, known) in known.iter_mut().enumerate() {
                    prefetch_set::<T, S>(soon, set);
                    let slot = (row - span.start) * sets + set;
                    let (pivot_row, x) = (self.rows[slot], known[0]);
                    self.rows[slot][RHS] = x;
                    if row > 0 {
                        *known = [self.unknown(set, row - 1, pivot_row, *known), x];
                    }
                }
            }
            self.operands.3.write(chunk.clone(), &self.rows[(start - span.start) * sets..][..chunk.len() * sets]);
        }
    }

    /// Solves a pivot row, and reports its pivot if that is zero. Rows go upwards, so the first such one stays.
    #[inline(always)]
    fn unknown(&self, set: usize, row: usize, pivot_row: Row<T, S>, after: [Lanes<T, S>; 2]) -> Lanes<T, S> {
        let vanished = pivot_row[0].equals(Lanes::zero(self.simd));
        if vanished.any() {
            self.for_each_info(set..set + 1, |lane, info| {
                if vanished.get(lane) {
                    *info = failure_at(row + 1);
                }
            });
        }
        substitute(pivot_row, after)
    }

    /// Whether any system had better be solved unscaled. `unscaled` then says which.
    #[inline(always)]
    fn doubts(&self, descents: &[Descent<T, S>], unscaled: &mut [Mask<T::Real, S>]) -> bool {
        let mut any = false;
        for (set, (descent, unscaled)) in descents.iter().zip(unscaled).enumerate() {
            *unscaled = descent.doubted(self.least_pivot());
            any |= unscaled.any() && (0..self.systems_of(set..set + 1).len()).any(|lane| unscaled.get(lane));
        }
        any
    }

    #[inline(always)]
    fn for_each_info(&self, sets: Range<usize>, mut visit: impl FnMut(usize, &mut i32)) {
        if !self.problem.info.is_null() {
            for (lane, system) in self.systems_of(sets).enumerate() {
                // SAFETY: a strip is made only for systems whose integers the caller of `run` vouches for.
                visit(lane, unsafe { &mut *self.problem.info.pointer::<i32>().add(system) });
            }
        }
    }

    #[inline(always)]
    fn systems_of(&self, sets: Range<usize>) -> Range<usize> {
        let system = |set: usize| self.systems.end.min(self.systems.start + set * Lanes::<T, S>::COUNT);
        system(sets.start)..system(sets.end)
    }

    #[inline(always)]
    fn span(&self, index: usize) -> Range<usize> {
        index * self.span..self.problem.m.min((index + 1) * self.span)
    }

    #[inline(always)]
    fn least_pivot(&self) -> RealLanes<T, S> {
        constant(Lanes::<T, S>::zero(self.simd), self.problem.least_pivot())
    }
}

#[inline(always)]
fn descend<T: Field, S: Isa>(
    elimination: Elimination,
    descents: &mut [Descent<T, S>],
    rows: &mut [Row<T, S>],
    (first_row, (dl, d, du, x)): (usize, &Operands<T, S>),
    least_pivot: RealLanes<T, S>,
) {
    for (row, slots) in (first_row..).zip(rows.chunks_exact_mut(descents.len())) {
        let soon = [dl.read_soon(row), d.read_soon(row), du.read_soon(row), x.read_soon(row)];
        // A run that is not aligned reaches into one more line.
        for first in soon {
            prefetch_set::<T, S>(first, descents.len());
        }
        for (set, (descent, slot)) in descents.iter_mut().zip(slots).enumerate() {
            for first in soon {
                prefetch_set::<T, S>(first, set);
            }
            *slot = descent.step(elimination, *slot, least_pivot);
        }
    }
}

fn failure_at(pivot: usize) -> i32 {
    pivot.try_into().unwrap_or(i32::MAX)
}
