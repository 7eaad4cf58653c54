//! The solution itself, for every option, shape and precision.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, Pattern, bsrsm, bsrsm_analysis, bsrsm_in_place};

use super::fixture::{HostMatrix, ORDERS, Options, arrow, band, bipartite, pattern_of, scattered};

/// The orders of B and of X; without the second, X takes B's place.
type Placement = (Order, Option<Order>);

const PLACEMENTS: [Placement; 6] = {
    use Order::{ColumnMajor, RowMajor};
    [
        (ColumnMajor, Some(ColumnMajor)),
        (RowMajor, None),
        (RowMajor, Some(ColumnMajor)),
        (RowMajor, Some(RowMajor)),
        (ColumnMajor, None),
        (ColumnMajor, Some(RowMajor)),
    ]
};

/// Solves random right sides in each placement, compares the solutions, and returns the zero pivot.
fn compare<T: Field>(
    handle: &Handle,
    matrix: &HostMatrix<T>,
    options: Options,
    sides: usize,
    placements: &[Placement],
) -> Result<Option<usize>> {
    println!("{} rows of {:?}, {sides} sides, {options:?}", matrix.pattern.height(), matrix.layout);
    let mut random = Random::new(sides as u64);
    let (shape, alpha) = ((matrix.rows(), sides), random.scalar::<T>());
    let given = random.members::<T>(1, shape.0 * sides);
    let expected = matrix.solve(options, alpha, &given[0]);
    let a = matrix.poisoned(options).upload(handle)?;
    let plan = bsrsm_analysis(handle, &a, options.triangle, options.operation)?;
    let mut zero_pivot = None;
    for &(b_order, x_order) in placements {
        let mut b = Operand::padded(handle, Form::Plain, shape, b_order, 1, &given)?;
        let found = if let Some(x_order) = x_order {
            let mut x = Operand::padded(handle, Form::Plain, shape, x_order, 2, &[vec![nan(); expected.len()]])?;
            zero_pivot = bsrsm(handle, &plan, options.diagonal, alpha, &a, b.view()?, x.view_mut()?)?.wait()?;
            assert_same_bits(&b.read()?[0], &given[0]);
            x.read()?
        } else {
            zero_pivot = bsrsm_in_place(handle, &plan, options.diagonal, alpha, &a, b.view_mut()?)?.wait()?;
            b.read()?
        };
        assert_close(&found[0], &expected, matrix.tolerance());
    }
    Ok(zero_pivot)
}

/// Compares every `step`th combination of options, each in one placement unless the step is 1.
fn sweep<T: Field>(handle: &Handle, pattern: &Pattern, size: usize, sides: usize, step: usize) -> Result<()> {
    let mut random = Random::new(size as u64);
    let matrices = ORDERS.map(|order| HostMatrix::<T>::dominant(&mut random, pattern, BlockLayout { size, order }));
    let combinations = matrices.iter().flat_map(|matrix| Options::all().map(move |options| (matrix, options)));
    for (index, (matrix, options)) in combinations.skip((size + sides) % step).step_by(step).enumerate() {
        let placements = if step == 1 { &PLACEMENTS } else { &PLACEMENTS[(index + size) % PLACEMENTS.len()..][..1] };
        assert_eq!(compare(handle, matrix, options, sides, placements)?, None);
    }
    Ok(())
}

#[test]
fn every_combination_of_options() {
    let pattern = scattered(&mut Random::new(1), 11, 6);
    on_every_device(|handle| {
        each_field!(T => {
            sweep::<T>(handle, &pattern, 3, 3, 1)?;
            sweep::<T>(handle, &pattern, 2, 1, if is_emulated(handle) { 5 } else { 1 })
        })
    });
}

#[test]
fn block_sizes_and_numbers_of_right_sides() {
    let pattern = scattered(&mut Random::new(2), 9, 5);
    on_every_device(|handle| {
        for (size, sides) in [(1, 1), (1, 70), (3, 16), (8, 1), (8, 17), (9, 2), (35, 1)] {
            sweep::<f64>(handle, &pattern, size, sides, 7)?;
        }
        sweep::<f32>(handle, &pattern, 5, 7, 7)?;
        sweep::<Complex32>(handle, &pattern, 11, 9, 7)?;
        sweep::<Complex64>(handle, &pattern, 7, 33, 7)
    });
}

#[test]
fn more_shapes_on_real_devices() {
    on_real_devices(|handle| {
        let pattern = scattered(&mut Random::new(3), 40, 6);
        for (size, sides) in [(4, 2), (5, 1), (6, 40), (7, 5), (16, 8), (17, 1), (64, 3), (101, 2)] {
            sweep::<f64>(handle, &pattern, size, sides, 11)?;
        }
        Ok(())
    });
}

#[test]
fn chains_long_rows_and_wide_levels() {
    on_every_device(|handle| {
        let scale = if is_emulated(handle) { 1 } else { 10 };
        let patterns =
            [band(90 * scale, 1), band(60 * scale, 14), arrow(300 * scale), bipartite(400 * scale), band(1, 0)];
        for pattern in &patterns {
            sweep::<f64>(handle, pattern, 3, 1, 11)?;
            sweep::<f64>(handle, pattern, 3, 16, 13)?;
        }
        Ok(())
    });
}

/// Large enough that the CPU shares out levels, and panels, among its threads.
#[test]
fn large_matrices() {
    on_real_devices(|handle| {
        sweep::<f32>(handle, &bipartite(40_000), 3, 1, 13)?;
        sweep::<f64>(handle, &bipartite(20_000), 3, 3, 13)?;
        sweep::<f64>(handle, &scattered(&mut Random::new(4), 3000, 6), 3, 37, 13)
    });
}

#[test]
fn zero_and_missing_pivots_count_as_one_and_the_first_is_reported() {
    let full = scattered(&mut Random::new(5), 30, 4);
    let kept =
        |row: usize| full.row(row).iter().map(|&at| at as usize).filter(|&at| at != row || row % 9 != 8).collect();
    let gapped = pattern_of(30, (0..30).map(kept));
    on_every_device(|handle| {
        for (size, sides) in [(3, 3), (9, 2)] {
            let layout = BlockLayout::row_major(size);
            let missing = HostMatrix::<f64>::dominant(&mut Random::new(6), &gapped, layout);
            let mut zeroed = HostMatrix::<f64>::dominant(&mut Random::new(6), &full, layout);
            let pivots = zeroed.places().filter(|&(row, column, _)| row == column);
            pivots
                .filter(|(row, ..)| [6 * size - 1, 20 * size].contains(row))
                .for_each(|(.., at)| zeroed.values[at] = -0.0);
            for options in Options::all().filter(|options| options.operation != Operation::ConjugateTranspose) {
                let counted = |row| (options.diagonal == Diagonal::NonUnit).then_some(row);
                assert_eq!(compare(handle, &missing, options, sides, &PLACEMENTS[..1])?, counted(8));
                assert_eq!(compare(handle, &zeroed, options, sides, &PLACEMENTS[..1])?, counted(5));
            }
        }
        Ok(())
    });
}

#[test]
fn one_plan_serves_new_values_and_mixed_solves() {
    on_every_device(|handle| {
        let mut t = HostMatrix::<f64>::t();
        let a = t.upload(handle)?;
        let plain = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let transposed = bsrsm_analysis(handle, &a, Lower, Operation::Transpose)?;
        assert_eq!(plain.levels(), 2);
        let alpha = handle.upload(&[0.5])?;
        let solve = |plan, values: &[f64], b: [f64; 4]| {
            let (values, mut b) = (handle.upload(values)?, handle.upload(&b.map(|entry| 2.0 * entry))?);
            let pivots = bsrsm_in_place(handle, plan, Diagonal::NonUnit, &alpha, &values, b.matrices_mut(4, 1)?)?;
            pivots.check().and_then(|()| b.download())
        };
        for _ in 0..2 {
            assert_eq!(solve(&plain, &t.values, [2.0, 9.0, 8.0, 15.0])?, [1.0, 2.0, 3.0, 4.0]);
            assert_eq!(solve(&transposed, &t.values, [19.0, 10.0, 11.0, 8.0])?, [1.0, 2.0, 3.0, 4.0]);
            t.values[8] = 0.0;
            assert_eq!(solve(&plain, &t.values, [1.0; 4]), Err(Error::ZeroPivot { block_row: 1 }));
            t.values[8] = 1.0;
        }
        Ok(())
    });
}

#[test]
fn pivots_at_the_ends_of_the_range() {
    on_every_device(|handle| {
        each_field!(T => {
            let single = epsilon::<T>() > 1e-10;
            let (tiny, huge) = if single { (0.5_f64.powi(140), 2_f64.powi(124)) } else { (1e-320, 2_f64.powi(1020)) };
            for scale in [tiny, huge] {
                let mut t = HostMatrix::<T>::t();
                let scaled = |value: T| T::narrow(value.widen() * scale);
                t.values = t.values.into_iter().map(scaled).collect();
                let a = t.upload(handle)?;
                let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
                let mut b = handle.upload(&numbers::<T>([2, 9, 8, 15]).into_iter().map(scaled).collect::<Vec<_>>())?;
                let one = T::narrow(Complex64::ONE);
                bsrsm_in_place(handle, &plan, Diagonal::NonUnit, one, &a, b.matrices_mut(4, 1)?)?.check()?;
                assert_close(&b.download()?, &[1.0, 2.0, 3.0, 4.0].map(wide), 16.0 * epsilon::<T>());
            }
            Ok(())
        })
    });
}

#[test]
fn a_zero_alpha_is_no_shortcut() {
    on_every_device(|handle| {
        let a = HostMatrix::<f64>::t().upload(handle)?;
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let mut b = handle.upload(&[1.0, 1.0, f64::NAN, 1.0])?;
        bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 0.0, &a, b.matrices_mut(4, 1)?)?.check()?;
        let x = b.download()?;
        assert!(x[..2] == [0.0; 2] && x[2..].iter().all(|x| x.is_nan()), "{x:?}");
        Ok(())
    });
}
