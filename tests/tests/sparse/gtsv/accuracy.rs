//! Properties of the solution, over random systems of every kind and scaling.

use super::systems::times_power;
use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scaling {
    None,
    Whole,
    OneRow,
    EveryRow,
    OneColumn,
    EveryColumn,
    /// All columns from one on.
    LaterColumns,
    EveryRowAndColumn,
}

/// A system, and the same with its rows and columns scaled by powers of two.
struct Case<T> {
    label: String,
    kind: Kind,
    plain: System<T>,
    scaled: System<T>,
    columns: Vec<i32>,
}

impl<T: Field> Case<T> {
    fn new(random: &mut Random, kind: Kind, scaling: Scaling, m: usize) -> Self {
        let most = if T::PRECISION.real() == Precision::F32 { 80 } else { 480 };
        let size = if random.bool() { most } else { random.i32(1..=most) };
        let (power, at) = (if random.bool() { size } else { -size }, random.usize(..m));
        let mut every = |most: i32| (0..m).map(|_| random.i32(-most..=most)).collect::<Vec<_>>();
        let only = |chosen: &dyn Fn(usize) -> bool| (0..m).map(|index| power * i32::from(chosen(index))).collect();
        let (rows, columns): (Vec<i32>, Vec<i32>) = match scaling {
            Scaling::None => (vec![0; m], vec![0; m]),
            Scaling::Whole => (vec![power; m], vec![0; m]),
            Scaling::OneRow => (only(&|index| index == at), vec![0; m]),
            Scaling::EveryRow => (every(most), vec![0; m]),
            Scaling::OneColumn => (vec![0; m], only(&|index| index == at)),
            Scaling::EveryColumn => (vec![0; m], every(most / 2)),
            Scaling::LaterColumns => (vec![0; m], only(&|index| index >= at)),
            Scaling::EveryRowAndColumn => (every(most / 4), every(most / 4)),
        };
        let (label, plain) = (format!("{kind:?}, {scaling:?} (2^{power} at {at}), m = {m}"), kind.system(random, m));
        Self { label, kind, scaled: plain.scaled(&rows, &columns), plain, columns }
    }

    /// The error allowed in the plain system. A column that is out of scale by up to 32 times passes unnoticed.
    fn allowance(&self) -> f64 {
        if self.columns.iter().all(|&power| power == 0) { ROUNDING } else { 32.0 * ROUNDING }
    }

    /// Judges a solution of the scaled system in the plain one, where no large entry hides its errors.
    fn assert_solved_within(&self, allowed: f64, x: &[T]) {
        let x: Vec<T> = x.iter().zip(&self.columns).map(|(&x, &power)| times_power(x, power)).collect();
        let error = self.plain.backward_error(&x);
        assert!(error <= allowed, "{}: {error} epsilon, and {allowed} are allowed", self.label);
        if self.kind == Kind::Dominant {
            // Its condition number is under 50.
            assert_close(&x, &self.plain.exact(), 50.0 * allowed * epsilon::<T>());
        }
    }
}

/// Runs `check` on the solutions of several orders, each of every kind and scaling.
fn for_cases<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    (kinds, scalings): (&[Kind], &[Scaling]),
    check: &dyn Fn(&Case<T>, &[T]),
) -> Result<()> {
    let emulated = is_emulated(handle);
    let (orders, lyings): (&[usize], &[Lying]) =
        if emulated { (&[33, 100], &[Lying::Interleaved]) } else { (&[2, 3, 7, 16, 33, 100, 257, 1500], &LYINGS) };
    let mut random = Random::new(elimination as u64);
    for &m in orders {
        let pairs = kinds.iter().flat_map(|&kind| scalings.iter().map(move |&scaling| (kind, scaling)));
        let repeats = (REPEATS / m).max(1);
        let cases: Vec<Case<T>> = (pairs.flat_map(|pair| vec![pair; repeats]))
            .map(|(kind, scaling)| Case::new(&mut random, kind, scaling, m))
            .collect();
        let systems: Vec<_> = cases.iter().map(|case| case.scaled.clone()).collect();
        for &lying in lyings {
            println!("{elimination:?}, {lying:?}");
            let solutions = solve(handle, elimination, lying, &systems)?;
            cases.iter().zip(solutions).for_each(|(case, x)| check(case, &x));
        }
    }
    Ok(())
}

/// The rows that each kind and scaling gets at each order.
const REPEATS: usize = 300;

/// LAPACK's normwise error is about one epsilon. In the plain system, its error is far larger once rows are scaled.
fn pivoting_is_backward_stable_however_scaled<T: Field>() {
    use Scaling::*;
    let scalings = [None, Whole, OneRow, EveryRow, OneColumn, EveryColumn, LaterColumns];
    let check = |case: &Case<T>, x: &[T]| {
        let normwise = case.scaled.normwise_error(x);
        assert!(normwise <= ROUNDING, "{}: {normwise} epsilon", case.label);
        case.assert_solved_within(case.allowance(), x);
    };
    for elimination in [Lu, Qr] {
        on_every_device(|handle| for_cases(handle, elimination, (&Kind::ALL, &scalings), &check));
    }
}
test_each_field!(pivoting_is_backward_stable_however_scaled);

fn thomas_solves_what_serial_thomas_solves<T: Field>() {
    use Scaling::*;
    let kinds = [Kind::Dominant, Kind::Poisson, Kind::Dirichlet, Kind::Random, Kind::Fibonacci];
    let scalings = [None, Whole, OneRow, EveryRow, OneColumn, EveryColumn, LaterColumns, EveryRowAndColumn];
    let check = |case: &Case<T>, x: &[T]| {
        // On a random matrix its error is the growth of the pivots, times the luck of rounding.
        let serial = case.plain.backward_error(&case.plain.by_thomas());
        case.assert_solved_within(case.allowance().max(2.0 * ROUNDING * serial), x);
    };
    on_every_device(|handle| for_cases(handle, Thomas, (&kinds, &scalings), &check));
}
test_each_field!(thomas_solves_what_serial_thomas_solves);

/// Each has a zero pivot, or a vanishing or overflowing one, in some order of elimination other than the serial one.
#[test]
fn thomas_does_not_mind_where_a_system_is_cut() {
    const M: usize = 600;
    let with_solution = |row: &dyn Fn(usize) -> [f64; 3]| {
        let x = |index: usize| if index < M { (index % 7) as f64 - 2.0 } else { 0.0 };
        System::<f32>::from_real_rows((0..M).map(|at| {
            let [dl, d, du] = row(at);
            [dl, d, du, dl * x(at.wrapping_sub(1)) + d * x(at) + du * x(at + 1)]
        }))
    };
    // The first three have serial pivots of 1.
    let shapes: [&dyn Fn(usize) -> [f64; 3]; 4] =
        [&|row| [-1.0, f64::from(row == 0), 1.0], &|_| [2.0, 1.0, 0.0], &|_| [0.0, 1.0, 2.0], &|row| {
            [1.0, if row == 0 { 1.0 } else { 2.0 }, 1.0]
        }];
    let systems: Vec<_> = shapes.into_iter().cycle().take(12).map(with_solution).collect();
    on_every_device(|handle| {
        assert_solved(&systems, &systems.iter().map(System::by_thomas).collect::<Vec<_>>());
        assert_solved(&systems, &solve(handle, Thomas, Lying::Interleaved, &systems)?);
        Ok(())
    });
}
