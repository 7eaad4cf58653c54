// The parameters of modified Givens rotations, one to a thread. The twin of `eliminate` in `level1/rotmg.rs`.
#include "common/views.h"

template <class T, int BLOCK> struct Rotmg {
    static constexpr int THREADS = BLOCK, RESIDENT = 1;
    // The weights are kept within GAMMA² of 1.
    static constexpr T GAMMA = 4096;

    struct Arguments {
        Origin<T> d1, d2, x1, y1, param;
        i64 count;
    };

    static DEVICE void run(const Arguments& call, i64 block) {
        const i64 member = block * THREADS + threadIdx.x;
        if (member >= call.count) return;
        T &stored_d1 = *call.d1.member(member), &stored_d2 = *call.d2.member(member);
        T &stored_x1 = *call.x1.member(member), *param = call.param.member(member);
        T d1 = stored_d1, d2 = stored_d2, x1 = stored_x1;
        const T y1 = *call.y1.member(member);

        const T p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
        if (!(d1 < 0) && p2 == 0) {
            param[0] = -2;
            return;
        }
        // The entries that the flag implies are held too, so that rescaling treats every flag alike.
        T flag = -1, h11 = 0, h21 = 0, h12 = 0, h22 = 0;
        const bool x_dominates = size(q1) > size(q2);
        if (d1 < 0 || (!x_dominates && q2 < 0)) {
            d1 = d2 = x1 = 0;
        } else if (x_dominates) {
            h21 = -y1 / x1, h12 = p2 / p1;
            const T u = 1 - h12 * h21;
            if (u > 0) {
                flag = 0, h11 = h22 = 1;
                d1 /= u, d2 /= u, x1 *= u;
            }
        } else {
            flag = 1, h11 = p1 / p2, h21 = -1, h12 = 1, h22 = x1 / y1;
            const T u = 1 + h11 * h22, old_d1 = d1;
            d1 = d2 / u, d2 = old_d1 / u, x1 = y1 * u;
        }

        for (T factor; (factor = rescaling(d1)) != 1; flag = -1) {
            d1 /= factor * factor;
            x1 *= factor, h11 *= factor, h12 *= factor;
        }
        for (T factor; (factor = rescaling(d2)) != 1; flag = -1) {
            d2 /= factor * factor;
            h21 *= factor, h22 *= factor;
        }

        stored_d1 = d1, stored_d2 = d2, stored_x1 = x1;
        param[0] = flag;
        if (flag != 0) param[1] = h11, param[4] = h22;
        if (flag != 1) param[2] = h21, param[3] = h12;
    }

    static DEVICE T size(T value) { return value < 0 ? -value : value; }

    // What a weight's row of H is to be multiplied by next: 1 if it is in range, or no step could bring it there.
    static DEVICE T rescaling(T weight) {
        if (weight * GAMMA == weight && weight / GAMMA == weight) return 1;
        if (size(weight) >= GAMMA * GAMMA) return GAMMA;
        return size(weight) <= 1 / (GAMMA * GAMMA) ? 1 / GAMMA : 1;
    }
};
