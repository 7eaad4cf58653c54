// Tridiagonal and block-sparse solves.
#pragma once

#include "operands.h"

template <class T, class Size, class Solve>
void gtsv(Size size, Solve solve) {
    // Two systems, with a gap after each row.
    auto rows = [](Number a, Number b, Number c, Number scale) {
        return Numbers{a, a * scale, GAP, b, b * scale, GAP, c, c * scale, GAP};
    };
    const Numbers below = rows(GAP, 1, 2, 2), diagonal = rows(4, 5, 6, 2), above = rows(2, 1, GAP, 2);
    Sparse handle;
    Array<T> dl(below), d(diagonal), du(above), x(rows(8, 14, 22, 6));
    for (int number = 0; number < 4; ++number) {
        auto algorithm = rocsparse_gtsv_interleaved_alg(number);
        size_t bytes = 0;
        OK(size(handle, algorithm, 3, dl, d, du, x, 2, 3, &bytes));
        Memory buffer(bytes);
        exercise([&] { return solve(handle, algorithm, 3, dl, d, du, x, 2, 3, buffer.start); },
                 [&] { EXPECT(x.is(rows(1, 2, 3, 3)) && dl.is(below) && d.is(diagonal) && du.is(above)); });
    }
}

// One combination of bsrsm's options, on a full 4 by 4 matrix in 2 by 2 blocks with 3 right sides.
struct Options {
    static constexpr int COMBINATIONS = 3 * 3 * 32;

    explicit Options(int number)
        : trans_a(rocsparse_operation(rocsparse_operation_none + number / 32 % 3)),
          trans_x(rocsparse_operation(rocsparse_operation_none + number / 96)),
          upper(number & 1), unit(number & 2), by_column(number & 4), from_one(number & 8), on_device(number & 16) {}

    template <class T>
    static Number stored(int row, int column) {
        return held_by<T>(row == column ? Number(2 + row, 1) : Number(row - 2 * column, row + 1) / 4.);
    }

    template <class T>
    Numbers blocks() const {
        Numbers values;
        for (int at = 0; at < 16; ++at) {
            int block = at / 4, row = at / 2 % 2, column = at % 2;
            if (by_column) std::swap(row, column);
            values.push_back(stored<T>(block / 2 * 2 + row, block % 2 * 2 + column));
        }
        return values;
    }

    // An entry of op(T), where T is the chosen triangle.
    template <class T>
    Number used(int row, int column) const {
        if (trans_a != rocsparse_operation_none) std::swap(row, column);
        if (row == column && unit) return 1;
        Number entry = (upper ? row <= column : row >= column) ? stored<T>(row, column) : 0;
        return trans_a == rocsparse_operation_conjugate_transpose ? std::conj(entry) : entry;
    }

    static constexpr int LD = 5;

    // How B or X is stored, given the entries of its op.
    Numbers dense(const std::function<Number(int, int)>& entry) const {
        Numbers values(4 * LD, GAP);
        for (int row = 0; row < 4; ++row) {
            for (int side = 0; side < 3; ++side) {
                Number value = entry(row, side);
                values[trans_x == rocsparse_operation_none ? row + side * LD : side + row * LD] =
                    trans_x == rocsparse_operation_conjugate_transpose ? std::conj(value) : value;
            }
        }
        return values;
    }

    rocsparse_operation trans_a, trans_x;
    bool upper, unit, by_column, from_one, on_device;
};

template <class T, class Size, class Analyse, class Solve>
void bsrsm(Size size, Analyse analyse, Solve solve) {
    // A step that shares no factor with the number of combinations still meets every value of each option.
    for (int number = 0; number < Options::COMBINATIONS; number += device::kind == device::Kind::cpu ? 1 : 7) {
        const Options options(number);
        const Number scale = held_by<T>(2. + 2. * I);
        auto unknown = [](int row, int side) { return held_by<T>(Number(row - side, 1)); };
        auto right_side = [&](int row, int side) {
            Number sum = 0;
            for (int column = 0; column < 4; ++column) sum += options.used<T>(row, column) * unknown(column, side);
            return sum / scale;
        };
        const double base = options.from_one;
        Array<rocsparse_int> offsets{base, 2 + base, 4 + base}, columns{base, 1 + base, base, 1 + base};
        Array<T> values(options.blocks<T>()), b(options.dense(right_side)), x(Numbers(4 * Options::LD, GAP));
        Scalar<T> alpha(scale, options.on_device);

        Sparse handle(options.on_device);
        OK(rocsparse_set_mat_fill_mode(handle.descr, rocsparse_fill_mode(options.upper)));
        OK(rocsparse_set_mat_diag_type(handle.descr, rocsparse_diag_type(options.unit)));
        OK(rocsparse_set_mat_index_base(handle.descr, rocsparse_index_base(options.from_one)));
        const auto order = rocsparse_direction(options.by_column);
        const auto policy = rocsparse_solve_policy_auto;
        size_t bytes = 0;
        OK(size(handle, order, options.trans_a, options.trans_x, 2, 3, 4, handle.descr, values, offsets, columns, 2,
                handle.info, &bytes));
        Memory buffer(bytes);
        OK(analyse(handle, order, options.trans_a, options.trans_x, 2, 3, 4, handle.descr, values, offsets, columns, 2,
                   handle.info, rocsparse_analysis_policy_force, policy, buffer.start));
        auto call = [&] {
            return solve(handle, order, options.trans_a, options.trans_x, 2, 3, 4, alpha, handle.descr, values, offsets,
                         columns, 2, handle.info, b, Options::LD, x, Options::LD, policy, buffer.start);
        };
        exercise(call, [&] { EXPECT(x.is(options.dense(unknown))); });
    }
}

// From a CSR matrix whose padded last block is singular, to the report of that.
inline void conversion_and_zero_pivot() {
    const auto order = rocsparse_direction_row;
    const auto as_is = rocsparse_operation_none;
    const auto policy = rocsparse_solve_policy_auto;
    for (bool on_device : {false, true}) {
        Sparse handle(on_device);
        const rocsparse_mat_descr descr = handle.descr;
        Array<rocsparse_int> offsets{0, 1, 3, 5}, columns{0, 0, 1, 0, 2}, device_result{GAP};
        Array<rocsparse_int> block_offsets(Numbers(3, GAP)), block_columns(Numbers(3, GAP));
        Array<double> values{2, 1, 4, 3, 5}, blocks(Numbers(12, GAP)), x{2, 5, 8, 0};
        Scalar<double> alpha(1, on_device);
        rocsparse_int host_result = 0, *result = on_device ? device_result : &host_result;
        auto result_is = [&](double wanted) { return on_device ? device_result.is({wanted}) : host_result == wanted; };

        OK(rocsparse_csr2bsr_nnz(handle, order, 3, 3, descr, offsets, columns, 2, descr, block_offsets, result));
        EXPECT(result_is(3) && block_offsets.is({0, 1, 3}));
        OK(rocsparse_dcsr2bsr(handle, order, 3, 3, descr, values, offsets, columns, 2, descr, blocks, block_offsets,
                              block_columns));
        EXPECT(block_columns.is({0, 0, 1}) && blocks.is({2, 0, 1, 4, 3, 0, 0, 0, 5, 0, 0, 0}));

        size_t bytes = 0;
        OK(rocsparse_dbsrsm_buffer_size(handle, order, as_is, as_is, 2, 1, 3, descr, blocks, block_offsets,
                                        block_columns, 2, handle.info, &bytes));
        Memory buffer(bytes);
        auto analyse = [&](const rocsparse_int* pattern) {
            return rocsparse_dbsrsm_analysis(handle, order, as_is, as_is, 2, 1, 3, descr, blocks, block_offsets,
                                             pattern, 2, handle.info, rocsparse_analysis_policy_force, policy,
                                             buffer.start);
        };
        auto solve = [&](rocsparse_mat_info info) {
            return rocsparse_dbsrsm_solve(handle, order, as_is, as_is, 2, 1, 3, alpha, descr, blocks, block_offsets,
                                          block_columns, 2, info, x, 4, x, 4, policy, buffer.start);
        };
        GIVES(rocsparse_status_not_initialized, solve(handle.info));
        GIVES(rocsparse_status_invalid_value, analyse(Array<rocsparse_int>{0, 1, 0}));
        OK(analyse(block_columns));

        Sparse copy;
        OK(rocsparse_copy_mat_info(copy.info, handle.info));
        OK(rocsparse_bsrsm_clear(handle, handle.info));
        OK(solve(copy.info));
        EXPECT(x.is({1, 1, 1, 0}));
        GIVES(rocsparse_status_zero_pivot, rocsparse_bsrsm_zero_pivot(handle, copy.info, result));
        EXPECT(result_is(1));
        OK(rocsparse_bsrsm_zero_pivot(handle, handle.info, result));
        EXPECT(result_is(-1));
    }
}
