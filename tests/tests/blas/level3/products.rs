//! gemm, syrk and herk on random matrices of every kind.

use hip_common::with_field;
use roc_tests::*;
use rocblas_rs::{gemm, herk, syrk};

use super::stored::{Argument, OPERATIONS, Stored, any_order, apply, before, distance_from_zero, is_in};
use super::{in_each_precision, pick};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Routine {
    Gemm,
    Syrk(Triangle),
    Herk(Triangle),
}

#[derive(Clone, Copy, Debug)]
struct Case {
    routine: Routine,
    precision: Precision,
    /// `m`, `n`, `k` and the batch. A triangle has order `m`.
    sizes: [usize; 4],
    operations: [Operation; 2],
    orders: [Order; 3],
    alpha: Complex64,
    beta: Complex64,
    scalars_on_device: bool,
}

impl Case {
    /// With the choices made at random, and `kind` going round the routines.
    fn new(handle: &Handle, random: &mut Random, precision: Precision, kind: usize, sizes: [usize; 4]) -> Self {
        let triangle = pick(random, &[Lower, Upper]);
        let (routine, turned) = [
            (Routine::Gemm, pick(random, &OPERATIONS[1..])),
            (Routine::Syrk(triangle), Operation::Transpose),
            (Routine::Herk(triangle), Operation::ConjugateTranspose),
        ][kind % 3];
        let mut operations = [pick(random, &[Operation::None, turned]), pick(random, &OPERATIONS)];
        if is_emulated(handle) {
            // Large products have a kernel for each pair of orders. A and Aᵀ side by side leave two of the four.
            operations[1] = if operations[0] == Operation::None { turned } else { Operation::None };
        }
        let mut orders = [(); 3].map(|()| any_order(random));
        if is_emulated(handle) {
            orders[1] = orders[0];
        }
        let (alpha, any) = (random.scalar(), random.scalar());
        let beta = pick(random, &[Complex64::ZERO, Complex64::ONE, any]);
        Self { routine, precision, sizes, operations, orders, alpha, beta, scalars_on_device: random.bool() }
    }

    fn check(&self, handle: &Handle, random: &mut Random) -> Result<()> {
        println!("{self:?}");
        with_field!(self.precision, T => self.check_as::<T>(handle, random))
    }

    fn triangle(&self) -> Option<Triangle> {
        if let Routine::Syrk(triangle) | Routine::Herk(triangle) = self.routine { Some(triangle) } else { None }
    }

    /// Whatever must not be read is NaN: the other triangle, `C` when `β` is zero, and `A` and `B` when `α` is.
    fn check_as<T: Field>(&self, handle: &Handle, random: &mut Random) -> Result<()> {
        let Self { routine, sizes: [m, n, k, count], operations: [op_a, op_b], orders, .. } = *self;
        let n = if routine == Routine::Gemm { n } else { m };
        let hermitian = matches!(routine, Routine::Herk(_));
        let used = |row, column| self.triangle().is_none_or(|triangle| is_in(triangle, row, column));
        let input = |_, _, value| if self.alpha == Complex64::ZERO { nan() } else { value };
        let output = |row, column, value| if used(row, column) && self.beta != Complex64::ZERO { value } else { nan() };
        let a = Stored::<T>::new(handle, random, (count, orders[0]), before(op_a, (m, k)), &input)?;
        let b = Stored::<T>::new(handle, random, (count, orders[1]), before(op_b, (k, n)), &input)?;
        let mut c = Stored::<T>::new(handle, random, (count, orders[2]), (m, n), &output)?;

        let (left, result) = ((op_a, a.operand.view()?), c.operand.view_mut()?);
        let (alpha, beta) = if let Routine::Herk(triangle) = routine {
            let [alpha, beta] = self.scalars::<T::Real>(handle)?;
            herk(handle, triangle, alpha.passed(), left, beta.passed(), result)?;
            (alpha.wide(), beta.wide())
        } else {
            let [alpha, beta] = self.scalars::<T>(handle)?;
            match self.triangle() {
                Some(triangle) => syrk(handle, triangle, alpha.passed(), left, beta.passed(), result),
                None => gemm(handle, alpha.passed(), left, (op_b, b.operand.view()?), beta.passed(), result),
            }?;
            (alpha.wide(), beta.wide())
        };

        let mirror = if hermitian { Operation::ConjugateTranspose } else { Operation::Transpose };
        let whole = |member: &[T]| {
            let (stored, mirrored) = (c.dense(member), apply(mirror, c.dense(member)));
            Dense::from_fn(m, n, |row, column| match (row, column) {
                at if hermitian && row == column => stored[at].re.into(),
                at => (if used(row, column) { &stored } else { &mirrored })[at],
            })
        };
        for (member, new) in c.operand.read()?.iter().enumerate() {
            if self.beta == Complex64::ONE && (k == 0 || self.alpha == Complex64::ZERO) {
                assert_same_bits(new, &c.given[member]);
                continue;
            }
            let unused: Vec<T> = (0..m * n).filter(|at| !used(at % m, at / m)).map(|at| new[at]).collect();
            assert_same_bits(&unused, &vec![nan(); unused.len()]);
            assert!(!hermitian || new.iter().step_by(m + 1).all(|entry| entry.widen().im == 0.0), "{self:?}");

            let left = apply(op_a, a.dense(&a.given[member]));
            let right = match routine {
                Routine::Gemm => apply(op_b, b.dense(&b.given[member])),
                _ => apply(mirror, left.clone()),
            };
            let (new, old) = (whole(new), whole(&c.given[member]));
            let error = distance_from_zero(&[(wide(-1.0), &[&new]), (alpha, &[&left, &right]), (beta, &[&old])]);
            assert!(error <= 4.0 * (k + 2) as f64 * epsilon::<T>(), "member {member} is off by {error:e} in {self:?}");
        }
        Ok(())
    }

    fn scalars<S: Field>(&self, handle: &Handle) -> Result<[Argument<S>; 2]> {
        let [alpha, beta] = [self.alpha, self.beta].map(|value| Argument::new(handle, value, self.scalars_on_device));
        Ok([alpha?, beta?])
    }
}

/// Sizes on each side of every tile's edge, which between them reach each kernel.
fn sizes(handle: &Handle) -> Vec<[usize; 4]> {
    let mut sizes = vec![
        [1, 1, 1, 1],
        [3, 4, 2, 70],
        [8, 7, 9, 19],
        [27, 32, 33, 3],
        [67, 70, 37, 2],
        [130, 65, 20, 1],
        [3, 2, 1100, 2],
    ];
    if !is_emulated(handle) {
        sizes.extend([
            [16, 13, 16, 50],
            [24, 17, 5, 9],
            [100, 100, 100, 3],
            [5, 300, 70, 2],
            [257, 3, 129, 1],
            [5, 4, 90, 7],
        ]);
    }
    if is_real_gpu(handle) {
        sizes.extend([[70, 50, 3000, 2], [40, 48, 64, 130], [77, 65, 18, 130], [256, 128, 64, 12], [120, 127, 20, 66]]);
    }
    sizes
}

#[test]
fn every_operation_triangle_form_and_order() {
    in_each_precision(|handle, precision, random| {
        for sizes in sizes(handle) {
            let elements = sizes[0] * sizes[1] * sizes[3];
            let times = if is_emulated(handle) || elements > 100_000 { 3 } else { 9 };
            (0..times).try_for_each(|kind| Case::new(handle, random, precision, kind, sizes).check(handle, random))?;
        }
        Ok(())
    });
}

#[test]
fn random_shapes() {
    in_each_precision(|handle, precision, random| {
        let (times, bits) = if is_emulated(handle) { (6, 5) } else { (45, 7) };
        (0..times).try_for_each(|kind| {
            let mut sizes = [(); 4].map(|()| (f64::from(bits) * random.f64()).exp2() as usize);
            sizes[3] = sizes[3] % 5 + 1;
            Case::new(handle, random, precision, kind, sizes).check(handle, random)
        })
    });
}

#[test]
fn a_zero_alpha_or_k_only_scales() {
    in_each_precision(|handle, precision, random| {
        let shapes = [[3, 2, 4, 2], [8, 7, 0, 2], [8, 8, 5, 1], [66, 65, 20, 1], [65, 66, 0, 1], [2, 3, 1030, 1]];
        for (index, sizes) in shapes.into_iter().enumerate() {
            for (kind, beta) in [0.0, 1.0, -0.5].into_iter().enumerate() {
                let case = Case::new(handle, random, precision, kind + index, sizes);
                let alpha = if sizes[2] == 0 { case.alpha } else { Complex64::ZERO };
                Case { alpha, beta: beta.into(), ..case }.check(handle, random)?;
            }
        }
        Ok(())
    });
}

/// TF32 would lose the last bits of this factor, and an edge of zeros would turn the infinity into NaN.
#[test]
fn every_bit_counts_and_an_infinity_stays_in_its_row() {
    on_every_device(|handle| {
        for n in [3, 7, 70] {
            let odd = 1.0 + f32::EPSILON;
            let a: Vec<f32> = (0..n * n).map(|at| if at == n * (n - 1) { f32::INFINITY } else { odd }).collect();
            let b: Vec<f32> = (0..n * n).map(|at| f32::from(at / n == n - 1)).collect();
            let (a, b, mut c) = (handle.upload(&a)?, handle.upload(&b)?, handle.zeros::<f32>(n * n)?);
            gemm(handle, 1.0, a.matrices(n, n)?, b.matrices(n, n)?.transposed(), 0.0, c.matrices_mut(n, n)?)?;
            let expected: Vec<f32> = (0..n * n).map(|at| if at % n == 0 { f32::INFINITY } else { odd }).collect();
            assert_same_bits(&c.download()?, &expected);
        }
        Ok(())
    });
}

#[test]
fn long_sums_use_the_workspace_but_do_not_need_it() {
    on_every_gpu(|handle| {
        let (mut handle, k) = (Handle::on(handle.device())?, 2000);
        let (a, mut c) = (handle.upload(&[1_f32, 2.0].repeat(k))?, handle.zeros::<f32>(4)?);
        let mut add = |handle: &Handle| syrk(handle, Lower, 1.0, a.matrices(2, k)?, 1.0, c.matrices_mut(2, 2)?);
        assert_eq!(handle.workspace_for(|| add(&handle))?, 0);
        add(&handle)?;
        assert!(handle.workspace().bytes() > 0);
        handle.fix_workspace(0)?;
        add(&handle)?;
        assert_eq!(c.download()?, [4000.0, 8000.0, 0.0, 16000.0]);
        Ok(())
    });
}
