//! From a body's result, or its panic, to what C gets.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{env, fmt};

use hip_common::Error;
use hip_common::logging::Library;
use log::Level;

use super::{CType, Variant};
use crate::{blas, sparse};

/// The variable that shows the `log` facade to a C program, in the syntax of `env_logger`.
const LOG_VARIABLE: &str = "ROC_RS_LOG";

/// What a function that returns a status has come to.
pub type Outcome = Result<(), Refusal>;

/// Why a function did not do its work.
#[derive(Debug)]
pub enum Refusal {
    NullHandle,
    /// An object was to be copied onto itself.
    SameObject,
    /// A size query was started twice, or stopped without a start.
    QueryMismatch,
    /// A size query is open, and has noted the call's need.
    Sized {
        increased: bool,
    },
    /// The panic hook has printed the cause.
    Panicked,
    Error(Error),
}

/// A `rocblas_status` or a `rocsparse_status`, whose numbers differ.
#[repr(transparent)]
pub struct Status(i32);

/// What a body can return.
pub trait Answer {
    type C: CType;

    fn for_c(self, variant: &Variant) -> Self::C;

    fn after_panic() -> Self;
}

/// Runs the body of an export. No panic gets past it.
#[inline(always)]
pub fn guarded<A: Answer>(variant: &Variant, body: impl FnOnce() -> A) -> A::C {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| A::after_panic()).for_c(variant)
}

/// Sends the `log` facade to the standard error stream, if the environment asks.
pub fn show_diagnostics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if env::var_os(LOG_VARIABLE).is_some() {
            // A Rust program that links this crate may have a logger of its own.
            env_logger::try_init_from_env(LOG_VARIABLE).ok();
        }
    });
}

impl Answer for Outcome {
    type C = Status;

    #[inline]
    fn for_c(self, variant: &Variant) -> Status {
        self.map_or_else(|refusal| refusal.report(variant), |()| Status(0))
    }

    fn after_panic() -> Self {
        Err(Refusal::Panicked)
    }
}

impl<T: CType + Default> Answer for T {
    type C = T;

    fn for_c(self, _: &Variant) -> T {
        self
    }

    fn after_panic() -> T {
        T::default()
    }
}

impl CType for Status {
    fn spelling(variant: &Variant) -> String {
        variant.own_type("status")
    }
}

impl Refusal {
    #[cold]
    pub fn report(self, variant: &Variant) -> Status {
        show_diagnostics();
        let level = match self {
            Self::Sized { .. } => Level::Debug,
            _ => Level::Error,
        };
        log::log!(target: "roc_capi", level, "{}: {self}", variant.name);
        let (blas, sparse) = self.statuses();
        Status(if variant.library == Library::Sparse { sparse.0 } else { blas.0 })
    }

    fn statuses(&self) -> (blas::Status, sparse::Status) {
        use blas::Status as Blas;
        use sparse::Status as Sparse;

        let only_blas = |status| (status, Sparse::internal_error);
        let only_sparse = |status| (Blas::internal_error, status);
        match self {
            Self::NullHandle => (Blas::invalid_handle, Sparse::invalid_handle),
            Self::SameObject => (Blas::invalid_pointer, Sparse::invalid_pointer),
            Self::QueryMismatch => only_blas(Blas::size_query_mismatch),
            Self::Sized { increased: true } => only_blas(Blas::size_increased),
            Self::Sized { increased: false } => only_blas(Blas::size_unchanged),
            Self::Panicked => only_blas(Blas::internal_error),
            Self::Error(error) => match error {
                Error::InvalidValue { .. } | Error::OtherDevice { .. } => (Blas::invalid_value, Sparse::invalid_value),
                Error::InvalidSize { .. } | Error::Mismatch { .. } | Error::Overlap { .. } | Error::Overflow { .. } => {
                    (Blas::invalid_size, Sparse::invalid_size)
                }
                Error::NullPointer { .. } => (Blas::invalid_pointer, Sparse::invalid_pointer),
                Error::OutOfMemory { .. } | Error::WorkspaceTooSmall { .. } => {
                    (Blas::memory_error, Sparse::memory_error)
                }
                Error::Unsupported { .. } => (Blas::not_implemented, Sparse::not_implemented),
                Error::Abnormal(_) => only_blas(Blas::check_numerics_fail),
                Error::Structure { .. } => only_sparse(Sparse::invalid_value),
                Error::Unsorted { .. } => only_sparse(Sparse::requires_sorted_storage),
                Error::NotAnalysed => only_sparse(Sparse::not_initialized),
                Error::ZeroPivot { .. } => only_sparse(Sparse::zero_pivot),
                _ => (Blas::internal_error, Sparse::internal_error),
            },
        }
    }
}

impl From<Error> for Refusal {
    #[inline]
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NullHandle => out.write_str("handle is a null pointer"),
            Self::SameObject => out.write_str("dest and src are the same object"),
            Self::QueryMismatch => out.write_str("a size query must be started once and then stopped once"),
            Self::Sized { .. } => out.write_str("nothing is computed while a size query is open"),
            Self::Panicked => out.write_str("the library panicked"),
            Self::Error(error) => error.fmt(out),
        }
    }
}
