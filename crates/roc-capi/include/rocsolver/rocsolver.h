/* roc-capi: the part of rocSOLVER's interface that it implements. It needs no ROCm.
 *
 * Handles, types and the names of routines are as in rocblas.h. A numerical failure is no error status: info tells of
 * it once the stream has been waited for. */
#ifndef ROCSOLVER_H
#define ROCSOLVER_H

#include "../rocblas/rocblas.h"

typedef uint32_t rocblas_layer_mode_flags;

/* Old names. */
typedef rocblas_int rocsolver_int;
typedef rocblas_stride rocsolver_stride;
typedef rocblas_half rocsolver_half;
typedef rocblas_float_complex rocsolver_float_complex;
typedef rocblas_double_complex rocsolver_double_complex;
typedef rocblas_handle rocsolver_handle;
typedef rocblas_status rocsolver_status;
typedef rocblas_operation rocsolver_operation;
typedef rocblas_fill rocsolver_fill;
typedef rocblas_diagonal rocsolver_diagonal;
typedef rocblas_side rocsolver_side;
typedef rocblas_layer_mode rocsolver_layer_mode;

#ifdef __cplusplus
extern "C" {
#endif

#include "rocsolver-declarations.h"

#ifdef __cplusplus
}
#endif

#endif
