// Large products: a block of threads for each piece of C, with both factors passing through shared memory.
#include "blas/panel.h"
#include "blas/product.h"

// The parameters are those of `Pipeline`.
template <class T, int DOWN, int ACROSS, int ROWS, int COLUMNS, int DEPTH, int STAGES, int RESIDENT_BLOCKS, int ORDER_A,
          int ORDER_B>
struct Staged {
    static constexpr Order A = Order(ORDER_A), B = Order(ORDER_B);
    using Core = Pipeline<T, DOWN, ACROSS, ROWS, COLUMNS, DEPTH, STAGES, A, B>;
    using Arguments = Product<T>;
    static constexpr int THREADS = Core::THREADS, RESIDENT = RESIDENT_BLOCKS;
    static constexpr int HEIGHT = Core::HEIGHT, WIDTH = Core::WIDTH;

    // Pieces are taken across bands this many high, so that the blocks that run together share their panels in cache.
    static constexpr int BAND = 16;

    static DEVICE void run(const Product<T>& product, i64 block) {
        const i64 pieces = product.pieces_down * product.pieces_across;
        i64 member = block, row = 0, column = 0;
        if (pieces > 1) {
            const i64 piece = block % pieces, band = piece / (BAND * product.pieces_across) * BAND;
            const i64 in_band = piece - band * product.pieces_across;
            const i64 height = part_before(product.pieces_down, band, BAND);
            member /= pieces, row = (band + in_band % height) * HEIGHT, column = in_band / height * WIDTH;
        }

        const Update<T> update(product);
        if (!product.touches(row, column, HEIGHT, WIDTH) || product.skip.has(member)) return;
        if (update.changes_nothing()) return;

        const i64 own_row = row + Core::team_row(), own_column = column + Core::team_column();
        const bool stores = product.touches(own_row, own_column, ROWS * TILE, COLUMNS * TILE);
        typename Core::Sums sums = {};
        if (update.depth() > 0) {
            i64 input = member, first = 0;
            if (product.splits > 1)
                input = member / product.splits, first = member % product.splits * product.split_depth;
            const Strip<T, A> a{product.a.matrices.template member<A>(input).from(row, first),
                                part_before(product.m, row, HEIGHT), product.a.conjugated};
            const Strip<T, B> b{product.b.matrices.template member<B>(input).from(column, first),
                                part_before(product.n, column, WIDTH), product.b.conjugated};
            const i64 depth = smaller(product.k - first, product.split_depth);
            dynamic_shared<Core>()->subtract(sums, a, b, depth, stores, [](i64) {});
        }
        if (stores) Placement<T, ROWS, COLUMNS>(product, own_row, own_column).store(update, sums, member);
    }
};
