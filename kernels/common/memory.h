// Ways to have memory on its way before it is needed.
#pragma once
#include "common/wave.h"

// Starts a copy from global to shared memory that needs no register. `finish_copies` ends it.
// In a row of copies, `wanted` is much cheaper than an `if` around each.
template <class T> DEVICE void start_copy(T* shared, const T* global, bool wanted = true) {
#if __CUDA_ARCH__ >= 800
    static_assert(alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= 16);
    const u32 place = u32(__cvta_generic_to_shared(shared));
    asm volatile("{ .reg .pred wanted; setp.ne.u32 wanted, %3, 0; @wanted cp.async.ca.shared.global [%0], [%1], %2; }"
                 :
                 : "r"(place), "l"(global), "n"(sizeof(T)), "r"(u32(wanted)));
#else
    if (wanted) *shared = *global;
#endif
}

template <class R> DEVICE void start_copy(Complex<R>* shared, const Complex<R>* global) {
    start_copy(&shared->re, &global->re);
    start_copy(&shared->im, &global->im);
}

// Waits for this thread's copies. Other threads see them after a `wave_sync` or a barrier.
DEVICE void finish_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

// Stores a real number that will not be read again, so that it is first to leave the L2 cache.
template <class R> DEVICE void store_streaming(R* global, R value) {
#if ROC_PTX
    __stcs(global, value);
#else
    *global = value;
#endif
}

// Asks for the line of global memory at `address` to be brought into the L2 cache.
DEVICE void prefetch(const void* address) {
#if ROC_PTX
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

// Starts a copy of BYTES bytes, aligned to that, of which only the first `wanted` are read. The rest become zero.
template <int BYTES> DEVICE void start_padded_copy(void* shared, const void* global, int wanted) {
#if __CUDA_ARCH__ >= 800
    const u32 place = u32(__cvta_generic_to_shared(shared));
    if constexpr (BYTES == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(place), "l"(global), "r"(wanted)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                     :
                     : "r"(place), "l"(global), "n"(BYTES), "r"(wanted)
                     : "memory");
#else
    struct __attribute__((may_alias, aligned(BYTES))) Words {
        u32 word[BYTES / sizeof(u32)];
    };
    const Words* from = static_cast<const Words*>(global);
    Words words = {};
    if (wanted == BYTES) words = *from;
    else UNROLL for (u32 i = 0; i < BYTES / sizeof(u32); i++)
        if (i * sizeof(u32) < u32(wanted)) words.word[i] = from->word[i];
    *static_cast<Words*>(shared) = words;
#endif
}

// Makes one group of the copies that this thread has started since the last.
DEVICE void close_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

// Like `finish_copies`, but the last GROUPS groups may go on.
template <int GROUPS> DEVICE void finish_copies_but() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" : : "n"(GROUPS) : "memory");
#endif
}
