//! The HIP runtime and the CUDA driver.
//!
//! Statuses are integers, and the two that matter (success, out of memory) have the same numbers in both.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr;

use super::hip::{
    hipDeviceProp_tR0600, hipError_t as Status, hipEvent_t as Event, hipFunction_t as Function, hipModule_t as Module,
    hipStream_t as Stream,
};
use super::table::{Lookup, table};
use crate::{Error, Vendor};

type Memory = *mut c_void;
pub type CudaContext = *mut c_void;

/// `CUDA_MEMCPY2D`
#[repr(C)]
pub struct CudaCopy2d {
    pub from: CudaCopyEnd,
    pub to: CudaCopyEnd,
    pub width_bytes: usize,
    pub height: usize,
}

/// The fields that `CUDA_MEMCPY2D` has for each end.
#[derive(Default)]
#[repr(C)]
pub struct CudaCopyEnd {
    pub corner: [usize; 2],
    pub memory_type: c_uint,
    pub host: usize,
    pub device: u64,
    pub array: usize,
    pub pitch: usize,
}

table! {
    /// Enough to count the cards, which every release of a driver has.
    Census {
        init: hipInit / cuInit fn(c_uint) -> Status;
        device_count: hipGetDeviceCount / cuDeviceGetCount fn(*mut c_int) -> Status;
    }
}

table! {
    /// What both vendors have.
    Common {
        version: hipRuntimeGetVersion / cuDriverGetVersion fn(*mut c_int) -> Status;
        device_name: hipDeviceGetName / cuDeviceGetName fn(*mut c_char, c_int, c_int) -> Status;
        device_attribute: hipDeviceGetAttribute / cuDeviceGetAttribute fn(*mut c_int, c_uint, c_int) -> Status;
        device_synchronize: hipDeviceSynchronize / cuCtxSynchronize fn() -> Status;
        allocate: hipMalloc / cuMemAlloc_v2 fn(*mut Memory, usize) -> Status;
        free: hipFree / cuMemFree_v2 fn(Memory) -> Status;
        copy_to_device: hipMemcpyHtoDAsync / cuMemcpyHtoDAsync_v2 fn(Memory, Memory, usize, Stream) -> Status;
        copy_to_host: hipMemcpyDtoHAsync / cuMemcpyDtoHAsync_v2 fn(Memory, Memory, usize, Stream) -> Status;
        copy_within_device: hipMemcpyDtoDAsync / cuMemcpyDtoDAsync_v2 fn(Memory, Memory, usize, Stream) -> Status;
        fill: hipMemsetD8Async / cuMemsetD8Async fn(Memory, u8, usize, Stream) -> Status;
        stream_create: hipStreamCreateWithFlags / cuStreamCreate fn(*mut Stream, c_uint) -> Status;
        stream_destroy: hipStreamDestroy / cuStreamDestroy_v2 fn(Stream) -> Status;
        stream_synchronize: hipStreamSynchronize / cuStreamSynchronize fn(Stream) -> Status;
        stream_wait: hipStreamWaitEvent / cuStreamWaitEvent fn(Stream, Event, c_uint) -> Status;
        stream_is_capturing: hipStreamIsCapturing / cuStreamIsCapturing fn(Stream, *mut c_uint) -> Status;
        swap_capture_mode: hipThreadExchangeStreamCaptureMode / cuThreadExchangeStreamCaptureMode
            fn(*mut c_uint) -> Status;
        event_create: hipEventCreateWithFlags / cuEventCreate fn(*mut Event, c_uint) -> Status;
        event_destroy: hipEventDestroy / cuEventDestroy_v2 fn(Event) -> Status;
        event_record: hipEventRecord / cuEventRecord fn(Event, Stream) -> Status;
        event_synchronize: hipEventSynchronize / cuEventSynchronize fn(Event) -> Status;
        event_milliseconds: hipEventElapsedTime / cuEventElapsedTime fn(*mut f32, Event, Event) -> Status;
        module_load: hipModuleLoadData / cuModuleLoadData fn(*mut Module, *const c_void) -> Status;
        module_unload: hipModuleUnload / cuModuleUnload fn(Module) -> Status;
        module_function: hipModuleGetFunction / cuModuleGetFunction fn(*mut Function, Module, *const c_char) -> Status;
        launch: hipModuleLaunchKernel / cuLaunchKernel fn(
            Function, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Stream, *mut *mut c_void, *mut *mut c_void
        ) -> Status;
    }
}

table! {
    /// HIP has a current device where CUDA has a current context.
    Hip {
        error_name: hipGetErrorName / _ fn(Status) -> *const c_char;
        get_device: hipGetDevice / _ fn(*mut c_int) -> Status;
        set_device: hipSetDevice / _ fn(c_int) -> Status;
        properties: hipGetDevicePropertiesR0600 / _ fn(*mut hipDeviceProp_tR0600, c_int) -> Status;
        copy_2d: hipMemcpy2DAsync / _ fn(Memory, usize, *const c_void, usize, usize, usize, c_uint, Stream) -> Status;
    }
}

table! {
    /// CUDA's contexts, its per-kernel limits on shared memory, and its memory pools.
    ///
    /// HIP has pools too, but some of its releases lose data in them or never reuse what is freed.
    Cuda {
        allocate_in_order: _ / cuMemAllocAsync fn(*mut Memory, usize, Stream) -> Status;
        free_in_order: _ / cuMemFreeAsync fn(Memory, Stream) -> Status;
        copy_2d: _ / cuMemcpy2DAsync_v2 fn(*const CudaCopy2d, Stream) -> Status;
        error_name: _ / cuGetErrorName fn(Status, *mut *const c_char) -> Status;
        device: _ / cuDeviceGet fn(*mut c_int, c_int) -> Status;
        retain_primary: _ / cuDevicePrimaryCtxRetain fn(*mut CudaContext, c_int) -> Status;
        get_context: _ / cuCtxGetCurrent fn(*mut CudaContext) -> Status;
        set_context: _ / cuCtxSetCurrent fn(CudaContext) -> Status;
        context_id: _ / cuCtxGetId fn(CudaContext, *mut u64) -> Status;
        context_device: _ / cuCtxGetDevice fn(*mut c_int) -> Status;
        get_function_attribute: _ / cuFuncGetAttribute fn(*mut c_int, c_uint, Function) -> Status;
        set_function_attribute: _ / cuFuncSetAttribute fn(Function, c_uint, c_int) -> Status;
    }
}

/// The functions that one vendor alone has.
pub enum Own {
    Hip(Hip),
    Cuda(Cuda),
}

pub struct Runtime {
    pub common: Common,
    pub own: Own,
}

/// Calls an entry of a runtime's tables, and turns its status into a `Result`.
macro_rules! checked {
    ($runtime:expr, $($entry:ident).+($($argument:expr),* $(,)?)) => {
        $runtime.check($($entry).+.name, ($($entry).+.function)($($argument),*))
    };
}

pub(crate) use checked;

impl Runtime {
    /// # Safety
    /// `lookup` must give the vendor's functions, and they must never be unloaded.
    pub unsafe fn load(vendor: Vendor, lookup: Lookup) -> Result<Self, String> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            let own = match vendor {
                Vendor::Amd => Own::Hip(Hip::load(vendor, lookup)?),
                Vendor::Nvidia => Own::Cuda(Cuda::load(vendor, lookup)?),
            };
            Ok(Self { common: Common::load(vendor, lookup)?, own })
        }
    }

    #[inline]
    pub fn check(&self, function: &'static str, status: Status) -> crate::Result<()> {
        if status == super::hip::hipSuccess { Ok(()) } else { Err(self.error(function, status)) }
    }

    #[cold]
    fn error(&self, function: &'static str, status: Status) -> Error {
        let mut name = ptr::null();
        // SAFETY: both give a static string, or for an unknown status perhaps null.
        let name = unsafe {
            match &self.own {
                Own::Hip(hip) => name = (hip.error_name.function)(status),
                Own::Cuda(cuda) => _ = (cuda.error_name.function)(status, &mut name),
            }
            super::text(name)
        };
        Error::Driver { function, name, status }
    }
}

/// A function of the HIP runtime that the program is linked to.
#[cfg(feature = "hip-runtime-sys")]
pub fn linked(name: &'static str) -> Result<*const c_void, String> {
    macro_rules! linked {
        ($($function:ident)*) => {
            match name {
                $(stringify!($function) => Ok(hip_runtime_sys::$function as *const c_void),)*
                // That crate's declaration is older than ROCm 6, whose properties are laid out differently.
                "hipGetDevicePropertiesR0600" => Ok(super::hip::hipGetDevicePropertiesR0600 as *const c_void),
                _ => Err(format!("{name} is not linked")),
            }
        };
    }
    linked! {
        hipInit hipRuntimeGetVersion hipGetDeviceCount hipDeviceGetName hipDeviceGetAttribute hipDeviceSynchronize
        hipMalloc hipFree hipMemcpyHtoDAsync hipMemcpyDtoHAsync hipMemcpyDtoDAsync hipMemsetD8Async
        hipStreamCreateWithFlags hipStreamDestroy hipStreamSynchronize hipStreamWaitEvent hipEventCreateWithFlags
        hipEventDestroy hipEventRecord hipEventSynchronize hipEventElapsedTime hipModuleLoadData hipModuleUnload
        hipModuleGetFunction hipModuleLaunchKernel hipGetErrorName hipGetDevice hipSetDevice
        hipMemcpy2DAsync hipStreamIsCapturing hipThreadExchangeStreamCaptureMode
    }
}
