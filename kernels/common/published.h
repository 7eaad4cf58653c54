// Numbers that one wave hands to another, anywhere on the card.
#pragma once
#include "common/flags.h"
#include "common/scalar.h"

// A number is its own ready flag, so handing it on takes one store and one load, and no fence.
// All one bits mean "not yet". A result with those bits is published as another NaN.
template <class T> struct Published {
    using R = Real<T>;
    using Word = Conditional<sizeof(R) == 4, u32, u64>;
    static constexpr int HIGH = 8 * sizeof(R) - 32;

    DEVICE static bool is_missing(T value) {
        if constexpr (IS_COMPLEX<T>) return Published<R>::is_missing(value.re) || Published<R>::is_missing(value.im);
        else return u32(bit_cast<Word>(value) >> HIGH) == ~0u;
    }

    DEVICE static T load(const T* place) {
        if constexpr (IS_COMPLEX<T>) return {Published<R>::load(&place->re), Published<R>::load(&place->im)};
        else return bit_cast<R>(load_relaxed(reinterpret_cast<const Word*>(place)));
    }

    DEVICE static void store(T* place, T value) {
        if constexpr (IS_COMPLEX<T>) {
            Published<R>::store(&place->re, value.re);
            Published<R>::store(&place->im, value.im);
        } else {
            store_relaxed(reinterpret_cast<Word*>(place), bit_cast<Word>(value) ^ (Word(is_missing(value)) << HIGH));
        }
    }
};
