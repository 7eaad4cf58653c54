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
    DEVICE T& operator()(int row, u32 column) { return strip(column / STRIP)[row].column[column % STRIP]; }
    DEVICE T& side(int row, int column) { return reinterpret_cast<T*>(packs + start(N / WIDTH))[column * N + row]; }

    DEVICE void read_panel_row(T (&entries)[WIDTH], int row, int panel) {
        UNROLL for (int s = 0; s < STRIPS; s++) {
            const Pack pack = strip(panel * STRIPS + s)[row];
            UNROLL for (int c = 0; c < STRIP; c++) entries[s * STRIP + c] = pack.column[c];
        }
    }

    DEVICE void write_panel_row(const T (&entries)[WIDTH], int row, int panel) {
        UNROLL for (int s = 0; s < STRIPS; s++) {
            Pack pack;
            UNROLL for (int c = 0; c < STRIP; c++) pack.column[c] = entries[s * STRIP + c];
            strip(panel * STRIPS + s)[row] = pack;
        }
    }
};

enum class Move { IN, OUT };

// Covers MEMBERS arrays of LINES lines of LENGTH elements with patches of one wave. A patch takes up to RUN_BYTES of
// a line, then further lines, then further members. A lane moves one real, as complex numbers are no better aligned.
template <class T, int MEMBERS, int LINES, int LENGTH, int RUN_BYTES> struct Patches {
    using R = Real<T>;
    static constexpr int PARTS = sizeof(T) / sizeof(R);
    static constexpr int RUN = smaller(next_power_of_two(LENGTH), smaller(RUN_BYTES / int(sizeof(T)), WAVE / PARTS));
    static constexpr int DEPTH = smaller(next_power_of_two(LINES), WAVE / PARTS / RUN);
    static constexpr int TOGETHER = WAVE / PARTS / RUN / DEPTH;
    // More patches than this are not worth their time in the compiler.
    static constexpr int MOST_UNROLLED = 40, PATCHES = divide_up(LINES, DEPTH) * divide_up(LENGTH, RUN);

    // Each lane gives the `array` of its group, and a member moves out only if its lanes are `willing`.
    // `may_want(first, last, first_line, last_line)` lets whole patches go when compiling; `wants(along, line)` decides
    // each element; `place(member, along, line)` is its home in shared memory.
    template <Move MOVE, class MayWant, class Wants, class Place>
    static DEVICE void move(T* array, bool willing, i64 step, i64 line_step, MayWant may_want, Wants wants, Place place) {
        using Lanes = Conditional<WAVE == 32, u32, u64>;
        const u32 lane = wave_lane();
        const int part = lane % PARTS, own_along = lane / PARTS % RUN, own_line = lane / PARTS / RUN % DEPTH;
        const int own_member = lane / PARTS / RUN / DEPTH;
        const i64 own_offset = (own_along * step + own_line * line_step) * PARTS + part;
        const Lanes willing_lanes = MOVE == Move::IN ? ~Lanes(0) : Lanes(wave_ballot(willing));

        UNROLL_BY(larger(1, MOST_UNROLLED / PATCHES))
        for (int first_member = 0; first_member < MEMBERS; first_member += TOGETHER) {
            const int member = u32(first_member + own_member) % MEMBERS, leader = member * (WAVE / MEMBERS);
            const bool moves = (TOGETHER <= MEMBERS || own_member < MEMBERS) && (willing_lanes >> leader & 1);
            const u64 address = MEMBERS == 1 ? u64(array) : from_lane(u64(array), leader);
            R* global = in_global_memory(reinterpret_cast<R*>(address) + own_offset);

            UNROLL_BY(PATCHES <= MOST_UNROLLED ? LINES : 1)
            for (int line = 0; line < LINES; line += DEPTH, global += DEPTH * line_step * PARTS) {
                UNROLL for (int along = 0; along < LENGTH; along += RUN) {
                    if (PATCHES <= MOST_UNROLLED && !may_want(along, along + RUN - 1, line, line + DEPTH - 1)) continue;
                    if (!(moves & wants(along + own_along, line + own_line))) continue;
                    R* shared = reinterpret_cast<R*>(&place(member, along + own_along, line + own_line)) + part;
                    if (MOVE == Move::IN) start_copy(shared, global + along * step * PARTS);
                    else global[along * step * PARTS] = *shared;
                }
            }
        }
    }
};
