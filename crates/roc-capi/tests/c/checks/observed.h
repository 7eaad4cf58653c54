// Calls that are made for what they print, under settings that come from the environment.
#pragma once

#include <thread>

#include "solver.h"

namespace observed {

inline void blas() {
    const auto as_is = rocblas_operation_none;
    Blas handle;
    Batch<rocblas_float_complex> z([](int) { return Numbers{1, 2}; });
    Array<double> x{1, 2}, y{3, 4}, half{0.5};
    const rocblas_float_complex alpha = {0.5, -2};
    const double param[] = {-2, 0, 0, 0, 0}, one = 1;
    hipStream_t stream;
    rocblas_pointer_mode pointer_mode;
    rocblas_atomics_mode atomics_mode;

    OK(rocblas_get_stream(handle, &stream));
    OK(rocblas_caxpy_batched(handle, 1, &alpha, z.each(), 1, z.each() + 1, -1, 2));
    for (int again = 0; again < 2; ++again) OK(rocblas_drotm(handle, 2, x, 1, y, 1, param));
    OK(rocblas_dgemm_strided_batched_64(handle, as_is, as_is, 1, 1, 1, &one, x, 1, 0, x, 1, 1, &one, y, 1, 1, 2));
    GIVES(rocblas_status_invalid_value,
          rocblas_dsyrk(handle, rocblas_fill_full, as_is, 1, 1, nullptr, x, 1, &one, y, 1));

    // Neither a size query nor a copy is logged.
    size_t size;
    OK(rocblas_start_device_memory_size_query(handle));
    GIVES(rocblas_status_size_unchanged, rocblas_daxpy(handle, 2, &one, x, 1, y, 1));
    OK(rocblas_stop_device_memory_size_query(handle, &size));
    OK(rocblas_set_vector_async(1, sizeof one, &one, 1, x, 1, stream));

    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(rocblas_get_pointer_mode(handle, &pointer_mode));
    OK(rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed));
    OK(rocblas_get_atomics_mode(handle, &atomics_mode));
    OK(rocblas_daxpy_64(handle, 2, half, x, 1, y, 1));
}

inline void solver() {
    const auto no_session = rocblas_status_internal_error;
    Blas handle;
    Batch<double> a(mostly_definite), b(right_sides);
    Array<rocblas_int> info(Numbers(COUNT, GAP));
    auto solve = [&] { return rocsolver_dposv_batched(handle, LOWER, 3, 2, a.each(), 4, b.each(), 3, info, COUNT); };

    OK(solve());
    GIVES(no_session, rocsolver_log_set_max_levels(0));
    OK(rocsolver_log_begin());
    GIVES(no_session, rocsolver_log_begin());
    GIVES(rocblas_status_invalid_value, rocsolver_log_set_max_levels(0));
    OK(solve());
    GIVES(rocblas_status_invalid_handle, rocsolver_cpotrf_strided_batched(nullptr, LOWER, 5, nullptr, 5, 25, info, 4));
    GIVES(rocblas_status_invalid_value, rocsolver_spotrs_64(handle, rocblas_fill_full, 1, 1, nullptr, 1, nullptr, 1));

    OK(rocsolver_log_set_layer_mode(rocblas_layer_mode_log_profile));
    OK(solve());
    OK(rocsolver_log_write_profile());
    OK(solve());
    OK(rocsolver_log_flush_profile());
    OK(rocsolver_log_restore_defaults());
    OK(solve());
    OK(rocsolver_log_end());
    GIVES(no_session, rocsolver_log_end());
}

inline void sparse() {
    const auto as_is = rocsparse_operation_none;
    const auto lu = rocsparse_gtsv_interleaved_alg_lu;
    const auto by_row = rocsparse_direction_row;
    const rocsparse_double_complex alpha = {1.5, -1};
    Sparse handle;
    Array<float> dl{0, 1}, d{4, 4}, du{1, 0}, x{5, 5};
    size_t bytes;
    int version;
    rocsparse_int position;

    OK(rocsparse_get_version(handle, &version));
    OK(rocsparse_sgtsv_interleaved_batch_buffer_size(handle, lu, 2, dl, d, du, x, 1, 1, &bytes));
    Memory buffer(bytes);
    OK(rocsparse_sgtsv_interleaved_batch(handle, lu, 2, dl, d, du, x, 1, 1, buffer.start));
    GIVES(rocsparse_status_invalid_pointer,
          rocsparse_dbsrsm_buffer_size(handle, rocsparse_direction_column, as_is, as_is, 0, 2, 7, handle.descr, nullptr,
                                       nullptr, nullptr, 3, handle.info, nullptr));
    GIVES(rocsparse_status_invalid_size,
          rocsparse_zbsrsm_solve(handle, by_row, as_is, rocsparse_operation_transpose, -4, 2, 7, &alpha,
                                 handle.descr, nullptr, nullptr, nullptr, 3, handle.info, nullptr, 12, nullptr, 13,
                                 rocsparse_solve_policy_auto, buffer.start));
    OK(rocsparse_bsrsm_zero_pivot(handle, handle.info, &position));
    OK(rocsparse_bsrsm_clear(handle, handle.info));
}

inline void numerics() {
    const float alpha = 1;
    Blas handle;
    Array<float> x{1, NAN}, y{0, 3e38};
    GIVES(rocblas_status_check_numerics_fail, rocblas_saxpy(handle, 2, &alpha, x, 1, y, 1));
    EXPECT(y.is({0, 3e38}));
    GIVES(rocblas_status_check_numerics_fail, rocblas_saxpy_64(handle, 1, &alpha, Array<float>{3e38}, 1, y + 1, 1));
}

// On the CPU alone, since each thread's operands are on its stack.
inline void threads() {
    std::vector<std::thread> threads;
    for (int thread = 0; thread < 8; ++thread) {
        threads.emplace_back([] {
            Blas handle;
            double x = 1, y = 0;
            for (int call = 0; call < 50; ++call) OK(rocblas_daxpy(handle, 1, &x, &x, 1, &y, 1));
            EXPECT(y == 50);
        });
    }
    for (auto& thread : threads) thread.join();
}

inline void fixed_workspace() {
    Blas handle;
    size_t size;
    OK(rocblas_get_device_memory_size(handle, &size));
    std::fprintf(stderr, "%zu bytes, %s\n", size, rocblas_is_user_managing_device_memory(handle) ? "fixed" : "growing");
}

}  // namespace observed
