// A X = α B for a triangular A, by plain substitution: no block of A is inverted.
//
// A group of lanes has a strip of right sides, and takes the equations a block at a time. For each it subtracts what
// the earlier unknowns contribute, with the product core, and then each lane solves the diagonal block for one side.
// Where strips are too few to fill the card, every block has a group of its own, which waits for the one before.
#include "blas/direct.h"
#include "blas/system.h"

// Blocks have N equations. With no SIDE_TILES there is only one block, and a group is N lanes with N sides.
template <class T, int N, int SIDE_TILES, int DEPTH, int RESIDENT_BLOCKS> struct Substitution {
    static constexpr int THREADS = 128, RESIDENT = RESIDENT_BLOCKS;
    static constexpr int LANES = SIDE_TILES ? TEAM : N, SIDES = SIDE_TILES ? SIDE_TILES * TILE : N;

    // `chain` is null, or zeros: a ticket counter, and then for each strip the equations that are solved.
    using Arguments = System<T>;

    // A group's dynamic shared memory. The gaps put lanes, and groups, on different banks.
    struct alignas(16) Shared {
        T columns[N][N + 16 / sizeof(T)];  // below the diagonal, with its reciprocal on it
        T sides[SIDES][N + 1];
        char gap[16];
    };

    const Arguments& arguments;
    Shared& shared;
    Lattice<T> l, x;
    T alpha;
    int sides;
    bool stores;
    i32* solved;

    static DEVICE int lane() { return threadIdx.x % LANES; }

    static DEVICE void run(const Arguments& arguments, i64 block) {
        constexpr int GROUPS = WAVE / LANES;
        const bool chained = SIDE_TILES > 0 && arguments.chain;
        const i64 strips = arguments.count * arguments.strips_a_member;
        i64 job = block * (blockDim.x / WAVE) + threadIdx.x / WAVE;
        int first_step = 0, end_step = SIDE_TILES ? divide_up(arguments.order, N) : 1;
        if (chained) {
            const int ticket = draw_ticket(arguments.chain);
            const int jobs_a_step = divide_up(int(strips), GROUPS);
            first_step = ticket / jobs_a_step, end_step = first_step + 1, job = ticket % jobs_a_step;
        }

        // A group with nothing to store still keeps step with the others of its wave.
        const i64 own = job * GROUPS + wave_lane() / LANES, strip = smaller(own, strips - 1);
        const i64 member = arguments.strips_a_member == 1 ? strip : strip / arguments.strips_a_member;
        const i64 first_side = (strip - member * arguments.strips_a_member) * SIDES;
        const bool stores = own < strips && !arguments.skip.has(member);
        if (!wave_any(stores)) return;

        const T alpha = arguments.alpha.get();
        const Lattice<T> l = arguments.lower(member), x = arguments.unknowns(member).from(0, first_side);
        const int sides = part_before(arguments.sides, first_side, SIDES);
        i32* solved = chained ? arguments.chain + 1 + strip : nullptr;
        Substitution self{arguments, dynamic_shared<Shared>()[threadIdx.x / LANES], l, x, alpha, sides, stores, solved};

        // The first block is the ragged one, since it has the least work.
        const int ragged = (arguments.order - 1) % N + 1;
        ROLLED for (int step = first_step; step < end_step; step++)
            self.solve_block(step == 0 ? 0 : ragged + (step - 1) * N, step == 0 ? ragged : N);
    }

    DEVICE void solve_block(int top, int size) {
        const Lattice<T> block = l.from(top, top), unknowns = x.from(top, 0);
        auto for_each_unknown = [&](auto visit) {
            auto with_copy = [&](T& global, int i, int j) { visit(global, shared.sides[j][i]); };
            for_each_element<SIDES>(unknowns, size, sides, with_copy);
        };
        if (alpha == T(0)) {
            if (stores) for_each_unknown([](T& global, T&) { global = T(0); });
            return;
        }

        for_each_unknown([](T& global, T& copy) { start_copy(&copy, &global); });
        for_each_element<N>(block, size, size, [&](T& global, int i, int j) {
            if (i > j) start_copy(&shared.columns[j][i], &global);
        });
        if (lane() < size) shared.columns[lane()][lane()] = arguments.inverse_of(block(lane(), lane()));

        if constexpr (SIDE_TILES > 0) {
            if (top > 0) subtract_earlier(top);
        }
        finish_copies();
        wave_sync();
        if (lane() < SIDES) solve_side(shared.sides[lane()], top == 0 ? alpha : T(1));
        wave_sync();
        if (stores) for_each_unknown([](T& global, T& copy) { global = copy; });
        wave_sync();
        if (solved && stores && lane() == 0) store_release<Scope::GPU>(solved, top + size);
    }

    // Visits the first `rows` by `columns` of N by COLUMNS elements, with lanes side by side in memory.
    template <int COLUMNS, class Visit>
    static DEVICE void for_each_element(Lattice<T> matrix, int rows, int columns, Visit visit) {
        if (matrix.is_by_columns()) {
            for_each_in_lines<N, COLUMNS>(matrix, rows, columns, visit);
        } else {
            auto turned = [&](T& element, int j, int i) { visit(element, i, j); };
            for_each_in_lines<COLUMNS, N>(matrix.transposed(), columns, rows, turned);
        }
    }

    template <int LENGTH, int LINES, class Visit>
    static DEVICE void for_each_in_lines(Lattice<T> matrix, int length, int lines, Visit visit) {
        constexpr int AT_ONCE = LANES / LENGTH;
        const int along = lane() % LENGTH, first_line = lane() / LENGTH;
        if (along >= length) return;
        T* element = &matrix(along, first_line);
        UNROLL_BY(8) for (int line = first_line; line < lines; line += AT_ONCE) {
            visit(*element, along, line);
            element += AT_ONCE * matrix.across;
        }
    }

    // Leaves α B less what the unknowns before `top` contribute.
    DEVICE void subtract_earlier(int top) {
        constexpr int ROWS = N / TILE, LOAD = DEPTH * SLICE;
        const auto equations = Band<T, ROWS>::of(l.from(top, 0), N);
        const auto known = Band<T, SIDE_TILES>::of(x.transposed(), sides);
        Tile<Widened<T>> sums[SIDE_TILES][ROWS] = {};
        int seen = solved && stores ? 0 : top;
        ROLLED for (int first = top - divide_up(top, LOAD) * LOAD; first < top; first += LOAD) {
            const auto columns = Columns<DEPTH>::from(first, top);
            Slices<T, DEPTH, ROWS, SIDE_TILES> slices;
            equations.load(slices.a, columns);
            await_count(solved, seen, first + LOAD);
            known.load(slices.b, columns);
            slices.subtract_from(sums, columns, arguments.a.conjugated, true);
        }

        finish_copies();
        wave_sync();
        UNROLL for (int j = 0; j < SIDE_TILES; j++) UNROLL for (int slice = 0; slice < 2; slice++)
            UNROLL for (int i = 0; i < ROWS; i++) {
                T& entry = shared.sides[j * TILE + tile_column(slice)][i * TILE + tile_row()];
                entry = multiply_add(alpha, entry, T(sums[j][i].slice[slice]));
            }
    }

    // Rows past a ragged end hold anything, but reach no row before them.
    DEVICE void solve_side(T (&side)[N + 1], T scale) const {
        // conj(L) x = b is L conj(x) = conj(b).
        const bool conjugated = arguments.a.conjugated;
        T unknown[N];
        UNROLL for (int i = 0; i < N; i++) unknown[i] = conjugate_if(conjugated, side[i]);
        if (scale != T(1)) UNROLL for (int i = 0; i < N; i++) unknown[i] *= conjugate_if(conjugated, scale);
        static_for<0, N>([&](auto column) {
            constexpr int J = decltype(column)::value;
            const T known = unknown[J] * shared.columns[J][J];
            side[J] = conjugate_if(conjugated, known);
            UNROLL for (int i = J + 1; i < N; i++) unknown[i] = multiply_add(shared.columns[J][i], -known, unknown[i]);
        });
    }
};
