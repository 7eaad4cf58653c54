// What check_numerics looks for. The twin of `numerics/findings.rs`.
#pragma once
#include "common/half.h"
#include "common/wave.h"

constexpr u32 HAS_NAN = 1, HAS_INFINITY = 2, HAS_SUBNORMAL = 4, HAS_ZERO = 8;
constexpr int FINDING_BITS = 4;

// A real number's bits without its sign, which sort as its size does.
template <class Word, int FRACTION_BITS, int ALL_BITS> struct Magnitude {
    static constexpr Word ALL_ONES = ~Word(0) >> (8 * sizeof(Word) - ALL_BITS + 1);
    static constexpr Word LEAST_NORMAL = Word(1) << FRACTION_BITS, INFINITE = ALL_ONES - LEAST_NORMAL + 1;
    Word bits;

    DEVICE explicit Magnitude(Word number) : bits(number & ALL_ONES) {}
    DEVICE bool is_normal() const { return bits - LEAST_NORMAL < INFINITE - LEAST_NORMAL; }
    DEVICE u32 findings() const {
        if (bits < LEAST_NORMAL) return bits == 0 ? HAS_ZERO : HAS_SUBNORMAL;
        return bits < INFINITE ? 0 : bits == INFINITE ? HAS_INFINITY : HAS_NAN;
    }
};

DEVICE auto magnitude(Half x) { return Magnitude<u32, 10, 16>(x.bits); }
DEVICE auto magnitude(float x) { return Magnitude<u32, 23, 32>(bit_cast<u32>(x)); }
DEVICE auto magnitude(double x) { return Magnitude<u64, 52, 64>(bit_cast<u64>(x)); }

template <class R> DEVICE bool is_normal(R x) { return magnitude(x).is_normal(); }
template <class R> DEVICE bool is_normal(Complex<R> z) { return is_normal(z.re) && is_normal(z.im); }

template <class R> DEVICE u32 findings_of(R x) { return magnitude(x).findings(); }
template <class R> DEVICE u32 findings_of(Complex<R> z) {
    const u32 re = findings_of(z.re), im = findings_of(z.im);
    return ((re | im) & ~HAS_ZERO) | (re & im);
}

template <class T, int LENGTH> DEVICE u32 findings_in(const T (&numbers)[LENGTH]) {
    // Nearly always, one comparison a number shows that there is nothing to find.
    int normal = 1;
    UNROLL for (const T& number : numbers) normal &= is_normal(number);
    if (normal) return 0;
    u32 findings = 0;
    UNROLL for (const T& number : numbers) findings |= findings_of(number);
    return findings;
}

// Adds each lane's findings to `all`. The whole wave must call this together.
DEVICE void add_findings(u32* all, u32 findings) {
    if (!wave_any(findings != 0)) return;
    for (int lanes = WAVE / 2; lanes > 0; lanes /= 2) findings |= from_lane_xor(findings, lanes);
    // A deliberate race: a stale read only costs an atomic, and without it every wave with a zero would queue here.
    if (wave_lane() == 0 && (findings & ~*all)) atomicOr(all, findings);
}
