// The order in which block rows are taken, and what the kernels that wait for one another's rows share.
//
// A row's level is one more than the highest among the rows that it needs, and its position is its place when rows
// are sorted by level. Thread blocks take positions by ticket, so whatever order they start in, a block waits only for
// blocks that are already running.
#pragma once
#include "common/flags.h"

constexpr i32 ABSENT = -1;

struct alignas(16) Row {
    i32 index;     // in the matrix, or ABSENT for a partial sum of a very long row
    i32 diagonal;  // its diagonal block, or ABSENT
    i32 end;       // its links end here, and begin at the previous position's end
    i32 level;
};

// A block off the diagonal, and the position of the row whose solution it multiplies. Late rows come last.
struct alignas(8) Link {
    i32 position, block;
};

struct Schedule {
    const Row* rows;  // by position
    const Link* links;
    const i32* positions;     // by row
    const i32* level_starts;  // the first position of each level
    i32 row_count, matrix_rows;  // with the partial sums, and without

    DEVICE i32 first_link(i32 position) const { return position == 0 ? 0 : rows[position - 1].end; }
};

// The start of the scratch memory, which the host fills with one bits before each launch.
struct Counters {
    u32 last_ticket;
    i32 record_is_stale;
};

struct Progress {
    Counters* counters;
    i32* zero_pivot;  // 0, or the first block row with a zero pivot, from 1

    // One thread of each block calls this. The first clears the record, which saves a launch.
    DEVICE u32 take_ticket() const {
        const u32 ticket = atomicAdd(&counters->last_ticket, 1u) + 1;
        if (ticket == 0) {
            atomicExch(zero_pivot, 0);
            store_release<Scope::GPU>(&counters->record_is_stale, 0);
        }
        return ticket;
    }

    // Call this after a barrier that follows `take_ticket`.
    DEVICE void report_zero_pivot(i32 row) const {
        while (load_acquire<Scope::GPU>(&counters->record_is_stale)) pause(100);
        for (i32 expected = 0;;) {
            const i32 found = atomicCAS(zero_pivot, expected, row + 1);
            if (found == expected || found <= row + 1) return;
            expected = found;
        }
    }
};
