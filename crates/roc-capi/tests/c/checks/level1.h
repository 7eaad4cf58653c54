// The routines on vectors.
#pragma once

#include "operands.h"

template <class T, class Plain, class Pointers, class Strided>
void axpy(Plain one, Pointers each, Strided spaced) {
    const Number factor = held_by<T>(2.0 - I);
    Batch<T> x([](double member) { return Numbers{1 + member + I, 2, 3}; });
    Batch<T> y([](double member) { return Numbers{10, GAP, 20 + member, GAP, 30}; });
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        Scalar<T> alpha(factor, on_device);
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain      ? one(handle, 3, alpha, x, -1, y, 2)
                       : form == pointers ? each(handle, 3, alpha, x.each(), -1, y.each(), 2, COUNT)
                                          : spaced(handle, 3, alpha, x, -1, x.stride, y, 2, y.stride, COUNT);
            };
            auto sums = [&](double member) {
                return Numbers{10. + factor * 3., GAP, 20 + member + factor * 2., GAP, 30. + factor * (1 + member + I)};
            };
            exercise(call, [&] { EXPECT(y.is(form, sums) && x.is_unchanged()); });
        }
    }
}

// Each member has its own matrix, in host memory too, which AMD's batched forms refuse.
template <class T, class Plain, class Pointers, class Strided>
void rotm(Plain one, Pointers each, Strided spaced) {
    const T on_host[COUNT][5] = {{-1, 2, 3, 4, 5}, {0, GAP, 3, 4, GAP}, {1, 2, GAP, GAP, 5}};
    const T* const each_on_host[COUNT] = {on_host[0], on_host[1], on_host[2]};
    const Numbers new_x[] = {{42, 84}, {41, 82}, {12, 24}};
    const Numbers new_y[] = {{53, GAP, 106}, {13, GAP, 26}, {49, GAP, 98}};
    Batch<T> param([&](int member) { return Numbers(on_host[member], on_host[member] + 5); });
    Batch<T> x([](int) { return Numbers{1, 2}; }), y([](int) { return Numbers{10, GAP, 20}; });
    for (bool on_device : {false, true}) {
        Blas handle(on_device);
        const T* first = on_device ? param : on_host[0];
        const T* const* table = on_device ? param.each() : each_on_host;
        const rocblas_stride stride = on_device ? param.stride : 5;
        for (Form form : FORMS) {
            auto call = [&] {
                return form == plain      ? one(handle, 2, x, 1, y, 2, first)
                       : form == pointers ? each(handle, 2, x.each(), 1, y.each(), 2, table, COUNT)
                                          : spaced(handle, 2, x, 1, x.stride, y, 2, y.stride, first, stride, COUNT);
            };
            auto verify = [&] {
                EXPECT(x.is(form, [&](int member) { return new_x[member]; }));
                EXPECT(y.is(form, [&](int member) { return new_y[member]; }));
            };
            const bool uploads_matrices = form != plain && !on_device;
            exercise(call, verify, uploads_matrices);
        }
    }
}

template <class T, class Plain, class Pointers, class Strided>
void rotmg(Plain one, Pointers each, Strided spaced) {
    auto all = [](Numbers numbers) { return [=](int) { return numbers; }; };
    Blas handle(true);
    Batch<T> d1(all({3})), d2(all({4})), x1(all({2})), y1(all({1})), h(all(Numbers(5, GAP)));
    for (Form form : FORMS) {
        auto call = [&] {
            return form == plain      ? one(handle, d1, d2, x1, y1, h)
                   : form == pointers ? each(handle, d1.each(), d2.each(), x1.each(), y1.each(), h.each(), COUNT)
                                      : spaced(handle, d1, d1.stride, d2, d2.stride, x1, x1.stride, y1, y1.stride, h,
                                               h.stride, COUNT);
        };
        exercise(call, [&] {
            EXPECT(d1.is(form, all({2.25})) && d2.is(form, all({3})) && x1.is(form, all({8. / 3})));
            EXPECT(h.is(form, all({0, GAP, -0.5, 2. / 3, GAP})) && y1.is_unchanged());
        });
    }

    T scalars[] = {3, 4, 2, 1}, matrix[5];
    OK(one(Blas(), &scalars[0], &scalars[1], &scalars[2], &scalars[3], matrix));
    EXPECT(matrix[0] == 0 && matrix[2] == T(-0.5));
}
