// Products that are small or thin, where an element is used too seldom to be worth a stop in shared memory.
#include "blas/direct.h"
#include "blas/product.h"

// A team computes one piece of ROWS by COLUMNS tiles. For a tiny one it takes longer to find its place than to do the
// work, so the team does the same piece of MEMBERS members.
template <class T, int ROWS, int COLUMNS, int DEPTH, int MEMBERS, int RESIDENT_BLOCKS> struct Direct {
    static constexpr int THREADS = 128, RESIDENT = RESIDENT_BLOCKS;
    static constexpr int HEIGHT = ROWS * TILE, WIDTH = COLUMNS * TILE;
    using Arguments = Product<T>;

    static DEVICE void run(const Product<T>& product, i64 block) {
        const i64 pieces = product.pieces_down * product.pieces_across;
        i64 group = block * (THREADS / TEAM) + threadIdx.x / TEAM, row = 0, column = 0;
        if (pieces > 1) {
            const i64 piece = group % pieces;
            row = piece % product.pieces_down * HEIGHT, column = piece / product.pieces_down * WIDTH, group /= pieces;
        }
        auto member = [&](int index) { return group * MEMBERS + index; };

        // A team with nothing to store still keeps step with the other team of its wave.
        const Update<T> update(product);
        const bool stores = member(0) < product.count && product.touches(row, column, HEIGHT, WIDTH);
        if (!wave_any(stores) || update.changes_nothing()) return;

        Tile<Widened<T>> sums[MEMBERS][COLUMNS][ROWS] = {};
        if (update.depth() > 0) {
            Band<T, ROWS> a[MEMBERS];
            Band<T, COLUMNS> b[MEMBERS];
            UNROLL for (int index = 0; index < MEMBERS; index++) {
                auto rows_of = [&](const Input<T>& input, i64 first) {
                    return Lattice<T>::of(input.matrices, smaller(member(index), product.count - 1)).from(first, 0);
                };
                a[index] = Band<T, ROWS>::of(rows_of(product.a, row), part_before(product.m, row, HEIGHT));
                b[index] = Band<T, COLUMNS>::of(rows_of(product.b, column), part_before(product.n, column, WIDTH));
            }
            ROLLED for (i64 inner = 0; inner < product.k; inner += DEPTH * SLICE) {
                const auto columns = Columns<DEPTH>::from(inner, product.k);
                Slices<T, DEPTH, ROWS, COLUMNS> slices[MEMBERS];
                UNROLL for (int index = 0; index < MEMBERS; index++) {
                    a[index].load(slices[index].a, columns);
                    b[index].load(slices[index].b, columns);
                }
                UNROLL for (int index = 0; index < MEMBERS; index++)
                    slices[index].subtract_from(sums[index], columns, product.a.conjugated, product.b.conjugated);
            }
        }
        const Placement<T, ROWS, COLUMNS> placement(product, row, column);
        UNROLL for (int index = 0; index < MEMBERS; index++)
            if (member(index) < product.count && !product.skip.has(member(index)))
                placement.store(update, sums[index], member(index));
    }
};
