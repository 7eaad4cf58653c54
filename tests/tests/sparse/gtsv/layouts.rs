//! Every way in which systems can lie, and every way in which the back ends cut them up.

use super::*;

/// The rows and systems of the small tests here.
const SHAPE: (usize, usize) = (45, 21);

#[test]
fn operands_may_have_any_form_and_increment() {
    let (m, count) = SHAPE;
    let systems = Kind::Random.batch::<Complex64>(&mut Random::new(1), m, count);
    on_every_device(|handle| {
        for (first_form, increments) in [[1, 1, 1, 1], [-1, 2, 1, -3], [1, 1, -2, 2]].into_iter().enumerate() {
            for turn in 0..FORMS.len() {
                let [dl, d, du, x] = [0, 1, 2, 3].map(|at| {
                    let members: Vec<_> = systems.iter().map(|system| system.operands()[at].clone()).collect();
                    Operand::spaced(handle, FORMS[(turn + at * first_form) % FORMS.len()], m, increments[at], &members)
                });
                let mut x = x?;
                gtsv(handle, Lu, dl?.view()?, d?.view()?, du?.view()?, x.view_mut()?)?.check()?;
                assert_solved(&systems, &x.read()?);
            }
        }
        Ok(())
    });
}

/// As in an ADI step, with constant diagonals of one element each.
#[test]
fn one_matrix_sweeps_both_axes_of_a_grid_in_place() {
    let (width, height) = SHAPE;
    let given = Random::new(2).vector::<f64>(width * height);
    on_every_device(|handle| {
        let (dl, d, du, mut grid) =
            (handle.upload(&[-1.0])?, handle.upload(&[0.5])?, handle.upload(&[2.0])?, handle.upload(&given)?);
        for (m, count, increment, stride) in [(width, height, 1, width), (height, width, width, 1)] {
            let lines = |grid: &[f64]| -> Vec<Vec<f64>> {
                (0..count).map(|line| (0..m).map(|at| grid[line * stride + at * increment]).collect()).collect()
            };
            let system = |b: &Vec<f64>| System::from_rows(b.iter().map(|&b| [-1.0, 0.5, 2.0, b]));
            let systems: Vec<_> = lines(&grid.download()?).iter().map(system).collect();

            let [dl, d, du] = [&dl, &d, &du].map(|value| value.view(Layout::vectors(m).increment(0))?.shared(count));
            let layout = Layout::vectors(m).increment(increment as isize).stride(stride).count(count);
            gtsv(handle, Qr, dl?, d?, du?, grid.view_mut(layout)?)?.check()?;
            assert_solved(&systems, &lines(&grid.download()?));
        }
        Ok(())
    });
}

#[test]
fn interleaved_systems_may_be_reversed() {
    let (m, count) = SHAPE;
    let systems = Kind::Random.batch::<f64>(&mut Random::new(3), m, count);
    let backwards = |at: usize| {
        (0..m * count).map(|place| systems[place % count].operands()[at][m - 1 - place / count]).collect::<Vec<_>>()
    };
    on_every_device(|handle| {
        let [dl, d, du, x] = [0, 1, 2, 3].map(|at| handle.upload(&backwards(at)));
        let (layout, mut x) = (Layout::interleaved(m, count).increment(-(count as isize)), x?);
        gtsv(handle, Qr, dl?.view(layout)?, d?.view(layout)?, du?.view(layout)?, x.view_mut(layout)?)?.check()?;
        let x = x.download()?;
        let solution = |item| (0..m).rev().map(|row| x[row * count + item]).collect();
        assert_solved(&systems, &(0..count).map(solution).collect::<Vec<_>>());
        Ok(())
    });
}

/// These take two and three levels of tiles on a GPU, and several spans on the CPU.
#[test]
fn long_systems_are_solved() {
    on_every_device(|handle| {
        check_shape::<f32>(handle, Qr, Lying::Interleaved, (2100, 33))?;
        check_shape::<Complex64>(handle, Lu, Lying::Contiguous, (700, 3))?;
        check_shape::<Complex64>(handle, Lu, Lying::Contiguous, (140_001, 1))
    });
}

#[test]
fn a_long_system_with_a_scaled_column_is_solved() {
    const M: usize = 40_000;
    let plain = Kind::Random.system::<Complex64>(&mut Random::new(4), M);
    // The first row of a tile, whose neighbour above is another block's.
    let columns: Vec<i32> = (0..M).map(|column| if column > 4096 { 300 } else { 0 }).collect();
    on_every_device(|handle| {
        let x = solve(handle, Lu, Lying::Contiguous, &[plain.scaled(&vec![0; M], &columns)])?.remove(0);
        let unscaled = x.iter().zip(&columns).map(|(&x, &power)| systems::times_power(x, power)).collect();
        assert_solved(std::slice::from_ref(&plain), &[unscaled]);
        Ok(())
    });
}

fn large_batches_are_solved<T: Field>() {
    on_real_devices(|handle| {
        let long = [(64, 9001), (511, 1100), (1025, 9), (2047, 300), (8193, 70), (1_100_000, 2)];
        let shapes = if is_real_gpu(handle) { &long[..] } else { &[(5, 10_001), (64, 1000), (300, 515)] };
        for (&shape, elimination) in shapes.iter().zip(ELIMINATIONS.into_iter().cycle()) {
            LYINGS.into_iter().try_for_each(|lying| check_shape::<T>(handle, elimination, lying, shape))?;
        }
        Ok(())
    });
}
test_each_field!(large_batches_are_solved);
