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
    static_assert(TEAM <= WAVE && THREADS % WAVE == 0);

    // By columns, padded so that neither copying it in nor reading it meets bank conflicts.
    using Tile = T[TILE][TILE % 4 == 0 ? TILE + 2 : TILE];
    // A lane's part of a cell.
    using Share = T[ROWS][SIDES];
    // Every row of a lane's sides.
    using Columns = T[TILE][SIDES];

    struct alignas(16) Shared {
        Tile tiles[LINKS][LINK_LANES], diagonal;
        T reciprocals[TILE];
        Real<T> shifts[TILE];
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
    bool has_passes;  // whether any group in the wave has tiles left to fetch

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
        // A strip whose latest source is far need not wait for its level's turn.
        const bool has_near = tile_count > linked_tiles || (tile_count > 0 && last_linked_slot() >= first_slot);
        const i32 own_turn = !live ? NEVER : has_near ? turn_of(slot, row.level, part) : 0;

        begin_pass();
        fetch_right_sides();
        if (row.diagonal != ABSENT) fetch_tile<TEAM>(shared.diagonal, row.diagonal, part, part, lane);
        const T* gate = threadIdx.x == 0 ? gate_cell() : nullptr;
        T at_gate = gate ? Published<T>::load(gate) : T(0);
        finish_copies();
        wave_sync();
        prepare_diagonal();
        start_sum();
        for (; Published<T>::is_missing(at_gate); at_gate = Published<T>::load(gate)) pause(0);
        __syncthreads();

        // Every vote and branch from here on delays the next level, so most are settled beforehand.
        const bool starts = wave_any(own_turn == 0);
        has_passes = wave_any(next_tile < tile_count);
        do subtract_far();
        while (has_passes && advance());
        if (starts) finish(own_turn == 0);
        if (last_turn > 0) {
            const i32 wave_first = -wave_largest(-smaller(own_turn, first_due()));
            const i32 wave_last = wave_largest(live ? own_turn : 0);
            for (i32 turn = 1; turn <= last_turn; ++turn) {
                __syncthreads();
                if (turn < wave_first || turn > wave_last) continue;
                do subtract_near(turn);
                while (has_passes && advance());
                finish(own_turn == turn);
            }
        }
        if (system.stores_x) store_x();
    }

    DEVICE static i32 wave_largest(i32 value) {
        UNROLL for (int step = GROUP; step < WAVE; step *= 2) value = larger(value, from_lane_xor(value, step));
        return value;
    }

    DEVICE i32 last_linked_slot() const { return (system.schedule.links[row.end - 1].position + 1) * parts - 1; }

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

    // Calls body(entry of the cell, its place in B or X, whether that exists) with lanes running along memory.
    template <class Entry, class Body> DEVICE void for_cell(const Sides<Entry>& matrix, Body body) const {
        if (matrix.row_step == 1) for_cell<true>(Sides<Entry>{matrix.first, 1, matrix.side_step}, body);
        else for_cell<false>(Sides<Entry>{matrix.first, matrix.row_step, 1}, body);
    }

    template <bool BY_COLUMNS, class Entry, class Body> DEVICE void for_cell(Sides<Entry> matrix, Body body) const {
        constexpr int LINE = BY_COLUMNS ? TILE : WIDTH;
        const i32 first_side = panel * WIDTH, sides = row.index == ABSENT ? 0 : system.sides - first_side;
        matrix.first = &matrix(row.index * size, first_side);
        UNROLL for (int step = 0; step < CELL; step += TEAM) {
            if (CELL % TEAM != 0 && step + lane >= CELL) continue;
            // Where lines divide the team evenly, each step moves a lane's place by a constant.
            const u32 entry = TEAM % LINE == 0 ? lane : step + lane;
            const i32 line = entry / LINE + (TEAM % LINE == 0 ? step / LINE : 0), along = entry % LINE;
            const i32 down = BY_COLUMNS ? along : line, across = BY_COLUMNS ? line : along;
            const i32 in_block = part * TILE + down;
            const bool exists = across < sides && (!SPLIT || in_block < size);
            body(shared.cell[down][across], &matrix(system.mirror(in_block), across), exists);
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

    // A row whose pivot needs a shift takes it whole, so that substitution only multiplies by reciprocals.
    DEVICE void prepare_diagonal() {
        for (int r = lane; r < TILE; r += TEAM) {
            if (row.diagonal == ABSENT) {
                for (int column = 0; column < TILE; ++column) shared.diagonal[column][r] = T(0);
            }
            const bool counts = !system.unit_diagonal && row.index != ABSENT && part * TILE + r < size;
            const T pivot = counts ? shared.diagonal[r][r] : T(1);
            if (pivot == T(0)) system.progress.report_zero_pivot(row.index);
            const Divisor<T> divisor = Divisor<T>::of(pivot);
            shared.reciprocals[r] = divisor.reciprocal;
            shared.shifts[r] = divisor.shift;
            if (divisor.shift == 1) continue;
            ROLLED for (int column = 0; column < r; ++column) shared.diagonal[column][r] *= divisor.shift;
        }
    }

    DEVICE void start_sum() {
        const T alpha = conjugate_if(system.conjugates_alpha, system.alpha.get());
        for_share([&](int i, int j, int r, int side) {
            sum[i][j] = group == 0 ? conjugate_if(system.conjugated, alpha * shared.cell[r][side]) : T(0);
        });
    }

    // Gives each lane of a group every row of its sides.
    DEVICE void gather(Columns& columns, const Share& share) const {
        UNROLL for (int r = 0; r < TILE; ++r) {
            const int holder = r % ROW_LANES * SIDE_LANES + side_lane;
            UNROLL for (int j = 0; j < SIDES; ++j) {
                columns[r][j] = ROW_LANES == 1 ? share[r / ROW_LANES][j] : from_lane(share[r / ROW_LANES][j], holder, GROUP);
            }
        }
    }

    // Takes held tile k, times the solution known(row, j), from the sum.
    template <class Known> DEVICE void subtract(int k, Known known) {
        const Tile& tile = shared.tiles[k][group];
        UNROLL for (int column = 0; column < TILE; ++column) {
            for_share([&](int i, int j, int r, int) {
                sum[i][j] = multiply_add(-tile[column][r], known(column, j), sum[i][j]);
            });
        }
        due[k] = NEVER;
    }

    // The whole wave waits together: a lane that waited alone could hold up the one that it waits for.
    DEVICE void subtract_far() {
        for (;;) {
            bool awaited[LINKS], any = false;
            UNROLL for (int k = 0; k < LINKS; ++k) any |= awaited[k] = is_awaited(k);
            if (!wave_any(any)) break;
            pause(0);
            UNROLL for (int k = 0; k < LINKS; ++k) {
                if (awaited[k]) poll(k);
            }
        }
        UNROLL for (int k = 0; k < LINKS; ++k) {
            Columns known;
            gather(known, solutions[k]);
            if (due[k] == 0) subtract(k, [&](int r, int j) { return known[r][j]; });
        }
    }

    DEVICE void subtract_near(i32 turn) {
        UNROLL for (int k = 0; k < LINKS; ++k) {
            if (due[k] > turn) continue;
            const Shared& source = teams[sources[k] - first_slot];
            subtract(k, [&](int r, int j) { return source.cell[r][own_side(j)]; });
        }
    }

    // Fetches the next pass for the groups that have used up theirs. False if there are none.
    // Sources ascend, so a group that has met a near one meets no more that are far.
    DEVICE bool advance() {
        const bool advances = next_tile < tile_count && first_due() == NEVER;
        if (!wave_any(advances)) return false;
        wave_sync();
        if (advances) begin_pass();
        has_passes = wave_any(next_tile < tile_count);
        finish_copies();
        wave_sync();
        return true;
    }

    // Adds up the groups' sums, substitutes through the diagonal tile, and publishes the result if `now`.
    // Each lane substitutes whole columns, which is quicker than an exchange at every step.
    DEVICE void finish(bool now) {
        Share total = {};
        for_share([&](int i, int j, int r, int) { total[i][j] = sum[i][j] * shared.shifts[r]; });
        UNROLL for (int step = GROUP; step < TEAM; step *= 2) {
            UNROLL for (int entry = 0; entry < ROWS * SIDES; ++entry) {
                total[entry / SIDES][entry % SIDES] += from_lane_xor(total[entry / SIDES][entry % SIDES], step);
            }
        }
        Columns x;
        gather(x, total);
        if (!now || group != 0) return;

        UNROLL for (int column = 0; column < TILE; ++column) {
            UNROLL for (int j = 0; j < SIDES; ++j) {
                const T known = x[column][j] * shared.reciprocals[column];
                if (column % ROW_LANES == row_lane) total[column / ROW_LANES][j] = known;
                UNROLL for (int r = 0; r < TILE; ++r) {
                    if (r > column) x[r][j] = multiply_add(-shared.diagonal[column][r], known, x[r][j]);
                }
            }
        }
        T* cell = cells + i64(slot) * CELL;
        for_share([&](int i, int j, int r, int side) {
            shared.cell[r][side] = total[i][j];
            Published<T>::store(cell + r * WIDTH + side, total[i][j]);
        });
    }
};
