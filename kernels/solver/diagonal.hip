// The little jobs that touch only the diagonal of each matrix. A group of lanes takes a member.
#include "common/wave.h"
#include "solver/problem.h"

template <class T> struct Diagonals {
    static constexpr int THREADS = 128, RESIDENT = 1;

    enum class Job : i32 { SET_ONES, FIND_ZERO, SUM_LOGARITHMS };

    struct Arguments {
        Matrices<T> a;
        i64 n, count;
        Job job;
        union {
            Info info;
            Real<T>* sums;
        };
        u32 lanes;  // in a group: a power of two, within a wave
    };

    static DEVICE void run(const Arguments& arguments, i64 block) {
        const u32 lanes = arguments.lanes, lane = threadIdx.x % lanes;
        const i64 member = block * (THREADS / lanes) + threadIdx.x / lanes;
        const bool exists = member < arguments.count, reports = exists && lane == 0;

        auto for_each_entry = [&](auto visit) {
            if (!exists || arguments.n == 0) return;
            const Vector<T> diagonal{arguments.a.origin.member(member), arguments.a.ld + 1};
            UNROLL_BY(4) for (i64 index = lane; index < arguments.n; index += lanes) visit(diagonal[index], index);
        };

        if (arguments.job == Job::SET_ONES) {
            for_each_entry([](T& entry, i64) { entry = T(1); });
        } else if (arguments.job == Job::FIND_ZERO) {
            int first = NO_FAILURE;
            for_each_entry([&](T entry, i64 index) { first = entry == T(0) ? smaller(first, int(index)) : first; });
            for (u32 bit = 1; bit < lanes; bit *= 2) first = smaller(first, from_lane_xor(first, bit));
            if (reports) arguments.info.set(member, first == NO_FAILURE ? 0 : first + 1);
        } else {
            double sum = 0;
            for_each_entry([&](T entry, i64) { sum += log(modulus(entry)); });
            for (u32 bit = 1; bit < lanes; bit *= 2) sum += from_lane_xor(sum, bit);
            if (reports) arguments.sums[member] = Real<T>(2 * sum);
        }
    }

    static DEVICE double modulus(T entry) {
        if constexpr (IS_COMPLEX<T>) return hypot(double(entry.re), double(entry.im));
        else return fabs(double(entry));
    }
};
