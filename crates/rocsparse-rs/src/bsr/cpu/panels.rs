//! The two ways to hold right sides during a solve, and the copies between them and B and X.

use std::marker::PhantomData;
use std::ops::Range;

use hip_common::cpu::{Isa, Lanes, Members, SimdTask, with_simd};
use hip_common::raw::{Address, RawMatrices};
use hip_common::{Field, Order, with_field};

use super::blocks::{Strided, Value, with_fixed_size};
use super::schedule::Step;
use super::solve::Job;

/// One way to hold the right sides of a panel at `cells`.
pub trait Panel: Sync {
    /// The right sides in a panel.
    fn width(&self) -> usize;
    /// Copies scalar rows from B.
    fn load(&self, sides: Range<usize>, rows: Range<usize>, cells: Address);
    /// Solves block rows, in order.
    fn solve(&self, steps: &[Step], cells: Address);
    /// Copies scalar rows to X.
    fn store(&self, sides: Range<usize>, rows: Range<usize>, cells: Address);
}

/// Calls `work` with the kind of panel that suits the job.
pub fn with_panel(job: Job, work: &dyn Fn(&dyn Panel)) {
    with_field!(job.system.precision, T => with_fixed_size!(T, job.system.layout.size, SIZE => match job.system.sides {
        1 => work(&Single::<T, SIZE>(job, PhantomData)),
        _ => with_simd(InLanes::<T, SIZE>(job, work, PhantomData)),
    }));
}

impl Job<'_> {
    /// Multiplies freshly loaded cells by alpha.
    #[inline(always)]
    fn scale<T: Field, X: Value<T>>(self, cells: &mut [X]) {
        // SAFETY: a job's operands are vouched for.
        let alpha = unsafe { self.system.alpha.get::<T>() };
        let alpha = if self.system.conjugates_alpha { alpha.conjugate() } else { alpha };
        if alpha != T::one() {
            for cell in cells.iter_mut() {
                *cell = cell.times(alpha);
            }
        }
        self.conjugate_if_asked(cells);
    }

    #[inline(always)]
    fn conjugate_if_asked<T: Field, X: Value<T>>(self, cells: &mut [X]) {
        if const { T::PRECISION.is_complex() } && self.system.conjugated {
            for cell in cells {
                *cell = cell.conjugated();
            }
        }
    }
}

/// An entry of B or X.
#[inline(always)]
fn place<T>(matrix: &RawMatrices, row: usize, side: usize) -> *mut T {
    let corner = matrix.from(row as i64, side as i64).origin;
    corner.address.pointer::<T>().wrapping_offset(corner.offset as isize)
}

/// The cells of some scalar rows.
///
/// # Safety
/// They must exist, and nothing else may use them meanwhile.
#[inline(always)]
unsafe fn cells_of<'a, X>(cells: Address, rows: &Range<usize>) -> &'a mut [X] {
    // SAFETY: the caller's promise is the same, and any bits are a number.
    unsafe { std::slice::from_raw_parts_mut(cells.pointer::<X>().add(rows.start), rows.len()) }
}

/// One right side, with blocks of `SIZE`.
struct Single<'a, T, const SIZE: usize>(Job<'a>, PhantomData<T>);

impl<T: Field, const SIZE: usize> Panel for Single<'_, T, SIZE> {
    fn width(&self) -> usize {
        1
    }

    fn load(&self, _: Range<usize>, rows: Range<usize>, cells: Address) {
        // SAFETY: the job's operands are vouched for, and these rows are this call's alone.
        unsafe { self.0.load_single::<T>(rows, cells) }
    }

    fn solve(&self, steps: &[Step], cells: Address) {
        // SAFETY: the job takes rows in an order that their links allow.
        unsafe { self.0.solve_rows::<T, T, SIZE>(steps, cells.pointer()) }
    }

    fn store(&self, _: Range<usize>, rows: Range<usize>, cells: Address) {
        // SAFETY: as for `load`.
        unsafe { self.0.store_single::<T>(rows, cells) }
    }
}

struct InLanes<'a, T, const SIZE: usize>(Job<'a>, &'a dyn Fn(&dyn Panel), PhantomData<T>);

impl<T: Field, const SIZE: usize> SimdTask for InLanes<'_, T, SIZE> {
    type Output = ();

    fn run<S: Isa>(self, simd: S) {
        self.1(&Several::<T, S, SIZE>(self.0, simd, PhantomData));
    }
}

/// A right side in each SIMD lane, with blocks of `SIZE`.
struct Several<'a, T, S, const SIZE: usize>(Job<'a>, S, PhantomData<T>);

impl<T: Field, S: Isa, const SIZE: usize> Panel for Several<'_, T, S, SIZE> {
    fn width(&self) -> usize {
        Lanes::<T, S>::COUNT
    }

    fn load(&self, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        // SAFETY: the job's operands are vouched for, and these rows are this call's alone.
        unsafe { self.0.load_lanes::<T, S>(self.1, sides, rows, cells) }
    }

    fn solve(&self, steps: &[Step], cells: Address) {
        self.1.compiled(
            #[inline(always)]
            // SAFETY: the job takes rows in an order that their links allow.
            move || unsafe { self.0.solve_rows::<T, Lanes<T, S>, SIZE>(steps, cells.pointer()) },
        );
    }

    fn store(&self, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        // SAFETY: as for `load`.
        unsafe { self.0.store_lanes::<T, S>(self.1, sides, rows, cells) }
    }
}

/// The columns of B or X that a panel has.
fn columns<T: Field>(matrix: &RawMatrices, sides: &Range<usize>, rows: &Range<usize>) -> Members<T> {
    Members::new(sides.len(), |lane| (place(matrix, 0, sides.start + lane), rows.end))
}

/// The copies, which are the same for every block size. The rows must exist and be the caller's alone.
impl Job<'_> {
    #[inline(never)]
    unsafe fn load_single<T: Field>(self, rows: Range<usize>, cells: Address) {
        let b = Strided { first: place::<T>(&self.system.b, rows.start, 0), step: self.system.b.steps().0 as isize };
        // SAFETY: the caller vouches for the rows.
        unsafe {
            let cells = cells_of::<T>(cells, &rows);
            cells.iter_mut().enumerate().for_each(|(row, cell)| *cell = b.at(row).read());
            self.scale::<T, T>(cells);
        }
    }

    #[inline(never)]
    unsafe fn store_single<T: Field>(self, rows: Range<usize>, cells: Address) {
        let x = Strided { first: place::<T>(&self.system.x, rows.start, 0), step: self.system.x.steps().0 as isize };
        let conjugated = self.system.conjugated;
        // SAFETY: the caller vouches for the rows.
        unsafe {
            for (row, &cell) in cells_of::<T>(cells, &rows).iter().enumerate() {
                x.at(row).write(if conjugated { cell.conjugate() } else { cell });
            }
        }
    }

    #[inline(never)]
    unsafe fn load_lanes<T: Field, S: Isa>(self, simd: S, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        let b = self.system.b;
        simd.compiled(
            #[inline(always)]
            // SAFETY: the caller vouches for the rows.
            move || unsafe {
                let cells = cells_of::<Lanes<T, S>>(cells, &rows);
                if b.order == Order::ColumnMajor {
                    columns(&b, &sides, &rows).gather(simd, rows.start, cells);
                } else {
                    for (cell, row) in cells.iter_mut().zip(rows) {
                        *cell = Lanes::load(simd, place(&b, row, sides.start), 0..sides.len());
                    }
                }
                self.scale::<T, _>(cells);
            },
        );
    }

    #[inline(never)]
    unsafe fn store_lanes<T: Field, S: Isa>(self, simd: S, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        let x = self.system.x;
        simd.compiled(
            #[inline(always)]
            // SAFETY: the caller vouches for the rows.
            move || unsafe {
                let cells = cells_of::<Lanes<T, S>>(cells, &rows);
                self.conjugate_if_asked::<T, _>(cells);
                if x.order == Order::ColumnMajor {
                    columns(&x, &sides, &rows).scatter(simd, rows.start, cells);
                } else {
                    for (cell, row) in cells.iter().zip(rows) {
                        cell.store(place(&x, row, sides.start), 0..sides.len());
                    }
                }
                // Later rows need the cells as they were solved.
                self.conjugate_if_asked::<T, _>(cells);
            },
        );
    }
}
