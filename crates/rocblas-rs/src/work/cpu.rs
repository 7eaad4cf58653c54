//! Products and substitutions on the CPU: faer on each member, with threads across the batch or within a member.

use faer::linalg::matmul::triangular::BlockStructure;
use faer::reborrow::ReborrowMut;
use faer::{Accum, Conj, MatMut, MatRef, Par};
use hip_common::cpu::{MAX_LANES, for_each_range, with_simd};
use hip_common::raw::RawCoefficient;
use hip_common::{Field, Triangle};

use super::tiny::{self, Tiny};
use super::{Dense, Input, Members, Part, Product, Substitution, view, view_mut};

/// Rough costs, which decide only how work is shared among threads.
const NANOSECONDS_A_MEMBER: f64 = 50.0;
const NANOSECONDS_A_TINY_MEMBER: f64 = 10.0;
const NANOSECONDS_A_MULTIPLY: f64 = 0.04;
const NANOSECONDS_WORTH_THREADS: f64 = 100_000.0;

/// With this many members for each thread, an uneven last round costs less than threads within a member would.
const MEMBERS_A_THREAD: usize = 4;

/// # Safety
/// The operands must be host memory that nothing else is writing.
pub unsafe fn multiply<T: Dense>(product: &Product) {
    let product @ &Product { members, m, n, k, a, b, c, part, .. } = &product.by_columns();
    // SAFETY: the caller vouches for the scalars, which are real for a Hermitian product.
    let scalar = |scalar: RawCoefficient| unsafe {
        match part.is_hermitian() {
            true => T::narrow(hip_common::Scalar::widen(scalar.get::<<T as Field>::Real>())),
            false => scalar.get::<T>(),
        }
    };
    let (alpha, beta) = (if k == 0 { T::zero() } else { scalar(product.alpha) }, scalar(product.beta));
    if alpha.is_zero() && beta.is_one() {
        return;
    }
    if tiny::serves(product) && !alpha.is_zero() {
        let nanoseconds = NANOSECONDS_A_MULTIPLY * (m * n * k) as f64 + NANOSECONDS_A_TINY_MEMBER;
        return for_each_range(members.count, MAX_LANES, nanoseconds, |members| {
            with_simd(Tiny { product, alpha, beta, members })
        });
    }
    let structure = match part.triangle() {
        None => BlockStructure::Rectangular,
        Some(Triangle::Lower) => BlockStructure::TriangularLower,
        Some(Triangle::Upper) => BlockStructure::TriangularUpper,
    };
    let accumulation = if beta.is_zero() { Accum::Replace } else { Accum::Add };

    // SAFETY: the caller vouches for every member, and each has one thread or one call of faer.
    unsafe {
        for_each_member(&members, [m, n, k.max(1)], &|member, threads| {
            let mut c = view_mut::<T>(&c, member, m, n);
            if alpha.is_zero() || accumulation == Accum::Add {
                drop_imaginary_diagonal(c.rb_mut(), part);
                scale(c.rb_mut(), part, beta);
            }
            if !alpha.is_zero() {
                let (a, b) = (input(&a, member, m, k), input(&b, member, k, n));
                T::product(c.rb_mut(), structure, accumulation, a, b, alpha, threads);
                drop_imaginary_diagonal(c, part);
            }
        });
    }
}

/// # Safety
/// The operands must be host memory that nothing else is writing.
pub unsafe fn substitute<T: Dense>(system: &Substitution) {
    let Substitution { members, order, sides, a, triangle, diagonal, b, .. } = *system;
    // SAFETY: the caller vouches for the scalar and every member, and each has one thread or one call of faer.
    unsafe {
        let alpha = system.alpha.get::<T>();
        for_each_member(&members, [order, order.div_ceil(2), sides], &|member, threads| {
            let mut b = view_mut::<T>(&b, member, order, sides);
            scale(b.rb_mut(), Part::Whole, alpha);
            if alpha.is_zero() {
                return;
            }
            let (a, conj) = input(&a, member, order, order);
            match triangle {
                Triangle::Lower => T::solve_lower((a, conj), diagonal, b, threads),
                Triangle::Upper => {
                    T::solve_lower((a.reverse_rows_and_cols(), conj), diagonal, b.reverse_rows_mut(), threads)
                }
            }
        });
    }
}

/// Calls `work` on each member that is not skipped, with the threads that it may use. The product of `sizes` is the
/// number of multiplications in one.
///
/// # Safety
/// The flags of `members` must be host memory.
unsafe fn for_each_member(members: &Members, sizes: [usize; 3], work: &(dyn Fn(usize, Par) + Sync)) {
    let multiplications: f64 = sizes.iter().map(|&size| size as f64).product();
    let parts = if members.precision.is_complex() { 4.0 } else { 1.0 };
    let nanoseconds = NANOSECONDS_A_MEMBER + NANOSECONDS_A_MULTIPLY * multiplications * parts;
    // SAFETY: the caller vouches for the flags.
    let is_live = |&member: &usize| unsafe { !members.skip.has(member) };

    if nanoseconds > NANOSECONDS_WORTH_THREADS && members.count < MEMBERS_A_THREAD * rayon::current_num_threads() {
        (0..members.count).filter(is_live).for_each(|member| work(member, Par::rayon(0)));
    } else {
        for_each_range(members.count, 1, nanoseconds, |range| {
            range.filter(is_live).for_each(|member| work(member, Par::Seq))
        });
    }
}

/// # Safety
/// As for [`view`].
unsafe fn input<'a, T>(input: &Input, member: usize, rows: usize, columns: usize) -> (MatRef<'a, T>, Conj) {
    // SAFETY: the caller's promise is the same.
    (unsafe { view(&input.matrices, member, rows, columns) }, if input.conjugated { Conj::Yes } else { Conj::No })
}

/// A factor of zero stores zeros, whatever was there. Only a column-major matrix may have a triangle as its `part`.
fn scale<T: Field>(matrix: MatMut<'_, T>, part: Part, factor: T) {
    if factor.is_one() {
        return;
    }
    let matrix = if matrix.row_stride() == 1 { matrix } else { matrix.transpose_mut() };
    let columns = matrix.try_as_col_major_mut().expect("either rows or columns are contiguous").col_iter_mut();
    for (index, column) in columns.enumerate() {
        let column = column.as_slice_mut();
        let rows = part.rows(index, column.len());
        let used = &mut column[rows];
        if factor.is_zero() { used.fill(factor) } else { used.iter_mut().for_each(|element| *element *= factor) }
    }
}

fn drop_imaginary_diagonal<T: Field>(matrix: MatMut<'_, T>, part: Part) {
    if part.is_hermitian() {
        for element in matrix.diagonal_mut().column_vector_mut().iter_mut() {
            *element = T::narrow(element.widen().re.into());
        }
    }
}
