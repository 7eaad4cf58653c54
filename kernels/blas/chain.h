// Jobs that wait for each other across the whole card, within one launch.
#pragma once
#include "common/flags.h"
#include "common/wave.h"

constexpr u32 POLL_NANOSECONDS = 20;

// The next job, for every lane of the wave. Blocks start in any order but tickets do not, so if a job waits only for
// jobs before it, it waits only for jobs that are running or done.
DEVICE int draw_ticket(i32* counter) { return from_lane(wave_lane() == 0 ? atomicAdd(counter, 1) : 0, 0); }

// Waits until each lane's count has reached `least`. `seen` keeps its last value, to spare later calls the read.
DEVICE void await_count(const i32* count, int& seen, int least) {
    while (wave_any(seen < least && (seen = load_acquire<Scope::GPU>(count)) < least)) pause(POLL_NANOSECONDS);
}
