// The jobs of a tiled Cholesky. Each holds one block in a team's registers from its one read to its one write.
// Their serial steps stay rolled: unrolled, they outgrow the instruction cache and take seconds to compile.
#pragma once
#include "solver/operands.h"

// Blocks of TILES tiles each way. A job calls `await(k)` before it reads block column k of rows that others write.
template <class T, int TILES> struct Blocks {
    using Wide = Widened<T>;
    using R = Real<Wide>;
    static constexpr int SIZE = TILES * TILE;

    // Factors the diagonal block `block` of `a`, and gives this lane's first bad pivot, counted in the padded matrix.
    template <class Lower, class Await> static DEVICE int factor(const Lower& a, int block, Await await) {
        const int corner = block * SIZE;
        const TilesOf<Lower> here(a, corner, corner);
        Tile<Wide> c[TILES][TILES];
        UNROLL for (int j = 0; j < TILES; j++) UNROLL for (int slice = 0; slice < 2; slice++) {
            UNROLL for (int i = j; i < TILES; i++) c[j][i].slice[slice] = here.load(i, j, slice, lower_part(i, j));
            if (is_diagonal(slice) && !here.has(j, j, slice)) c[j][j].slice[slice] = Wide(1);
        }

        TilesOf<Lower> earlier(a, corner, first_column(a.padding));
        for_each_earlier(a.padding, block, await, [&] {
            Wide rows[2][TILES];
            earlier.take_column(rows);
            UNROLL for (int slice = 0; slice < 2; slice++) subtract_product<Tiles::LOWER>(c, rows[slice], rows[slice]);
        });

        int failure = NO_FAILURE;
        static_for<0, TILES>([&](auto column) {
            constexpr int J = decltype(column)::value;
            const int left = corner + J * TILE;
            if (J + 1 < TILES && left + TILE <= a.padding) return;

            Tile<R> pivots{}, inverses{};
            factor_tile_column<J>(c[J], pivots, inverses);
            UNROLL for (int slice = 0; slice < 2; slice++) {
                Wide rows[TILES];
                UNROLL for (int i = J; i < TILES; i++) rows[i] = c[J][i].slice[slice];
                subtract_product<Tiles::LOWER, J + 1>(c, rows, rows);

                const R pivot = pivots.slice[slice];
                if (!is_acceptable(pivot)) failure = smaller(failure, left + tile_column(slice));
                if (is_diagonal(slice)) rows[J] = diagonal_entry(pivot, inverses.slice[slice]);
                UNROLL for (int i = J; i < TILES; i++) here.store(i, J, slice, rows[i], lower_part(i, J));
            }
        });
        return failure;
    }

    // Finds block column `block` of X in X Lᴴ = A, for ROWS tiles of rows from `row` on. X replaces A in `x`.
    // With x a part of L itself, that is a block below the diagonal. Columns before `padding` are zero.
    template <int ROWS, class Rows, class Lower, class Await, class AwaitDiagonal>
    static DEVICE void solve(const Rows& x, int row, const Lower& l, int padding, int block, Await await,
                             AwaitDiagonal await_diagonal) {
        const int corner = block * SIZE;
        const TilesOf<Rows> given(x, row, corner);
        Tile<Wide> c[TILES][ROWS];
        UNROLL for (int j = 0; j < TILES; j++) UNROLL for (int slice = 0; slice < 2; slice++)
            UNROLL for (int i = 0; i < ROWS; i++) c[j][i].slice[slice] = given.load(i, j, slice);

        TilesOf<Rows> x_tiles(x, row, block == 0 ? 0 : first_column(padding));
        TilesOf<Lower> l_tiles(l, corner, block == 0 ? 0 : first_column(padding));
        for_each_earlier(padding, block, await, [&] {
            Wide own[2][ROWS], common[2][TILES];
            x_tiles.take_column(own), l_tiles.take_column(common);
            UNROLL for (int slice = 0; slice < 2; slice++) subtract_product(c, own[slice], common[slice]);
        });

        await_diagonal();
        Wide below[TILES][2][TILES];
        auto fetch = [&](int j) {
            UNROLL for (int slice = 0; slice < 2; slice++) UNROLL for (int i = j; i < TILES; i++)
                below[j][slice][i] = l_tiles.load(i, j, slice, i == j ? Part::STRICTLY_LOWER : Part::WHOLE);
        };
        fetch(0);
        // A lane for each column, so that the block's divisions take the time of one.
        const R own_inverse = inverse_of_diagonal<R>(l, corner + threadIdx.x % TEAM % SIZE);

        static_for<0, TILES>([&](auto column) {
            constexpr int J = decltype(column)::value;
            if constexpr (J + 1 < TILES) fetch(J + 1);
            if (J + 1 < TILES && corner + (J + 1) * TILE <= padding) return;

            R inverses[2];
            UNROLL for (int slice = 0; slice < 2; slice++)
                inverses[slice] = from_lane(own_inverse, J * TILE + tile_column(slice), TEAM);
            for_each_column([&](int pair, int slice) {
                Wide known[ROWS];
                scale_column<0>(c[J], pair, slice, inverses[slice], known);
                subtract_column(c[J], known, tile_pair() == pair ? below[J][slice][J] : Wide(0), pair);
            });
            UNROLL for (int slice = 0; slice < 2; slice++) {
                Wide known[ROWS];
                UNROLL for (int i = 0; i < ROWS; i++) known[i] = c[J][i].slice[slice];
                subtract_product<Tiles::ALL, J + 1>(c, known, below[J][slice]);
                UNROLL for (int i = 0; i < ROWS; i++) x_tiles.store(i, J, slice, known[i]);
            }
        });
    }

    // `solve` for the one row of `x`, which would fill an eighth of a tile.
    template <class Row, class Lower, class Await, class AwaitDiagonal>
    static DEVICE void solve_row(const Row& x, const Lower& l, int padding, int block, Await await,
                                 AwaitDiagonal await_diagonal) {
        // With little arithmetic to hide behind, loads go as far ahead as the registers allow.
        constexpr int DEPTH = 2;
        const int corner = block * SIZE, start = first_column<DEPTH>(padding);
        TilesOf<Row, T> x_tiles(x, -tile_row(), start);
        TilesOf<Lower, T> l_tiles(l, corner, start);
        T sums[TILES] = {};
        for_each_earlier<DEPTH>(padding, block, await, [&] {
            T known[DEPTH][2][1], entries[DEPTH][2][TILES];
            UNROLL for (int step = 0; step < DEPTH; step++)
                x_tiles.take_column(known[step]), l_tiles.take_column(entries[step]);
            UNROLL for (int step = 0; step < DEPTH; step++) UNROLL for (int slice = 0; slice < 2; slice++)
                UNROLL for (int i = 0; i < TILES; i++)
                    sums[i] = multiply_add(known[step][slice][0], conjugate(entries[step][slice][i]), sums[i]);
        });

        // From here on a lane has one equation: its row of the tile that its pair numbers.
        const int own = tile_pair() % TILES * TILE + tile_row();
        const Row unknown = x.from(0, corner + own);
        T value = load_element(unknown, 0, 0);
        UNROLL for (int i = 0; i < TILES; i++) {
            UNROLL for (int bit = 1; bit < 4; bit *= 2) sums[i] += from_lane_xor(sums[i], bit);
            if (i == tile_pair() % TILES) value -= sums[i];
        }

        await_diagonal();
        const Real<T> inverse = inverse_of_diagonal<Real<T>>(l, corner + own);
        T entries[TILE], next[TILE];
        auto fetch = [&](int j) {
            const Lower part = l.from(corner + own, corner + j * TILE);
            UNROLL for (int k = 0; k < TILE; k++) next[k] = load_element(part, 0, k, j * TILE + k < own);
        };
        fetch(0);
        ROLLED for (int j = 0; j < TILES; j++) {
            UNROLL for (int k = 0; k < TILE; k++) entries[k] = next[k];
            fetch(j + 1);
            UNROLL for (int k = 0; k < TILE; k++)
                value = multiply_add(from_lane(value * inverse, 4 * k + j, TEAM), -conjugate(entries[k]), value);
        }
        store_element(unknown, 0, 0, value * inverse, tile_pair() < TILES);
    }

  private:
    static_assert(SIZE <= TEAM);

    static DEVICE bool is_diagonal(int slice) { return tile_row() == tile_column(slice); }
    static DEVICE Part lower_part(int i, int j) { return i == j ? Part::LOWER : Part::WHOLE; }

    template <class Result, class Lower> static DEVICE Result inverse_of_diagonal(const Lower& l, int index) {
        return 1 / Result(l.has(index, index) ? real_part(l.at(index, index)) : 1);
    }

    template <int DEPTH = 1> static DEVICE int first_column(int padding) { return padding & -(DEPTH * TILE); }

    // Calls `update` for every DEPTH columns of tiles from `first_column` up to `block`.
    template <int DEPTH = 1, class Await, class Update>
    static DEVICE void for_each_earlier(int padding, int block, Await await, Update update) {
        int column = first_column<DEPTH>(padding);
        ROLLED for (int earlier = 0; earlier < block; earlier++) {
            await(earlier);
            ROLLED for (; column < (earlier + 1) * SIZE; column += DEPTH * TILE) update();
        }
    }

    template <class Step> static DEVICE void for_each_column(Step step) {
        ROLLED for (int pair = 0; pair < TILE / 2; pair++) step(pair, 0), step(pair, 1);
    }

    // Scales a column of the tiles from FIRST on, and gives the slices that hold it.
    template <int FIRST, int ROWS>
    static DEVICE void scale_column(Tile<Wide> (&c)[ROWS], int pair, int slice, R scale, Wide (&slices)[ROWS]) {
        const R own_scale = tile_pair() == pair ? scale : 1;
        UNROLL for (int i = FIRST; i < ROWS; i++) slices[i] = c[i].slice[slice] *= own_scale;
    }

    // Factors the diagonal tile c[J] and solves the tiles below it. The diagonal itself is left to the caller.
    template <int J> static DEVICE void factor_tile_column(Tile<Wide> (&c)[TILES], Tile<R>& pivots, Tile<R>& inverses) {
        R pivot = real_part(tile_element(c[J], 0, 0, 0));
        for_each_column([&](int pair, int slice) {
            // Every lane works out the next pivot for itself, so that its root is taken during the update.
            const int next = 2 * pair + slice + 1;
            const Wide beside = tile_element(c[J], next, pair, slice);
            const R diagonal = real_part(tile_element(c[J], next, pair + slice, 1 - slice));
            const R inverse = inverse_root(pivot);
            if (tile_pair() == pair) pivots.slice[slice] = pivot, inverses.slice[slice] = inverse;
            pivot = less_square(diagonal, beside * inverse);

            Wide column[TILES];
            scale_column<J>(c, pair, slice, inverse, column);
            // Masking this side too keeps a NaN from the rows above it.
            column[J] = tile_pair() == pair && tile_row() >= next ? column[J] : Wide(0);
            subtract_column<J>(c, column, column[J], pair);
        });
    }
};
