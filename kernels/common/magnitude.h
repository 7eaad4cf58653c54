// Cheap measures of size, and reciprocals for values whose range is known.
#pragma once
#include "common/scalar.h"

DEVICE float magnitude(float x) { return fabsf(x); }
DEVICE double magnitude(double x) { return fabs(x); }
// Within a factor of √2 of the modulus; LAPACK pivots by it.
template <class R> DEVICE R magnitude(Complex<R> z) { return magnitude(z.re) + magnitude(z.im); }

template <class R> DEVICE R squared_modulus(R x) { return x * x; }
template <class R> DEVICE R squared_modulus(Complex<R> z) { return multiply_add(z.re, z.re, z.im * z.im); }

// A level is the leading bits of an absolute value, which are its binary logarithm in fixed point, plus a constant.
template <class T> constexpr i32 OCTAVE = sizeof(Real<T>) == 4 ? 1 << 23 : 1 << 20;
template <class T> constexpr i32 INFINITE_LEVEL = 0x7fffffff - (OCTAVE<T> - 1);

DEVICE i32 level(float x) { return bit_cast<i32>(x) & 0x7fffffff; }
DEVICE i32 level(double x) { return i32(bit_cast<i64>(x) >> 32) & 0x7fffffff; }
template <class R> DEVICE i32 level(Complex<R> z) { return larger(level(z.re), level(z.im)); }

template <class T> DEVICE bool is_finite(T x) { return level(x) < INFINITE_LEVEL<T>; }

// The power of two that brings a normal number of this level into [2, 4). It is 0 for infinity and NaN.
template <class T> DEVICE Real<T> normaliser(i32 level) {
    const i32 exponent = ~larger(level, OCTAVE<T>) & INFINITE_LEVEL<T>;
    if constexpr (sizeof(Real<T>) == 4) return bit_cast<float>(exponent);
    else return bit_cast<double>(i64(exponent) << 32);
}

// 1 / x to about an ulp, provided that both are normal numbers. It skips the range handling of a true division.
DEVICE float quick_reciprocal(float x) {
#if ROC_PTX
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return 1 / x;
#endif
}
DEVICE double quick_reciprocal(double x) {
#if ROC_PTX
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
#else
    return 1 / x;
#endif
}
// Here the square of the modulus must be normal too.
template <class R> DEVICE Complex<R> quick_reciprocal(Complex<R> z) {
    return conjugate(z) * quick_reciprocal(squared_modulus(z));
}

// A true division, over the whole range of the type.
template <class R> DEVICE R quotient(R x, R y) { return x / y; }
template <class R> DEVICE Complex<R> quotient(Complex<R> x, Complex<R> y) {
    const R scale = normaliser<R>(level(y));
    const Complex<R> divisor = y * scale, product = x * scale * conjugate(divisor);
    const R square = squared_modulus(divisor);
    return {product.re / square, product.im / square};
}
