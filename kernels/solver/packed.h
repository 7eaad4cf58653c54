// Small systems in shared memory, and moving them there and back in whole cache lines.
#pragma once
#include "common/memory.h"
#include "solver/problem.h"

DEVICE constexpr int next_power_of_two(int value) { return value <= 1 ? 1 : 2 * next_power_of_two((value + 1) / 2); }

// One system of order up to N, for a group of LANES lanes: a lower triangle in panels of WIDTH columns, and SIDES
// right sides. A panel is stored as strips 16 bytes wide, so that lanes on consecutive rows read it without conflict.
template <class T, int N, int WIDTH, int LANES, int SIDES> struct Packed {
    static constexpr int STRIP = 16 / sizeof(T), STRIPS = WIDTH / STRIP;
    static_assert(N % WIDTH == 0 && WIDTH % STRIP == 0);

    struct alignas(16) Pack {
        T column[STRIP];
    };

    // A spare row makes each strip start on another bank, for lanes on consecutive columns.
    static DEVICE constexpr int height(int panel) { return N + 1 - panel * WIDTH; }
    static DEVICE constexpr int start(int panel) { return STRIPS * panel * (height(0) + height(panel - 1)) / 2; }

    // And so does each system, by what one group covers in an access.
    static constexpr int BANKS = 8, SKEW = LANES < BANKS ? LANES : larger(1, LANES / STRIP % BANKS);
    static constexpr int USED = start(N / WIDTH) + SIDES * N / STRIP;
    Pack packs[USED + (SKEW - USED % BANKS + BANKS) % BANKS];

    // Indexed by row, from the top of the strip's panel on.
    DEVICE Pack* strip(u32 index) {
        const int panel = index / STRIPS;
        return packs + (start(panel) + int(index % STRIPS) * height(panel) - panel * WIDTH);
    }
    DEVICE T* address(int row, u32 column) {
        return reinterpret_cast<T*>(strip(column / STRIP) + row) + column % STRIP;
    }
    DEVICE T& operator()(int row, u32 column) { return *address(row, column); }
    DEVICE T* side(int column) { return reinterpret_cast<T*>(packs + start(N / WIDTH)) + column * N; }

    // The entries of `row` in the `index`th group of COLUMNS columns.
    template <int COLUMNS> DEVICE void read_row(T (&entries)[COLUMNS], int row, int index) {
        UNROLL for (int s = 0; s < COLUMNS / STRIP; s++) {
            const Pack pack = strip(index * (COLUMNS / STRIP) + s)[row];
            UNROLL for (int c = 0; c < STRIP; c++) entries[s * STRIP + c] = pack.column[c];
        }
    }

    DEVICE void write_row(const T (&entries)[WIDTH], int row, int panel) {
        UNROLL for (int s = 0; s < STRIPS; s++) {
            Pack pack;
            UNROLL for (int c = 0; c < STRIP; c++) pack.column[c] = entries[s * STRIP + c];
            strip(panel * STRIPS + s)[row] = pack;
        }
    }
};

enum class Move { IN, OUT };

// The corner of a patch, along the lines of an array and across them; its last element along; and a lane's place in it.
struct Patch {
    int first, first_line, last, along, line;
};

// The lower triangle of order n, which is at least LEAST_N. Its lines are columns, or else rows.
// Each test has the lane on one side and the patch on the other, so that little is left to do for each patch.
template <bool BY_COLUMNS, int LEAST_N> struct TriangleRegion {
    int n;

    DEVICE bool has(Patch patch) const {
        const int below = patch.along - patch.line, needed = patch.first_line - patch.first;
        if (BY_COLUMNS) return (below >= needed) & (patch.last < LEAST_N || patch.along < n - patch.first);
        return (below <= needed) & (patch.line < n - patch.first_line);
    }
};

// Some columns of n rows.
template <int LEAST_N> struct ColumnsRegion {
    int n, columns;

    DEVICE bool has(Patch patch) const {
        return (patch.last < LEAST_N || patch.along < n - patch.first) & (patch.line < columns - patch.first_line);
    }
};

// Covers MEMBERS arrays of LINES lines of LENGTH elements with patches of one wave. A patch takes up to LONGEST_RUN of
// a line, then further lines, then further members. A lane moves one real, as complex numbers are no better aligned.
template <class T, int MEMBERS, int LINES, int LENGTH, int LONGEST_RUN> struct Patches {
    using R = Real<T>;
    static constexpr int PARTS = sizeof(T) / sizeof(R);
    static constexpr int RUN = smaller(next_power_of_two(LENGTH), smaller(LONGEST_RUN, WAVE / PARTS));
    static constexpr int DEPTH = smaller(next_power_of_two(LINES), WAVE / PARTS / RUN);
    static constexpr int TOGETHER = WAVE / PARTS / RUN / DEPTH;
    static constexpr int ROUNDS = divide_up(MEMBERS, TOGETHER), RUNS = divide_up(LENGTH, RUN);

    // Moves what `region` has. Each lane gives the `array` of its group, and `place(member, patch)` is an
    // element's home in shared memory.
    template <Move MOVE, class Region, class Place>
    static DEVICE void move(T* array, i64 step, i64 line_step, Region region, Place place) {
        const u32 lane = wave_lane();
        const int part = lane % PARTS, own_along = lane / PARTS % RUN, own_line = lane / PARTS / RUN % DEPTH;
        const int own_member = lane / PARTS / RUN / DEPTH % MEMBERS;
        const bool is_spare = TOGETHER > MEMBERS && lane >= PARTS * RUN * DEPTH * MEMBERS;

        R* global[ROUNDS];
        UNROLL for (int round = 0; round < ROUNDS; round++) {
            const int leader = (round * TOGETHER + own_member) * (WAVE / MEMBERS);
            const u64 address = MEMBERS == 1 ? u64(array) : from_lane(u64(array), leader);
            global[round] = reinterpret_cast<R*>(address) + (own_along * step + own_line * line_step) * PARTS + part;
        }

        // Only a few patches are worth unrolling: the compiler's time would exceed the first call's.
        UNROLL_BY(RUNS * ROUNDS * LINES <= 32 * DEPTH ? LINES : 1)
        for (int first_line = 0; first_line < LINES; first_line += DEPTH) {
            R values[RUNS][ROUNDS];
            auto for_each_element = [&](auto visit) {
                UNROLL for (int run = 0; run < RUNS; run++) {
                    const int first = run * RUN;
                    const Patch patch{first, first_line, first + RUN - 1, own_along, own_line};
                    const bool wanted = !is_spare & region.has(patch);
                    UNROLL for (int round = 0; round < ROUNDS; round++) {
                        T* home = place(round * TOGETHER + own_member, patch);
                        visit(values[run][round], reinterpret_cast<R*>(home) + part,
                              in_global_memory(global[round] + first * step * PARTS), wanted);
                    }
                }
            };
            if constexpr (MOVE == Move::IN) {
                for_each_element([](R&, R* shared, R* global, bool wanted) { start_copy(shared, global, wanted); });
            } else {
                // All the reads go first, or each store would wait for its own.
                for_each_element([](R& value, R* shared, R*, bool wanted) { if (wanted) value = *shared; });
                for_each_element([](R& value, R*, R* global, bool wanted) {
                    if (wanted) store_streaming(global, value);
                });
            }
            UNROLL for (int round = 0; round < ROUNDS; round++) global[round] += DEPTH * line_step * PARTS;
        }
    }
};
