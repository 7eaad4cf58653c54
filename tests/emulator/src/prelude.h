// What the vendors' compilers give a kernel, for the host's compiler. A standard header here would slow every build.

#define __device__
#define __host__
#define __global__ __attribute__((visibility("default")))
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// So a module's .bss section is the shared memory of the running block. The scheduler swaps it between blocks.
#define __shared__ static

namespace emulator {

using Word = unsigned long long;

// The next three types have twins in fiber.rs.
enum class Reason : unsigned { PAUSE, BARRIER, WAVE_SYNC, SHUFFLE, VOTE, MATRIX };
struct Offer {
    Word first, second;
};
struct Running {
    struct { unsigned x; } thread, block, block_size, grid_size;
    char* dynamic_bytes;
    const Offer* (*suspend)(Running*, Reason, unsigned line, Word first, Word second);
    const void* fiber;
};

__attribute__((section(".data"))) static Running running;

// Waits for the rest of the wave or block. Returns each lane's offer, or the outcome of a vote or barrier.
inline const Offer* meet(Reason reason, unsigned line, Word first = 0, Word second = 0) {
    return running.suspend(&running, reason, line, first, second);
}

inline int lane() { return running.thread.x % ROC_WAVE; }

template <class T> union Bits {
    Word word;
    T value;
};

template <class T> T shuffle(T value, int source, int width, unsigned line) {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "cards shuffle values of 4 or 8 bytes");
    Bits<T> bits{0};
    bits.value = value;
    bits.word = meet(Reason::SHUFFLE, line, bits.word)[(lane() & -width) | (source & (width - 1))].first;
    return bits.value;
}

template <class T, class Update> T update(T* place, Update next) {
    T old = *place;
    *place = next(old);
    return old;
}

}  // namespace emulator

#define threadIdx emulator::running.thread
#define blockIdx emulator::running.block
#define blockDim emulator::running.block_size
#define gridDim emulator::running.grid_size
#define dynamic_bytes emulator::running.dynamic_bytes
// Threads that meet must come from the same line of source.
#define CALLER unsigned line = __builtin_LINE()

inline int __syncthreads_count(int vote, CALLER) {
    return emulator::meet(emulator::Reason::BARRIER, line, vote != 0)->first;
}
inline int __syncthreads_or(int vote, CALLER) { return __syncthreads_count(vote, line) != 0; }
inline int __syncthreads_and(int vote, CALLER) { return __syncthreads_count(!vote, line) == 0; }
inline void __syncthreads(CALLER) { __syncthreads_count(0, line); }
inline void __threadfence() {}
inline void __threadfence_block() {}

#if ROC_NVIDIA
// Only full masks are emulated.
template <class T> T __shfl_sync(unsigned, T value, int lane, int width = ROC_WAVE, CALLER) {
    return emulator::shuffle(value, lane, width, line);
}
template <class T> T __shfl_xor_sync(unsigned, T value, int bits, CALLER) {
    return emulator::shuffle(value, emulator::lane() ^ bits, ROC_WAVE, line);
}
inline unsigned __ballot_sync(unsigned, int vote, CALLER) {
    return emulator::meet(emulator::Reason::VOTE, line, vote != 0)->first;
}
inline int __any_sync(unsigned mask, int vote, CALLER) { return __ballot_sync(mask, vote, line) != 0; }
inline int __all_sync(unsigned mask, int vote, CALLER) { return __ballot_sync(mask, !vote, line) == 0; }
inline void __syncwarp(unsigned = ~0u, CALLER) { emulator::meet(emulator::Reason::WAVE_SYNC, line); }
inline void __nanosleep(unsigned) { emulator::meet(emulator::Reason::PAUSE, 0); }

// c += a b for an 8×4 a and a 4×8 b, spread over the lanes as by PTX's mma.m8n8k4.row.col.f64: lane l holds
// a(l / 4, l % 4), b(l % 4, l / 4), and c(l / 4, 2 (l % 4)) with its right neighbour.
inline void emulated_mma_m8n8k4(double& c0, double& c1, double a, double b, CALLER) {
    using namespace emulator;
    struct Fragment { double a, b; };
    const Offer* offers = meet(Reason::MATRIX, line, __builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b));
    const Fragment* lanes = reinterpret_cast<const Fragment*>(offers);
    const int row = lane() / 4, column = 2 * (lane() % 4);
    for (int k = 0; k < 4; ++k) {
        c0 = __builtin_fma(lanes[4 * row + k].a, lanes[4 * column + k].b, c0);
        c1 = __builtin_fma(lanes[4 * row + k].a, lanes[4 * (column + 1) + k].b, c1);
    }
}
#else
template <class T> T __shfl(T value, int lane, int width = ROC_WAVE, CALLER) {
    return emulator::shuffle(value, lane, width, line);
}
template <class T> T __shfl_xor(T value, int bits, CALLER) {
    return emulator::shuffle(value, emulator::lane() ^ bits, ROC_WAVE, line);
}
inline emulator::Word __ballot(int vote, CALLER) {
    return emulator::meet(emulator::Reason::VOTE, line, vote != 0)->first;
}
inline int __any(int vote, CALLER) { return __ballot(vote, line) != 0; }
inline int __all(int vote, CALLER) { return __ballot(!vote, line) == 0; }
inline void __builtin_amdgcn_wave_barrier(CALLER) { emulator::meet(emulator::Reason::WAVE_SYNC, line); }
inline void __builtin_amdgcn_fence(int, const char*) {}
inline void __builtin_amdgcn_s_sleep(int) { emulator::meet(emulator::Reason::PAUSE, 0); }
#endif
#undef CALLER

// A launch runs on one host thread, so plain updates are atomic.
#define ATOMIC(name, result)                                                 \
    template <class T> T name(T* place, decltype(T()) value) {               \
        return emulator::update(place, [=](T old) { return result; });       \
    }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicSub, old - value)
ATOMIC(atomicExch, value)
ATOMIC(atomicMin, value < old ? value : old)
ATOMIC(atomicMax, value > old ? value : old)
ATOMIC(atomicAnd, old & value)
ATOMIC(atomicOr, old | value)
#undef ATOMIC
template <class T> T atomicCAS(T* place, decltype(T()) expected, decltype(T()) value) {
    return emulator::update(place, [=](T old) { return old == expected ? value : old; });
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(emulator::Word bits) { return __builtin_popcountll(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline int __ffsll(emulator::Word bits) { return __builtin_ffsll(bits); }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(emulator::Word bits) { return bits ? __builtin_clzll(bits) : 64; }
inline unsigned __umulhi(unsigned a, unsigned b) { return emulator::Word(a) * b >> 32; }
inline emulator::Word __umul64hi(emulator::Word a, emulator::Word b) { return (unsigned __int128)a * b >> 64; }
template <class T> T __ldg(const T* place) { return *place; }

extern "C" void* memcpy(void*, const void*, __SIZE_TYPE__);

// Each of C's functions for double, with its `f` twin and an overload for float. R stands for the real type.
#define MATH(result, name, parameters, arguments)                                                      \
    namespace math_double { using R = double; extern "C" result name parameters; }                     \
    namespace math_float {                                                                             \
    using R = float;                                                                                   \
    extern "C" result name##f parameters;                                                              \
    inline result name parameters { return name##f arguments; }                                        \
    }                                                                                                  \
    using math_double::name, math_float::name, math_float::name##f;
MATH(R, sqrt, (R x), (x))
MATH(R, fabs, (R x), (x))
MATH(R, log, (R x), (x))
MATH(R, fmax, (R x, R y), (x, y))
MATH(R, fmin, (R x, R y), (x, y))
MATH(R, hypot, (R x, R y), (x, y))
MATH(R, copysign, (R x, R y), (x, y))
MATH(R, fma, (R x, R y, R z), (x, y, z))
MATH(R, ldexp, (R x, int exponent), (x, exponent))
MATH(R, scalbn, (R x, int exponent), (x, exponent))
MATH(R, frexp, (R x, int* exponent), (x, exponent))
MATH(int, ilogb, (R x), (x))
#undef MATH
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
template <class R> R rsqrt(R x) { return 1 / sqrt(x); }
template <class R> bool isnan(R x) { return __builtin_isnan(x); }
template <class R> bool isinf(R x) { return __builtin_isinf(x); }
template <class R> bool isfinite(R x) { return __builtin_isfinite(x); }
