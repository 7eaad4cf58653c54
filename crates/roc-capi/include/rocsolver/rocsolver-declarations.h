/* roc-capi: included by <rocsolver/rocsolver.h>. Generated from the library's own declarations, by
 * `UPDATE_HEADERS=1 cargo test --workspace --test c headers`. */

#define ROCSOLVER_VERSION_MAJOR 3
#define ROCSOLVER_VERSION_MINOR 28
#define ROCSOLVER_VERSION_PATCH 0

/* One more bit of ROCSOLVER_LAYER: it adds kernel launches to the trace and the profile. */
typedef enum rocblas_layer_mode_ex_ {
    rocblas_layer_mode_ex_log_kernel = 16
} rocblas_layer_mode_ex;

/* Replaces one triangle of A with its Cholesky factor. info, always in device memory, gets an integer for each
 * matrix: 0, or the first pivot, from 1, that is not positive and finite. */
rocblas_status rocsolver_spotrf(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* A, rocblas_int lda,
    rocblas_int* info);
rocblas_status rocsolver_spotrf_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* const* A,
    rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_spotrf_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* A,
    rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_spotrf_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, float* A, int64_t lda,
    int64_t* info);
rocblas_status rocsolver_spotrf_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, float* const* A,
    int64_t lda, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_spotrf_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, float* A,
    int64_t lda, rocblas_stride strideA, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_dpotrf(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* A, rocblas_int lda,
    rocblas_int* info);
rocblas_status rocsolver_dpotrf_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* const* A,
    rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dpotrf_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* A,
    rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dpotrf_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, double* A, int64_t lda,
    int64_t* info);
rocblas_status rocsolver_dpotrf_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, double* const* A,
    int64_t lda, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_dpotrf_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, double* A,
    int64_t lda, rocblas_stride strideA, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_cpotrf(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_float_complex* A,
    rocblas_int lda, rocblas_int* info);
rocblas_status rocsolver_cpotrf_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_float_complex* const* A, rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cpotrf_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_float_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cpotrf_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, rocblas_float_complex* A,
    int64_t lda, int64_t* info);
rocblas_status rocsolver_cpotrf_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n,
    rocblas_float_complex* const* A, int64_t lda, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_cpotrf_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n,
    rocblas_float_complex* A, int64_t lda, rocblas_stride strideA, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_zpotrf(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_double_complex* A,
    rocblas_int lda, rocblas_int* info);
rocblas_status rocsolver_zpotrf_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_double_complex* const* A, rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zpotrf_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_double_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zpotrf_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, rocblas_double_complex* A,
    int64_t lda, int64_t* info);
rocblas_status rocsolver_zpotrf_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n,
    rocblas_double_complex* const* A, int64_t lda, int64_t* info, int64_t batch_count);
rocblas_status rocsolver_zpotrf_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n,
    rocblas_double_complex* A, int64_t lda, rocblas_stride strideA, int64_t* info, int64_t batch_count);

/* Replaces B with the X of A X = B, given the factor that potrf left in A. A is only read. */
rocblas_status rocsolver_spotrs(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs, float* A,
    rocblas_int lda, float* B, rocblas_int ldb);
rocblas_status rocsolver_spotrs_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    float* const* A, rocblas_int lda, float* const* B, rocblas_int ldb, rocblas_int batch_count);
rocblas_status rocsolver_spotrs_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, float* A, rocblas_int lda, rocblas_stride strideA, float* B, rocblas_int ldb,
    rocblas_stride strideB, rocblas_int batch_count);
rocblas_status rocsolver_spotrs_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs, float* A,
    int64_t lda, float* B, int64_t ldb);
rocblas_status rocsolver_spotrs_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    float* const* A, int64_t lda, float* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocsolver_spotrs_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    float* A, int64_t lda, rocblas_stride strideA, float* B, int64_t ldb, rocblas_stride strideB, int64_t batch_count);
rocblas_status rocsolver_dpotrs(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs, double* A,
    rocblas_int lda, double* B, rocblas_int ldb);
rocblas_status rocsolver_dpotrs_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    double* const* A, rocblas_int lda, double* const* B, rocblas_int ldb, rocblas_int batch_count);
rocblas_status rocsolver_dpotrs_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, double* A, rocblas_int lda, rocblas_stride strideA, double* B, rocblas_int ldb,
    rocblas_stride strideB, rocblas_int batch_count);
rocblas_status rocsolver_dpotrs_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs, double* A,
    int64_t lda, double* B, int64_t ldb);
rocblas_status rocsolver_dpotrs_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    double* const* A, int64_t lda, double* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocsolver_dpotrs_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    double* A, int64_t lda, rocblas_stride strideA, double* B, int64_t ldb, rocblas_stride strideB,
    int64_t batch_count);
rocblas_status rocsolver_cpotrs(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_float_complex* A, rocblas_int lda, rocblas_float_complex* B, rocblas_int ldb);
rocblas_status rocsolver_cpotrs_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_float_complex* const* A, rocblas_int lda, rocblas_float_complex* const* B, rocblas_int ldb,
    rocblas_int batch_count);
rocblas_status rocsolver_cpotrs_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, rocblas_float_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_float_complex* B,
    rocblas_int ldb, rocblas_stride strideB, rocblas_int batch_count);
rocblas_status rocsolver_cpotrs_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_float_complex* A, int64_t lda, rocblas_float_complex* B, int64_t ldb);
rocblas_status rocsolver_cpotrs_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_float_complex* const* A, int64_t lda, rocblas_float_complex* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocsolver_cpotrs_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_float_complex* A, int64_t lda, rocblas_stride strideA, rocblas_float_complex* B, int64_t ldb,
    rocblas_stride strideB, int64_t batch_count);
rocblas_status rocsolver_zpotrs(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_double_complex* A, rocblas_int lda, rocblas_double_complex* B, rocblas_int ldb);
rocblas_status rocsolver_zpotrs_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_double_complex* const* A, rocblas_int lda, rocblas_double_complex* const* B, rocblas_int ldb,
    rocblas_int batch_count);
rocblas_status rocsolver_zpotrs_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, rocblas_double_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_double_complex* B,
    rocblas_int ldb, rocblas_stride strideB, rocblas_int batch_count);
rocblas_status rocsolver_zpotrs_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_double_complex* A, int64_t lda, rocblas_double_complex* B, int64_t ldb);
rocblas_status rocsolver_zpotrs_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_double_complex* const* A, int64_t lda, rocblas_double_complex* const* B, int64_t ldb, int64_t batch_count);
rocblas_status rocsolver_zpotrs_strided_batched_64(rocblas_handle handle, rocblas_fill uplo, int64_t n, int64_t nrhs,
    rocblas_double_complex* A, int64_t lda, rocblas_stride strideA, rocblas_double_complex* B, int64_t ldb,
    rocblas_stride strideB, int64_t batch_count);

/* potrf and then potrs. A matrix whose info is not 0 keeps its B, and the others are solved. */
rocblas_status rocsolver_sposv(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs, float* A,
    rocblas_int lda, float* B, rocblas_int ldb, rocblas_int* info);
rocblas_status rocsolver_sposv_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    float* const* A, rocblas_int lda, float* const* B, rocblas_int ldb, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_sposv_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, float* A, rocblas_int lda, rocblas_stride strideA, float* B, rocblas_int ldb,
    rocblas_stride strideB, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dposv(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs, double* A,
    rocblas_int lda, double* B, rocblas_int ldb, rocblas_int* info);
rocblas_status rocsolver_dposv_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    double* const* A, rocblas_int lda, double* const* B, rocblas_int ldb, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dposv_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, double* A, rocblas_int lda, rocblas_stride strideA, double* B, rocblas_int ldb,
    rocblas_stride strideB, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cposv(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_float_complex* A, rocblas_int lda, rocblas_float_complex* B, rocblas_int ldb, rocblas_int* info);
rocblas_status rocsolver_cposv_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_float_complex* const* A, rocblas_int lda, rocblas_float_complex* const* B, rocblas_int ldb,
    rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cposv_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, rocblas_float_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_float_complex* B,
    rocblas_int ldb, rocblas_stride strideB, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zposv(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_double_complex* A, rocblas_int lda, rocblas_double_complex* B, rocblas_int ldb, rocblas_int* info);
rocblas_status rocsolver_zposv_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_int nrhs,
    rocblas_double_complex* const* A, rocblas_int lda, rocblas_double_complex* const* B, rocblas_int ldb,
    rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zposv_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_int nrhs, rocblas_double_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_double_complex* B,
    rocblas_int ldb, rocblas_stride strideB, rocblas_int* info, rocblas_int batch_count);

/* Replaces the factor that potrf left in A with that triangle of the inverse. info gets 0, or the first zero on
 * the diagonal, from 1, of a factor that is then left as it is. */
rocblas_status rocsolver_spotri(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* A, rocblas_int lda,
    rocblas_int* info);
rocblas_status rocsolver_spotri_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* const* A,
    rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_spotri_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, float* A,
    rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dpotri(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* A, rocblas_int lda,
    rocblas_int* info);
rocblas_status rocsolver_dpotri_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* const* A,
    rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_dpotri_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, double* A,
    rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cpotri(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_float_complex* A,
    rocblas_int lda, rocblas_int* info);
rocblas_status rocsolver_cpotri_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_float_complex* const* A, rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_cpotri_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_float_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zpotri(rocblas_handle handle, rocblas_fill uplo, rocblas_int n, rocblas_double_complex* A,
    rocblas_int lda, rocblas_int* info);
rocblas_status rocsolver_zpotri_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_double_complex* const* A, rocblas_int lda, rocblas_int* info, rocblas_int batch_count);
rocblas_status rocsolver_zpotri_strided_batched(rocblas_handle handle, rocblas_fill uplo, rocblas_int n,
    rocblas_double_complex* A, rocblas_int lda, rocblas_stride strideA, rocblas_int* info, rocblas_int batch_count);

/* Opens the session as ROCSOLVER_LAYER, ROCSOLVER_LEVELS and the ROCSOLVER_LOG_ paths say. Nothing is logged
 * without one, and the other log functions give internal_error. */
rocblas_status rocsolver_log_begin(void);

/* Writes the profile, if that layer is on, and closes the session. */
rocblas_status rocsolver_log_end(void);

/* Turns on exactly the layers in a mask of rocblas_layer_mode and rocblas_layer_mode_ex. */
rocblas_status rocsolver_log_set_layer_mode(uint32_t layer_mode);

/* Shows nested stages this deep, which is at least 1. */
rocblas_status rocsolver_log_set_max_levels(rocblas_int max_levels);

/* Turns every layer off and shows one level. */
rocblas_status rocsolver_log_restore_defaults(void);

/* Writes the profile and goes on adding to it. */
rocblas_status rocsolver_log_write_profile(void);

/* Writes the profile and starts it again from nothing. */
rocblas_status rocsolver_log_flush_profile(void);

/* The bytes of the version string, with its terminator. */
rocblas_status rocsolver_get_version_string_size(size_t* len);

/* Writes the version of AMD's that is followed, and then this library's own, to a buffer of `len` bytes. */
rocblas_status rocsolver_get_version_string(char* buf, size_t len);

/* An old name for rocblas_create_handle. */
rocblas_status rocsolver_create_handle(rocblas_handle* handle);

/* An old name for rocblas_destroy_handle. */
rocblas_status rocsolver_destroy_handle(rocblas_handle handle);

/* An old name for rocblas_set_stream. */
rocblas_status rocsolver_set_stream(rocblas_handle handle, hipStream_t stream);

/* An old name for rocblas_get_stream. */
rocblas_status rocsolver_get_stream(rocblas_handle handle, hipStream_t* stream);

/* An old name for rocblas_set_vector. */
rocblas_status rocsolver_set_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy);

/* An old name for rocblas_get_vector. */
rocblas_status rocsolver_get_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
    rocblas_int incy);

/* An old name for rocblas_set_matrix. */
rocblas_status rocsolver_set_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb);

/* An old name for rocblas_get_matrix. */
rocblas_status rocsolver_get_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
    rocblas_int lda, void* b, rocblas_int ldb);
