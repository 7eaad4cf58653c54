/* Solves three positive definite systems in one call, and reports the one that is not.
 *
 *   cc solve.c $(pkg-config --cflags --libs rocblas rocsolver) && ROC_RS_DEVICE=cpu ./a.out
 *   nvcc -x cu solve.c $(pkg-config --cflags --libs rocblas rocsolver) && ./a.out
 *   hipcc -x hip solve.c $(pkg-config --cflags --libs rocblas rocsolver) && ./a.out
 */
#include <stdio.h>
#include <stdlib.h>

#include <rocsolver/rocsolver.h>

/* Only the allocator differs from one device to another. */
#if defined(__NVCC__)
#define allocate(pointer, bytes) (cudaMalloc(pointer, bytes) == cudaSuccess)
#define release(pointer) (void)cudaFree(pointer)
#elif defined(__HIPCC__)
#include <hip/hip_runtime.h>
#define allocate(pointer, bytes) (hipMalloc(pointer, bytes) == hipSuccess)
#define release(pointer) (void)hipFree(pointer)
#else
#define allocate(pointer, bytes) ((*(pointer) = malloc(bytes)) != NULL)
#define release(pointer) free(pointer)
#endif

enum { N = 3, COUNT = 3 };

static void check(rocblas_status status) {
    if (status != rocblas_status_success) {
        fprintf(stderr, "%s; set ROC_RS_LOG=error to see why\n", rocblas_status_to_string(status));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    double a[COUNT][N * N] = {
        {4, 2, 2, 2, 10, 7, 2, 7, 21},
        {4, 2, 2, 2, 10, 7, 2, 7, 5},
        {8, 4, 4, 4, 20, 14, 4, 14, 42},
    };
    double b[COUNT][N] = {{14, 43, 79}, {14, 43, 79}, {14, 43, 79}};
    rocblas_int info[COUNT];

    double *device_a, *device_b;
    rocblas_int* device_info;
    if (!allocate(&device_a, sizeof a) || !allocate(&device_b, sizeof b) || !allocate(&device_info, sizeof info)) {
        check(rocblas_status_memory_error);
    }

    rocblas_handle handle;
    check(rocblas_create_handle(&handle));
    check(rocblas_set_vector(COUNT * N * N, sizeof(double), a, 1, device_a, 1));
    check(rocblas_set_vector(COUNT * N, sizeof(double), b, 1, device_b, 1));
    check(rocsolver_dposv_strided_batched(handle, rocblas_fill_lower, N, 1, device_a, N, N * N, device_b, N, N,
                                          device_info, COUNT));
    check(rocblas_get_vector(COUNT * N, sizeof(double), device_b, 1, b, 1));
    check(rocblas_get_vector(COUNT, sizeof(rocblas_int), device_info, 1, info, 1));
    check(rocblas_destroy_handle(handle));

    for (int system = 0; system < COUNT; ++system) {
        if (info[system] == 0) {
            printf("system %d: x = %g, %g, %g\n", system, b[system][0], b[system][1], b[system][2]);
        } else {
            printf("system %d: pivot %d is not positive\n", system, info[system]);
        }
    }
    release(device_a);
    release(device_b);
    release(device_info);
    return EXIT_SUCCESS;
}
