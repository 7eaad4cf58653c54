//! Other libraries, loaded at run time so that an absent one is only absent.

mod cuda;
mod openblas;

pub(crate) use cuda::by_precision;
pub use cuda::{Cuda, succeeded};
pub use openblas::OpenBlas;
