// The two jobs of a tiled Cholesky. Each holds one block in a team's registers from its one read to its one write.
#pragma once
#include "solver/operands.h"

// Blocks of TILES tiles each way. A job calls `await(k)` before it reads block column k of rows that others write.
template <class T, int TILES, int PREFETCH> struct Blocks {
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
            if (is_diagonal(slice) && !here.has(j, j, slice, Part::WHOLE)) c[j][j].slice[slice] = Wide(1);
        }

        TilesOf<Lower> earlier(a, corner, first_column<1>(a.padding));
        for_each_earlier<1>(a.padding, block, await, [&] {
            Wide rows[2][TILES];
            earlier.take_column(rows);
            UNROLL for (int slice = 0; slice < 2; slice++) subtract_product<Tiles::LOWER>(c, rows[slice], rows[slice]);
        });

        int failure = NO_FAILURE;
        static_for<0, TILES>([&](auto column) {
            constexpr int J = decltype(column)::value;
            const int left = corner + J * TILE;
            if (J + 1 < TILES && left + TILE <= a.padding) return;

            Tile<R> pivots, inverses;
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

        // Few rows leave registers to load further ahead, which they need: there is little arithmetic to hide behind.
        constexpr int DEPTH = ROWS < TILES && TILES % 2 == 0 ? smaller(TILES, larger(1, PREFETCH >> 2)) : 1;
        auto look_ahead = [&](int earlier) {
            if (ROWS < TILES && (PREFETCH & 1)) prefetch_block<SIZE>(l, corner, (earlier + 1) * SIZE);
            await(earlier);
        };
        if (ROWS == TILES && (PREFETCH & 2)) prefetch_block<SIZE>(x, row, corner + SIZE);
        TilesOf<Rows> x_tiles(x, row, first_column<DEPTH>(padding));
        TilesOf<Lower> l_tiles(l, corner, first_column<DEPTH>(padding));
        for_each_earlier<DEPTH>(padding, block, look_ahead, [&] {
            Wide own[DEPTH][2][ROWS], common[DEPTH][2][TILES];
            UNROLL for (int step = 0; step < DEPTH; step++) x_tiles.take_column(own[step]), l_tiles.take_column(common[step]);
            UNROLL for (int step = 0; step < DEPTH; step++) UNROLL for (int slice = 0; slice < 2; slice++)
                subtract_product(c, own[step][slice], common[step][slice]);
        });

        // With no earlier block, the tiles have not reached the corner.
        if (block == 0) x_tiles = {x, row, 0}, l_tiles = {l, 0, 0};
        await_diagonal();
        Wide below[TILES][2][TILES];
        auto fetch = [&](int j) {
            UNROLL for (int slice = 0; slice < 2; slice++) UNROLL for (int i = j; i < TILES; i++)
                below[j][slice][i] = l_tiles.load(i, j, slice, i == j ? Part::STRICTLY_LOWER : Part::WHOLE);
        };
        UNROLL for (int j = 0; j < DEPTH; j++) fetch(j);
        // A lane for each column, so that the block's divisions take the time of one.
        const int own = corner + threadIdx.x % TEAM % SIZE;
        const R own_inverse = 1 / R(l.has(own, own) ? real_part(l.at(own, own)) : 1);

        static_for<0, TILES>([&](auto column) {
            constexpr int J = decltype(column)::value;
            const int left = corner + J * TILE;
            if constexpr (J + DEPTH < TILES) fetch(J + DEPTH);
            if (J + 1 < TILES && left + TILE <= padding) return;

            R inverses[2];
            UNROLL for (int slice = 0; slice < 2; slice++)
                inverses[slice] = from_lane(own_inverse, J * TILE + tile_column(slice), TEAM);
            UNROLL for (int k = 0; k < TILE; k++) {
                Wide known[ROWS];
                scale_column<0>(c[J], k, inverses[k % 2], known);
                if (k + 1 < TILE) subtract_column(c[J], known, holds_column(k) ? below[J][k % 2][J] : Wide(0), k);
            }
            UNROLL for (int slice = 0; slice < 2; slice++) {
                Wide known[ROWS];
                UNROLL for (int i = 0; i < ROWS; i++) known[i] = c[J][i].slice[slice];
                subtract_product<Tiles::ALL, J + 1>(c, known, below[J][slice]);
                UNROLL for (int i = 0; i < ROWS; i++) x_tiles.store(i, J, slice, known[i]);
            }
        });
    }

  private:
    static_assert(SIZE <= TEAM);

    static DEVICE bool is_diagonal(int slice) { return tile_row() == tile_column(slice); }

    static DEVICE Part lower_part(int i, int j) { return i == j ? Part::LOWER : Part::WHOLE; }
    template <int DEPTH> static DEVICE int first_column(int padding) { return u32(padding) / (DEPTH * TILE) * (DEPTH * TILE); }

    // Calls `update` for every DEPTH columns of tiles from `first_column` up to `block`.
    template <int DEPTH, class Await, class Update>
    static DEVICE void for_each_earlier(int padding, int block, Await await, Update update) {
        int column = first_column<DEPTH>(padding);
        ROLLED for (int earlier = 0; earlier < block; earlier++) {
            await(earlier);
            ROLLED for (; column < (earlier + 1) * SIZE; column += DEPTH * TILE) update();
        }
    }

    // Scales column k of the tiles from FIRST on, and gives the slices that hold it.
    template <int FIRST, int ROWS>
    static DEVICE void scale_column(Tile<Wide> (&c)[ROWS], int k, R scale, Wide (&slices)[ROWS]) {
        const R own_scale = holds_column(k) ? scale : 1;
        UNROLL for (int i = FIRST; i < ROWS; i++) slices[i] = c[i].slice[k % 2] *= own_scale;
    }

    // Factors the diagonal tile c[J] and solves the tiles below it. The diagonal itself is left to the caller.
    template <int J> static DEVICE void factor_tile_column(Tile<Wide> (&c)[TILES], Tile<R>& pivots, Tile<R>& inverses) {
        R pivot = real_part(tile_element(c[J], 0, 0));
        UNROLL for (int k = 0; k < TILE; k++) {
            // Every lane works out the next pivot for itself, so that its root is taken during the update.
            const int next = smaller(k + 1, TILE - 1);
            const Wide beside = tile_element(c[J], next, k), diagonal = tile_element(c[J], next, next);
            const R inverse = inverse_root(pivot);
            if (k < 2 || holds_column(k)) pivots.slice[k % 2] = pivot, inverses.slice[k % 2] = inverse;
            pivot = less_square(real_part(diagonal), beside * inverse);

            Wide column[TILES];
            scale_column<J>(c, k, inverse, column);
            // Masking this side too keeps a NaN from the rows above it.
            column[J] = holds_column(k) && tile_row() > k ? column[J] : Wide(0);
            if (k + 1 < TILE) subtract_column<J>(c, column, column[J], k);
        }
    }
};
