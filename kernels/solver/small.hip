// potrf, potrs and posv for matrices that fit in shared memory several at a time.
//
// A wave copies its systems in, gives each to a group of LANES lanes, and copies the results out: every byte moves
// once. A lane has the rows LANES apart from its own, which are its slots. Rows from n to N are those of an identity.
#include "solver/packed.h"

// It serves the orders from LEAST_N to N, in panels of WIDTH columns. SIDES right sides are solved together; potrf has
// none. FACTORS is false for potrs.
template <class T, int N, int WIDTH, int LANES, int FACTORS, int SIDES, int ORDER, int LEAST_N> struct Small {
    using Arguments = Problem<T>;
    using R = Real<T>;
    using System = Packed<T, N, WIDTH, LANES, SIDES>;
    using Pack = typename System::Pack;
    static constexpr int MEMBERS = WAVE / LANES, SLOTS = divide_up(N, LANES);

    static constexpr bool BY_COLUMNS = Order(ORDER) == Order::COLUMN_MAJOR;
    // Where a group's rows are long runs of memory, each panel goes out from the registers that made it.
    static constexpr bool STORES_PANELS = BY_COLUMNS && !IS_COMPLEX<T> && LANES >= 16;
    // No more registers are given up than for the blocks that shared memory has room for.
    static constexpr int FITTING = (228 << 10) / (MEMBERS * sizeof(System) + 1024);
    static constexpr int THREADS = WAVE, RESIDENT = smaller(N <= 8 && SIDES <= 1 ? 32 : 16, FITTING);

    const Problem<T>& problem;
    System* systems;
    System& system;
    int lane;

    static DEVICE void run(const Problem<T>& problem, i64 block) {
        __shared__ System systems[MEMBERS];
        const int group = threadIdx.x / LANES;
        // Past the end of the batch a group repeats the last member, and writes the same bits.
        const i64 member = smaller(block * MEMBERS + group, problem.count - 1);
        Small{problem, systems, systems[group], int(threadIdx.x % LANES)}.work(member);
    }

    DEVICE void work(i64 member) {
        T* const a = problem.a.origin.member(member);
        T* const b = SIDES ? problem.b.origin.member(member) : nullptr;
        move_triangles<Move::IN>(a);
        move_sides<Move::IN>(b, 0);
        pad_with_identity();
        finish_copies();
        wave_sync();

        int failure = 0;
        if constexpr (FACTORS) {
            failure = factor({a, problem.a.ld});
            if (lane == 0) problem.info.set(member, failure);
            if constexpr (!STORES_PANELS) wave_sync(), move_triangles<Move::OUT>(a);
        }
        if constexpr (SIDES > 0) solve_all(b, failure != 0);
    }

    // ---- Moving ----

    template <Move MOVE> DEVICE void move_triangles(T* a) {
        auto place = [&](int member, Patch patch) {
            const int line = patch.first_line + patch.line;
            if (BY_COLUMNS) return systems[member].address(patch.along, line) + patch.first * System::STRIP;
            return systems[member].address(line, patch.first + patch.along);
        };
        const TriangleRegion<BY_COLUMNS, LEAST_N> triangle{problem.n};
        Patches<T, MEMBERS, N, N, 8>::template move<MOVE>(a, 1, problem.a.ld, triangle, place);
    }

    template <Move MOVE> DEVICE void move_sides(T* b, i64 first_side) {
        if constexpr (SIDES > 0) {
            auto place = [&](int member, Patch patch) {
                return systems[member].side(patch.first_line + patch.line) + patch.along + patch.first;
            };
            const ColumnsRegion<LEAST_N> columns{problem.n, int(smaller(problem.nrhs - first_side, i64(SIDES)))};
            const i64 down = problem.b_step_down(), across = problem.b_step_across();
            T* const first = b + first_side * across;
            Patches<T, MEMBERS, SIDES, N, 32>::template move<MOVE>(first, down, across, columns, place);
        }
    }

    DEVICE void pad_with_identity() {
        ROLLED for (int row = problem.n; row < N; row++) {
            UNROLL for (int slot = 0; slot < SLOTS; slot++)
                if (row_in(slot) <= row) system(row, row_in(slot)) = T(row_in(slot) == row);
        }
    }

    // ---- What the lanes of a group share ----

    template <class Value> static DEVICE Value from_row(Value value, int row) {
        return LANES == 1 ? value : from_lane(value, u32(row) % LANES, LANES);
    }

    static DEVICE void group_sync() {
        if (LANES > 1) wave_sync();
    }

    // The row of a slot, counting from `top`. A lane whose last slot is past the end reads the last row again.
    DEVICE int row_in(int slot, int top = 0) const { return top + lane + slot * LANES; }
    DEVICE int readable_row(int slot, int slots, int top = 0) const {
        return slot + 1 < slots ? row_in(slot, top) : smaller(row_in(slot, top), N - 1);
    }

    // ---- Factoring ----

    // Gives the pivot that failed, or 0.
    DEVICE int factor(Matrix<T> a) {
        int failure = NO_FAILURE;
        // Left-looking, so a panel is read once and written once. Panels with equally many slots share their code.
        static_for<0, SLOTS>([&](auto done) {
            constexpr int LEFT = SLOTS - decltype(done)::value;
            constexpr int FIRST = divide_up(larger(0, N - LEFT * LANES), WIDTH);
            constexpr int END = divide_up(N - (LEFT - 1) * LANES, WIDTH);
            if constexpr (FIRST < END) {
                ROLLED for (int panel = FIRST; panel < END; panel++) factor_panel<LEFT>(panel, a, failure);
            }
        });
        return failure == NO_FAILURE ? 0 : failure;
    }

    template <int LEFT> DEVICE void factor_panel(int panel, Matrix<T> a, int& failure) {
        const int top = panel * WIDTH;
        T entries[LEFT][WIDTH];
        UNROLL for (int slot = 0; slot < LEFT; slot++)
            system.read_row(entries[slot], readable_row(slot, LEFT, top), panel);

        const Pack* strip = system.strip(0);
        ROLLED for (int earlier = 0; earlier < panel; earlier++, strip -= WIDTH) {
            UNROLL_BY(LEFT == 1 ? 4 : LEFT == 2 ? 2 : 1)
            for (int s = 0; s < System::STRIPS; s++, strip += System::height(earlier))
                subtract_strip(entries, strip, top);
        }

        R pivot = from_row(real_part(entries[0][0]), 0);
        static_for<0, WIDTH>([&](auto column) {
            constexpr int C = decltype(column)::value, OWNER = C / LANES;
            const R inverse = inverse_root(pivot);
            UNROLL for (int slot = OWNER; slot < LEFT; slot++) entries[slot][C] *= inverse;
            if (!is_acceptable(pivot)) failure = smaller(failure, top + C + 1);
            const R root = diagonal_entry(pivot, inverse);
            // The next pivot's lane needs nothing from the others, so it does not wait for the update.
            if constexpr (C + 1 < WIDTH) {
                const T(&next)[WIDTH] = entries[(C + 1) / LANES];
                pivot = from_row(less_square(real_part(next[C + 1]), next[C]), C + 1);
            }
            UNROLL for (int later = C + 1; later < WIDTH; later++) {
                const T factor = -conjugate(from_row(entries[later / LANES][C], later));
                UNROLL for (int slot = later / LANES; slot < LEFT; slot++)
                    entries[slot][later] = multiply_add(entries[slot][C], factor, entries[slot][later]);
            }
            if (lane == C % LANES) entries[OWNER][C] = root;
        });

        if constexpr (STORES_PANELS) store_panel(entries, a.from(top + lane, top), problem.n - top);
        // Lanes past the end must have read the last row before its owner writes it.
        if (N % LANES != 0 || LANES > WIDTH) group_sync();
        UNROLL for (int slot = 0; slot < LEFT; slot++)
            if (slot + 1 < LEFT || row_in(slot, top) < N) system.write_row(entries[slot], row_in(slot, top), panel);
        group_sync();
    }

    // `own` starts at this lane's first row of the panel, which has `rows` rows.
    template <int LEFT> DEVICE void store_panel(const T (&entries)[LEFT][WIDTH], Matrix<T> own, int rows) {
        UNROLL for (int column = 0; column < WIDTH; column++) UNROLL for (int slot = 0; slot < LEFT; slot++) {
            const bool exists = (slot + 1 < LEFT && N - LEAST_N < WIDTH) || row_in(slot) < rows;
            if (exists & (slot > 0 || lane >= column))
                store_streaming(&own(slot * LANES, column), entries[slot][column]);
        }
    }

    template <int LEFT> DEVICE void subtract_strip(T (&entries)[LEFT][WIDTH], const Pack* strip, int top) {
        Pack own[LEFT];
        UNROLL for (int slot = 0; slot < LEFT; slot++) own[slot] = strip[readable_row(slot, LEFT, top)];
        UNROLL for (int column = 0; column < WIDTH; column++) {
            const Pack common = strip[top + column];
            UNROLL for (int k = 0; k < System::STRIP; k++) UNROLL for (int slot = column / LANES; slot < LEFT; slot++)
                entries[slot][column] =
                    multiply_add(own[slot].column[k], -conjugate(common.column[k]), entries[slot][column]);
        }
    }

    // ---- Solving ----

    // A substitution takes STEP unknowns at a time. The steps of a stage use the same slots, so they share code.
    static constexpr int STEP = SIDES == 1 ? (N <= 32 || N > 64 ? WIDTH : 4) : System::STRIP, STEPS = N / STEP;
    static constexpr int STAGE_SLOTS = divide_up(STEP, LANES), STAGE_STEPS = divide_up(LANES, STEP);
    static constexpr int STAGES = divide_up(STEPS, STAGE_STEPS);

    // Each row's value before the division by its diagonal entry, which happens as it is sent to the other rows.
    using Unknowns = T[SLOTS][SIDES ? SIDES : 1];

    DEVICE void solve_all(T* b, bool failed) {
        R inverse[SLOTS];
        UNROLL for (int slot = 0; slot < SLOTS; slot++) {
            const int row = readable_row(slot, SLOTS);
            inverse[slot] = 1 / real_part(system(row, row));
        }
        ROLLED for (i64 first_side = 0;; first_side += SIDES) {
            solve(inverse, failed);
            wave_sync();
            move_sides<Move::OUT>(b, first_side);
            if (SIDES == 1 || first_side + SIDES >= problem.nrhs) return;

            wave_sync();
            move_sides<Move::IN>(b, first_side + SIDES);
            finish_copies();
            wave_sync();
        }
    }

    // The right sides of a member that failed stay as they came.
    DEVICE void solve(const R (&inverse)[SLOTS], bool failed) {
        Unknowns x;
        auto each = [&](auto visit) {
            UNROLL for (int slot = 0; slot < SLOTS; slot++) UNROLL for (int side = 0; side < SIDES; side++)
                visit(x[slot][side], slot, side);
        };
        auto is_row = [&](int slot) { return (slot + 1) * LANES <= LEAST_N || row_in(slot) < problem.n; };

        each([&](T& value, int slot, int side) {
            value = is_row(slot) ? conjugate_if(problem.conjugate_b, system.side(side)[row_in(slot)]) : T(0);
        });
        static_for<0, STAGES>([&](auto stage) {
            constexpr int STAGE = decltype(stage)::value, END = smaller(STEPS, (STAGE + 1) * STAGE_STEPS);
            ROLLED for (int step = STAGE * STAGE_STEPS; step < END; step++)
                forward<STAGE * STAGE_SLOTS>(x, inverse, step);
        });
        each([&](T& value, int slot, int) { value *= inverse[slot]; });
        static_for<0, STAGES>([&](auto done) {
            constexpr int STAGE = STAGES - 1 - decltype(done)::value, END = smaller(STEPS, (STAGE + 1) * STAGE_STEPS);
            ROLLED for (int step = END - 1; step >= STAGE * STAGE_STEPS; step--)
                backward<STAGE * STAGE_SLOTS>(x, inverse, step);
        });
        each([&](T& value, int slot, int side) {
            if (is_row(slot) && !failed)
                system.side(side)[row_in(slot)] = conjugate_if(problem.conjugate_b, value * inverse[slot]);
        });
    }

    // Substitutes the unknowns of a step, which start in slot FIRST, into the rows below.
    template <int FIRST> DEVICE void forward(Unknowns& x, const R (&inverse)[SLOTS], int step) {
        const int top = step * STEP;
        T entries[SLOTS][STEP];
        UNROLL for (int slot = FIRST; slot < SLOTS; slot++) {
            const int row = readable_row(slot, SLOTS);
            system.read_row(entries[slot], slot == FIRST ? larger(row, top) : row, step);
        }
        UNROLL for (int column = 0; column < STEP; column++) UNROLL for (int side = 0; side < SIDES; side++) {
            const int owner = FIRST + column / LANES;
            const T known = -from_row(x[owner][side] * inverse[owner], top + column);
            UNROLL for (int slot = owner; slot < SLOTS; slot++)
                if (slot > owner || row_in(slot) > top + column)
                    x[slot][side] = multiply_add(entries[slot][column], known, x[slot][side]);
        }
    }

    // The same with Lᴴ, into the rows above.
    template <int FIRST> DEVICE void backward(Unknowns& x, const R (&inverse)[SLOTS], int step) {
        UNROLL for (int column = STEP - 1; column >= 0; column--) {
            const int owner = FIRST + column / LANES, known_row = step * STEP + column;
            T known[SIDES];
            UNROLL for (int side = 0; side < SIDES; side++)
                known[side] = -from_row(x[owner][side] * inverse[owner], known_row);
            UNROLL for (int slot = 0; slot <= owner; slot++) {
                const T entry = conjugate(system(known_row, readable_row(slot, SLOTS)));
                const bool above = slot < owner || row_in(slot) < known_row;
                UNROLL for (int side = 0; side < SIDES; side++)
                    if (above) x[slot][side] = multiply_add(entry, known[side], x[slot][side]);
            }
        }
    }
};
