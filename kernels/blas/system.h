// A X = α B for a triangular A: the arguments of both kernels that solve it, and what they share.
#pragma once
#include "blas/chain.h"
#include "blas/operands.h"
#include "common/memory.h"

template <class T> struct System {
    Input<T> a;
    Matrices<T> b;
    Coefficient<T> alpha;
    Skip skip;
    i64 sides, count, strips_a_member;
    i32* chain;  // what jobs that wait for each other use
    i32 order;
    bool upper, unit;

    // An upper triangle is a lower one with its equations and unknowns in reverse.
    DEVICE Lattice<T> lower(i64 member) const {
        const auto stored = Lattice<T>::of(a.matrices, member);
        return upper ? stored.upside_down(order).mirrored(order) : stored;
    }

    DEVICE Lattice<T> unknowns(i64 member) const {
        const auto stored = Lattice<T>::of(b, member);
        return upper ? stored.upside_down(order) : stored;
    }

    // What stands for the division by an entry of the diagonal.
    DEVICE T inverse_of(const T& entry) const {
        if (unit) return T(1);
        if constexpr (IS_COMPLEX<T>) {
            // The square of the entry itself might leave the range.
            const Real<T> shrink = 1 / fmax(fabs(entry.re), fabs(entry.im));
            const T near_one = entry * shrink;
            return conjugate(near_one) * (shrink / (near_one.re * near_one.re + near_one.im * near_one.im));
        } else {
            return 1 / entry;
        }
    }
};
