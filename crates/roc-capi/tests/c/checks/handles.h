// The functions that are no routines: handles, modes, names, versions, descriptors and the workspace.
#pragma once

#include <string>

#include "operands.h"

inline void blas_handles() {
    GIVES(rocblas_status_invalid_handle, rocblas_create_handle(nullptr));
    GIVES(rocblas_status_invalid_handle, rocblas_destroy_handle(nullptr));
    GIVES(rocblas_status_invalid_handle, rocblas_get_stream(nullptr, nullptr));
    rocblas_initialize();

    rocblas_handle handle;
    hipStream_t stream = own_stream();
    rocblas_pointer_mode pointer_mode = rocblas_pointer_mode_device;
    rocblas_atomics_mode atomics_mode = rocblas_atomics_not_allowed;
    OK(rocsolver_create_handle(&handle));
    OK(rocblas_get_stream(handle, &stream));
    OK(rocblas_get_pointer_mode(handle, &pointer_mode));
    OK(rocblas_get_atomics_mode(handle, &atomics_mode));
    EXPECT(!stream && pointer_mode == rocblas_pointer_mode_host && atomics_mode == rocblas_atomics_allowed);
    GIVES(rocblas_status_invalid_pointer, rocblas_get_stream(handle, nullptr));
    GIVES(rocblas_status_invalid_pointer, rocblas_get_pointer_mode(handle, nullptr));
    GIVES(rocblas_status_invalid_pointer, rocblas_get_atomics_mode(handle, nullptr));

    OK(rocsolver_set_stream(handle, own_stream()));
    // A real driver may crash on what is no stream.
    if (device::kind == device::Kind::emulated) {
        GIVES(rocblas_status_invalid_value, rocblas_set_stream(handle, reinterpret_cast<hipStream_t>(&stream)));
    }
    OK(rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed));
    OK(rocsolver_get_stream(handle, &stream));
    OK(rocblas_get_atomics_mode(handle, &atomics_mode));
    EXPECT(stream == own_stream() && atomics_mode == rocblas_atomics_not_allowed);
    OK(rocsolver_destroy_handle(handle));
}

inline void sparse_objects() {
    GIVES(rocsparse_status_invalid_pointer, rocsparse_create_handle(nullptr));
    GIVES(rocsparse_status_invalid_handle, rocsparse_destroy_handle(nullptr));
    GIVES(rocsparse_status_invalid_pointer, rocsparse_create_mat_descr(nullptr));
    GIVES(rocsparse_status_invalid_pointer, rocsparse_create_mat_info(nullptr));
    OK(rocsparse_destroy_mat_descr(nullptr));
    OK(rocsparse_destroy_mat_info(nullptr));

    Sparse one(true), other;
    rocsparse_pointer_mode mode;
    hipStream_t stream;
    const int unknown = 99;
    GIVES(rocsparse_status_invalid_value, rocsparse_set_pointer_mode(one, rocsparse_pointer_mode(unknown)));
    GIVES(rocsparse_status_invalid_pointer, rocsparse_get_stream(one, nullptr));
    OK(rocsparse_get_pointer_mode(one, &mode));
    OK(rocsparse_get_stream(one, &stream));
    EXPECT(mode == rocsparse_pointer_mode_device && stream == own_stream());

    auto field = [&](auto set, auto get, auto value) {
        EXPECT(get(one.descr) == 0 && get(nullptr) == 0);
        GIVES(rocsparse_status_invalid_pointer, set(nullptr, decltype(value)(unknown)));
        OK(set(one.descr, value));
        GIVES(rocsparse_status_invalid_value, set(one.descr, decltype(value)(unknown)));
        OK(rocsparse_copy_mat_descr(other.descr, one.descr));
        GIVES(value, get(other.descr));
    };
    field(rocsparse_set_mat_index_base, rocsparse_get_mat_index_base, rocsparse_index_base_one);
    field(rocsparse_set_mat_type, rocsparse_get_mat_type, rocsparse_matrix_type_hermitian);
    field(rocsparse_set_mat_fill_mode, rocsparse_get_mat_fill_mode, rocsparse_fill_mode_upper);
    field(rocsparse_set_mat_diag_type, rocsparse_get_mat_diag_type, rocsparse_diag_type_unit);
    field(rocsparse_set_mat_storage_mode, rocsparse_get_mat_storage_mode, rocsparse_storage_mode_unsorted);
    GIVES(rocsparse_status_invalid_pointer, rocsparse_copy_mat_descr(one.descr, one.descr));
    GIVES(rocsparse_status_invalid_pointer, rocsparse_copy_mat_info(one.info, nullptr));
    GIVES(rocsparse_status_invalid_pointer, rocsparse_copy_mat_info(nullptr, one.info));
}

inline void names_and_versions() {
    using std::string, std::to_string;
    EXPECT(rocblas_status_to_string(rocblas_status_continue) == string("rocblas_status_continue"));
    EXPECT(rocblas_status_to_string(rocblas_status(-1)) == string("<undefined rocblas_status value>"));
    EXPECT(rocsparse_get_status_name(rocsparse_status_zero_pivot) == string("rocsparse_status_zero_pivot"));
    EXPECT(rocsparse_get_status_name(rocsparse_status(15)) == string("Unrecognized status code"));
    EXPECT(rocsparse_get_status_description(rocsparse_status_invalid_handle) == string("the handle is null"));

    auto version = [](auto get_size, auto get, int major, int minor) {
        size_t size;
        OK(get_size(&size));
        string text(size + 1, '#');
        GIVES(rocblas_status_invalid_pointer, get_size(nullptr));
        GIVES(rocblas_status_invalid_pointer, get(nullptr, 0));
        GIVES(rocblas_status_invalid_size, get(text.data(), size - 1));
        OK(get(text.data(), size));
        EXPECT(text.find(to_string(major) + "." + to_string(minor) + ".") == 0);
        EXPECT(text.find('\0') == size - 1 && text.back() == '#');
    };
    version(rocblas_get_version_string_size, rocblas_get_version_string, ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR);
    version(rocsolver_get_version_string_size, rocsolver_get_version_string, ROCSOLVER_VERSION_MAJOR,
            ROCSOLVER_VERSION_MINOR);
    int number;
    OK(rocsparse_get_version(Sparse(), &number));
    GIVES(100000 * ROCSPARSE_VERSION_MAJOR + 100 * ROCSPARSE_VERSION_MINOR + ROCSPARSE_VERSION_PATCH, number);
    GIVES(rocsparse_status_invalid_pointer, rocsparse_get_version(Sparse(), nullptr));
}

inline void size_query_and_workspace() {
    // Inverting needs a workspace on every device. This is the factor of four times the identity.
    constexpr int n = 72;
    Numbers factor(n * n), inverse(n * n);
    for (int at = 0; at < n * n; at += n + 1) factor[at] = 2, inverse[at] = 0.25;
    Blas handle;
    Array<double> a(factor);
    Array<rocblas_int> info{GAP};
    auto invert = [&] { return rocsolver_dpotri(handle, rocblas_fill_lower, n, a, n, info); };
    auto is_inverted = [&] { EXPECT(a.is(inverse) && info.is({0})); };

    size_t needed, size;
    GIVES(rocblas_status_size_query_mismatch, rocblas_stop_device_memory_size_query(handle, nullptr));
    OK(rocblas_start_device_memory_size_query(handle));
    GIVES(rocblas_status_size_query_mismatch, rocblas_start_device_memory_size_query(handle));
    GIVES(rocblas_status_size_increased, rocsolver_dpotri(handle, rocblas_fill_lower, n, nullptr, n, nullptr));
    GIVES(rocblas_status_size_unchanged, invert());
    GIVES(rocblas_status_invalid_size, rocsolver_dpotri(handle, rocblas_fill_lower, -1, nullptr, n, nullptr));
    const auto as_is = rocblas_operation_none;
    GIVES(rocblas_status_size_unchanged, rocblas_dgemm(handle, as_is, as_is, -1, 1, 1, a, a, 1, a, 1, a, a, 1));
    GIVES(rocblas_status_invalid_pointer, rocblas_stop_device_memory_size_query(handle, nullptr));
    EXPECT(rocblas_is_device_memory_size_query(handle) && !rocblas_is_device_memory_size_query(nullptr));
    OK(rocblas_stop_device_memory_size_query(handle, &needed));
    EXPECT(needed > 64 && needed % 64 == 0 && !rocblas_is_device_memory_size_query(handle));

    auto has = [&](size_t bytes, bool grows, bool is_fixed) {
        OK(rocblas_get_device_memory_size(handle, &size));
        return size == bytes && rocblas_is_managing_device_memory(handle) == grows &&
               rocblas_is_user_managing_device_memory(handle) == is_fixed;
    };
    EXPECT(has(0, true, false));
    OK(rocblas_set_device_memory_size(handle, needed - 64));
    GIVES(rocblas_status_memory_error, invert());
    GIVES(rocblas_status_memory_error, rocblas_set_device_memory_size(handle, size_t(-1)));
    EXPECT(has(needed - 64, false, true) && a.is(factor) && info.is({GAP}));
    OK(rocblas_set_device_memory_size(handle, needed - 63));
    EXPECT(has(needed, false, true));
    exercise(invert, is_inverted);

    Memory own(needed + 16);
    for (size_t misalignment : {0, 3}) {
        OK(rocblas_set_workspace(handle, static_cast<char*>(own.start) + misalignment, own.bytes - misalignment));
        EXPECT(has(misalignment ? needed : own.bytes, false, false));
        exercise(invert, is_inverted);
    }
    OK(rocblas_set_workspace(handle, nullptr, needed));
    EXPECT(has(0, true, false));
    exercise(invert, is_inverted);
    EXPECT(has(needed, true, false));
}
