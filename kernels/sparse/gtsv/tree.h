// A block's tile: `width` systems by `height` segments, which are merged pairwise in shared memory.
#pragma once
#include "sparse/gtsv/segments.h"

// What is known of one segment, which changes on the way up the tree and again on the way down.
template <class T> union alignas(16) Slot {
    Segment<T> segment;
    Joint<T> joint;
    Cut<T> top;
    Ends<T> ends;
};

// How one launch cuts a batch of systems, each of `segments` segments, into tiles.
struct Tiling {
    i64 count, segments;
    u32 strips, blocks;
    i32 width, height;
};

// A thread's system and segment within its tile.
struct Seat {
    int system, segment;
};

template <class T> struct Tree {
    Slot<T>* slots;
    int width, height;
    // The tile is the `index`th of its systems, and the last one may have fewer than `height` segments.
    u32 index;
    i64 first_system;
    int systems, segments;
    // Merges are packed into the first threads, so that whole waves sit out the upper levels.
    Seat seat;

    DEVICE Tree(const Tiling& tiling, u32 block)
        : slots(dynamic_shared<Slot<T>>()), width(tiling.width), height(tiling.height), index(block / tiling.strips),
          first_system(i64(block % tiling.strips) * width),
          systems(int(smaller<i64>(width, tiling.count - first_system))),
          segments(int(smaller<i64>(height, tiling.segments - i64(index) * height))),
          seat{int(threadIdx.x % width), int(threadIdx.x / width)} {}

    DEVICE bool has(Seat place) const { return place.system < systems && place.segment < segments; }
    DEVICE bool at_root() const { return seat.segment == 0 && seat.system < systems; }
    DEVICE Slot<T>& slot(Seat place) const { return slots[skewed(place.segment * width + place.system)]; }
    DEVICE Segment<T>& merged() const { return slot({seat.system, 0}).segment; }
    DEVICE Ends<T>& ends(int system) const { return slot({system, height}).ends; }
    template <class Element> DEVICE Element* beyond_slots() const {
        return reinterpret_cast<Element*>(slots + skewed((height + 1) * width));
    }

    // Merges the segments in the slots. The threads `at_root` can then read `merged`.
    template <bool KEEP, class Eliminator> DEVICE void ascend(Eliminator eliminator) const {
        for (int half = 1; half < height; half *= 2) {
            __syncthreads();
            const Seat upper{seat.system, 2 * half * seat.segment}, lower{seat.system, upper.segment + half};
            if (!has(lower)) continue;
            Segment<T> segment = slot(upper).segment;
            const Joint<T> joint = eliminator.merge(segment, slot(lower).segment);
            slot(upper).segment = eliminator.marked(segment);
            if (KEEP) slot(lower).joint = joint;
        }
    }

    // Given the tile's `ends`, solves for the unknowns at every cut.
    DEVICE void descend() const {
        int span = 1;
        while (span < height) span *= 2;
        for (; span > 1; span /= 2) {
            const Seat upper{seat.system, span * seat.segment}, lower{seat.system, upper.segment + span / 2};
            if (has(lower)) {
                const Cut<T> x = slot(lower).joint.solve(cut(upper), cut({seat.system, upper.segment + span}));
                slot(lower).top = x;
            }
            __syncthreads();
        }
    }

    // The solution around a segment, after `descend`.
    DEVICE Ends<T> around(Seat place) const {
        return {cut(place), cut({place.system, place.segment + 1}), ends(place.system).declined};
    }

  private:
    // A narrow tile has gaps, so that the tree's strides, which are powers of two, do not fall on one bank.
    DEVICE u32 skewed(u32 slot) const { return width < 8 ? slot + slot / 8 + slot / 64 : slot; }

    DEVICE const Cut<T>& cut(Seat below) const {
        const Ends<T>& outer = ends(below.system);
        return below.segment == 0 ? outer.top : below.segment >= segments ? outer.bottom : slot(below).top;
    }
};
