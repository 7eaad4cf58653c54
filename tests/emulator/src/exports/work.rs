//! Streams, events, memory and launches.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use crate::card::{Card, Vendor};
use crate::grid::Grid;
use crate::memory;
use crate::module::Module;
use crate::probe::count;
use crate::status::{Failure, Outcome};

const FUNCTION_STATIC_SHARED_BYTES: u32 = 1;
const FUNCTION_MOST_DYNAMIC_SHARED_BYTES: u32 = 8;

/// `hipMemcpyKind`
const COPY_TO_DEVICE: u32 = 1;
const COPY_TO_HOST: u32 = 2;

/// Live objects by handle. A handle is never used twice, so a stale one is always noticed.
struct Registry<T>(Mutex<BTreeMap<usize, T>>);

#[derive(Clone, Copy)]
struct Event {
    card: Card,
    recorded: Option<Instant>,
}

static STREAMS: Registry<Card> = Registry(Mutex::new(BTreeMap::new()));
static EVENTS: Registry<Event> = Registry(Mutex::new(BTreeMap::new()));

impl<T> Registry<T> {
    fn add(&self, object: T) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
        let handle = NEXT.fetch_add(0x10, Ordering::Relaxed);
        self.0.lock().insert(handle, object);
        count(|counts| counts.live += 1);
        handle
    }

    fn with<R>(&self, handle: usize, act: impl FnOnce(&mut T) -> R) -> Outcome<R> {
        self.0.lock().get_mut(&handle).map(act).ok_or(Failure::INVALID_HANDLE)
    }

    fn remove(&self, handle: usize) -> Outcome {
        self.0.lock().remove(&handle).ok_or(Failure::INVALID_HANDLE)?;
        count(|counts| counts.live -= 1);
        Ok(())
    }
}

/// The card of a stream, which must be the current one. The null stream is each card's default.
fn queue(vendor: Vendor, stream: usize) -> Outcome<Card> {
    let current = vendor.current()?;
    crate::strict::admit_stream(stream)?;
    if stream != 0 && STREAMS.with(stream, |card| *card)? != current {
        return Err(Failure::INVALID_HANDLE.because("the stream is not on the current device"));
    }
    Ok(current)
}

/// Memory that is in no stream's order has none.
fn allocate(vendor: Vendor, bytes: usize, stream: Option<usize>) -> Outcome<usize> {
    stream.map_or_else(|| vendor.current(), |stream| queue(vendor, stream))?;
    let address = memory::allocate(bytes)?;
    count(|counts| (counts.allocations, counts.live) = (counts.allocations + 1, counts.live + 1));
    Ok(address)
}

fn free(vendor: Vendor, address: usize, stream: Option<usize>) -> Outcome {
    stream.map_or_else(|| vendor.current(), |stream| queue(vendor, stream))?;
    memory::free(address)?;
    count(|counts| counts.live -= 1);
    Ok(())
}

/// Device memory for a copy or fill.
fn transfer(vendor: Vendor, address: usize, bytes: usize, stream: usize) -> Outcome<*mut u8> {
    queue(vendor, stream)?;
    count(|counts| counts.copies += 1);
    memory::checked(address, bytes)
}

/// One end of a copy with gaps, laid out as in `CUDA_MEMCPY2D`.
#[derive(Default)]
#[repr(C)]
struct End {
    corner: [usize; 2],
    memory_type: u32,
    host: usize,
    device: usize,
    array: usize,
    pitch: usize,
}

#[repr(C)]
struct Copy2d {
    from: End,
    to: End,
    bytes: usize,
    runs: usize,
}

impl End {
    const DEVICE_MEMORY: u32 = 2;

    fn new(address: usize, pitch: usize, on_device: bool) -> Self {
        let memory_type = if on_device { Self::DEVICE_MEMORY } else { 1 };
        Self { memory_type, host: address, device: address, pitch, ..Self::default() }
    }

    fn run(&self, index: usize, bytes: usize) -> Outcome<*mut u8> {
        match self.memory_type {
            _ if !(bytes..=i32::MAX as usize).contains(&self.pitch) => Err(Failure::INVALID_VALUE.because("bad pitch")),
            Self::DEVICE_MEMORY => memory::checked(self.device + index * self.pitch, bytes),
            _ => Ok((self.host + index * self.pitch) as *mut u8),
        }
    }
}

impl Copy2d {
    unsafe fn carry_out(&self, vendor: Vendor, stream: usize) -> Outcome {
        queue(vendor, stream)?;
        count(|counts| counts.copies += 1);
        for index in 0..self.runs {
            // SAFETY: a device's end has been checked, and the caller vouches for the host's.
            unsafe { self.to.run(index, self.bytes)?.copy_from(self.from.run(index, self.bytes)?, self.bytes) };
        }
        Ok(())
    }
}

fn wait() {
    count(|counts| counts.waits += 1);
}

export! {
    call [Amd hipStreamCreateWithFlags, Nvidia cuStreamCreate] (stream: *mut usize, _flags: u32) |vendor| {
        *stream = STREAMS.add(vendor.current()?)
    };
    certain [Amd hipStreamDestroy, Nvidia cuStreamDestroy_v2] (stream: usize) |_| STREAMS.remove(stream)?;
    call [Amd hipStreamSynchronize, Nvidia cuStreamSynchronize] (stream: usize) |vendor| {
        queue(vendor, stream).map(|_| wait())?
    };
    call [Amd hipDeviceSynchronize, Nvidia cuCtxSynchronize] () |vendor| vendor.current().map(|_| wait())?;
    call [Amd hipStreamWaitEvent, Nvidia cuStreamWaitEvent] (stream: usize, event: usize, _flags: u32) |vendor| {
        queue(vendor, stream).and(EVENTS.with(event, |_| ()))?
    };
    // Nothing is ever captured.
    call [Amd hipStreamIsCapturing, Nvidia cuStreamIsCapturing] (stream: usize, status: *mut u32) |vendor| {
        *status = queue(vendor, stream).map(|_| 0)?
    };
    certain [Amd hipThreadExchangeStreamCaptureMode, Nvidia cuThreadExchangeStreamCaptureMode] (mode: *mut u32) |_| {
        *mode = 0
    };

    call [Amd hipEventCreateWithFlags, Nvidia cuEventCreate] (event: *mut usize, _flags: u32) |vendor| {
        *event = EVENTS.add(Event { card: vendor.current()?, recorded: None })
    };
    certain [Amd hipEventDestroy, Nvidia cuEventDestroy_v2] (event: usize) |_| EVENTS.remove(event)?;
    call [Amd hipEventRecord, Nvidia cuEventRecord] (event: usize, stream: usize) |vendor| {
        if queue(vendor, stream)? != EVENTS.with(event, |event| event.card)? {
            return Err(Failure::INVALID_HANDLE.because("the event and the stream are on different devices"));
        }
        EVENTS.with(event, |event| event.recorded = Some(Instant::now()))?
    };
    call [Amd hipEventSynchronize, Nvidia cuEventSynchronize] (event: usize) |_| EVENTS.with(event, |_| wait())?;
    call [Amd hipEventElapsedTime, Nvidia cuEventElapsedTime] (millis: *mut f32, start: usize, end: usize) |_| {
        let time = |event| EVENTS.with(event, |event| event.recorded)?.ok_or(Failure::INVALID_HANDLE);
        *millis = (time(end)? - time(start)?).as_secs_f32() * 1e3
    };

    call [Amd hipMalloc, Nvidia cuMemAlloc_v2] (address: *mut usize, bytes: usize) |vendor| {
        *address = allocate(vendor, bytes, None)?
    };
    call [Nvidia cuMemAllocAsync] (address: *mut usize, bytes: usize, stream: usize) |vendor| {
        *address = allocate(vendor, bytes, Some(stream))?
    };
    certain [Amd hipFree, Nvidia cuMemFree_v2] (address: usize) |vendor| {
        free(vendor, address, None).map(|()| wait())?
    };
    certain [Nvidia cuMemFreeAsync] (address: usize, stream: usize) |vendor| {
        free(vendor, address, Some(stream))?
    };
    call [Amd hipMemcpyHtoDAsync, Nvidia cuMemcpyHtoDAsync_v2]
    (to: usize, from: *const u8, bytes: usize, stream: usize) |vendor| {
        transfer(vendor, to, bytes, stream)?.copy_from(from, bytes)
    };
    call [Amd hipMemcpyDtoHAsync, Nvidia cuMemcpyDtoHAsync_v2]
    (to: *mut u8, from: usize, bytes: usize, stream: usize) |vendor| {
        transfer(vendor, from, bytes, stream)?.copy_to(to, bytes)
    };
    call [Amd hipMemcpyDtoDAsync, Nvidia cuMemcpyDtoDAsync_v2]
    (to: usize, from: usize, bytes: usize, stream: usize) |vendor| {
        transfer(vendor, to, bytes, stream)?.copy_from(memory::checked(from, bytes)?, bytes)
    };
    call [Amd hipMemcpy2DAsync]
    (to: usize, to_pitch: usize, from: usize, from_pitch: usize, bytes: usize, runs: usize, kind: u32, stream: usize)
    |vendor| {
        let to = End::new(to, to_pitch, kind != COPY_TO_HOST);
        Copy2d { from: End::new(from, from_pitch, kind != COPY_TO_DEVICE), to, bytes, runs }.carry_out(vendor, stream)?
    };
    call [Nvidia cuMemcpy2DAsync_v2] (copy: &Copy2d, stream: usize) |vendor| copy.carry_out(vendor, stream)?;
    call [Amd hipMemsetD8Async, Nvidia cuMemsetD8Async] (to: usize, value: u8, bytes: usize, stream: usize) |vendor| {
        transfer(vendor, to, bytes, stream)?.write_bytes(value, bytes)
    };

    call [Amd hipModuleLoadData, Nvidia cuModuleLoadData] (module: *mut *mut Module, image: *const u8) |vendor| {
        *module = Box::into_raw(Box::new(Module::load(vendor.current()?, image)?));
        count(|counts| counts.modules += 1)
    };
    certain [Amd hipModuleUnload, Nvidia cuModuleUnload] (module: *mut Module) |_| {
        drop(Box::from_raw(module));
        count(|counts| counts.modules -= 1)
    };
    call [Amd hipModuleGetFunction, Nvidia cuModuleGetFunction]
    (function: *mut *const Module, module: &Module, name: *const c_char) |_| {
        module.select_entry(CStr::from_ptr(name))?;
        *function = module
    };
    call [Nvidia cuFuncGetAttribute] (value: *mut i32, attribute: u32, function: &Module) |_| {
        let known = attribute == FUNCTION_STATIC_SHARED_BYTES;
        *value = known.then(|| function.static_shared().len() as i32).ok_or(Failure::INVALID_VALUE)?
    };
    call [Nvidia cuFuncSetAttribute] (function: &Module, attribute: u32, value: i32) |_| {
        if attribute == FUNCTION_MOST_DYNAMIC_SHARED_BYTES {
            function.ask_for_dynamic_bytes(value as usize)?
        }
    };
    call [Amd hipModuleLaunchKernel, Nvidia cuLaunchKernel] (
        function: &Module,
        blocks: u32, grid_y: u32, grid_z: u32,
        threads: u32, block_y: u32, block_z: u32,
        dynamic_bytes: u32, stream: usize, parameters: *mut *mut c_void, _extra: *mut *mut c_void,
    ) |vendor| {
        if [grid_y, grid_z, block_y, block_z] != [1; 4] {
            return Err(Failure::INVALID_VALUE.because("only the x axis is emulated"));
        }
        count(|counts| counts.launches += 1);
        let grid = Grid { blocks, threads, dynamic_bytes: dynamic_bytes as usize };
        function.launch(queue(vendor, stream)?, grid, parameters)?
    };
}
