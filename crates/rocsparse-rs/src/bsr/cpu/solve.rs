//! The triangular solve. A panel of right sides is copied to scratch memory, solved there and copied to X.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use hip_common::cpu::{Isa, Lanes, Members, SimdTask, for_each_range, with_simd};
use hip_common::raw::{Address, RawMatrices};
use hip_common::{Diagonal, Field, Order, Precision, Triangle, with_field};

use super::blocks::{Blocks, Divisor, Terms, Value, with_small_size};
use super::{Schedule, ZeroPivot};
use crate::bsr::dependencies::Dependencies;
use crate::bsr::problem::System;

/// The bytes in the widest SIMD register.
const REGISTER_BYTES: usize = 64;
/// The rows that are copied in, solved and copied out together, so that they stay in the nearest cache.
const ROWS_A_RUN: usize = 256;
const NANOSECONDS_A_ROW: f64 = 2.0;
const NANOSECONDS_AN_ENTRY: f64 = 0.3;

/// The scratch bytes that suffice for up to `sides` right sides.
pub fn solve_scratch(precision: Precision, block_rows: usize, block_size: usize, sides: usize) -> Option<usize> {
    let most_lanes = REGISTER_BYTES / precision.real().bytes();
    let padded_sides = if sides == 1 { 1 } else { sides.checked_next_multiple_of(most_lanes)? };
    let bytes = [block_rows, block_size, padded_sides].into_iter().try_fold(precision.bytes(), usize::checked_mul)?;
    bytes.checked_add(REGISTER_BYTES)
}

/// # Safety
/// The operands must be host memory as large as the schedule and their sizes say, with [`solve_scratch`] bytes.
pub unsafe fn solve(schedule: &Schedule, system: &System) {
    let solve = |zero_pivot: &ZeroPivot| {
        let job = Job { schedule, system, zero_pivot };
        with_field!(system.precision, T => match system.sides {
            1 => with_small_size!(system.layout.size, SIZE => job.run(&Single::<T, SIZE>(job, []))),
            _ => with_simd(InLanes::<T>(job, [])),
        });
    };
    // SAFETY: the caller vouches for the record.
    unsafe { ZeroPivot::record(system.zero_pivot, solve) }
}

/// A solve whose operands [`solve`]'s caller vouches for.
#[derive(Clone, Copy)]
struct Job<'a> {
    schedule: &'a Schedule,
    system: &'a System,
    zero_pivot: &'a ZeroPivot,
}

/// One way to hold the right sides of a panel at `cells`.
trait Panel: Sync {
    /// The right sides in a panel.
    fn width(&self) -> usize;
    /// Copies scalar rows from B.
    fn load(&self, sides: Range<usize>, rows: Range<usize>, cells: Address);
    /// Solves block rows, in order.
    fn solve(&self, block_rows: &[i32], cells: Address);
    /// Copies scalar rows to X.
    fn store(&self, sides: Range<usize>, rows: Range<usize>, cells: Address);
}

impl Job<'_> {
    fn run(self, panel: &dyn Panel) {
        let Self { schedule, system, .. } = self;
        let (size, width) = (system.layout.size, panel.width());
        let (rows, panels) = (schedule.sequence.len() * size, system.sides.div_ceil(width));
        let sides_of = |index: usize| index * width..system.sides.min((index + 1) * width);
        let scratch = Address(system.scratch.0.next_multiple_of(REGISTER_BYTES));
        let entries_a_row = schedule.blocks_a_row * system.layout.area() as f64;
        let nanoseconds_a_row = NANOSECONDS_A_ROW * size as f64 + NANOSECONDS_AN_ENTRY * entries_a_row;

        if schedule.has_wide_levels(nanoseconds_a_row) && 2 * panels <= rayon::current_num_threads() {
            for sides in (0..panels).map(sides_of) {
                for_each_range(rows, ROWS_A_RUN, NANOSECONDS_A_ROW, |rows| panel.load(sides.clone(), rows, scratch));
                schedule.for_each_level(nanoseconds_a_row, &|block_rows| panel.solve(block_rows, scratch));
                for_each_range(rows, ROWS_A_RUN, NANOSECONDS_A_ROW, |rows| panel.store(sides.clone(), rows, scratch));
            }
            return;
        }

        // A worker keeps its cells from one panel to the next, so only as many are touched as there are threads.
        let next_panel = AtomicUsize::new(0);
        for_each_range(panels, 1, nanoseconds_a_row * schedule.sequence.len() as f64, |workers| {
            let cells = scratch.plus(workers.start * rows * width * system.precision.bytes());
            let taken = std::iter::repeat_with(|| next_panel.fetch_add(1, Ordering::Relaxed));
            for sides in taken.take_while(|&index| index < panels).map(sides_of) {
                for block_rows in schedule.sequence.chunks(ROWS_A_RUN.div_ceil(size)) {
                    let top = block_rows[0].min(block_rows[block_rows.len() - 1]) as usize * size;
                    let rows = top..top + block_rows.len() * size;
                    panel.load(sides.clone(), rows.clone(), cells);
                    panel.solve(block_rows, cells);
                    panel.store(sides.clone(), rows, cells);
                }
            }
        });
    }

    /// Multiplies freshly loaded cells by alpha.
    #[inline(always)]
    fn scale<T: Field, X: Value<T>>(self, cells: &mut [X]) {
        // SAFETY: a job's operands are vouched for.
        let alpha = unsafe { self.system.alpha.get::<T>() };
        let alpha = if self.system.conjugates_alpha { alpha.conjugate() } else { alpha };
        for cell in cells.iter_mut() {
            *cell = cell.times(alpha);
        }
        self.conjugate_if_asked(cells);
    }

    #[inline(always)]
    fn conjugate_if_asked<T: Field, X: Value<T>>(self, cells: &mut [X]) {
        if T::PRECISION.is_complex() && self.system.conjugated {
            for cell in cells {
                *cell = cell.conjugated();
            }
        }
    }

    /// # Safety
    /// `cells` must hold a value for every row. Those that these rows need must be solved, and no other thread may
    /// use these rows' own.
    #[inline(always)]
    unsafe fn solve_rows<T: Field, X: Value<T>, const SIZE: usize>(self, block_rows: &[i32], cells: *mut X) {
        let dependencies = &self.schedule.dependencies;
        let blocks = Blocks::<T, SIZE>::new(self.system.blocks, self.system.layout);
        for &row in block_rows {
            let (row, (links, diagonal)) = (row as usize, dependencies.entries(row as usize));
            let (columns, own) =
                (&dependencies.pattern.columns()[links.clone()], cells.wrapping_add(row * blocks.size()));
            // SAFETY: the pattern is valid, so its blocks and the cells of its columns exist.
            unsafe {
                blocks.subtract_products(&mut Links { dependencies, first: links.start, columns, cells, own });
                match (diagonal.map(|entry| dependencies.block(entry)), dependencies.triangle) {
                    (Some(block), Triangle::Lower) => self.substitute::<T, X, SIZE, false>(blocks, block, row, own),
                    (Some(block), Triangle::Upper) => self.substitute::<T, X, SIZE, true>(blocks, block, row, own),
                    (None, _) if self.system.diagonal == Diagonal::NonUnit => self.zero_pivot.report(row),
                    (None, _) => {}
                }
            }
        }
    }

    /// Solves with the triangle of a diagonal block, in place at `own`.
    #[inline(always)]
    unsafe fn substitute<T: Field, X: Value<T>, const SIZE: usize, const UPPER: bool>(
        self,
        blocks: Blocks<T, SIZE>,
        block: usize,
        block_row: usize,
        own: *mut X,
    ) {
        let mirror = |step: usize| if UPPER { blocks.size() - 1 - step } else { step };
        for step in 0..blocks.size() {
            let row = mirror(step);
            // SAFETY: the caller vouches for the block and for a cell for each of its rows.
            unsafe {
                let mut value = own.add(row).read();
                for column in (0..step).map(mirror) {
                    value = value.minus_product(blocks.entry(block, row, column).read(), own.add(column).read());
                }
                if self.system.diagonal == Diagonal::NonUnit {
                    let pivot = blocks.entry(block, row, row).read();
                    if pivot.is_zero() {
                        self.zero_pivot.report(block_row);
                    }
                    value = Divisor::of(pivot).divide(value);
                }
                own.add(row).write(value);
            }
        }
    }
}

/// A row's links, whose products are taken from its `own` cells.
struct Links<'a, X> {
    dependencies: &'a Dependencies,
    first: usize,
    columns: &'a [i32],
    cells: *const X,
    own: *mut X,
}

impl<X> Terms<X> for Links<'_, X> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    fn block(&self, term: usize) -> (usize, usize) {
        // The nearest row was solved last, so its term comes last.
        let term = if self.dependencies.triangle == Triangle::Upper { self.count() - 1 - term } else { term };
        (self.dependencies.block(self.first + term), self.columns[term] as usize)
    }

    #[inline(always)]
    fn value(&self, index: usize) -> X {
        // SAFETY: `solve_rows` vouches for the cells.
        unsafe { self.cells.add(index).read() }
    }

    #[inline(always)]
    fn start(&self, row: usize) -> X {
        // SAFETY: as above.
        unsafe { self.own.add(row).read() }
    }

    #[inline(always)]
    fn finish(&mut self, row: usize, sum: X) {
        // SAFETY: as above.
        unsafe { self.own.add(row).write(sum) }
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
struct Single<'a, T, const SIZE: usize>(Job<'a>, [T; 0]);

impl<T: Field, const SIZE: usize> Panel for Single<'_, T, SIZE> {
    fn width(&self) -> usize {
        1
    }

    fn load(&self, _: Range<usize>, rows: Range<usize>, cells: Address) {
        let b = self.0.system.b;
        // SAFETY: the job's operands are vouched for, and these rows are this call's alone.
        unsafe {
            let cells = cells_of::<T>(cells, &rows);
            cells.iter_mut().zip(rows).for_each(|(cell, row)| *cell = place::<T>(&b, row, 0).read());
            self.0.scale::<T, T>(cells);
        }
    }

    fn solve(&self, block_rows: &[i32], cells: Address) {
        // SAFETY: the job takes rows in an order that their links allow.
        unsafe { self.0.solve_rows::<T, T, SIZE>(block_rows, cells.pointer()) }
    }

    fn store(&self, _: Range<usize>, rows: Range<usize>, cells: Address) {
        let (x, conjugated) = (self.0.system.x, self.0.system.conjugated);
        // SAFETY: as for `load`.
        unsafe {
            for (&cell, row) in cells_of::<T>(cells, &rows).iter().zip(rows) {
                place::<T>(&x, row, 0).write(if conjugated { cell.conjugate() } else { cell });
            }
        }
    }
}

struct InLanes<'a, T>(Job<'a>, [T; 0]);

impl<T: Field> SimdTask for InLanes<'_, T> {
    type Output = ();

    fn run<S: Isa>(self, simd: S) {
        self.0.run(&Several::<T, S>(self.0, simd, []));
    }
}

/// A right side in each SIMD lane.
struct Several<'a, T, S>(Job<'a>, S, [T; 0]);

impl<T: Field, S: Isa> Several<'_, T, S> {
    fn columns(matrix: &RawMatrices, sides: &Range<usize>, rows: &Range<usize>) -> Members<T> {
        Members::new(sides.len(), |lane| (place(matrix, 0, sides.start + lane), rows.end))
    }
}

impl<T: Field, S: Isa> Panel for Several<'_, T, S> {
    fn width(&self) -> usize {
        Lanes::<T, S>::COUNT
    }

    fn load(&self, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        let (&Self(job, simd, _), b) = (self, self.0.system.b);
        // SAFETY: the job's operands are vouched for, and these rows are this call's alone.
        simd.compiled(
            #[inline(always)]
            move || unsafe {
                let cells = cells_of::<Lanes<T, S>>(cells, &rows);
                if b.order == Order::ColumnMajor {
                    Self::columns(&b, &sides, &rows).gather(simd, rows.start, cells);
                } else {
                    for (cell, row) in cells.iter_mut().zip(rows) {
                        *cell = Lanes::load(simd, place(&b, row, sides.start), 0..sides.len());
                    }
                }
                job.scale::<T, _>(cells);
            },
        );
    }

    fn solve(&self, block_rows: &[i32], cells: Address) {
        // SAFETY: the job takes rows in an order that their links allow.
        self.1.compiled(
            #[inline(always)]
            move || unsafe {
                self.0.solve_rows::<T, Lanes<T, S>, 0>(block_rows, cells.pointer());
            },
        );
    }

    fn store(&self, sides: Range<usize>, rows: Range<usize>, cells: Address) {
        let (&Self(job, simd, _), x) = (self, self.0.system.x);
        // SAFETY: as for `load`.
        simd.compiled(
            #[inline(always)]
            move || unsafe {
                let cells = cells_of::<Lanes<T, S>>(cells, &rows);
                // Later rows still need the cells as they were solved, so conjugating them is undone.
                job.conjugate_if_asked::<T, _>(cells);
                if x.order == Order::ColumnMajor {
                    Self::columns(&x, &sides, &rows).scatter(simd, rows.start, cells);
                } else {
                    for (cell, row) in cells.iter().zip(rows) {
                        cell.store(place(&x, row, sides.start), 0..sides.len());
                    }
                }
                job.conjugate_if_asked::<T, _>(cells);
            },
        );
    }
}
