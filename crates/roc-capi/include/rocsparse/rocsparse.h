/* roc-capi: the part of rocSPARSE's interface that it implements. It needs no ROCm.
 *
 * Arrays and temporary buffers are in device memory. A routine's letter is its precision: s float, d double, c and z
 * their complex forms. The handle is not that of rocBLAS, and several enums have other numbers. */
#ifndef ROCSPARSE_H
#define ROCSPARSE_H

#include <stddef.h>
#include <stdint.h>

#include "../roc-capi/stream.h"

typedef struct _rocsparse_handle* rocsparse_handle;
typedef struct _rocsparse_mat_descr* rocsparse_mat_descr;
typedef struct _rocsparse_mat_info* rocsparse_mat_info;

typedef int32_t rocsparse_int;

/* The real part and then the imaginary, as in C's _Complex and C++'s std::complex. */
typedef struct {
    float x, y;
} rocsparse_float_complex;
typedef struct {
    double x, y;
} rocsparse_double_complex;

#ifdef __cplusplus
extern "C" {
#endif

#include "rocsparse-declarations.h"

#ifdef __cplusplus
}
#endif

#endif
