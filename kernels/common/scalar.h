// Real and complex numbers behind one set of names, so that one template serves every precision.
#pragma once
#include "common/platform.h"

// Aligned as one component, like the complex types of C and Rust: a caller's array need be no better aligned.
template <class R> struct Complex {
    R re, im;

    Complex() = default;
    DEVICE constexpr Complex(R re, R im = 0) : re(re), im(im) {}
    template <class Other> DEVICE constexpr explicit Complex(Complex<Other> z) : re(R(z.re)), im(R(z.im)) {}

    friend DEVICE Complex operator-(Complex z) { return {-z.re, -z.im}; }
    friend DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend DEVICE Complex operator*(Complex a, Complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    friend DEVICE Complex operator*(Complex z, R scale) { return {z.re * scale, z.im * scale}; }
    friend DEVICE Complex operator*(R scale, Complex z) { return z * scale; }
    friend DEVICE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend DEVICE bool operator!=(Complex a, Complex b) { return !(a == b); }
    template <class Other> DEVICE Complex& operator+=(Other other) { return *this = *this + other; }
    template <class Other> DEVICE Complex& operator-=(Other other) { return *this = *this - other; }
    template <class Other> DEVICE Complex& operator*=(Other other) { return *this = *this * other; }
};

template <class T> struct Parts {
    using Real = T;
    static constexpr bool COMPLEX = false;
};
template <class R> struct Parts<Complex<R>> {
    using Real = R;
    static constexpr bool COMPLEX = true;
};
template <class T> using Real = typename Parts<T>::Real;
template <class T> constexpr bool IS_COMPLEX = Parts<T>::COMPLEX;

template <class R> DEVICE R real_part(R x) { return x; }
template <class R> DEVICE R real_part(Complex<R> z) { return z.re; }
template <class R> DEVICE R conjugate(R x) { return x; }
template <class R> DEVICE Complex<R> conjugate(Complex<R> z) { return {z.re, -z.im}; }
template <class T> DEVICE T conjugate_if(bool wanted, T x) { return wanted ? conjugate(x) : x; }

// a b + c, fused.
DEVICE float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
DEVICE double multiply_add(double a, double b, double c) { return fma(a, b, c); }
template <class R> DEVICE Complex<R> multiply_add(Complex<R> a, Complex<R> b, Complex<R> c) {
    return {multiply_add(a.re, b.re, multiply_add(-a.im, b.im, c.re)),
            multiply_add(a.re, b.im, multiply_add(a.im, b.re, c.im))};
}

// 1 / sqrt(x) to at least 20 bits, for an x that is not subnormal.
#if ROC_PTX
DEVICE float estimate_inverse_root(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
DEVICE double estimate_inverse_root(double x) {
    asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
}
#elif ROC_GCN
DEVICE float estimate_inverse_root(float x) { return __builtin_amdgcn_rsqf(x); }
DEVICE double estimate_inverse_root(double x) { return __builtin_amdgcn_rsq(x); }
#else
template <class R> DEVICE R estimate_inverse_root(R x) { return R(1 / __builtin_sqrt(x)); }
#endif
