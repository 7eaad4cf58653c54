// C ← α A Bᴴ + β C: the arguments of every product kernel, and the step that they all end with.
#pragma once
#include "blas/operands.h"
#include "common/tile.h"

enum class Region : i32 { WHOLE, LOWER, UPPER };

// A is m by k, B is n by k, and C is column-major.
template <class T> struct Product {
    Input<T> a, b;
    Matrices<T> c;
    Coefficient<T> alpha, beta;
    Skip skip;
    i64 m, n, k, count;
    i64 pieces_down, pieces_across;  // what the kernel cuts each C into
    // A member's sums may be split into parts of `split_depth` terms. Each part then has its own member of C.
    i64 splits, split_depth;
    Region region;
    bool hermitian;  // then α, β and the diagonal are real

    // Whether the piece of C with this corner and size has any element that is computed.
    DEVICE bool touches(i64 row, i64 column, int rows, int columns) const {
        if (row >= m || column >= n) return false;
        return region == Region::WHOLE || (region == Region::LOWER ? row + rows > column : column + columns > row);
    }

    DEVICE T scalar(const Coefficient<T>& given) const {
        if (!IS_COMPLEX<T> || !hermitian) return given.get();
        return T(Coefficient<Real<T>>{given.value, reinterpret_cast<const Real<T>*>(given.on_device)}.get());
    }
};

// Turns sums into elements of C. The sums are negated, as `subtract_product` leaves them.
template <class T> struct Update {
    const Product<T>& product;
    T alpha, beta;

    DEVICE explicit Update(const Product<T>& product)
        : product(product), alpha(product.k == 0 ? T(0) : product.scalar(product.alpha)),
          beta(product.scalar(product.beta)) {}

    // The terms in each sum. With none, A and B may be null.
    DEVICE i64 depth() const { return alpha == T(0) ? 0 : product.k; }
    DEVICE bool changes_nothing() const { return alpha == T(0) && beta == T(1); }
    DEVICE bool reads_c() const { return beta != T(0); }

    // `old` is zero unless C is read.
    DEVICE T element(T sum, T old, bool on_diagonal) const {
        const bool is_real = IS_COMPLEX<T> && product.hermitian && on_diagonal;
        if (is_real) old = T(real_part(old));
        const T value = multiply_add(-alpha, sum, IS_COMPLEX<T> && beta == T(1) ? old : beta * old);
        return is_real ? T(real_part(value)) : value;
    }
};

// Where in C this lane's share of a team's tiles goes.
template <class T, int ROWS, int COLUMNS> struct Placement {
    i64 offset;
    // A bit for each row of tiles, by the column of tiles and the slice.
    u32 used[COLUMNS][2];
    // In the team's first column, counted from this lane's first row.
    int diagonal;

    DEVICE Placement(const Product<T>& product, i64 row, i64 column) {
        constexpr i64 FAR = (ROWS + COLUMNS) * TILE;
        offset = row + tile_row() + (column + tile_column(0)) * product.c.ld;
        diagonal = int(larger(-FAR, smaller(column - row, FAR))) - tile_row();
        const int rows = part_before(product.m, row, ROWS * TILE) - tile_row();
        const int columns = part_before(product.n, column, COLUMNS * TILE);
        auto above = [](int end) { return (1u << u32(larger(end, 0) + TILE - 1) / TILE) - 1; };
        UNROLL for (int j = 0; j < COLUMNS; j++) UNROLL for (int slice = 0; slice < 2; slice++) {
            const int own = j * TILE + tile_column(slice);
            used[j][slice] = own < columns ? above(rows) : 0;
            if (product.region == Region::LOWER) used[j][slice] &= ~above(diagonal + own);
            if (product.region == Region::UPPER) used[j][slice] &= above(diagonal + own + 1);
        }
    }

    DEVICE void store(const Update<T>& update, const Tile<Widened<T>> (&sums)[COLUMNS][ROWS], i64 member) const {
        const Matrices<T>& c = update.product.c;
        T* const first = c.origin.member(member) + offset;
        UNROLL for (int j = 0; j < COLUMNS; j++) {
            T* const columns[2] = {settled(first + j * TILE * c.ld), settled(first + (j * TILE + 1) * c.ld)};
            // The loads come together, since none may pass a store.
            Tile<T> old[ROWS] = {};
            if (update.reads_c()) {
                UNROLL for (int slice = 0; slice < 2; slice++) UNROLL for (int i = 0; i < ROWS; i++)
                    if (used[j][slice] >> i & 1) old[i].slice[slice] = columns[slice][i * TILE];
            }
            UNROLL for (int slice = 0; slice < 2; slice++) UNROLL for (int i = 0; i < ROWS; i++) {
                const bool on_diagonal = i * TILE == diagonal + j * TILE + tile_column(slice);
                const T value = update.element(T(sums[j][i].slice[slice]), old[i].slice[slice], on_diagonal);
                if (used[j][slice] >> i & 1) columns[slice][i * TILE] = value;
            }
        }
    }
};
