//! Declaring a C enum once, for the functions that take it and for its header.

use std::ffi::CStr;

/// A declaration, as the headers need it.
pub struct Enumeration {
    pub name: &'static str,
    pub comment: &'static [&'static str],
    pub constants: &'static [Constant],
}

/// One value of an [`Enumeration`].
pub struct Constant {
    pub name: &'static CStr,
    pub number: i32,
    /// It may be empty.
    pub meaning: &'static CStr,
}

impl Enumeration {
    pub fn constant(&self, number: i32) -> Option<&'static Constant> {
        self.constants.iter().find(|constant| constant.number == number)
    }
}

impl Constant {
    /// Both texts end in their terminators.
    pub const fn new(name: &'static str, number: i32, meaning: &'static str) -> Self {
        match (CStr::from_bytes_with_nul(name.as_bytes()), CStr::from_bytes_with_nul(meaning.as_bytes())) {
            (Ok(name), Ok(meaning)) => Self { name, number, meaning },
            _ => panic!("a text lacks its terminator"),
        }
    }
}

/// Declares C enums, and lists them in a constant. Each becomes a type that holds any `int`, since C may pass any.
///
/// The constants are named like the enum, unless another prefix follows `with`. An enum that is `for` a Rust type
/// gives that type's value after each number that has one, and converts both ways.
macro_rules! enumerations {
    (
        const $list:ident;
        $(
            $(#[doc = $comment:literal])+
            enum $type:ident = $name:literal $(with $prefix:literal)? $(for $rust:ident)? {$($constants:tt)*}
        )*
    ) => {
        $(
            enumerations!(@type $type $name [$($comment)+] [$($prefix)? concat!($name, "_")] {$($constants)*});
            enumerations!(@conversions $type [$($rust)?] {$($constants)*});
        )*
        pub const $list: &[$crate::door::Enumeration] = &[$($type::DECLARATION),*];
    };

    (@type $type:ident $name:literal $comment:tt [$prefix:literal concat $($default:tt)*] $constants:tt) => {
        enumerations!(@type $type $name $comment [$prefix] $constants);
    };
    (
        @type $type:ident $name:literal [$($comment:literal)+] [$prefix:expr]
        {$($constant:ident = $number:literal $($meaning:literal)? $(=> $value:ident)?),* $(,)?}
    ) => {
        $(#[doc = $comment])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(transparent)]
        pub struct $type(pub i32);

        #[allow(dead_code, non_upper_case_globals, reason = "C has them all, by these names")]
        impl $type {
            $(enumerations!(@constant $constant $number);)*

            pub const DECLARATION: $crate::door::Enumeration = $crate::door::Enumeration {
                name: $name,
                comment: &[$($comment),+],
                constants: &[$($crate::door::Constant::new(
                    concat!($prefix, stringify!($constant), "\0"), $number, concat!($($meaning,)? "\0")
                )),*],
            };
        }

        impl $crate::door::CType for $type {
            fn spelling(_: &$crate::door::Variant) -> String {
                $name.into()
            }
        }
    };

    // The status of this name is a keyword in Rust, and is never returned.
    (@constant continue $number:literal) => {};
    (@constant $constant:ident $number:literal) => { pub const $constant: Self = Self($number); };

    (@conversions $type:ident [] $constants:tt) => {};
    (@conversions $type:ident [$rust:ident] {$($constant:ident = $number:literal $(=> $value:ident)?),* $(,)?}) => {
        impl $type {
            #[inline]
            pub fn choice(self) -> hip_common::raw::Choice<$rust> {
                match self.0 {
                    $($($number => $rust::$value.into(),)?)*
                    other => hip_common::raw::Choice::Invalid(other),
                }
            }
        }

        impl From<$rust> for $type {
            fn from(value: $rust) -> Self {
                match value {
                    $($($rust::$value => Self($number),)?)*
                }
            }
        }
    };
}
