// The block triangular solve, as one kernel whose blocks wait for one another.
//
// Its time is either the bytes moved, or the levels times the delay from one strip's result to the next one's. So a
// team fetches its tiles before it waits. Results of other thread blocks ("far") are polled for in global memory.
// Those of its own ("near") pass through shared memory, a level to a turn, with a barrier between turns.
//
// The schedule and the shape fix the order of every sum, so results repeat bit for bit.
#include "sparse/bsr/entries.h"
#include "sparse/bsr/system.h"

// A team of lanes solves one strip for one panel. It has LINK_LANES groups, which share out the strip's tiles and hold
// LINKS of them at a time. Within a group, ROW_LANES share out the rows, and SIDE_LANES take SIDES right sides each.
template <class T, int TILE, int SPLIT, int SIDE_LANES, int SIDES, int ROW_LANES, int LINK_LANES, int LINKS, int TEAMS,
          int RESIDENT_>
struct Solve {
    using Arguments = System<T>;
    static constexpr int GROUP = SIDE_LANES * ROW_LANES, TEAM = GROUP * LINK_LANES;
    static constexpr int THREADS = TEAM * TEAMS, RESIDENT = RESIDENT_;
    static constexpr int WIDTH = SIDE_LANES * SIDES, CELL = TILE * WIDTH, PASS = LINK_LANES * LINKS;
    static constexpr int ROWS = (TILE + ROW_LANES - 1) / ROW_LANES;
    static constexpr int NEVER = 0x7fffffff;
    static constexpr u32 GATE_PAUSE = 40, POLL_PAUSE = 20;
    static_assert(TEAM <= WAVE && THREADS % WAVE == 0);

    // By columns, padded so that neither copying it in nor reading it meets bank conflicts.
    using Tile = T[TILE][TILE % 4 == 0 ? TILE + 2 : TILE];
    // A lane's part of a cell.
    using Share = T[ROWS][SIDES];

    struct alignas(16) Shared {
        Tile tiles[LINKS][LINK_LANES], diagonal;
        Divisor<T> pivots[TILE];
        T cell[TILE][WIDTH | 1];  // B, and then the solution
    };

    const System<T>& system;
    Shared* const teams;
    const int team = threadIdx.x / TEAM, lane = threadIdx.x % TEAM;
    const int group = lane / GROUP, row_lane = lane % GROUP / SIDE_LANES, side_lane = lane % SIDE_LANES;
    Shared& shared = teams[team];
    const i32 parts = SPLIT ? system.parts : 1, size = SPLIT ? system.block_size : TILE;
    const i32 slots = system.schedule.row_count * parts;

    const i32 panel, first_slot;
    // Teams past the end shadow the last strip, but take no links and store nothing.
    const bool live = team < slots - first_slot;
    const i32 slot = live ? first_slot + team : slots - 1, position = slot / parts, part = slot % parts;
    const Row row = system.schedule.rows[position];
    const i32 first_link = system.schedule.first_link(position);
    const i32 first_level = system.schedule.rows[first_slot / parts].level;
    T* const cells = system.cells + i64(panel) * slots * CELL;

    // The strip's tiles are those of its row's links, then those left of it in the diagonal block.
    const i32 linked_tiles = (row.end - first_link) * parts;
    const i32 tile_count = live ? linked_tiles + (row.diagonal == ABSENT ? 0 : part) : 0;
    // Passes are aligned to the end, so that the tiles whose solutions come last are all held at once.
    i32 next_tile = tile_count - larger(divide_up(tile_count, PASS), 1) * PASS + group;

    i32 sources[LINKS];  // the slot of the solution that each held tile multiplies
    i32 due[LINKS];      // the turn in which that can be read, or NEVER once it has been used
    Share solutions[LINKS] = {}, sum = {};

    DEVICE Solve(const System<T>& system, Shared* teams, u32 ticket)
        : system(system), teams(teams), panel(ticket % system.panels), first_slot(ticket / system.panels * TEAMS) {}

    DEVICE static void run(const Arguments& system, i64) {
        __shared__ Shared teams[TEAMS];
        __shared__ u32 ticket;
        if (threadIdx.x == 0) ticket = system.progress.take_ticket();
        __syncthreads();
        Solve(system, teams, ticket).solve();
    }

    DEVICE void solve() {
        const i32 last_slot = first_slot + smaller(TEAMS, slots - first_slot) - 1;
        const i32 last_turn = turn_of(last_slot, system.schedule.rows[last_slot / parts].level, parts - 1);
        const i32 own_turn = live ? turn_of(slot, row.level, part) : NEVER;

        begin_pass();
        fetch_right_sides();
        if (row.diagonal != ABSENT) fetch_tile<TEAM>(shared.diagonal, row.diagonal, part, part, lane);
        const T* gate = threadIdx.x == 0 ? gate_cell() : nullptr;
        T at_gate = gate ? Published<T>::load(gate) : T(0);
        finish_copies();
        wave_sync();
        prepare_diagonal();
        start_sum();
        for (; Published<T>::is_missing(at_gate); at_gate = Published<T>::load(gate)) pause(GATE_PAUSE);
        __syncthreads();

        for (i32 turn = 0;; ++turn) {
            if (wave_any(smaller(own_turn, first_due()) <= turn && turn <= own_turn && live)) {
                subtract_all_that_is_due(turn);
                if (wave_any(turn == own_turn)) finish(turn == own_turn);
            }
            if (turn == last_turn) break;
            __syncthreads();
        }
        if (system.stores_x) store_x();
    }

    // Both bounds grow along every dependency, and so does the smaller.
    DEVICE i32 turn_of(i32 slot, i32 level, i32 part) const {
        return smaller(slot - first_slot, (level - first_level) * parts + part);
    }

    // A cell some levels back. Until it is ready one thread polls for the whole block, which keeps the cache quiet.
    DEVICE const T* gate_cell() const {
        const i32 *starts = system.schedule.level_starts, level = row.level - system.gate_levels;
        if (level < 0) return nullptr;
        const i32 gate = smaller(starts[level] + (position - starts[row.level]), starts[level + 1] - 1);
        return cells + i64(gate) * parts * CELL;
    }

    DEVICE int own_row(int i) const { return row_lane + i * ROW_LANES; }
    DEVICE int own_side(int j) const { return side_lane + j * SIDE_LANES; }

    // Calls body(i, j, row, side) for each entry of this lane's share.
    template <class Body> DEVICE void for_share(Body body) const {
        UNROLL for (int i = 0; i < ROWS; ++i) {
            if (TILE % ROW_LANES != 0 && own_row(i) >= TILE) continue;
            UNROLL for (int j = 0; j < SIDES; ++j) body(i, j, own_row(i), own_side(j));
        }
    }

    // Calls body(entry of the cell, its place in B or X, or null) with lanes running along memory.
    template <class Entry, class Body> DEVICE void for_cell(const Sides<Entry>& matrix, Body body) const {
        const i64 first_side = i64(panel) * WIDTH;
        Entry* corner = &matrix(i64(row.index) * size, first_side);
        const i32 sides = system.sides - first_side;
        UNROLL for (int step = 0; step < CELL; step += TEAM) {
            const u32 entry = step + lane;
            if (CELL % TEAM != 0 && entry >= CELL) continue;
            const bool by_columns = matrix.row_step == 1;
            const i32 down = by_columns ? entry % TILE : entry / WIDTH, across = by_columns ? entry / TILE : entry % WIDTH;
            const i32 in_block = part * TILE + down;
            const bool exists = across < sides && (!SPLIT || in_block < size);
            Entry* place = corner + system.mirror(in_block) * matrix.row_step + across * matrix.side_step;
            body(shared.cell[down][across], place, exists);
        }
    }

    DEVICE void fetch_right_sides() {
        for_cell(system.b, [](T& entry, const T* place, bool exists) {
            if (exists) start_entry_copy(&entry, place);
            else entry = T(0);
        });
    }

    DEVICE void store_x() {
        wave_sync();
        for_cell(system.x, [&](T& entry, T* place, bool exists) {
            if (live && exists) *place = conjugate_if(system.conjugated, entry);
        });
    }

    // Starts copying one tile of a block, shared among LANES lanes that run along memory.
    template <int LANES> DEVICE void fetch_tile(Tile& tile, i32 block, i32 row_part, i32 column_part, int copier) const {
        const i32 first_line = (system.by_rows ? row_part : column_part) * TILE;
        const i32 first_along = (system.by_rows ? column_part : row_part) * TILE;
        const T* origin = system.blocks + i64(block) * (size * size) + (system.mirrored ? size * size - 1 : 0);
        const i32 direction = system.mirrored ? -1 : 1;
        UNROLL for (int step = 0; step < TILE * TILE; step += LANES) {
            const u32 entry = step + copier;
            if (TILE * TILE % LANES != 0 && entry >= TILE * TILE) continue;
            const i32 line = entry / TILE, along = entry % TILE;
            T* place = system.by_rows ? &tile[along][line] : &tile[line][along];
            if (SPLIT && (first_line + line >= size || first_along + along >= size)) *place = T(0);
            else start_entry_copy(place, origin + direction * ((first_line + line) * size + first_along + along));
        }
    }

    // Starts every load of this group's next LINKS tiles at once.
    DEVICE void begin_pass() {
        Link links[LINKS];
        UNROLL for (int k = 0; k < LINKS; ++k) {
            const i32 tile = next_tile + k * LINK_LANES;
            links[k] = {position, row.diagonal};
            if (tile >= 0 && (!SPLIT || tile < linked_tiles)) links[k] = system.schedule.links[first_link + tile / parts];
        }
        UNROLL for (int k = 0; k < LINKS; ++k) {
            const i32 tile = next_tile + k * LINK_LANES, column_part = tile % parts;
            sources[k] = links[k].position * parts + column_part;
            due[k] = NEVER;
            if (tile < 0) continue;
            fetch_tile<GROUP>(shared.tiles[k][group], links[k].block, part, column_part, lane % GROUP);
            if (is_far(k)) {
                due[k] = 0;
                poll(k);
            } else {
                due[k] = turn_of(sources[k], system.schedule.rows[links[k].position].level, column_part) + 1;
            }
        }
        next_tile += PASS;
    }

    DEVICE bool is_far(int k) const { return sources[k] < first_slot; }

    DEVICE i32 first_due() const {
        i32 first = NEVER;
        UNROLL for (int k = 0; k < LINKS; ++k) first = smaller(first, due[k]);
        return first;
    }

    DEVICE void poll(int k) {
        const T* cell = cells + i64(sources[k]) * CELL;
        for_share([&](int i, int j, int r, int side) { solutions[k][i][j] = Published<T>::load(cell + r * WIDTH + side); });
    }

    // Only far tiles are due in turn 0.
    DEVICE bool is_awaited(int k) const {
        bool missing = false;
        for_share([&](int i, int j, int, int) { missing |= Published<T>::is_missing(solutions[k][i][j]); });
        return due[k] == 0 && missing;
    }

    DEVICE void prepare_diagonal() {
        for (int r = lane; r < TILE; r += TEAM) {
            if (row.diagonal == ABSENT) {
                for (int column = 0; column < TILE; ++column) shared.diagonal[column][r] = T(0);
            }
            const bool counts = !system.unit_diagonal && part * TILE + r < size;
            const T pivot = counts ? shared.diagonal[r][r] : T(1);
            if (pivot == T(0)) system.progress.report_zero_pivot(row.index);
            shared.pivots[r] = Divisor<T>::of(pivot);
        }
    }

    DEVICE void start_sum() {
        const T alpha = conjugate_if(system.conjugates_alpha, system.alpha.get());
        for_share([&](int i, int j, int r, int side) {
            sum[i][j] = group == 0 ? conjugate_if(system.conjugated, alpha * shared.cell[r][side]) : T(0);
        });
    }

    // One row of a cell, from the lanes of this group that hold it.
    DEVICE T from_row(T held, int r) const {
        return ROW_LANES == 1 ? held : from_lane(held, r % ROW_LANES * SIDE_LANES + side_lane, GROUP);
    }

    // Control flow is the same across the wave: a lane that waited alone could block the one that it waits for.
    DEVICE void subtract_all_that_is_due(i32 turn) {
        for (;;) {
            UNROLL for (int k = 0; k < LINKS; ++k) {
                if (wave_any(due[k] <= turn)) subtract(k, due[k] <= turn);
            }
            const bool advances = next_tile < tile_count && first_due() == NEVER;
            if (!wave_any(advances)) return;
            wave_sync();
            if (advances) begin_pass();
            finish_copies();
            wave_sync();
        }
    }

    DEVICE void subtract(int k, bool now) {
        if (now && !is_far(k)) {
            const Shared& source = teams[sources[k] - first_slot];
            for_share([&](int i, int j, int r, int side) { solutions[k][i][j] = source.cell[r][side]; });
        }
        while (wave_any(is_awaited(k))) {
            pause(POLL_PAUSE);
            // Later tiles are polled along with this one, so that their round trips overlap.
            UNROLL for (int later = k; later < LINKS; ++later) {
                if (is_awaited(later)) poll(later);
            }
        }
        const Tile& tile = shared.tiles[k][group];
        UNROLL for (int column = 0; column < TILE; ++column) {
            T known[SIDES];
            UNROLL for (int j = 0; j < SIDES; ++j) known[j] = from_row(solutions[k][column / ROW_LANES][j], column);
            for_share([&](int i, int j, int r, int) {
                if (now) sum[i][j] = multiply_add(-tile[column][r], known[j], sum[i][j]);
            });
        }
        if (now) due[k] = NEVER;
    }

    // Adds up the groups' sums, substitutes through the diagonal tile, and publishes the result if `now`.
    DEVICE void finish(bool now) {
        Share x;
        UNROLL for (int i = 0; i < ROWS; ++i) {
            UNROLL for (int j = 0; j < SIDES; ++j) {
                x[i][j] = sum[i][j];
                UNROLL for (int step = GROUP; step < TEAM; step *= 2) x[i][j] += from_lane_xor(x[i][j], step);
            }
        }
        UNROLL for (int column = 0; column < TILE; ++column) {
            const Divisor<T> pivot = shared.pivots[column];
            T known[SIDES];
            UNROLL for (int j = 0; j < SIDES; ++j) known[j] = from_row(pivot.divide(x[column / ROW_LANES][j]), column);
            for_share([&](int i, int j, int r, int) {
                if (r == column) x[i][j] = known[j];
                if (r > column) x[i][j] = multiply_add(-shared.diagonal[column][r], known[j], x[i][j]);
            });
        }
        if (!now || group != 0) return;
        T* cell = cells + i64(slot) * CELL;
        for_share([&](int i, int j, int r, int side) {
            Published<T>::store(cell + r * WIDTH + side, x[i][j]);
            shared.cell[r][side] = x[i][j];
        });
    }
};
