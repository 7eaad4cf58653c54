//! The C functions of both vendors. Where they have the same shape, one body serves both names.
#![allow(non_snake_case, reason = "the names are the vendors'")]

use std::ffi::{CStr, c_char};

/// Exports a body that returns an `Outcome` under each name, with `vendor` set to that name's.
///
/// A `call` can be made to fail by a test. One that is `certain` cannot: it is part of giving something back, where
/// its caller could do nothing about a failure.
/// Bodies trust their pointers as a driver does.
macro_rules! export {
    ($($kind:ident [$($vendor:ident $name:ident),+] $parameters:tt |$which:pat_param| $body:expr;)*) => {
        $($(export!(@one $kind $vendor $name $parameters |$which| $body);)+)*
    };
    (
        @one $kind:ident $vendor:ident $name:ident
        ($($parameter:ident: $type:ty),* $(,)?) |$which:pat_param| $body:expr
    ) => {
        #[unsafe(no_mangle)]
        #[allow(unsafe_op_in_unsafe_fn)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> i32 {
            let $which = $crate::card::Vendor::$vendor;
            $crate::status::code_of(|| {
                export!(@admit $kind);
                $body;
                Ok(())
            })
        }
    };
    (@admit call) => { $crate::probe::admit()? };
    (@admit certain) => {};
}

mod compiler;
mod device;
mod work;

/// Copies a string to a buffer of `room` bytes, cutting it short if need be.
unsafe fn write_text(text: &CStr, buffer: *mut c_char, room: usize) {
    let Some(room) = room.checked_sub(1) else { return };
    let length = text.count_bytes().min(room);
    // SAFETY: the caller gave the size of the buffer.
    unsafe {
        buffer.copy_from(text.as_ptr(), length);
        buffer.add(length).write(0);
    }
}
