// The product core fed straight from global memory: a team needs no shared memory and no other team.
#pragma once
#include "blas/operands.h"
#include "common/tile.h"

// DEPTH slices of columns, as one lane sees them. They start at `first`; those outside 0 to `end` count as zero.
//
// A lane reads the nearest column that exists instead, and likewise the nearest row, so that no load needs a branch.
template <int DEPTH> struct Columns {
    static constexpr int COUNT = DEPTH * SLICE;
    i64 first;
    int begin, end;

    static DEVICE Columns from(i64 first, i64 end) {
        return {first, part_before(0, first, COUNT), part_before(end, first, COUNT)};
    }

    static DEVICE int own(int slice) { return slice * SLICE + threadIdx.x % SLICE; }
    DEVICE int nearest(int slice) const { return larger(begin, smaller(own(slice), end - 1)); }
    DEVICE bool exists(int slice) const { return own(slice) == nearest(slice); }
};

// Up to TILES tiles of rows of one factor.
template <class T, int TILES> struct Band {
    const T* rows[TILES];
    i64 across;

    static DEVICE Band of(Lattice<T> matrix, int rows) {
        Band band{{}, matrix.across};
        UNROLL for (int i = 0; i < TILES; i++)
            band.rows[i] = settled(&matrix(smaller(i * TILE + tile_row(), rows - 1), 0));
        return band;
    }

    template <int DEPTH> DEVICE void load(T (&slices)[DEPTH][TILES], Columns<DEPTH> columns) const {
        UNROLL for (int slice = 0; slice < DEPTH; slice++) {
            const i64 offset = (columns.first + columns.nearest(slice)) * across;
            UNROLL for (int i = 0; i < TILES; i++) slices[slice][i] = rows[i][offset];
        }
    }
};

// What two bands have loaded.
template <class T, int DEPTH, int ROWS, int COLUMNS> struct Slices {
    T a[DEPTH][ROWS], b[DEPTH][COLUMNS];

    // c -= a bᴴ
    DEVICE void subtract_from(Tile<Widened<T>> (&c)[COLUMNS][ROWS], Columns<DEPTH> columns, bool conjugate_a,
                              bool conjugate_b) const {
        UNROLL for (int slice = 0; slice < DEPTH; slice++) {
            auto widen = [&](T value, bool conjugated) {
                return Widened<T>(columns.exists(slice) ? conjugate_if(conjugated, value) : T(0));
            };
            Widened<T> left[ROWS], right[COLUMNS];
            UNROLL for (int i = 0; i < ROWS; i++) left[i] = widen(a[slice][i], conjugate_a);
            UNROLL for (int j = 0; j < COLUMNS; j++) right[j] = widen(b[slice][j], conjugate_b);
            subtract_product(c, left, right);
        }
    }
};
