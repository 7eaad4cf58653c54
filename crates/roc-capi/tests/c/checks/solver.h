// The Cholesky routines, on the lower triangles of 3 by 3 matrices with a leading dimension of 4.
#pragma once

#include "operands.h"

constexpr rocblas_fill LOWER = rocblas_fill_lower;

// The entries are given column by column.
inline Numbers triangle(double scale, std::vector<double> at) {
    for (double& entry : at) entry *= scale;
    return {at[0], at[1], at[2], GAP, GAP, at[3], at[4], GAP, GAP, GAP, at[5]};
}

inline Numbers factor(int member) { return triangle(1 << member, {2, 1, 1, 3, 2, 4}); }
inline Numbers right_sides(int) { return {14, 43, 79, 2, 4, 35}; }

inline Numbers solutions(int member) {
    Numbers x = {1, 2, 3, 0, -1, 2};
    for (Number& entry : x) entry /= 1 << 2 * member;
    return x;
}

// The middle member's last pivot is -1.
inline Numbers mostly_definite(int member) {
    return member == 1 ? triangle(1, {4, 2, 2, 10, 7, 4}) : triangle(1 << 2 * member, {4, 2, 2, 10, 7, 21});
}

inline Numbers mostly_factored(int member) { return member == 1 ? triangle(1, {2, 1, 1, 3, 2, -1}) : factor(member); }

// One more integer than the members, so that a write of the wrong width shows.
inline Numbers infos(Form form, double middle) {
    return form == plain ? Numbers{0, GAP, GAP, GAP} : Numbers{0, middle, 0, GAP};
}

template <class T, class Int, class Plain, class Pointers, class Strided>
void potrf(Plain one, Pointers each, Strided spaced) {
    Blas handle;
    Batch<T> a(mostly_definite);
    Array<Int> info(Numbers(COUNT + 1, GAP));
    for (Form form : FORMS) {
        auto call = [&] {
            return form == plain      ? one(handle, LOWER, 3, a, 4, info)
                   : form == pointers ? each(handle, LOWER, 3, a.each(), 4, info, COUNT)
                                      : spaced(handle, LOWER, 3, a, 4, a.stride, info, COUNT);
        };
        exercise(call, [&] { EXPECT(info.is(infos(form, 3)) && a.is(form, mostly_factored)); });
    }
}

template <class T, class Plain, class Pointers, class Strided>
void potrs(Plain one, Pointers each, Strided spaced) {
    Blas handle;
    Batch<T> a(factor), b(right_sides);
    for (Form form : FORMS) {
        auto call = [&] {
            return form == plain      ? one(handle, LOWER, 3, 2, a, 4, b, 3)
                   : form == pointers ? each(handle, LOWER, 3, 2, a.each(), 4, b.each(), 3, COUNT)
                                      : spaced(handle, LOWER, 3, 2, a, 4, a.stride, b, 3, b.stride, COUNT);
        };
        exercise(call, [&] { EXPECT(b.is(form, solutions) && a.is_unchanged()); });
    }
}

template <class T, class Plain, class Pointers, class Strided>
void posv(Plain one, Pointers each, Strided spaced) {
    Batch<T> a(mostly_definite), b(right_sides);
    Array<rocblas_int> info(Numbers(COUNT + 1, GAP));
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain      ? one(handle, LOWER, 3, 2, a, 4, b, 3, info)
                       : form == pointers ? each(handle, LOWER, 3, 2, a.each(), 4, b.each(), 3, info, COUNT)
                                          : spaced(handle, LOWER, 3, 2, a, 4, a.stride, b, 3, b.stride, info, COUNT);
            };
            exercise(call, [&] {
                EXPECT(info.is(infos(form, 3)) && a.is(form, mostly_factored));
                EXPECT(b.is(form, [](int member) { return (member == 1 ? right_sides : solutions)(member); }));
            });
        }
        rocblas_pointer_mode mode;
        OK(rocblas_get_pointer_mode(handle, &mode));
        GIVES(on_device, mode);
    }
}

template <class T, class Plain, class Pointers, class Strided>
void potri(Plain one, Pointers each, Strided spaced) {
    const Numbers singular = triangle(1, {2, 1, 1, 0, 2, 4});
    Blas handle;
    Batch<T> a([&](int member) { return member == 1 ? singular : factor(member); });
    Array<rocblas_int> info(Numbers(COUNT + 1, GAP));
    for (Form form : FORMS) {
        auto call = [&] {
            return form == plain      ? one(handle, LOWER, 3, a, 4, info)
                   : form == pointers ? each(handle, LOWER, 3, a.each(), 4, info, COUNT)
                                      : spaced(handle, LOWER, 3, a, 4, a.stride, info, COUNT);
        };
        auto inverses = [&](int member) {
            return member == 1 ? singular : triangle(1. / (576 << 2 * member), {161, -28, -6, 80, -24, 36});
        };
        exercise(call, [&] { EXPECT(info.is(infos(form, 2)) && a.is(form, inverses)); });
    }
}
