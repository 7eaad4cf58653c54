// A x = α b for a large triangular A and one right side at a time, where the chain of unknowns is all that takes time.
//
// A wave has 32 equations. It takes in earlier unknowns as they appear, with that part of A already loaded, and then
// solves for its own. An unknown is its own flag, which saves a fence and a read at every link.
#include "blas/direct.h"
#include "blas/system.h"
#include "common/published.h"

// DEPTH slices of A are loaded at a time. In a wave of 64, both teams do the same work.
template <class T, int DEPTH> struct Sweep {
    static constexpr int THREADS = WAVE, RESIDENT = 12;
    static constexpr int N = TEAM, TILES = N / TILE, LOAD = DEPTH * SLICE;
    // How many blocks of A are on their way to the cache.
    static constexpr int AHEAD = 2;
    // Every bit of `chain` is set. It has a ticket counter, and 16 bytes on, a mailbox for each unknown.
    using Arguments = System<T>;

    struct alignas(16) Diagonal {
        T columns[N][N + 16 / sizeof(T)];  // below the diagonal, with its reciprocal on it
    };

    // A lane ends with the sum for one of the rows that it has loaded.
    static DEVICE int own_row() { return threadIdx.x % SLICE * TILE + tile_row(); }
    static DEVICE constexpr int lane_of(int row) { return row % TILE * SLICE + row / TILE; }

    static DEVICE void run(const System<T>& system, i64) {
        const int ticket = draw_ticket(system.chain) + 1, sides = system.sides, sweeps = int(system.count) * sides;
        const int sweep = ticket % sweeps, member = sweep / sides;
        const int top = ticket / sweeps * N, size = smaller(system.order - top, N);
        if (system.skip.has(member)) return;

        const bool writes = threadIdx.x < TEAM && own_row() < size;
        T& unknown = system.unknowns(member)(top + smaller(own_row(), size - 1), sweep % sides);
        const T alpha = system.alpha.get();
        if (alpha == T(0)) {
            if (writes) unknown = T(0);
            return;
        }

        // conj(L) x = b is L conj(x) = conj(b).
        const T given = conjugate_if(system.a.conjugated, alpha == T(1) ? unknown : alpha * unknown);
        const Lattice<T> rows = system.lower(member).from(top, 0);
        __shared__ Diagonal diagonal;
        if (writes) {
            ROLLED for (int column = 0; column < own_row(); column++)
                start_copy(&diagonal.columns[column][own_row()], &rows(own_row(), top + column));
            diagonal.columns[own_row()][own_row()] = system.inverse_of(rows(own_row(), top + own_row()));
        }

        T* mailboxes = reinterpret_cast<T*>(system.chain + 4) + i64(sweep) * system.order;
        const T sum = earlier_sum(rows, size, top, mailboxes);
        finish_copies();
        wave_sync();
        const T value = solve(diagonal, given - sum);
        if (writes) {
            Published<T>::store(mailboxes + top + own_row(), value);
            unknown = conjugate_if(system.a.conjugated, value);
        }
    }

    // What the unknowns before `top` contribute to this lane's row.
    static DEVICE T earlier_sum(Lattice<T> rows, int size, int top, const T* mailboxes) {
        const auto band = Band<T, TILES>::of(rows, size);
        T sums[TILES] = {};
        ROLLED for (int first = 0; first < top; first += LOAD) {
            const Columns<DEPTH> columns{first, 0, LOAD};
            T entries[DEPTH][TILES], known[DEPTH];
            band.load(entries, columns);
            if (first % N == 0 && first + AHEAD * N < top) prefetch_block(rows.from(0, first + AHEAD * N), size);

            await(known, mailboxes + first, first + LOAD >= top - N);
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

    // A lane asks for one line of a block, as they lie in memory.
    static DEVICE void prefetch_block(Lattice<T> block, int rows) {
        constexpr int STEP = 64 / sizeof(T);
        const int line = threadIdx.x % TEAM;
        UNROLL for (int along = 0; along < N; along += STEP) {
            const bool by_columns = block.is_by_columns();
            prefetch(&block(smaller(by_columns ? along : line, rows - 1), by_columns ? line : along));
        }
    }

    // Reads a lane's share of the next unknowns. The reads race with each unknown's one write, on purpose.
    static DEVICE void await(T (&known)[DEPTH], const T* mailboxes, bool is_urgent) {
        using Box = Published<T>;
        for (;;) {
            bool missing = false;
            UNROLL for (int slice = 0; slice < DEPTH; slice++) {
                known[slice] = Box::load(mailboxes + Columns<DEPTH>::own(slice));
                missing |= Box::is_missing(known[slice]);
            }
            if (!wave_any(missing)) return;
            pause(0);
            // A wave far down the chain waits with one read, to spare the memory for the next in line.
            while (!is_urgent && wave_any(Box::is_missing(Box::load(mailboxes)))) pause(POLL_NANOSECONDS);
        }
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
                UNROLL for (int i = j + 1; i < FEW; i++)
                    known[i] = multiply_add(column[first + i], -known[j], known[i]);
                value = multiply_add(column[own_row()], -known[j], value);
                if (own_row() == first + j) result = known[j];
            }
        }
        return result;
    }
};
