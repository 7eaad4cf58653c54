//! Finding, describing and choosing devices.

use std::ffi::c_char;

use super::write_text;
use crate::card::{CUDA_CONTEXT, HIP_DEVICE};
use crate::probe;
use crate::status::{self, Failure, Outcome};

/// The size of `hipDeviceProp_tR0600`, and the place of its `gcnArchName`, as the C compiler lays it out.
const PROPERTIES_BYTES: usize = 1472;
const ARCHITECTURE_OFFSET: usize = 1160;

/// A context's handle is this plus its card's ordinal.
const FIRST_CONTEXT: usize = 0xc0_0000;

fn card_of(context: usize) -> Outcome<i32> {
    context.checked_sub(FIRST_CONTEXT).and_then(|ordinal| ordinal.try_into().ok()).ok_or(Failure::INVALID_CONTEXT)
}

export! {
    call [Amd hipInit, Nvidia cuInit] (_flags: u32) |vendor| vendor.cards()?;
    call [Amd hipRuntimeGetVersion] (version: *mut i32) |_| *version = 60_342_134;
    call [Nvidia cuDriverGetVersion] (version: *mut i32) |_| *version = 13_000;
    call [Amd hipGetDeviceCount, Nvidia cuDeviceGetCount] (cards: *mut i32) |vendor| *cards = vendor.cards()?;
    call [Nvidia cuDeviceGet] (device: *mut i32, ordinal: i32) |vendor| *device = vendor.card(ordinal)?.ordinal;
    call [Amd hipDeviceGetName, Nvidia cuDeviceGetName] (name: *mut c_char, room: i32, device: i32) |vendor| {
        write_text(vendor.card(device)?.vendor.name(), name, room as usize)
    };
    call [Amd hipDeviceGetAttribute, Nvidia cuDeviceGetAttribute] (value: *mut i32, number: u32, device: i32) |vendor| {
        *value = vendor.card(device)?.attribute(number)?
    };
    call [Amd hipGetDevicePropertiesR0600] (properties: *mut c_char, device: i32) |vendor| {
        vendor.card(device)?;
        let architecture = if probe::current().unknown_architecture { c"gfx9999" } else { c"gfx942:sramecc+:xnack-" };
        properties.write_bytes(0, PROPERTIES_BYTES);
        write_text(architecture, properties.add(ARCHITECTURE_OFFSET), PROPERTIES_BYTES - ARCHITECTURE_OFFSET)
    };

    certain [Amd hipGetDevice, Nvidia cuCtxGetDevice] (device: *mut i32) |vendor| *device = vendor.current()?.ordinal;
    certain [Amd hipSetDevice] (device: i32) |vendor| HIP_DEVICE.set(vendor.card(device)?.ordinal);
    call [Nvidia cuDevicePrimaryCtxRetain] (context: *mut usize, device: i32) |vendor| {
        *context = FIRST_CONTEXT + vendor.card(device)?.ordinal as usize
    };
    certain [Nvidia cuDevicePrimaryCtxRelease_v2] (device: i32) |vendor| _ = vendor.card(device)?;
    call [Nvidia cuCtxGetId] (context: usize, id: *mut u64) |_| *id = card_of(context)? as u64 + 1;
    certain [Nvidia cuCtxGetCurrent] (context: *mut usize) |_| {
        *context = CUDA_CONTEXT.get().map_or(0, |ordinal| FIRST_CONTEXT + ordinal as usize)
    };
    certain [Nvidia cuCtxSetCurrent] (context: usize) |_| {
        CUDA_CONTEXT.set((context != 0).then(|| card_of(context)).transpose()?)
    };

    certain [Nvidia cuGetErrorName] (code: i32, name: *mut *const c_char) |_| *name = status::name(code).as_ptr();
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorName(code: i32) -> *const c_char {
    status::name(code).as_ptr()
}
