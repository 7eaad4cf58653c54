//! Totals that are gathered while calls run and written later.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::{Arc, Once, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::Sink;
use super::lines::indent;

/// How often each distinct BLAS call was made, and how long each stage of the solvers took.
///
/// Clones share the totals, so one profile can serve many handles. What has not been [written](Self::write) is
/// written when the last clone is dropped, or else when the process exits.
#[derive(Clone, Debug)]
pub struct Profile(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    sink: Sink,
    totals: Mutex<Totals>,
}

#[derive(Clone, Debug, Default)]
struct Totals {
    calls: BTreeMap<String, u64>,
    /// By the names of the stage's callers and its own, which sorts each stage just before those that it calls.
    stages: BTreeMap<Vec<String>, StageTotal>,
}

#[derive(Clone, Copy, Debug, Default)]
struct StageTotal {
    calls: u64,
    time: Duration,
    nested: Option<Duration>,
}

static WRITTEN_AT_EXIT: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

impl Profile {
    /// An empty profile, to be written to `sink`.
    pub fn new(sink: Sink) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(hook_exit);
        let profile = Self::without_exit(sink);
        let mut pending = WRITTEN_AT_EXIT.lock();
        pending.retain(|profile| profile.strong_count() > 0);
        pending.push(Arc::downgrade(&profile.0));
        profile
    }

    pub(super) fn without_exit(sink: Sink) -> Self {
        Self(Arc::new(Shared { sink, totals: Mutex::default() }))
    }

    /// The one profile of all handles whose environment names `sink`. It lasts until the process exits.
    pub(super) fn of_process(sink: Sink) -> Self {
        static PROFILES: Mutex<Vec<Profile>> = Mutex::new(Vec::new());
        let mut profiles = PROFILES.lock();
        profiles.iter().find(|profile| profile.0.sink.is(&sink)).cloned().unwrap_or_else(|| {
            let profile = Self::new(sink);
            profiles.push(profile.clone());
            profile
        })
    }

    /// Writes the totals, and starts again from nothing.
    pub fn write(&self) {
        self.0.write();
    }

    pub(super) fn write_and_keep(&self) {
        let totals = self.0.totals.lock().clone();
        totals.write_to(&self.0.sink);
    }

    pub(super) fn clear(&self) {
        *self.0.totals.lock() = Totals::default();
    }

    pub(super) fn count_call(&self, keys: String) {
        *self.0.totals.lock().calls.entry(keys).or_default() += 1;
    }

    pub(super) fn add_stage(&self, path: Vec<String>, time: Duration, nested: Option<Duration>) {
        let mut totals = self.0.totals.lock();
        let total = totals.stages.entry(path).or_default();
        total.calls += 1;
        total.time += time;
        if let Some(nested) = nested {
            *total.nested.get_or_insert_default() += nested;
        }
    }
}

impl Shared {
    fn write(&self) {
        let totals = std::mem::take(&mut *self.totals.lock());
        totals.write_to(&self.sink);
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.write();
    }
}

impl Totals {
    fn write_to(&self, sink: &Sink) {
        let milliseconds = |time: Duration| format!("{:.3} ms", time.as_secs_f64() * 1e3);
        let mut lines: Vec<_> =
            self.calls.iter().map(|(keys, count)| format!("- {{ {keys}, call_count: {count} }}")).collect();
        if !self.stages.is_empty() {
            lines.push("------- PROFILE -------".into());
            for (path, StageTotal { calls, time, nested }) in &self.stages {
                let depth = path.len() - 1;
                let nested = nested.map(|nested| format!(" (in nested functions: {})", milliseconds(nested)));
                let (name, time, nested) = (&path[depth], milliseconds(*time), nested.unwrap_or_default());
                lines.push(format!("{}{name}: Calls: {calls}, Total Time: {time}{nested}", indent(depth)));
            }
            lines.push(String::new());
        }
        if !lines.is_empty() {
            sink.write_lines(&lines.join("\n"));
        }
    }
}

fn hook_exit() {
    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> c_int;
        #[cfg(target_os = "linux")]
        safe fn at_quick_exit(hook: extern "C" fn()) -> c_int;
    }

    extern "C" fn write_pending() {
        let pending = std::mem::take(&mut *WRITTEN_AT_EXIT.lock());
        pending.iter().filter_map(Weak::upgrade).for_each(|profile| profile.write());
    }

    atexit(write_pending);
    #[cfg(target_os = "linux")]
    at_quick_exit(write_pending);
}
