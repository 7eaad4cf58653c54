//! Operands as calls and kernels see them: untyped and unchecked, so that they can hold whatever C passes.
//!
//! The `#[repr(C)]` types have twins in `kernels/common/views.h`. Distances count elements, not bytes.

mod checks;

use std::ffi::c_void;
use std::fmt;

pub use checks::{Choice, at_least, same, same_count};
use num_complex::Complex64;

use crate::{Backend, Error, Order, Precision, Result, Scalar};

/// A place in some device's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Address(pub usize);

impl Address {
    /// No place.
    pub const NULL: Self = Self(0);

    /// Where `pointer` points.
    #[inline]
    pub fn of<T>(pointer: *const T) -> Self {
        Self(pointer.expose_provenance())
    }

    /// Whether this is [`Self::NULL`].
    #[inline]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// The pointer, which the host can follow only if the device is the CPU.
    #[inline]
    pub fn pointer<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0)
    }

    /// The place `bytes` further on.
    #[inline]
    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    /// # Errors
    /// [`Error::NullPointer`], naming `argument`, if this is null.
    #[inline]
    pub fn require(self, argument: &'static str) -> Result<()> {
        if self.is_null() { Err(Error::NullPointer { argument }) } else { Ok(()) }
    }

    pub(crate) fn void(self) -> *mut c_void {
        self.pointer()
    }
}

/// As C++ streams print pointers.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_null() { out.write_str("0") } else { write!(out, "{:#x}", self.0) }
    }
}

/// The three ways to pass a batch. A call takes its name from the greatest form among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i32)]
pub enum Form {
    /// One member.
    Plain,
    /// Members a fixed distance apart.
    Strided,
    /// An array of pointers, itself in device memory.
    Pointers,
}

impl Form {
    /// What follows a routine's name in this form.
    pub const fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Strided => "_strided_batched",
            Self::Pointers => "_batched",
        }
    }
}

/// Where the members of a batch begin.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Origin {
    /// The first member, or the array of pointers.
    pub address: Address,
    /// From one member to the next, when strided.
    pub stride: i64,
    /// Added to every member's start.
    pub offset: i64,
    /// How `address` is to be read.
    pub form: Form,
}

impl Origin {
    /// One member at `address`.
    pub fn plain(address: Address) -> Self {
        Self { address, stride: 0, offset: 0, form: Form::Plain }
    }

    /// Members `stride` apart.
    pub fn strided(address: Address, stride: i64) -> Self {
        Self { address, stride, offset: 0, form: Form::Strided }
    }

    /// Members that the array at `address` points to.
    pub fn pointers(address: Address) -> Self {
        Self { address, stride: 0, offset: 0, form: Form::Pointers }
    }

    /// The start of a member, on the CPU.
    ///
    /// # Safety
    /// An array of pointers must be host memory with more than `index` entries.
    #[inline(always)]
    pub unsafe fn member<T>(&self, index: usize) -> *mut T {
        let first: *mut T = match self.form {
            // SAFETY: the caller vouches for the entry.
            Form::Pointers => unsafe { self.address.pointer::<Address>().add(index).read() }.pointer(),
            _ => self.address.pointer::<T>().wrapping_offset((index as isize).wrapping_mul(self.stride as isize)),
        };
        first.wrapping_offset(self.offset as isize)
    }
}

/// A batch of vectors, whose length and count the call knows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RawVectors {
    /// The lowest address of each vector.
    pub origin: Origin,
    /// From one element to the next. As in BLAS, a negative increment starts from the far end.
    pub increment: i64,
}

impl RawVectors {
    /// The same vectors of `length` elements, for code that takes the origin to be element 0 whatever the increment.
    #[inline]
    #[must_use]
    pub fn at_first_element(self, length: i64) -> Self {
        let offset = self.origin.offset.wrapping_add(1_i64.wrapping_sub(length).wrapping_mul(self.increment.min(0)));
        Self { origin: Origin { offset, ..self.origin }, ..self }
    }

    /// Element 0 of a member of `length` elements, on the CPU.
    ///
    /// # Safety
    /// As for [`Origin::member`].
    #[inline(always)]
    pub unsafe fn member<T>(&self, index: usize, length: usize) -> *mut T {
        // SAFETY: the caller's promise is the same.
        unsafe { self.at_first_element(length as i64).origin.member(index) }
    }
}

/// A batch of matrices, whose shape and count the call knows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RawMatrices {
    /// The top left element of each matrix.
    pub origin: Origin,
    /// From one column to the next, or one row when row-major.
    pub ld: i64,
    /// Always column-major from C.
    pub order: Order,
}

impl RawMatrices {
    /// Matrices as BLAS stores them.
    pub fn column_major(origin: Origin, ld: i64) -> Self {
        Self { origin, ld, order: Order::ColumnMajor }
    }

    /// The same memory with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        Self { order: self.order.transposed(), ..self }
    }

    /// The distances to the next row and to the next column.
    #[inline(always)]
    pub fn steps(&self) -> (i64, i64) {
        match self.order {
            Order::ColumnMajor => (1, self.ld),
            Order::RowMajor => (self.ld, 1),
        }
    }

    /// The submatrices whose top left element is at `row` and `column`.
    pub fn from(self, row: i64, column: i64) -> Self {
        let (down, across) = self.steps();
        Self { origin: Origin { offset: self.origin.offset + row * down + column * across, ..self.origin }, ..self }
    }

    /// # Errors
    /// [`Error::InvalidSize`], naming `argument`, if the leading dimension is too small for this shape.
    pub fn check_ld(&self, argument: &'static str, rows: i64, columns: i64) -> Result<()> {
        at_least(argument, self.ld, if self.order == Order::ColumnMajor { rows } else { columns })
    }
}

/// A scalar argument such as `alpha`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawCoefficient {
    /// Known to the host; every precision widens to this exactly.
    Value(Complex64),
    /// In device memory, in the call's precision.
    Device(Address),
    /// A null pointer.
    Null,
}

/// A [`RawCoefficient`] among a kernel's arguments.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct KernelCoefficient {
    value: Complex64,
    on_device: Address,
}

impl RawCoefficient {
    /// For a kernel. A null pointer, which a checked call never uses, gives zero.
    pub fn for_kernel(self) -> KernelCoefficient {
        match self {
            Self::Value(value) => KernelCoefficient { value, on_device: Address::NULL },
            Self::Device(on_device) => KernelCoefficient { value: Complex64::ZERO, on_device },
            Self::Null => KernelCoefficient { value: Complex64::ZERO, on_device: Address::NULL },
        }
    }

    /// The same scalar, on the host. Bringing one from device memory waits for the stream.
    ///
    /// # Safety
    /// A device address must hold a scalar of this precision, in the memory of `backend`.
    pub unsafe fn fetched(self, backend: &Backend, precision: Precision) -> Result<Self> {
        let Self::Device(address) = self else { return Ok(self) };
        crate::with_scalar!(precision, T => {
            let mut value = [T::default()];
            // SAFETY: the caller vouches for the address.
            unsafe { backend.read(&mut value, address) }?;
            Ok(Self::Value(value[0].widen()))
        })
    }

    /// The value, on the CPU. A null pointer gives zero.
    ///
    /// # Safety
    /// A device address must be host memory that holds a `T`.
    #[inline]
    pub unsafe fn get<T: Scalar>(self) -> T {
        match self {
            Self::Value(value) => T::narrow(value),
            // SAFETY: the caller vouches for the address.
            Self::Device(address) => unsafe { address.pointer::<T>().read() },
            Self::Null => T::zero(),
        }
    }
}
