//! What the tests share: devices to run on, seeded data, operands in each form, and a precise reference.
//!
//! ```text
//! #[test]
//! fn doubles_each_member() {
//!     on_every_device(|handle| each_field!(T => {
//!         let members = Random::new(1).members::<T>(3, 10);
//!         for form in FORMS {
//!             let mut x = Operand::vectors(handle, form, 10, &members)?;
//!             double(handle, x.view_mut()?)?;
//!             for (result, given) in x.read()?.iter().zip(&members) {
//!                 let expected: Vec<Wide> = given.iter().map(|&x| wide(x) + wide(x)).collect();
//!                 assert_close(result, &expected, epsilon::<T>());
//!             }
//!         }
//!         Ok(())
//!     }));
//! }
//! ```

mod data;
mod devices;
pub mod emulator;
mod graph;
mod log;
mod operand;
mod reference;
mod refusal;

pub use data::{Random, nan, numbers};
pub use devices::{is_real_gpu, on_emulators, on_every_device, on_every_gpu, on_real_devices, on_real_gpus, skip};
pub use emulator::{Counts, counted, is_emulated};
pub use graph::Graph;
pub use hip_common::prelude::*;
pub use hip_common::raw::Form;
pub use log::{Log, redacted};
pub use operand::{FORMS, Operand};
pub use reference::{Dense, Quad, Wide, assert_close, assert_same_bits, epsilon, largest, magnitude, rounded, wide};
pub use refusal::assert_refused;

/// Evaluates a `Result<()>` with `T` as each of the listed types, up to the first error.
#[macro_export]
macro_rules! each_type {
    ([$($type:ty),*], $T:ident => $body:expr) => {
        $crate::Result::<()>::Ok(())$(.and_then(|()| {
            type $T = $type;
            println!("in {}", stringify!($type));
            $body
        }))*
    };
}

/// [`each_type!`] for `f32` and `f64`.
#[macro_export]
macro_rules! each_real {
    ($T:ident => $body:expr) => { $crate::each_type!([f32, f64], $T => $body) };
}

/// [`each_type!`] for the four precisions of LAPACK.
#[macro_export]
macro_rules! each_field {
    ($T:ident => $body:expr) => { $crate::each_type!([f32, f64, $crate::Complex32, $crate::Complex64], $T => $body) };
}

/// [`each_field!`], after `f16`.
#[macro_export]
macro_rules! each_scalar {
    ($T:ident => $body:expr) => {
        $crate::each_type!([$crate::f16, f32, f64, $crate::Complex32, $crate::Complex64], $T => $body)
    };
}
