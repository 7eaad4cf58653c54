//! Reductions on the CPU. The order of the additions does not depend on the threads.

use std::ops::Range;

use hip_common::cpu::{Isa, SimdTask, for_each_range, with_simd};
use hip_common::{Complex64, Field, Precision, Scalar, with_field};

use super::sums::{Sums, added, norm, scaled};
use super::{Kind, Outputs, Reduction};
use crate::pieces::NANOSECONDS_A_BYTE;
use crate::update::multiply_add;

/// The sums that run side by side along a contiguous vector, to fill the SIMD units.
const LANES: usize = 32;
/// A segment is long enough to be worth a thread.
const LEAST_SEGMENT: usize = 1 << 15;
/// Members are cut until the batch has about this many segments.
const WANTED_SEGMENTS: usize = 512;

#[inline]
pub fn segments(reduction: &Reduction) -> usize {
    match reduction.n as usize / LEAST_SEGMENT {
        0 | 1 => 1,
        most => most.min(WANTED_SEGMENTS / reduction.count as usize).max(1),
    }
}

/// # Safety
/// As for [`Reduction::run`], with outputs that have room.
pub unsafe fn run(reduction: &Reduction, outputs: Outputs) {
    let (count, segments) = (reduction.count as usize, segments(reduction));
    let segment_length = if segments == 1 { reduction.n as usize } else { (reduction.n as usize).div_ceil(segments) };
    let share = |items| with_simd(Share { reduction, outputs, segments, segment_length, items });
    if count * segments == 1 {
        return share(0..1);
    }
    let nanoseconds = segment_length as f64 * (2 * reduction.precision.bytes()) as f64 * NANOSECONDS_A_BYTE;
    for_each_range(count * segments, 1, nanoseconds, share);
    for member in (0..count).take_while(|_| segments > 1) {
        // SAFETY: the shares have written every partial sum, and the caller vouches for the results.
        unsafe {
            let partial = outputs.partial.pointer::<Sums>().add(member * segments);
            let sums = (0..segments).map(|segment| partial.add(segment).read_unaligned()).fold([0.0; 3], added);
            with_field!(reduction.precision, T => store::<T>(reduction.kind, outputs, member, sums));
        }
    }
}

#[inline(always)]
unsafe fn store<T: Field>(kind: Kind, outputs: Outputs, member: usize, sums: Sums) {
    // SAFETY: the caller vouches for this member's result.
    unsafe {
        match kind {
            Kind::Norm => outputs.results.pointer::<T::Real>().add(member).write(Scalar::narrow(norm(sums).into())),
            _ => outputs.results.pointer::<T>().add(member).write(T::narrow(Complex64::new(sums[0], sums[1]))),
        }
    }
}

/// One thread's segments in [`run`], whose caller vouches for the memory.
struct Share<'a> {
    reduction: &'a Reduction,
    outputs: Outputs,
    segments: usize,
    segment_length: usize,
    items: Range<usize>,
}

impl SimdTask for Share<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, _: S) {
        let sign = if self.reduction.kind == Kind::ConjugatedDot { -1.0 } else { 1.0 };
        // SAFETY: the caller of `run` vouches for the operands.
        with_field!(self.reduction.precision, T => unsafe {
            match self.reduction.kind {
                Kind::Norm => self.sum::<T>(#[inline(always)] |sums, x, _| add_squares::<S, T>(sums, x)),
                _ => self.sum::<T>(#[inline(always)] |sums, x, y| add_product::<S, T>(sums, x, y, sign)),
            }
        })
    }
}

impl Share<'_> {
    #[inline(always)]
    unsafe fn sum<T: Field>(&self, add: impl Fn(Sums, T, T) -> Sums) {
        let Reduction { kind, x, y, n, .. } = *self.reduction;
        let (n, x_step, y_step) = (n as usize, x.increment as isize, y.increment as isize);
        for item in self.items.clone() {
            let (member, segment) =
                if self.segments == 1 { (item, 0) } else { (item / self.segments, item % self.segments) };
            let (mut index, end) = (segment * self.segment_length, n.min((segment + 1) * self.segment_length));
            // SAFETY: the indices are below n, and the caller vouches for the members and the outputs.
            unsafe {
                let (x, y, mut sums) = (x.member::<T>(member, n), y.member::<T>(member, n), [0.0; 3]);
                if x_step == 1 && y_step == 1 && end - index >= LANES {
                    let mut lanes = [[0.0; LANES]; 3];
                    while end - index >= LANES {
                        let [first, second, third] = &mut lanes;
                        for lane in 0..LANES {
                            let old = [first[lane], second[lane], third[lane]];
                            [first[lane], second[lane], third[lane]] =
                                add(old, *x.add(index + lane), *y.add(index + lane));
                        }
                        index += LANES;
                    }
                    sums = [total(lanes[0]), total(lanes[1]), total(lanes[2])];
                }
                for index in index as isize..end as isize {
                    sums = add(sums, *x.offset(index * x_step), *y.offset(index * y_step));
                }
                match self.segments {
                    1 => store::<T>(kind, self.outputs, member, sums),
                    _ => self.outputs.partial.pointer::<Sums>().add(item).write_unaligned(sums),
                }
            }
        }
    }
}

/// The sum of the lanes, by halves.
#[inline(always)]
fn total(mut lanes: [f64; LANES]) -> f64 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

/// Adds `x y`, with the imaginary part of `x` times `sign`.
#[inline(always)]
fn add_product<S: Isa, T: Field>([re, im, unused]: Sums, x: T, y: T, sign: f64) -> Sums {
    let (x, y) = (x.widen(), y.widen());
    if !const { T::PRECISION.is_complex() } {
        return [multiply_add::<S, f64>(x.re, y.re, re), im, unused];
    }
    let sum = multiply_add::<S, Complex64>(Complex64::new(x.re, sign * x.im), y, Complex64::new(re, im));
    [sum.re, sum.im, unused]
}

#[inline(always)]
fn add_squares<S: Isa, T: Field>(mut sums: Sums, x: T) -> Sums {
    let x = x.widen();
    for &part in &[x.re, x.im][..if const { T::PRECISION.is_complex() } { 2 } else { 1 }] {
        if const { matches!(T::PRECISION.real(), Precision::F32) } {
            // Every `f32` is middling as an `f64`.
            sums[1] = multiply_add::<S, f64>(part, part, sums[1]);
        } else {
            for (sum, scaled) in sums.iter_mut().zip(scaled(part)) {
                *sum = multiply_add::<S, f64>(scaled, scaled, *sum);
            }
        }
    }
    sums
}
