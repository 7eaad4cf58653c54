// The block triangular solve, as one kernel whose blocks wait for one another.
//
// Its time is either the bytes moved, or the levels times the delay from one strip's result to the next one's. So a
// team fetches its tiles before it waits. Results of other thread blocks ("far") are polled for in global memory.
// Those of its own ("near") pass through shared memory, a level to a turn, with a barrier between turns.
//
// The schedule and the shape fix the order of every sum, so results repeat bit for bit.
#include "sparse/bsr/strip.h"

// A team of lanes solves one strip for one panel. It has GROUPS groups, which share out the strip's tiles and hold HELD
// of them at a time. A group has ROW_LANES lanes for each of the panel's WIDTH sides, which share out the rows.
template <class T, int TILE, int SPLIT, int WIDTH, int ROW_LANES, int GROUPS, int HELD, int TEAMS, int RESIDENT_>
struct Solve {
    using Arguments = System<T>;
    static constexpr int GROUP = WIDTH * ROW_LANES, TEAM = GROUP * GROUPS, PASS = GROUPS * HELD;
    static constexpr int THREADS = TEAM * TEAMS, RESIDENT = RESIDENT_;
    static constexpr int ROWS = (TILE + ROW_LANES - 1) / ROW_LANES;
    static constexpr i32 NEVER = 0x7fffffff;
    static_assert(TEAM <= WAVE && THREADS % WAVE == 0);

    using Place = Strip<T, TILE, SPLIT != 0, WIDTH, TEAM, TEAMS>;
    // One side of a cell, and a lane's rows of that.
    using Column = T[TILE];
    using Share = T[ROWS];

    struct alignas(16) Shared {
        typename Place::Tile tiles[HELD][GROUPS], diagonal;
        T reciprocals[TILE];
        Real<T> shifts[TILE];
        typename Place::Cell cell;  // B, and then the solution
    };

    const System<T>& system;
    Shared* const teams;
    const Place strip;
    Shared& shared = teams[strip.team];
    const int group = strip.lane / GROUP, row_lane = strip.lane % GROUP / WIDTH, side = strip.lane % WIDTH;

    // The strip's tiles are those of its row's links, then those left of it in the diagonal block.
    const i32 linked_tiles = (strip.row.end - strip.first_link) * strip.parts;
    const i32 tile_count = strip.live ? linked_tiles + (strip.row.diagonal == ABSENT ? 0 : strip.part) : 0;
    // Passes are aligned to the end, so that the tiles whose solutions come last are all held at once.
    i32 next_tile = tile_count - larger(divide_up(tile_count, PASS), 1) * PASS + group;
    bool has_passes = false;  // whether any group in the wave has tiles left to fetch

    i32 sources[HELD] = {};  // the slot of the solution that each held tile multiplies
    i32 due[HELD] = {};      // the turn in which that can be read (0 if it is far), or NEVER once it has been used
    Share polled[HELD] = {}, sum = {};

    DEVICE static void run(const Arguments& system, i64) {
        __shared__ Shared teams[TEAMS];
        __shared__ i32 panel, first_slot;
        if (threadIdx.x == 0) {
            const u32 ticket = system.progress.take_ticket();
            panel = ticket % system.panels;
            first_slot = ticket / system.panels * TEAMS;
        }
        __syncthreads();
        Solve{system, teams, Place(system, panel, first_slot)}.solve();
    }

    DEVICE void solve() {
        const i32 own_turn = turn_to_finish(), last_turn = strip.last_turn();
        begin_pass();
        strip.fetch_right_sides(shared.cell);
        strip.template fetch_tile<TEAM>(shared.diagonal, strip.row.diagonal, strip.part);
        // Until the front is close, one thread polls for the whole block, which keeps the cache quiet.
        const T* gate = threadIdx.x == 0 ? strip.gate() : nullptr;
        T at_gate = gate ? Published<T>::load(gate) : T(0);
        finish_copies();
        wave_sync();
        prepare_diagonal();
        start_sum();
        for (; Published<T>::is_missing(at_gate); at_gate = Published<T>::load(gate)) pause(0);
        __syncthreads();

        // Every vote and branch from here on delays the next level, so they are settled early where possible.
        const bool starts = wave_any(own_turn == 0);
        has_passes = wave_any(next_tile < tile_count);
        do subtract_far();
        while (has_passes && advance());
        if (starts) {
            Share x;
            finish(x);
            if (own_turn == 0) {
                publish(x);
                keep(x);
            }
        }
        if (last_turn > 0) take_turns(own_turn, last_turn);
        wave_sync();
        if (system.stores_x) strip.store_x(shared.cell);
    }

    // A strip whose latest source is far need not wait for its level's turn.
    DEVICE i32 turn_to_finish() const {
        if (!strip.live) return NEVER;
        const i32 latest = linked_tiles > 0 ? system.schedule.links[strip.row.end - 1].position : -1;
        const bool has_near = tile_count > linked_tiles || (latest + 1) * strip.parts > strip.first_slot;
        return has_near ? strip.turn_of(strip.slot, strip.row.level, strip.part) : 0;
    }

    DEVICE void take_turns(i32 own_turn, i32 last_turn) {
        const i32 wave_first = -wave_largest(-first_due()), wave_last = wave_largest(strip.live ? own_turn : 0);
        const auto turns = [&](auto subtract) {
            for (i32 turn = 1; turn <= last_turn; ++turn) {
                if (wave_first <= turn && turn <= wave_last) {
                    subtract(turn);
                    Share x;
                    finish(x);
                    if (own_turn == turn) keep(x);
                }
                __syncthreads();
            }
        };
        // Most blocks hold all their near tiles already, and run a loop with no fetching in it.
        if (!__syncthreads_or(has_passes)) {
            turns([&](i32 turn) { subtract_near(turn); });
        } else {
            turns([&](i32 turn) {
                do subtract_near(turn);
                while (advance());
            });
        }
        // Later blocks need the last turn's results, so they lose little by getting the others with them.
        Share x = {};
        for_rows([&](int i, int r) { x[i] = shared.cell[r][side]; });
        if (strip.live && own_turn > 0) publish(x);
    }

    DEVICE static i32 wave_largest(i32 value) {
        UNROLL for (int step = GROUP; step < WAVE; step *= 2) value = larger(value, from_lane_xor(value, step));
        return value;
    }

    // Calls body(place in a Share, row) for each of this lane's rows.
    template <class Body> DEVICE void for_rows(Body body) const {
        UNROLL for (int i = 0; i < ROWS; ++i) {
            const int r = row_lane + i * ROW_LANES;
            if (TILE % ROW_LANES == 0 || r < TILE) body(i, r);
        }
    }

    DEVICE void gather(Column& column, const Share& share) const {
        UNROLL for (int r = 0; r < TILE; ++r) {
            const T held = share[r / ROW_LANES];
            column[r] = ROW_LANES == 1 ? held : from_lane(held, r % ROW_LANES * WIDTH + side, GROUP);
        }
    }

    // Starts every load of this group's next HELD tiles at once.
    DEVICE void begin_pass() {
        Link links[HELD];
        UNROLL for (int k = 0; k < HELD; ++k) {
            const i32 tile = next_tile + k * GROUPS;
            const bool is_linked = tile >= 0 && (!SPLIT || tile < linked_tiles);
            links[k] = {strip.position, strip.row.diagonal};
            if (is_linked) links[k] = system.schedule.links[strip.first_link + tile / strip.parts];
        }
        UNROLL for (int k = 0; k < HELD; ++k) {
            const i32 tile = next_tile + k * GROUPS, part = tile % strip.parts;
            due[k] = NEVER;
            if (tile < 0) continue;
            sources[k] = links[k].position * strip.parts + part;
            strip.template fetch_tile<GROUP>(shared.tiles[k][group], links[k].block, part);
            if (sources[k] < strip.first_slot) {
                due[k] = 0;
                poll(k);
            } else {
                due[k] = strip.turn_of(sources[k], system.schedule.rows[links[k].position].level, part) + 1;
            }
        }
        next_tile += PASS;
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

    DEVICE i32 first_due() const {
        i32 first = NEVER;
        UNROLL for (int k = 0; k < HELD; ++k) first = smaller(first, due[k]);
        return first;
    }

    DEVICE void poll(int k) {
        const T* cell = strip.published(sources[k]) + side;
        for_rows([&](int i, int r) { polled[k][i] = Published<T>::load(cell + r * WIDTH); });
    }

    // A row whose pivot needs a shift takes it whole, so that substitution only multiplies by reciprocals.
    DEVICE void prepare_diagonal() {
        for (int r = strip.lane; r < TILE; r += TEAM) {
            const bool exists = strip.row.index != ABSENT && strip.part * TILE + r < strip.size;
            const bool counts = exists && !system.unit_diagonal;
            const T pivot = !counts ? T(1) : strip.row.diagonal == ABSENT ? T(0) : shared.diagonal[r][r];
            if (pivot == T(0)) system.progress.report_zero_pivot(strip.row.index);
            const Divisor<T> divisor = Divisor<T>::of(pivot);
            shared.reciprocals[r] = divisor.reciprocal;
            shared.shifts[r] = divisor.shift;
            if (divisor.shift == 1) continue;
            ROLLED for (int column = 0; column < r; ++column) shared.diagonal[column][r] *= divisor.shift;
        }
    }

    DEVICE void start_sum() {
        if (group != 0 || strip.row.index == ABSENT) return;
        const T alpha = conjugate_if(system.conjugates_alpha, system.alpha.get());
        for_rows([&](int i, int r) { sum[i] = conjugate_if(system.conjugated, alpha * shared.cell[r][side]); });
    }

    // Takes held tile k, times the solution known(row), from the sum.
    template <class Known> DEVICE void subtract(int k, Known known) {
        UNROLL for (int column = 0; column < TILE; ++column) {
            const T* entries = shared.tiles[k][group][column];
            for_rows([&](int i, int r) { sum[i] = multiply_add(-entries[r], known(column), sum[i]); });
        }
        due[k] = NEVER;
    }

    // The whole wave waits together: a lane that waited alone could hold up the one that it waits for.
    DEVICE void subtract_far() {
        for (;;) {
            bool awaited[HELD] = {}, any = false;
            UNROLL for (int k = 0; k < HELD; ++k) {
                for_rows([&](int i, int) { awaited[k] |= due[k] == 0 && Published<T>::is_missing(polled[k][i]); });
                any |= awaited[k];
            }
            if (!wave_any(any)) break;
            pause(0);
            UNROLL for (int k = 0; k < HELD; ++k) {
                if (awaited[k]) poll(k);
            }
        }
        UNROLL for (int k = 0; k < HELD; ++k) {
            Column known;
            gather(known, polled[k]);
            if (due[k] == 0) subtract(k, [&](int r) { return known[r]; });
        }
    }

    DEVICE void subtract_near(i32 turn) {
        UNROLL for (int k = 0; k < HELD; ++k) {
            if (due[k] <= turn) subtract(k, [&](int r) { return teams[sources[k] - strip.first_slot].cell[r][side]; });
        }
    }

    // Adds up the groups' sums and substitutes through the diagonal tile. Each lane does that for the whole of its
    // side, which is quicker than an exchange at every step.
    DEVICE void finish(Share& x) const {
        UNROLL for (int i = 0; i < ROWS; ++i) x[i] = T(0);
        for_rows([&](int i, int r) { x[i] = sum[i] * shared.shifts[r]; });
        UNROLL for (int step = GROUP; step < TEAM; step *= 2) {
            UNROLL for (int i = 0; i < ROWS; ++i) x[i] += from_lane_xor(x[i], step);
        }
        Column rest;
        gather(rest, x);
        UNROLL for (int column = 0; column < TILE; ++column) {
            const T known = rest[column] * shared.reciprocals[column];
            if (column % ROW_LANES == row_lane) x[column / ROW_LANES] = known;
            UNROLL for (int r = 0; r < TILE; ++r) {
                if (r > column) rest[r] = multiply_add(-shared.diagonal[column][r], known, rest[r]);
            }
        }
    }

    DEVICE void keep(const Share& x) {
        if (group == 0) for_rows([&](int i, int r) { shared.cell[r][side] = x[i]; });
    }

    // The groups share out the rows, since each store to a line that is being polled is slow.
    DEVICE void publish(const Share& x) const {
        UNROLL for (int first = 0; first < ROWS; first += GROUPS) {
            T mine = x[first];
            UNROLL for (int i = 0; i < ROWS; ++i) {
                if (i / GROUPS == first / GROUPS && i % GROUPS == group) mine = x[i];
            }
            const int r = row_lane + (first + group) * ROW_LANES;
            if (r < TILE) Published<T>::store(strip.published(strip.slot) + r * WIDTH + side, mine);
        }
    }
};
