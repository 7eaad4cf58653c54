//! The trace, bench and profile layers of all three libraries, in AMD's formats.
//!
//! A handle starts with what the environment says, and [`Handle::set_logging`](crate::Handle::set_logging) replaces
//! that. A routine gives one [`Description`] of its call, from which every layer's line is made.
//!
//! ```
//! use hip_common::prelude::*;
//!
//! let mut handle = Handle::new()?;
//! let profile = Profile::new(Sink::stderr());
//! handle.set_logging(Logging::off().trace(Sink::facade(log::Level::Debug)).profile(&profile));
//! // Calls on the handle go here.
//! profile.write();
//! # Ok::<(), Error>(())
//! ```

pub mod session;

mod description;
mod frame;
mod lines;
mod logger;
mod profile;
mod settings;
mod sink;
mod value;

pub use description::{Description, Library, Width};
pub(crate) use frame::around_launch;
pub use lines::atomics;
pub(crate) use logger::Logger;
pub use logger::log_without_handle;
pub use profile::Profile;
pub(crate) use settings::rocblas_mask;
pub use settings::{Logging, rocblas_size};
pub use sink::Sink;
pub use value::{General, Lettered, Value};
