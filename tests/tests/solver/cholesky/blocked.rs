//! The methods that are composed of rocblas-rs: for a few large matrices, many right sides, or a shared factor.

use roc_tests::*;
use rocsolver_rs::{posv, posv_with_info, potrs};

use super::in_parallel;
use super::systems::System;
use super::trial::Trial;

/// An order at which this card halves a matrix. The emulated ones are small, and do so early.
fn halved_order(handle: &Handle) -> usize {
    64 * handle.device().target().map_or(0, |target| target.multiprocessors) + 140
}

#[test]
fn few_large_matrices_and_many_right_sides() {
    on_every_gpu(|handle| {
        use Precision::{C64, F32};
        // The order, the right sides and the batch.
        let shapes = [[257, 1, 3], [330, 9, 1], [640, 3, 2], [1001, 70, 1], [30, 500, 2], [100, 70, 1]];
        let cases: Vec<_> = match is_emulated(handle) {
            true => vec![(F32, [229, 2, 1], 2), (C64, [225, 3, 1], 1), (F32, [3, 70, 2], 2)],
            false => {
                Precision::FIELDS.iter().flat_map(|&precision| shapes.map(|shape| (precision, shape, 2))).collect()
            }
        };
        in_parallel(handle, cases, |handle, (precision, [n, nrhs, count], ways)| {
            let mut random = Random::new(n as u64);
            for (way, triangle) in [Upper, Lower].into_iter().take(ways).enumerate() {
                let system = [System::random, System::ill_conditioned][way];
                let systems: Vec<_> = (0..count).map(|_| system(&mut random, precision, n, nrhs)).collect();
                let orders = [Order::ColumnMajor, if random.bool() { Order::ColumnMajor } else { Order::RowMajor }];
                Trial { triangle, orders, ..Trial::random(&mut random, precision) }.solves(handle, &systems)?;
            }
            Ok(())
        })
    });
}

#[test]
fn many_right_sides_of_a_failed_member_are_left_alone() {
    on_every_gpu(|handle| {
        let (trial, sound) = (Trial::new(Precision::F32), System::staircase(3, 70));
        let outcomes = trial.run(handle, &[sound.clone().with(2, 2, 1.0), sound.clone()])?;
        assert_eq!(outcomes[0].info, 3);
        trial.assert_solved(1, &sound, &outcomes[1]);
        Ok(())
    });
}

/// `min(i, j)`, whose factor is all ones, with the pivots of these rows made -1.
fn staircase(n: usize, spoiled: &[usize]) -> Vec<f32> {
    let mut a: Vec<f32> = (0..n * n).map(|at| ((at % n).min(at / n) + 1) as f32).collect();
    spoiled.iter().for_each(|row| a[row * (n + 1)] -= 2.0);
    a
}

#[test]
fn a_late_failure_spares_its_right_side_with_no_copy_or_wait() {
    on_every_gpu(|handle| {
        let n = halved_order(handle);
        let given = [staircase(n, &[n - 20, n - 1]), staircase(n, &[]), staircase(n, &[70, n - 20])].concat();
        let (mut a, mut b, mut info) =
            (handle.upload(&given)?, handle.upload(&vec![3_f32; 3 * n])?, handle.upload(&[7; 3])?);
        let mut solve = || posv_with_info(handle, Lower, a.matrices_mut(n, n)?, b.matrices_mut(n, 1)?, info.span_mut());
        if is_emulated(handle) {
            let counts = counted(solve)?;
            // The workspace is allocated, and six of the launches begin with a fill of its counters.
            assert_eq!((counts.copies, counts.waits, counts.allocations), (6, 0, 1));
        } else {
            solve()?;
        }

        assert_eq!(info.download()?, [n as i32 - 19, 0, 71]);
        let solution: Vec<f32> = (0..n).map(|row| if row == 0 { 3.0 } else { 0.0 }).collect();
        assert!(b.download()? == [vec![3.0; n], solution, vec![3.0; n]].concat());
        for (factor, sound) in a.download()?.chunks(n * n).zip([n - 20, n, 70]) {
            assert!((0..sound).all(|column| factor[column * n..][column..sound].iter().all(|&entry| entry == 1.0)));
            assert!(sound == n || factor[sound * (n + 1)] == -1.0, "the rejected pivot");
        }
        Ok(())
    });
}

#[test]
fn the_queried_workspace_suffices_and_less_is_refused_first() {
    on_every_gpu(|handle| {
        let (mut handle, n) = (Handle::on(handle.device())?, 230);
        let (mut a, mut b) = (handle.upload(&staircase(n, &[]))?, handle.upload(&vec![1_f32; n])?);
        let mut solve = |handle: &Handle| posv(handle, Lower, a.matrices_mut(n, n)?, b.matrices_mut(n, 1)?)?.check();
        let needed = handle.workspace_for(|| solve(&handle))?;
        handle.fix_workspace(needed - 64)?;
        assert_eq!(solve(&handle), Err(Error::WorkspaceTooSmall { needed, fixed: needed - 64 }));
        // Had the refused call begun to factor, this one would fail.
        handle.give_workspace(handle.upload(&vec![0x55_u8; needed])?)?;
        solve(&handle)?;
        assert!(b.download()?.iter().enumerate().all(|(row, &x)| x == f32::from(row == 0)));
        Ok(())
    });
}

/// Waves wait for an unknown to change from exactly these bits.
#[test]
fn a_nan_with_every_bit_set_spreads_and_ends() {
    on_every_gpu(|handle| {
        let n = 230;
        let (ones, mut b) = (handle.upload(&vec![1_f32; n * n])?, handle.upload(&vec![f32::from_bits(u32::MAX); n])?);
        potrs(handle, Lower, ones.matrices(n, n)?, b.matrices_mut(n, 1)?)?;
        assert!(b.download()?.iter().all(|x| x.is_nan()));
        Ok(())
    });
}

#[test]
fn waiting_kernels_give_the_same_bits_beside_busy_streams() {
    on_real_gpus(|handle| {
        in_parallel(handle, [(700, 1), (1500, 40), (333, 2), (2000, 1)], |handle, (n, nrhs)| {
            let System { a, b, .. } = System::random(&mut Random::new(1), Precision::F64, n, nrhs);
            let [given_a, given_b] =
                [a, b].map(|values| handle.upload(&values.iter().map(|x| x.re).collect::<Vec<_>>()));
            let (given_a, given_b, mut first) = (given_a?, given_b?, None);
            let (mut a, mut b) = (handle.zeros(n * n)?, handle.zeros(n * nrhs)?);
            for _ in 0..100 {
                a.copy_from(&given_a)?;
                b.copy_from(&given_b)?;
                posv(handle, Upper, a.matrices_mut(n, n)?, b.matrices_mut(n, nrhs)?)?.check()?;
                let x = b.download()?;
                assert!(*first.get_or_insert_with(|| x.clone()) == x, "n = {n}");
            }
            Ok(())
        })
    });
}

#[test]
fn a_shared_factor_solves_a_large_batch_as_one_system() {
    on_every_device(|handle| {
        let (n, count) = (20, if is_emulated(handle) { 20 } else { 3000 });
        // The first column of a staircase is all ones, so equal entries give that number and then zeros.
        let given: Vec<f32> = (0..count * n).map(|at| (at / n) as f32).collect();
        let (ones, mut b) = (handle.upload(&vec![1_f32; n * n])?, handle.upload(&given)?);
        potrs(handle, Upper, ones.matrices(n, n)?.shared(count)?, b.matrices_mut(n, 1)?)?;
        assert!(b.download()?.iter().enumerate().all(|(at, &x)| x == if at % n == 0 { given[at] } else { 0.0 }));
        Ok(())
    });
}
