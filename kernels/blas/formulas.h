// What axpy, scal and rotm do to one pair of elements. The twin of `update/formulas.rs`.
#pragma once
#include "common/half.h"
#include "common/views.h"

enum Kind { AXPY, SCALE, ROTATE };

constexpr int ROTATION_LENGTH = 5;

template <class T> struct UpdateArguments {
    // The host has moved their origins to element 0, also where the increment is negative.
    Vectors<T> x, y;
    i64 n, count;
    Coefficient<T> alpha;
    // The parameters of each member's rotation or, where this is null, those of `rotation` for all.
    Origin<const T> rotations;
    double rotation[ROTATION_LENGTH];
    // Neighbours in memory are in neighbouring members, so neighbouring threads take those.
    bool interleaved;
    // Set for a rehearsal.
    u32* findings;
};

template <class T, int KIND> struct Formula;

template <class T> struct Formula<T, AXPY> {
    static constexpr bool READS_X = true, WRITES_X = false;
    Working<T> alpha;

    static DEVICE Formula of(const UpdateArguments<T>& call, i64) { return {Working<T>(call.alpha.get())}; }
    DEVICE bool is_idle() const { return alpha == Working<T>(0); }
    DEVICE void apply(T& x, T& y) const { y = T(multiply_add(alpha, Working<T>(x), Working<T>(y))); }
};

template <class T> struct Formula<T, SCALE> {
    static constexpr bool READS_X = false, WRITES_X = false;
    Working<T> alpha;

    static DEVICE Formula of(const UpdateArguments<T>& call, i64) { return {Working<T>(call.alpha.get())}; }
    DEVICE bool is_idle() const { return alpha == Working<T>(1); }
    DEVICE void apply(T&, T& y) const { y = T(alpha * Working<T>(y)); }
};

template <class T> struct Formula<T, ROTATE> {
    static constexpr bool READS_X = true, WRITES_X = true;
    T flag, h11, h21, h12, h22;

    static DEVICE Formula of(const UpdateArguments<T>& call, i64 member) {
        if (!call.rotations.address) return from(call.rotation);
        return from(call.rotations.member(member));
    }
    template <class Number> static DEVICE Formula from(const Number* given) {
        return {T(given[0]), T(given[1]), T(given[2]), T(given[3]), T(given[4])};
    }

    DEVICE bool is_idle() const { return flag == -2; }
    DEVICE void apply(T& x, T& y) const {
        // A flag of 0 implies the diagonal, and a positive one or NaN the other two entries.
        const bool has_diagonal = flag != 0, has_others = flag <= 0;
        const T old_x = x;
        x = multiply_add(has_diagonal ? h11 : T(1), old_x, (has_others ? h12 : T(1)) * y);
        y = multiply_add(has_others ? h21 : T(-1), old_x, (has_diagonal ? h22 : T(1)) * y);
    }
};
