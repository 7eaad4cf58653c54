// Turns the cells of a finished solve into a column-major X, through shared memory so that both sides are coalesced.
#include "sparse/bsr/system.h"

template <class T, int THREADS_, int ENTRIES> struct Unpack {
    using Arguments = System<T>;
    static constexpr int THREADS = THREADS_, RESIDENT = 6;
    static constexpr int EACH = ENTRIES / THREADS, WIDEST = 64;

    // A block moves ENTRIES entries: all the sides of one panel, for a run of rows.
    DEVICE static void run(const Arguments& system, i64 block) {
        __shared__ T turned[ENTRIES + WIDEST];
        __shared__ i64 sources[ENTRIES / 2];

        // Both are powers of two, and a panel is at least two wide.
        const int width = system.panel_width, width_bits = __ffs(width) - 1;
        const int height = ENTRIES >> width_bits, height_bits = __ffs(height) - 1;
        const i64 rows = i64(system.schedule.matrix_rows) * system.block_size;
        const i64 panel = u32(block) % u32(system.panels), top = i64(u32(block) / u32(system.panels)) * height;

        for (int at = threadIdx.x; at < height; at += THREADS) {
            const u32 row = smaller(top + at, rows - 1), size = system.block_size;
            const i64 position = panel * system.schedule.row_count + system.schedule.positions[row / size];
            sources[at] = (position * system.parts * system.tile + system.mirror(row % size)) << width_bits;
        }
        __syncthreads();

        T held[EACH];
        UNROLL for (int i = 0; i < EACH; ++i) {
            const int entry = threadIdx.x + i * THREADS;
            held[i] = system.cells[sources[entry >> width_bits] + (entry & (width - 1))];
        }
        UNROLL for (int i = 0; i < EACH; ++i) {
            const int entry = threadIdx.x + i * THREADS;
            turned[(entry & (width - 1)) * (height + 1) + (entry >> width_bits)] = held[i];
        }
        __syncthreads();

        UNROLL for (int i = 0; i < EACH; ++i) {
            const int entry = threadIdx.x + i * THREADS, down = entry & (height - 1), across = entry >> height_bits;
            const i64 row = top + down, side = panel * width + across;
            if (row < rows && side < system.sides) {
                system.x(row, side) = conjugate_if(system.conjugated, turned[across * (height + 1) + down]);
            }
        }
    }
};
