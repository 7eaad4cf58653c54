//! Seeded sweeps over sizes and layouts, and over matrices that strain the arithmetic.

use roc_tests::*;

use super::systems::System;
use super::trial::Trial;
use super::{in_each_method, in_parallel};

const SIDES: [usize; 5] = [1, 2, 5, 16, 37];
/// Around the edges of tiles and blocks, and between them.
const LARGE_ORDERS: [usize; 22] =
    [79, 80, 81, 96, 97, 127, 128, 129, 160, 191, 200, 255, 256, 257, 320, 385, 511, 512, 513, 777, 1024, 1100];

/// Random systems in a random layout. `elements` bounds the batch's size.
fn random_trial(handle: &Handle, precision: Precision, n: usize, round: usize, elements: usize) -> Result<()> {
    let mut random = Random::new((n * 16 + round * 4 + precision as usize) as u64);
    let nrhs = SIDES[(n + round + precision as usize) % SIDES.len()];
    // Few members and many take different methods, and an odd count leaves the last group of lanes partly filled.
    let many = (elements / (n * (n + nrhs))).min(300) | 1;
    let count = if round == 1 { random.usize(1..=2) } else { many };
    let trial = Trial { fused: !(n + round).is_multiple_of(3), ..Trial::random(&mut random, precision) };
    trial.solves(handle, &(0..count).map(|_| System::random(&mut random, precision, n, nrhs)).collect::<Vec<_>>())
}

fn sweep(handle: &Handle, orders: impl Iterator<Item = usize>, elements: usize) -> Result<()> {
    // The CPU is in every run of the tests, so it takes the precisions in turn.
    let turns = |n: usize| if handle.device().is_gpu() { 0..4 } else { n % 4..n % 4 + 1 };
    let rounds = |n: usize| (0..3).flat_map(move |round| turns(n + round).map(move |turn| (n, round, turn)));
    in_parallel(handle, orders.flat_map(rounds).collect::<Vec<_>>(), |handle, (n, round, turn)| {
        random_trial(handle, Precision::FIELDS[turn], n, round, if round == 0 { elements } else { elements / 8 })
    })
}

#[test]
fn solves_every_small_order() {
    on_real_devices(|handle| sweep(handle, 1..=70, 100_000));
}

#[test]
fn solves_large_orders() {
    on_real_devices(|handle| match handle.device().is_gpu() {
        true => sweep(handle, LARGE_ORDERS.into_iter().rev(), 1_500_000),
        false => sweep(handle, LARGE_ORDERS.into_iter().filter(|&n| n < 1000), 300_000),
    });
}

#[test]
fn solves_a_few_orders_when_emulated() {
    use Precision::{C32, C64, F32, F64};
    let cases = [(F64, 1), (F32, 4), (C32, 7), (F64, 16), (C64, 21), (F32, 33), (F64, 70), (C32, 97)];
    on_emulators(|handle| cases.iter().try_for_each(|&(precision, n)| random_trial(handle, precision, n, 0, 20_000)));
}

/// A few members, or enough for the methods that want many.
fn batch(handle: &Handle, n: usize, system: impl FnMut(usize) -> System) -> Vec<System> {
    (0..if is_emulated(handle) || n > 100 { 2 } else { 19 }).map(system).collect()
}

#[test]
fn ill_conditioned_systems_have_small_backward_errors() {
    in_each_method(|handle, precision, n| {
        let mut random = Random::new(n as u64);
        let systems = batch(handle, n, |_| System::ill_conditioned(&mut random, precision, n, 2));
        let [posv, .., halves] = Trial::each_way(precision);
        posv.solves(handle, &systems).and_then(|()| halves.solves(handle, &systems))
    });
}

#[test]
fn scaling_changes_no_error() {
    in_each_method(|handle, precision, n| {
        let mut random = Random::new(n as u64);
        // The entries of A then come within 2^30 of underflow and 2^10 of overflow.
        let (least, most) = if precision.real() == Precision::F32 { (-48, 56) } else { (-496, 504) };
        let systems = batch(handle, n, |member| {
            let graded: Vec<i32> = (0..n).map(|_| random.i32(least..=most)).collect();
            System::random(&mut random, precision, n, 2).scaled(|row| [graded[row], least, most][(member + n) % 3])
        });
        let [posv, .., halves] = Trial::each_way(precision);
        posv.solves(handle, &systems).and_then(|()| halves.solves(handle, &systems))
    });
}

#[test]
fn subnormal_and_huge_pivots_pass() {
    in_each_method(|handle, precision, n| {
        let (least, most) = if precision.real() == Precision::F32 { (-74, 59) } else { (-537, 507) };
        // Subnormal arithmetic is slow on a CPU, so only the last rows are tiny. Every step is still exact.
        let tiny = |row| if row + 8 >= n { least } else { 0 };
        let systems = [System::staircase(n, 2).scaled(tiny), System::staircase(n, 2).scaled(|_| most)];
        let [posv, .., halves] = Trial::each_way(precision);
        posv.solves(handle, &systems).and_then(|()| halves.solves(handle, &systems))
    });
}
