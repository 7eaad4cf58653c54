/* roc-capi: the part of rocBLAS's interface that it implements. It needs no ROCm.
 *
 * Matrices are column-major, and operands are in device memory. A routine's letter is its precision: h half, s float,
 * d double, c and z their complex forms. A _batched routine takes arrays of pointers, themselves in device memory, and
 * a _strided_batched one members that lie a stride of elements apart. A _64 twin takes 64-bit integers. */
#ifndef ROCBLAS_H
#define ROCBLAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../roc-capi/stream.h"

typedef struct _rocblas_handle* rocblas_handle;

typedef int32_t rocblas_int;
typedef int64_t rocblas_stride;
typedef float rocblas_float;
typedef double rocblas_double;

/* The bits of an IEEE binary16 number. */
typedef struct rocblas_half {
    uint16_t data;
} rocblas_half;

/* The real part and then the imaginary, as in C's _Complex and C++'s std::complex. */
#ifdef ROCM_MATHLIBS_API_USE_HIP_COMPLEX
#include <hip/hip_complex.h>
typedef hipFloatComplex rocblas_float_complex;
typedef hipDoubleComplex rocblas_double_complex;
#else
typedef struct {
    float x, y;
} rocblas_float_complex;
typedef struct {
    double x, y;
} rocblas_double_complex;
#endif

#ifdef __cplusplus
extern "C" {
#endif

#include "rocblas-declarations.h"

#ifdef __cplusplus
}
#endif

#endif
