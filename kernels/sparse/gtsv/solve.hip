// Batched tridiagonal solves, partitioned so that the factors never leave the chip.
//
// A thread reduces a leaf of rows to a segment, its block merges the segments of a tile, and the solution comes back
// down the same way: four reads and one write for each row. A system longer than a tile takes a first pass that only
// reduces each tile, a solve of those segments, and a second pass that eliminates again, which moves fewer bytes than
// storing the factors would.
//
// A system with a tiny pivot or a column out of scale is declined before anything is stored, and one thread solves it
// as LAPACK would.
#include "sparse/gtsv/leaf.h"
#include "sparse/gtsv/serial.h"
#include "sparse/gtsv/tree.h"

// One level of the solve. Tiles pass their segments up, and get their ends back, at `above[tile * count + system]`.
template <class T> struct Level {
    Tiling tiling;
    // Null where a tile spans its systems.
    Slot<T>* above;
    // May be null.
    i32* info;
    double least_pivot, least_last_pivot;

    // Takes the segments in the tree's slots up to the level above, or, with SOLVES, all the way to their solution.
    template <Algorithm ALGORITHM, bool SOLVES> DEVICE void climb(const Tree<T>& tree) const {
        const i64 system = tree.first_system + tree.seat.system, place = tree.index * tiling.count + system;
        if (SOLVES && above && tree.at_root()) tree.ends(tree.seat.system) = above[place].ends;
        tree.template ascend<SOLVES>(eliminator<ALGORITHM>());
        if constexpr (SOLVES) {
            if (!above && tree.at_root()) {
                tree.ends(tree.seat.system) = Eliminator<T, ALGORITHM>{Real<T>(least_last_pivot)}.close(tree.merged());
                if (info) info[system] = 0;
            }
            tree.descend();
        } else if (tree.at_root()) {
            above[place].segment = tree.merged();
        }
    }

    template <Algorithm ALGORITHM> DEVICE Eliminator<T, ALGORITHM> eliminator() const { return {Real<T>(least_pivot)}; }
};

// The level whose segments are leaves of rows.
template <class T, int METHOD, int LENGTH, int HELD, int TRANSPOSES, int SOLVES, int MOST_THREADS> struct GtsvRows {
    static constexpr int THREADS = MOST_THREADS, RESIDENT = 1;
    static constexpr Algorithm ALGORITHM = Algorithm(METHOD);
    using Access = Conditional<TRANSPOSES != 0, Transposed<T, LENGTH>, Direct<T, LENGTH>>;
    using Rows = Leaf<T, LENGTH, HELD, Access>;
    using Fallback = Serial<T, ALGORITHM>;

    struct Arguments {
        Level<T> level;
        Systems<T> systems;
        typename Fallback::Carried* checkpoints;
        // Whether the serial LU may exchange rows.
        bool exchanges;
    };

    static DEVICE void run(const Arguments& arguments, i64 block) {
        const Level<T>& level = arguments.level;
        const Tiling& tiling = level.tiling;
        // The first pass runs backwards, so that the second starts on what is still in the cache.
        const Tree<T> tree(tiling, SOLVES ? block : tiling.blocks - 1 - block);
        const Seat seat =
            Access::ACROSS_SYSTEMS ? tree.seat : Seat{int(threadIdx.x / tree.height), int(threadIdx.x % tree.height)};
        const bool seated = tree.has(seat);
        const i64 system = tree.first_system + (seated ? seat.system : 0);

        Rows rows;
        const i64 first = seated ? (i64(tree.index) * tree.height + seat.segment) * LENGTH : arguments.systems.m;
        rows.system = arguments.systems.member(system, first);
        rows.topmost = first == 0;
        rows.own_shared = tree.template beyond_slots<T>() + threadIdx.x * Rows::SHARED_ELEMENTS;
        const Segment<T> segment = rows.template reduce<SOLVES != 0>(level.template eliminator<ALGORITHM>());
        if (seated) tree.slot(seat).segment = segment;
        level.template climb<ALGORITHM, SOLVES != 0>(tree);

        if constexpr (SOLVES) {
            const Ends<T> ends = seated ? tree.around(seat) : Ends<T>{};
            const bool finite = rows.solve(ends.top, ends.bottom, !ends.declined);
            i32 info = finite || ends.declined ? 0 : failure_at(arguments.systems.m + 1);
            // Other tiles of this system may still be loading x. They are declined too, and use none of it.
            if (ends.declined && rows.topmost) {
                const Vector<typename Fallback::Carried> checkpoints{arguments.checkpoints + system, tiling.count};
                info = Fallback{arguments.systems.member(system), arguments.exchanges, checkpoints}.solve();
            }
            if (info != 0 && level.info) level.info[system] = info;
        }
    }
};

// A level whose segments are the tiles of the one below. Each is answered in place with its ends.
template <class T, int METHOD, int SOLVES, int MOST_THREADS> struct GtsvTiles {
    static constexpr int THREADS = MOST_THREADS, RESIDENT = 1;

    struct Arguments {
        Level<T> level;
        Slot<T>* below;
    };

    static DEVICE void run(const Arguments& arguments, i64 block) {
        const Tiling& tiling = arguments.level.tiling;
        const Tree<T> tree(tiling, block);
        const Seat seat = tree.seat;
        const i64 segment = i64(tree.index) * tree.height + seat.segment;
        const i64 place = segment * tiling.count + tree.first_system + seat.system;
        if (tree.has(seat)) tree.slot(seat).segment = arguments.below[place].segment;
        arguments.level.template climb<Algorithm(METHOD), SOLVES != 0>(tree);
        if (SOLVES && tree.has(seat)) arguments.below[place].ends = tree.around(seat);
    }
};
