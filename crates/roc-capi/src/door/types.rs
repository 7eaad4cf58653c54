//! The types of parameters, and how C spells them.
//!
//! No pointer here can be made from Rust: each was passed by a caller, who vouches for it as AMD's libraries ask.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use hip_common::logging::Width;
use hip_common::raw::{Address, Form};
use hip_common::{Error, Precision, Result};

use super::Variant;

/// A type that crosses the boundary.
pub trait CType {
    /// Its name in the prototype of this variant.
    fn spelling(variant: &Variant) -> String;
}

/// A size, an increment or a leading dimension, as a body sees it. Its exports take 32 bits, or 64 in a twin.
pub type Int = i64;

/// The elements from one member of a batch to the next.
#[repr(transparent)]
pub struct Stride(pub i64);

/// A `hipStream_t`.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Stream(*mut c_void);

impl Stream {
    pub const DEFAULT: Self = Self(std::ptr::null_mut());

    pub fn raw(self) -> *mut c_void {
        self.0
    }
}

/// A place in host memory for a result.
#[repr(transparent)]
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<'a, T> Out<'a, T> {
    /// The place, unless it is null.
    pub fn require(self, argument: &'static str) -> Result<&'a mut MaybeUninit<T>> {
        self.0.ok_or(Error::NullPointer { argument })
    }

    pub fn set(self, argument: &'static str, value: T) -> Result<()> {
        self.require(argument)?.write(value);
        Ok(())
    }

    /// For a raw call that writes the result itself.
    pub fn address(self) -> Address {
        self.0.map_or(Address::NULL, |place| Address::of(place.as_mut_ptr()))
    }
}

/// Something that C holds by an opaque pointer.
pub trait Object {
    /// What follows the library's prefix in the name of that pointer.
    const NAME: &str;
}

/// A pointer whose meaning the raw call knows.
pub trait Operand {
    fn address(self) -> Address;
}

macro_rules! spellings {
    (|$variant:ident| $($(for<$T:ident: $bound:ident>)? type $type:ty = $spelling:expr;)*) => {$(
        impl$(<$T: $bound>)? CType for $type {
            fn spelling(#[allow(unused_variables)] $variant: &Variant) -> String {
                $spelling.into()
            }
        }
    )*};
}

macro_rules! pointers {
    (|$variant:ident| $($(#[$comment:meta])* $type:ident = $spelling:expr;)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $type(*mut c_void);

        impl Operand for $type {
            #[inline]
            fn address(self) -> Address {
                Address::of(self.0)
            }
        }

        spellings!(|$variant| type $type = $spelling;);
    )*};
}

spellings! {
    |variant|
    type () = "void";
    type bool = "bool";
    type u32 = "uint32_t";
    type i32 = variant.own_type("int");
    type i64 = "int64_t";
    type usize = "size_t";
    type Stride = "rocblas_stride";
    type Stream = "hipStream_t";
    type *const c_char = "const char*";
    for<T: CType> type Out<'_, T> = T::spelling(variant) + "*";
    for<T: Object> type Option<&T> = variant.own_type(T::NAME);
    for<T: Object> type Option<&mut T> = variant.own_type(T::NAME);
    for<T: Object> type Option<Box<T>> = variant.own_type(T::NAME);
}

pointers! {
    |variant|
    /// Vectors or matrices that are only read.
    Input = format!("const {}", variant.batch());
    /// Vectors or matrices that may be written.
    Output = variant.batch();
    /// A scalar that follows the pointer mode.
    Scalar = format!("const {}*", variant.scalar(variant.precision));
    /// A real [`Scalar`], also where the operands are complex.
    RealScalar = format!("const {}*", variant.scalar(variant.precision.real()));
    /// An integer for each member, as wide as the function's.
    Infos = if variant.width == Width::Wide { "int64_t*" } else { "rocblas_int*" };
    /// Row pointers or columns that are only read.
    Indices = "const rocsparse_int*";
    /// Row pointers, columns or a count that may be written.
    IndicesOut = "rocsparse_int*";
    /// Memory of any type that is only read.
    Bytes = "const void*";
    /// Memory of any type that may be written.
    BytesOut = "void*";
    /// Room for a text in host memory.
    TextOut = "char*";
}

impl Variant {
    /// The name of a type that each library has its own of.
    pub fn own_type(&self, name: &str) -> String {
        format!("{}_{name}", self.owner().prefix())
    }

    fn scalar(&self, precision: Precision) -> String {
        match precision {
            Precision::F16 => self.own_type("half"),
            Precision::F32 => "float".into(),
            Precision::F64 => "double".into(),
            Precision::C32 => self.own_type("float_complex"),
            Precision::C64 => self.own_type("double_complex"),
        }
    }

    fn batch(&self) -> String {
        self.scalar(self.precision) + if self.form == Form::Pointers { "* const*" } else { "*" }
    }
}
