//! Tridiagonal solves.
//!
//! Each precision, elimination and kind of leaf is a kernel of its own, so the emulators run only some combinations.

/// Makes a test of a generic function for each precision, so that their kernels compile side by side.
macro_rules! test_each_field {
    ($test:ident) => {
        test_each_field!($test: in_f32 f32, in_f64 f64, in_c32 roc_tests::Complex32, in_c64 roc_tests::Complex64);
    };
    ($test:ident: $($name:ident $type:ty),*) => {
        mod $test {
            $(#[test]
            fn $name() {
                super::$test::<$type>();
            })*
        }
    };
}

mod accuracy;
mod arguments;
mod hard_cases;
mod layouts;
mod logging;
mod systems;

use roc_tests::*;
use rocsparse_rs::Elimination::{self, Lu, Qr, Thomas};
use rocsparse_rs::gtsv;
use systems::{Kind, System};

const ELIMINATIONS: [Elimination; 3] = [Thomas, Lu, Qr];

/// How all four operands of a batch lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lying {
    /// With NaN between the rows.
    Interleaved,
    Contiguous,
}

const LYINGS: [Lying; 2] = [Lying::Interleaved, Lying::Contiguous];

/// Every elimination in every layout; on an emulator only QR, and only in `f64`.
fn ways<T: Field>(handle: &Handle) -> Vec<(Elimination, Lying)> {
    let all = ELIMINATIONS.into_iter().flat_map(|elimination| LYINGS.map(|lying| (elimination, lying)));
    all.filter(|&(elimination, _)| !is_emulated(handle) || (elimination, T::PRECISION) == (Qr, Precision::F64))
        .collect()
}

impl Lying {
    /// The distances to the next row and to the next system.
    fn steps(self, m: usize, count: usize) -> (usize, usize) {
        match self {
            Self::Interleaved => (count + 3, 1),
            Self::Contiguous => (1, m + 1),
        }
    }
}

/// Solves a batch, and gives its solutions and failures. Nothing but the solutions may have changed.
fn attempt<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    lying: Lying,
    systems: &[System<T>],
) -> Result<(Vec<Vec<T>>, Vec<Failure>)> {
    let (m, count) = (systems[0].d.len(), systems.len());
    let (increment, stride) = lying.steps(m, count);
    let layout = Layout::vectors(m).increment(increment as isize).stride(stride).count(count);
    let pack = |members: &mut dyn Iterator<Item = &Vec<T>>| {
        let mut memory = vec![nan::<T>(); (m - 1) * increment + (count - 1) * stride + 1];
        for (item, member) in members.enumerate() {
            member.iter().enumerate().for_each(|(row, value)| memory[row * increment + item * stride] = *value);
        }
        memory
    };
    let given = [0, 1, 2, 3].map(|operand| pack(&mut systems.iter().map(|system| system.operands()[operand])));
    let [dl, d, du, x] = given.each_ref().map(|memory| handle.upload(memory));
    let (dl, d, du, mut x) = (dl?, d?, du?, x?);

    let report = gtsv(handle, elimination, dl.view(layout)?, d.view(layout)?, du.view(layout)?, x.view_mut(layout)?)?;

    for (diagonal, given) in [dl, d, du].iter().zip(&given) {
        assert_same_bits(&diagonal.download()?, given);
    }
    let memory = x.download()?;
    let solution = |item| (0..m).map(|row| memory[row * increment + item * stride]).collect();
    let solutions: Vec<Vec<T>> = (0..count).map(solution).collect();
    assert_same_bits(&memory, &pack(&mut solutions.iter()));
    Ok((solutions, report.wait()?))
}

/// [`attempt`], where no system may fail.
fn solve<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    lying: Lying,
    systems: &[System<T>],
) -> Result<Vec<Vec<T>>> {
    let (solutions, failures) = attempt(handle, elimination, lying, systems)?;
    assert_eq!(failures, [], "{elimination:?}, {lying:?}, m = {}", systems[0].d.len());
    Ok(solutions)
}

/// The backward error that rounding explains, in units of epsilon.
const ROUNDING: f64 = 12.0;

#[track_caller]
fn assert_solved<T: Field>(systems: &[System<T>], solutions: &[Vec<T>]) {
    assert_eq!(systems.len(), solutions.len());
    for (item, (system, x)) in systems.iter().zip(solutions).enumerate() {
        let error = system.backward_error(x);
        assert!(error <= ROUNDING, "system {item} of {} rows has a backward error of {error} epsilon", x.len());
    }
}

/// Solves and checks a random batch, which is dominant for Thomas.
#[track_caller]
fn check_shape<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    lying: Lying,
    (m, count): (usize, usize),
) -> Result<()> {
    println!("{elimination:?}, {lying:?}, {m} by {count}");
    let kind = if elimination == Thomas { Kind::Dominant } else { Kind::Random };
    let systems = kind.batch::<T>(&mut Random::new((m * count) as u64), m, count);
    assert_solved(&systems, &solve(handle, elimination, lying, &systems)?);
    Ok(())
}
