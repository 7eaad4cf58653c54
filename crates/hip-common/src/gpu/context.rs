//! A card's address space, and the kernels loaded in it.

use std::ffi::{CString, c_int};
use std::sync::Arc;
use std::{fmt, ptr};

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::{Card, Variant, cache};
use crate::driver::hip::{hipFunction_t, hipModule_t, hipStreamCaptureModeRelaxed};
use crate::driver::runtime::{CudaContext, Own, Runtime, checked};
use crate::error::log_failure;
use crate::raw::Address;
use crate::{Device, Result};

/// `CUfunction_attribute`
mod cuda_attribute {
    pub const SHARED_SIZE_BYTES: u32 = 1;
    pub const MAX_DYNAMIC_SHARED_SIZE_BYTES: u32 = 8;
    pub const PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;
}

pub struct Context {
    pub(super) card: &'static Card,
    raw: Address,
    pub(super) number: u64,
    functions: RwLock<FxHashMap<Variant, Address>>,
    /// A lock for each variant, so that threads compile different ones together and the same one once.
    loading: Mutex<FxHashMap<Variant, Arc<Mutex<()>>>>,
}

/// Keeps a context current on this thread, and then puts back what the caller had.
pub(super) struct Current {
    pub runtime: &'static Runtime,
    previous: Option<Previous>,
}

enum Previous {
    Device(c_int),
    Context(CudaContext),
}

impl Context {
    pub(super) fn new(card: &'static Card, raw: CudaContext, number: u64) -> Self {
        Self { card, raw: Address::of(raw), number, functions: RwLock::default(), loading: Mutex::default() }
    }

    pub(super) fn device(&self) -> Device {
        Device(Some(self.card))
    }

    #[inline]
    pub(super) fn enter(&self) -> Result<Current> {
        let runtime = &self.card.tools.runtime;
        let (mut device, mut context, mut previous) = (0, ptr::null_mut(), None);
        // SAFETY: the outputs are an integer and a pointer, and the context is alive.
        unsafe {
            match &runtime.own {
                Own::Hip(hip) => {
                    checked!(runtime, hip.get_device(&mut device))?;
                    if device != self.card.id {
                        checked!(runtime, hip.set_device(self.card.id))?;
                        previous = Some(Previous::Device(device));
                    }
                }
                Own::Cuda(cuda) => {
                    checked!(runtime, cuda.get_context(&mut context))?;
                    if context != self.raw.void() {
                        checked!(runtime, cuda.set_context(self.raw.void()))?;
                        previous = Some(Previous::Context(context));
                    }
                }
            }
        }
        Ok(Current { runtime, previous })
    }

    /// Runs set-up that is no part of any graph, and that a driver would otherwise refuse while one is being captured.
    pub(super) fn beside_capture(&self, set_up: impl FnOnce() -> Result<()>) -> Result<()> {
        let (runtime, mut mode) = (&self.card.tools.runtime, hipStreamCaptureModeRelaxed);
        let _current = self.enter()?;
        // SAFETY: the mode is an integer, with the same values in CUDA, and the second swap restores the thread's.
        let mut swap = || unsafe { checked!(runtime, runtime.common.swap_capture_mode(&mut mode)) };
        swap()?;
        let result = set_up();
        log_failure("restore the thread's capture mode", swap());
        result
    }

    /// The kernel, compiled and loaded on first use.
    #[inline]
    pub(super) fn function(&self, variant: &Variant) -> Result<hipFunction_t> {
        self.loaded(variant).map_or_else(|| self.load(variant), Ok)
    }

    pub(super) fn loaded(&self, variant: &Variant) -> Option<hipFunction_t> {
        self.functions.read().get(variant).map(|function| function.pointer())
    }

    #[cold]
    fn load(&self, variant: &Variant) -> Result<hipFunction_t> {
        let turn = Arc::clone(self.loading.lock().entry(variant.clone()).or_default());
        let _turn = turn.lock();
        if let Some(function) = self.loaded(variant) {
            return Ok(function);
        }
        let code = cache::code(self.card, variant)?;
        let current = self.enter()?;
        let (runtime, common, mut module) = (current.runtime, &current.runtime.common, ptr::null_mut());
        // SAFETY: the code is whole, and for this card.
        self.beside_capture(|| unsafe { checked!(runtime, common.module_load(&mut module, code.as_ptr().cast())) })?;
        let function = self.entry(&current, module, variant).inspect_err(|_| {
            // SAFETY: nothing has used the module.
            log_failure("unload a kernel", unsafe { checked!(runtime, common.module_unload(module)) });
        })?;
        self.functions.write().insert(variant.clone(), Address::of(function));
        // HIP may read the code as late as the first launch.
        if matches!(runtime.own, Own::Hip(_)) {
            code.leak();
        }
        Ok(function)
    }

    /// Finds a module's kernel, and lets it have all the shared memory there is.
    fn entry(&self, current: &Current, module: hipModule_t, variant: &Variant) -> Result<hipFunction_t> {
        use cuda_attribute::*;
        let (runtime, common, mut function) = (current.runtime, &current.runtime.common, ptr::null_mut());
        let name = CString::new(variant.entry_name()).expect("a kernel's name is an identifier");
        // SAFETY: the module is loaded in the current context, and the outputs are a pointer and an integer.
        unsafe {
            checked!(runtime, common.module_function(&mut function, module, name.as_ptr()))?;
            if let Own::Cuda(cuda) = &runtime.own {
                let mut fixed = 0;
                checked!(runtime, cuda.get_function_attribute(&mut fixed, SHARED_SIZE_BYTES, function))?;
                let dynamic = self.card.target.shared_bytes as c_int - fixed;
                checked!(runtime, cuda.set_function_attribute(function, MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic))?;
                if let Some(percent) = variant.shared_percent {
                    let attribute = PREFERRED_SHARED_MEMORY_CARVEOUT;
                    checked!(runtime, cuda.set_function_attribute(function, attribute, percent.into()))?;
                }
            }
        }
        Ok(function)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.device().fmt(out)
    }
}

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        let runtime = self.runtime;
        // SAFETY: this is what the thread had before.
        let restored = unsafe {
            match (&runtime.own, &self.previous) {
                (Own::Hip(hip), Some(Previous::Device(device))) => checked!(runtime, hip.set_device(*device)),
                (Own::Cuda(cuda), Some(Previous::Context(context))) => checked!(runtime, cuda.set_context(*context)),
                _ => Ok(()),
            }
        };
        log_failure("restore the thread's device", restored);
    }
}

/// Calls a function that both vendors have, with a context current.
macro_rules! within {
    ($context:expr, $entry:ident($($argument:expr),* $(,)?)) => {
        $context.enter().and_then(|current| {
            let common = &current.runtime.common;
            $crate::driver::runtime::checked!(current.runtime, common.$entry($($argument),*))
        })
    };
}

pub(super) use within;
