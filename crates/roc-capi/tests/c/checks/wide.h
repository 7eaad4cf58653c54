// Sizes and distances that do not fit in 32 bits.
#pragma once

#include "operands.h"

// Cut to 32 bits, it would be 1.
constexpr int64_t FAR = (int64_t(1) << 32) + 1;

inline void wide_sizes_are_not_cut() {
    const auto as_is = rocblas_operation_none;
    const auto lower = rocblas_fill_lower;
    const auto too_small = rocblas_status_invalid_size;
    Blas handle;
    GIVES(too_small,
          rocblas_sgemm_64(handle, as_is, as_is, 1, 1, FAR, nullptr, nullptr, 1, nullptr, 1, nullptr, nullptr, 1));
    GIVES(too_small, rocblas_dsyrk_64(handle, lower, as_is, FAR, 1, nullptr, nullptr, 1, nullptr, nullptr, 1));
    GIVES(too_small, rocsolver_cpotrs_64(handle, lower, FAR, 1, nullptr, 1, nullptr, 1));
    GIVES(too_small, rocsolver_zpotrf_batched_64(handle, lower, 0, nullptr, 0, nullptr, 2 - FAR - FAR));
    GIVES(too_small, rocblas_get_matrix_64(FAR, 1, 1, nullptr, 1, nullptr, 1));
    // The product of n and nrhs is 0 in 32 bits.
    Array<float> a{1};
    GIVES(rocblas_status_invalid_pointer, rocsolver_spotrs(handle, lower, 65536, 65536, a, 65536, nullptr, 65536));
}

// Two columns of two floats, which are FAR apart.
inline void wide_distances_are_followed() {
    const size_t bytes = (FAR + 2) * sizeof(float);
    float* far = static_cast<float*>(device::allocate(bytes));
    if (!far) {
        std::puts("  skipped: the device has no room");
        return;
    }
    auto holds = [&](std::vector<float> expected) {
        std::vector<float> found(4), copied(4);
        OK(rocblas_get_matrix_async_64(2, 2, sizeof(float), far, FAR, copied.data(), 2, own_stream()));
        for (int column : {0, 1}) device::download(&found[2 * column], far + column * FAR, 2 * sizeof(float));
        for (int at = 0; at < 4; ++at) EXPECT(std::abs(found[at] - expected[at]) < 1e-4f && copied[at] == found[at]);
    };
    const float given[] = {1, 1, 2, 6}, one = 1, zero = 0;
    const auto as_is = rocblas_operation_none;
    const auto lower = rocblas_fill_lower;
    Blas handle;
    Array<float> near{2, 1, 0, 3};
    Array<int64_t> info{GAP, GAP};

    OK(rocblas_set_matrix_async_64(2, 2, sizeof(float), given, 2, far, FAR, own_stream()));
    holds({1, 1, 2, 6});
    OK(rocblas_saxpy_64(handle, 2, &one, near, 1, far, -FAR));
    holds({2, 1, 4, 6});
    OK(rocblas_saxpy_strided_batched(handle, 1, &one, near, 1, 1, far + 1, 1, FAR, 2));
    holds({2, 3, 4, 7});
    OK(rocblas_sgemm_64(handle, as_is, as_is, 2, 2, 2, &one, near, 2, near, 2, &zero, far, FAR));
    holds({4, 5, 0, 9});
    OK(rocblas_strsm_64(handle, rocblas_side_left, lower, as_is, rocblas_diagonal_non_unit, 2, 2, &one, near, 2,
                        far, FAR));
    holds({2, 1, 0, 3});
    OK(rocblas_ssyrk_64(handle, lower, as_is, 2, 2, &one, near, 2, &zero, far, FAR));
    holds({4, 2, 0, 10});
    OK(rocsolver_spotrf_64(handle, lower, 2, far, FAR, info));
    holds({2, 1, 0, 3});
    OK(rocsolver_spotrf_strided_batched_64(handle, lower, 1, far + 1, 1, FAR, info, 2));
    holds({2, 1, 0, std::sqrt(3.f)});
    EXPECT(info.is({0, 0}));
    OK(rocsolver_spotrs_64(handle, lower, 1, 2, near, 1, far + 1, FAR));
    holds({2, 0.25, 0, std::sqrt(3.f) / 4});
    device::release(far, bytes);
}
