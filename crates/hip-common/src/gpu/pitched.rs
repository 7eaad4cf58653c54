//! Copies with gaps, which the two vendors describe differently.

use std::ffi::c_uint;

use super::Stream;
use crate::driver::hip::{hipMemcpyDeviceToDevice, hipMemcpyDeviceToHost, hipMemcpyHostToDevice};
use crate::driver::runtime::{CudaCopy2d, CudaCopyEnd, Own, checked};
use crate::{Direction, Pitched, Result};

/// `CUmemorytype`
const CUDA_HOST: c_uint = 1;
const CUDA_DEVICE: c_uint = 2;

impl Stream {
    /// The greatest pitch that every driver takes.
    pub(crate) const LONGEST_PITCH: usize = i32::MAX as usize;

    /// # Safety
    /// As for [`Backend::copy_runs`](crate::Backend::copy_runs).
    pub(crate) unsafe fn copy_runs(
        &self,
        direction: Direction,
        to: Pitched,
        from: Pitched,
        bytes: usize,
        runs: usize,
    ) -> Result<()> {
        let (hip_kind, to_type, from_type) = match direction {
            Direction::ToDevice => (hipMemcpyHostToDevice, CUDA_DEVICE, CUDA_HOST),
            Direction::ToHost => (hipMemcpyDeviceToHost, CUDA_HOST, CUDA_DEVICE),
            Direction::WithinDevice => (hipMemcpyDeviceToDevice, CUDA_DEVICE, CUDA_DEVICE),
        };
        let (current, stream) = (self.context().enter()?, self.handle());
        // SAFETY: the caller vouches for both ends.
        unsafe {
            match &current.runtime.own {
                Own::Hip(hip) => checked!(
                    current.runtime,
                    hip.copy_2d(
                        to.start.void(),
                        to.pitch,
                        from.start.void(),
                        from.pitch,
                        bytes,
                        runs,
                        hip_kind,
                        stream
                    )
                ),
                Own::Cuda(cuda) => {
                    let (to, from) = (cuda_end(to, to_type), cuda_end(from, from_type));
                    let copy = CudaCopy2d { from, to, width_bytes: bytes, height: runs };
                    checked!(current.runtime, cuda.copy_2d(&copy, stream))
                }
            }
        }
    }
}

/// CUDA reads only the address that the type names.
fn cuda_end(Pitched { start, pitch }: Pitched, memory_type: c_uint) -> CudaCopyEnd {
    CudaCopyEnd { memory_type, host: start.0, device: start.0 as u64, pitch, ..CudaCopyEnd::default() }
}
