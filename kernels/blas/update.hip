// axpy, scal and rotm: a formula applied to each pair of elements, at the speed of memory.
#include "blas/findings.h"
#include "blas/formulas.h"
#include "blas/positions.h"
#include "common/words.h"

// A thread takes DEPTH packs of one member, each of 16 bytes of x and of y.
//
// In a member that is contiguous and aligned, a pack is consecutive elements and moves in one access. In any other,
// its elements lie as many apart as the member has threads, so that neighbouring threads still touch neighbours.
//
// A rehearsal stores nothing. It gives the findings in x and y, and then in what they would become.
template <class T, int KIND, bool REHEARSAL, int BLOCK, int DEPTH> struct Update {
    static constexpr int THREADS = BLOCK, RESIDENT = 1024 / BLOCK;
    static constexpr int LENGTH = sizeof(Words) / sizeof(T);
    using Arguments = UpdateArguments<T>;
    using Rule = Formula<T, KIND>;

    struct Pack {
        T element[LENGTH];
    };

    struct Member {
        Vector<T> x, y;
        i64 n;
        Rule rule;
    };

    static DEVICE void run(const Arguments& call, i64 block) {
        const i64 threads = u64(call.n + LENGTH * DEPTH - 1) / (LENGTH * DEPTH);
        const Position at = Stretch<THREADS>(block, call.interleaved ? call.count : threads)[threadIdx.x];
        const i64 member = call.interleaved ? at.place : at.line, thread = call.interleaved ? at.line : at.place;
        const u32 findings = member < call.count && thread < threads ? take(call, member, thread, threads) : 0;
        if constexpr (REHEARSAL) add_findings(call.findings, findings);
    }

    static DEVICE u32 take(const Arguments& call, i64 index, i64 thread, i64 threads) {
        const Rule rule = Rule::of(call, index);
        // An idle rotation is noticed only when storing, so that the loads need not wait for its flag.
        if (!REHEARSAL && KIND != ROTATE && rule.is_idle()) return 0;
        const Vector<T> y = {call.y.origin.member(index), call.y.increment};
        const Vector<T> x = Rule::READS_X ? Vector<T>{call.x.origin.member(index), call.x.increment} : y;
        const Member member = {x, y, call.n, rule};
        const bool is_contiguous = x.increment == 1 && y.increment == 1;
        const bool is_aligned = (u64(x.first) | u64(y.first)) % sizeof(Words) == 0;
        // A partial pack makes its wave wait for memory twice, so few waves may have one.
        const bool has_few_partial = call.n % LENGTH == 0 || threads >= THREADS;
        if (is_contiguous && is_aligned && has_few_partial) {
            return take_aligned(member, thread * LENGTH, threads * LENGTH);
        }
        u32 findings = 0;
        ROLLED for (int turn = 0; turn < DEPTH; turn++) {
            findings |= take_apart(member, thread + turn * threads * LENGTH, threads);
        }
        return findings;
    }

    // The packs that start at `first`, and every `step` elements after it.
    static DEVICE u32 take_aligned(const Member& member, i64 first, i64 step) {
        const auto words = [&](Vector<T> vector, int turn) {
            return reinterpret_cast<Words*>(vector.first + first + turn * step);
        };
        const auto is_whole = [&](int turn) { return first + turn * step + LENGTH <= member.n; };
        Words xs[DEPTH] = {}, ys[DEPTH] = {};
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            if (Rule::READS_X && is_whole(turn)) xs[turn] = *words(member.x, turn);
            if (is_whole(turn)) ys[turn] = *words(member.y, turn);
        }

        u32 findings = 0;
        int whole = 0;
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            if (!is_whole(turn)) continue;
            whole++;
            Pack x = bit_cast<Pack>(xs[turn]), y = bit_cast<Pack>(ys[turn]);
            findings |= apply(member.rule, x, y);
            if (!REHEARSAL && !member.rule.is_idle()) {
                if constexpr (Rule::WRITES_X) store_global(words(member.x, turn), bit_cast<Words>(x));
                store_global(words(member.y, turn), bit_cast<Words>(y));
            }
        }
        if (LENGTH > 1 && whole < DEPTH) findings |= take_apart(member, first + whole * step, 1);
        return findings;
    }

    // One pack, of the elements that the member has at `first` and every `step` after it.
    static DEVICE u32 take_apart(const Member& member, i64 first, i64 step) {
        if (first >= member.n) return 0;
        const Vector<T> xs = {&member.x[first], step * member.x.increment};
        const Vector<T> ys = {&member.y[first], step * member.y.increment};
        const auto exists = [&](int lane) { return lane == 0 || lane * step < member.n - first; };
        Pack x = {}, y = {};
        UNROLL for (int lane = 0; lane < LENGTH; lane++) {
            // A lane past the end repeats the first, which adds no finding.
            const int source = !REHEARSAL || exists(lane) ? lane : 0;
            if (!exists(source)) continue;
            if constexpr (Rule::READS_X) x.element[lane] = xs[source];
            y.element[lane] = ys[source];
        }
        const u32 findings = apply(member.rule, x, y);
        UNROLL for (int lane = 0; lane < LENGTH; lane++) {
            if (REHEARSAL || member.rule.is_idle() || !exists(lane)) continue;
            if constexpr (Rule::WRITES_X) xs[lane] = x.element[lane];
            ys[lane] = y.element[lane];
        }
        return findings;
    }

    static DEVICE u32 apply(Rule rule, Pack& x, Pack& y) {
        const u32 in_x = REHEARSAL && Rule::READS_X ? findings_in(x.element) : 0;
        const u32 in_y = REHEARSAL ? findings_in(y.element) : 0;
        if (!REHEARSAL || !rule.is_idle()) {
            UNROLL for (int lane = 0; lane < LENGTH; lane++) rule.apply(x.element[lane], y.element[lane]);
        }
        const u32 in_new_x = REHEARSAL && Rule::WRITES_X ? findings_in(x.element) : in_x;
        const u32 in_new_y = REHEARSAL ? findings_in(y.element) : 0;
        return in_x | in_y << FINDING_BITS | in_new_x << 2 * FINDING_BITS | in_new_y << 3 * FINDING_BITS;
    }
};

// For an output whose increment is zero: a thread takes a whole member, in order, as BLAS's own loop would.
template <class T, int KIND, int BLOCK> struct UpdateInOrder {
    static constexpr int THREADS = BLOCK, RESIDENT = 1;
    using Arguments = UpdateArguments<T>;

    static DEVICE void run(const Arguments& call, i64 block) {
        const i64 member = block * THREADS + threadIdx.x;
        if (member >= call.count) return;
        const auto rule = Formula<T, KIND>::of(call, member);
        if (rule.is_idle()) return;
        const Vector<T> x = {call.x.origin.member(member), call.x.increment};
        const Vector<T> y = {call.y.origin.member(member), call.y.increment};
        for (i64 index = 0; index < call.n; index++) rule.apply(x[index], y[index]);
    }
};
