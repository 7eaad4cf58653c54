// Copies between host and device.
#pragma once

#include "operands.h"

// Adapts a copy that takes a stream, and waits for it.
template <class Copy>
auto on_own_stream(Copy copy) {
    return [copy](auto... arguments) {
        rocblas_status status = copy(arguments..., own_stream());
        Array<double>{0}.is({0});
        return status;
    };
}

template <class Set, class Get>
void vector_copies(Set set, Get get) {
    std::vector<double> host = {1, 2, 3, 4, 5};
    Array<double> array(Numbers(7, GAP));
    double* on_device = array;
    OK(set(3, 8, host.data(), 2, on_device, 3));
    EXPECT(array.is({1, GAP, GAP, 3, GAP, GAP, 5}));
    OK(get(2, 8, on_device, 6, &host[1], 2));
    EXPECT(host == std::vector<double>{1, 1, 3, 5, 5});

    OK(set(0, -1, nullptr, 0, nullptr, 0));
    GIVES(rocblas_status_invalid_size, set(-1, 8, nullptr, 1, nullptr, 1));
    GIVES(rocblas_status_invalid_size, get(1, 8, on_device, 0, host.data(), 1));
    GIVES(rocblas_status_invalid_size, get(1, 0, on_device, 1, host.data(), 1));
    GIVES(rocblas_status_invalid_size, get(INT32_MAX, INT32_MAX, on_device, INT32_MAX, host.data(), 1));
    GIVES(rocblas_status_invalid_pointer, set(1, 8, host.data(), 1, nullptr, 1));
}

template <class Set, class Get>
void matrix_copies(Set set, Get get) {
    std::vector<float> host = {1, 2, 3, 4, 5, 6};
    Array<float> array(Numbers(6, GAP));
    float* on_device = array;
    OK(set(2, 2, 4, host.data(), 3, on_device, 4));
    EXPECT(array.is({1, 2, GAP, GAP, 4, 5}));
    OK(get(2, 2, 4, on_device, 4, &host[1], 2));
    EXPECT(host == std::vector<float>{1, 1, 2, 4, 5, 6});
    OK(set(3, 2, 4, host.data(), 3, on_device, 3));
    EXPECT(array.is({1, 1, 2, 4, 5, 6}));

    OK(set(-1, 0, 4, nullptr, 0, nullptr, 0));
    GIVES(rocblas_status_invalid_size, set(2, 2, 4, nullptr, 2, nullptr, 1));
    GIVES(rocblas_status_invalid_pointer, get(2, 2, 4, nullptr, 2, host.data(), 2));
}

inline void copies() {
    vector_copies(on_own_stream(rocblas_set_vector_async), on_own_stream(rocblas_get_vector_async));
    vector_copies(on_own_stream(rocblas_set_vector_async_64), on_own_stream(rocblas_get_vector_async_64));
    matrix_copies(on_own_stream(rocblas_set_matrix_async), on_own_stream(rocblas_get_matrix_async));
    matrix_copies(on_own_stream(rocblas_set_matrix_async_64), on_own_stream(rocblas_get_matrix_async_64));

    device::allow_default_stream(true);
    vector_copies(rocblas_set_vector, rocblas_get_vector);
    vector_copies(rocblas_set_vector_64, rocblas_get_vector_64);
    vector_copies(rocsolver_set_vector, rocsolver_get_vector);
    matrix_copies(rocblas_set_matrix, rocblas_get_matrix);
    matrix_copies(rocblas_set_matrix_64, rocblas_get_matrix_64);
    matrix_copies(rocsolver_set_matrix, rocsolver_get_matrix);
}
