// Lines of equal length, laid end to end and shared among blocks, so that no thread idles however short they are.
#pragma once
#include "common/platform.h"

struct Position {
    i64 line, place;
};

// A block's SIZE consecutive positions. Only the first costs a 64-bit division.
template <int SIZE> struct Stretch {
    Position first;
    i64 length;

    DEVICE Stretch(i64 block, i64 length) : length(length) {
        first.line = u64(block * SIZE) / u64(length);
        first.place = block * SIZE - first.line * length;
    }

    DEVICE Position operator[](int offset) const {
        const i64 place = first.place + offset;
        const u32 lines = length >= SIZE ? place >= length : u32(place) / u32(length);
        return {first.line + lines, place - lines * length};
    }
};
