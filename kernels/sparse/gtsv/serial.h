// The textbook eliminations, by one thread, for the systems that the partitioned solver declines.
#pragma once
#include "sparse/gtsv/systems.h"

template <class T, Algorithm ALGORITHM> struct Serial {
    // Pivot rows are not stored: each chunk of them is computed again on the way back, from a checkpoint.
    static constexpr int CHUNK = 8;

    // What is left of the rows above unknown i: here x[i] + next x[i + 1] = rhs.
    struct Carried {
        T here, next, rhs;
    };
    struct PivotRow {
        T here, next, beyond, rhs;
    };

    System<T> system;
    // False for Thomas, which is LU without them.
    bool exchanges;
    Vector<Carried> checkpoints;

    // Solves the system in place, and gives its `info`.
    DEVICE i32 solve() const {
        const i64 last_chunk = (system.m - 1) / CHUNK;
        const Row<T> top = system.row(0);
        const Carried start{top.diagonal, top.upper, top.rhs};
        Carried carried = start;
        T next = T(0), beyond = T(0);
        i64 zero_pivot = 0;

        ROLLED for (i64 turn = -last_chunk; turn <= last_chunk; turn++) {
            const i64 chunk = turn < 0 ? last_chunk + turn : last_chunk - turn, first = chunk * CHUNK;
            if (turn > 0) carried = chunk > 0 ? checkpoints[chunk - 1] : start;
            Row<T> rows[CHUNK];
            PivotRow pivots[CHUNK];
            UNROLL for (int i = 0; i < CHUNK; i++) rows[i] = system.row(first + i + 1);
            UNROLL for (int i = 0; i < CHUNK; i++) pivots[i] = eliminate(carried, rows[i]);
            if (turn < 0) {
                checkpoints[chunk] = carried;
                continue;
            }
            // Each unknown is stored a step late, because the chunk above still needs the right side in its place.
            UNROLL for (int i = CHUNK - 1; i >= 0; i--) {
                const PivotRow& row = pivots[i];
                if (first + i + 1 < system.m) system.x[first + i + 1] = next;
                if (row.here == T(0)) zero_pivot = first + i + 1;
                const T here = quotient(row.rhs - row.next * next - row.beyond * beyond, row.here);
                beyond = next, next = here;
            }
        }
        system.x[0] = next;
        // An infinity or NaN anywhere has spread to the first unknown.
        return zero_pivot > 0 ? failure_at(zero_pivot) : is_finite(next) ? 0 : failure_at(system.m + 1);
    }

    // Removes one unknown from the carried row and the one below it.
    DEVICE PivotRow eliminate(Carried& carried, Row<T> below) const {
        PivotRow pivot{carried.here, carried.next, T(0), carried.rhs};
        PivotRow other{below.lower, below.diagonal, below.upper, below.rhs};
        if constexpr (ALGORITHM == Algorithm::QR) {
            const Real<T> scale = normaliser<T>(larger(level(pivot.here), level(other.here)));
            const T p = pivot.here * scale, q = other.here * scale;
            const Real<T> square = squared_modulus(p) + squared_modulus(q);
            if (square != 0) {
                const Real<T> shrink = estimate_inverse_root(square);
                const T cosine = p * shrink, sine = q * shrink;
                const PivotRow above = pivot;
                pivot = combined(conjugate(cosine), above, conjugate(sine), other);
                other = combined(-sine, above, cosine, other);
            }
        } else {
            if (exchanges && magnitude(other.here) > magnitude(pivot.here)) {
                const PivotRow above = pivot;
                pivot = other, other = above;
            }
            other = combined(-quotient(other.here, pivot.here), pivot, T(1), other);
        }
        carried = {other.next, other.beyond, other.rhs};
        return pivot;
    }

    static DEVICE PivotRow combined(T a, const PivotRow& x, T b, const PivotRow& y) {
        return {multiply_add(a, x.here, b * y.here), multiply_add(a, x.next, b * y.next),
                multiply_add(a, x.beyond, b * y.beyond), multiply_add(a, x.rhs, b * y.rhs)};
    }
};
