// What every kernel stands on. Run-time compilers have no standard headers, so the few pieces needed are here.
//
// The host defines ROC_NVIDIA or ROC_AMD, ROC_WAVE (32 or 64) and ROC_F64_MATRIX (0 or 1). Assembly is guarded by
// ROC_PTX or ROC_GCN instead, and always has a portable twin, which is what the emulator runs.
#pragma once

#if defined(__CUDA_ARCH__)
#define ROC_PTX 1
#elif defined(__AMDGCN__)
#define ROC_GCN 1
#endif

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define PRAGMA(words) _Pragma(#words)
#define UNROLL_BY(factor) PRAGMA(unroll factor)

using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

template <bool CONDITION, class Yes, class No> struct Choose { using Type = Yes; };
template <class Yes, class No> struct Choose<false, Yes, No> { using Type = No; };
template <bool CONDITION, class Yes, class No> using Conditional = typename Choose<CONDITION, Yes, No>::Type;

template <class N> DEVICE constexpr N smaller(N a, N b) { return b < a ? b : a; }
template <class N> DEVICE constexpr N larger(N a, N b) { return a < b ? b : a; }
template <class N> DEVICE constexpr N divide_up(N a, N b) { return (a + b - 1) / b; }

template <class To, class From> DEVICE To bit_cast(From value) {
    static_assert(sizeof(To) == sizeof(From));
    To result;
    memcpy(&result, &value, sizeof(To));
    return result;
}

template <int I> struct Index { static constexpr int value = I; };

// A loop whose index is a constant. Triangular nests that take minutes to compile under UNROLL take seconds like this.
template <int FIRST, int END, class Body> DEVICE void static_for(Body body) {
    if constexpr (FIRST < END) {
        body(Index<FIRST>{});
        static_for<FIRST + 1, END>(body);
    }
}

// The shared memory whose size the launch gave. It is the only way past 48 KiB on NVIDIA.
template <class Layout> DEVICE Layout* dynamic_shared() {
#if ROC_PTX || ROC_GCN
    extern __shared__ __attribute__((aligned(16))) char dynamic_bytes[];
#endif
    return reinterpret_cast<Layout*>(dynamic_bytes);
}

// Tells the compiler that a pointer read from memory is not to shared memory, which makes its accesses cheaper.
template <class T> DEVICE T* in_global_memory(T* pointer) {
#if ROC_PTX
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}

// AMD's second bound counts something else, and its register file is large enough to go without.
#if ROC_NVIDIA
#define LAUNCH_BOUNDS(threads, resident) __launch_bounds__(threads, resident)
#else
#define LAUNCH_BOUNDS(threads, resident) __launch_bounds__(threads)
#endif

// A kernel is a class template, which the host instantiates through this macro. It has:
//   Arguments              the twin of a `#[repr(C)]` struct
//   THREADS, RESIDENT      the most threads in a block; the blocks wanted on a multiprocessor (the register budget)
//   run(arguments, block)  `block` replaces blockIdx and gridDim: a grid that is too large takes several launches
#define ENTRY(name, argument_bytes, ...)                                                                        \
    using Entry = __VA_ARGS__;                                                                                  \
    static_assert(sizeof(Entry::Arguments) == argument_bytes, "the host lays the arguments out differently");   \
    extern "C" __global__ void LAUNCH_BOUNDS(Entry::THREADS, Entry::RESIDENT)                                   \
        name(const Entry::Arguments arguments, const i64 first_block) {                                         \
        Entry::run(arguments, first_block + blockIdx.x);                                                        \
    }
