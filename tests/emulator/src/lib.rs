//! A stand-in for the HIP runtime, hipRTC, the CUDA driver and NVRTC, in one shared library.
//!
//! It compiles the real kernel source with the host's C++ compiler and runs each GPU thread as a fiber, so that the
//! loader, the launcher, the layout of arguments and the kernels are all tested where there is no GPU. Work is done
//! when it is queued, so it says nothing of memory ordering or of missing waits.

mod card;
mod compiler;
mod exports;
mod fiber;
mod grid;
mod memory;
mod module;
mod pages;
mod probe;
mod status;
mod strict;
mod trap;
mod wave;

pub use memory::CAPACITY;
pub use probe::{Counts, PROBE_SYMBOL, Probe};
