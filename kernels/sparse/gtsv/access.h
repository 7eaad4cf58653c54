// How each thread gets LENGTH consecutive elements of its system into registers, and puts them back.
//
// `present` says how many of them exist. All lanes of a wave make each call together.
#pragma once
#include "common/views.h"
#include "common/wave.h"

// For interleaved systems: neighbouring threads have neighbouring systems, so each loads its own elements.
template <class T, int LENGTH> struct Direct {
    static constexpr bool ACROSS_SYSTEMS = true;
    static constexpr int SHARED_ELEMENTS = 0;

    template <class Element> static DEVICE T request(Vector<Element> source, int turn, int present, T padding) {
        return turn < present ? source[turn] : padding;
    }

    static DEVICE void receive(T (&)[LENGTH], T*) {}

    static DEVICE void store(Vector<T> target, int present, T (&values)[LENGTH], T*) {
        T* element = &target[LENGTH - 1];
        UNROLL for (int i = LENGTH - 1; i >= 0; i--, element -= target.increment) {
            if (i < present) *element = values[i];
        }
    }
};

// For contiguous systems: LENGTH lanes load one thread's elements at a time, then transpose through shared memory.
template <class T, int LENGTH> struct Transposed {
    static constexpr bool ACROSS_SYSTEMS = false;
    // The shared memory of each thread. It is odd, so that the threads' own elements lie in different banks.
    static constexpr int SHARED_ELEMENTS = LENGTH + 1;

    template <class Element> static DEVICE T request(Vector<Element> source, int turn, int present, T padding) {
        const T* element = served_element(source, turn);
        return place() < from_lane(present, served(turn)) ? *element : padding;
    }

    // `own` is this thread's shared memory.
    static DEVICE void receive(T (&values)[LENGTH], T* own) {
        UNROLL for (int turn = 0; turn < LENGTH; turn++) staged(own, turn) = values[turn];
        wave_sync();
        UNROLL for (int i = 0; i < LENGTH; i++) values[i] = own[i];
        wave_sync();
    }

    static DEVICE void store(Vector<T> target, int present, T (&values)[LENGTH], T* own) {
        UNROLL for (int i = 0; i < LENGTH; i++) own[i] = values[i];
        wave_sync();
        UNROLL for (int turn = 0; turn < LENGTH; turn++) {
            T* element = served_element(target, turn);
            if (place() < from_lane(present, served(turn))) *element = staged(own, turn);
        }
    }

  private:
    // In each turn this lane moves element `place` of lane `served`.
    static DEVICE int place() { return wave_lane() % LENGTH; }
    static DEVICE int served(int turn) { return turn * (WAVE / LENGTH) + wave_lane() / LENGTH; }

    template <class Element> static DEVICE Element* served_element(Vector<Element> vector, int turn) {
        const u64 first = from_lane(reinterpret_cast<u64>(vector.first), served(turn));
        return in_global_memory(reinterpret_cast<Element*>(first) + place() * vector.increment);
    }

    static DEVICE T& staged(T* own, int turn) { return own[(served(turn) - wave_lane()) * SHARED_ELEMENTS + place()]; }
};
