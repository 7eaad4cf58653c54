// What the Cholesky kernels share: their arguments, and the rules for pivots.
#pragma once
#include "common/views.h"

// An integer for each member: 0, or the pivot that failed.
struct Info {
    void* address;
    bool wide;

    DEVICE bool has_failed(i64 member) const {
        return wide ? static_cast<const i64*>(address)[member] : static_cast<const i32*>(address)[member];
    }

    DEVICE void set(i64 member, int pivot) const {
        if (wide) static_cast<i64*>(address)[member] = pivot;
        else static_cast<i32*>(address)[member] = pivot;
    }
};

// Work on the lower triangle of each `a`, as `Problem` in rocsolver-rs describes it.
template <class T> struct Problem {
    Matrices<T> a, b;
    Info info;
    i64 count, nrhs;
    i32 n;
    bool conjugate_b;

    // B's order is no template parameter, since little time goes into reading it.
    DEVICE i64 b_step_down() const { return b.order == Order::COLUMN_MAJOR ? 1 : b.ld; }
    DEVICE i64 b_step_across() const { return b.order == Order::COLUMN_MAJOR ? b.ld : 1; }
};

// After a bad pivot the kernels carry on, since what follows it cannot reach what came before. The least one counts.
constexpr int NO_FAILURE = 0x7fffffff;

template <class R> DEVICE bool is_acceptable(R pivot) { return pivot > 0 && pivot - pivot == 0; }

// 1 / sqrt(pivot), all but correctly rounded, for any positive pivot. It is on the one chain that nothing can overlap,
// so it has no branch and no division.
template <class R> DEVICE R inverse_root(R pivot) {
    // A step towards 1 keeps subnormal numbers from the estimate, and from its square.
    constexpr R STEP = sizeof(R) == sizeof(float) ? 0x1p16 : 0x1p128;
    const bool small = pivot < 1;
    const R scaled = pivot * (small ? STEP * STEP : 1 / (STEP * STEP));
    const R estimate = estimate_inverse_root(scaled);
    const R error = multiply_add(-scaled, estimate * estimate, R(1));
    const R root = estimate * (small ? STEP : 1 / STEP);
    const R series = sizeof(R) == sizeof(float) ? R(0.5) : multiply_add(error, R(0.375), R(0.5));
    return multiply_add(root * error, series, root);
}

// What the factor's diagonal holds: the pivot's root, or the pivot itself if it was rejected.
template <class R> DEVICE R diagonal_entry(R pivot, R inverse) {
    const R root = pivot * inverse;
    return is_acceptable(pivot) ? multiply_add(multiply_add(-root, root, pivot), inverse * R(0.5), root) : pivot;
}

// pivot - |entry|², rounded as the update of the whole column rounds it.
template <class T> DEVICE Real<T> less_square(Real<T> pivot, T entry) {
    return real_part(multiply_add(entry, -conjugate(entry), T(pivot)));
}
