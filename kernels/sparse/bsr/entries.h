// Dividing by the entries of a block-sparse problem.
#pragma once
#include "common/memory.h"

// Division by a pivot, prepared ahead so that it costs two multiplications. A zero pivot acts as one.
template <class T> struct Divisor {
    using R = Real<T>;
    static constexpr bool SINGLE = sizeof(R) == 4;
    // Beyond this, or its inverse, a reciprocal could overflow or lose digits, so both sides are shifted first.
    static constexpr R EXTREME = SINGLE ? 0x1p100 : 0x1p960, SHIFT = SINGLE ? 0x1p32 : 0x1p64;

    T reciprocal;
    R shift;

    DEVICE static Divisor of(T pivot) {
        if (pivot == T(0)) pivot = T(1);
        const R size = size_of(pivot), shift = size > EXTREME ? 1 / SHIFT : size < 1 / EXTREME ? SHIFT : 1;
        return {inverse(pivot * shift), shift};
    }

    DEVICE T divide(T value) const { return value * shift * reciprocal; }

    // The divisor that another lane of the wave holds.
    DEVICE Divisor of_lane(int lane) const { return {from_lane(reciprocal, lane), from_lane(shift, lane)}; }

private:
    DEVICE static R size_of(R x) { return x < 0 ? -x : x; }
    DEVICE static R size_of(Complex<R> z) { return larger(size_of(z.re), size_of(z.im)); }

    DEVICE static R inverse(R x) { return 1 / x; }
    DEVICE static Complex<R> inverse(Complex<R> z) {
        const R scale = 1 / size_of(z);
        const Complex<R> unit = z * scale;
        return conjugate(unit) * (scale / (unit.re * unit.re + unit.im * unit.im));
    }
};
