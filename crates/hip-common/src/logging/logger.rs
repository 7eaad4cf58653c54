//! A handle's logging, and the path of a call that is logged.

use std::cell::Cell;

use super::frame::{around_stage, framed};
use super::lines::trace_line;
use super::{Description, Library, Logging, Value, Width, session};
use crate::call::Call;
use crate::gpu::is_rehearsing;
use crate::{Handle, Result};

/// What a handle logs for each library.
#[derive(Debug)]
pub struct Logger {
    blas: Logging,
    sparse: Logging,
    /// Takes the place of the process's session.
    solver: Option<Logging>,
    any_is_on: bool,
    atomics_allowed: bool,
    /// Whether a solver's call is being logged, so that its stages are wanted.
    in_frame: Cell<bool>,
}

impl Logger {
    pub fn from_environment() -> Self {
        Self::new(Logging::rocblas_from_environment(), Logging::rocsparse_from_environment(), None, true)
    }

    fn new(blas: Logging, sparse: Logging, solver: Option<Logging>, atomics_allowed: bool) -> Self {
        let any_is_on = [&blas, &sparse].into_iter().chain(&solver).any(Logging::is_on);
        Self { blas, sparse, solver, any_is_on, atomics_allowed, in_frame: Cell::new(false) }
    }

    /// Whether any call might be logged.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.any_is_on || session::is_on()
    }

    fn of(&self, library: Library) -> Option<&Logging> {
        match library {
            Library::Blas => Some(&self.blas),
            Library::Solver => self.solver.as_ref(),
            Library::Sparse => Some(&self.sparse),
        }
    }

    fn trace(&self, library: Library, function: String, values: &[Value]) {
        let Some(sink) = self.of(library).and_then(|logging| logging.trace.as_ref()) else { return };
        let line = trace_line(library, function, values, self.atomics_allowed);
        if library == Library::Sparse { sink.write_open_line(&line) } else { sink.write_lines(&line) }
    }
}

impl Handle {
    /// Replaces what the environment said to log, for all three libraries, and the solvers' [`session`].
    pub fn set_logging(&mut self, logging: Logging) {
        self.logger = Logger::new(logging.clone(), logging.clone(), Some(logging), self.logger.atomics_allowed);
    }

    /// [Writes](super::Profile::write) the profile that this handle adds to, such as the one of `ROCBLAS_LAYER`, now.
    pub fn write_profile(&self) {
        if let Some(profile) = &self.logger.blas.profile {
            profile.write();
        }
    }

    /// Sets the atomics mode that rocBLAS's lines show. Results are the same in either.
    #[doc(hidden)]
    pub fn set_atomics_allowed(&mut self, allowed: bool) {
        self.logger.atomics_allowed = allowed;
    }

    /// Traces a function of rocBLAS or rocSPARSE that is no routine, such as `set_stream`.
    #[doc(hidden)]
    pub fn trace_function(&self, library: Library, name: &str, arguments: &[Value]) {
        if self.logger.any_is_on {
            self.logger.trace(library, format!("{}_{name}", library.prefix()), arguments);
        }
    }

    /// Runs `work` as a stage of a solver, for the nested trace and the profile. Only they call `describe`.
    #[inline]
    #[doc(hidden)]
    pub fn log_stage(&self, describe: impl FnOnce() -> Description, work: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.logger.in_frame.get() && !is_rehearsing() {
            around_stage(&describe(), || self.synchronize(), work)
        } else {
            work()
        }
    }

    /// [`Handle::run_as`] while something is being logged.
    ///
    /// # Safety
    /// As for [`Handle::run`].
    #[cold]
    pub(crate) unsafe fn run_logged(&self, call: &dyn Call, width: Width) -> Result<()> {
        let Some(mut description) = call.describe().map(|description| description.through(width)) else {
            // SAFETY: the caller's promise is the same.
            return unsafe { self.carry_out(call, width) };
        };
        let (library, atomics_allowed) = (description.library, self.logger.atomics_allowed);
        if library == Library::Solver {
            // SAFETY: the caller's promise is the same.
            return log_solver(self.logger.solver.as_ref(), &description, || unsafe {
                self.run_in_frame(call, &description)
            });
        }
        let logging = self.logger.of(library).filter(|logging| logging.is_on() && !self.workspace().is_querying());
        if let Some(logging) = logging {
            // SAFETY: the caller vouches for the scalars.
            unsafe { description.read_scalars(self.backend()) };
            self.logger.trace(library, description.function(), &description.traced_values());
            write_bench_line(logging, &description, atomics_allowed);
            if let (Library::Blas, Some(profile)) = (library, &logging.profile) {
                profile.count_call(description.profile_keys(atomics_allowed));
            }
        }
        // SAFETY: the caller's promise is the same.
        unsafe { self.carry_out(call, width) }.inspect_err(|error| {
            if let Some(sink) = logging.and_then(|logging| logging.refusals.as_ref()) {
                sink.write_open_line(&format!("{}: {error}", description.function()));
            }
        })
    }

    /// Runs a solver's call as its own first stage, which a call that is refused or only sized does not reach.
    ///
    /// # Safety
    /// As for [`Handle::run`].
    unsafe fn run_in_frame(&self, call: &dyn Call, description: &Description) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            self.admit(call, description.width, |work| {
                let outer = self.logger.in_frame.replace(true);
                let result = around_stage(description, || self.synchronize(), work);
                self.logger.in_frame.set(outer);
                result
            })
        }
    }
}

/// Logs a call that C made with a null handle, which only the solvers' [`session`] does.
pub fn log_without_handle(call: &dyn Call, width: Width) {
    if let Some(description) = call.describe().filter(|description| description.library == Library::Solver) {
        log_solver(None, &description.through(width), || ());
    }
}

fn log_solver<R>(own: Option<&Logging>, description: &Description, call: impl FnOnce() -> R) -> R {
    let joined = if own.is_none() { session::join() } else { None };
    let Some(logging) = own.or(joined.as_ref().map(|(logging, _running)| logging)) else { return call() };
    write_bench_line(logging, description, true);
    framed(logging, &description.function(), call)
}

fn write_bench_line(logging: &Logging, description: &Description, atomics_allowed: bool) {
    if let Some(sink) = &logging.bench
        && let Some(line) = description.bench_line(atomics_allowed)
    {
        sink.write_lines(&line);
    }
}
