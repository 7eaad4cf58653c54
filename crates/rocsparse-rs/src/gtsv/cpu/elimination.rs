//! One step of each elimination, for a system in each lane.

use hip_common::cpu::{Isa, Lanes, Mask, RealLanes};
use hip_common::{Field, Scalar};

use crate::Elimination;

/// The factor by which scaling may make two neighbouring rows less alike. The kernels' `Equilibrator` has the same.
const MOST_HARM: f64 = 32.0;

/// Three coefficients and a right side: of a matrix row, or of a pivot row from its pivot on.
pub type Row<T, S> = [Lanes<T, S>; 4];

pub const RHS: usize = 3;

/// An elimination on its way down the rows.
#[derive(Clone, Copy)]
pub struct Descent<T: Field, S: Isa> {
    /// What is left of the rows so far: `here x[i] + next x[i + 1] = rhs`.
    here: Lanes<T, S>,
    next: Lanes<T, S>,
    rhs: Lanes<T, S>,
    /// The largest entry of the previous row in the columns that the next one shares, as given and as scaled.
    shared: [RealLanes<T, S>; 2],
    /// The lanes whose rows are taken as given.
    unscaled: Mask<T::Real, S>,
    /// The lanes in which scaling did harm, or left a tiny pivot.
    doubted: Mask<T::Real, S>,
}

impl<T: Field, S: Isa> Descent<T, S> {
    /// Starts from the top row, whose first coefficient must be zero.
    #[inline(always)]
    pub fn new(top: Row<T, S>, unscaled: Mask<T::Real, S>) -> Self {
        let (zero, none) = (Lanes::zero(top[0].simd()), unscaled & !unscaled);
        let mut this = Self { here: zero, next: zero, rhs: zero, shared: [zero.re(); 2], unscaled, doubted: none };
        [_, this.here, this.next, this.rhs] = this.scaled(top);
        this
    }

    /// Takes in the next row, and gives the pivot row of the unknown before it.
    #[inline(always)]
    pub fn step(&mut self, elimination: Elimination, row: Row<T, S>, least_pivot: RealLanes<T, S>) -> Row<T, S> {
        let (above, below) = (self.last_pivot_row(), self.scaled(row));
        let (pivot_row, rest) = match elimination {
            Elimination::Thomas => subtract(above, below),
            Elimination::Lu => {
                let exchange = above[0].magnitude().less_than(below[0].magnitude());
                subtract(select(exchange, below, above), select(exchange, above, below))
            }
            Elimination::Qr => rotate(above, below),
        };
        [_, self.here, self.next, self.rhs] = rest;
        self.doubted = self.doubted | !least_pivot.less_than(pivot_row[0].magnitude());
        pivot_row
    }

    /// The pivot row of the last unknown, once there are no more rows.
    #[inline(always)]
    pub fn last_pivot_row(&self) -> Row<T, S> {
        [self.here, self.next, Lanes::zero(self.here.simd()), self.rhs]
    }

    /// The lanes that had better be solved unscaled, once there are no more rows.
    #[inline(always)]
    pub fn doubted(&self, least_pivot: RealLanes<T, S>) -> Mask<T::Real, S> {
        self.doubted | !least_pivot.less_than(self.here.magnitude()) | !self.rhs.is_finite()
    }

    /// Scales a row by a power of two. Neighbouring rows share two columns; if their entries there are alike before
    /// scaling and unlike after it, then it was a column that was out of scale.
    #[inline(always)]
    fn scaled(&mut self, [lower, diagonal, upper, rhs]: Row<T, S>) -> Row<T, S> {
        let (left, right) = (lower.magnitude().max(diagonal.magnitude()), diagonal.magnitude().max(upper.magnitude()));
        let scale = Lanes::select(self.unscaled, constant(left, 1.0), left.max(right).normaliser());
        let ([least, most], [least_scaled, most_scaled]) =
            (sorted(self.shared[0], left), sorted(self.shared[1], left * scale));
        let harmed = (least_scaled * most * constant(left, MOST_HARM)).less_than(most_scaled * least);
        (self.shared, self.doubted) = ([right, right * scale], self.doubted | harmed);
        [lower.scale(scale), diagonal.scale(scale), upper.scale(scale), rhs.scale(scale)]
    }
}

/// The unknown of a pivot row, given the two after it.
#[inline(always)]
pub fn substitute<T: Field, S: Isa>(pivot_row: Row<T, S>, [next, beyond]: [Lanes<T, S>; 2]) -> Lanes<T, S> {
    quotient(pivot_row[RHS].sub_product(pivot_row[2], beyond).sub_product(pivot_row[1], next), pivot_row[0])
}

/// `value` in lanes of the same type as `like`.
#[inline(always)]
pub fn constant<T: Field, S: Isa>(like: Lanes<T, S>, value: f64) -> RealLanes<T, S> {
    Lanes::splat(like.simd(), Scalar::narrow(value.into()))
}

/// The product is rounded by itself, so that proportional rows more often leave an exact zero.
#[inline(always)]
fn subtract<T: Field, S: Isa>(pivot_row: Row<T, S>, mut other: Row<T, S>) -> (Row<T, S>, Row<T, S>) {
    let multiplier = quotient(other[0], pivot_row[0]);
    for column in 1..=RHS {
        other[column] = other[column] - multiplier * pivot_row[column];
    }
    (pivot_row, other)
}

#[inline(always)]
fn rotate<T: Field, S: Isa>(mut above: Row<T, S>, mut below: Row<T, S>) -> (Row<T, S>, Row<T, S>) {
    // Scaled first, because the squares of entries far from 1 would overflow or vanish.
    let scale = above[0].magnitude().max(below[0].magnitude()).normaliser();
    let (p, q) = (above[0].scale(scale), below[0].scale(scale));
    let length = (squared_modulus(p) + squared_modulus(q)).sqrt();
    // An empty column then gives a pivot of zero, not NaN.
    let shrink = constant(p, 1.0) / length.max(constant(p, f32::MIN_POSITIVE.into()));
    let (cosine, sine) = (p.scale(shrink), q.scale(shrink));
    for column in 0..=RHS {
        let (x, y) = (above[column], below[column]);
        above[column] = (cosine.conjugate() * x).add_product(sine.conjugate(), y);
        below[column] = (cosine * y).sub_product(sine, x);
    }
    (above, below)
}

#[inline(always)]
fn quotient<T: Field, S: Isa>(dividend: Lanes<T, S>, divisor: Lanes<T, S>) -> Lanes<T, S> {
    if const { !T::PRECISION.is_complex() } {
        return dividend / divisor.re();
    }
    let scale = divisor.magnitude().normaliser();
    let divisor = divisor.scale(scale);
    dividend.scale(scale) * divisor.conjugate() / squared_modulus(divisor)
}

#[inline(always)]
fn squared_modulus<T: Field, S: Isa>(z: Lanes<T, S>) -> RealLanes<T, S> {
    (z * z.conjugate()).re()
}

#[inline(always)]
fn sorted<T: Field, S: Isa>(a: Lanes<T, S>, b: Lanes<T, S>) -> [Lanes<T, S>; 2] {
    [Lanes::select(a.less_than(b), a, b), a.max(b)]
}

#[inline(always)]
fn select<T: Field, S: Isa>(mask: Mask<T::Real, S>, yes: Row<T, S>, mut no: Row<T, S>) -> Row<T, S> {
    for column in 0..=RHS {
        no[column] = Lanes::select(mask, yes[column], no[column]);
    }
    no
}
