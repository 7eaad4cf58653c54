//! Capturing what is logged.

use std::io::{self, Write};
use std::sync::Arc;

use hip_common::prelude::*;
use parking_lot::Mutex;
use regex_lite::Regex;

/// A log in memory. Its clones share it.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    /// What every layer writes of `calls`, [`redacted`], on a new handle that shows `levels` of stages.
    pub fn of(device: Device, levels: usize, calls: impl FnOnce(&Handle) -> Result<()>) -> Result<String> {
        let (mut handle, [trace, bench, profile]) = (Handle::on(device)?, <[Self; 3]>::default());
        let logging = Logging::off().trace(trace.sink()).bench(bench.sink()).profile(&Profile::new(profile.sink()));
        handle.set_logging(logging.levels(levels));
        calls(&handle)?;
        handle.write_profile();
        let layers = [("trace", trace), ("bench", bench), ("profile", profile)];
        Ok(redacted(&layers.map(|(name, log)| format!("=== {name} ===\n{}", log.text())).join("\n")))
    }

    /// A sink that writes here.
    pub fn sink(&self) -> Sink {
        Sink::writer(self.clone())
    }

    /// Everything so far.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock()).into()
    }
}

impl Write for Log {
    /// Takes a few bytes at a time, as a writer may, so that only the sink's lock keeps lines whole.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(&bytes[..bytes.len().min(7)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The text with `0x…` for each address but null, and `… ms` for each time.
pub fn redacted(text: &str) -> String {
    let replaced = |text: &str, pattern, by| Regex::new(pattern).unwrap().replace_all(text, by).into_owned();
    replaced(&replaced(text, "0x[0-9a-f]+", "0x…"), r"\d+\.\d{3} ms", "… ms")
}
