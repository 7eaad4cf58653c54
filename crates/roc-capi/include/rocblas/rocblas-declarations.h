/* roc-capi: included by <rocblas/rocblas.h>. Generated from the library's own declarations, by
 * `UPDATE_HEADERS=1 cargo test --workspace --test c headers`. */

#define ROCBLAS_VERSION_MAJOR 4
#define ROCBLAS_VERSION_MINOR 4
#define ROCBLAS_VERSION_PATCH 0

/* What a function returns. Set ROC_RS_LOG=error to have the cause of each failure printed. */
typedef enum rocblas_status_ {
    rocblas_status_success = 0,
    rocblas_status_invalid_handle = 1,
    rocblas_status_not_implemented = 2,
    rocblas_status_invalid_pointer = 3,
    rocblas_status_invalid_size = 4,
    rocblas_status_memory_error = 5,
    rocblas_status_internal_error = 6,
    rocblas_status_perf_degraded = 7,
    rocblas_status_size_query_mismatch = 8,
    rocblas_status_size_increased = 9,
    rocblas_status_size_unchanged = 10,
    rocblas_status_invalid_value = 11,
    rocblas_status_continue = 12,
    rocblas_status_check_numerics_fail = 13,
    rocblas_status_excluded_from_build = 14,
    rocblas_status_arch_mismatch = 15
} rocblas_status;

/* What op(A) is. */
typedef enum rocblas_operation_ {
    rocblas_operation_none = 111,
    rocblas_operation_transpose = 112,
    rocblas_operation_conjugate_transpose = 113
} rocblas_operation;

/* The triangle that is used. No routine here takes `full`. */
typedef enum rocblas_fill_ {
    rocblas_fill_upper = 121,
    rocblas_fill_lower = 122,
    rocblas_fill_full = 123
} rocblas_fill;

/* Whether a triangular matrix's diagonal is read, or taken to be ones. */
typedef enum rocblas_diagonal_ {
    rocblas_diagonal_non_unit = 131,
    rocblas_diagonal_unit = 132
} rocblas_diagonal;

/* The side from which a matrix multiplies. No routine here takes `both`. */
typedef enum rocblas_side_ {
    rocblas_side_left = 141,
    rocblas_side_right = 142,
    rocblas_side_both = 143
} rocblas_side;

/* The memory that scalar arguments and results are in. A handle starts with `host`. */
typedef enum rocblas_pointer_mode_ {
    rocblas_pointer_mode_host = 0,
    rocblas_pointer_mode_device = 1
} rocblas_pointer_mode;

/* It shows in logs, and changes no result: every call gives the same bits each time. */
typedef enum rocblas_atomics_mode_ {
    rocblas_atomics_not_allowed = 0,
    rocblas_atomics_allowed = 1
} rocblas_atomics_mode;

/* The bits of ROCBLAS_LAYER and ROCSOLVER_LAYER. */
typedef enum rocblas_layer_mode_ {
    rocblas_layer_mode_none = 0,
    rocblas_layer_mode_log_trace = 1,
    rocblas_layer_mode_log_bench = 2,
    rocblas_layer_mode_log_profile = 4,
    rocblas_layer_mode_log_internal = 8
} rocblas_layer_mode;

/* The bits of ROCBLAS_CHECK_NUMERICS. */
typedef enum rocblas_check_numerics_mode_ {
    rocblas_check_numerics_mode_no_check = 0,
    rocblas_check_numerics_mode_info = 1,
    rocblas_check_numerics_mode_warn = 2,
    rocblas_check_numerics_mode_fail = 4,
    rocblas_check_numerics_mode_only_nan_inf = 8
} rocblas_check_numerics_mode;

/* The kinds of number. No function here takes one. */
typedef enum rocblas_datatype_ {
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r = 151,
    rocblas_datatype_f64_r = 152,
    rocblas_datatype_f16_c = 153,
    rocblas_datatype_f32_c = 154,
    rocblas_datatype_f64_c = 155,
    rocblas_datatype_i8_r = 160,
    rocblas_datatype_u8_r = 161,
    rocblas_datatype_i32_r = 162,
    rocblas_datatype_u32_r = 163,
    rocblas_datatype_i8_c = 164,
    rocblas_datatype_u8_c = 165,
    rocblas_datatype_i32_c = 166,
    rocblas_datatype_u32_c = 167,
    rocblas_datatype_bf16_r = 168,
    rocblas_datatype_bf16_c = 169,
    rocblas_datatype_invalid = 255
} rocblas_datatype;

/* Makes a handle on the current device and its default stream. It serves one thread at a time.
 * ROC_RS_DEVICE, ROCBLAS_LAYER, ROCBLAS_CHECK_NUMERICS and ROCBLAS_DEVICE_MEMORY_SIZE are read now. */
rocblas_status rocblas_create_handle(rocblas_handle* handle);

/* Frees a handle and its workspace. */
rocblas_status rocblas_destroy_handle(rocblas_handle handle);

/* Queues later calls on this stream. They share a workspace with earlier ones, so wait for those first. */
rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream);

/* The stream that was set last. */
rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t* stream);

/* Says where the scalar arguments and results of later calls are. */
rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode);

/* The pointer mode that was set last. */
rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode* pointer_mode);

/* Sets the atomics mode that log lines show. */
rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode);

/* The atomics mode that was set last. A handle starts with `allowed`. */
rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode* atomics_mode);

/* The name of a status's constant, in static memory. */
const char* rocblas_status_to_string(rocblas_status status);

/* The bytes of the version string, with its terminator. */
rocblas_status rocblas_get_version_string_size(size_t* len);

/* Writes the version of AMD's that is followed, and then this library's own, to a buffer of `len` bytes. */
rocblas_status rocblas_get_version_string(char* buf, size_t len);

/* Starts the driver and loads its compiler now, which the first handle would otherwise do. */
void rocblas_initialize(void);

/* Copies n elements from the host's x to the device's y, and waits. The gaps in y are left alone. */
rocblas_status rocblas_set_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy);
rocblas_status rocblas_set_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y, int64_t incy);

/* Copies n elements from the device's x to the host's y, and waits. */
rocblas_status rocblas_get_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy);
rocblas_status rocblas_get_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y, int64_t incy);

/* Copies the host's column-major a to the device's b, and waits. The padding of b is left alone. */
rocblas_status rocblas_set_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb);
rocblas_status rocblas_set_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
    void* b, int64_t ldb);

/* Copies the device's column-major a to the host's b, and waits. */
rocblas_status rocblas_get_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb);
rocblas_status rocblas_get_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
    void* b, int64_t ldb);

/* Queues rocblas_set_vector on a stream. */
rocblas_status rocblas_set_vector_async(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy, hipStream_t stream);
rocblas_status rocblas_set_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
    int64_t incy, hipStream_t stream);

/* Queues rocblas_get_vector on a stream. */
rocblas_status rocblas_get_vector_async(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy, hipStream_t stream);
rocblas_status rocblas_get_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
    int64_t incy, hipStream_t stream);

/* Queues rocblas_set_matrix on a stream. */
rocblas_status rocblas_set_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb, hipStream_t stream);
rocblas_status rocblas_set_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
    void* b, int64_t ldb, hipStream_t stream);

/* Queues rocblas_get_matrix on a stream. */
rocblas_status rocblas_get_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb, hipStream_t stream);
rocblas_status rocblas_get_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
    void* b, int64_t ldb, hipStream_t stream);

/* Makes routines note the workspace that they need and compute nothing. Each returns size_increased if its need
 * is the largest so far, and otherwise size_unchanged. */
rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle);

/* Ends the query, and gives the bytes with which each of its calls will succeed. */
rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t* size);

/* Whether a size query is open. */
bool rocblas_is_device_memory_size_query(rocblas_handle handle);

/* The bytes of workspace that the handle has now. It starts with none. */
rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t* size);

/* Fixes the workspace at this size, rounded up to 64. A call that needs more gives memory_error.
 * With 0 it grows as calls need again. */
rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size);

/* Makes the caller's device memory the whole workspace. With null or 0 it grows as calls need again. */
rocblas_status rocblas_set_workspace(rocblas_handle handle, void* addr, size_t size);

/* Whether the workspace grows as calls need. */
bool rocblas_is_managing_device_memory(rocblas_handle handle);

/* Whether the workspace has a fixed size and is the library's own memory. */
bool rocblas_is_user_managing_device_memory(rocblas_handle handle);

/* y = alpha x + y. A negative increment starts from the far end. With alpha = 0 neither vector is touched. */
rocblas_status rocblas_haxpy(rocblas_handle handle, rocblas_int n, const rocblas_half* alpha, const rocblas_half* x,
    rocblas_int incx, rocblas_half* y, rocblas_int incy);
rocblas_status rocblas_haxpy_batched(rocblas_handle handle, rocblas_int n, const rocblas_half* alpha,
    const rocblas_half* const* x, rocblas_int incx, rocblas_half* const* y, rocblas_int incy, rocblas_int batch_count);
rocblas_status rocblas_haxpy_strided_batched(rocblas_handle handle, rocblas_int n, const rocblas_half* alpha,
    const rocblas_half* x, rocblas_int incx, rocblas_stride stride_x, rocblas_half* y, rocblas_int incy,
    rocblas_stride stride_y, rocblas_int batch_count);
rocblas_status rocblas_haxpy_64(rocblas_handle handle, int64_t n, const rocblas_half* alpha, const rocblas_half* x,
    int64_t incx, rocblas_half* y, int64_t incy);
rocblas_status rocblas_haxpy_batched_64(rocblas_handle handle, int64_t n, const rocblas_half* alpha,
    const rocblas_half* const* x, int64_t incx, rocblas_half* const* y, int64_t incy, int64_t batch_count);
rocblas_status rocblas_haxpy_strided_batched_64(rocblas_handle handle, int64_t n, const rocblas_half* alpha,
    const rocblas_half* x, int64_t incx, rocblas_stride stride_x, rocblas_half* y, int64_t incy,
    rocblas_stride stride_y, int64_t batch_count);
rocblas_status rocblas_saxpy(rocblas_handle handle, rocblas_int n, const float* alpha, const float* x,
    rocblas_int incx, float* y, rocblas_int incy);
rocblas_status rocblas_saxpy_batched(rocblas_handle handle, rocblas_int n, const float* alpha, const float* const* x,
    rocblas_int incx, float* const* y, rocblas_int incy, rocblas_int batch_count);
rocblas_status rocblas_saxpy_strided_batched(rocblas_handle handle, rocblas_int n, const float* alpha, const float* x,
    rocblas_int incx, rocblas_stride stride_x, float* y, rocblas_int incy, rocblas_stride stride_y,
    rocblas_int batch_count);
rocblas_status rocblas_saxpy_64(rocblas_handle handle, int64_t n, const float* alpha, const float* x, int64_t incx,
    float* y, int64_t incy);
rocblas_status rocblas_saxpy_batched_64(rocblas_handle handle, int64_t n, const float* alpha, const float* const* x,
    int64_t incx, float* const* y, int64_t incy, int64_t batch_count);
rocblas_status rocblas_saxpy_strided_batched_64(rocblas_handle handle, int64_t n, const float* alpha, const float* x,
    int64_t incx, rocblas_stride stride_x, float* y, int64_t incy, rocblas_stride stride_y, int64_t batch_count);
rocblas_status rocblas_daxpy(rocblas_handle handle, rocblas_int n, const double* alpha, const double* x,
    rocblas_int incx, double* y, rocblas_int incy);
rocblas_status rocblas_daxpy_batched(rocblas_handle handle, rocblas_int n, const double* alpha, const double* const* x,
    rocblas_int incx, double* const* y, rocblas_int incy, rocblas_int batch_count);
rocblas_status rocblas_daxpy_strided_batched(rocblas_handle handle, rocblas_int n, const double* alpha,
    const double* x, rocblas_int incx, rocblas_stride stride_x, double* y, rocblas_int incy, rocblas_stride stride_y,
    rocblas_int batch_count);
rocblas_status rocblas_daxpy_64(rocblas_handle handle, int64_t n, const double* alpha, const double* x, int64_t incx,
    double* y, int64_t incy);
rocblas_status rocblas_daxpy_batched_64(rocblas_handle handle, int64_t n, const double* alpha, const double* const* x,
    int64_t incx, double* const* y, int64_t incy, int64_t batch_count);
rocblas_status rocblas_daxpy_strided_batched_64(rocblas_handle handle, int64_t n, const double* alpha, const double* x,
    int64_t incx, rocblas_stride stride_x, double* y, int64_t incy, rocblas_stride stride_y, int64_t batch_count);
rocblas_status rocblas_caxpy(rocblas_handle handle, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* x, rocblas_int incx, rocblas_float_complex* y, rocblas_int incy);
rocblas_status rocblas_caxpy_batched(rocblas_handle handle, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* const* x, rocblas_int incx, rocblas_float_complex* const* y, rocblas_int incy,
    rocblas_int batch_count);
rocblas_status rocblas_caxpy_strided_batched(rocblas_handle handle, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* x, rocblas_int incx, rocblas_stride stride_x, rocblas_float_complex* y,
    rocblas_int incy, rocblas_stride stride_y, rocblas_int batch_count);
rocblas_status rocblas_caxpy_64(rocblas_handle handle, int64_t n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* x, int64_t incx, rocblas_float_complex* y, int64_t incy);
rocblas_status rocblas_caxpy_batched_64(rocblas_handle handle, int64_t n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* const* x, int64_t incx, rocblas_float_complex* const* y, int64_t incy,
    int64_t batch_count);
rocblas_status rocblas_caxpy_strided_batched_64(rocblas_handle handle, int64_t n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* x, int64_t incx, rocblas_stride stride_x, rocblas_float_complex* y, int64_t incy,
    rocblas_stride stride_y, int64_t batch_count);
rocblas_status rocblas_zaxpy(rocblas_handle handle, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* x, rocblas_int incx, rocblas_double_complex* y, rocblas_int incy);
rocblas_status rocblas_zaxpy_batched(rocblas_handle handle, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* const* x, rocblas_int incx, rocblas_double_complex* const* y, rocblas_int incy,
    rocblas_int batch_count);
rocblas_status rocblas_zaxpy_strided_batched(rocblas_handle handle, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* x, rocblas_int incx, rocblas_stride stride_x, rocblas_double_complex* y,
    rocblas_int incy, rocblas_stride stride_y, rocblas_int batch_count);
rocblas_status rocblas_zaxpy_64(rocblas_handle handle, int64_t n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* x, int64_t incx, rocblas_double_complex* y, int64_t incy);
rocblas_status rocblas_zaxpy_batched_64(rocblas_handle handle, int64_t n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* const* x, int64_t incx, rocblas_double_complex* const* y, int64_t incy,
    int64_t batch_count);
rocblas_status rocblas_zaxpy_strided_batched_64(rocblas_handle handle, int64_t n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* x, int64_t incx, rocblas_stride stride_x, rocblas_double_complex* y, int64_t incy,
    rocblas_stride stride_y, int64_t batch_count);

/* Applies the modified Givens rotation in param (flag, h11, h21, h12, h22) to each pair of elements of x and y.
 * param, and an array of pointers to it, follow the pointer mode. */
rocblas_status rocblas_srotm(rocblas_handle handle, rocblas_int n, float* x, rocblas_int incx, float* y,
    rocblas_int incy, const float* param);
rocblas_status rocblas_srotm_batched(rocblas_handle handle, rocblas_int n, float* const* x, rocblas_int incx,
    float* const* y, rocblas_int incy, const float* const* param, rocblas_int batch_count);
rocblas_status rocblas_srotm_strided_batched(rocblas_handle handle, rocblas_int n, float* x, rocblas_int incx,
    rocblas_stride stride_x, float* y, rocblas_int incy, rocblas_stride stride_y, const float* param,
    rocblas_stride stride_param, rocblas_int batch_count);
rocblas_status rocblas_srotm_64(rocblas_handle handle, int64_t n, float* x, int64_t incx, float* y, int64_t incy,
    const float* param);
rocblas_status rocblas_srotm_batched_64(rocblas_handle handle, int64_t n, float* const* x, int64_t incx,
    float* const* y, int64_t incy, const float* const* param, int64_t batch_count);
rocblas_status rocblas_srotm_strided_batched_64(rocblas_handle handle, int64_t n, float* x, int64_t incx,
    rocblas_stride stride_x, float* y, int64_t incy, rocblas_stride stride_y, const float* param,
    rocblas_stride stride_param, int64_t batch_count);
rocblas_status rocblas_drotm(rocblas_handle handle, rocblas_int n, double* x, rocblas_int incx, double* y,
    rocblas_int incy, const double* param);
rocblas_status rocblas_drotm_batched(rocblas_handle handle, rocblas_int n, double* const* x, rocblas_int incx,
    double* const* y, rocblas_int incy, const double* const* param, rocblas_int batch_count);
rocblas_status rocblas_drotm_strided_batched(rocblas_handle handle, rocblas_int n, double* x, rocblas_int incx,
    rocblas_stride stride_x, double* y, rocblas_int incy, rocblas_stride stride_y, const double* param,
    rocblas_stride stride_param, rocblas_int batch_count);
rocblas_status rocblas_drotm_64(rocblas_handle handle, int64_t n, double* x, int64_t incx, double* y, int64_t incy,
    const double* param);
rocblas_status rocblas_drotm_batched_64(rocblas_handle handle, int64_t n, double* const* x, int64_t incx,
    double* const* y, int64_t incy, const double* const* param, int64_t batch_count);
rocblas_status rocblas_drotm_strided_batched_64(rocblas_handle handle, int64_t n, double* x, int64_t incx,
    rocblas_stride stride_x, double* y, int64_t incy, rocblas_stride stride_y, const double* param,
    rocblas_stride stride_param, int64_t batch_count);

/* Makes the rotation that zeroes the second element of (sqrt(d1) x1, sqrt(d2) y1), and updates d1, d2 and x1.
 * All five, and arrays of pointers to them, follow the pointer mode. */
rocblas_status rocblas_srotmg(rocblas_handle handle, float* d1, float* d2, float* x1, const float* y1, float* param);
rocblas_status rocblas_srotmg_batched(rocblas_handle handle, float* const* d1, float* const* d2, float* const* x1,
    const float* const* y1, float* const* param, rocblas_int batch_count);
rocblas_status rocblas_srotmg_strided_batched(rocblas_handle handle, float* d1, rocblas_stride stride_d1, float* d2,
    rocblas_stride stride_d2, float* x1, rocblas_stride stride_x1, const float* y1, rocblas_stride stride_y1,
    float* param, rocblas_stride stride_param, rocblas_int batch_count);
rocblas_status rocblas_srotmg_64(rocblas_handle handle, float* d1, float* d2, float* x1, const float* y1, float* param);
rocblas_status rocblas_srotmg_batched_64(rocblas_handle handle, float* const* d1, float* const* d2, float* const* x1,
    const float* const* y1, float* const* param, int64_t batch_count);
rocblas_status rocblas_srotmg_strided_batched_64(rocblas_handle handle, float* d1, rocblas_stride stride_d1, float* d2,
    rocblas_stride stride_d2, float* x1, rocblas_stride stride_x1, const float* y1, rocblas_stride stride_y1,
    float* param, rocblas_stride stride_param, int64_t batch_count);
rocblas_status rocblas_drotmg(rocblas_handle handle, double* d1, double* d2, double* x1, const double* y1,
    double* param);
rocblas_status rocblas_drotmg_batched(rocblas_handle handle, double* const* d1, double* const* d2, double* const* x1,
    const double* const* y1, double* const* param, rocblas_int batch_count);
rocblas_status rocblas_drotmg_strided_batched(rocblas_handle handle, double* d1, rocblas_stride stride_d1, double* d2,
    rocblas_stride stride_d2, double* x1, rocblas_stride stride_x1, const double* y1, rocblas_stride stride_y1,
    double* param, rocblas_stride stride_param, rocblas_int batch_count);
rocblas_status rocblas_drotmg_64(rocblas_handle handle, double* d1, double* d2, double* x1, const double* y1,
    double* param);
rocblas_status rocblas_drotmg_batched_64(rocblas_handle handle, double* const* d1, double* const* d2,
    double* const* x1, const double* const* y1, double* const* param, int64_t batch_count);
rocblas_status rocblas_drotmg_strided_batched_64(rocblas_handle handle, double* d1, rocblas_stride stride_d1,
    double* d2, rocblas_stride stride_d2, double* x1, rocblas_stride stride_x1, const double* y1,
    rocblas_stride stride_y1, double* param, rocblas_stride stride_param, int64_t batch_count);

/* C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k. With beta = 0 the old C is not read. */
rocblas_status rocblas_sgemm(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const float* alpha, const float* A, rocblas_int lda, const float* B, rocblas_int ldb,
    const float* beta, float* C, rocblas_int ldc);
rocblas_status rocblas_sgemm_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const float* alpha, const float* const* A, rocblas_int lda,
    const float* const* B, rocblas_int ldb, const float* beta, float* const* C, rocblas_int ldc,
    rocblas_int batch_count);
rocblas_status rocblas_sgemm_strided_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const float* alpha, const float* A, rocblas_int lda,
    rocblas_stride stride_a, const float* B, rocblas_int ldb, rocblas_stride stride_b, const float* beta, float* C,
    rocblas_int ldc, rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_sgemm_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, int64_t m,
    int64_t n, int64_t k, const float* alpha, const float* A, int64_t lda, const float* B, int64_t ldb,
    const float* beta, float* C, int64_t ldc);
rocblas_status rocblas_sgemm_batched_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    int64_t m, int64_t n, int64_t k, const float* alpha, const float* const* A, int64_t lda, const float* const* B,
    int64_t ldb, const float* beta, float* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_sgemm_strided_batched_64(rocblas_handle handle, rocblas_operation transA,
    rocblas_operation transB, int64_t m, int64_t n, int64_t k, const float* alpha, const float* A, int64_t lda,
    rocblas_stride stride_a, const float* B, int64_t ldb, rocblas_stride stride_b, const float* beta, float* C,
    int64_t ldc, rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_dgemm(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const double* alpha, const double* A, rocblas_int lda, const double* B,
    rocblas_int ldb, const double* beta, double* C, rocblas_int ldc);
rocblas_status rocblas_dgemm_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const double* alpha, const double* const* A, rocblas_int lda,
    const double* const* B, rocblas_int ldb, const double* beta, double* const* C, rocblas_int ldc,
    rocblas_int batch_count);
rocblas_status rocblas_dgemm_strided_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const double* alpha, const double* A, rocblas_int lda,
    rocblas_stride stride_a, const double* B, rocblas_int ldb, rocblas_stride stride_b, const double* beta, double* C,
    rocblas_int ldc, rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_dgemm_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, int64_t m,
    int64_t n, int64_t k, const double* alpha, const double* A, int64_t lda, const double* B, int64_t ldb,
    const double* beta, double* C, int64_t ldc);
rocblas_status rocblas_dgemm_batched_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    int64_t m, int64_t n, int64_t k, const double* alpha, const double* const* A, int64_t lda, const double* const* B,
    int64_t ldb, const double* beta, double* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_dgemm_strided_batched_64(rocblas_handle handle, rocblas_operation transA,
    rocblas_operation transB, int64_t m, int64_t n, int64_t k, const double* alpha, const double* A, int64_t lda,
    rocblas_stride stride_a, const double* B, int64_t ldb, rocblas_stride stride_b, const double* beta, double* C,
    int64_t ldc, rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_cgemm(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, rocblas_int lda,
    const rocblas_float_complex* B, rocblas_int ldb, const rocblas_float_complex* beta, rocblas_float_complex* C,
    rocblas_int ldc);
rocblas_status rocblas_cgemm_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const rocblas_float_complex* alpha,
    const rocblas_float_complex* const* A, rocblas_int lda, const rocblas_float_complex* const* B, rocblas_int ldb,
    const rocblas_float_complex* beta, rocblas_float_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_cgemm_strided_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const rocblas_float_complex* alpha, const rocblas_float_complex* A,
    rocblas_int lda, rocblas_stride stride_a, const rocblas_float_complex* B, rocblas_int ldb, rocblas_stride stride_b,
    const rocblas_float_complex* beta, rocblas_float_complex* C, rocblas_int ldc, rocblas_stride stride_c,
    rocblas_int batch_count);
rocblas_status rocblas_cgemm_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, int64_t m,
    int64_t n, int64_t k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, int64_t lda,
    const rocblas_float_complex* B, int64_t ldb, const rocblas_float_complex* beta, rocblas_float_complex* C,
    int64_t ldc);
rocblas_status rocblas_cgemm_batched_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    int64_t m, int64_t n, int64_t k, const rocblas_float_complex* alpha, const rocblas_float_complex* const* A,
    int64_t lda, const rocblas_float_complex* const* B, int64_t ldb, const rocblas_float_complex* beta,
    rocblas_float_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_cgemm_strided_batched_64(rocblas_handle handle, rocblas_operation transA,
    rocblas_operation transB, int64_t m, int64_t n, int64_t k, const rocblas_float_complex* alpha,
    const rocblas_float_complex* A, int64_t lda, rocblas_stride stride_a, const rocblas_float_complex* B, int64_t ldb,
    rocblas_stride stride_b, const rocblas_float_complex* beta, rocblas_float_complex* C, int64_t ldc,
    rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_zgemm(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const rocblas_double_complex* alpha, const rocblas_double_complex* A,
    rocblas_int lda, const rocblas_double_complex* B, rocblas_int ldb, const rocblas_double_complex* beta,
    rocblas_double_complex* C, rocblas_int ldc);
rocblas_status rocblas_zgemm_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const rocblas_double_complex* alpha,
    const rocblas_double_complex* const* A, rocblas_int lda, const rocblas_double_complex* const* B, rocblas_int ldb,
    const rocblas_double_complex* beta, rocblas_double_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_zgemm_strided_batched(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    rocblas_int m, rocblas_int n, rocblas_int k, const rocblas_double_complex* alpha, const rocblas_double_complex* A,
    rocblas_int lda, rocblas_stride stride_a, const rocblas_double_complex* B, rocblas_int ldb,
    rocblas_stride stride_b, const rocblas_double_complex* beta, rocblas_double_complex* C, rocblas_int ldc,
    rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_zgemm_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, int64_t m,
    int64_t n, int64_t k, const rocblas_double_complex* alpha, const rocblas_double_complex* A, int64_t lda,
    const rocblas_double_complex* B, int64_t ldb, const rocblas_double_complex* beta, rocblas_double_complex* C,
    int64_t ldc);
rocblas_status rocblas_zgemm_batched_64(rocblas_handle handle, rocblas_operation transA, rocblas_operation transB,
    int64_t m, int64_t n, int64_t k, const rocblas_double_complex* alpha, const rocblas_double_complex* const* A,
    int64_t lda, const rocblas_double_complex* const* B, int64_t ldb, const rocblas_double_complex* beta,
    rocblas_double_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_zgemm_strided_batched_64(rocblas_handle handle, rocblas_operation transA,
    rocblas_operation transB, int64_t m, int64_t n, int64_t k, const rocblas_double_complex* alpha,
    const rocblas_double_complex* A, int64_t lda, rocblas_stride stride_a, const rocblas_double_complex* B,
    int64_t ldb, rocblas_stride stride_b, const rocblas_double_complex* beta, rocblas_double_complex* C, int64_t ldc,
    rocblas_stride stride_c, int64_t batch_count);

/* C = alpha op(A) op(A)^T + beta C in one triangle of C, where op(A) is n by k. */
rocblas_status rocblas_ssyrk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const float* alpha, const float* A, rocblas_int lda, const float* beta, float* C, rocblas_int ldc);
rocblas_status rocblas_ssyrk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const float* alpha, const float* const* A, rocblas_int lda, const float* beta, float* const* C,
    rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_ssyrk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const float* alpha, const float* A, rocblas_int lda, rocblas_stride stride_a,
    const float* beta, float* C, rocblas_int ldc, rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_ssyrk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const float* alpha, const float* A, int64_t lda, const float* beta, float* C, int64_t ldc);
rocblas_status rocblas_ssyrk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const float* alpha, const float* const* A, int64_t lda, const float* beta, float* const* C, int64_t ldc,
    int64_t batch_count);
rocblas_status rocblas_ssyrk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const float* alpha, const float* A, int64_t lda, rocblas_stride stride_a, const float* beta,
    float* C, int64_t ldc, rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_dsyrk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const double* alpha, const double* A, rocblas_int lda, const double* beta, double* C,
    rocblas_int ldc);
rocblas_status rocblas_dsyrk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const double* alpha, const double* const* A, rocblas_int lda, const double* beta, double* const* C,
    rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_dsyrk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const double* alpha, const double* A, rocblas_int lda, rocblas_stride stride_a,
    const double* beta, double* C, rocblas_int ldc, rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_dsyrk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const double* alpha, const double* A, int64_t lda, const double* beta, double* C, int64_t ldc);
rocblas_status rocblas_dsyrk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const double* alpha, const double* const* A, int64_t lda, const double* beta, double* const* C,
    int64_t ldc, int64_t batch_count);
rocblas_status rocblas_dsyrk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const double* alpha, const double* A, int64_t lda, rocblas_stride stride_a,
    const double* beta, double* C, int64_t ldc, rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_csyrk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, rocblas_int lda,
    const rocblas_float_complex* beta, rocblas_float_complex* C, rocblas_int ldc);
rocblas_status rocblas_csyrk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const rocblas_float_complex* alpha, const rocblas_float_complex* const* A, rocblas_int lda,
    const rocblas_float_complex* beta, rocblas_float_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_csyrk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, rocblas_int lda,
    rocblas_stride stride_a, const rocblas_float_complex* beta, rocblas_float_complex* C, rocblas_int ldc,
    rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_csyrk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, int64_t lda,
    const rocblas_float_complex* beta, rocblas_float_complex* C, int64_t ldc);
rocblas_status rocblas_csyrk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const rocblas_float_complex* alpha, const rocblas_float_complex* const* A, int64_t lda,
    const rocblas_float_complex* beta, rocblas_float_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_csyrk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const rocblas_float_complex* alpha, const rocblas_float_complex* A, int64_t lda,
    rocblas_stride stride_a, const rocblas_float_complex* beta, rocblas_float_complex* C, int64_t ldc,
    rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_zsyrk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const rocblas_double_complex* alpha, const rocblas_double_complex* A, rocblas_int lda,
    const rocblas_double_complex* beta, rocblas_double_complex* C, rocblas_int ldc);
rocblas_status rocblas_zsyrk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const rocblas_double_complex* alpha, const rocblas_double_complex* const* A, rocblas_int lda,
    const rocblas_double_complex* beta, rocblas_double_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_zsyrk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const rocblas_double_complex* alpha, const rocblas_double_complex* A,
    rocblas_int lda, rocblas_stride stride_a, const rocblas_double_complex* beta, rocblas_double_complex* C,
    rocblas_int ldc, rocblas_stride stride_c, rocblas_int batch_count);
rocblas_status rocblas_zsyrk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const rocblas_double_complex* alpha, const rocblas_double_complex* A, int64_t lda,
    const rocblas_double_complex* beta, rocblas_double_complex* C, int64_t ldc);
rocblas_status rocblas_zsyrk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const rocblas_double_complex* alpha, const rocblas_double_complex* const* A, int64_t lda,
    const rocblas_double_complex* beta, rocblas_double_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_zsyrk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const rocblas_double_complex* alpha, const rocblas_double_complex* A, int64_t lda,
    rocblas_stride stride_a, const rocblas_double_complex* beta, rocblas_double_complex* C, int64_t ldc,
    rocblas_stride stride_c, int64_t batch_count);

/* C = alpha op(A) op(A)^H + beta C in one triangle of C, with real alpha and beta. The diagonal becomes real. */
rocblas_status rocblas_cherk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const float* alpha, const rocblas_float_complex* A, rocblas_int lda, const float* beta,
    rocblas_float_complex* C, rocblas_int ldc);
rocblas_status rocblas_cherk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const float* alpha, const rocblas_float_complex* const* A, rocblas_int lda, const float* beta,
    rocblas_float_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_cherk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const float* alpha, const rocblas_float_complex* A, rocblas_int lda,
    rocblas_stride stride_a, const float* beta, rocblas_float_complex* C, rocblas_int ldc, rocblas_stride stride_c,
    rocblas_int batch_count);
rocblas_status rocblas_cherk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const float* alpha, const rocblas_float_complex* A, int64_t lda, const float* beta,
    rocblas_float_complex* C, int64_t ldc);
rocblas_status rocblas_cherk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const float* alpha, const rocblas_float_complex* const* A, int64_t lda, const float* beta,
    rocblas_float_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_cherk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const float* alpha, const rocblas_float_complex* A, int64_t lda, rocblas_stride stride_a,
    const float* beta, rocblas_float_complex* C, int64_t ldc, rocblas_stride stride_c, int64_t batch_count);
rocblas_status rocblas_zherk(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const double* alpha, const rocblas_double_complex* A, rocblas_int lda, const double* beta,
    rocblas_double_complex* C, rocblas_int ldc);
rocblas_status rocblas_zherk_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, rocblas_int n,
    rocblas_int k, const double* alpha, const rocblas_double_complex* const* A, rocblas_int lda, const double* beta,
    rocblas_double_complex* const* C, rocblas_int ldc, rocblas_int batch_count);
rocblas_status rocblas_zherk_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    rocblas_int n, rocblas_int k, const double* alpha, const rocblas_double_complex* A, rocblas_int lda,
    rocblas_stride stride_a, const double* beta, rocblas_double_complex* C, rocblas_int ldc, rocblas_stride stride_c,
    rocblas_int batch_count);
rocblas_status rocblas_zherk_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const double* alpha, const rocblas_double_complex* A, int64_t lda, const double* beta,
    rocblas_double_complex* C, int64_t ldc);
rocblas_status rocblas_zherk_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA, int64_t n,
    int64_t k, const double* alpha, const rocblas_double_complex* const* A, int64_t lda, const double* beta,
    rocblas_double_complex* const* C, int64_t ldc, int64_t batch_count);
rocblas_status rocblas_zherk_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, rocblas_operation transA,
    int64_t n, int64_t k, const double* alpha, const rocblas_double_complex* A, int64_t lda, rocblas_stride stride_a,
    const double* beta, rocblas_double_complex* C, int64_t ldc, rocblas_stride stride_c, int64_t batch_count);

/* Replaces the m by n B with the X of op(A) X = alpha B, or of X op(A) = alpha B, for a triangular A.
 * A zero on the diagonal is not reported. */
rocblas_status rocblas_strsm(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, rocblas_int m, rocblas_int n, const float* alpha, const float* A, rocblas_int lda, float* B,
    rocblas_int ldb);
rocblas_status rocblas_strsm_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const float* alpha,
    const float* const* A, rocblas_int lda, float* const* B, rocblas_int ldb, rocblas_int batch_count);
rocblas_status rocblas_strsm_strided_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const float* alpha, const float* A,
    rocblas_int lda, rocblas_stride stride_a, float* B, rocblas_int ldb, rocblas_stride stride_b,
    rocblas_int batch_count);
rocblas_status rocblas_strsm_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, int64_t m, int64_t n, const float* alpha, const float* A, int64_t lda, float* B,
    int64_t ldb);
rocblas_status rocblas_strsm_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const float* alpha, const float* const* A,
    int64_t lda, float* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocblas_strsm_strided_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const float* alpha, const float* A,
    int64_t lda, rocblas_stride stride_a, float* B, int64_t ldb, rocblas_stride stride_b, int64_t batch_count);
rocblas_status rocblas_dtrsm(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, rocblas_int m, rocblas_int n, const double* alpha, const double* A, rocblas_int lda,
    double* B, rocblas_int ldb);
rocblas_status rocblas_dtrsm_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const double* alpha,
    const double* const* A, rocblas_int lda, double* const* B, rocblas_int ldb, rocblas_int batch_count);
rocblas_status rocblas_dtrsm_strided_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const double* alpha,
    const double* A, rocblas_int lda, rocblas_stride stride_a, double* B, rocblas_int ldb, rocblas_stride stride_b,
    rocblas_int batch_count);
rocblas_status rocblas_dtrsm_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, int64_t m, int64_t n, const double* alpha, const double* A, int64_t lda, double* B,
    int64_t ldb);
rocblas_status rocblas_dtrsm_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const double* alpha, const double* const* A,
    int64_t lda, double* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocblas_dtrsm_strided_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const double* alpha, const double* A,
    int64_t lda, rocblas_stride stride_a, double* B, int64_t ldb, rocblas_stride stride_b, int64_t batch_count);
rocblas_status rocblas_ctrsm(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* A, rocblas_int lda, rocblas_float_complex* B, rocblas_int ldb);
rocblas_status rocblas_ctrsm_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* const* A, rocblas_int lda, rocblas_float_complex* const* B, rocblas_int ldb,
    rocblas_int batch_count);
rocblas_status rocblas_ctrsm_strided_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* A, rocblas_int lda, rocblas_stride stride_a, rocblas_float_complex* B,
    rocblas_int ldb, rocblas_stride stride_b, rocblas_int batch_count);
rocblas_status rocblas_ctrsm_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_float_complex* alpha, const rocblas_float_complex* A,
    int64_t lda, rocblas_float_complex* B, int64_t ldb);
rocblas_status rocblas_ctrsm_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* const* A, int64_t lda, rocblas_float_complex* const* B, int64_t ldb,
    int64_t batch_count);
rocblas_status rocblas_ctrsm_strided_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_float_complex* alpha,
    const rocblas_float_complex* A, int64_t lda, rocblas_stride stride_a, rocblas_float_complex* B, int64_t ldb,
    rocblas_stride stride_b, int64_t batch_count);
rocblas_status rocblas_ztrsm(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* A, rocblas_int lda, rocblas_double_complex* B, rocblas_int ldb);
rocblas_status rocblas_ztrsm_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* const* A, rocblas_int lda, rocblas_double_complex* const* B, rocblas_int ldb,
    rocblas_int batch_count);
rocblas_status rocblas_ztrsm_strided_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* A, rocblas_int lda, rocblas_stride stride_a, rocblas_double_complex* B,
    rocblas_int ldb, rocblas_stride stride_b, rocblas_int batch_count);
rocblas_status rocblas_ztrsm_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_double_complex* alpha, const rocblas_double_complex* A,
    int64_t lda, rocblas_double_complex* B, int64_t ldb);
rocblas_status rocblas_ztrsm_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* const* A, int64_t lda, rocblas_double_complex* const* B, int64_t ldb,
    int64_t batch_count);
rocblas_status rocblas_ztrsm_strided_batched_64(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
    rocblas_operation transA, rocblas_diagonal diag, int64_t m, int64_t n, const rocblas_double_complex* alpha,
    const rocblas_double_complex* A, int64_t lda, rocblas_stride stride_a, rocblas_double_complex* B, int64_t ldb,
    rocblas_stride stride_b, int64_t batch_count);
