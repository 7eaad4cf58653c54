// Products whose C is smaller than a tile: a thread for each element, so that a wave reads several members at once.
#include "blas/product.h"

// A thread has the same element in ROUNDS members, whose loads are all in flight together.
template <class T, int ROUNDS> struct Elements {
    static constexpr int THREADS = 256, RESIDENT = 2;
    using Arguments = Product<T>;

    static DEVICE void run(const Product<T>& product, i64 block) {
        const Update<T> update(product);
        const u32 rows = product.m, elements = rows * u32(product.n), side_by_side = THREADS / elements;
        const u32 place = threadIdx.x / elements, element = threadIdx.x % elements;
        const u32 row = element % rows, column = element / rows;
        if (place >= side_by_side || !product.touches(row, column, 1, 1) || update.changes_nothing()) return;

        auto member = [&](int round) { return (block * ROUNDS + round) * side_by_side + place; };
        auto existing = [&](int round) { return smaller(member(round), product.count - 1); };

        T sums[ROUNDS] = {};
        if (update.depth() > 0) {
            Lattice<T> a[ROUNDS], b[ROUNDS];
            UNROLL for (int round = 0; round < ROUNDS; round++) {
                a[round] = Lattice<T>::of(product.a.matrices, existing(round)).from(row, 0);
                b[round] = Lattice<T>::of(product.b.matrices, existing(round)).from(column, 0);
            }
            UNROLL_BY(2) for (i64 inner = 0; inner < product.k; inner++)
                UNROLL for (int round = 0; round < ROUNDS; round++) {
                    const T left = conjugate_if(product.a.conjugated, a[round](0, inner));
                    const T right = conjugate_if(!product.b.conjugated, b[round](0, inner));
                    sums[round] = multiply_add(-left, right, sums[round]);
                }
        }

        T* c[ROUNDS];
        T old[ROUNDS];
        UNROLL for (int round = 0; round < ROUNDS; round++) {
            c[round] = &product.c.template member<Order::COLUMN_MAJOR>(existing(round))(row, column);
            old[round] = update.reads_c() ? *c[round] : T(0);
        }
        UNROLL for (int round = 0; round < ROUNDS; round++)
            if (member(round) < product.count && !product.skip.has(member(round)))
                *c[round] = update.element(sums[round], old[round], row == column);
    }
};
