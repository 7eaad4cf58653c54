// The algebra of segments: runs of consecutive rows, with their inner unknowns eliminated.
//
// Whatever its length, a segment comes down to two equations in four unknowns: the two around the cut above it, and
// the two around the cut below. Merging all segments is an LU or QR factorisation of the matrix with its columns
// reordered, so no part of the matrix need be regular by itself. LU pivots between two rows at a time, which keeps
// the growth of entries linear; choosing among all three rows of a column would let it be exponential.
#pragma once
#include "sparse/gtsv/systems.h"

// The unknowns on either side of a cut between rows, or their coefficients.
template <class T> struct Cut {
    T above, below;
};

template <class T> struct Equation {
    Cut<T> top, bottom;
    T rhs;

    // The right side less the four terms, which for a pivot row is its unknown.
    DEVICE T remainder(Cut<T> x_top, Cut<T> x_bottom) const {
        const T outer = multiply_add(-top.above, x_top.above, multiply_add(-top.below, x_top.below, rhs));
        return multiply_add(-bottom.above, x_bottom.above, multiply_add(-bottom.below, x_bottom.below, outer));
    }
};

template <class T> struct Segment {
    Equation<T> first, last;
};

// The pivot rows of the two unknowns at which segments were merged.
template <class T> struct Joint {
    Equation<T> above, below;
    T coupling;

    DEVICE Cut<T> solve(Cut<T> x_top, Cut<T> x_bottom) const {
        const T x_below = below.remainder(x_top, x_bottom);
        return {multiply_add(-coupling, x_below, above.remainder(x_top, x_bottom)), x_below};
    }
};

// The solution around a segment, unless its system is left to the serial solver.
template <class T> struct Ends {
    Cut<T> top, bottom;
    bool declined;
};

enum Column { TOP_ABOVE, TOP_BELOW, INNER_ABOVE, INNER_BELOW, BOTTOM_ABOVE, BOTTOM_BELOW, RHS, COLUMNS };

// An equation under elimination. `pattern` has a bit for each entry that may be nonzero; it is known to the compiler,
// which may not drop a product with zero by itself.
template <class T> struct Working {
    T at[COLUMNS];
    u32 pattern;

    template <Column... WHICH, class... Values> static DEVICE Working of(Values... values) {
        Working row{};
        ((row.at[WHICH] = values, row.pattern |= 1 << WHICH), ...);
        return row;
    }
    static DEVICE Working from_above(const Equation<T>& e) {
        return of<TOP_ABOVE, TOP_BELOW, INNER_ABOVE, INNER_BELOW, RHS>(e.top.above, e.top.below, e.bottom.above,
                                                                       e.bottom.below, e.rhs);
    }
    static DEVICE Working from_below(const Equation<T>& e) {
        return of<INNER_ABOVE, INNER_BELOW, BOTTOM_ABOVE, BOTTOM_BELOW, RHS>(e.top.above, e.top.below, e.bottom.above,
                                                                             e.bottom.below, e.rhs);
    }

    DEVICE bool has(int column) const { return pattern >> column & 1; }
    DEVICE Equation<T> outer() const {
        return {{at[TOP_ABOVE], at[TOP_BELOW]}, {at[BOTTOM_ABOVE], at[BOTTOM_BELOW]}, at[RHS]};
    }
};

// Eliminates in rows that were scaled to entries of about 1, and notes whether the result can be trusted.
template <class T, Algorithm ALGORITHM> struct Eliminator {
    using R = Real<T>;
    // The square of anything much smaller is not a normal number.
    static constexpr R TOO_SMALL = sizeof(R) == 4 ? 0x1p-60 : 0x1p-500;

    R least_pivot;
    bool trusted = true;

    // Adds the row below a segment, and gives the pivot row of the unknown that this encloses.
    DEVICE Equation<T> append(Segment<T>& segment, const Row<T>& row) {
        const Equation<T>&f = segment.first, &l = segment.last;
        auto first = Working<T>::template of<TOP_ABOVE, TOP_BELOW, INNER_ABOVE, BOTTOM_ABOVE, RHS>(
            f.top.above, f.top.below, f.bottom.above, f.bottom.below, f.rhs);
        auto pivot = Working<T>::template of<TOP_BELOW, INNER_ABOVE, BOTTOM_ABOVE, RHS>(
            l.top.below, l.bottom.above, l.bottom.below, l.rhs);
        auto last = Working<T>::template of<INNER_ABOVE, BOTTOM_ABOVE, BOTTOM_BELOW, RHS>(
            row.lower, row.diagonal, row.upper, row.rhs);
        gather<INNER_ABOVE>(pivot, last);
        finish<INNER_ABOVE>(pivot, first);
        segment = {first.outer(), last.outer()};
        return pivot.outer();
    }

    // Joins the segment below to `segment`.
    DEVICE Joint<T> merge(Segment<T>& segment, const Segment<T>& below) {
        auto first = Working<T>::from_above(segment.first), above_pivot = Working<T>::from_above(segment.last);
        auto below_pivot = Working<T>::from_below(below.first), last = Working<T>::from_below(below.last);
        gather<INNER_ABOVE>(above_pivot, first);
        gather<INNER_ABOVE>(below_pivot, last);
        finish<INNER_ABOVE>(above_pivot, below_pivot);
        gather<INNER_BELOW>(below_pivot, first);
        finish<INNER_BELOW>(below_pivot, last);
        segment = {first.outer(), last.outer()};
        return {above_pivot.outer(), below_pivot.outer(), above_pivot.at[INNER_BELOW]};
    }

    // Solves the segment that is the whole system, with no unknowns beyond it.
    DEVICE Ends<T> close(const Segment<T>& whole) {
        const Equation<T>&f = whole.first, &l = whole.last;
        auto first = Working<T>::template of<TOP_BELOW, BOTTOM_ABOVE, RHS>(f.top.below, f.bottom.above, f.rhs);
        auto last = Working<T>::template of<TOP_BELOW, BOTTOM_ABOVE, RHS>(l.top.below, l.bottom.above, l.rhs);
        finish<TOP_BELOW>(first, last);
        const T x_last = last.at[RHS] * inverse(last.at[BOTTOM_ABOVE]);
        const T x_first = multiply_add(-first.at[BOTTOM_ABOVE], x_last, first.at[RHS]);
        return {{T(0), x_first}, {x_last, T(0)}, !trusted || !is_finite(x_first)};
    }

    // Distrust travels as a NaN, which every merge passes on and `close` finds.
    DEVICE Segment<T> marked(Segment<T> segment) const {
        if (!trusted) segment.last.rhs = T(bit_cast<float>(0x7fffffff));
        return segment;
    }

  private:
    // Takes rows x and y to (xx x + xy y, yx x + yy y), which leaves `pivot` in x and zero in y.
    struct Transform {
        T xx, xy, yx, yy, pivot;
    };

    // Moves a column's entry from y into x. Both may be zero.
    template <Column COLUMN> DEVICE void gather(Working<T>& x, Working<T>& y) {
        apply<COLUMN>(transform<true>(x.at[COLUMN], y.at[COLUMN]), x, y);
    }

    // The same for the last two rows that have the column; x becomes its pivot row, with a pivot of 1.
    template <Column COLUMN> DEVICE void finish(Working<T>& x, Working<T>& y) {
        Transform t = transform<false>(x.at[COLUMN], y.at[COLUMN]);
        const T scale = inverse(t.pivot);
        t.xx *= scale, t.xy *= scale;
        apply<COLUMN>(t, x, y);
    }

    DEVICE T inverse(T pivot) {
        trusted &= magnitude(pivot) >= least_pivot;
        return quick_reciprocal(pivot);
    }

    template <bool MAY_VANISH> DEVICE Transform transform(T p, T q) {
        const R size = magnitude(p) + magnitude(q);
        const bool vanishes = MAY_VANISH && size < TOO_SMALL;
        trusted &= !vanishes | (size == 0);
        if constexpr (ALGORITHM == Algorithm::QR) {
            // An error in the root scales both rows alike, which changes no solution.
            const R square = squared_modulus(p) + squared_modulus(q);
            const R shrink = vanishes ? 0 : estimate_inverse_root(square);
            const T cosine = vanishes ? T(1) : p * shrink, sine = q * shrink;
            return {conjugate(cosine), conjugate(sine), -sine, cosine, T(square * shrink)};
        } else {
            const bool swap = magnitude(q) > magnitude(p);
            const T pivot = swap ? q : p, multiplier = -(swap ? p : q) * quick_reciprocal(vanishes ? T(1) : pivot);
            return {T(swap ? 0 : 1), T(swap ? 1 : 0), swap ? T(1) : multiplier, swap ? multiplier : T(1), pivot};
        }
    }

    template <Column COLUMN> static DEVICE void apply(const Transform& t, Working<T>& x, Working<T>& y) {
        UNROLL for (int k = 0; k < COLUMNS; k++) {
            const T a = x.at[k], b = y.at[k];
            if (x.has(k) && y.has(k)) {
                x.at[k] = multiply_add(t.xx, a, t.xy * b), y.at[k] = multiply_add(t.yx, a, t.yy * b);
            } else if (x.has(k)) {
                x.at[k] = t.xx * a, y.at[k] = t.yx * a;
            } else if (y.has(k)) {
                x.at[k] = t.xy * b, y.at[k] = t.yy * b;
            }
        }
        x.at[COLUMN] = t.pivot, y.at[COLUMN] = T(0);
        x.pattern |= y.pattern;
        y.pattern = x.pattern & ~(1 << COLUMN);
    }
};
