// One thread's share of a system: a few rows, which it reduces to a segment and later solves.
#pragma once
#include "sparse/gtsv/access.h"
#include "sparse/gtsv/segments.h"

// Scales each row by a power of two, to a largest entry of about 1, and watches for that doing harm.
//
// Neighbouring rows share two columns. If their entries there are alike before scaling and unlike after it, then it
// was a column that was out of scale, and scaling would make pivoting neglect the rows that cross it.
template <class T> struct Equilibrator {
    static constexpr i32 MOST_HARM = 5 * OCTAVE<T>;

    // The levels of the previous row: of its two entries in the shared columns, and of all three.
    i32 shared = 0, whole = 0;
    i32 harm = 0;

    // `continues` says whether both this row and the previous one exist.
    DEVICE Row<T> scaled(const Row<T>& row, bool continues) {
        const i32 diagonal = level(row.diagonal);
        const i32 left = larger(level(row.lower), diagonal), right = larger(diagonal, level(row.upper));
        const i32 largest = larger(left, right);
        const i32 before = shared - left, after = (shared - whole) - (left - largest);
        if (continues) harm = larger(harm, larger(after, -after) - larger(before, -before));
        shared = right, whole = largest;
        const Real<T> scale = normaliser<T>(largest);
        return {row.lower * scale, row.diagonal * scale, row.upper * scale, row.rhs * scale};
    }
};

// LENGTH rows, padded with the identity past the system's end.
//
// Speed follows the number of rows that a multiprocessor holds. Registers take HELD of them, first as loaded and
// then as pivot rows; the earlier pivot rows of a longer leaf are parked in shared memory.
template <class T, int LENGTH, int HELD, class Access> struct Leaf {
    static constexpr int PARKED = LENGTH > HELD ? LENGTH - HELD - 2 : 0;
    // Odd, so that the threads' rows lie in different banks.
    static constexpr int SHARED_ELEMENTS = PARKED > 0 ? PARKED * 5 | 1 : Access::SHARED_ELEMENTS;
    static constexpr int REFILL = HELD / 2;

    // From this leaf's first row on.
    System<T> system;
    bool topmost;
    T* own_shared;
    T lower[LENGTH], diagonal[LENGTH], upper[LENGTH], x[LENGTH];
    Equation<T> held[LENGTH - 1];

    // With KEEP, the pivot rows are kept for `solve`.
    template <bool KEEP, class Eliminator> DEVICE Segment<T> reduce(Eliminator eliminator) {
        const bool continues = !topmost && rows() > 0;
        Row<T> previous{};
        if (continues) previous = {system.lower[-1], system.diagonal[-1], system.upper[-1], T(0)};
        request<0, HELD>();
        Access::receive(lower, own_shared), Access::receive(diagonal, own_shared);
        Access::receive(upper, own_shared), Access::receive(x, own_shared);
        if (topmost) lower[0] = T(0);

        Equilibrator<T> equilibrator;
        equilibrator.scaled(previous, false);
        const Row<T> top = equilibrator.scaled(row(0), continues), second = equilibrator.scaled(row(1), 1 < rows());
        Segment<T> segment{{{top.lower, top.diagonal}, {top.upper, T(0)}, top.rhs},
                           {{T(0), second.lower}, {second.diagonal, second.upper}, second.rhs}};
        static_for<0, LENGTH / REFILL>([&](auto group) {
            constexpr int FROM = decltype(group)::value * REFILL;
            if constexpr (FROM > 0 && FROM + REFILL < LENGTH) request<FROM + REFILL, FROM + HELD>();
            if (FROM + REFILL == LENGTH && rows() == LENGTH) upper[LENGTH - 1] = T(0);
            UNROLL for (int i = larger(FROM, 2); i < FROM + REFILL; i++) {
                const Equation<T> pivot_row = eliminator.append(segment, equilibrator.scaled(row(i), i < rows()));
                if (KEEP) (i - 1 <= PARKED ? parked(i - 1) : held[i - 1]) = pivot_row;
            }
        });
        eliminator.trusted &= equilibrator.harm <= Equilibrator<T>::MOST_HARM;
        return eliminator.marked(segment);
    }

    // Finds the inner unknowns and stores the rows' solution, if `wanted`. Tells whether it is finite.
    DEVICE bool solve(Cut<T> top, Cut<T> bottom, bool wanted) {
        x[0] = top.below, x[LENGTH - 1] = bottom.above;
        UNROLL for (int i = LENGTH - 2; i > 0; i--) {
            x[i] = (i <= PARKED ? parked(i) : held[i]).remainder(top, bottom);
            bottom = {x[i], bottom.above};
        }
        Access::store(system.x, wanted ? rows() : 0, x, own_shared);
        // Every other unknown went into this one.
        return is_finite(x[1]);
    }

  private:
    // The rows that exist, counting one past the leaf.
    DEVICE int rows() const { return int(smaller<i64>(system.m, LENGTH + 1)); }
    DEVICE Row<T> row(int i) const { return {lower[i], diagonal[i], upper[i], x[i]}; }
    DEVICE Equation<T>& parked(int i) const { return reinterpret_cast<Equation<T>*>(own_shared)[i - 1]; }

    // The branch spares most leaves the padding, and keeps the compiler from moving the loads.
    template <int FROM, int TO> DEVICE void request() {
        if (Access::ACROSS_SYSTEMS && rows() >= LENGTH) request<FROM, TO>(LENGTH, LENGTH);
        else request<FROM, TO>(rows(), rows() - 1);
    }

    template <int FROM, int TO> DEVICE void request(int present, int present_above) {
        const auto part = [&](int from, int to) {
            UNROLL for (int i = from; i < to; i++) lower[i] = Access::request(system.lower, i, present, T(0));
            UNROLL for (int i = from; i < to; i++) diagonal[i] = Access::request(system.diagonal, i, present, T(1));
            UNROLL for (int i = from; i < to; i++) upper[i] = Access::request(system.upper, i, present_above, T(0));
            UNROLL for (int i = from; i < to; i++) x[i] = Access::request(system.x, i, present, T(0));
        };
        // Row by row lets the arithmetic start soonest, but neighbouring lines are best asked for together.
        constexpr int STEP = Access::ACROSS_SYSTEMS ? 1 : TO - FROM;
        UNROLL for (int from = FROM; from < TO; from += STEP) part(from, from + STEP);
    }
};
