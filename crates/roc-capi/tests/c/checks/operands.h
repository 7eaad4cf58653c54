// Operands in the program's own device memory, and running a call on them in every way that the device has.
#pragma once

#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>
#include <rocsparse/rocsparse.h>

#include <complex>
#include <type_traits>
#include <vector>

#include "check.h"
#include "device.h"

// Every value in these checks is a small multiple of a power of two, so that each precision holds it exactly.
using Number = std::complex<double>;
using Numbers = std::vector<Number>;

constexpr Number I{0, 1};

// What fills the places that a call must leave alone.
constexpr double GAP = -96;

template <class T>
constexpr bool is_complex = !std::is_arithmetic_v<T> && !std::is_same_v<T, rocblas_half>;

// A real type drops the imaginary part. Half precision has only zero and normal numbers here.
template <class T>
T narrow(Number number) {
    if constexpr (std::is_same_v<T, rocblas_half>) {
        int exponent;
        double fraction = std::frexp(std::abs(number.real()), &exponent);
        int magnitude = fraction == 0 ? 0 : ((exponent + 13) << 10) + int(fraction * 2048);
        return {uint16_t((number.real() < 0) << 15 | magnitude)};
    } else if constexpr (is_complex<T>) {
        return {decltype(T::x)(number.real()), decltype(T::y)(number.imag())};
    } else {
        return T(number.real());
    }
}

template <class T>
Number widen(T value) {
    if constexpr (std::is_same_v<T, rocblas_half>) {
        int exponent = value.data >> 10 & 31, sign = value.data >> 15 ? -1 : 1;
        return exponent == 0 ? 0 : sign * std::ldexp(1024 + (value.data & 1023), exponent - 25);
    } else if constexpr (is_complex<T>) {
        return {value.x, value.y};
    } else {
        return double(value);
    }
}

template <class T>
Number held_by(Number number) { return widen(narrow<T>(number)); }

// Device memory that `exercise` gives its first contents again before each run.
class Memory {
public:
    static inline std::vector<Memory*> all;

    explicit Memory(size_t bytes) : bytes(bytes), start(device::allocate(bytes)), first(device::allocate(bytes)) {
        all.push_back(this);
    }
    Memory(const Memory&) = delete;
    ~Memory() {
        all.pop_back();
        device::release(start, bytes);
        device::release(first, bytes);
    }

    void fill(const void* contents) {
        device::upload(start, contents, bytes);
        device::upload(first, contents, bytes);
    }
    void restore() { device::copy(start, first, bytes); }

    const size_t bytes;
    void* const start;

private:
    void* const first;
};

template <class T>
class Array {
public:
    Array(const Numbers& numbers) : memory(numbers.size() * sizeof(T)) {
        std::vector<T> values;
        for (Number number : numbers) values.push_back(narrow<T>(number));
        memory.fill(values.data());
    }
    Array(std::initializer_list<Number> numbers) : Array(Numbers(numbers)) {}

    operator T*() const { return static_cast<T*>(memory.start); }

    bool is(const Numbers& expected) const {
        std::vector<T> values(expected.size());
        EXPECT(values.size() * sizeof(T) == memory.bytes);
        device::download(values.data(), memory.start, memory.bytes);
        double tolerance = sizeof(T) < (is_complex<T> ? 16 : 8) ? 1e-5 : 1e-13;
        for (size_t at = 0; at < values.size(); ++at) {
            Number found = widen(values[at]), wanted = held_by<T>(expected[at]);
            if (std::abs(found - wanted) <= tolerance * (1 + std::abs(wanted))) continue;
            std::fprintf(stderr, "element %zu is (%g, %g), not (%g, %g)\n", at, found.real(), found.imag(),
                         wanted.real(), wanted.imag());
            return false;
        }
        return true;
    }

private:
    Memory memory;
};

enum Form { plain, pointers, strided };
constexpr Form FORMS[] = {plain, pointers, strided};
constexpr int COUNT = 3;

// A function from a member's number to its elements.
using Members = std::function<Numbers(int)>;

// COUNT members with gaps between them, which serve all three forms. The plain form has the first.
template <class T>
class Batch {
public:
    Batch(Members given) : stride(given(0).size() + 3), given(given), array(laid_out(plain, given)) {
        T* starts[COUNT];
        for (int member = 0; member < COUNT; ++member) starts[member] = array + member * stride;
        table.fill(starts);
    }

    operator T*() const { return array; }
    T* const* each() const { return static_cast<T**>(table.start); }

    // Whether the members of this form are as expected, and everything else is as it was.
    bool is(Form form, const Members& expected) const { return array.is(laid_out(form, expected)); }
    bool is_unchanged() const { return is(plain, given); }

    const rocblas_stride stride;

private:
    Numbers laid_out(Form form, const Members& members) const {
        Numbers numbers;
        for (int member = 0; member < COUNT; ++member) {
            for (Number number : (form == plain && member > 0 ? given : members)(member)) numbers.push_back(number);
            numbers.resize((member + 1) * stride, GAP);
        }
        return numbers;
    }

    Members given;
    Array<T> array;
    Memory table{COUNT * sizeof(T*)};
};

// A scalar argument, in the memory that the pointer mode wants.
template <class T>
class Scalar {
public:
    Scalar(Number number, bool on_device) : host(narrow<T>(number)), array{number}, on_device(on_device) {}
    operator const T*() const { return on_device ? static_cast<T*>(array) : &host; }

private:
    T host;
    Array<T> array;
    bool on_device;
};

inline hipStream_t own_stream() { return static_cast<hipStream_t>(device::stream()); }

struct Blas {
    explicit Blas(bool on_device = false) {
        OK(rocblas_create_handle(&handle));
        OK(rocblas_set_stream(handle, own_stream()));
        OK(rocblas_set_pointer_mode(handle, on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));
    }
    ~Blas() { OK(rocblas_destroy_handle(handle)); }
    operator rocblas_handle() const { return handle; }

    rocblas_handle handle;
};

struct Sparse {
    explicit Sparse(bool on_device = false) {
        OK(rocsparse_create_handle(&handle));
        OK(rocsparse_set_stream(handle, own_stream()));
        OK(rocsparse_set_pointer_mode(handle, on_device ? rocsparse_pointer_mode_device : rocsparse_pointer_mode_host));
        OK(rocsparse_create_mat_descr(&descr));
        OK(rocsparse_create_mat_info(&info));
    }
    ~Sparse() {
        OK(rocsparse_destroy_mat_info(info));
        OK(rocsparse_destroy_mat_descr(descr));
        OK(rocsparse_destroy_handle(handle));
    }
    operator rocsparse_handle() const { return handle; }

    rocsparse_handle handle;
    rocsparse_mat_descr descr;
    rocsparse_mat_info info;
};

// Runs a call from a graph, if there are graphs and it never waits, and then directly. So it is captured cold.
// The operands are restored behind a delay, so a call that left the stream's order would lose its results.
inline void exercise(const std::function<int()>& call, const std::function<void()>& verify, bool waits = false) {
    const std::function<void()> direct = [&] { OK(call()); };
    for (const auto& run : {waits ? nullptr : device::capture(direct), direct}) {
        if (!run) continue;
        device::delay();
        for (Memory* memory : Memory::all) memory->restore();
        run();
        verify();
    }
}

// The three forms of a routine, as arguments.
#define FORMS_OF(name) name, name##_batched, name##_strided_batched
#define FORMS_64_OF(name) name##_64, name##_batched_64, name##_strided_batched_64
