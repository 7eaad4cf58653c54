// The operands of a tridiagonal solve.
#pragma once
#include "common/magnitude.h"
#include "common/views.h"

enum class Algorithm { LU, QR };

// lower x[i - 1] + diagonal x[i] + upper x[i + 1] = rhs
template <class T> struct Row {
    T lower, diagonal, upper, rhs;
};

template <class T> struct System {
    Vector<const T> lower, diagonal, upper;
    Vector<T> x;
    i64 m;

    // Rows past the end are those of the identity, with a solution of zero.
    DEVICE Row<T> row(i64 i) const {
        if (i >= m) return {T(0), T(1), T(0), T(0)};
        return {i > 0 ? lower[i] : T(0), diagonal[i], i + 1 < m ? upper[i] : T(0), x[i]};
    }
};

// The host has moved each origin to element 0, also where the increment is negative.
template <class T> struct Systems {
    Vectors<const T> lower, diagonal, upper;
    Vectors<T> x;
    i64 m, count;

    // A system's rows from `first` on.
    DEVICE System<T> member(i64 index, i64 first = 0) const {
        const auto tail = [&](auto& vectors) { return vectors.origin.member(index) + first * vectors.increment; };
        return {{tail(lower), lower.increment}, {tail(diagonal), diagonal.increment}, {tail(upper), upper.increment},
                {tail(x), x.increment}, m - first};
    }
};

// What `info` holds for a failure at this pivot, from 1. A solution that is not finite counts as pivot m + 1.
DEVICE i32 failure_at(i64 pivot) { return i32(smaller<i64>(pivot, 0x7fffffff)); }
