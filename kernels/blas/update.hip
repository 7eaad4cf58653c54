// axpy, scal and rotm: a formula applied to each pair of elements, at the speed of memory.
#include "blas/findings.h"
#include "blas/formulas.h"
#include "blas/positions.h"
#include "common/words.h"

// The elements that a thread moves at once: one of a vector with any increment, or 16 bytes of a contiguous one.
template <class T, bool PACKED> struct Pack {
    static constexpr int LENGTH = PACKED ? sizeof(Words) / sizeof(T) : 1;
    using Held = Conditional<PACKED, Words, T>;

    T element[LENGTH];

    static DEVICE int elements_to_aligned(const T* first) { return -u32(u64(first)) % sizeof(Words) / sizeof(T); }
    static DEVICE bool is_aligned(const T* first) { return !PACKED || u64(first) % sizeof(Words) == 0; }

    static DEVICE Held load(const T* first) {
        if (is_aligned(first)) return *reinterpret_cast<const Held*>(first);
        Pack pack;
        UNROLL for (int lane = 0; lane < LENGTH; lane++) pack.element[lane] = first[lane];
        return bit_cast<Held>(pack);
    }

    DEVICE void store_aligned(T* first) const {
        if constexpr (PACKED) store_global(reinterpret_cast<Words*>(first), bit_cast<Words>(*this));
        else *first = element[0];
    }
    DEVICE void store_apart(T* first) const {
        UNROLL for (int lane = 0; lane < LENGTH; lane++) first[lane] = element[lane];
    }
};

// Each thread takes DEPTH packs. It finds them all and then loads them all, so that their waits overlap.
//
// A member's packs start at the first aligned element of y. The last may be ragged: it runs past the end, and wraps
// around to the elements before the first. So a member has as many packs wherever it lies.
//
// A rehearsal stores nothing. It gives the findings in x and y, and then in what they would become.
template <class T, int KIND, bool PACKED, bool REHEARSAL, int BLOCK, int DEPTH> struct Update {
    static constexpr int THREADS = BLOCK, RESIDENT = 1024 / BLOCK;
    using Arguments = UpdateArguments<T>;
    using Rule = Formula<T, KIND>;
    using Numbers = Pack<T, PACKED>;
    using Held = typename Numbers::Held;
    static constexpr int LENGTH = Numbers::LENGTH;

    enum Fit { ABSENT, WHOLE, RAGGED };
    struct Item {
        T *x, *y;
        Fit fit;
        // The elements before the member's end, up to LENGTH. It is negative if the pack starts past the end.
        int lanes;
        Rule rule;
    };

    static DEVICE void run(const Arguments& call, i64 block) {
        Rule rule = {};
        if constexpr (Rule::SAME_FOR_ALL) {
            rule = Rule::of(call, 0);
            if (!REHEARSAL && rule.is_idle()) return;
        }

        const i64 packs = u64(call.n + LENGTH - 1) / LENGTH;
        const Stretch<THREADS * DEPTH> stretch(block, packs);
        Item items[DEPTH];
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            items[turn] = find(call, stretch[turn * THREADS + threadIdx.x], rule);
        }

        Held xs[DEPTH] = {}, ys[DEPTH] = {};
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            if (items[turn].fit != WHOLE) continue;
            ys[turn] = *reinterpret_cast<const Held*>(items[turn].y);
            if constexpr (Rule::READS_X) xs[turn] = Numbers::load(items[turn].x);
        }

        u32 findings = 0;
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            if (items[turn].fit == WHOLE) findings |= finish_whole(items[turn], xs[turn], ys[turn]);
        }
        UNROLL for (const Item& item : items) {
            if (PACKED && item.fit == RAGGED) findings |= do_ragged(item, packs, call.n);
        }
        if constexpr (REHEARSAL) add_findings(call.findings, findings);
    }

    static DEVICE Item find(const Arguments& call, Position at, Rule rule) {
        // A thread past the end looks up the first member, which spares a branch between the loads.
        const bool exists = at.line < call.count;
        const i64 member = exists ? at.line : 0;
        T *y = call.y.origin.member(member), *x = Rule::READS_X ? call.x.origin.member(member) : y;
        if constexpr (!Rule::SAME_FOR_ALL) rule = Rule::of(call, !PACKED && call.exchanged ? at.place : member);
        if constexpr (!PACKED) {
            return {x + at.place * call.x.increment, y + at.place * call.y.increment, exists ? WHOLE : ABSENT, 1, rule};
        }
        const i64 start = at.place * LENGTH + Numbers::elements_to_aligned(y);
        // Complex numbers may be aligned only as their parts are, and then no pack is.
        const bool is_aligned = !IS_COMPLEX<T> || Numbers::is_aligned(y + start);
        const int lanes = smaller<i64>(call.n - start, LENGTH);
        return {x + start, y + start, !exists ? ABSENT : is_aligned && lanes == LENGTH ? WHOLE : RAGGED, lanes, rule};
    }

    static DEVICE u32 finish_whole(const Item& item, Held held_x, Held held_y) {
        Numbers x = bit_cast<Numbers>(held_x), y = bit_cast<Numbers>(held_y);
        u32 findings = 0;
        UNROLL for (int lane = 0; lane < LENGTH; lane++) findings |= apply(item.rule, x.element[lane], y.element[lane]);
        if (REHEARSAL || item.rule.is_idle()) return findings;
        if (Rule::WRITES_X && Numbers::is_aligned(item.x)) x.store_aligned(item.x);
        y.store_aligned(item.y);
        if (Rule::WRITES_X && !Numbers::is_aligned(item.x)) x.store_apart(item.x);
        return 0;
    }

    static DEVICE u32 do_ragged(const Item& item, i64 packs, i64 n) {
        // Lanes from `wrap` on hold the member's first elements, if it has that many.
        const int wrap = item.lanes + int(packs * LENGTH - n);
        const auto exists = [&](int lane) { return lane < item.lanes || (lane >= wrap && lane - wrap < n); };
        const auto place = [&](T* first, int lane) { return (lane < wrap ? first : first - packs * LENGTH) + lane; };
        Numbers x = {}, y = {};
        UNROLL for (int lane = 0; lane < LENGTH; lane++) {
            if (!exists(lane)) continue;
            y.element[lane] = *place(item.y, lane);
            if constexpr (Rule::READS_X) x.element[lane] = *place(item.x, lane);
        }
        u32 findings = 0;
        UNROLL for (int lane = 0; lane < LENGTH; lane++) {
            if (!exists(lane)) continue;
            findings |= apply(item.rule, x.element[lane], y.element[lane]);
            if (REHEARSAL || item.rule.is_idle()) continue;
            if constexpr (Rule::WRITES_X) *place(item.x, lane) = x.element[lane];
            *place(item.y, lane) = y.element[lane];
        }
        return findings;
    }

    // Gives the findings of a rehearsal, which is all that ever sees an idle rule's result.
    static DEVICE u32 apply(Rule rule, T& x, T& y) {
        if constexpr (!REHEARSAL) {
            rule.apply(x, y);
            return 0;
        }
        const u32 in_x = Rule::READS_X ? findings_in(x) : 0, before = in_x | findings_in(y) << FINDING_BITS;
        if (!rule.is_idle()) rule.apply(x, y);
        const u32 after = (Rule::WRITES_X ? findings_in(x) : in_x) | findings_in(y) << FINDING_BITS;
        return before | after << 2 * FINDING_BITS;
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
