//! rotmg.

use roc_tests::*;
use rocblas_rs::rotmg;

/// What `param` holds where nothing is stored.
const KEPT: f64 = 777.0;

/// `d1`, `d2`, `x1` and `param` after the call, for each `[d1, d2, x1, y1]`.
fn construct<T: Real>(handle: &Handle, form: Form, members: &[[f64; 4]]) -> Result<Vec<[f64; 8]>> {
    let operand = |at: usize| {
        let scalars: Vec<_> = members.iter().map(|member| numbers::<T>([member[at]])).collect();
        Operand::vectors(handle, form, 1, &scalars)
    };
    let (mut d1, mut d2, mut x1, y1) = (operand(0)?, operand(1)?, operand(2)?, operand(3)?);
    let mut param = Operand::vectors(handle, form, 5, &vec![numbers::<T>([KEPT; 5]); members.len()])?;
    rotmg(handle, d1.view_mut()?, d2.view_mut()?, x1.view_mut()?, y1.view()?, param.view_mut()?)?;
    assert_same_bits(&y1.read()?.concat(), &operand(3)?.read()?.concat());
    let results = [d1.read()?, d2.read()?, x1.read()?, param.read()?];
    let of = |member: usize| results.iter().flat_map(move |result| &result[member]).map(|number| number.widen().re);
    Ok((0..members.len()).map(|member| of(member).collect::<Vec<_>>().try_into().unwrap()).collect())
}

#[test]
fn each_case_stores_what_its_flag_uses() {
    let step = 2_f64.powi(-12);
    let cases = [
        ([-1.0, 1.0, 1.0, 1.0], [0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0]),
        ([-1.0, 0.0, 1.0, 1.0], [0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0]),
        ([2.0, 3.0, 4.0, 0.0], [2.0, 3.0, 4.0, -2.0, KEPT, KEPT, KEPT, KEPT]),
        ([5.0, 5.0, 2.0, 1.0], [4.0, 4.0, 2.5, 0.0, KEPT, -0.5, 0.5, KEPT]),
        ([1.0, -4.0, 1.0, 1.0], [0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0]),
        ([5.0, 5.0, 1.0, 2.0], [4.0, 4.0, 2.5, 1.0, 0.5, KEPT, KEPT, 0.5]),
        ([0.0, 3.0, 1.0, 2.0], [3.0, 0.0, 2.0, 1.0, 0.0, KEPT, KEPT, 0.5]),
        // The bounds themselves are outside.
        (
            [2.0 * step * step, 2.0 / step / step, 1.0 / step / step, 1.0],
            [1.0, 1.0, 2.0 / step, -1.0, 2_f64.powi(-12), -step, 1.0 / step, 1.0 / step],
        ),
    ];
    on_every_device(|handle| {
        each_real!(T => {
            for form in FORMS {
                let results = construct::<T>(handle, form, &cases.map(|(given, _)| given))?;
                assert_eq!(results, cases.map(|(_, expected)| expected));
            }
            Ok(())
        })
    });
}

#[test]
fn rescaling_both_rows_keeps_the_entries_of_the_first() {
    on_every_device(|handle| {
        each_real!(T => {
            let [.., flag, h11, h21, h12, h22] = construct::<T>(handle, Form::Plain, &[[1e-9, 1e-9, 2.0, 1.0]])?[0];
            let step = 2_f64.powi(-12);
            assert_eq!([flag, h11, h21, h12, h22], [-1.0, step, -step / 2.0, step / 2.0, step]);
            Ok(())
        })
    });
}

#[test]
fn any_scale_gives_a_rotation_that_eliminates() {
    on_every_device(|handle| {
        each_real!(T => {
            let (mut random, reach) = (Random::new(5), if T::PRECISION == Precision::F32 { 55 } else { 400 });
            let mut number = |reach: i32| f64::from(1.0 + random.f32()) * 2_f64.powi(random.i32(-reach..reach));
            let members: Vec<_> = (0..300).map(|_| [number(reach), number(reach), -number(4), number(4)]).collect();
            let results = construct::<T>(handle, Form::Pointers, &members)?;
            for ([d1, d2, x, y], result) in members.into_iter().zip(results) {
                let [new_d1, new_d2, new_x, flag, h11, h21, h12, h22] = result;
                let (h11, h22) = if flag == 0.0 { (1.0, 1.0) } else { (h11, h22) };
                let (h21, h12) = if flag == 1.0 { (-1.0, 1.0) } else { (h21, h12) };
                // H takes (x, y) to (x', 0), and Hᵀ D' H is D.
                for (actual, expected) in [
                    (h11 * x + h12 * y, new_x),
                    (h21 * x, -h22 * y),
                    (new_d1 * h11 * h11 + new_d2 * h21 * h21, d1),
                    (new_d1 * h12 * h12 + new_d2 * h22 * h22, d2),
                ] {
                    assert!((actual / expected - 1.0).abs() < 8.0 * epsilon::<T>(), "{d1:e} {d2:e} {x} {y}");
                }
                assert!([new_d1, new_d2].iter().all(|weight| weight.log2().abs() < 24.0));
            }
            Ok(())
        })
    });
}

#[test]
fn it_ends_on_numbers_that_are_not_finite() {
    on_every_device(|handle| {
        each_real!(T => {
            let values = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.0, 1.0];
            let mut members = vec![[f64::INFINITY, 1.0, 1.0, 1.0]];
            members.extend((0..625).map(|index| [1, 5, 25, 125].map(|digit| values[index / digit % 5])));
            let results = construct::<T>(handle, Form::Strided, &members)?;
            assert_eq!(results[0], [f64::INFINITY, 1.0, 1.0, 0.0, KEPT, -1.0, 0.0, KEPT]);
            assert!(results.iter().all(|result| [-2.0, -1.0, 0.0, 1.0].contains(&result[3])));
            Ok(())
        })
    });
}
