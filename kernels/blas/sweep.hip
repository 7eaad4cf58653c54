// A x = α b for a large triangular A and one right side at a time, where the chain of unknowns is all that takes time.
//
// A wave has 32 equations. It takes in earlier unknowns as they appear, with that part of A already loaded, and then
// solves for its own. An unknown is its own flag, which saves a fence and a read at every link.
#include "blas/direct.h"
#include "blas/system.h"

// Where an unknown is left for the waves that wait for it. It starts with every bit set, which no number is left with.
template <class T> struct Mailbox {
    using Bits = Conditional<sizeof(Real<T>) == sizeof(u32), u32, u64>;
    static constexpr int PARTS = sizeof(T) / sizeof(Bits);
    static constexpr Bits EMPTY = ~Bits(0);
    struct Contents {
        Bits part[PARTS];
    };

    // Reads race with the one write on purpose: each part changes once, and nothing else depends on its order.
    volatile Bits part[PARTS];

    DEVICE void clear() {
        UNROLL for (int index = 0; index < PARTS; index++) part[index] = EMPTY;
    }

    // The NaN that looks empty becomes its neighbour.
    DEVICE void put(T value) {
        UNROLL for (int index = 0; index < PARTS; index++)
            part[index] = smaller(bit_cast<Contents>(value).part[index], EMPTY - 1);
    }

    DEVICE bool take(T& value) const {
        Contents contents;
        bool full = true;
        UNROLL for (int index = 0; index < PARTS; index++) full &= (contents.part[index] = part[index]) != EMPTY;
        value = bit_cast<T>(contents);
        return full;
    }
};

// The WAVES waves of a block have consecutive equations, and hand on their unknowns in shared memory. In a wave of 64,
// both teams do the same work. DEPTH slices of A are loaded at a time.
template <class T, int WAVES, int DEPTH, int RESIDENT_BLOCKS> struct Sweep {
    static constexpr int THREADS = WAVES * WAVE, RESIDENT = RESIDENT_BLOCKS;
    static constexpr int N = TEAM, TILES = N / TILE, LOAD = DEPTH * SLICE;
    // How many blocks of A are on their way to the cache.
    static constexpr int AHEAD = 2;
    // Every bit of `chain` is set. It has a ticket counter, and 16 bytes on, a mailbox for each unknown.
    using Arguments = System<T>;

    struct alignas(16) Diagonal {
        T columns[N][N + 16 / sizeof(T)];  // below the diagonal, with its reciprocal on it
    };
    struct Shared {
        Diagonal diagonals[WAVES];
        Mailbox<T> near[WAVES * N];
        int ticket;
    };

    // A lane ends with the sum for one of the rows that it has loaded.
    static DEVICE int own_row() { return threadIdx.x % SLICE * TILE + tile_row(); }
    static DEVICE constexpr int lane_of(int row) { return row % TILE * SLICE + row / TILE; }

    static DEVICE void run(const System<T>& system, i64) {
        Shared& shared = *dynamic_shared<Shared>();
        const int wave = threadIdx.x / WAVE;
        const bool writes = wave_lane() < TEAM;
        if (writes) shared.near[wave * N + wave_lane()].clear();
        if (threadIdx.x == 0) shared.ticket = atomicAdd(system.chain, 1) + 1;
        __syncthreads();

        const int sides = system.sides, strips = int(system.count) * sides, strip = shared.ticket % strips;
        const int block_top = shared.ticket / strips * WAVES * N, top = block_top + wave * N;
        if (top >= system.order || system.skip.has(strip / sides)) return;
        const int size = smaller(system.order - top, N);
        const bool exists = own_row() < size;
        T& unknown = system.unknowns(strip / sides)(top + smaller(own_row(), size - 1), strip % sides);
        const T alpha = system.alpha.get();
        if (alpha == T(0)) {
            if (writes && exists) unknown = T(0);
            return;
        }

        // conj(L) x = b is L conj(x) = conj(b).
        const T given = conjugate_if(system.a.conjugated, alpha == T(1) ? unknown : alpha * unknown);
        const Lattice<T> rows = system.lower(strip / sides).from(top, 0);
        Diagonal& diagonal = shared.diagonals[wave];
        if (writes && exists) {
            ROLLED for (int column = 0; column < own_row(); column++)
                start_scalar_copy(diagonal.columns[column][own_row()], rows(own_row(), top + column));
            diagonal.columns[own_row()][own_row()] = system.inverse_of(rows(own_row(), top + own_row()));
        }

        Mailbox<T>* far = reinterpret_cast<Mailbox<T>*>(system.chain + 4) + i64(strip) * system.order;
        const T sum = earlier_sum(rows, size, top, [&](int first) {
            return first < block_top ? far + first : shared.near + (first - block_top);
        });
        finish_copies();
        wave_sync();
        const T value = solve(diagonal, given - sum);
        if (writes && exists) {
            shared.near[wave * N + own_row()].put(value);
            far[top + own_row()].put(value);
            unknown = conjugate_if(system.a.conjugated, value);
        }
    }

    // What the unknowns before `top` contribute to this lane's row.
    template <class Mailboxes> static DEVICE T earlier_sum(Lattice<T> rows, int size, int top, Mailboxes mailboxes) {
        const auto band = Band<T, TILES>::of(rows, size);
        T sums[TILES] = {};
        ROLLED for (int first = 0; first < top; first += LOAD) {
            const Columns<DEPTH> columns{first, 0, LOAD};
            T entries[DEPTH][TILES], known[DEPTH];
            band.load(entries, columns);
            if (first % N == 0 && first + AHEAD * N < top) prefetch_block(rows.from(0, first + AHEAD * N), size, N);

            // A wave that is not the next in the chain waits with one read, to spare the memory for the one that is.
            const Mailbox<T>* boxes = mailboxes(first);
            for (;;) {
                bool full = true;
                UNROLL for (int slice = 0; slice < DEPTH; slice++) full &= boxes[columns.own(slice)].take(known[slice]);
                if (!wave_any(!full)) break;
                pause(POLL_NANOSECONDS);
                while (first + LOAD < top - N && wave_any(!boxes->take(known[0]))) pause(POLL_NANOSECONDS);
            }
            UNROLL for (int slice = 0; slice < DEPTH; slice++) UNROLL for (int i = 0; i < TILES; i++)
                sums[i] = multiply_add(entries[slice][i], known[slice], sums[i]);
        }

        // The four lanes of a row of a tile add up their sums, each keeping one tile's.
        auto fold = [](T low, T high, int bit) {
            const bool keeps_high = threadIdx.x & bit;
            return (keeps_high ? high : low) + from_lane_xor(keeps_high ? low : high, bit);
        };
        const T even = fold(sums[0], sums[2], 2), odd = fold(sums[1], sums[3], 2);
        return fold(even, odd, 1);
    }

    // Every lane solves for a few unknowns at a time by itself, since an exchange takes longer than their arithmetic.
    // Rows past a ragged end hold anything, but reach no row before them.
    static DEVICE T solve(const Diagonal& diagonal, T value) {
        constexpr int FEW = 4;
        T result = value;
        UNROLL for (int first = 0; first < N; first += FEW) {
            T known[FEW];
            UNROLL for (int j = 0; j < FEW; j++) known[j] = from_lane(value, lane_of(first + j), TEAM);
            UNROLL for (int j = 0; j < FEW; j++) {
                const T* column = diagonal.columns[first + j];
                known[j] *= column[first + j];
                UNROLL for (int i = j + 1; i < FEW; i++) known[i] = multiply_add(column[first + i], -known[j], known[i]);
                value = multiply_add(column[own_row()], -known[j], value);
                if (own_row() == first + j) result = known[j];
            }
        }
        return result;
    }
};
