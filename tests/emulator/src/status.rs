//! Status codes, which HIP numbers as CUDA does.

use std::cell::Cell;
use std::ffi::{CStr, CString};

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    code: i32,
    cause: String,
}

thread_local! {
    static LAST_EXPLAINED: Cell<Option<(i32, &'static CStr)>> = const { Cell::new(None) };
}

macro_rules! failures {
    ($($name:ident = $code:literal,)*) => {
        impl Failure {
            $(pub const $name: Self = Self::with_code($code);)*
        }

        fn plain_name(code: i32) -> &'static str {
            match code {
                $($code => stringify!($name),)*
                _ => "UNKNOWN",
            }
        }
    };
}

failures! {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    INVALID_HANDLE = 400,
    NOT_FOUND = 500,
    LAUNCH_FAILED = 719,
    INJECTED = 999,
}

impl Failure {
    pub const fn with_code(code: i32) -> Self {
        Self { code, cause: String::new() }
    }

    pub fn because(mut self, cause: impl Into<String>) -> Self {
        self.cause = cause.into();
        self
    }
}

/// The code that a call returns. A failure's cause becomes part of its name, which is how it reaches a test's output.
pub fn code_of(call: impl FnOnce() -> Outcome) -> i32 {
    let Err(Failure { code, cause }) = crate::strict::as_driver(call) else { return 0 };
    let separator = if cause.is_empty() { "" } else { ": " };
    LAST_EXPLAINED.set(Some((code, leak(format!("{}{separator}{cause}", plain_name(code))))));
    code
}

pub fn name(code: i32) -> &'static CStr {
    match LAST_EXPLAINED.get() {
        Some((last, name)) if last == code => name,
        _ => leak(plain_name(code).into()),
    }
}

/// Drivers' names for errors last for ever.
fn leak(text: String) -> &'static CStr {
    Box::leak(CString::new(text).unwrap_or_default().into_boxed_c_str())
}
