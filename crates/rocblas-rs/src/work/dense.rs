//! The two routines of faer that the CPU back ends use. They are slow to compile, so this is their only instance.

use faer::linalg::matmul::triangular::{BlockStructure, matmul_with_conj};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place_with_conj, solve_unit_lower_triangular_in_place_with_conj,
};
use faer::traits::ComplexField;
use faer::{Accum, Conj, MatMut, MatRef, Par};
use hip_common::raw::RawMatrices;
use hip_common::{Complex32, Complex64, Diagonal, Field};

/// Work on one matrix, on the CPU.
pub trait Dense: Field + ComplexField {
    /// Puts `alpha lhs rhs` in `part` of `dst`, or adds it there.
    fn product(
        dst: MatMut<'_, Self>,
        part: BlockStructure,
        accumulation: Accum,
        lhs: (MatRef<'_, Self>, Conj),
        rhs: (MatRef<'_, Self>, Conj),
        alpha: Self,
        threads: Par,
    );

    /// Solves `L X = B` in place. An upper triangle is a lower one with its rows and columns reversed.
    fn solve_lower(l: (MatRef<'_, Self>, Conj), diagonal: Diagonal, b: MatMut<'_, Self>, threads: Par);
}

macro_rules! dense {
    ($($type:ty),*) => {$(
        impl Dense for $type {
            #[inline(never)]
            fn product(
                dst: MatMut<'_, Self>,
                part: BlockStructure,
                accumulation: Accum,
                (lhs, conj_lhs): (MatRef<'_, Self>, Conj),
                (rhs, conj_rhs): (MatRef<'_, Self>, Conj),
                alpha: Self,
                threads: Par,
            ) {
                let whole = BlockStructure::Rectangular;
                matmul_with_conj(dst, part, accumulation, lhs, whole, conj_lhs, rhs, whole, conj_rhs, alpha, threads);
            }

            #[inline(never)]
            fn solve_lower((l, conj): (MatRef<'_, Self>, Conj), diagonal: Diagonal, b: MatMut<'_, Self>, threads: Par) {
                match diagonal {
                    Diagonal::NonUnit => solve_lower_triangular_in_place_with_conj(l, conj, b, threads),
                    Diagonal::Unit => solve_unit_lower_triangular_in_place_with_conj(l, conj, b, threads),
                }
            }
        }
    )*};
}

dense!(f32, f64, Complex32, Complex64);

/// One member, to read.
///
/// # Safety
/// It must be host memory of this shape, whose elements in use nothing writes while the view lives.
#[inline]
pub unsafe fn view<'a, T>(matrices: &RawMatrices, member: usize, rows: usize, columns: usize) -> MatRef<'a, T> {
    let (down, across) = matrices.steps();
    // SAFETY: the caller's promise is the same.
    unsafe {
        MatRef::from_raw_parts(matrices.origin.member::<T>(member), rows, columns, down as isize, across as isize)
    }
}

/// One member, to write.
///
/// # Safety
/// It must be host memory of this shape, which nothing else uses while the view lives.
#[inline]
pub unsafe fn view_mut<'a, T>(matrices: &RawMatrices, member: usize, rows: usize, columns: usize) -> MatMut<'a, T> {
    // SAFETY: the caller's promise is the same.
    unsafe { view::<T>(matrices, member, rows, columns).const_cast() }
}
