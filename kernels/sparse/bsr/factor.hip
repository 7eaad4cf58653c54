// Incomplete LU in place, a wave to a block row, in the order of the lower triangle's schedule.
//
// Row i is reduced by each row k that it links to, in ascending order: A(i,k) is divided by U(k,k), and then
// A(i,k) U(k,j) is taken from each A(i,j) that exists. Those steps depend on the pattern alone, so the wave finds and
// queues them before it waits. As much of the row, and of what the steps read, as fits is in shared memory.
#include "common/views.h"
#include "sparse/bsr/entries.h"
#include "sparse/bsr/schedule.h"

template <class T> struct Factorisation {
    Schedule schedule;
    Progress progress;
    const i32 *offsets, *columns;
    T* blocks;
    i32* unfinished;  // by row: all one bits until its blocks are final
    i32 block_size;
    i32 row_room, source_room;  // the blocks of shared memory that a wave has for each purpose
};

// FIXED_SIZE is the block size, or 0 for any.
template <class T, int FIXED_SIZE, int ROW_MAJOR, int WAVES> struct Factor {
    using Arguments = Factorisation<T>;
    using Block = Matrix<T, ROW_MAJOR ? Order::ROW_MAJOR : Order::COLUMN_MAJOR>;
    static constexpr int THREADS = WAVES * WAVE, RESIDENT = (FIXED_SIZE * sizeof(T) > 32 ? 512 : 768) / THREADS;
    static constexpr u32 POLL_PAUSE = 50;

    // Blocks of this row count from its first. A step whose target is its link is the division.
    struct Step {
        i32 link, target, source_row, source;
    };

    const Arguments& matrix;
    Step* const queue;
    T* const room;
    const Row row;
    const int lane = wave_lane();
    const i32 size = FIXED_SIZE ? FIXED_SIZE : matrix.block_size, area = size * size;
    const i32 first = matrix.offsets[row.index], length = matrix.offsets[row.index + 1] - first;
    const i32* const columns = matrix.columns + first;
    T* const home = matrix.blocks + i64(first) * area;
    const i32 cached = smaller(length, matrix.row_room);
    T* const sources = room + matrix.row_room * area;
    const int capacity = matrix.source_room > 0 ? matrix.source_room : WAVE;
    int queued = 0;

    DEVICE static void run(const Arguments& matrix, i64) {
        __shared__ Step queues[WAVES][WAVE];
        __shared__ u32 ticket;
        if (threadIdx.x == 0) ticket = matrix.progress.take_ticket();
        __syncthreads();
        const int wave = threadIdx.x / WAVE;
        const i64 position = i64(ticket) * WAVES + wave;
        if (position >= matrix.schedule.row_count || matrix.schedule.rows[position].index == ABSENT) return;
        const i32 room = (matrix.row_room + matrix.source_room) * matrix.block_size * matrix.block_size;
        Factor{matrix, queues[wave], dynamic_shared<T>() + wave * room, matrix.schedule.rows[position]}.factor();
    }

    DEVICE void factor() {
        for (i32 entry = lane; entry < cached * area; entry += WAVE) start_copy(room + entry, home + entry);
        const i32 links = row.diagonal != ABSENT ? row.diagonal - first : first_not_below(columns, length, row.index);
        for (i32 batch = 0; batch < links; batch += WAVE) {
            // The lanes look up the linked rows together, to spare each link two trips to memory.
            const i32 linked = columns[smaller(batch + lane, links - 1)];
            const i32 begin = matrix.offsets[linked], end = matrix.offsets[linked + 1];
            for (int at = 0; at < smaller(WAVE, links - batch); ++at) {
                queue_steps(batch + at, from_lane(linked, at), from_lane(begin, at), from_lane(end, at));
            }
        }
        run_queue();
        finish_copies();
        wave_sync();

        if (row.diagonal != ABSENT) {
            factor_diagonal(own(links));
            solve_upper_blocks(links);
        } else if (lane == 0) {
            matrix.progress.report_zero_pivot(row.index);
        }
        wave_sync();
        for (i32 entry = lane; entry < cached * area; entry += WAVE) home[entry] = room[entry];
        wave_sync();
        if (lane == 0) store_release<Scope::GPU>(matrix.unfinished + row.index, 0);
    }

    DEVICE Block block(T* blocks, i32 index) const { return {blocks + i64(index) * area, size}; }

    DEVICE Block own(i32 index) const { return block(index < cached ? room : home, index); }

    DEVICE static i32 first_not_below(const i32* sorted, i32 count, i32 wanted) {
        i32 low = 0;
        while (count > 0) {
            const i32 half = count / 2;
            const bool below = sorted[low + half] < wanted;
            low += below ? half + 1 : 0;
            count = below ? count - half - 1 : half;
        }
        return low;
    }

    // Queues a step for each column, from the link's on, that both rows have. The shorter row's columns are looked up
    // in the longer, so that a very long row costs its length and not the square of it.
    DEVICE void queue_steps(i32 link, i32 source_row, i32 begin, i32 end) {
        const i32 *ours = columns + link, *theirs = matrix.columns + begin;
        const bool by_ours = length - link <= end - begin;
        const i32 *shorter = by_ours ? ours : theirs, *longer = by_ours ? theirs : ours;
        const i32 short_count = smaller(length - link, end - begin), long_count = larger(length - link, end - begin);
        for (i32 batch = 0; batch < short_count; batch += capacity) {
            const i32 at = batch + lane;
            const bool looks = lane < capacity && at < short_count;
            const i32 column = looks ? shorter[at] : 0, found = looks ? first_not_below(longer, long_count, column) : 0;
            const bool matches = looks && found < long_count && longer[found] == column;
            const u64 matching = wave_ballot(matches);
            if (queued + __popcll(matching) > capacity) run_queue();
            if (matches) {
                const int place = queued + __popcll(matching & ((u64(1) << lane) - 1));
                queue[place] = {link, link + (by_ours ? at : found), source_row, begin + (by_ours ? found : at)};
            }
            queued += __popcll(matching);
        }
    }

    // Runs the queued steps in order, each as soon as its source row is final.
    DEVICE void run_queue() {
        wave_sync();
        bool waits = lane < queued;
        const i32* flag = matrix.unfinished + (waits ? queue[lane].source_row : 0);
        for (int done = 0; done < queued;) {
            waits = waits && load_acquire<Scope::GPU>(flag);
            const u64 waiting = wave_ballot(waits);
            const int ready = waiting ? __ffsll(waiting) - 1 : queued;
            if (ready == done) pause(POLL_PAUSE);
            else run_steps(done, ready);
            done = ready;
        }
        queued = 0;
    }

    DEVICE void run_steps(int begin, int end) {
        const bool staged = matrix.source_room > 0;
        wave_sync();
        for (i32 entry = begin * area + lane; staged && entry < end * area; entry += WAVE) {
            start_copy(sources + entry, block(matrix.blocks, queue[entry / area].source).first + entry % area);
        }
        finish_copies();
        wave_sync();
        for (int at = begin; at < end; ++at) {
            const Step step = queue[at];
            const Block source = staged ? block(sources, at) : block(matrix.blocks, step.source);
            if (step.target == step.link) divide_by_upper(own(step.link), source);
            else subtract_product(own(step.target), own(step.link), source);
            wave_sync();
        }
    }

    // Calls solve(line) on a lane's row or column of a block, in registers if its length is fixed.
    template <class Solve> DEVICE static void solve_line(Vector<T> line, bool exists, Solve solve) {
        if constexpr (FIXED_SIZE == 0) {
            solve(line);
        } else {
            T held[FIXED_SIZE];
            UNROLL for (int at = 0; at < FIXED_SIZE; ++at) held[at] = exists ? line[at] : T(0);
            solve(Vector<T>{held, 1});
            UNROLL for (int at = 0; at < FIXED_SIZE; ++at) {
                if (exists) line[at] = held[at];
            }
        }
    }

    // Calls body(at) for each place along a block, unrolled if their number is fixed.
    template <class Body> DEVICE void for_places(Body body) const {
        if constexpr (FIXED_SIZE == 0) {
            for (i32 at = 0; at < size; ++at) body(at);
        } else {
            static_for<0, FIXED_SIZE>([&](auto at) { body(at.value); });
        }
    }

    // A ← A U⁻¹, a lane to a row. The lanes prepare the pivots side by side.
    DEVICE void divide_by_upper(Block a, Block u) const {
        for (i32 top = 0; top < size; top += WAVE) {
            const bool exists = top + lane < size;
            solve_line({&a(top + lane, 0), ROW_MAJOR ? 1 : size}, exists, [&](Vector<T> line) {
                Divisor<T> pivots = {};
                for_places([&](i32 column) {
                    const i32 mine = smaller(column + lane, size - 1);
                    if (column % WAVE == 0) pivots = Divisor<T>::of(u(mine, mine));
                    const Divisor<T> pivot = pivots.of_lane(column % WAVE);
                    if (FIXED_SIZE == 0 && !exists) return;
                    T value = line[column];
                    for (i32 k = 0; k < column; ++k) value = multiply_add(-line[k], u(k, column), value);
                    line[column] = pivot.divide(value);
                });
            });
        }
    }

    // Calls body(row, column) for each entry of a block, with lanes running along memory.
    template <class Body> DEVICE void for_entries(Body body) const {
        for (u32 entry = lane; entry < u32(area); entry += WAVE) {
            const i32 line = entry / size, along = entry % size;
            body(ROW_MAJOR ? line : along, ROW_MAJOR ? along : line);
        }
    }

    DEVICE void subtract_product(Block c, Block a, Block b) const {
        for_entries([&](i32 r, i32 column) {
            T value = c(r, column);
            for_places([&](i32 k) { value = multiply_add(-a(r, k), b(k, column), value); });
            c(r, column) = value;
        });
    }

    DEVICE void factor_diagonal(Block a) const {
        for (i32 k = 0; k < size; ++k) {
            if (lane == 0 && a(k, k) == T(0)) matrix.progress.report_zero_pivot(row.index);
            for (i32 r = k + 1 + lane; r < size; r += WAVE) a(r, k) = Divisor<T>::of(a(k, k)).divide(a(r, k));
            wave_sync();
            for_entries([&](i32 r, i32 column) {
                if (r > k && column > k) a(r, column) = multiply_add(-a(r, k), a(k, column), a(r, column));
            });
            wave_sync();
        }
    }

    // A ← L⁻¹ A for the blocks right of the diagonal, a lane to a column.
    DEVICE void solve_upper_blocks(i32 diagonal) const {
        const Block l = own(diagonal);
        for (i32 at = (diagonal + 1) * size + lane; at < length * size; at += WAVE) {
            solve_line({&own(at / size)(0, at % size), ROW_MAJOR ? size : 1}, true, [&](Vector<T> line) {
                for_places([&](i32 r) {
                    T value = line[r];
                    for (i32 k = 0; k < r; ++k) value = multiply_add(-l(r, k), line[k], value);
                    line[r] = value;
                });
            });
        }
    }
};
