// Checks of the C ABI that run on any device. Each argument runs the checks whose names end with it.
#include <string>

#include "copies.h"
#include "handles.h"
#include "level1.h"
#include "level3.h"
#include "observed.h"
#include "solver.h"
#include "sparse.h"
#include "wide.h"

struct Check {
    std::string name;
    void (*run)();
};

#define CHECK(name, ...) Check{name, [] { __VA_ARGS__; }}

// A routine's forms, and then those of its _64 twin.
#define TWINS(name, function, ...) CHECK(name, __VA_ARGS__(FORMS_OF(function)), __VA_ARGS__(FORMS_64_OF(function)))

#define REAL_CHECKS(letter, T)                                  \
    TWINS("rotm/" #letter, rocblas_##letter##rotm, rotm<T>),    \
    TWINS("rotmg/" #letter, rocblas_##letter##rotmg, rotmg<T>)

// rocSPARSE has complex types of its own.
#define FIELD_CHECKS(letter, T, SparseT)                                                                          \
    TWINS("axpy/" #letter, rocblas_##letter##axpy, axpy<T>),                                                      \
    TWINS("gemm/" #letter, rocblas_##letter##gemm, gemm<T>),                                                      \
    TWINS("syrk/" #letter, rocblas_##letter##syrk, rank_update<T, T>),                                            \
    TWINS("trsm/" #letter, rocblas_##letter##trsm, trsm<T>),                                                      \
    CHECK("potrf/" #letter, potrf<T, rocblas_int>(FORMS_OF(rocsolver_##letter##potrf)),                           \
          potrf<T, int64_t>(FORMS_64_OF(rocsolver_##letter##potrf))),                                             \
    TWINS("potrs/" #letter, rocsolver_##letter##potrs, potrs<T>),                                                 \
    CHECK("posv/" #letter, posv<T>(FORMS_OF(rocsolver_##letter##posv))),                                          \
    CHECK("potri/" #letter, potri<T>(FORMS_OF(rocsolver_##letter##potri))),                                       \
    CHECK("gtsv/" #letter, gtsv<SparseT>(rocsparse_##letter##gtsv_interleaved_batch_buffer_size,                  \
                                         rocsparse_##letter##gtsv_interleaved_batch)),                            \
    CHECK("bsrsm/" #letter, bsrsm<SparseT>(rocsparse_##letter##bsrsm_buffer_size,                                 \
                                           rocsparse_##letter##bsrsm_analysis, rocsparse_##letter##bsrsm_solve))

static const Check CHECKS[] = {
    {"blas handles/any", blas_handles},
    {"sparse objects/any", sparse_objects},
    {"names and versions/any", names_and_versions},
    {"copies/any", copies},
    {"wide sizes/any", wide_sizes_are_not_cut},
    {"wide distances/s", wide_distances_are_followed},
    {"workspace/d", size_query_and_workspace},
    {"zero pivot/d", conversion_and_zero_pivot},
    TWINS("axpy/h", rocblas_haxpy, axpy<rocblas_half>),
    REAL_CHECKS(s, float),
    REAL_CHECKS(d, double),
    FIELD_CHECKS(s, float, float),
    FIELD_CHECKS(d, double, double),
    FIELD_CHECKS(c, rocblas_float_complex, rocsparse_float_complex),
    FIELD_CHECKS(z, rocblas_double_complex, rocsparse_double_complex),
    TWINS("herk/c", rocblas_cherk, rank_update<rocblas_float_complex, float>),
    TWINS("herk/z", rocblas_zherk, rank_update<rocblas_double_complex, double>),
    {"observed/blas", observed::blas},
    {"observed/solver", observed::solver},
    {"observed/sparse", observed::sparse},
    {"observed/numerics", observed::numerics},
    {"observed/threads", observed::threads},
    {"observed/fixed workspace", observed::fixed_workspace},
};

int main(int count, char** arguments) {
    for (const std::string& ending : std::vector<std::string>(arguments + 1, arguments + count)) {
        bool found = false;
        for (const auto& [name, run] : CHECKS) {
            if (name.size() < ending.size() || name.substr(name.size() - ending.size()) != ending) continue;
            std::puts(name.c_str());
            std::fflush(stdout);
            device::allow_default_stream(false);
            run();
            found = true;
        }
        EXPECT(found);
    }
}
