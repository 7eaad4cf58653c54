// The operands of a block triangular solve, as its kernels see them.
//
// Every system is seen as lower triangular: an upper one has the rows and columns of each block mirrored. A large
// block is cut into square tiles, and each block row into as many strips. Strip s of the row at position p has the
// slot p * parts + s, and its solution for one panel of right sides is a cell of the scratch memory.
#pragma once
#include "common/published.h"
#include "common/views.h"
#include "sparse/bsr/schedule.h"

// B or X.
template <class T> struct Sides {
    T* first;
    i64 row_step, side_step;

    DEVICE T& operator()(i64 row, i64 side) const { return first[row * row_step + side * side_step]; }
};

template <class T> struct System {
    Schedule schedule;
    Progress progress;
    Coefficient<T> alpha;
    const T* blocks;
    Sides<const T> b;
    Sides<T> x;
    T* cells;  // [panel][slot][row of the strip][side of the panel]
    i32 block_size, tile, parts;
    i32 sides, panel_width, panels;
    i32 gate_levels;
    bool by_rows;     // whether a row of a block is contiguous, after any transposition
    bool mirrored;
    bool conjugated;  // conj(A) X = B is solved as A conj(X) = conj(B)
    bool conjugates_alpha;
    bool unit_diagonal;
    bool stores_x;    // otherwise the solve leaves X to `Unpack`

    // Converts between the stored order of a block's rows and the order of solving.
    DEVICE i32 mirror(i32 row) const { return mirrored ? block_size - 1 - row : row; }
};
