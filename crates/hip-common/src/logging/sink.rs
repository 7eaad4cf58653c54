//! Where lines go.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;

use crate::{Error, Result};

/// A destination for a log. Its clones share it, and their lines never mix, whatever threads write them.
///
/// A write that fails is reported once through the `log` facade, and does not fail the call that was being logged.
#[derive(Clone)]
pub struct Sink(Arc<Mutex<State>>);

struct State {
    output: Output,
    /// Whether the last record left its line unfinished, as rocSPARSE's do.
    line_is_open: bool,
    has_failed: bool,
}

enum Output {
    Writer(Box<dyn Write + Send>),
    Facade(log::Level),
}

/// The files that this process has named, by their real paths.
static FILES: Mutex<BTreeMap<PathBuf, Weak<Mutex<State>>>> = Mutex::new(BTreeMap::new());

impl Sink {
    /// The standard error stream.
    pub fn stderr() -> Self {
        static STDERR: LazyLock<Sink> = LazyLock::new(|| Sink::writer(io::stderr()));
        STDERR.clone()
    }

    /// A file, which is emptied only the first time that this process names it.
    ///
    /// # Errors
    /// [`Error::Logging`] if it cannot be opened.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        Self::open(path.as_ref(), false)
    }

    /// Any writer. It is flushed after each line.
    pub fn writer(writer: impl Write + Send + 'static) -> Self {
        Self::to(Output::Writer(Box::new(writer)))
    }

    /// The `log` facade: a record of this level for each line, with the target `roc_rs::calls`.
    pub fn facade(level: log::Level) -> Self {
        Self::to(Output::Facade(level))
    }

    fn to(output: Output) -> Self {
        Self(Arc::new(Mutex::new(State { output, line_is_open: false, has_failed: false })))
    }

    pub(super) fn open(path: &Path, always_emptied: bool) -> Result<Self> {
        let refusal = |cause| Error::Logging { cause: format!("{} cannot be written: {cause}", path.display()) };
        let mut files = FILES.lock();
        let file = File::options().create(true).append(true).open(path).map_err(refusal)?;
        // A pipe has neither a real path nor contents.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if (always_emptied || !files.contains_key(&real_path)) && file.metadata().map_err(refusal)?.is_file() {
            file.set_len(0).map_err(refusal)?;
        }
        let known = files.entry(real_path).or_default();
        if let Some(state) = known.upgrade() {
            // The path may name a new file by now.
            state.lock().output = Output::Writer(Box::new(file));
            return Ok(Self(state));
        }
        let sink = Self::writer(file);
        *known = Arc::downgrade(&sink.0);
        Ok(sink)
    }

    /// Writes one or more lines together, and ends the last.
    pub fn write_lines(&self, lines: &str) {
        let mut state = self.0.lock();
        let start = if state.line_is_open { "\n" } else { "" };
        state.write(&format!("{start}{lines}\n"));
    }

    /// Writes a line as rocSPARSE does: after its newline.
    pub(super) fn write_open_line(&self, line: &str) {
        self.0.lock().write(&format!("\n{line}"));
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl State {
    fn write(&mut self, text: &str) {
        self.line_is_open = !text.ends_with('\n');
        match &mut self.output {
            Output::Facade(level) => {
                for line in text.lines().filter(|line| !line.is_empty()) {
                    log::log!(target: "roc_rs::calls", *level, "{line}");
                }
            }
            Output::Writer(writer) => {
                if let Err(error) = writer.write_all(text.as_bytes()).and_then(|()| writer.flush())
                    && !std::mem::replace(&mut self.has_failed, true)
                {
                    log::warn!("a log is losing lines: {error}");
                }
            }
        }
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Sink").finish_non_exhaustive()
    }
}
