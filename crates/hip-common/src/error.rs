//! What can go wrong, with the names and numbers that say why.

use crate::numerics::Abnormal;
use crate::report::Failure;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused or failed. A refused call has changed none of its operands.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("{argument} cannot be {value}")]
    InvalidValue { argument: &'static str, value: i64 },

    #[error("{argument} is {value}, but must be at least {least}")]
    InvalidSize { argument: &'static str, value: i64, least: i64 },

    #[error("{argument} is a null pointer")]
    NullPointer { argument: &'static str },

    #[error("{first} has {first_size} {what}, but {second} has {second_size}")]
    Mismatch { what: &'static str, first: &'static str, first_size: usize, second: &'static str, second_size: usize },

    #[error("{argument} must be square, but is {rows} by {columns}")]
    NotSquare { argument: &'static str, rows: usize, columns: usize },

    #[error("{what} needs {needed} elements, but its buffer has {length}")]
    ShortBuffer { what: String, needed: usize, length: usize },

    #[error("{what} cannot be written, because its elements overlap")]
    Overlap { what: String },

    #[error("{what} is too large: its size overflows")]
    Overflow { what: String },

    #[error(
        "{argument} is in the memory of {home}, but the handle is on {device}; upload or stage it with this handle"
    )]
    OtherDevice { argument: &'static str, home: String, device: String },

    #[error("{argument} belongs to another handle, whose work on it may be unfinished; see `Handle::adopt`")]
    OtherHandle { argument: &'static str },

    #[error("{device} has no room for {bytes} bytes")]
    OutOfMemory { device: String, bytes: usize },

    #[error("the call needs {needed} bytes of workspace, but the workspace is fixed at {fixed}")]
    WorkspaceTooSmall { needed: usize, fixed: usize },

    #[error("{failures} of {count} systems failed; {first}")]
    Numerical { first: Failure, failures: usize, count: usize },

    #[error("check_numerics: {0}")]
    Abnormal(Abnormal),

    #[error("logging: {cause}")]
    Logging { cause: String },

    #[error("row {row} of the sparse pattern {fault}")]
    Structure { row: usize, fault: String },

    #[error("{argument} describes unsorted columns, but they must be sorted")]
    Unsorted { argument: &'static str },

    #[error("this triangle and operation have not been analysed")]
    NotAnalysed,

    #[error("block row {block_row} has a zero pivot or no diagonal block")]
    ZeroPivot { block_row: usize },

    #[error("cannot read {path:?}: {cause}")]
    File { path: String, cause: String },

    #[error("{what} is not supported")]
    Unsupported { what: String },

    #[error("`{name}` names no device; use cpu, cuda, hip, or cuda:N or hip:N for the Nth card")]
    UnknownDevice { name: String },

    #[error("{device} cannot be used: {cause}")]
    Unavailable { device: String, cause: String },

    #[error("kernel {kernel} does not compile for {architecture}: {log}")]
    Compile { kernel: String, architecture: String, log: String },

    #[error("{function} failed with {name} ({status})")]
    Driver { function: &'static str, name: String, status: u32 },
}

impl Error {
    /// An [`Error::Overflow`].
    #[doc(hidden)]
    pub fn overflow(what: impl ToString) -> Self {
        Self::Overflow { what: what.to_string() }
    }

    pub(crate) fn unavailable(device: impl ToString, cause: impl ToString) -> Self {
        Self::Unavailable { device: device.to_string(), cause: cause.to_string() }
    }
}

/// Logs the failure of a clean-up, which has no caller to tell.
pub(crate) fn log_failure(action: &str, result: Result<()>) {
    if let Err(error) = result {
        log::warn!("could not {action}: {error}");
    }
}
