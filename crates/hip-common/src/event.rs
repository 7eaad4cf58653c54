//! Marks in a stream, for ordering and timing.

use std::time::{Duration, Instant};

use crate::gpu::GpuEvent;
use crate::{Backend, Device, Error, Handle, Result};

/// The moment at which a handle finishes the calls made before [`Handle::record`].
#[derive(Debug)]
pub struct Event(Mark);

#[derive(Debug)]
enum Mark {
    Cpu(Instant),
    Gpu(GpuEvent),
}

impl Event {
    /// Waits for the moment.
    pub fn wait(&self) -> Result<()> {
        match &self.0 {
            Mark::Cpu(_) => Ok(()),
            Mark::Gpu(event) => event.wait(),
        }
    }

    /// Waits for both moments, and gives the device's time from `start` to this one.
    pub fn since(&self, start: &Event) -> Result<Duration> {
        match (&start.0, &self.0) {
            (Mark::Cpu(start), Mark::Cpu(end)) => Ok(end.saturating_duration_since(*start)),
            (Mark::Gpu(start), Mark::Gpu(end)) if start.device() == end.device() => end.since(start),
            _ => Err(Error::Unsupported { what: format!("timing from {} to {}", start.device(), self.device()) }),
        }
    }

    fn device(&self) -> Device {
        match &self.0 {
            Mark::Cpu(_) => Device::CPU,
            Mark::Gpu(event) => event.device(),
        }
    }
}

impl Backend {
    pub(crate) fn record(&self) -> Result<Event> {
        Ok(Event(match self {
            Self::Cpu => Mark::Cpu(Instant::now()),
            Self::Gpu(stream) => Mark::Gpu(GpuEvent::record(stream)?),
        }))
    }
}

impl Handle {
    /// Marks the end of the calls made so far.
    pub fn record(&self) -> Result<Event> {
        self.backend().record()
    }

    /// Makes later calls start after `event`. The host waits only if the event is another device's.
    pub fn follow(&self, event: &Event) -> Result<()> {
        match (self.backend(), &event.0) {
            (Backend::Gpu(stream), Mark::Gpu(event)) if event.device() == stream.device() => event.precede(stream),
            _ => event.wait(),
        }
    }
}
