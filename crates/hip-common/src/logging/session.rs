//! rocSOLVER's process-wide logging session, with a function for each of its `rocsolver_log_` functions.
//!
//! Between [`begin`] and [`end`], the solvers' calls are logged on every handle that has no
//! [logging of its own](crate::Handle::set_logging). The environment alone logs nothing.
//!
//! Every function but `begin` gives [`Error::Logging`] if no session is open.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::settings::{self, c_number, first_path, variable};
use super::{Library, Logging, Profile, Sink};
use crate::{Error, Result};

/// The layer that shows each call's stages.
pub const TRACE: u32 = settings::TRACE;
/// The layer that writes each call as a command.
pub const BENCH: u32 = settings::BENCH;
/// The layer that times each stage.
pub const PROFILE: u32 = settings::PROFILE;
/// Adds kernel launches to the trace and the profile.
pub const KERNELS: u32 = 0x10;

struct Session {
    mask: u32,
    levels: usize,
    trace: Sink,
    bench: Sink,
    profile: Profile,
    /// Each logged call holds a clone while it runs.
    running: Arc<()>,
}

static SESSION: Mutex<Option<Session>> = Mutex::new(None);
/// Whether a session has a layer on, for calls to see without the lock.
static IS_ON: AtomicBool = AtomicBool::new(false);

/// Opens the session as `ROCSOLVER_LAYER`, `ROCSOLVER_LEVELS` and the `ROCSOLVER_LOG_*PATH` variables say.
///
/// # Errors
/// [`Error::Logging`] if one is open, a variable is out of range, or a file cannot be opened. No session is opened.
pub fn begin() -> Result<()> {
    let mut session = SESSION.lock();
    if session.is_some() {
        return Err(refusal("a session is already open"));
    }
    let mask = number("ROCSOLVER_LAYER", 0)?;
    let levels = number("ROCSOLVER_LEVELS", 1)? as usize;
    let [trace, bench, profile] =
        ["TRACE", "BENCH", "PROFILE"].map(|layer| start_file(&format!("ROCSOLVER_LOG_{layer}_PATH")));
    let (trace, bench, profile) = (trace?, bench?, Profile::without_exit(profile?));
    *session = Some(Session { mask, levels, trace, bench, profile, running: Arc::default() });
    IS_ON.store(mask != 0, Ordering::Relaxed);
    Ok(())
}

/// Writes the profile, if that layer is on, and closes the session.
///
/// # Errors
/// [`Error::Logging`] while a logged call is running.
pub fn end() -> Result<()> {
    let mut open = SESSION.lock();
    let session = open.as_ref().ok_or_else(none_open)?;
    if Arc::strong_count(&session.running) > 1 {
        return Err(refusal("the session cannot end while a logged call is running"));
    }
    session.flush_profile();
    // Dropping a profile would write what it gathered before its layer was turned off.
    session.profile.clear();
    IS_ON.store(false, Ordering::Relaxed);
    *open = None;
    Ok(())
}

/// Turns on exactly the layers in `mask`, such as `TRACE | PROFILE`.
pub fn set_layer_mode(mask: u32) -> Result<()> {
    with_session(|session| session.mask = mask)
}

/// Shows stages this deep in the trace and the profile.
///
/// # Errors
/// [`Error::InvalidValue`] if `levels` is under 1.
pub fn set_max_levels(levels: i32) -> Result<()> {
    with_session(|session| {
        if levels < 1 {
            return Err(Error::InvalidValue { argument: "max_levels", value: levels.into() });
        }
        session.levels = levels as usize;
        Ok(())
    })?
}

/// Turns every layer off and shows one level, whatever the environment said.
pub fn restore_defaults() -> Result<()> {
    with_session(|session| (session.mask, session.levels) = (0, 1))
}

/// Writes the profile, if that layer is on, and goes on adding to it.
pub fn write_profile() -> Result<()> {
    with_session(|session| session.layer(PROFILE, &session.profile).iter().for_each(Profile::write_and_keep))
}

/// Writes the profile, if that layer is on, and starts it again from nothing.
pub fn flush_profile() -> Result<()> {
    with_session(|session| session.flush_profile())
}

#[inline]
pub(super) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

/// What a call that starts now is to log, and a token that keeps the session open while it is held.
pub(super) fn join() -> Option<(Logging, Arc<()>)> {
    let open = SESSION.lock();
    let session = open.as_ref()?;
    let logging = Logging {
        trace: session.layer(TRACE, &session.trace),
        bench: session.layer(BENCH, &session.bench),
        profile: session.layer(PROFILE, &session.profile),
        refusals: None,
        levels: session.levels,
        kernels: session.mask & KERNELS != 0,
    };
    Some((logging, session.running.clone()))
}

impl Session {
    fn layer<T: Clone>(&self, bit: u32, destination: &T) -> Option<T> {
        (self.mask & bit != 0).then(|| destination.clone())
    }

    fn flush_profile(&self) {
        self.layer(PROFILE, &self.profile).iter().for_each(Profile::write);
    }
}

fn with_session<R>(action: impl FnOnce(&mut Session) -> R) -> Result<R> {
    let mut open = SESSION.lock();
    let session = open.as_mut().ok_or_else(none_open)?;
    let result = action(session);
    IS_ON.store(session.mask != 0, Ordering::Relaxed);
    Ok(result)
}

/// A variable's number, whose least value is also its default.
fn number(name: &str, least: u32) -> Result<u32> {
    let Some(text) = variable(name) else { return Ok(least) };
    let number = c_number(&text).filter(|&number| number >= least);
    number.ok_or_else(|| refusal(format!("{name} is {text:?}, but must be a number from {least} to {}", u32::MAX)))
}

/// Leaves a layer's file with only its heading, also when another layer has just done so.
fn start_file(own_variable: &str) -> Result<Sink> {
    let Some(path) = first_path(&[own_variable, "ROCSOLVER_LOG_PATH"]) else { return Ok(Sink::stderr()) };
    let sink = Sink::open(&path, true)?;
    let (solver, blas) = (Library::Solver.version(), Library::Blas.version());
    sink.write_lines(&format!("ROCSOLVER LOG FILE\nrocSOLVER Version: {solver}\nrocBLAS Version: {blas}"));
    Ok(sink)
}

fn none_open() -> Error {
    refusal("no session is open")
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::Logging { cause: cause.into() }
}
