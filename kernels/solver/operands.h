// A factor and its right sides as tiles, seen so that one routine does every triangular solve.
//
// The matrix is the last n rows and columns of a whole number of blocks, with an identity before it. So only the
// first block column is ragged, and it is the one with the least work.
//
// An operand has `at(row, column)`; `has(row, column)`, false in the padding; `from(row, column)`, which moves its
// corner; and `conjugated()`.
#pragma once
#include "common/tile.h"
#include "solver/problem.h"

// The matrix, and then L. Only its lower triangle is asked for.
template <class T, Order ORDER, bool RAGGED = true> struct Factor {
    using Element = T;
    Matrix<T, ORDER> padded;
    int padding;

    DEVICE T& at(int row, int column) const { return *in_global_memory(&padded(row, column)); }
    DEVICE bool has(int, int column) const { return !RAGGED || column >= padding; }
    DEVICE Factor from(int row, int column) const { return {padded.from(row, column), padding - column}; }
    DEVICE bool conjugated() const { return false; }
};

// Lᴴ with its rows and columns in reverse, which is lower triangular too. `lower` has its corner at the far end.
template <class Lower> struct ReversedAdjoint {
    using Element = typename Lower::Element;
    Lower lower;

    DEVICE Element& at(int row, int column) const { return lower.at(-column, -row); }
    DEVICE bool has(int row, int column) const { return lower.has(-column, -row); }
    DEVICE ReversedAdjoint from(int row, int column) const { return {lower.from(-column, -row)}; }
    DEVICE bool conjugated() const { return true; }
};

// Bᴴ, so that each right side is a row like those of the matrix: L Y = B is Yᴴ Lᴴ = Bᴴ.
// The equations go in DIRECTION: 1, or -1 to go with `ReversedAdjoint`.
template <class T, int DIRECTION> struct Sides {
    using Element = T;
    T* padded;
    i64 side_step, equation_step;
    int count, padding;
    bool conjugates;

    DEVICE T& at(int side, int equation) const {
        return *in_global_memory(padded + (side * side_step + DIRECTION * equation * equation_step));
    }
    DEVICE bool has(int side, int equation) const { return (side < count) & (DIRECTION * equation >= padding); }
    DEVICE Sides from(int side, int equation) const {
        const int padding_left = padding - DIRECTION * equation;
        return {&at(side, equation), side_step, equation_step, count - side, padding_left, conjugates};
    }
    DEVICE bool conjugated() const { return conjugates; }

    DEVICE Sides<T, -DIRECTION> reversed(int last) const {
        const Sides end = from(0, last);
        return {end.padded, side_step, equation_step, count, end.padding, conjugates};
    }
};

// Zero in the padding, or if not `wanted`.
template <class Operand> DEVICE auto load_element(const Operand& from, int row, int column, bool wanted = true) {
    using T = typename Operand::Element;
    return conjugate_if(from.conjugated(), (wanted & from.has(row, column)) ? from.at(row, column) : T(0));
}

template <class Operand, class T>
DEVICE void store_element(const Operand& to, int row, int column, T value, bool wanted) {
    if (wanted & to.has(row, column)) to.at(row, column) = conjugate_if(to.conjugated(), value);
}

// Which elements of a tile are read or written. The rest read as zero.
enum class Part { WHOLE, LOWER, STRICTLY_LOWER };

// This lane's share of the tiles from some corner on. Tiles are then a constant distance away, which costs nothing.
template <class Operand, class Value = Widened<typename Operand::Element>> struct TilesOf {
    Operand own;

    DEVICE TilesOf(const Operand& operand, int row, int column)
        : own(operand.from(row + tile_row(), column + tile_column(0))) {}

    DEVICE bool has(int i, int j, int slice) const { return own.has(i * TILE, j * TILE + slice); }

    DEVICE Value load(int i, int j, int slice, Part part = Part::WHOLE) const {
        return Value(load_element(own, i * TILE, j * TILE + slice, is_in(part, slice)));
    }

    DEVICE void store(int i, int j, int slice, Value value, Part part = Part::WHOLE) const {
        store_element(own, i * TILE, j * TILE + slice, typename Operand::Element(value), is_in(part, slice));
    }

    // Loads the first column of tiles, and moves the corner past it.
    template <int ROWS> DEVICE void take_column(Value (&slices)[2][ROWS]) {
        UNROLL for (int slice = 0; slice < 2; slice++) UNROLL for (int i = 0; i < ROWS; i++)
            slices[slice][i] = load(i, 0, slice);
        own = own.from(0, TILE);
    }

    static DEVICE bool is_in(Part part, int slice) {
        return part == Part::WHOLE || tile_row() >= tile_column(slice) + (part == Part::STRICTLY_LOWER);
    }
};
