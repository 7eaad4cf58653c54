// Half precision as a storage format: arithmetic is done in float, and rounded when it is stored.
#pragma once
#include "common/scalar.h"

struct Half {
    unsigned short bits;

    Half() = default;
#if ROC_PTX
    DEVICE explicit Half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
    DEVICE explicit operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
#else
    DEVICE explicit Half(float value) : bits(bit_cast<unsigned short>(_Float16(value))) {}
    DEVICE explicit operator float() const { return bit_cast<_Float16>(bits); }
#endif
};

// The type in which numbers stored as T are computed.
template <class T> using Working = Conditional<sizeof(T) == sizeof(Half), float, T>;
