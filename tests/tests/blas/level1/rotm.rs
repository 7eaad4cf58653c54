//! rotm.

use roc_tests::*;
use rocblas_rs::{Rotations, rotm};

use super::cases;

/// Random parameters with NaN for the entries that the flag implies, and the whole of `H`, row by row.
fn rotation<T: Real>(random: &mut Random) -> ([T; 5], [Wide; 4]) {
    let flag = [-2.0, -1.0, -7.5, 0.0, -0.0, 1.0, 3.0, f64::NAN][random.usize(..8)];
    let [a, b, c, d] = [(); 4].map(|()| random.scalar::<T>());
    let (one, zero, unused) = (T::one(), T::zero(), nan());
    let (stored, whole) = match flag {
        -2.0 => ([unused; 4], [one, zero, zero, one]),
        0.0 => ([unused, c, b, unused], [one, b, c, one]),
        ..0.0 => ([a, c, b, d], [a, b, c, d]),
        _ => ([a, unused, unused, d], [a, one, -one, d]),
    };
    ([T::narrow(flag.into()), stored[0], stored[1], stored[2], stored[3]], whole.map(wide))
}

#[track_caller]
fn assert_rotated<T: Real>(h: [Wide; 4], (x, y): (&[T], &[T]), (new_x, new_y): (&[T], &[T])) {
    for index in 0..x.len() {
        let (x, y) = (wide(x[index]), wide(y[index]));
        for (new, row) in [(new_x[index], &h[..2]), (new_y[index], &h[2..])] {
            let error = magnitude(wide(new) - (row[0] * x + row[1] * y));
            assert!(error <= 2.0 * epsilon::<T>(), "element {index} is {new}, off by {error:e}");
        }
    }
}

#[test]
fn every_flag_is_right_in_every_form_from_either_memory() {
    on_every_device(|handle| {
        each_real!(T => {
            let mut random = Random::new(3);
            for (form, n, count, (incx, incy)) in cases(handle) {
                let (xs, ys) = (random.members::<T>(count, n), random.members::<T>(count, n));
                let mut x = Operand::spaced(handle, FORMS[random.usize(..3)], n, incx, &xs)?;
                let mut y = Operand::spaced(handle, form, n, incy, &ys)?;
                let (each, wholes): (Vec<_>, Vec<_>) = (0..count).map(|_| rotation::<T>(&mut random)).unzip();
                let on_device = Operand::vectors(handle, form, 5, &each.iter().map(Vec::from).collect::<Vec<_>>())?;
                let first = handle.upload(&each[0])?;
                let (rotations, is_shared) = match random.u8(..4) {
                    0 => (Rotations::Same(each[0]), true),
                    1 => (first.vector().shared(count)?.into(), true),
                    2 => (each[..].into(), false),
                    _ => (on_device.view()?.into(), false),
                };
                rotm(handle, x.view_mut()?, y.view_mut()?, rotations)?;

                println!("{form:?}, {count} of {n}, increments {incx} and {incy}");
                let (new_xs, new_ys) = (x.read()?, y.read()?);
                for member in 0..count {
                    let h = wholes[if is_shared { 0 } else { member }];
                    assert_rotated(h, (&xs[member], &ys[member]), (&new_xs[member], &new_ys[member]));
                }
            }
            Ok(())
        })
    });
}

#[test]
fn interleaved_members_keep_their_own_rotations() {
    on_every_device(|handle| {
        let (mut random, n, count) = (Random::new(4), 6, 300);
        let (xs, ys) = (random.vector::<f32>(n * count), random.vector::<f32>(n * count));
        let (each, wholes): (Vec<_>, Vec<_>) = (0..count).map(|_| rotation::<f32>(&mut random)).unzip();
        let (mut x, mut y, layout) = (handle.upload(&xs)?, handle.upload(&ys)?, Layout::interleaved(n, count));
        rotm(handle, x.view_mut(layout)?, y.view_mut(layout)?, &each[..])?;
        let (new_x, new_y) = (x.download()?, y.download()?);
        for at in 0..n * count {
            assert_rotated(wholes[at % count], (&[xs[at]], &[ys[at]]), (&[new_x[at]], &[new_y[at]]));
        }
        Ok(())
    });
}

#[test]
fn the_identity_keeps_every_bit() {
    on_every_device(|handle| {
        let (xs, ys) = ([f64::INFINITY, -0.0, nan(), 1.0], [1.0, nan(), 2.0, -0.0]);
        let (mut x, mut y) = (handle.upload(&xs)?, handle.upload(&ys)?);
        let identity = [-2.0, 5.0, 5.0, 5.0, 5.0];
        rotm(handle, x.vector_mut(), y.vector_mut(), identity)?;
        rotm(handle, x.vector_mut(), y.vector_mut(), handle.upload(&identity)?.vector())?;
        assert_same_bits(&[x.download()?, y.download()?].concat(), &[xs, ys].concat());
        Ok(())
    });
}
