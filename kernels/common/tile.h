// Products of 8 by 8 tiles held in registers: the only code that knows about matrix instructions.
//
// A tile is spread over a team of 32 lanes (a wave of 64 is two teams, with data of their own): lane 4 r + p holds
// row r, columns 2 p and 2 p + 1. A slice is 8 by 4, with one value a lane. The order of a product's inner index is
// free, so a tile's even columns are a slice and so are its odd ones: a result feeds the next product where it lies.
#pragma once
#include "common/wave.h"

constexpr int TILE = 8, SLICE = 4, TEAM = 32;

// What tiles of T are computed in. Where f64 matrix instructions exist they are the fastest exact way for f32 too.
template <class T> using Widened = Conditional<ROC_F64_MATRIX, Conditional<IS_COMPLEX<T>, Complex<double>, double>, T>;

template <class T> struct Tile {
    T slice[2];
};

DEVICE int tile_row() { return threadIdx.x % TEAM / 4; }
DEVICE int tile_pair() { return threadIdx.x % 4; }
DEVICE int tile_column(int slice) { return 2 * tile_pair() + slice; }

// The element of a tile in `row` and column 2 `pair` + `slice`, for every lane.
template <class T> DEVICE T tile_element(const Tile<T>& tile, int row, int pair, int slice) {
    return from_lane(tile.slice[slice], (4 * row + pair) % TEAM, TEAM);
}

template <class T> constexpr bool HAS_MATRIX_INSTRUCTION = ROC_F64_MATRIX && sizeof(Real<T>) == sizeof(double);

#if ROC_F64_MATRIX
// c(i) += a(i) bᵀ for tiles FIRST <= i < END, where c(i, slice) gives a reference.
template <int FIRST, int END, class C, class A> DEVICE void matrix_instructions(C c, A a, double b) {
#if __CUDA_ARCH__ >= 900
    // From Hopper on, sixteen rows cost no more than eight.
    constexpr int SINGLES = (END - FIRST) % 2;
    UNROLL for (int i = FIRST + SINGLES; i < END; i += 2)
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+d"(c(i, 0)), "+d"(c(i, 1)), "+d"(c(i + 1, 0)), "+d"(c(i + 1, 1))
            : "d"(a(i)), "d"(a(i + 1)), "d"(b));
#else
    constexpr int SINGLES = END - FIRST;
#endif
    UNROLL for (int i = FIRST; i < FIRST + SINGLES; i++) {
#if ROC_PTX
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c(i, 0)), "+d"(c(i, 1))
            : "d"(a(i)), "d"(b));
#else
        emulated_mma_m8n8k4(c(i, 0), c(i, 1), a(i), b);
#endif
    }
}
#else
template <int FIRST, int END, class C, class A> DEVICE void matrix_instructions(C c, A a, double b);
#endif

// c[i] -= a[i] bᴴ for i >= FIRST.
template <int FIRST, class T, int ROWS>
DEVICE void subtract_by_instruction(Tile<T> (&c)[ROWS], const T (&a)[ROWS], T b) {
    if constexpr (IS_COMPLEX<T>) {
        auto c_re = [&](int i, int slice) -> double& { return c[i].slice[slice].re; };
        auto c_im = [&](int i, int slice) -> double& { return c[i].slice[slice].im; };
        auto a_re = [&](int i) { return a[i].re; };
        auto a_im = [&](int i) { return a[i].im; };
        matrix_instructions<FIRST, ROWS>(c_re, a_re, -b.re);
        matrix_instructions<FIRST, ROWS>(c_im, a_re, b.im);
        matrix_instructions<FIRST, ROWS>(c_re, a_im, -b.im);
        matrix_instructions<FIRST, ROWS>(c_im, a_im, -b.re);
    } else {
        auto c_all = [&](int i, int slice) -> double& { return c[i].slice[slice]; };
        matrix_instructions<FIRST, ROWS>(c_all, [&](int i) { return a[i]; }, -b);
    }
}

enum class Tiles { ALL, LOWER };

// c[j][i] -= a[i] b[j]ᴴ for slices a and b, in the columns of tiles from FIRST on.
// It takes a whole block so that, without matrix instructions, each shuffle serves many products.
template <Tiles WHICH = Tiles::ALL, int FIRST = 0, class T, int COLUMNS, int ROWS>
DEVICE void subtract_product(Tile<T> (&c)[COLUMNS][ROWS], const T (&a)[ROWS], const T (&b)[COLUMNS]) {
    if constexpr (HAS_MATRIX_INSTRUCTION<T>) {
        static_for<FIRST, COLUMNS>([&](auto column) {
            constexpr int J = decltype(column)::value;
            subtract_by_instruction<WHICH == Tiles::LOWER ? J : 0>(c[J], a, b[J]);
        });
    } else if constexpr (FIRST < COLUMNS) {
        UNROLL for (int inner = 0; inner < 4; inner++) {
            T left[ROWS];
            UNROLL for (int i = WHICH == Tiles::LOWER ? FIRST : 0; i < ROWS; i++) left[i] = from_lane(a[i], inner, 4);
            UNROLL for (int j = FIRST; j < COLUMNS; j++) UNROLL for (int slice = 0; slice < 2; slice++) {
                const T right = -conjugate(from_lane(b[j], 4 * tile_column(slice) + inner, TEAM));
                UNROLL for (int i = WHICH == Tiles::LOWER ? j : 0; i < ROWS; i++)
                    c[j][i].slice[slice] = multiply_add(left[i], right, c[j][i].slice[slice]);
            }
        }
    }
}

// c -= a bᴴ for one slice of columns that any lane can read, as `a(row, column)` and `b(row, column)`.
template <int FIRST = 0, class T, int COLUMNS, int ROWS, class A, class B>
DEVICE void subtract_product_of(Tile<T> (&c)[COLUMNS][ROWS], A a, B b) {
    T left[ROWS];
    if constexpr (HAS_MATRIX_INSTRUCTION<T>) {
        T right[COLUMNS];
        UNROLL for (int i = 0; i < ROWS; i++) left[i] = T(a(i * TILE + tile_row(), threadIdx.x % SLICE));
        UNROLL for (int j = FIRST; j < COLUMNS; j++) right[j] = T(b(j * TILE + tile_row(), threadIdx.x % SLICE));
        subtract_product<Tiles::ALL, FIRST>(c, left, right);
    } else {
        UNROLL for (int inner = 0; inner < SLICE; inner++) {
            UNROLL for (int i = 0; i < ROWS; i++) left[i] = T(a(i * TILE + tile_row(), inner));
            UNROLL for (int j = FIRST; j < COLUMNS; j++) UNROLL for (int slice = 0; slice < 2; slice++) {
                const T right = -conjugate(T(b(j * TILE + tile_column(slice), inner)));
                UNROLL for (int i = 0; i < ROWS; i++)
                    c[j][i].slice[slice] = multiply_add(left[i], right, c[j][i].slice[slice]);
            }
        }
    }
}

// c[i] -= a[i] bᴴ for i >= FIRST, where b is zero outside the lanes of one `pair`: one step of an elimination.
// A value in a[i] that is not finite may spoil the rest of its row.
template <int FIRST = 0, class T, int ROWS>
DEVICE void subtract_column(Tile<T> (&c)[ROWS], const T (&a)[ROWS], T b, int pair) {
    if constexpr (HAS_MATRIX_INSTRUCTION<T>) {
        subtract_by_instruction<FIRST>(c, a, b);
    } else {
        T right[2];
        UNROLL for (int slice = 0; slice < 2; slice++)
            right[slice] = -conjugate(from_lane(b, 4 * tile_column(slice) + pair, TEAM));
        UNROLL for (int i = FIRST; i < ROWS; i++) {
            const T left = from_lane(a[i], pair, 4);
            UNROLL for (int slice = 0; slice < 2; slice++)
                c[i].slice[slice] = multiply_add(left, right[slice], c[i].slice[slice]);
        }
    }
}
