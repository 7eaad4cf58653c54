//! Known answers, and what happens to members that cannot be solved.

use roc_tests::*;
use rocsolver_rs::potrs;

use super::systems::System;
use super::trial::Trial;
use super::{in_each_method, precisions};

fn in_each_way(body: impl Fn(&Handle, Trial) -> Result<()>) {
    on_every_device(|handle| {
        precisions(handle).iter().copied().flat_map(Trial::each_way).try_for_each(|trial| body(handle, trial))
    });
}

#[test]
fn solves_several_right_sides_past_padding() {
    in_each_way(|handle, trial| {
        for form in FORMS {
            for outcome in (Trial { form, ..trial }).run(handle, &vec![System::small(); 3])? {
                assert_eq!(outcome.info, 0);
                trial.assert_near(&outcome.factor, &numbers(System::SMALL_FACTOR));
                trial.assert_near(&outcome.x, &numbers(System::SMALL_SOLUTION));
            }
        }
        Ok(())
    });
}

#[test]
fn a_singular_member_is_reported_and_spoils_no_other() {
    in_each_way(|handle, trial| {
        let outcomes = trial.run(handle, &[System::small(), System::small().with(2, 2, 5.0), System::small()])?;
        assert_eq!(outcomes.iter().map(|outcome| outcome.info).collect::<Vec<_>>(), [0, 3, 0]);
        trial.assert_near(&outcomes[0].x, &numbers(System::SMALL_SOLUTION));
        trial.assert_near(&outcomes[2].x, &numbers(System::SMALL_SOLUTION));
        Ok(())
    });
}

#[test]
fn a_nan_pivot_is_refused() {
    in_each_way(|handle, trial| {
        let small = [System::small().with(2, 2, f64::NAN), System::small().with(2, 0, f64::NAN)];
        assert!(trial.run(handle, &small)?.iter().all(|outcome| outcome.info == 3));
        assert_eq!(trial.run(handle, &[System::staircase(100, 2).with(69, 69, f64::NAN)])?[0].info, 70);
        Ok(())
    });
}

/// A staircase whose first bad pivot is at `row`, with that pivot's value. Its last pivot is bad too.
fn broken(n: usize, row: usize, kind: usize) -> (System, f64) {
    let staircase = System::staircase(n, 2).with(n - 1, n - 1, -1.0);
    let pivot = [0.0, -3.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::NAN][kind % 6];
    match kind % 6 {
        5 => (staircase.with(row, row / 2, pivot), pivot),
        _ => (staircase.with(row, row, row as f64 + pivot), pivot),
    }
}

#[test]
fn a_failure_leaves_its_pivot_and_the_factor_before_it() {
    in_each_method(|handle, precision, n| {
        let edges = [0, 1, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 95, 127, 128, 255, 256, 511, 512, n - 2, n - 1];
        let step = if is_emulated(handle) || (n > 100 && !handle.device().is_gpu()) { 3 } else { 1 };
        let rows: Vec<usize> = edges.into_iter().filter(|&row| row < n).rev().step_by(step).collect();
        for (way, trial) in Trial::each_way(precision).into_iter().enumerate().take(3) {
            let (mut systems, pivots): (Vec<_>, Vec<_>) =
                rows.iter().zip(2 * way..).map(|(&row, kind)| broken(n, row, kind)).unzip();
            systems.insert(1, System::staircase(n, 2));
            let mut outcomes = trial.run(handle, &systems)?;
            trial.assert_solved(1, &systems[1], &outcomes.remove(1));
            // Alone, a member may take another method.
            outcomes.extend(trial.run(handle, &systems[..1])?);
            for (outcome, (&row, &pivot)) in outcomes.iter().zip(rows.iter().zip(&pivots).cycle()) {
                let case = format!("pivot {pivot} in row {row} of {n}, {trial:?}");
                assert_eq!(outcome.info, row + 1, "{case}");
                let left = outcome.factor[row + row * n].re;
                assert!(left == pivot || (left.is_nan() && pivot.is_nan()), "{left} is left for {case}");
                let mut block = (0..row).flat_map(|column| &outcome.factor[column * n..][column..row]);
                assert!(block.all(|&entry| entry == Complex64::ONE), "the leading block for {case}");
            }
        }
        Ok(())
    });
}

#[test]
fn the_imaginary_part_of_the_diagonal_is_ignored() {
    in_each_method(|handle, precision, n| {
        if !precision.is_complex() {
            return Ok(());
        }
        let mut random = Random::new(3);
        let systems = [7.0, f64::NAN].map(|junk| {
            let mut system = System::random(&mut random, precision, n, 2);
            system.a.iter_mut().step_by(n + 1).for_each(|entry| entry.im = junk);
            system
        });
        Trial::each_way(precision)[1..3].iter().try_for_each(|trial| trial.solves(handle, &systems))
    });
}

#[test]
fn nan_in_a_right_side_stays_in_its_column() {
    in_each_method(|handle, precision, n| {
        let (trial, mut systems) = (Trial::new(precision), vec![System::staircase(n, 2); 2]);
        systems[0].b[n / 2] = f64::NAN.into();
        let outcomes = trial.run(handle, &systems)?;
        assert_eq!(outcomes[0].info, 0);
        assert!(outcomes[0].x[..n].iter().all(|x| x.is_nan()));
        trial.assert_near(&outcomes[0].x[n..], &System::staircase_solution(n, 2)[n..]);
        trial.assert_solved(1, &systems[1], &outcomes[1]);
        Ok(())
    });
}

#[test]
fn potrs_does_not_check_its_factor() {
    on_every_device(|handle| {
        let factor = handle.upload(&numbers::<f32>([2, 1, 1, 0, 0, 2, 0, 0, 4]))?;
        let mut b = handle.upload(&numbers::<f32>([14, 43, 79, 2, 4, 35]))?;
        potrs(handle, Lower, factor.matrices(3, 3)?, b.matrices_mut(3, 2)?)?;
        assert!(!b.download()?[1].is_finite());
        Ok(())
    });
}

#[test]
fn one_factor_serves_a_whole_batch() {
    on_every_device(|handle| {
        for &n in super::orders(handle) {
            let (count, staircase) = (if is_emulated(handle) { 3 } else { 37 }, System::staircase(n, 2));
            let times = |values: &[Complex64]| -> Vec<f32> {
                (1..=count).flat_map(|member| values.iter().map(move |value| value.re as f32 * member as f32)).collect()
            };
            let (ones, mut b) = (handle.upload(&vec![1_f32; n * n])?, handle.upload(&times(&staircase.b))?);
            potrs(handle, Lower, ones.matrices(n, n)?.shared(count)?, b.matrices_mut(n, 2)?)?;
            assert_eq!(b.download()?, times(&System::staircase_solution(n, 2)), "n = {n}");
        }
        Ok(())
    });
}

/// The emulator, or a memory checker, notices a read of the pointer after the last.
#[test]
fn tables_are_read_no_further_than_their_length() {
    on_every_device(|handle| {
        let mut random = Random::new(4);
        for &n in super::orders(handle).iter().filter(|&&n| n <= 100) {
            let counts = if n > 24 && is_emulated(handle) { &[1, 3][..] } else { &[1, 3, 5, 33] };
            for (&count, fused) in counts.iter().flat_map(|count| [(count, true), (count, false)]) {
                let systems: Vec<_> = (0..count).map(|_| System::random(&mut random, Precision::F32, n, 2)).collect();
                Trial { form: Form::Pointers, fused, ..Trial::new(Precision::F32) }.solves(handle, &systems)?;
            }
        }
        Ok(())
    });
}
