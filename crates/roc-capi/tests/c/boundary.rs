//! Causes reach the `log` facade, and a panic does not reach the caller.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Mutex;

use log::{Level, LevelFilter, Log, Metadata, Record};

unsafe extern "C" {
    fn rocblas_create_handle(handle: *mut *mut c_void) -> i32;
    fn rocsparse_create_handle(handle: *mut *mut c_void) -> i32;
}

const INVALID_POINTER: i32 = 3;
const INTERNAL_ERROR: i32 = 6;

/// Keeps the errors, and panics where a handle is being made.
struct Hostile(Mutex<Vec<String>>);

impl Log for Hostile {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "roc_capi"
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            assert_eq!(record.level(), Level::Error, "this panic is the test's");
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

#[test]
fn a_panic_becomes_a_status() {
    static LOGGER: Hostile = Hostile(Mutex::new(Vec::new()));
    log::set_logger(&LOGGER).unwrap();
    log::set_max_level(LevelFilter::Info);

    let mut handle = std::ptr::dangling_mut();
    // SAFETY: each output is null or a place for a handle.
    let statuses = unsafe { [rocsparse_create_handle(null_mut()), rocblas_create_handle(&mut handle)] };
    assert_eq!((statuses, handle), ([INVALID_POINTER, INTERNAL_ERROR], null_mut()));
    assert_eq!(
        *LOGGER.0.lock().unwrap(),
        ["rocsparse_create_handle: handle is a null pointer", "rocblas_create_handle: the library panicked"]
    );
}
