// y ← alpha A x + beta y for a block-sparse A, whose large blocks are cut into square tiles.
#include "common/views.h"
#include "common/wave.h"

template <class T> struct Product {
    Coefficient<T> alpha, beta;
    const i32 *offsets, *columns;
    const T* blocks;
    Vectors<const T> x;
    Vectors<T> y;
    i32 block_rows, block_columns, block_size, parts;
};

// A team takes one strip of TILE rows. Its LINK_LANES groups share out the strip's tiles, and the GROUP lanes of each
// run along memory: across the columns of a row-major tile, and down the rows of a column-major one.
template <class T, int TILE, int SPLIT, int ROW_MAJOR, int GROUP, int LINK_LANES, int THREADS_> struct Multiply {
    using Arguments = Product<T>;
    static constexpr int THREADS = THREADS_, RESIDENT = 1024 / THREADS;
    static constexpr int TEAM = GROUP * LINK_LANES, SUMS = ROW_MAJOR ? TILE : 1;
    // Tiles whose loads are in flight together.
    static constexpr int BATCH = TILE * sizeof(T) <= 32 ? 4 : 2;

    DEVICE static void run(const Arguments& product, i64 block) {
        const i32 parts = SPLIT ? product.parts : 1, size = SPLIT ? product.block_size : TILE;
        const i64 strip = block * (THREADS / TEAM) + threadIdx.x / TEAM;
        const bool live = strip < product.block_rows * parts;
        const i32 row = live ? i32(strip) / parts : 0, top = live ? i32(strip) % parts * TILE : 0;
        const i32 along = threadIdx.x % GROUP, group = threadIdx.x % TEAM / GROUP;
        const i32 first = product.offsets[row];
        const u32 tiles = live && along < TILE ? (product.offsets[row + 1] - first) * parts : 0;
        const Vector<const T> x = product.x.member(0, product.block_columns * size);

        T sums[SUMS] = {};
        for (u32 batch = group; batch < tiles; batch += BATCH * LINK_LANES) {
            T entries[BATCH][TILE], factors[BATCH][TILE];
            UNROLL for (int k = 0; k < BATCH; ++k) {
                const u32 tile = batch + k * LINK_LANES;
                const i32 link = first + (tile < tiles ? tile / parts : 0), left = tile % parts * TILE;
                const T* values = product.blocks + i64(link) * (size * size);
                const i32 first_column = product.columns[link] * size;
                UNROLL for (int line = 0; line < TILE; ++line) {
                    const i32 r = top + (ROW_MAJOR ? line : along), column = left + (ROW_MAJOR ? along : line);
                    const bool in_x = tile < tiles && (!SPLIT || column < size), in_a = in_x && (!SPLIT || r < size);
                    entries[k][line] = in_a ? values[ROW_MAJOR ? r * size + column : column * size + r] : T(0);
                    factors[k][line] = ROW_MAJOR && line > 0 ? factors[k][0] : in_x ? x[first_column + column] : T(0);
                }
            }
            UNROLL for (int k = 0; k < BATCH; ++k) {
                UNROLL for (int line = 0; line < TILE; ++line) {
                    sums[line % SUMS] = multiply_add(entries[k][line], factors[k][line], sums[line % SUMS]);
                }
            }
        }

        T total = T(0);
        UNROLL for (int line = 0; line < SUMS; ++line) {
            UNROLL for (int step = ROW_MAJOR ? 1 : GROUP; step < TEAM; step *= 2) {
                sums[line] += from_lane_xor(sums[line], step);
            }
            if (!ROW_MAJOR || line == along) total = sums[line];
        }
        if (!live || group != 0 || along >= TILE || top + along >= size) return;
        T& y = product.y.member(0, product.block_rows * size)[row * size + top + along];
        const T scaled = product.alpha.get() * total, beta = product.beta.get();
        y = beta == T(0) ? scaled : multiply_add(beta, y, scaled);
    }
};
