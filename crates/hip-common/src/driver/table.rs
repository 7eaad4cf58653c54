//! Declaring a table of functions once, with each vendor's names for them.

use std::ffi::c_void;

/// One function of a table, with the name that errors show.
#[derive(Clone, Copy)]
pub struct Entry<Function> {
    pub name: &'static str,
    pub function: Function,
}

/// Finds a function by name, or says why it cannot.
pub type Lookup<'a> = &'a dyn Fn(&'static str) -> Result<*const c_void, String>;

/// Declares a struct of [`Entry`]s. The first name of each is HIP's, and is checked against its declaration; the
/// second is CUDA's. A table that only one vendor has gives `_` for the other. A name in brackets has no declaration.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident { $($field:ident: $hip:tt / $cuda:tt fn($($parameter:ty),*) -> $result:ty;)* }) => {
        $(#[$doc])*
        pub struct $table {
            $(pub $field: $crate::driver::table::Entry<unsafe extern "C" fn($($parameter),*) -> $result>,)*
        }

        $(table!(@check $hip unsafe extern "C" fn($($parameter),*) -> $result);)*

        impl $table {
            /// # Safety
            /// `lookup` must give the vendor's functions, and they must never be unloaded.
            pub unsafe fn load(vendor: $crate::Vendor, lookup: $crate::driver::table::Lookup) -> Result<Self, String> {
                Ok(Self {$($field: {
                    type Signature = unsafe extern "C" fn($($parameter),*) -> $result;
                    let name = if vendor == $crate::Vendor::Amd { table!(@name $hip) } else { stringify!($cuda) };
                    // SAFETY: the function of this name has this signature.
                    let function = unsafe { std::mem::transmute::<*const std::ffi::c_void, Signature>(lookup(name)?) };
                    $crate::driver::table::Entry { name, function }
                },)*})
            }
        }
    };
    (@name [$name:ident]) => { stringify!($name) };
    (@name $name:tt) => { stringify!($name) };
    (@check $hip:ident $signature:ty) => { const _: $signature = $crate::driver::hip::$hip; };
    (@check $undeclared:tt $signature:ty) => {};
}

pub(super) use table;
