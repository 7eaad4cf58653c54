//! faer's Cholesky, in the two precisions that the bands use.

use std::cell::Cell;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::{factor, solve};
use faer::traits::ComplexField;
use faer::{MatMut, MatRef, Par};

/// `f32` or `f64`, on lower triangles.
pub trait Cholesky: Sized {
    /// Factors in place, and returns LAPACK's `info`.
    fn factor(a: MatMut<'_, Self>, threads: Par) -> usize;

    /// Solves in place of `b`.
    fn solve(factor: MatRef<'_, Self>, b: MatMut<'_, Self>, threads: Par);
}

fn factor<T: ComplexField>(a: MatMut<'_, T>, threads: Par) -> usize {
    thread_local! {
        static MEMORY: Cell<Option<MemBuffer>> = const { Cell::new(None) };
    }
    let needed = factor::cholesky_in_place_scratch::<T>(a.nrows(), threads, Default::default());
    let kept = MEMORY.take().and_then(|mut memory| MemStack::new(&mut memory).can_hold(needed).then_some(memory));
    let mut memory = kept.unwrap_or_else(|| MemBuffer::new(needed));
    let stack = MemStack::new(&mut memory);
    let outcome = factor::cholesky_in_place(a, Default::default(), threads, stack, Default::default());
    MEMORY.set(Some(memory));
    outcome.map_or_else(|factor::LltError::NonPositivePivot { index }| index + 1, |_| 0)
}

macro_rules! cholesky {
    ($($type:ty),*) => {$(
        impl Cholesky for $type {
            fn factor(a: MatMut<'_, Self>, threads: Par) -> usize {
                factor(a, threads)
            }

            fn solve(factor: MatRef<'_, Self>, b: MatMut<'_, Self>, threads: Par) {
                solve::solve_in_place(factor, b, threads, MemStack::new(&mut []));
            }
        }
    )*};
}

cholesky!(f32, f64);
