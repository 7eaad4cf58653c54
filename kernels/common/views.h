// Operands as kernels see them: the twins of the types in hip-common's `raw` module.
#pragma once
#include "common/scalar.h"

enum class Form : i32 { PLAIN, STRIDED, POINTERS };
enum class Order : i32 { COLUMN_MAJOR, ROW_MAJOR };

// Where the members of a batch begin.
template <class T> struct Origin {
    void* address;
    i64 stride, offset;
    Form form;

    DEVICE T* member(i64 index) const {
        T* first = form == Form::POINTERS ? static_cast<T* const*>(address)[index]
                                          : static_cast<T*>(address) + index * stride;
        return in_global_memory(first + offset);
    }
};

template <class T> struct Vector {
    T* first;
    i64 increment;

    DEVICE T& operator[](i64 index) const { return first[index * increment]; }
};

template <class T> struct Vectors {
    Origin<T> origin;
    i64 increment;

    // As in BLAS, a negative increment starts from the far end.
    DEVICE Vector<T> member(i64 index, i64 length) const {
        return {origin.member(index) + (increment < 0 ? (1 - length) * increment : 0), increment};
    }
};

// The order is a constant, so that steps along a column (or row) fold into the instructions that use them.
template <class T, Order ORDER = Order::COLUMN_MAJOR> struct Matrix {
    T* first;
    i64 ld;

    DEVICE T& operator()(i64 row, i64 column) const {
        return ORDER == Order::COLUMN_MAJOR ? first[row + column * ld] : first[row * ld + column];
    }
    DEVICE Matrix from(i64 row, i64 column) const { return {&(*this)(row, column), ld}; }
};

template <class T> struct Matrices {
    Origin<T> origin;
    i64 ld;
    Order order;

    // The host specialises the kernel on `order`, and passes the same value as ORDER.
    template <Order ORDER> DEVICE Matrix<T, ORDER> member(i64 index) const { return {origin.member(index), ld}; }
};

// A scalar argument. One in device memory is read by the kernel, so that the host need not wait for it.
template <class T> struct Coefficient {
    Complex<double> value;
    const T* on_device;

    DEVICE T get() const {
        if (on_device) return *on_device;
        if constexpr (IS_COMPLEX<T>) return T(value);
        else return T(value.re);
    }
};
