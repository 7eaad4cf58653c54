// potrf, potrs and posv for matrices of any order, with a block of threads for each.
//
// The factorisation is left-looking. Waves draw jobs in order, and a job waits only for the rows it reads, so the next
// block column starts while this one's pivots are taken. Finished blocks come back through the caches. The two teams
// of a wave of 64 do the same job on neighbouring members.
#include "common/flags.h"
#include "common/memory.h"
#include "solver/blocks.h"

// Blocks have TILES tiles each way, and are RAGGED unless n is a whole number of them. SIDES right sides are solved
// together: none, the only one, or whole tiles of them. A launch may have any number of waves.
template <class T, int TILES, int RAGGED, int FACTORS, int SIDES, int ORDER> struct Tiled {
    using Arguments = Problem<T>;
    using Jobs = Blocks<T, TILES>;
    using Lower = Factor<T, Order(ORDER), RAGGED>;
    static constexpr int THREADS = 512, RESIDENT = 1;
    static constexpr int SIZE = Jobs::SIZE, MEMBERS = WAVE / TEAM;
    // A lone right side goes through the factorisation as an extra row, which spares a pass over L. It is saved first,
    // since a member that fails must keep it.
    static constexpr bool RIDES = FACTORS && SIDES == 1;

    // In dynamic shared memory. After it come the saved right sides, then a count for each block row.
    struct alignas(16) Shared {
        i32 ticket, solved, failure[2];
    };

    const Problem<T>& problem;
    Shared& shared;
    T* saved;
    i32* finished;  // by block row, the block columns that are stored
    Lower a;
    T* b;
    int blocks, wave;

    static DEVICE void run(const Problem<T>& problem, i64 block) {
        // Past the end of the batch, a team repeats its neighbour's work.
        const i64 member = smaller(block * MEMBERS + team(), problem.count - 1);
        const int blocks = divide_up(problem.n, SIZE), padding = RAGGED ? blocks * SIZE - problem.n : 0;
        const Lower a{problem.a.template member<Order(ORDER)>(member).from(-padding, -padding), padding};
        T* const b = SIDES ? problem.b.origin.member(member) : nullptr;

        Shared* const shared = dynamic_shared<Shared>();
        T* const saved = reinterpret_cast<T*>(shared + 1);
        const int saved_each = RIDES ? problem.n : 0;
        i32* const finished = reinterpret_cast<i32*>(saved + MEMBERS * saved_each);
        // The shuffle tells the compiler that the whole wave takes the same branches.
        const int wave = from_lane(int(threadIdx.x / WAVE), 0);
        Tiled{problem, *shared, saved + team() * saved_each, finished, a, b, blocks, wave}.work(member);
    }

    static DEVICE int waves() { return blockDim.x / WAVE; }
    static DEVICE int team() { return threadIdx.x % WAVE / TEAM; }
    DEVICE int thread_of_member() const { return wave * TEAM + threadIdx.x % TEAM; }

    DEVICE void work(i64 member) {
        if (threadIdx.x == 0) shared = {waves(), 0, {NO_FAILURE, NO_FAILURE}};
        bool failed = false;
        if constexpr (FACTORS) {
            ROLLED for (int row = threadIdx.x; row < blocks; row += blockDim.x) finished[row] = 0;
            for_each_saved([](T& entry, T& copy) { start_copy(&copy, &entry); });
            finish_copies();
            __syncthreads();
            factor();
            __syncthreads();

            const int failure = shared.failure[team()];
            failed = failure != NO_FAILURE;
            if (thread_of_member() == 0) problem.info.set(member, failed ? failure - a.padding + 1 : 0);
            if (failed) for_each_saved([](T& entry, T& copy) { entry = copy; });
        }
        if constexpr (SIDES > 0) solve(failed);
    }

    template <class Visit> DEVICE void for_each_saved(Visit visit) {
        if constexpr (RIDES) {
            ROLLED for (int row = thread_of_member(); row < problem.n; row += waves() * TEAM)
                visit(b[row * problem.b_step_down()], saved[row]);
        }
    }

    // ---- Waiting ----

    static DEVICE void await(i32& count, int least) {
        while (wave_any(wave_lane() == 0 && load_acquire<Scope::BLOCK>(&count) < least)) pause(40);
        wave_sync();
    }

    static DEVICE void publish(i32& count, int value) {
        wave_sync();
        if (wave_lane() == 0) store_release<Scope::BLOCK>(&count, value);
    }

    DEVICE int draw_ticket() { return from_lane(wave_lane() == 0 ? atomicAdd(&shared.ticket, 1) : 0, 0); }

    // ---- Factoring ----

    // Jobs go along the rows of a band of block columns, so that a row is still cached when it is read again.
    // A job waits only for jobs before it, which are all running or done.
    struct Job {
        static constexpr int BAND = 2;
        int row, column;

        DEVICE void advance(int rows, int columns) {
            const int band = u32(column) / BAND * BAND;
            if (column < smaller(smaller(row, columns - 1), band + BAND - 1)) column++;
            else if (row + 1 < rows) *this = {row + 1, band};
            else *this = {band + BAND, band + BAND};
        }
    };

    DEVICE void factor() {
        Job job{0, 0};
        int reached = 0;
        ROLLED for (int ticket = wave;; ticket = draw_ticket()) {
            ROLLED for (; reached < ticket && job.column < blocks; reached++) job.advance(blocks + RIDES, blocks);
            if (job.column >= blocks) return;

            const int row = job.row, column = job.column;
            auto await_own = [&](int earlier) { await(finished[row], earlier + 1); };
            auto await_common = [&](int earlier) { await(finished[column], earlier + 1); };
            if (row == column) {
                const int failure = Jobs::factor(a, column, await_own);
                if (failure != NO_FAILURE) atomicMin(&shared.failure[team()], failure);
                publish(finished[row], column + 1);
            } else if (row < blocks) {
                auto await_both = [&](int earlier) { await_own(earlier), await_common(earlier); };
                auto await_diagonal = [&] { await_common(column); };
                Jobs::template solve<TILES>(a, row * SIZE, a, a.padding, column, await_both, await_diagonal);
                publish(finished[row], column + 1);
            } else if constexpr (RIDES) {
                substitute(sides(0, 1), a, a.padding, column, 0, await_common);
            }
        }
    }

    // ---- Solving ----

    DEVICE Sides<T, 1> sides(i64 first, int count) const {
        const i64 down = problem.b_step_down(), across = problem.b_step_across();
        return {b + first * across - a.padding * down, across, down, count, a.padding, !problem.conjugate_b};
    }

    // One block of a substitution. `shared.solved` counts on from `before`, so that it never needs a reset.
    template <class Rows, class Triangle, class AwaitFactor>
    DEVICE void substitute(const Rows& x, const Triangle& l, int padding, int block, int before,
                           AwaitFactor await_factor) {
        auto await_both = [&](int earlier) { await(shared.solved, before + earlier + 1), await_factor(earlier); };
        auto await_diagonal = [&] { await_factor(block); };
        if constexpr (SIDES == 1) Jobs::solve_row(x, l, padding, block, await_both, await_diagonal);
        else Jobs::template solve<SIDES / TILE>(x, 0, l, padding, block, await_both, await_diagonal);
        publish(shared.solved, before + block + 1);
    }

    DEVICE void solve(bool failed) {
        int before = RIDES ? blocks : 0;
        auto pass = [&](const auto& x, const auto& l, int padding) {
            __syncthreads();
            ROLLED for (int block = wave; block < blocks; block += waves())
                substitute(x, l, padding, block, before, [](int) {});
            before += blocks;
        };
        ROLLED for (i64 first = 0; first < (SIDES == 1 ? 1 : problem.nrhs); first += SIDES) {
            const Sides<T, 1> x = sides(first, failed ? 0 : int(smaller(problem.nrhs - first, i64(SIDES))));
            if constexpr (!RIDES) pass(x, a, a.padding);
            const int last = blocks * SIZE - 1;
            pass(x.reversed(last), ReversedAdjoint<Lower>{a.from(last, last)}, 0);
        }
    }
};
