// The product core fed through shared memory, for a whole block of threads.
#pragma once
#include "blas/operands.h"
#include "common/memory.h"
#include "common/tile.h"

// ROWS by DEPTH elements of a factor, in the order that they have in global memory, to arrive 16 bytes at a time.
template <class T, int ROWS, int DEPTH, Order ORDER> struct alignas(16) Panel {
    static constexpr bool BY_COLUMNS = ORDER == Order::COLUMN_MAJOR;
    static constexpr int LINES = BY_COLUMNS ? DEPTH : ROWS, LENGTH = BY_COLUMNS ? ROWS : DEPTH;
    // With these gaps, the 8 rows and 4 columns of a slice fall on different banks.
    static constexpr int PITCH = LENGTH + (BY_COLUMNS ? 32 / sizeof(T) : 4);

    struct alignas(sizeof(T)) Element {
        T value;
    } lines[LINES][PITCH];

    DEVICE T& at(int row, int column) { return (BY_COLUMNS ? lines[column][row] : lines[row][column]).value; }
    DEVICE T operator()(int row, int column) const { return const_cast<Panel*>(this)->at(row, column); }

    // Whether `fetch` can move 16 bytes at a time, here and at any multiple of DEPTH columns further on.
    static DEVICE bool is_aligned(Matrix<T, ORDER> source) {
        return (u64(source.first) | u64(source.ld * sizeof(T))) % 16 == 0;
    }

    // Starts to copy `rows` by `columns` elements, and zeros for the rest. All THREADS threads take part.
    template <int THREADS> DEVICE void fetch(Matrix<T, ORDER> source, int rows, int columns, bool aligned) {
        const int length = BY_COLUMNS ? rows : columns, count = BY_COLUMNS ? columns : rows;
        if (aligned && rows == ROWS && columns == DEPTH) fetch_by<THREADS, 16>(source, LENGTH, LINES);
        else if (aligned) fetch_by<THREADS, 16>(source, length, count);
        else fetch_by<THREADS, sizeof(Real<T>)>(source, length, count);
    }

  private:
    // Each thread keeps one place along the lines.
    template <int THREADS, int BYTES> DEVICE void fetch_by(Matrix<T, ORDER> source, int length, int count) {
        constexpr int PLACES = LENGTH * sizeof(T) / BYTES, AT_ONCE = smaller(THREADS / PLACES, LINES);
        static_assert(AT_ONCE > 0);
        const int along = threadIdx.x % PLACES * BYTES, first_line = threadIdx.x % THREADS / PLACES;
        if (first_line >= AT_ONCE) return;

        const int wanted = larger(0, smaller(length * int(sizeof(T)) - along, BYTES));
        const char* from = reinterpret_cast<const char*>(source.first + first_line * source.ld) + along;
        char* to = reinterpret_cast<char*>(lines[first_line]) + along;
        UNROLL for (int line = 0; line < LINES; line += AT_ONCE) {
            if (LINES % AT_ONCE == 0 || first_line + line < LINES)
                start_padded_copy<BYTES>(to + line * sizeof(lines[0]), from, first_line + line < count ? wanted : 0);
            from += AT_ONCE * source.ld * i64(sizeof(T));
        }
    }
};

// The rows of one factor that a block of threads multiplies.
template <class T, Order ORDER> struct Strip {
    Matrix<T, ORDER> matrix;
    int rows;
    bool conjugated;
};

// DOWN by ACROSS teams each hold ROWS by COLUMNS tiles. STAGES panels of DEPTH columns are in use or on their way.
template <class T, int DOWN, int ACROSS, int ROWS, int COLUMNS, int DEPTH, int STAGES, Order ORDER_A, Order ORDER_B>
struct Pipeline {
    static constexpr int THREADS = DOWN * ACROSS * TEAM, HEIGHT = DOWN * ROWS * TILE, WIDTH = ACROSS * COLUMNS * TILE;
    using Sums = Tile<Widened<T>>[COLUMNS][ROWS];

    struct Stage {
        Panel<T, HEIGHT, DEPTH, ORDER_A> a;
        Panel<T, WIDTH, DEPTH, ORDER_B> b;
    } stages[STAGES];

    static DEVICE int team_row() { return threadIdx.x / TEAM % DOWN * ROWS * TILE; }
    static DEVICE int team_column() { return threadIdx.x / TEAM / DOWN * COLUMNS * TILE; }

    // sums -= a bᴴ over `depth` columns, in the teams for which it is `wanted`.
    // Every thread calls `await(end)`, and then passes a barrier, before columns up to `end` are read.
    template <class Await>
    DEVICE void subtract(Sums& sums, Strip<T, ORDER_A> a, Strip<T, ORDER_B> b, i64 depth, bool wanted, Await await) {
        const bool aligned = stages->a.is_aligned(a.matrix) && stages->b.is_aligned(b.matrix);
        auto fetch = [&](Stage& stage, i64 left) {
            if (left > 0) {
                const int columns = int(smaller(left, i64(DEPTH)));
                stage.a.template fetch<THREADS>(a.matrix, a.rows, columns, aligned);
                stage.b.template fetch<THREADS>(b.matrix, b.rows, columns, aligned);
                a.matrix = a.matrix.from(0, DEPTH), b.matrix = b.matrix.from(0, DEPTH);
            }
            close_copies();
        };
        auto multiply = [&](const Stage& stage, int first) {
            subtract_product_of(
                sums, [&](int i, int k) { return conjugate_if(a.conjugated, stage.a(team_row() + i, first + k)); },
                [&](int j, int k) { return conjugate_if(b.conjugated, stage.b(team_column() + j, first + k)); });
        };

        // The first turns only fetch.
        int current = 1, spent = 0;
        ROLLED for (i64 first = (1 - STAGES) * DEPTH; first < depth; first += DEPTH) {
            await(smaller(first + STAGES * DEPTH, depth));
            finish_copies_but<STAGES - 2>();
            __syncthreads();
            const int columns = wanted && first >= 0 ? int(smaller(depth - first, i64(DEPTH))) : 0;
            // The arithmetic starts first, to run while the next copies are issued.
            if (columns > 0) multiply(stages[current], 0);
            fetch(stages[spent], depth - first - (STAGES - 1) * DEPTH);
            if (columns == DEPTH) {
                UNROLL for (int column = SLICE; column < DEPTH; column += SLICE) multiply(stages[current], column);
            } else {
                ROLLED for (int column = SLICE; column < columns; column += SLICE) multiply(stages[current], column);
            }
            spent = current, current = current + 1 == STAGES ? 0 : current + 1;
        }
    }
};
