//! Updates on the CPU: small arrays of elements, which the compiler keeps in SIMD registers.

use std::hint::black_box;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use hip_common::cpu::{CACHE_LINE, Isa, SimdTask, for_each_range, with_simd};
use hip_common::{Complex32, Complex64, Field, Precision, Real, Scalar, f16, with_scalar};

use super::formulas::{Axpy, Rotate, Rule, Scale};
use super::{Formula, ROTATION_LENGTH, Update, Walk};
use crate::numerics::Findings;
use crate::pieces::{NANOSECONDS_A_BYTE, for_each_share, pieces};

/// The elements in a long step along a contiguous vector, and in a short one near its end.
const LONG: usize = 16;
const SHORT: usize = 4;
/// From this many elements, it pays to reach the start of a cache line first.
const WORTH_ALIGNING: usize = 256;

/// Does the update or, as a `REHEARSAL`, gives the findings in `x` and `y` and then in their results, a slot each.
///
/// # Safety
/// As for [`Update::run`].
#[inline(always)]
pub unsafe fn run<const REHEARSAL: bool>(walk: &Walk) -> Findings {
    let (update, findings) = (&walk.update, AtomicU32::new(0));
    let (n, count, bytes) = (update.n as usize, update.count as usize, 3 * update.precision.bytes());
    let share = |positions: Range<usize>| {
        // Going through the shares backwards leaves the first in the cache, for the work that follows.
        let positions = if REHEARSAL { n * count - positions.end..n * count - positions.start } else { positions };
        let found = with_simd(Share::<REHEARSAL> { update, positions });
        if REHEARSAL {
            findings.fetch_or(found.0, Ordering::Relaxed);
        }
    };
    if walk.in_order {
        let nanoseconds = n as f64 * bytes as f64 * NANOSECONDS_A_BYTE;
        for_each_range(count, 1, nanoseconds, |members| share(members.start * n..members.end * n));
    } else {
        for_each_share(count, n, bytes, share);
    }
    Findings(findings.into_inner())
}

/// One thread's part of [`run`], whose caller vouches for the memory.
struct Share<'a, const REHEARSAL: bool> {
    update: &'a Update,
    positions: Range<usize>,
}

impl<const REHEARSAL: bool> SimdTask for Share<'_, REHEARSAL> {
    type Output = Findings;

    #[inline(always)]
    fn run<S: Isa>(self, simd: S) -> Findings {
        let precision = self.update.precision;
        // SAFETY: the caller of `run` vouches for the operands and the scalars.
        unsafe {
            match self.update.formula {
                Formula::Axpy(alpha) => with_scalar!(precision, T => {
                    let rule = Axpy(T::to_working(simd, [alpha.get::<T>()])[0]);
                    self.walk::<S, T, _>(simd, |_| rule)
                }),
                Formula::Scale(alpha) => with_scalar!(precision, T => {
                    let rule = Scale(T::to_working(simd, [alpha.get::<T>()])[0]);
                    self.walk::<S, T, _>(simd, |_| rule)
                }),
                _ if precision == Precision::F32 => self.rotate::<S, f32>(simd),
                _ => self.rotate::<S, f64>(simd),
            }
        }
    }
}

impl<const REHEARSAL: bool> Share<'_, REHEARSAL> {
    #[inline(always)]
    unsafe fn rotate<S: Isa, T: Real + Stored<Working = T>>(&self, simd: S) -> Findings {
        // SAFETY: the caller vouches for the operands and each member's rotation.
        unsafe {
            self.walk::<S, T, _>(simd, |member| match self.update.formula {
                Formula::RotateEach(origin) => {
                    Rotate::new(origin.member::<T>(member).cast::<[T; ROTATION_LENGTH]>().read())
                }
                Formula::Rotate(rotation) => Rotate::new(rotation.map(|number| T::narrow(number.into()))),
                _ => unreachable!("the formula is a rotation"),
            })
        }
    }

    #[inline(always)]
    unsafe fn walk<S: Isa, T: Stored, R: Rule<T::Working>>(&self, simd: S, rule_of: impl Fn(usize) -> R) -> Findings {
        let Update { n, x, y, .. } = *self.update;
        let mut found = [Findings::NONE; LONG];
        for (member, places) in pieces(self.positions.clone(), n as usize) {
            let rule = rule_of(member);
            if rule.is_idle() && !REHEARSAL {
                continue;
            }
            // SAFETY: each step stays within these places of the member, for which the caller vouches.
            unsafe {
                let (x_step, y_step) = (x.increment as isize, y.increment as isize);
                let mut pair = Pair {
                    x: x.origin.member::<T>(member).offset(places.start as isize * x_step),
                    y: y.origin.member::<T>(member).offset(places.start as isize * y_step),
                    left: places.len(),
                };
                if x_step == 1 && y_step == 1 {
                    if pair.left >= WORTH_ALIGNING {
                        let head = pair.y.addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
                        for _ in 0..head {
                            pair.step::<S, R, 1, REHEARSAL>(simd, rule, (1, 1), &mut found);
                        }
                    }
                    while pair.left >= LONG {
                        pair.step::<S, R, LONG, REHEARSAL>(simd, rule, (1, 1), &mut found);
                    }
                    while pair.left >= SHORT {
                        pair.step::<S, R, SHORT, REHEARSAL>(simd, rule, (1, 1), &mut found);
                    }
                }
                while pair.left > 0 {
                    pair.step::<S, R, 1, REHEARSAL>(simd, rule, (x_step, y_step), &mut found);
                }
            }
        }
        found.into_iter().fold(Findings::NONE, |all, more| all | more)
    }
}

/// What is left of a member of `x` and of `y`.
struct Pair<T> {
    x: *mut T,
    y: *mut T,
    left: usize,
}

impl<T: Stored> Pair<T> {
    /// Takes the next `N` elements, which must be contiguous.
    #[inline(always)]
    unsafe fn step<S: Isa, R: Rule<T::Working>, const N: usize, const REHEARSAL: bool>(
        &mut self,
        simd: S,
        rule: R,
        (x_step, y_step): (isize, isize),
        found: &mut [Findings; LONG],
    ) {
        let (x_at, y_at) = (self.x.cast::<[T; N]>(), self.y.cast::<[T; N]>());
        // SAFETY: the caller vouches for the elements. Without an `x`, its pointer is that of `y`.
        let (old_x, old_y) = unsafe { (x_at.read(), y_at.read()) };
        let (mut x, mut y) = (T::to_working(simd, old_x), T::to_working(simd, old_y));
        if !(REHEARSAL && rule.is_idle()) {
            for lane in 0..N {
                (x[lane], y[lane]) = rule.apply::<S>(x[lane], y[lane]);
            }
        }
        let (new_x, new_y) = (if R::WRITES_X { T::from_working(simd, x) } else { old_x }, T::from_working(simd, y));
        if REHEARSAL {
            let has_none = Findings::are_none_in::<T>;
            if !(has_none(&old_x) & has_none(&old_y) & has_none(&new_x) & has_none(&new_y)) {
                for lane in 0..N {
                    let [a, b, c, d] = [old_x[lane], old_y[lane], new_x[lane], new_y[lane]];
                    found[lane] |= Findings::of(a) | Findings::of(b).into_slot(1);
                    found[lane] |= Findings::of(c).into_slot(2) | Findings::of(d).into_slot(3);
                }
            }
        } else {
            // SAFETY: as above, and the outputs are writable.
            unsafe {
                if R::WRITES_X {
                    x_at.write(new_x);
                }
                y_at.write(new_y);
            }
        }
        self.x = self.x.wrapping_offset(N as isize * x_step);
        self.y = self.y.wrapping_offset(N as isize * y_step);
        self.left -= N;
        // Without a barrier the compiler would make SIMD code across steps, by gathers, and not within each.
        black_box(());
    }
}

/// A number as memory holds it, and as it is computed.
trait Stored: Scalar {
    type Working: Field;

    fn to_working<S: Isa, const N: usize>(simd: S, stored: [Self; N]) -> [Self::Working; N];

    fn from_working<S: Isa, const N: usize>(simd: S, working: [Self::Working; N]) -> [Self; N];
}

/// Every [`Field`], listed so that the compiler can tell that `f16` is none.
trait AsItIs: Field {}
impl AsItIs for f32 {}
impl AsItIs for f64 {}
impl AsItIs for Complex32 {}
impl AsItIs for Complex64 {}

impl<T: AsItIs> Stored for T {
    type Working = T;

    #[inline(always)]
    fn to_working<S: Isa, const N: usize>(_: S, stored: [T; N]) -> [T; N] {
        stored
    }

    #[inline(always)]
    fn from_working<S: Isa, const N: usize>(_: S, working: [T; N]) -> [T; N] {
        working
    }
}

impl Stored for f16 {
    type Working = f32;

    #[inline(always)]
    fn to_working<S: Isa, const N: usize>(simd: S, stored: [f16; N]) -> [f32; N] {
        by_eights(
            stored,
            #[inline(always)]
            |halves| simd.widen_halves(halves),
        )
    }

    #[inline(always)]
    fn from_working<S: Isa, const N: usize>(simd: S, working: [f32; N]) -> [f16; N] {
        by_eights(
            working,
            #[inline(always)]
            |floats| simd.narrow_to_halves(floats),
        )
    }
}

#[inline(always)]
fn by_eights<A: Scalar, B: Scalar, const N: usize>(from: [A; N], convert: impl Fn([A; 8]) -> [B; 8]) -> [B; N] {
    let mut to = [B::zero(); N];
    for first in (0..N.div_ceil(8)).map(|eight| 8 * eight) {
        let (mut eight, length) = ([A::zero(); 8], N.min(first + 8) - first);
        eight[..length].copy_from_slice(&from[first..first + length]);
        to[first..first + length].copy_from_slice(&convert(eight)[..length]);
    }
    to
}
