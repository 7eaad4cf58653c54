// Ways to have memory on its way before it is needed.
#pragma once
#include "common/wave.h"

// Starts a copy from global to shared memory that needs no register. `finish_copies` ends it.
template <class T> DEVICE void start_copy(T* shared, const T* global) {
#if __CUDA_ARCH__ >= 800
    static_assert(alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= 16);
    const u32 place = u32(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" : : "r"(place), "l"(global), "n"(sizeof(T)));
#else
    *shared = *global;
#endif
}

// Waits for this thread's copies. Other threads see them after a `wave_sync` or a barrier.
DEVICE void finish_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

// Asks for the line of global memory at `address` to be brought into the L2 cache.
DEVICE void prefetch(const void* address) {
#if ROC_PTX
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}
