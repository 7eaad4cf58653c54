// check_numerics for any operand: vectors, matrices or their triangles.
#include "blas/findings.h"
#include "blas/positions.h"
#include "common/views.h"

struct Summary {
    u32 findings;
    // The complement of the least `index << FINDING_BITS | findings` among the wanted, so that zero means none.
    u64 first;
};

template <class T, int BLOCK, int DEPTH> struct Scan {
    static constexpr int THREADS = BLOCK, RESIDENT = 4;

    struct Arguments {
        Origin<const T> origin;
        i64 lines, length;
        i64 line_step, step;
        // The bounds of `place - line`, which cut out a triangle.
        i64 lowest, highest;
        i64 count;
        Summary* summary;
        u32 wanted;
    };

    static DEVICE void run(const Arguments& batch, i64 block) {
        const Stretch<THREADS * DEPTH> stretch(block, batch.length);
        T values[DEPTH];
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            const Position at = stretch[turn * THREADS + threadIdx.x];
            const i64 member = batch.lines == 1 ? at.line : u64(at.line) / u64(batch.lines);
            const i64 line = at.line - member * batch.lines;
            values[turn] = ordinary();
            if (member < batch.count && at.place - line >= batch.lowest && at.place - line <= batch.highest) {
                values[turn] = batch.origin.member(member)[line * batch.line_step + at.place * batch.step];
            }
        }

        const u32 all = findings_in(values);
        u64 first = 0;
        UNROLL for (int turn = 0; turn < DEPTH; turn++) {
            const u32 findings = all & batch.wanted ? findings_of(values[turn]) : 0;
            const u64 index = (block * DEPTH + turn) * THREADS + threadIdx.x;
            if (findings & batch.wanted) first = larger(first, ~(index << FINDING_BITS | findings));
        }
        // Like the read in `add_findings`, this one may be stale.
        if (first != 0 && first > batch.summary->first) atomicMax(&batch.summary->first, first);
        add_findings(&batch.summary->findings, all);
    }

    static DEVICE T ordinary() {
        if constexpr (IS_COMPLEX<T>) return {1, 1};
        else return T(1.0f);
    }
};
