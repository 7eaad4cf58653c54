//! trsm on random systems of every kind.

use hip_common::with_field;
use roc_tests::*;
use rocblas_rs::trsm;

use super::stored::{Argument, OPERATIONS, Stored, any_order, apply, distance_from_zero, is_in};
use super::{in_each_precision, pick};

#[derive(Clone, Copy, Debug)]
struct Case {
    precision: Precision,
    /// The order of `A`, the right sides, and the batch.
    sizes: [usize; 3],
    side: Side,
    triangle: Triangle,
    operation: Operation,
    diagonal: Diagonal,
    alpha: Complex64,
    alpha_on_device: bool,
}

/// The number of ways to choose a side, triangle, diagonal and operation.
const KINDS: usize = 24;

impl Case {
    fn new(random: &mut Random, precision: Precision, kind: usize, sizes: [usize; 3]) -> Self {
        let any = random.scalar();
        Self {
            precision,
            sizes,
            side: [Side::Left, Side::Right][kind % 2],
            triangle: [Lower, Upper][kind / 2 % 2],
            diagonal: [Diagonal::NonUnit, Diagonal::Unit][kind / 4 % 2],
            operation: OPERATIONS[kind / 8 % 3],
            alpha: pick(random, &[Complex64::ONE, any]),
            alpha_on_device: random.bool(),
        }
    }

    fn check(&self, handle: &Handle, random: &mut Random) -> Result<()> {
        println!("{self:?}");
        with_field!(self.precision, T => self.check_as::<T>(handle, random))
    }

    /// Whatever must not be read is NaN: the other triangle, a unit diagonal, and everything when `α` is zero.
    fn check_as<T: Field>(&self, handle: &Handle, random: &mut Random) -> Result<()> {
        let Self { sizes: [order, sides, count], side, triangle, operation, diagonal, .. } = *self;
        let (is_zero, is_unit) = (self.alpha == Complex64::ZERO, diagonal == Diagonal::Unit);
        // Small enough beside the diagonal to keep X near the size of B, but no smaller.
        let entry = |row, column, value: T| match row == column {
            _ if is_zero || !is_in(triangle, row, column) => nan(),
            true if is_unit => nan(),
            true => T::narrow(value.widen() * (1.0 + value.widen().norm().recip())),
            false => T::narrow(value.widen() / (order as f64).sqrt()),
        };
        let shape = if side == Side::Left { (order, sides) } else { (sides, order) };
        let orders = [any_order(random), any_order(random)];
        let a = Stored::<T>::new(handle, random, (count, orders[0]), (order, order), &entry)?;
        let mut b =
            Stored::<T>::new(handle, random, (count, orders[1]), shape, &|_, _, x| if is_zero { nan() } else { x })?;
        let alpha = Argument::<T>::new(handle, self.alpha, self.alpha_on_device)?;
        trsm(handle, side, triangle, diagonal, alpha.passed(), (operation, a.operand.view()?), b.operand.view_mut()?)?;

        for (member, x) in b.operand.read()?.iter().enumerate() {
            if is_zero {
                assert_same_bits(x, &vec![T::default(); x.len()]);
                continue;
            }
            let stored = a.dense(&a.given[member]);
            let used = Dense::from_fn(order, order, |row, column| match is_in(triangle, row, column) {
                true if is_unit && row == column => wide(1.0),
                true => stored[(row, column)],
                false => wide(0.0),
            });
            let (a, x, b) = (apply(operation, used), b.dense(x), b.dense(&b.given[member]));
            let product = if side == Side::Left { [&a, &x] } else { [&x, &a] };
            let size = x.elements.iter().copied().map(magnitude).fold(0.0, f64::max);
            let error = distance_from_zero(&[(alpha.wide(), &[&b]), (wide(-1.0), &product)]) / size;
            let tolerance = 8.0 * (order as f64 + 2.0).sqrt() * epsilon::<T>();
            assert!(error <= tolerance, "member {member} is off by {error:e}, over {tolerance:e}, in {self:?}");
        }
        Ok(())
    }
}

#[test]
fn every_side_triangle_operation_and_diagonal() {
    in_each_precision(|handle, precision, random| {
        let shapes: &[_] = if is_emulated(handle) { &[[7, 9, 2]] } else { &[[7, 9, 2], [70, 33, 2]] };
        let mut cases = shapes.iter().flat_map(|&sizes| (0..KINDS).map(move |kind| (kind, sizes)));
        cases.try_for_each(|(kind, sizes)| Case::new(random, precision, kind, sizes).check(handle, random))
    });
}

/// Sizes that between them reach each kernel, alone and chained, and the halving above them.
fn sizes(handle: &Handle) -> Vec<[usize; 3]> {
    let mut sizes = vec![
        [1, 1, 1],
        [3, 5, 40],
        [32, 33, 2],
        [70, 2, 3],
        [100, 40, 1],
        [35, 20, 12],
        [150, 1, 1],
        [66, 9, 2],
        [130, 33, 1],
    ];
    if !is_emulated(handle) {
        sizes.extend([[8, 1, 100], [16, 100, 3], [24, 24, 9], [129, 64, 2], [300, 20, 1], [600, 130, 1]]);
    }
    if is_real_gpu(handle) {
        sizes.extend([[65, 3, 1500], [200, 200, 30], [1100, 1, 2], [1100, 300, 1]]);
    }
    sizes
}

#[test]
fn every_method() {
    in_each_precision(|handle, precision, random| {
        for sizes @ [order, sides, count] in sizes(handle) {
            let times = if is_emulated(handle) || order * (order + sides) * count > 100_000 { 2 } else { 6 };
            for _ in 0..times {
                let kind = random.usize(..KINDS);
                Case::new(random, precision, kind, sizes).check(handle, random)?;
            }
        }
        Ok(())
    });
}

#[test]
fn a_zero_alpha_gives_zeros() {
    in_each_precision(|handle, precision, random| {
        let large = if is_emulated(handle) { [70, 3, 1] } else { [1030, 40, 1] };
        for (kind, sizes) in [[3, 4, 2], large].into_iter().enumerate() {
            for alpha_on_device in [false, true] {
                let case = Case::new(random, precision, kind, sizes);
                Case { alpha: Complex64::ZERO, alpha_on_device, ..case }.check(handle, random)?;
            }
        }
        Ok(())
    });
}

#[test]
fn a_shared_triangle_serves_right_sides_in_any_layout() {
    on_every_device(|handle| {
        let (n, count) = (7, 11);
        let ones = handle.upload(&vec![1_f32; n * n])?;
        // With ones in the lower triangle, each entry of X is that of B less the one above it.
        for (sides, layout) in [
            (2, Layout::matrices(n, 2)),
            (2, Layout::matrices(n, 2).stride(2 * n + 1)),
            (1, Layout::matrices(n, 1).stride(n + 3)),
            (2, Layout::matrices(n, 2).order(Order::RowMajor)),
            (1, Layout::matrices(n, 1).order(Order::RowMajor).leading_dimension(count).stride(1)),
        ] {
            let given: Vec<f32> = (0..3 * n * count).map(|at| (at * at % 101) as f32).collect();
            let (mut together, mut apart) = (handle.upload(&given)?, handle.upload(&given)?);
            let solve =
                |a: Matrices<f32>, b: MatricesMut<f32>| trsm(handle, Side::Left, Lower, Diagonal::NonUnit, 1.0, a, b);
            solve(ones.matrices(n, n)?.shared(count)?, together.view_mut(layout.count(count))?)?;
            let copies = handle.upload(&vec![1_f32; n * n * count])?;
            solve(copies.matrices(n, n)?, apart.view_mut(layout.count(count))?)?;
            assert_ne!(apart.download()?, given);
            assert_eq!(together.download()?, apart.download()?, "{sides} sides in {layout}");
        }
        Ok(())
    });
}

#[test]
fn a_complex_diagonal_may_be_near_either_end_of_the_range() {
    on_every_device(|handle| {
        for size in [1e-300, 1e300] {
            let a = handle.upload(&[Complex64::new(3.0, 4.0) * size])?;
            let mut b = handle.upload(&[Complex64::new(-1.0, 7.0) * size])?;
            trsm(
                handle,
                Side::Left,
                Lower,
                Diagonal::NonUnit,
                Complex64::ONE,
                a.matrices(1, 1)?,
                b.matrices_mut(1, 1)?,
            )?;
            assert_close(&b.download()?, &[wide(Complex64::new(1.0, 1.0))], 4.0 * f64::EPSILON);
        }
        Ok(())
    });
}

#[test]
fn a_zero_on_the_diagonal_spoils_only_what_follows() {
    on_every_device(|handle| {
        for n in [3, 70] {
            let a: Vec<f32> = (0..n * n).map(|at| f32::from(at != (n - 2) * (n + 1))).collect();
            let (a, mut b) = (handle.upload(&a)?, handle.upload(&(1..=n).map(|row| row as f32).collect::<Vec<_>>())?);
            trsm(handle, Side::Left, Lower, Diagonal::NonUnit, 1.0, a.matrices(n, n)?, b.matrices_mut(n, 1)?)?;
            let x = b.download()?;
            assert!(x[..n - 2].iter().all(|&x| x == 1.0) && !x[n - 2].is_finite(), "{x:?}");
        }
        Ok(())
    });
}
