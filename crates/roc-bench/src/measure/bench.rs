//! A device with its timer, its peers and its bandwidth.

use std::cell::{OnceCell, RefCell};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bytemuck::Pod;
use hip_common::{Buffer, Device, Handle};
use rayon::prelude::*;

use crate::peers::{Cuda, OpenBlas};

/// How much a measurement does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// One cold call of ours, on the host's clock.
    Once,
    /// Ours, warm and repeated.
    Ours,
    /// Ours and the peers, warm and repeated.
    Peers,
}

/// What problems are measured on.
pub struct Bench {
    // The peers use the handle's stream, so they are dropped first.
    cuda: OnceCell<Cuda>,
    pub handle: Handle,
    /// The number of timed calls, in place of as many as fit a short while.
    pub repeats: Option<usize>,
    /// The calls before those that are timed. There is always one.
    pub warm_ups: usize,
    effort: Effort,
    /// Kept between operands, since fresh pages cost more than the numbers put in them.
    staging: RefCell<Vec<u128>>,
}

const FEWEST_REPEATS: usize = 3;
const MOST_REPEATS: usize = 101;
const GPU_PATIENCE: Duration = Duration::from_millis(12);
const CPU_PATIENCE: Duration = Duration::from_millis(400);
/// Far more than any cache holds.
const COPY_BYTES: usize = 512 << 20;
/// What one thread fills or copies at a time.
const SHARE_BYTES: usize = 256 << 10;
const STAGING_BYTES: usize = 64 << 20;

impl Bench {
    pub fn new(device: Device, effort: Effort) -> Result<Self> {
        let handle = Handle::on(device)?;
        Ok(Self { cuda: OnceCell::new(), handle, repeats: None, warm_ups: 1, effort, staging: RefCell::default() })
    }

    /// NVIDIA's libraries on this handle's stream, if peers are wanted and this is an NVIDIA card.
    pub fn cuda(&self) -> Option<&Cuda> {
        let wanted = self.effort == Effort::Peers && Cuda::serves(self.handle.device());
        wanted.then(|| self.cuda.get_or_init(|| Cuda::on(&self.handle)))
    }

    /// Whether peers are wanted and this is the CPU.
    pub fn wants_cpu_peers(&self) -> bool {
        self.effort == Effort::Peers && !self.handle.device().is_gpu()
    }

    /// OpenBLAS, if it is installed and CPU peers are wanted.
    pub fn openblas(&self) -> Option<&'static OpenBlas> {
        self.wants_cpu_peers().then(OpenBlas::get).flatten()
    }

    /// The median microseconds of `call` on the device's clock, after one to warm up.
    ///
    /// `restore` runs before each call, outside the timer. `state` is left as the last call left it, to be checked.
    pub fn time<State>(
        &self,
        state: &mut State,
        restore: impl Fn(&mut State) -> Result<()>,
        mut call: impl FnMut(&mut State) -> Result<()>,
    ) -> Result<f64> {
        self.median(&mut |timed| if timed { call(state) } else { restore(state) })
    }

    fn median(&self, step: &mut dyn FnMut(bool) -> Result<()>) -> Result<f64> {
        step(false)?;
        self.handle.synchronize()?;
        let start = Instant::now();
        step(true)?;
        self.handle.synchronize()?;
        if self.effort == Effort::Once {
            return Ok(start.elapsed().as_secs_f64() * 1e6);
        }

        for _ in 1..self.warm_ups {
            step(false)?;
            step(true)?;
        }
        let deadline = Instant::now() + if self.handle.device().is_gpu() { GPU_PATIENCE } else { CPU_PATIENCE };
        let (fewest, most) = self.repeats.map_or((FEWEST_REPEATS, MOST_REPEATS), |repeats| (repeats.max(1), repeats));
        let mut times = Vec::new();
        while times.len() < fewest || (times.len() < most && Instant::now() < deadline) {
            step(false)?;
            let start = self.handle.record()?;
            step(true)?;
            times.push(self.handle.record()?.since(&start)?);
        }
        times.sort_unstable();
        Ok(times[times.len() / 2].as_secs_f64() * 1e6)
    }

    /// The bytes read plus written in a microsecond by a large copy.
    pub fn bandwidth(&self) -> Result<f64> {
        let us = if self.handle.device().is_gpu() {
            let (from, mut to) = (self.handle.zeros::<u8>(COPY_BYTES)?, self.handle.zeros(COPY_BYTES)?);
            self.time(&mut to, |_| Ok(()), |to| Ok(to.copy_from(&from)?))?
        } else {
            let (from, mut to) = (vec![1_u8; COPY_BYTES], vec![0; COPY_BYTES]);
            let share = COPY_BYTES.div_ceil(rayon::current_num_threads());
            let copy = |to: &mut Vec<u8>| {
                to.par_chunks_mut(share).zip(from.par_chunks(share)).for_each(|(to, from)| to.copy_from_slice(from));
                Ok(())
            };
            self.time(&mut to, |_| Ok(()), copy)?
        };
        Ok(2.0 * COPY_BYTES as f64 / us)
    }

    /// A buffer of `length` elements, which `fill(first, piece)` makes in parallel.
    pub fn generate<T: Pod + Send>(&self, length: usize, fill: &(dyn Fn(usize, &mut [T]) + Sync)) -> Result<Buffer<T>> {
        let buffer = self.handle.zeros::<T>(length)?;
        let mut staging = self.staging.borrow_mut();
        if staging.is_empty() {
            *staging = vec![0; STAGING_BYTES / size_of::<u128>()];
        }
        let staging: &mut [T] = bytemuck::cast_slice_mut(&mut staging);
        let (room, share) = (staging.len(), SHARE_BYTES / size_of::<T>());
        for first in (0..length).step_by(room) {
            let part = &mut staging[..room.min(length - first)];
            part.par_chunks_mut(share).enumerate().for_each(|(index, piece)| fill(first + index * share, piece));
            // SAFETY: the part lies within the buffer.
            unsafe { self.handle.backend().write(buffer.address().plus(first * size_of::<T>()), part) }?;
        }
        Ok(buffer)
    }

    /// Part of a buffer, once queued work is done.
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>, range: std::ops::Range<usize>) -> Result<Vec<T>> {
        let length = range.len();
        let first = buffer.span().part(range)?.raw_on(&self.handle, "the buffer", length)?;
        // SAFETY: the span has checked that the range lies in this handle's memory.
        unsafe { self.handle.backend().read_vec(first, length) }.context("reading an answer")
    }
}
