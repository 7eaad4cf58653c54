//! OpenBLAS, with the LAPACK that it includes.

use std::ffi::c_int;
use std::sync::LazyLock;

use anyhow::Result;
use hip_common::Precision;
use libloading::Library;

const NAMES: [&str; 3] = ["libopenblas.so.0", "libopenblas.dylib", "libopenblas.dll"];

pub struct OpenBlas(Library);

impl OpenBlas {
    pub fn get() -> Option<&'static Self> {
        static LIBRARY: LazyLock<Option<OpenBlas>> = LazyLock::new(|| {
            // SAFETY: a library of this name is OpenBLAS, whose initialisers only set up its threads.
            let found = NAMES.iter().find_map(|&name| unsafe { Library::new(name) }.ok());
            if found.is_none() {
                log::warn!("OpenBLAS is absent: it is not on the library path");
            }
            found.map(OpenBlas)
        });
        LIBRARY.as_ref()
    }

    /// A Fortran routine: `dpotrf_` for `F64` and `"potrf"`. Its integers have 32 bits.
    ///
    /// # Safety
    /// `F` must be that routine's type.
    pub unsafe fn routine<F: Copy>(&self, precision: Precision, name: &str) -> Result<F> {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        Ok(*unsafe { self.0.get::<F>(format!("{}{name}_", precision.letter()).as_str()) }?)
    }

    /// Sets how many threads one call uses: 1 inside a threaded loop.
    pub fn use_threads(&self, threads: usize) -> Result<()> {
        // SAFETY: that is the function's type, and it takes any count.
        unsafe { self.0.get::<unsafe extern "C" fn(c_int)>("openblas_set_num_threads")?(threads as c_int) };
        Ok(())
    }
}
