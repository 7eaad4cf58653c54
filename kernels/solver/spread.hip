// potrf for a few matrices, each spread over the whole card: the diagonal blocks of the blocked method.
//
// A block of threads has one square of the triangle, in registers from its one read to its one write. With the product
// core it takes in the squares to its left as they appear, so when its turn comes only the last is left. Then it is
// factored, or solved with the diagonal square above it, a tile of columns at a time.
#include "blas/chain.h"
#include "blas/panel.h"
#include "solver/problem.h"

// A square has TILES tiles each way, and each team some of its rows. DEPTH and STAGES are those of `Pipeline`.
template <class T, int TILES, int DEPTH, int STAGES, int RESIDENT_BLOCKS, int ORDER> struct Spread {
    static constexpr int TEAMS = 4, ROWS = TILES / TEAMS, SIZE = TILES * TILE;
    using Core = Pipeline<T, TEAMS, 1, ROWS, TILES, DEPTH, STAGES, Order(ORDER), Order(ORDER)>;
    using Square = Matrix<T, Order(ORDER)>;
    using Sums = typename Core::Sums;
    using R = Real<T>;
    static constexpr int THREADS = Core::THREADS, RESIDENT = RESIDENT_BLOCKS;

    struct Arguments {
        Matrices<T> a;
        Info info;
        // Zeros: a ticket counter, and then for each member and row of squares the columns that are stored.
        i32* counters;
        i32 n, count;
        i32 pivots_before;  // in the matrix that this one is a block of
    };

    struct Finishing {
        Panel<T, SIZE, SIZE, Order(ORDER)> diagonal;
        R inverses[SIZE];
        // A tile of columns, before and after it is solved.
        Panel<T, SIZE, TILE, Order::COLUMN_MAJOR> given, solved;
    };
    struct Shared {
        int ticket;
        union {
            Core core;
            Finishing finishing;
        };
    };

    static DEVICE void run(const Arguments& arguments, i64) {
        Shared& shared = *dynamic_shared<Shared>();
        if (threadIdx.x == 0) shared.ticket = atomicAdd(arguments.counters, 1);
        __syncthreads();

        // Tickets go down each column of squares in turn.
        const int squares = divide_up(arguments.n, SIZE), member = shared.ticket % arguments.count;
        int row = shared.ticket / arguments.count, column = 0;
        ROLLED while (row >= squares) row -= squares - ++column;
        const int top = row * SIZE, left = column * SIZE;
        const int rows = smaller(arguments.n - top, SIZE), columns = smaller(arguments.n - left, SIZE);
        const Square a = arguments.a.template member<Order(ORDER)>(member), own = a.from(top, left);

        // The first wave watches this row in half of its lanes, and the row of the diagonal square in the others.
        i32* stored = arguments.counters + 1 + member * squares;
        int seen = 0;
        auto await = [&](i64 end) {
            const bool watches_own = threadIdx.x % 2;
            if (threadIdx.x < WAVE)
                await_count(stored + (watches_own ? row : column), seen, watches_own ? smaller(int(end), left) : end);
        };

        Sums sums;
        load(sums, own, rows, columns, row == column);
        shared.core.subtract(sums, {a.from(top, 0), rows}, {a.from(left, 0), columns}, left, true, await);
        if (row == column) {
            __syncthreads();
            const int failure = finish<true>(shared.finishing, sums, own, rows, columns);
            if (threadIdx.x == 0) report(arguments, member, left, failure);
        } else {
            await(left + SIZE);
            __syncthreads();
            fetch_diagonal(shared.finishing, a.from(left, left));
            finish<false>(shared.finishing, sums, own, rows, columns);
        }
        if (threadIdx.x == 0) store_release<Scope::GPU>(stored + row, left + SIZE);
    }

    // Past a ragged edge, or the diagonal, the nearest element stands in. It reaches nothing that is stored.
    static DEVICE void load(Sums& sums, Square square, int rows, int columns, bool is_diagonal) {
        UNROLL for (int i = 0; i < ROWS; i++) {
            const int row = smaller(Core::team_row() + i * TILE + tile_row(), rows - 1);
            const int last = is_diagonal ? row : columns - 1;
            UNROLL for (int j = 0; j < TILES; j++) UNROLL for (int slice = 0; slice < 2; slice++)
                sums[j][i].slice[slice] = Widened<T>(square(row, smaller(j * TILE + tile_column(slice), last)));
        }
    }

    static DEVICE void fetch_diagonal(Finishing& shared, Square square) {
        shared.diagonal.template fetch<THREADS>(square, SIZE, SIZE, shared.diagonal.is_aligned(square));
        if (threadIdx.x < SIZE) shared.inverses[threadIdx.x] = 1 / real_part(square(threadIdx.x, threadIdx.x));
        finish_copies();
    }

    // Turns the sums into the square's part of L, and gives its first bad pivot. It ends with a barrier.
    template <bool IS_DIAGONAL>
    static DEVICE int finish(Finishing& shared, Sums& sums, Square square, int rows, int columns) {
        const int lane = threadIdx.x % TEAM, row = Core::team_row() + lane % (ROWS * TILE);
        int failure = NO_FAILURE;
        // Rolled, since code that runs once waits for every instruction. The tiles move up to keep indices constant.
        ROLLED for (int left = 0;; left += TILE) {
            const int first_row = Core::team_row() + tile_row();
            UNROLL for (int i = 0; i < ROWS; i++) UNROLL for (int slice = 0; slice < 2; slice++)
                shared.given.at(first_row + i * TILE, tile_column(slice)) = T(sums[0][i].slice[slice]);
            __syncthreads();

            T entries[TILE];
            UNROLL for (int j = 0; j < TILE; j++) entries[j] = shared.given(row, j);
            if constexpr (IS_DIAGONAL) failure = smaller(failure, factor_row(shared, entries, row, left));
            else solve_row(shared, entries, left);
            if (lane < ROWS * TILE) {
                T* const first = settled(&square(row, left));
                const int stored = row >= rows ? 0 : IS_DIAGONAL ? row + 1 - left : TILE;
                UNROLL for (int j = 0; j < TILE; j++) {
                    shared.solved.at(row, j) = entries[j];
                    if (j < stored) Square{first, square.ld}(0, j) = entries[j];
                }
            }
            __syncthreads();
            if (left + TILE >= columns) return failure < columns ? failure : NO_FAILURE;

            UNROLL for (int first = 0; first < TILE; first += SLICE) {
                auto own = [&](int i, int k) { return shared.solved(Core::team_row() + i, first + k); };
                auto later = [&](int j, int k) {
                    const int nearest = smaller(left + j, SIZE - 1);
                    return IS_DIAGONAL ? shared.solved(nearest, first + k) : shared.diagonal(nearest, left + first + k);
                };
                subtract_product_of<1>(sums, own, later);
            }
            UNROLL for (int j = 1; j < TILES; j++) UNROLL for (int i = 0; i < ROWS; i++) sums[j - 1][i] = sums[j][i];
        }
    }

    static DEVICE void solve_row(const Finishing& shared, T (&entries)[TILE], int left) {
        UNROLL for (int j = 0; j < TILE; j++) {
            entries[j] *= shared.inverses[left + j];
            UNROLL for (int k = j + 1; k < TILE; k++)
                entries[k] = multiply_add(entries[j], -conjugate(shared.diagonal(left + k, left + j)), entries[k]);
        }
    }

    // Every thread factors the diagonal tile for itself, so that no pivot waits for an exchange.
    static DEVICE int factor_row(const Finishing& shared, T (&entries)[TILE], int row, int left) {
        T tile[TILE][TILE];
        UNROLL for (int j = 0; j < TILE; j++) UNROLL for (int i = j; i < TILE; i++)
            tile[j][i] = shared.given(left + i, j);

        int failure = NO_FAILURE;
        static_for<0, TILE>([&](auto column) {
            constexpr int J = decltype(column)::value;
            const R pivot = real_part(tile[J][J]), inverse = inverse_root(pivot);
            entries[J] *= inverse;
            UNROLL for (int i = J + 1; i < TILE; i++) tile[J][i] *= inverse;
            UNROLL for (int k = J + 1; k < TILE; k++) {
                const T factor = -conjugate(tile[J][k]);
                UNROLL for (int i = k; i < TILE; i++) tile[k][i] = multiply_add(tile[J][i], factor, tile[k][i]);
                entries[k] = multiply_add(entries[J], factor, entries[k]);
            }
            const T root = T(diagonal_entry(pivot, inverse));
            entries[J] = row == left + J ? root : entries[J];
            failure = smaller(failure, is_acceptable(pivot) ? NO_FAILURE : left + J);
        });
        return failure;
    }

    // The diagonal squares are factored in order, so the first to fail keeps its place.
    static DEVICE void report(const Arguments& arguments, int member, int left, int failure) {
        const int before = arguments.pivots_before + left;
        if (before == 0 || (failure != NO_FAILURE && !arguments.info.has_failed(member)))
            arguments.info.set(member, failure == NO_FAILURE ? 0 : before + failure + 1);
    }
};
