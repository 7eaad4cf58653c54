//! A mark in a GPU's stream.

use std::ptr;
use std::time::Duration;

use super::Stream;
use super::context::{Context, within};
use crate::error::log_failure;
use crate::raw::Address;
use crate::{Device, Result};

#[derive(Debug)]
pub struct GpuEvent {
    context: &'static Context,
    raw: Address,
}

impl GpuEvent {
    pub fn record(stream: &Stream) -> Result<Self> {
        let (context, mut raw) = (stream.context(), ptr::null_mut());
        // SAFETY: the output is a pointer.
        unsafe { within!(context, event_create(&mut raw, 0)) }?;
        let event = Self { context, raw: Address::of(raw) };
        // SAFETY: both are alive, and of one context.
        unsafe { within!(context, event_record(raw, stream.handle())) }?;
        Ok(event)
    }

    pub fn device(&self) -> Device {
        self.context.device()
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive.
        unsafe { within!(self.context, event_synchronize(self.raw.pointer())) }
    }

    /// Makes the later work of `stream`, which is on the same device, start after this.
    pub fn precede(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are alive.
        unsafe { within!(stream.context(), stream_wait(stream.handle(), self.raw.pointer(), 0)) }
    }

    /// `start` is on the same device.
    pub fn since(&self, start: &Self) -> Result<Duration> {
        start.wait()?;
        self.wait()?;
        let mut milliseconds = 0.0;
        // SAFETY: both are alive, and the output is a float.
        unsafe {
            within!(self.context, event_milliseconds(&mut milliseconds, start.raw.pointer(), self.raw.pointer()))
        }?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for GpuEvent {
    fn drop(&mut self) {
        // SAFETY: the driver keeps an event that is still pending until it is not.
        log_failure("destroy an event", unsafe { within!(self.context, event_destroy(self.raw.pointer())) });
    }
}
