/* roc-capi: included by <rocsparse/rocsparse.h>. Generated from the library's own declarations, by
 * `UPDATE_HEADERS=1 cargo test --workspace --test c headers`. */

#define ROCSPARSE_VERSION_MAJOR 3
#define ROCSPARSE_VERSION_MINOR 4
#define ROCSPARSE_VERSION_PATCH 0

/* What a function returns. Set ROC_RS_LOG=error to have the cause of each failure printed. */
typedef enum rocsparse_status_ {
    rocsparse_status_success = 0,
    rocsparse_status_invalid_handle = 1,
    rocsparse_status_not_implemented = 2,
    rocsparse_status_invalid_pointer = 3,
    rocsparse_status_invalid_size = 4,
    rocsparse_status_memory_error = 5,
    rocsparse_status_internal_error = 6,
    rocsparse_status_invalid_value = 7,
    rocsparse_status_arch_mismatch = 8,
    rocsparse_status_zero_pivot = 9,
    rocsparse_status_not_initialized = 10,
    rocsparse_status_type_mismatch = 11,
    rocsparse_status_requires_sorted_storage = 12,
    rocsparse_status_thrown_exception = 13,
    rocsparse_status_continue = 14
} rocsparse_status;

/* What op(A) is. */
typedef enum rocsparse_operation_ {
    rocsparse_operation_none = 111,
    rocsparse_operation_transpose = 112,
    rocsparse_operation_conjugate_transpose = 113
} rocsparse_operation;

/* What row pointers and columns count from. */
typedef enum rocsparse_index_base_ {
    rocsparse_index_base_zero = 0,
    rocsparse_index_base_one = 1
} rocsparse_index_base;

/* What a matrix is declared to be. bsrsm takes only `general`. */
typedef enum rocsparse_matrix_type_ {
    rocsparse_matrix_type_general = 0,
    rocsparse_matrix_type_symmetric = 1,
    rocsparse_matrix_type_hermitian = 2,
    rocsparse_matrix_type_triangular = 3
} rocsparse_matrix_type;

/* The triangle that is used, of the matrix as it is stored. */
typedef enum rocsparse_fill_mode_ {
    rocsparse_fill_mode_lower = 0,
    rocsparse_fill_mode_upper = 1
} rocsparse_fill_mode;

/* Whether the diagonal is read, or taken to be ones. */
typedef enum rocsparse_diag_type_ {
    rocsparse_diag_type_non_unit = 0,
    rocsparse_diag_type_unit = 1
} rocsparse_diag_type;

/* Whether the columns of each row ascend, as every routine needs. */
typedef enum rocsparse_storage_mode_ {
    rocsparse_storage_mode_sorted = 0,
    rocsparse_storage_mode_unsorted = 1
} rocsparse_storage_mode;

/* The order of the entries within a block. */
typedef enum rocsparse_direction_ {
    rocsparse_direction_row = 0,
    rocsparse_direction_column = 1
} rocsparse_direction;

/* Whether an analysis that the info object already has is kept, without comparing patterns, or made again. */
typedef enum rocsparse_analysis_policy_ {
    rocsparse_analysis_policy_reuse = 0,
    rocsparse_analysis_policy_force = 1
} rocsparse_analysis_policy;

/* How to solve, of which there is one way. */
typedef enum rocsparse_solve_policy_ {
    rocsparse_solve_policy_auto = 0
} rocsparse_solve_policy;

/* The memory that scalar arguments and results are in. A handle starts with `host`. */
typedef enum rocsparse_pointer_mode_ {
    rocsparse_pointer_mode_host = 0,
    rocsparse_pointer_mode_device = 1
} rocsparse_pointer_mode;

/* The bits of ROCSPARSE_LAYER. */
typedef enum rocsparse_layer_mode_ {
    rocsparse_layer_mode_none = 0,
    rocsparse_layer_mode_log_trace = 1,
    rocsparse_layer_mode_log_bench = 2,
    rocsparse_layer_mode_log_debug = 4
} rocsparse_layer_mode;

/* How tridiagonal systems are eliminated. The default is `qr`. */
typedef enum rocsparse_gtsv_interleaved_alg_ {
    rocsparse_gtsv_interleaved_alg_default = 0,
    rocsparse_gtsv_interleaved_alg_thomas = 1,
    rocsparse_gtsv_interleaved_alg_lu = 2,
    rocsparse_gtsv_interleaved_alg_qr = 3
} rocsparse_gtsv_interleaved_alg;

/* Makes a handle on the current device and its default stream. It serves one thread at a time.
 * ROC_RS_DEVICE and ROCSPARSE_LAYER are read now. */
rocsparse_status rocsparse_create_handle(rocsparse_handle* handle);

/* Frees a handle. */
rocsparse_status rocsparse_destroy_handle(rocsparse_handle handle);

/* Queues later calls on this stream. */
rocsparse_status rocsparse_set_stream(rocsparse_handle handle, hipStream_t stream);

/* The stream that was set last. */
rocsparse_status rocsparse_get_stream(rocsparse_handle handle, hipStream_t* stream);

/* Says where the scalar arguments and results of later calls are. */
rocsparse_status rocsparse_set_pointer_mode(rocsparse_handle handle, rocsparse_pointer_mode pointer_mode);

/* The pointer mode that was set last. */
rocsparse_status rocsparse_get_pointer_mode(rocsparse_handle handle, rocsparse_pointer_mode* pointer_mode);

/* The version of AMD's that is followed, as 100000 major + 100 minor + patch. */
rocsparse_status rocsparse_get_version(rocsparse_handle handle, rocsparse_int* version);

/* The name of a status's constant, in static memory. */
const char* rocsparse_get_status_name(rocsparse_status status);

/* What a status means, in static memory. */
const char* rocsparse_get_status_description(rocsparse_status status);

/* Makes a descriptor: general, lower, non_unit, base zero and sorted. Its getters give those for a null one too. */
rocsparse_status rocsparse_create_mat_descr(rocsparse_mat_descr* descr);

/* Makes one descriptor the same as another. */
rocsparse_status rocsparse_copy_mat_descr(rocsparse_mat_descr dest, rocsparse_mat_descr src);

/* Frees a descriptor, unless it is null. */
rocsparse_status rocsparse_destroy_mat_descr(rocsparse_mat_descr descr);

/* Sets what indices count from. */
rocsparse_status rocsparse_set_mat_index_base(rocsparse_mat_descr descr, rocsparse_index_base base);

/* What indices count from. */
rocsparse_index_base rocsparse_get_mat_index_base(rocsparse_mat_descr descr);

/* Sets what the matrix is declared to be. */
rocsparse_status rocsparse_set_mat_type(rocsparse_mat_descr descr, rocsparse_matrix_type matrix_type);

/* What the matrix is declared to be. */
rocsparse_matrix_type rocsparse_get_mat_type(rocsparse_mat_descr descr);

/* Sets the triangle that a solve uses. */
rocsparse_status rocsparse_set_mat_fill_mode(rocsparse_mat_descr descr, rocsparse_fill_mode fill_mode);

/* The triangle that a solve uses. */
rocsparse_fill_mode rocsparse_get_mat_fill_mode(rocsparse_mat_descr descr);

/* Sets whether a solve reads the diagonal. */
rocsparse_status rocsparse_set_mat_diag_type(rocsparse_mat_descr descr, rocsparse_diag_type diag_type);

/* Whether a solve reads the diagonal. */
rocsparse_diag_type rocsparse_get_mat_diag_type(rocsparse_mat_descr descr);

/* Sets whether columns are declared to ascend. */
rocsparse_status rocsparse_set_mat_storage_mode(rocsparse_mat_descr descr, rocsparse_storage_mode storage_mode);

/* Whether columns are declared to ascend. */
rocsparse_storage_mode rocsparse_get_mat_storage_mode(rocsparse_mat_descr descr);

/* Makes an info object, which keeps an analysis for each triangle, plain and transposed, and the last zero pivot. */
rocsparse_status rocsparse_create_mat_info(rocsparse_mat_info* info);

/* Gives one info object what another has. Neither depends on the other afterwards. */
rocsparse_status rocsparse_copy_mat_info(rocsparse_mat_info dest, rocsparse_mat_info src);

/* Frees an info object, unless it is null. */
rocsparse_status rocsparse_destroy_mat_info(rocsparse_mat_info info);

/* The bytes of temp_buffer that the solve needs. It is 0 only for an empty batch. */
rocsparse_status rocsparse_sgtsv_interleaved_batch_buffer_size(rocsparse_handle handle,
    rocsparse_gtsv_interleaved_alg alg, rocsparse_int m, const float* dl, const float* d, const float* du,
    const float* x, rocsparse_int batch_count, rocsparse_int batch_stride, size_t* buffer_size);
rocsparse_status rocsparse_dgtsv_interleaved_batch_buffer_size(rocsparse_handle handle,
    rocsparse_gtsv_interleaved_alg alg, rocsparse_int m, const double* dl, const double* d, const double* du,
    const double* x, rocsparse_int batch_count, rocsparse_int batch_stride, size_t* buffer_size);
rocsparse_status rocsparse_cgtsv_interleaved_batch_buffer_size(rocsparse_handle handle,
    rocsparse_gtsv_interleaved_alg alg, rocsparse_int m, const rocsparse_float_complex* dl,
    const rocsparse_float_complex* d, const rocsparse_float_complex* du, const rocsparse_float_complex* x,
    rocsparse_int batch_count, rocsparse_int batch_stride, size_t* buffer_size);
rocsparse_status rocsparse_zgtsv_interleaved_batch_buffer_size(rocsparse_handle handle,
    rocsparse_gtsv_interleaved_alg alg, rocsparse_int m, const rocsparse_double_complex* dl,
    const rocsparse_double_complex* d, const rocsparse_double_complex* du, const rocsparse_double_complex* x,
    rocsparse_int batch_count, rocsparse_int batch_stride, size_t* buffer_size);

/* Replaces x with the solutions of systems of m >= 2 rows. Row i of system j is at i * batch_stride + j in all
 * four arrays. dl, d and du are only read. A singular system gets Inf or NaN, and spoils no other. */
rocsparse_status rocsparse_sgtsv_interleaved_batch(rocsparse_handle handle, rocsparse_gtsv_interleaved_alg alg,
    rocsparse_int m, float* dl, float* d, float* du, float* x, rocsparse_int batch_count, rocsparse_int batch_stride,
    void* temp_buffer);
rocsparse_status rocsparse_dgtsv_interleaved_batch(rocsparse_handle handle, rocsparse_gtsv_interleaved_alg alg,
    rocsparse_int m, double* dl, double* d, double* du, double* x, rocsparse_int batch_count,
    rocsparse_int batch_stride, void* temp_buffer);
rocsparse_status rocsparse_cgtsv_interleaved_batch(rocsparse_handle handle, rocsparse_gtsv_interleaved_alg alg,
    rocsparse_int m, rocsparse_float_complex* dl, rocsparse_float_complex* d, rocsparse_float_complex* du,
    rocsparse_float_complex* x, rocsparse_int batch_count, rocsparse_int batch_stride, void* temp_buffer);
rocsparse_status rocsparse_zgtsv_interleaved_batch(rocsparse_handle handle, rocsparse_gtsv_interleaved_alg alg,
    rocsparse_int m, rocsparse_double_complex* dl, rocsparse_double_complex* d, rocsparse_double_complex* du,
    rocsparse_double_complex* x, rocsparse_int batch_count, rocsparse_int batch_stride, void* temp_buffer);

/* The bytes of temp_buffer that the analysis and the solve need. Its contents need not last between calls. */
rocsparse_status rocsparse_sbsrsm_buffer_size(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const float* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, size_t* buffer_size);
rocsparse_status rocsparse_dbsrsm_buffer_size(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const double* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, size_t* buffer_size);
rocsparse_status rocsparse_cbsrsm_buffer_size(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const rocsparse_float_complex* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, size_t* buffer_size);
rocsparse_status rocsparse_zbsrsm_buffer_size(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const rocsparse_double_complex* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, size_t* buffer_size);

/* Validates the pattern and plans its solves, whose values may differ. It waits for the stream. Bad row pointers,
 * and columns that are unsorted, repeated or out of range, give invalid_value. */
rocsparse_status rocsparse_sbsrsm_analysis(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const float* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info,
    rocsparse_analysis_policy analysis_policy, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_dbsrsm_analysis(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const double* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info,
    rocsparse_analysis_policy analysis_policy, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_cbsrsm_analysis(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const rocsparse_float_complex* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info,
    rocsparse_analysis_policy analysis_policy, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_zbsrsm_analysis(rocsparse_handle handle, rocsparse_direction dir,
    rocsparse_operation trans_A, rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    rocsparse_mat_descr descr, const rocsparse_double_complex* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info,
    rocsparse_analysis_policy analysis_policy, rocsparse_solve_policy solve_policy, void* temp_buffer);

/* Solves op(T) op(X) = alpha op(B), where T is the descriptor's triangle of A. X may be B. Without the analysis
 * for this triangle and trans_A it gives not_initialized. Only rocsparse_bsrsm_zero_pivot tells of a zero pivot. */
rocsparse_status rocsparse_sbsrsm_solve(rocsparse_handle handle, rocsparse_direction dir, rocsparse_operation trans_A,
    rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb, const float* alpha,
    rocsparse_mat_descr descr, const float* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, const float* B,
    rocsparse_int ldb, float* X, rocsparse_int ldx, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_dbsrsm_solve(rocsparse_handle handle, rocsparse_direction dir, rocsparse_operation trans_A,
    rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb, const double* alpha,
    rocsparse_mat_descr descr, const double* bsr_val, const rocsparse_int* bsr_row_ptr,
    const rocsparse_int* bsr_col_ind, rocsparse_int block_dim, rocsparse_mat_info info, const double* B,
    rocsparse_int ldb, double* X, rocsparse_int ldx, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_cbsrsm_solve(rocsparse_handle handle, rocsparse_direction dir, rocsparse_operation trans_A,
    rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    const rocsparse_float_complex* alpha, rocsparse_mat_descr descr, const rocsparse_float_complex* bsr_val,
    const rocsparse_int* bsr_row_ptr, const rocsparse_int* bsr_col_ind, rocsparse_int block_dim,
    rocsparse_mat_info info, const rocsparse_float_complex* B, rocsparse_int ldb, rocsparse_float_complex* X,
    rocsparse_int ldx, rocsparse_solve_policy solve_policy, void* temp_buffer);
rocsparse_status rocsparse_zbsrsm_solve(rocsparse_handle handle, rocsparse_direction dir, rocsparse_operation trans_A,
    rocsparse_operation trans_X, rocsparse_int mb, rocsparse_int nrhs, rocsparse_int nnzb,
    const rocsparse_double_complex* alpha, rocsparse_mat_descr descr, const rocsparse_double_complex* bsr_val,
    const rocsparse_int* bsr_row_ptr, const rocsparse_int* bsr_col_ind, rocsparse_int block_dim,
    rocsparse_mat_info info, const rocsparse_double_complex* B, rocsparse_int ldb, rocsparse_double_complex* X,
    rocsparse_int ldx, rocsparse_solve_policy solve_policy, void* temp_buffer);

/* Waits, and gives -1, or with the status zero_pivot the first block row, from the index base, in which the last
 * analysis or solve found no diagonal block or a zero on the diagonal. position follows the pointer mode. */
rocsparse_status rocsparse_bsrsm_zero_pivot(rocsparse_handle handle, rocsparse_mat_info info, rocsparse_int* position);

/* Forgets all four analyses and the zero pivot. */
rocsparse_status rocsparse_bsrsm_clear(rocsparse_handle handle, rocsparse_mat_info info);

/* Writes the ceil(m / block_dim) + 1 block row pointers of a CSR matrix, and the number of its blocks, which
 * follows the pointer mode. It waits for the stream. */
rocsparse_status rocsparse_csr2bsr_nnz(rocsparse_handle handle, rocsparse_direction dir, rocsparse_int m,
    rocsparse_int n, rocsparse_mat_descr csr_descr, const rocsparse_int* csr_row_ptr, const rocsparse_int* csr_col_ind,
    rocsparse_int block_dim, rocsparse_mat_descr bsr_descr, rocsparse_int* bsr_row_ptr, rocsparse_int* bsr_nnz);

/* Given those row pointers, writes the blocks, padded with zeros, and their columns. It waits for the stream. */
rocsparse_status rocsparse_scsr2bsr(rocsparse_handle handle, rocsparse_direction dir, rocsparse_int m, rocsparse_int n,
    rocsparse_mat_descr csr_descr, const float* csr_val, const rocsparse_int* csr_row_ptr,
    const rocsparse_int* csr_col_ind, rocsparse_int block_dim, rocsparse_mat_descr bsr_descr, float* bsr_val,
    rocsparse_int* bsr_row_ptr, rocsparse_int* bsr_col_ind);
rocsparse_status rocsparse_dcsr2bsr(rocsparse_handle handle, rocsparse_direction dir, rocsparse_int m, rocsparse_int n,
    rocsparse_mat_descr csr_descr, const double* csr_val, const rocsparse_int* csr_row_ptr,
    const rocsparse_int* csr_col_ind, rocsparse_int block_dim, rocsparse_mat_descr bsr_descr, double* bsr_val,
    rocsparse_int* bsr_row_ptr, rocsparse_int* bsr_col_ind);
rocsparse_status rocsparse_ccsr2bsr(rocsparse_handle handle, rocsparse_direction dir, rocsparse_int m, rocsparse_int n,
    rocsparse_mat_descr csr_descr, const rocsparse_float_complex* csr_val, const rocsparse_int* csr_row_ptr,
    const rocsparse_int* csr_col_ind, rocsparse_int block_dim, rocsparse_mat_descr bsr_descr,
    rocsparse_float_complex* bsr_val, rocsparse_int* bsr_row_ptr, rocsparse_int* bsr_col_ind);
rocsparse_status rocsparse_zcsr2bsr(rocsparse_handle handle, rocsparse_direction dir, rocsparse_int m, rocsparse_int n,
    rocsparse_mat_descr csr_descr, const rocsparse_double_complex* csr_val, const rocsparse_int* csr_row_ptr,
    const rocsparse_int* csr_col_ind, rocsparse_int block_dim, rocsparse_mat_descr bsr_descr,
    rocsparse_double_complex* bsr_val, rocsparse_int* bsr_row_ptr, rocsparse_int* bsr_col_ind);
