//! Every instruction set that this processor has must agree with scalar code.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;
use num_traits::{Float, NumCast};

use super::isa::with_simd_up_to;
use super::*;
use crate::Field;

/// Distinct whole numbers, so that arithmetic on them is exact.
fn counting<T: Field>(len: usize, from: i32) -> Vec<T> {
    let mut values = vec![T::zero(); len];
    for (real, count) in cast_slice_mut::<T, T::Real>(&mut values).iter_mut().zip(from..) {
        *real = NumCast::from(count).unwrap();
    }
    values
}

fn arithmetic<T: Field, S: Isa>(simd: S) {
    let count = Lanes::<T, S>::COUNT;
    let [x, y, z] = [-3, 40, 7].map(|from| counting::<T>(count, from));
    // SAFETY: each vector has a value for every lane.
    let [a, b, c] = [&x, &y, &z].map(|values| unsafe { Lanes::load(simd, values.as_ptr(), 0..count) });
    let negative = a.less_than(Lanes::zero(simd));
    assert!(negative.any() && !negative.all() && a.equals(a).all() && !a.equals(b).any());
    for lane in 0..count {
        let (x, y, z) = (x[lane], y[lane], z[lane]);
        assert_eq!((a * b + c - -a).get(lane), x * y + z + x);
        assert_eq!(c.sub_product(a, b.conjugate()).get(lane), z - x * y.conjugate());
        assert_eq!(c.add_product(a, Lanes::splat(simd, y)).get(lane), z + x * y);
        assert_eq!((a.scale(b.re()) / (b.re() * b.re()).sqrt()).get(lane), x);
        let parts: &[T::Real] = cast_slice(std::slice::from_ref(&x));
        assert_eq!(a.magnitude().get(lane), Float::max(Float::abs(parts[0]), Float::abs(parts[parts.len() - 1])));
        assert_eq!(negative.get(lane), parts[0] < Float::neg_zero());
        assert_eq!(Lanes::select(negative, b, c).get(lane), if negative.get(lane) { y } else { z });
    }
    assert!(b.is_finite().all() && !(b / Lanes::zero(simd)).is_finite().any());

    let mut stored = z.clone();
    // SAFETY: as above.
    unsafe { a.store(stored.as_mut_ptr(), 1..count - 1) };
    assert_eq!(stored, [&z[..1], &x[1..count - 1], &z[count - 1..]].concat());
}

fn transposes<T: Field, S: Isa>(simd: S) {
    const LEN: usize = 40;
    let count = Lanes::<T, S>::COUNT - 1;
    let (mut source, blank) = (counting::<T>(count * LEN, 1), vec![T::zero(); count * LEN]);
    let members = |data: &mut [T]| {
        let first = data.as_mut_ptr();
        Members::new(count, |lane| (first.wrapping_add(lane * LEN), LEN - lane))
    };
    let mut tile = Pooled::<Lanes<T, S>>::lanes(simd, 2 * LEN);
    let assert_copied = |source: &[T], copy: &[T], wanted: &dyn Fn(usize, usize) -> bool| {
        for (index, &value) in copy.iter().enumerate() {
            assert_eq!(value, if wanted(index / LEN, index % LEN) { source[index] } else { T::zero() });
        }
    };

    let mut copy = blank.clone();
    // SAFETY: the members lie in their vectors.
    unsafe {
        members(&mut source).gather(simd, 2, &mut tile[..35]);
        members(&mut copy).scatter(simd, 2, &tile[..35]);
    }
    assert_eq!((tile[20].get(2), tile[20].get(count)), (source[2 * LEN + 22], T::zero()));
    assert_copied(&source, &copy, &|lane, element| (2..37.min(LEN - lane)).contains(&element));

    let runs = [(1, 2, 0), (4, 1, 5), (9, 30, 8)].map(|(start, len, slot)| Run { start, len, slot, slot_step: 2 });
    let pattern = Pattern::new(simd, runs.into_iter(), 1);
    let mut copy = blank;
    // SAFETY: the runs lie in every member, and their slots in the tile.
    unsafe {
        pattern.gather(&members(&mut source), tile.as_mut_ptr());
        let mut all_but_one = members(&mut copy);
        all_but_one.remove(1);
        pattern.scatter(&all_but_one, tile.as_ptr());
    }
    assert_eq!(tile[8 + 2 * 20].get(2), source[2 * LEN + 29]);
    assert_copied(&source, &copy, &|lane, element| lane != 1 && matches!(element, 1 | 2 | 4 | 9..39));
}

struct Checks<T>(PhantomData<T>);

impl<T: Field> SimdTask for Checks<T> {
    type Output = ();
    fn run<S: Isa>(self, simd: S) {
        arithmetic::<T, S>(simd);
        transposes::<T, S>(simd);
    }
}

#[test]
fn lanes_agree_with_scalars() {
    for limit in ["avx512", "avx2", "portable"] {
        with_simd_up_to(limit, Checks::<f32>(PhantomData));
        with_simd_up_to(limit, Checks::<f64>(PhantomData));
        with_simd_up_to(limit, Checks::<Complex<f32>>(PhantomData));
        with_simd_up_to(limit, Checks::<Complex<f64>>(PhantomData));
    }
}
