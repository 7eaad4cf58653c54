//! Taking systems through the routines, and asserting what holds for every call.

use hip_common::with_field;
use roc_tests::*;
use rocsolver_rs::{posv, potrf, potrs};

use super::systems::{Judge, System};

/// Everything about a call but its systems.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub precision: Precision,
    pub triangle: Triangle,
    pub form: Form,
    /// Of `A` and of `B`.
    pub orders: [Order; 2],
    pub padding: [usize; 2],
    /// posv, or else potrf and then potrs.
    pub fused: bool,
}

/// What became of one system.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub info: usize,
    /// `L`, or `Uᴴ`, with zeros above the diagonal.
    pub factor: Vec<Complex64>,
    pub x: Vec<Complex64>,
}

impl Trial {
    /// posv on padded, strided, column-major lower triangles.
    pub fn new(precision: Precision) -> Self {
        let orders = [Order::ColumnMajor; 2];
        Self { precision, triangle: Lower, form: Form::Strided, orders, padding: [2, 1], fused: true }
    }

    /// Both triangles, through posv and through its halves.
    pub fn each_way(precision: Precision) -> [Self; 4] {
        let ways = [(Lower, true), (Upper, true), (Lower, false), (Upper, false)];
        ways.map(|(triangle, fused)| Self { triangle, fused, ..Self::new(precision) })
    }

    pub fn random(random: &mut Random, precision: Precision) -> Self {
        let orders = [(); 2].map(|()| if random.bool() { Order::ColumnMajor } else { Order::RowMajor });
        let padding = [(); 2].map(|()| if random.bool() { 0 } else { random.usize(1..=8) });
        let triangle = if random.bool() { Lower } else { Upper };
        Self { precision, triangle, form: FORMS[random.usize(..FORMS.len())], orders, padding, fused: random.bool() }
    }

    pub fn epsilon(&self) -> f64 {
        self.precision.epsilon()
    }

    /// Runs equally shaped systems, with NaN in the unused triangle and all padding.
    ///
    /// # Panics
    /// If any of that NaN changed, potrs changed its factor, or posv changed the `B` of a member that failed.
    pub fn run(&self, handle: &Handle, systems: &[System]) -> Result<Vec<Outcome>> {
        println!("{} × (n = {}, nrhs = {}), {self:?}", systems.len(), systems[0].n, systems[0].nrhs);
        with_field!(self.precision, T => self.run_as::<T>(handle, systems))
    }

    fn run_as<T: Field>(&self, handle: &Handle, systems: &[System]) -> Result<Vec<Outcome>> {
        let System { n, nrhs, .. } = systems[0];
        // An entry of the lower triangle moves to its mirror image, conjugated, when the upper one is used.
        let mirror = |value: T| if self.triangle == Lower { value } else { value.conjugate() };
        let place = |row, column| if self.triangle == Lower { row + column * n } else { column + row * n };
        let lower = || (0..n).flat_map(|column| (column..n).map(move |row| (row, column)));
        let stored = |system: &System| {
            let mut a = vec![nan::<T>(); n * n];
            lower().for_each(|(row, column)| a[place(row, column)] = mirror(T::narrow(system.a[row + column * n])));
            a
        };
        let given_a: Vec<_> = systems.iter().map(stored).collect();
        let given_b: Vec<Vec<T>> = systems.iter().map(|it| it.b.iter().copied().map(T::narrow).collect()).collect();
        let mut a = Operand::padded(handle, self.form, (n, n), self.orders[0], self.padding[0], &given_a)?;
        let mut b = Operand::padded(handle, self.form, (n, nrhs), self.orders[1], self.padding[1], &given_b)?;

        let failures = match self.fused {
            true => posv(handle, self.triangle, a.view_mut()?, b.view_mut()?)?.wait()?,
            false => potrf(handle, self.triangle, a.view_mut()?)?.wait()?,
        };
        let factors = a.read()?;
        if !self.fused {
            potrs(handle, self.triangle, a.view()?, b.view_mut()?)?;
            assert_same_bits(&a.read()?.concat(), &factors.concat());
        }

        let outcome = |(member, (mut a, b)): (usize, (Vec<T>, Vec<T>))| {
            let info = failures.iter().find(|failure| failure.item == member).map_or(0, |failure| failure.pivot);
            if info != 0 && self.fused {
                assert_same_bits(&b, &given_b[member]);
            }
            let mut factor = vec![Complex64::ZERO; n * n];
            for (row, column) in lower() {
                factor[row + column * n] = mirror(std::mem::replace(&mut a[place(row, column)], nan())).widen();
            }
            assert_same_bits(&a, &vec![nan(); n * n]);
            Outcome { info, factor, x: b.into_iter().map(T::widen).collect() }
        };
        Ok(factors.into_iter().zip(b.read()?).enumerate().map(outcome).collect())
    }

    /// Runs systems that must all be solved, with backward errors at rounding level.
    pub fn solves(&self, handle: &Handle, systems: &[System]) -> Result<()> {
        for (member, (system, outcome)) in systems.iter().zip(self.run(handle, systems)?).enumerate() {
            self.assert_solved(member, system, &outcome);
        }
        Ok(())
    }

    pub fn assert_solved(&self, member: usize, system: &System, outcome: &Outcome) {
        let System { n, nrhs, .. } = *system;
        let case = || format!("member {member} of n = {n}, nrhs = {nrhs}, {self:?}");
        assert_eq!(outcome.info, 0, "{}", case());
        let mut diagonal = outcome.factor.iter().step_by(n + 1);
        assert!(diagonal.all(|root| root.re > 0.0 && root.im == 0.0), "the diagonal of {}", case());
        // Rounding errors add up like a random walk. Sums in f64 add as much again, so one member is judged without.
        let precise = member == 0 && self.precision.real() == Precision::F64;
        let tolerance = 4.0 * (n as f64 + 3.0).sqrt() * self.epsilon();
        let judge = Judge::new(system, precise);
        for (what, error) in [("factor", judge.factor_error(&outcome.factor)), ("X", judge.solution_error(&outcome.x))]
        {
            assert!(error <= tolerance, "{what} is off by {error:e}, over {tolerance:e}, in {}", case());
        }
    }

    /// Asserts a known answer, to a few roundings.
    #[track_caller]
    pub fn assert_near(&self, actual: &[Complex64], expected: &[Complex64]) {
        assert_close(actual, &expected.iter().copied().map(wide).collect::<Vec<_>>(), 16.0 * self.epsilon());
    }
}
