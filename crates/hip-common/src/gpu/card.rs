//! One GPU: what it is, and its contexts.

use std::ffi::{c_char, c_int, c_uint};
use std::{mem, ptr};

use parking_lot::Mutex;

use super::Target;
use super::context::Context;
use super::installation::Tools;
use crate::driver::runtime::{CudaContext, Own, checked};
use crate::driver::{self, hip};
use crate::{Error, Result};

/// `CUdevice_attribute`
mod cuda_attribute {
    pub const WARP_SIZE: u32 = 10;
    pub const MULTIPROCESSOR_COUNT: u32 = 16;
    pub const COMPUTE_CAPABILITY_MAJOR: u32 = 75;
    pub const COMPUTE_CAPABILITY_MINOR: u32 = 76;
    pub const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: u32 = 97;
    pub const MEMORY_POOLS_SUPPORTED: u32 = 115;
}

pub struct Card {
    pub(super) tools: &'static Tools,
    pub ordinal: c_int,
    /// What the driver calls it.
    pub(super) id: c_int,
    pub name: String,
    pub target: Target,
    /// Whether it can allocate and free in a stream's order.
    pub(super) has_pools: bool,
    contexts: Mutex<Vec<&'static Context>>,
}

impl Card {
    pub(super) fn describe(tools: &'static Tools, ordinal: c_int) -> Result<Self> {
        let (runtime, common, mut id) = (&tools.runtime, &tools.runtime.common, ordinal);
        if let Own::Cuda(cuda) = &runtime.own {
            // SAFETY: the output is an integer.
            unsafe { checked!(runtime, cuda.device(&mut id, ordinal)) }?;
        }
        let attribute = |attribute: c_uint| -> Result<usize> {
            let mut value = 0;
            // SAFETY: the output is an integer.
            unsafe { checked!(runtime, common.device_attribute(&mut value, attribute, id)) }?;
            Ok(value as usize)
        };

        let (architecture, attributes) = match &runtime.own {
            Own::Hip(own) => {
                // SAFETY: the properties are plain data in the layout of this function's version.
                let architecture = unsafe {
                    let mut properties: hip::hipDeviceProp_tR0600 = mem::zeroed();
                    checked!(runtime, own.properties(&mut properties, id))?;
                    driver::text(properties.gcnArchName.as_ptr())
                };
                let attributes = [
                    hip::hipDeviceAttributeWarpSize,
                    hip::hipDeviceAttributeMaxSharedMemoryPerBlock,
                    hip::hipDeviceAttributeMultiprocessorCount,
                ];
                (architecture, attributes)
            }
            Own::Cuda(_) => {
                use cuda_attribute::*;
                let (major, minor) = (attribute(COMPUTE_CAPABILITY_MAJOR)?, attribute(COMPUTE_CAPABILITY_MINOR)?);
                let attributes = [WARP_SIZE, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, MULTIPROCESSOR_COUNT];
                (format!("sm_{major}{minor}"), attributes)
            }
        };
        let [wave, shared_bytes, multiprocessors] = attributes.map(attribute);
        let has_pools = matches!(runtime.own, Own::Cuda(_)) && attribute(cuda_attribute::MEMORY_POOLS_SUPPORTED)? != 0;
        let target = Target {
            wave: wave?,
            shared_bytes: shared_bytes?,
            multiprocessors: multiprocessors?,
            ..Target::typical(&architecture)
        };

        let mut name: [c_char; 256] = [0; 256];
        // SAFETY: the last character is left alone, so the name is terminated.
        let name = unsafe {
            checked!(runtime, common.device_name(name.as_mut_ptr(), name.len() as c_int - 1, id))?;
            driver::text(name.as_ptr())
        };
        Ok(Self { tools, ordinal, id, name, target, has_pools, contexts: Mutex::default() })
    }

    /// Refuses a card that no kernel can be compiled for.
    pub(crate) fn check_usable(&self) -> Result<()> {
        self.tools.compiler.accept(&self.target)
    }

    /// The context that the vendor's own runtime uses, so that its pointers are good in ours.
    pub(crate) fn primary_context(&'static self) -> Result<&'static Context> {
        let (runtime, mut raw) = (&self.tools.runtime, ptr::null_mut());
        if let Own::Cuda(cuda) = &runtime.own {
            // SAFETY: the output is a pointer. The context is never released, as the kernels loaded in it never are.
            unsafe { checked!(runtime, cuda.retain_primary(&mut raw, self.id)) }?;
        }
        self.context(raw)
    }

    /// The calling thread's context, on whichever of this vendor's cards; without one, this card's primary.
    pub(crate) fn current_context(&'static self) -> Result<&'static Context> {
        let (runtime, mut raw, mut id) = (&self.tools.runtime, ptr::null_mut(), 0);
        // SAFETY: the outputs are an integer and a pointer.
        unsafe {
            match &runtime.own {
                Own::Hip(hip) => checked!(runtime, hip.get_device(&mut id))?,
                Own::Cuda(cuda) => {
                    checked!(runtime, cuda.get_context(&mut raw))?;
                    if raw.is_null() {
                        return self.primary_context();
                    }
                    checked!(runtime, cuda.context_device(&mut id))?;
                }
            }
        }
        let card = self.tools.cards.get().into_iter().flatten().find(|card| card.id == id);
        card.ok_or_else(|| Error::unavailable("the current device", format!("the driver lists no card {id}")))?
            .context(raw)
    }

    fn context(&'static self, raw: CudaContext) -> Result<&'static Context> {
        self.check_usable()?;
        // A context's address comes back after a reset, without its kernels; its number does not.
        let (runtime, mut number) = (&self.tools.runtime, 0);
        if let Own::Cuda(cuda) = &runtime.own {
            // SAFETY: the driver has just given this context.
            unsafe { checked!(runtime, cuda.context_id(raw, &mut number)) }?;
        }
        let mut contexts = self.contexts.lock();
        if let Some(known) = contexts.iter().find(|context| context.number == number) {
            return Ok(known);
        }
        let context: &'static Context = Box::leak(Box::new(Context::new(self, raw, number)));
        contexts.push(context);
        Ok(context)
    }
}
