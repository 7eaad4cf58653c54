// Flags by which one wave waits for another.
#pragma once
#include "common/platform.h"

enum class Scope { BLOCK, GPU };

#if ROC_GCN
template <Scope SCOPE>
constexpr int HIP_SCOPE = SCOPE == Scope::BLOCK ? __HIP_MEMORY_SCOPE_WORKGROUP : __HIP_MEMORY_SCOPE_AGENT;
#endif

// Every spin-wait calls this. Without the sleep, waves that poll can starve the one they wait for.
// A wave that polls global memory may pass 0, since each load stalls it for long enough.
DEVICE void pause(u32 nanoseconds) {
#if ROC_PTX
    if (nanoseconds > 0) __nanosleep(nanoseconds);
#elif ROC_NVIDIA
    __nanosleep(nanoseconds);
#else
    __builtin_amdgcn_s_sleep(1);
#endif
}

// Reads a flag, and makes visible what its writer wrote before `store_release`.
// Within a block both are exchanges on NVIDIA, the only flags that racecheck knows: let one lane make the call.
template <Scope SCOPE> DEVICE i32 load_acquire(const i32* flag) {
#if ROC_PTX
    i32 value;
    if constexpr (SCOPE == Scope::BLOCK)
        asm volatile("atom.acquire.cta.or.b32 %0, [%1], 0;" : "=r"(value) : "l"(flag) : "memory");
    else asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    return value;
#elif ROC_GCN
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, HIP_SCOPE<SCOPE>);
#else
    return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
#endif
}

template <Scope SCOPE> DEVICE void store_release(i32* flag, i32 value) {
#if ROC_PTX
    if constexpr (SCOPE == Scope::BLOCK)
        asm volatile("{ .reg .b32 old; atom.release.cta.exch.b32 old, [%0], %1; }" : : "l"(flag), "r"(value) : "memory");
    else asm volatile("st.release.gpu.s32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
#elif ROC_GCN
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, HIP_SCOPE<SCOPE>);
#else
    __atomic_store_n(flag, value, __ATOMIC_RELEASE);
#endif
}

// Reads a word that another block may be writing. It orders nothing else, so the word must be the whole message.
template <class Word> DEVICE Word load_relaxed(const Word* place) {
#if ROC_PTX
    Word word;
    if constexpr (sizeof(Word) == 4) asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(word) : "l"(place));
    else asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(word) : "l"(place));
    return word;
#elif ROC_GCN
    return __hip_atomic_load(place, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#else
    return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

template <class Word> DEVICE void store_relaxed(Word* place, Word word) {
#if ROC_PTX
    if constexpr (sizeof(Word) == 4) asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" : : "l"(place), "r"(word));
    else asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" : : "l"(place), "l"(word));
#elif ROC_GCN
    __hip_atomic_store(place, word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#else
    __atomic_store_n(place, word, __ATOMIC_RELAXED);
#endif
}
