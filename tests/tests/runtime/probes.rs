//! Launching the kernels of `kernels/probes`.

use bytemuck::Pod;
use hip_common::gpu::{Grid, Instance, Kernel, Source};
use hip_common::raw::Address;
use hip_common::{Backend, sources};
use roc_tests::*;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Arguments {
    pub data: Address,
    pub length: i64,
}

const SOURCES: &[Source] = sources!["probes/probes.hip"];

pub static COUNT: Kernel<Arguments> = Kernel::new("Count", SOURCES);
pub static TOTAL: Kernel<Arguments> = Kernel::new("Total", SOURCES);
pub static ROTATE: Kernel<Arguments> = Kernel::new("Rotate", SOURCES);
pub static CHAIN: Kernel<Arguments> = Kernel::new("Chain", SOURCES);
pub static FAULTY: Kernel<Arguments> = Kernel::new("Faulty", SOURCES);
pub static PRODUCT: Kernel<Arguments> = Kernel::new("Product", SOURCES);

pub const THREADS: usize = 256;

pub fn launch(handle: &Handle, kernel: &Instance<Arguments>, grid: Grid, data: Address, length: usize) -> Result<()> {
    let Backend::Gpu(stream) = handle.backend() else { panic!("kernels need a GPU") };
    // SAFETY: each test gives its kernel the memory it uses, except on the emulator, which is there to notice.
    unsafe { stream.launch(kernel, grid, &Arguments { data, length: length as i64 }) }
}

/// What a kernel makes of `data`.
pub fn apply<T: Pod>(handle: &Handle, kernel: &Instance<Arguments>, grid: Grid, data: &[T]) -> Result<Vec<T>> {
    let buffer = handle.upload(data)?;
    launch(handle, kernel, grid, buffer.address(), data.len())?;
    buffer.download()
}

/// Queues the adding of its index to each element.
pub fn count(handle: &Handle, data: Address, length: usize) -> Result<()> {
    launch(handle, &COUNT.of(Precision::F32, []), Grid::new(length.div_ceil(THREADS), THREADS), data, length)
}

/// The vendor of a GPU.
pub fn vendor(handle: &Handle) -> Vendor {
    handle.device().target().expect("a GPU").vendor
}
