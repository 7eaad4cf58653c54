// The routines on matrices, each 2 by 2 with a leading dimension of 3.
#pragma once

#include "operands.h"

// The entries are given row by row.
inline Numbers square(Number a, Number b, Number c, Number d) { return {a, c, GAP, b, d}; }

template <class T, class Plain, class Pointers, class Strided>
void gemm(Plain one, Pointers each, Strided spaced) {
    const auto as_is = rocblas_operation_none, transposed = rocblas_operation_transpose;
    const Number two = held_by<T>(2.0 + I);
    Batch<T> a([](double member) { return square(1, 2, 3, 4 + member); }), b([](int) { return square(5, 6, 7, 8); });
    Batch<T> c([](int) { return square(1, 2, 3, 4); });
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        Scalar<T> alpha(two, on_device), beta(-1, on_device);
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain ? one(handle, as_is, transposed, 2, 2, 2, alpha, a, 3, b, 3, beta, c, 3)
                       : form == pointers
                           ? each(handle, as_is, transposed, 2, 2, 2, alpha, a.each(), 3, b.each(), 3, beta, c.each(),
                                  3, COUNT)
                           : spaced(handle, as_is, transposed, 2, 2, 2, alpha, a, 3, a.stride, b, 3, b.stride, beta, c,
                                    3, c.stride, COUNT);
            };
            auto products = [&](double member) {
                return square(two * 17. - 1., two * 23. - 2.,
                              two * (39 + 6 * member) - 3., two * (53 + 8 * member) - 4.);
            };
            exercise(call, [&] { EXPECT(c.is(form, products)); });
        }
    }
}

// syrk, or with real scalars beside complex matrices, herk.
template <class T, class Factor, class Plain, class Pointers, class Strided>
void rank_update(Plain one, Pointers each, Strided spaced) {
    const auto lower = rocblas_fill_lower;
    const auto as_is = rocblas_operation_none;
    const Number z = held_by<T>(1.0 + I), mirrored = std::is_same_v<T, Factor> ? z : std::conj(z);
    Batch<T> a([&](double member) { return square(z, 2, 3, member); }), c([](int) { return square(1, GAP, 3, 4); });
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        Scalar<Factor> alpha(2, on_device), beta(-1, on_device);
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain ? one(handle, lower, as_is, 2, 2, alpha, a, 3, beta, c, 3)
                       : form == pointers
                           ? each(handle, lower, as_is, 2, 2, alpha, a.each(), 3, beta, c.each(), 3, COUNT)
                           : spaced(handle, lower, as_is, 2, 2, alpha, a, 3, a.stride, beta, c, 3, c.stride, COUNT);
            };
            auto updated = [&](double member) {
                return square(2. * z * mirrored + 7., GAP, 6. * mirrored + 4 * member - 3., 14 + 2 * member * member);
            };
            exercise(call, [&] { EXPECT(c.is(form, updated)); });
        }
    }
}

template <class T, class Plain, class Pointers, class Strided>
void trsm(Plain one, Pointers each, Strided spaced) {
    const auto left = rocblas_side_left;
    const auto upper = rocblas_fill_upper;
    const auto as_is = rocblas_operation_none;
    const auto read = rocblas_diagonal_non_unit;
    Batch<T> a([](double member) { return square(2, member, GAP, 4); }), b([](int) { return square(2, 4, 4, 8); });
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        Scalar<T> alpha(2, on_device);
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain ? one(handle, left, upper, as_is, read, 2, 2, alpha, a, 3, b, 3)
                       : form == pointers
                           ? each(handle, left, upper, as_is, read, 2, 2, alpha, a.each(), 3, b.each(), 3, COUNT)
                           : spaced(handle, left, upper, as_is, read, 2, 2, alpha, a, 3, a.stride, b, 3, b.stride,
                                    COUNT);
            };
            auto solutions = [](double member) { return square(2 - member, 4 - 2 * member, 2, 4); };
            exercise(call, [&] { EXPECT(b.is(form, solutions)); });
        }
    }
}
