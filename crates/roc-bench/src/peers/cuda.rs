//! cuBLAS, cuSOLVER and cuSPARSE, on our handle's context and stream.

use std::cell::OnceCell;
use std::ffi::c_void;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cudarc::cublas::sys as blas;
use cudarc::cusolver::sys as solver;
use cudarc::cusparse::sys as sparse;
use cudarc::driver::sys as driver;
use hip_common::{Device, Handle, Vendor};

/// The `result()` of any library's status, as an error of ours. cudarc's own are not all `std` errors.
pub fn succeeded(status: Result<(), impl std::fmt::Debug>) -> Result<()> {
    status.map_err(|status| anyhow::anyhow!("{status:?}"))
}

/// Calls the `S`, `D`, `C` or `Z` function of a cudarc `sys` module, and gives its status as an `anyhow::Result`.
///
/// Pointer types are inferred for each precision, so pass `address.pointer()`.
macro_rules! by_precision {
    ($precision:expr, $module:ident::{$s:ident, $d:ident, $c:ident, $z:ident} $arguments:tt) => {
        match $precision {
            hip_common::Precision::F32 => $crate::peers::succeeded($module::$s $arguments.result()),
            hip_common::Precision::F64 => $crate::peers::succeeded($module::$d $arguments.result()),
            hip_common::Precision::C32 => $crate::peers::succeeded($module::$c $arguments.result()),
            hip_common::Precision::C64 => $crate::peers::succeeded($module::$z $arguments.result()),
            hip_common::Precision::F16 => Err(anyhow::anyhow!("there is no such function in half precision")),
        }
    };
}
pub(crate) use by_precision;

/// The libraries' handles, each made when first asked for. They serve the thread that asked.
pub struct Cuda {
    stream: *mut c_void,
    blas: OnceCell<Option<blas::cublasHandle_t>>,
    solver: OnceCell<Option<solver::cusolverDnHandle_t>>,
    sparse: OnceCell<Option<sparse::cusparseHandle_t>>,
}

/// Defines the method that loads one library.
macro_rules! library {
    ($module:ident, $name:literal, $handle:ident, $create:ident, $set_stream:ident) => {
        #[doc = concat!($name, ", or `None` if it is absent.")]
        pub fn $module(&self) -> Option<$module::$handle> {
            // SAFETY: cudarc panics on an absent library, so that is asked first; the stream outlives `self`.
            let load = || unsafe {
                ensure!($module::is_culib_present(), "it is not on the library path");
                self.enter_context()?;
                let mut handle = null_mut();
                succeeded($module::$create(&mut handle).result())?;
                succeeded($module::$set_stream(handle, self.stream.cast()).result())?;
                Ok(handle)
            };
            *self.$module.get_or_init(|| load().inspect_err(|error| log::warn!("{} is absent: {error}", $name)).ok())
        }
    };
}

impl Cuda {
    pub fn serves(device: Device) -> bool {
        device.target().is_some_and(|target| target.vendor == Vendor::Nvidia)
    }

    /// The handle must be on a device that this [serves](Self::serves), and outlive the result.
    pub fn on(handle: &Handle) -> Self {
        Self { stream: handle.stream(), blas: OnceCell::new(), solver: OnceCell::new(), sparse: OnceCell::new() }
    }

    library!(blas, "cuBLAS", cublasHandle_t, cublasCreate_v2, cublasSetStream_v2);
    library!(solver, "cuSOLVER", cusolverDnHandle_t, cusolverDnCreate, cusolverDnSetStream);
    library!(sparse, "cuSPARSE", cusparseHandle_t, cusparseCreate, cusparseSetStream);

    /// The libraries use the thread's current context, which our own calls neither need nor leave set.
    fn enter_context(&self) -> Result<()> {
        let mut context = null_mut();
        // SAFETY: the stream is a live one of this driver's.
        unsafe {
            driver::cuStreamGetCtx(self.stream.cast(), &mut context).result()?;
            Ok(driver::cuCtxSetCurrent(context).result()?)
        }
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // SAFETY: each handle was made here, and is not used again.
        unsafe {
            self.blas.take().flatten().map(|handle| blas::cublasDestroy_v2(handle));
            self.solver.take().flatten().map(|handle| solver::cusolverDnDestroy(handle));
            self.sparse.take().flatten().map(|handle| sparse::cusparseDestroy(handle));
        }
    }
}
