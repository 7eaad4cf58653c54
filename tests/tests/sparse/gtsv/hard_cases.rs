//! Faults that other libraries' tridiagonal solvers have had.

use super::systems::times_power;
use super::*;

fn g<T: Field>() -> System<T> {
    System::from_real_rows([[0.0, 4.0, 2.0, 8.0], [1.0, 5.0, 1.0, 14.0], [2.0, 6.0, 0.0, 22.0]])
}

#[track_caller]
fn assert_one_two_three(x: &[f32]) {
    assert_close(x, &[1.0, 2.0, 3.0].map(wide), 4.0 * epsilon::<f32>());
}

#[test]
fn scaling_does_not_break_any_elimination() {
    let scalings = [([70; 3], [0; 3]), ([-80; 3], [0; 3]), ([0; 3], [0, -70, 0]), ([0; 3], [80, -80, 80])];
    let systems = scalings.map(|(rows, columns)| g::<f32>().scaled(&rows, &columns));
    on_every_device(|handle| {
        for elimination in ELIMINATIONS {
            for (x, (_, columns)) in solve(handle, elimination, Lying::Contiguous, &systems)?.iter().zip(scalings) {
                assert_one_two_three(&[0, 1, 2].map(|row| times_power(x[row], columns[row])));
            }
        }
        Ok(())
    });
}

#[test]
fn a_zero_diagonal_is_solved_by_pivoting_or_else_reported() {
    let systems = [System::<f32>::from_real_rows([[0.0, 0.0, 2.0, 4.0], [1.0, 0.0, 1.0, 4.0], [3.0, 4.0, 0.0, 18.0]])];
    on_every_device(|handle| {
        for elimination in ELIMINATIONS {
            match attempt(handle, elimination, Lying::Contiguous, &systems)? {
                (solutions, failures) if failures.is_empty() => assert_one_two_three(&solutions[0]),
                (_, failures) => assert_eq!((elimination, failures), (Thomas, vec![Failure { item: 0, pivot: 1 }])),
            }
        }
        Ok(())
    });
}

#[test]
fn a_singular_system_is_reported_among_regular_ones() {
    let mut systems = Kind::Dominant.batch::<f32>(&mut Random::new(1), 2, 3);
    systems[1] = System::from_real_rows([[0.0, 1.0, 2.0, 1.0], [2.0, 4.0, 0.0, 1.0]]);
    on_every_device(|handle| {
        for elimination in ELIMINATIONS {
            let (solutions, failures) = attempt(handle, elimination, Lying::Contiguous, &systems)?;
            assert_eq!(failures, [Failure { item: 1, pivot: 2 }], "{elimination:?}");
            assert!(solutions[1].iter().any(|x| !x.is_finite()));
            [0, 2].into_iter().for_each(|item| assert_solved(&systems[item..=item], &solutions[item..=item]));
        }
        Ok(())
    });
}

/// The longer systems span several tiles on a GPU.
#[test]
fn failures_are_told_apart_and_change_no_bit_of_the_others() {
    on_every_device(|handle| {
        for (m, elimination) in [100, 2100].into_iter().flat_map(|m| ELIMINATIONS.map(|elimination| (m, elimination))) {
            let sound = Kind::Dominant.batch::<f32>(&mut Random::new(2), m, 37);
            let mut systems = sound.clone();
            (systems[0].du[39], systems[0].d[40], systems[0].dl[41]) = (0.0, 0.0, 0.0);
            systems[5].b[m - 1] = f32::NAN;
            systems[6].du[0] = f32::NAN;
            systems[16].b[70] = f32::INFINITY;
            // One unknown overflows, in the middle of a leaf that is cut off from the rest.
            (systems[17].du[44], systems[17].dl[45], systems[17].du[45], systems[17].dl[46]) = (0.0, 0.0, 0.0, 0.0);
            (systems[17].d[45], systems[17].b[45]) = (0.5, f32::MAX);
            // Poisson's equation with no boundary value.
            systems[36] = Kind::Poisson.system(&mut Random::new(3), m);
            (systems[36].d[0], systems[36].d[m - 1]) = (1.0, 1.0);
            let mut expected = vec![(0, 41), (5, m + 1), (6, m + 1), (16, m + 1), (17, m + 1), (36, m)];

            let (solutions, mut failures) = attempt(handle, elimination, Lying::Interleaved, &systems)?;
            if elimination == Qr {
                // Rotations round, so they need not leave that last pivot exactly zero.
                expected.pop();
                failures.retain(|failure| failure.item != 36);
            }
            let found: Vec<_> = failures.iter().map(|failure| (failure.item, failure.pivot)).collect();
            assert_eq!(found, expected, "{elimination:?}, m = {m}");
            for (item, undisturbed) in solve(handle, elimination, Lying::Interleaved, &sound)?.iter().enumerate() {
                match expected.iter().any(|&(failed, _)| failed == item) {
                    true => assert!(solutions[item].iter().any(|x| !x.is_finite())),
                    false if item != 36 => assert_same_bits(&solutions[item], undisturbed),
                    false => {}
                }
            }
        }
        Ok(())
    });
}

fn tiny_and_odd_orders_are_solved<T: Field>() {
    on_every_device(|handle| {
        for m in (1..=70).chain(255..=257) {
            for (elimination, lying) in ways::<T>(handle) {
                check_shape::<T>(handle, elimination, lying, (m, 9))?;
            }
        }
        Ok(())
    });
}
test_each_field!(tiny_and_odd_orders_are_solved);

#[test]
fn a_workspace_full_of_nan_changes_nothing() {
    // The scaled column sends one system through the serial solver, which has checkpoints there.
    let mut systems = Kind::Random.batch::<f32>(&mut Random::new(4), 2100, 20);
    systems[3] = systems[3].scaled(&[0; 2100], &[0, 0, 0, 60]);
    on_every_device(|handle| {
        let mut stale = Handle::on(handle.device())?;
        stale.give_workspace(stale.upload(&vec![u8::MAX; 4 * 2100 * 20 * size_of::<f32>()])?)?;
        let [first, second] = [handle, &stale].map(|handle| solve(handle, Lu, Lying::Interleaved, &systems));
        assert_same_bits(&first?.concat(), &second?.concat());
        Ok(())
    });
}

/// Solves `count` systems that share a matrix, with zero right sides but at the very end, and checks that end.
fn check_last_of(handle: &Handle, lying: Lying, (m, count): (usize, usize)) -> Result<()> {
    let (mut system, end) = (Kind::Dominant.system::<f32>(&mut Random::new(count as u64), m), m.saturating_sub(40));
    system.b[..end].fill(0.0);
    let [dl, d, du, _] = system.operands().map(|values| handle.upload(values));
    let (dl, d, du, (increment, stride)) = (dl?, d?, du?, lying.steps(m, count));
    let layout = Layout::vectors(m).increment(increment as isize).stride(stride).count(count);
    let mut x = handle.zeros::<f32>((m - 1) * increment + (count - 1) * stride + 1)?;
    let first = x.address();
    let place = |row: usize| first.plus((row * increment + (count - 1) * stride) * size_of::<f32>());
    // SAFETY: each place is in `x`.
    (end..m).try_for_each(|row| unsafe { handle.backend().write(place(row), &system.b[row..=row]) })?;
    let [dl, d, du] = [&dl, &d, &du].map(|diagonal| diagonal.vector().shared(count));
    gtsv(handle, Qr, dl?, d?, du?, x.view_mut(layout)?)?.check()?;
    // SAFETY: as above.
    let found = (end..m).map(|row| Ok(unsafe { handle.backend().read_vec::<f32>(place(row), 1) }?[0]));
    assert_close(&found.collect::<Result<Vec<_>>>()?, &system.exact()[end..], ROUNDING * epsilon::<f32>());
    Ok(())
}

#[test]
fn the_batch_has_no_ceiling() {
    on_real_devices(|handle| {
        let cases = [65_535, 65_536, 524_281, 5_000_000].into_iter().flat_map(|count| LYINGS.map(|it| (it, count)));
        cases.into_iter().try_for_each(|(lying, count)| check_last_of(handle, lying, (3, count)))
    });
}

#[test]
fn offsets_have_64_bits() {
    on_real_gpus(|handle| LYINGS.into_iter().try_for_each(|lying| check_last_of(handle, lying, (65_536, 32_769))));
}

#[test]
fn a_warm_call_is_one_launch_with_no_allocation_or_wait() {
    on_emulators(|handle| {
        let (ones, mut x) = (handle.upload(&[1.0_f32; 3])?, handle.upload(&[1.0_f32; 3])?);
        let mut call = || gtsv(handle, Qr, ones.vector(), ones.vector(), ones.vector(), x.vector_mut()).map(drop);
        call()?;
        let counts = counted(call)?;
        assert_eq!((counts.launches, counts.allocations, counts.waits, counts.copies), (1, 0, 0, 0));
        Ok(())
    });
}

#[test]
fn a_graph_solves_new_data() {
    on_real_gpus(|handle| {
        for m in [50, 40_000] {
            let mut random = Random::new(m as u64);
            let mut operands = [(); 4].map(|()| handle.upload(&vec![1.0; m]).expect("room for a system"));
            let call = |[dl, d, du, x]: &mut [Buffer<f64>; 4]| {
                gtsv(handle, Qr, dl.vector(), d.vector(), du.vector(), x.vector_mut())
            };
            drop(call(&mut operands)?);
            // SAFETY: the operands outlive the graph, and are used only between its launches.
            let mut captured = Some(unsafe { Graph::capture(handle, || call(&mut operands)) }?);
            for turn in 0..3 {
                let system = Kind::Random.system::<f64>(&mut random, m);
                operands.iter_mut().zip(system.operands()).try_for_each(|(operand, values)| operand.upload(values))?;
                match &captured {
                    Some((graph, report)) => {
                        graph.launch();
                        report.check()?;
                    }
                    None => call(&mut operands)?.check()?,
                }
                assert_solved(&[system], &[operands[3].download()?]);
                captured = captured.filter(|_| turn == 0);
            }
        }
        Ok(())
    });
}

#[test]
fn threads_with_their_own_handles_do_not_disturb_each_other() {
    on_real_devices(|handle| {
        let device = handle.device();
        let work =
            move |thread: usize| check_shape::<f64>(&Handle::on(device)?, Qr, Lying::Interleaved, (1500, 20 + thread));
        let threads: Vec<_> = (0..8).map(|thread| std::thread::spawn(move || work(thread))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("the thread's checks pass"))
    });
}
