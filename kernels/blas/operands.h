// What the level 3 kernels are given: the twins of the types in rocblas-rs's `work` module.
#pragma once
#include "common/views.h"

// The members that are left alone.
struct Skip {
    const i32* flags;
    i64 step;

    DEVICE bool has(i64 member) const { return flags && flags[member * step] != 0; }
};

template <class T> struct Input {
    Matrices<T> matrices;
    bool conjugated;
};

// Keeps a pointer in registers. Otherwise the compiler works it out again, in a branch, at each masked access.
template <class T> DEVICE T* settled(T* pointer) {
#if ROC_PTX
    asm("" : "+l"(pointer));
#endif
    return in_global_memory(pointer);
}

// A matrix with any steps, so that one kernel serves both orders, and an upper triangle as a lower one reversed.
template <class T> struct Lattice {
    T* first;
    i64 down, across;

    static DEVICE Lattice of(const Matrices<T>& matrices, i64 member) {
        const bool by_columns = matrices.order == Order::COLUMN_MAJOR;
        return {matrices.origin.member(member), by_columns ? 1 : matrices.ld, by_columns ? matrices.ld : 1};
    }

    DEVICE T& operator()(i64 row, i64 column) const { return first[row * down + column * across]; }
    DEVICE bool is_by_columns() const { return down == 1 || down == -1; }
    DEVICE Lattice from(i64 row, i64 column) const { return {&(*this)(row, column), down, across}; }
    DEVICE Lattice transposed() const { return {first, across, down}; }
    DEVICE Lattice upside_down(i64 rows) const { return {&(*this)(rows - 1, 0), -down, across}; }
    DEVICE Lattice mirrored(i64 columns) const { return {&(*this)(0, columns - 1), down, -across}; }
};

// How much of a piece of `size` lies before `end`, if it starts at `start`. Sizes within a piece need only 32 bits.
DEVICE int part_before(i64 end, i64 start, int size) { return int(larger(i64(0), smaller(end - start, i64(size)))); }
