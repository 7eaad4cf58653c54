// What check_numerics looks for. The twin of `numerics/findings.rs`.
#pragma once
#include "common/half.h"
#include "common/wave.h"

constexpr u32 HAS_NAN = 1, HAS_INFINITY = 2, HAS_SUBNORMAL = 4, HAS_ZERO = 8;
constexpr int FINDING_BITS = 4;

template <int FRACTION_BITS, class Bits> DEVICE u32 findings_in_bits(Bits magnitude, Bits all_ones) {
    const Bits least_normal = Bits(1) << FRACTION_BITS, infinity = all_ones - least_normal + 1;
    // Nearly every number is ordinary, and one comparison says so.
    if (magnitude - least_normal < infinity - least_normal) return 0;
    if (magnitude < least_normal) return magnitude == 0 ? HAS_ZERO : HAS_SUBNORMAL;
    return magnitude == infinity ? HAS_INFINITY : HAS_NAN;
}

DEVICE u32 findings_in(Half x) { return findings_in_bits<10>(x.bits & 0x7fffu, 0x7fffu); }
DEVICE u32 findings_in(float x) { return findings_in_bits<23>(bit_cast<u32>(x) & ~0u >> 1, ~0u >> 1); }
DEVICE u32 findings_in(double x) { return findings_in_bits<52>(bit_cast<u64>(x) & ~0ull >> 1, ~0ull >> 1); }
template <class R> DEVICE u32 findings_in(Complex<R> z) {
    const u32 re = findings_in(z.re), im = findings_in(z.im);
    return ((re | im) & ~HAS_ZERO) | (re & im);
}

// Adds each lane's findings to `all`. The whole wave must call this together.
DEVICE void add_findings(u32* all, u32 findings) {
    if (!wave_any(findings != 0)) return;
    for (int lanes = WAVE / 2; lanes > 0; lanes /= 2) findings |= from_lane_xor(findings, lanes);
    // A deliberate race: a stale read only costs an atomic, and without it every wave with a zero would queue here.
    if (wave_lane() == 0 && (findings & ~*all)) atomicOr(all, findings);
}
