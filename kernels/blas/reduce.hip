// dot and nrm2. Every sum is taken in double, and in an order that the sizes alone decide.
#include "common/views.h"
#include "common/wave.h"

enum Kind { DOT, CONJUGATED_DOT, NORM };

// Of a dot product, the real and imaginary parts. Of a norm, the squares of small, middling and large numbers.
struct Sums {
    static constexpr int PARTS = 3;
    double part[PARTS];
};

// Blue's method: numbers whose squares could underflow or overflow are scaled, and summed apart.
// The twin of `reduction/sums.rs`.
enum { SMALL, MIDDLING, LARGE };
constexpr double LEAST_MIDDLING = 0x1p-511, GREATEST_MIDDLING = 0x1p486, RAISE = 0x1p537, LOWER = 0x1p-538;
// A middling sum above this hides every small square, and one below it can be raised twice.
constexpr double HIDES_SMALL = 0x1p-600;

DEVICE void add_square(Sums& sums, float x) {
    sums.part[MIDDLING] = multiply_add(double(x), double(x), sums.part[MIDDLING]);
}
DEVICE void add_square(Sums& sums, double x) {
    const double size = x < 0 ? -x : x;
    if (size > GREATEST_MIDDLING) sums.part[LARGE] = multiply_add(x * LOWER, x * LOWER, sums.part[LARGE]);
    else if (size < LEAST_MIDDLING) sums.part[SMALL] = multiply_add(x * RAISE, x * RAISE, sums.part[SMALL]);
    else sums.part[MIDDLING] = multiply_add(x, x, sums.part[MIDDLING]);
}
template <class R> DEVICE void add_square(Sums& sums, Complex<R> z) {
    add_square(sums, z.re);
    add_square(sums, z.im);
}

DEVICE double norm_of(Sums sums) {
    const double small = sums.part[SMALL], middling = sums.part[MIDDLING], large = sums.part[LARGE];
    if (large > 0) return sqrt(large + middling * LOWER * LOWER) / LOWER;
    if (middling < HIDES_SMALL) return sqrt(small + middling * RAISE * RAISE) / RAISE;
    return sqrt(middling);
}

template <class R> DEVICE void add_product(Sums& sums, R x, R y) {
    sums.part[0] = multiply_add(double(x), double(y), sums.part[0]);
}
template <class R> DEVICE void add_product(Sums& sums, Complex<R> x, Complex<R> y) {
    using Wide = Complex<double>;
    const Wide sum = multiply_add(Wide(x), Wide(y), Wide(sums.part[0], sums.part[1]));
    sums.part[0] = sum.re, sums.part[1] = sum.im;
}

// The number or zero, with no branch.
template <class R> DEVICE R masked(bool kept, R x) {
    using Word = Conditional<sizeof(R) == sizeof(u32), u32, u64>;
    return bit_cast<R>(bit_cast<Word>(x) & -Word(kept));
}
template <class R> DEVICE Complex<R> masked(bool kept, Complex<R> z) {
    return {masked(kept, z.re), masked(kept, z.im)};
}

// A group of lanes sums one segment of one member. With several segments a member, their sums go to `partial`, and a
// second launch, with `merges` set, takes those as its elements.
template <class T, int KIND, int BLOCK, int DEPTH> struct Reduce {
    static constexpr int THREADS = BLOCK, RESIDENT = 4;
    static constexpr int PARTS = KIND == NORM ? (sizeof(Real<T>) == sizeof(double) ? 3 : 2) : IS_COMPLEX<T> ? 2 : 1;
    using Result = Conditional<KIND == NORM, Real<T>, T>;

    struct Arguments {
        Vectors<const T> x, y;
        i64 n, count, segments, segment_length;
        Sums* partial;
        Result* results;
        // A group has 2 to this power lanes, and is at most a block.
        int group_bits;
        bool merges;
    };

    static DEVICE void run(const Arguments& call, i64 block) {
        const int group = 1 << call.group_bits, lane = threadIdx.x & (group - 1);
        // Neighbouring groups take neighbouring members, whose elements may be interleaved.
        const i64 item = (block * THREADS + threadIdx.x) >> call.group_bits;
        const i64 segment = call.segments == 1 ? item >= call.count : item / call.count;
        const i64 member = item - segment * call.count;
        const bool exists = segment < call.segments;

        Sums sums = {};
        if (exists && call.merges) sums = sum_partials(call, member, lane, group);
        else if (exists) sums = sum_elements(call, member, segment, lane, group);
        sums = across_group(sums, group);
        if (!exists || lane != 0) return;

        if (call.segments > 1) call.partial[member * call.segments + segment] = sums;
        else if constexpr (KIND == NORM) call.results[member] = Result(norm_of(sums));
        else if constexpr (IS_COMPLEX<T>) call.results[member] = T(Complex<double>(sums.part[0], sums.part[1]));
        else call.results[member] = T(sums.part[0]);
    }

    static DEVICE Sums sum_elements(const Arguments& call, i64 member, i64 segment, int lane, int group) {
        const Vector<const T> x = call.x.member(member, call.n), y = call.y.member(member, call.n);
        const i64 first = segment * call.segment_length, end = smaller(first + call.segment_length, call.n);
        Sums sums = {};
        i64 start = first + lane;
        const auto from_start = [&](auto all) { return Vector<const T>{&all[start], group * all.increment}; };
        // Whole turns have no test between their loads, so all of them are on their way at once.
        ROLLED for (; start + (DEPTH - 1) * group < end; start += DEPTH * group) {
            add_terms(sums, from_start(x), from_start(y), DEPTH);
        }
        if (start < end) add_terms(sums, from_start(x), from_start(y), ((end - start - 1) >> call.group_bits) + 1);
        return sums;
    }

    static DEVICE void add_terms(Sums& sums, Vector<const T> x, Vector<const T> y, int terms) {
        // A missing term repeats the first and is then dropped. Skipping it would make each load wait for the last.
        T xs[DEPTH], ys[DEPTH];
        UNROLL for (int term = 0; term < DEPTH; term++) {
            xs[term] = x[term < terms ? term : 0];
            if constexpr (KIND != NORM) ys[term] = y[term < terms ? term : 0];
        }
        UNROLL for (int term = 0; term < DEPTH; term++) {
            if constexpr (KIND == NORM) {
                add_square(sums, masked(term < terms, xs[term]));
            } else {
                const T left = conjugate_if(KIND == CONJUGATED_DOT, masked(term < terms, xs[term]));
                add_product(sums, left, masked(term < terms, ys[term]));
            }
        }
    }

    static DEVICE Sums sum_partials(const Arguments& call, i64 member, int lane, int group) {
        Sums sums = {};
        for (i64 index = lane; index < call.n; index += group) add(sums, call.partial[member * call.n + index]);
        return sums;
    }

    // The sum over the group, in its first lane.
    static DEVICE Sums across_group(Sums sums, int group) {
        for (int lanes = smaller(group, WAVE) / 2; lanes > 0; lanes /= 2) {
            UNROLL for (int part = 0; part < PARTS; part++) sums.part[part] += from_lane_xor(sums.part[part], lanes);
        }
        if (group <= WAVE) return sums;

        __shared__ Sums of_wave[THREADS / WAVE];
        const int wave = threadIdx.x / WAVE;
        if (wave_lane() == 0) of_wave[wave] = sums;
        __syncthreads();
        if ((threadIdx.x & (group - 1)) == 0) {
            for (int next = 1; next < group / WAVE; next++) add(sums, of_wave[wave + next]);
        }
        return sums;
    }

    static DEVICE void add(Sums& sums, const Sums& more) {
        UNROLL for (int part = 0; part < PARTS; part++) sums.part[part] += more.part[part];
    }
};
