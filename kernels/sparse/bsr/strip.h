// One team's strip of a block triangular solve: where it lies, and the copies between it and the operands.
#pragma once
#include "sparse/bsr/entries.h"
#include "sparse/bsr/system.h"

// A thread block has TEAMS teams of TEAM lanes. They take consecutive slots, for one panel of WIDTH right sides.
template <class T, int TILE, bool SPLIT, int WIDTH, int TEAM, int TEAMS> struct Strip {
    // By columns, padded so that neither copying it in nor reading it meets bank conflicts.
    using Tile = T[TILE][TILE % 4 == 0 ? TILE + 2 : TILE];
    using Cell = T[TILE][WIDTH | 1];

    const System<T>& system;
    const int team = threadIdx.x / TEAM, lane = threadIdx.x % TEAM;
    const i32 parts = SPLIT ? system.parts : 1, size = SPLIT ? system.block_size : TILE;
    const i32 slots = system.schedule.row_count * parts;

    const i32 panel, first_slot;
    // Teams past the end shadow the last strip, but take no links and store nothing.
    const bool live = team < slots - first_slot;
    const i32 slot = live ? first_slot + team : slots - 1, position = slot / parts, part = slot % parts;
    const Row row = system.schedule.rows[position];
    const i32 first_link = system.schedule.first_link(position);
    const i32 first_level = system.schedule.rows[first_slot / parts].level;
    T* const cells = system.cells + i64(panel) * slots * (TILE * WIDTH);

    DEVICE Strip(const System<T>& system, i32 panel, i32 first_slot)
        : system(system), panel(panel), first_slot(first_slot) {}

    DEVICE T* published(i32 slot) const { return cells + i64(slot) * (TILE * WIDTH); }

    // The turn by which a strip of this thread block is solved. Both bounds grow along every dependency.
    DEVICE i32 turn_of(i32 slot, i32 level, i32 part) const {
        return smaller(slot - first_slot, (level - first_level) * parts + part);
    }

    DEVICE i32 last_turn() const {
        const i32 last_slot = first_slot + smaller(TEAMS, slots - first_slot) - 1;
        return turn_of(last_slot, system.schedule.rows[last_slot / parts].level, parts - 1);
    }

    // A cell some levels back, if there is one. Each block has its own, so that no address is polled by all.
    DEVICE const T* gate() const {
        const i32 *starts = system.schedule.level_starts, level = row.level - system.gate_levels;
        if (level < 0) return nullptr;
        return published(smaller(starts[level] + (position - starts[row.level]), starts[level + 1] - 1) * parts);
    }

    DEVICE void fetch_right_sides(Cell& cell) const {
        for_entries(system.b, [&](int down, int across, const T* place, bool exists) {
            if (exists) start_copy(&cell[down][across], place);
            else cell[down][across] = T(0);
        });
    }

    DEVICE void store_x(const Cell& cell) const {
        for_entries(system.x, [&](int down, int across, T* place, bool exists) {
            if (live && exists) *place = conjugate_if(system.conjugated, cell[down][across]);
        });
    }

    // Starts copying this strip's tile of a block, shared among LANES lanes that run along memory.
    // An absent block stands for minus the identity, which is how a row adds up its partial sums.
    template <int LANES> DEVICE void fetch_tile(Tile& tile, i32 block, i32 column_part) const {
        const int copier = lane % LANES;
        if (block == ABSENT) {
            ROLLED for (int entry = copier; entry < TILE * TILE; entry += LANES) {
                tile[entry / TILE][entry % TILE] = T(column_part == part && entry % (TILE + 1) == 0 ? -1 : 0);
            }
            return;
        }
        const i32 first_line = (system.by_rows ? part : column_part) * TILE;
        const i32 first_along = (system.by_rows ? column_part : part) * TILE;
        const T* origin = system.blocks + i64(block) * (size * size) + (system.mirrored ? size * size - 1 : 0);
        const i32 direction = system.mirrored ? -1 : 1;
        for_lines<TILE, TILE, LANES>(copier, [&](i32 line, i32 along) {
            T* place = system.by_rows ? &tile[along][line] : &tile[line][along];
            if (SPLIT && (first_line + line >= size || first_along + along >= size)) *place = T(0);
            else start_copy(place, origin + direction * ((first_line + line) * size + first_along + along));
        });
    }

private:
    // Calls body(line, place along it) for a lane's share of LINES lines of LENGTH.
    template <int LINES, int LENGTH, int LANES, class Body> DEVICE static void for_lines(u32 lane, Body body) {
        UNROLL for (int step = 0; step < LINES * LENGTH; step += LANES) {
            if (LINES * LENGTH % LANES != 0 && step + lane >= LINES * LENGTH) continue;
            // Where it can, each step moves by a constant, which folds into the addresses.
            if (LANES % LENGTH == 0) body(lane / LENGTH + step / LENGTH, lane % LENGTH);
            else body((step + lane) / LENGTH, (step + lane) % LENGTH);
        }
    }

    // Calls body(row of the strip, side of the panel, its place in B or X, whether that exists), along memory.
    template <class Entry, class Body> DEVICE void for_entries(const Sides<Entry>& matrix, Body body) const {
        const i32 first_side = panel * WIDTH, sides = row.index == ABSENT ? 0 : system.sides - first_side;
        Entry* corner = &matrix(row.index * size, first_side);
        const auto visit = [&](i32 down, i32 across, i64 row_step, i64 side_step) {
            const i32 in_block = part * TILE + down;
            Entry* place = corner + system.mirror(in_block) * row_step + across * side_step;
            body(down, across, place, across < sides && (!SPLIT || in_block < size));
        };
        if (matrix.row_step == 1) {
            for_lines<WIDTH, TILE, TEAM>(lane, [&](i32 across, i32 down) { visit(down, across, 1, matrix.side_step); });
        } else {
            for_lines<TILE, WIDTH, TEAM>(lane, [&](i32 down, i32 across) { visit(down, across, matrix.row_step, 1); });
        }
    }
};
