// Small kernels that test the launcher and the common headers, and faulty ones that the emulator must catch.
#include "common/flags.h"
#include "common/views.h"
#include "common/wave.h"

template <class T> struct Probe {
    struct Arguments {
        T* data;
        i64 length;
    };
    static constexpr int THREADS = 256, RESIDENT = 1;
};

// Adds its index to each element.
template <class T> struct Count : Probe<T> {
    static DEVICE void run(const typename Probe<T>::Arguments& arguments, i64 block) {
        const i64 index = block * blockDim.x + threadIdx.x;
        if (index < arguments.length) arguments.data[index] += T(index);
    }
};

// Replaces each element by the sum of its block's, through shuffles and both kinds of shared memory.
template <class T> struct Total : Probe<T> {
    static DEVICE void run(const typename Probe<T>::Arguments& arguments, i64 block) {
        __shared__ T of_wave[Probe<T>::THREADS / WAVE];
        T* total = dynamic_shared<T>();
        T& element = arguments.data[block * blockDim.x + threadIdx.x];
        T sum = element;
        for (int bit = 1; bit < WAVE; bit *= 2) sum += from_lane_xor(sum, bit);
        if (wave_lane() == 0) of_wave[threadIdx.x / WAVE] = sum;
        __syncthreads();
        if (threadIdx.x == 0) {
            *total = T(0);
            for (u32 wave = 0; wave < blockDim.x / WAVE; ++wave) *total += of_wave[wave];
        }
        __syncthreads();
        element = *total;
    }
};

// Each lane takes the element of the next lane in its group of eight, negated if any in the wave is negative.
template <class T> struct Rotate : Probe<T> {
    static DEVICE void run(const typename Probe<T>::Arguments& arguments, i64) {
        T& element = arguments.data[threadIdx.x];
        const T next = from_lane(element, (wave_lane() + 1) % 8, 8);
        element = wave_any(element < 0) ? -next : next;
    }
};

// Link i of a chain waits for link i - 1 and stores one more. The data is a ticket counter and then the links.
// Without tickets a block may wait for one that cannot start.
template <class, bool TICKETS> struct Chain : Probe<i32> {
    static DEVICE void run(const Arguments& arguments, i64 block) {
        if (threadIdx.x != 0) return;
        i32* links = arguments.data + 1;
        const i64 link = TICKETS ? atomicAdd(arguments.data, 1) : block;
        i32 previous = 0;
        __syncthreads();
        while (link > 0 && (previous = load_acquire<Scope::GPU>(&links[link - 1])) == 0) pause(20);
        store_release<Scope::GPU>(&links[link], previous + 1);
    }
};

enum Fault { READ_PAST, WRITE_BEFORE, SHARED_PAST, MISALIGNED, SPLIT_BARRIER, SPLIT_SHUFFLE, NO_BARRIER, UNSET_SHARED };

// Commits the fault that `length` names, on data with an element for each thread.
template <class T> struct Faulty : Probe<T> {
    static DEVICE void run(const typename Probe<T>::Arguments& arguments, i64) {
        struct alignas(16) Pair { T first, second; };
        __shared__ T shared[Probe<T>::THREADS];
        const int thread = threadIdx.x;
        T* data = arguments.data;
        switch (arguments.length) {
            case READ_PAST: data[thread] = data[thread + 1]; break;
            case WRITE_BEFORE: data[thread - 1] = 0; break;
            case SHARED_PAST: dynamic_shared<T>()[thread] = 0; break;
            case MISALIGNED: data[0] = reinterpret_cast<Pair*>(data + 1)->first; break;
            case SPLIT_BARRIER:
                if (thread < WAVE) __syncthreads();
                else __syncthreads();
                break;
            case SPLIT_SHUFFLE:
                if (thread % 2) data[thread] = from_lane(data[thread], 0);
                __syncthreads();
                break;
            case NO_BARRIER:
                shared[thread] = 1;
                data[thread] = shared[thread == 0 ? 0 : thread - 1];
                break;
            case UNSET_SHARED: data[thread] = shared[thread]; break;
        }
    }
};

// One f64 matrix instruction, which only NVIDIA has. The data is a (8×4), b (4×8) and c (8×8), each row by row.
template <class> struct Product : Probe<double> {
    static DEVICE void run(const Arguments& arguments, i64) {
        const int lane = wave_lane();
        double *a = arguments.data, *b = a + 32, *c = b + 32;
        multiply(c[2 * lane], c[2 * lane + 1], a[lane], b[lane % 4 * 8 + lane / 4]);
    }

    static DEVICE void multiply(double& c0, double& c1, double a, double b) {
#if ROC_PTX
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c0), "+d"(c1)
            : "d"(a), "d"(b));
#elif ROC_NVIDIA
        emulated_mma_m8n8k4(c0, c1, a, b);
#endif
    }
};
