// Exchanges among the lanes of a wave. Every lane of the wave must make each call together.
#pragma once
#include "common/scalar.h"

constexpr int WAVE = ROC_WAVE;

DEVICE int wave_lane() { return threadIdx.x % WAVE; }

#if ROC_NVIDIA
constexpr u32 ALL_LANES = ~0u;

// The value held by `lane` of this thread's group of `width` lanes.
template <class T> DEVICE T from_lane(T value, int lane, int width = WAVE) {
    return __shfl_sync(ALL_LANES, value, lane, width);
}
template <class T> DEVICE T from_lane_xor(T value, int bits) { return __shfl_xor_sync(ALL_LANES, value, bits); }
DEVICE u64 wave_ballot(bool vote) { return __ballot_sync(ALL_LANES, vote); }
DEVICE bool wave_any(bool vote) { return __any_sync(ALL_LANES, vote); }
// Makes each lane's earlier writes visible to the other lanes.
DEVICE void wave_sync() { __syncwarp(); }
#else
template <class T> DEVICE T from_lane(T value, int lane, int width = WAVE) { return __shfl(value, lane, width); }
template <class T> DEVICE T from_lane_xor(T value, int bits) { return __shfl_xor(value, bits); }
DEVICE u64 wave_ballot(bool vote) { return __ballot(vote); }
DEVICE bool wave_any(bool vote) { return __any(vote); }
DEVICE void wave_sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif

template <class R> DEVICE Complex<R> from_lane(Complex<R> z, int lane, int width = WAVE) {
    return {from_lane(z.re, lane, width), from_lane(z.im, lane, width)};
}
template <class R> DEVICE Complex<R> from_lane_xor(Complex<R> z, int bits) {
    return {from_lane_xor(z.re, bits), from_lane_xor(z.im, bits)};
}
