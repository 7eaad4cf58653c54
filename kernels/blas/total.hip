// The end of a product whose long sums were split among blocks: a thread adds up the parts of one element, in order.
#include "blas/product.h"

// The members of `a` are the parts: `splits` packed matrices for each member of C.
template <class T> struct Total {
    static constexpr int THREADS = 128, RESIDENT = 1;
    using Arguments = Product<T>;

    static DEVICE void run(const Product<T>& product, i64 block) {
        const i64 elements = product.m * product.n, index = block * THREADS + threadIdx.x;
        const i64 member = index / elements, element = index % elements;
        const i64 row = element % product.m, column = element / product.m;
        const Update<T> update(product);
        if (member >= product.count || !product.touches(row, column, 1, 1) || update.changes_nothing()) return;

        const T* parts = product.a.matrices.origin.member(member * product.splits) + element;
        Widened<T> sum = Widened<T>(0);
        if (update.depth() > 0) {
            UNROLL_BY(16) for (i64 part = 0; part < product.splits; part++) sum -= Widened<T>(parts[part * elements]);
        }
        T& place = product.c.template member<Order::COLUMN_MAJOR>(member)(row, column);
        place = update.element(T(sum), update.reads_c() ? place : T(0), row == column);
    }
};
