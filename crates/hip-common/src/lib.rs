//! What `rocblas-rs`, `rocsolver-rs` and `rocsparse-rs` stand on: devices, memory, views and run-time kernels.
//!
//! Programs get the [`prelude`] from the library they use. The modules [`raw`], [`call`], [`gpu`] and [`cpu`] are for
//! writing routines.
//!
//! ```
//! use hip_common::prelude::*;
//!
//! let handle = Handle::on(Device::best()?)?;
//! let numbers = handle.upload(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! assert_eq!(numbers.vectors(3)?.count(), 2);
//! assert_eq!(numbers.download()?[5], 6.0);
//! # Ok::<(), Error>(())
//! ```

pub mod call;
pub mod cpu;
pub mod gpu;
pub mod logging;
pub mod raw;

mod backend;
mod device;
mod driver;
mod error;
mod event;
mod handle;
mod memory;
#[cfg(doctest)]
mod misuse;
mod numerics;
mod options;
mod report;
mod scalar;
mod view;

pub use backend::{Backend, Direction, Pitched};
pub use prelude::*;

/// Everything that a program needs beside the routines.
pub mod prelude {
    pub use half::f16;
    pub use num_complex::{Complex, Complex32, Complex64};

    pub use crate::device::{Device, Vendor};
    pub use crate::error::{Error, Result};
    pub use crate::event::Event;
    pub use crate::handle::Handle;
    pub use crate::logging::{Logging, Profile, Sink};
    pub use crate::memory::{Buffer, Region, Span, SpanMut, Staged, Table};
    pub use crate::numerics::{Abnormal, Abnormality, CheckNumerics, Element, Moment};
    pub use crate::options::Triangle::{self, Lower, Upper};
    pub use crate::options::{Diagonal, Operation, Order, Side};
    pub use crate::report::{Failure, Report};
    pub use crate::scalar::{Field, Precision, Real, Scalar};
    pub use crate::view::{
        Batch, Coefficient, Layout, Line, Matrices, MatricesMut, Rectangle, Shape, StagedBatch, Storage, StorageMut,
        Vectors, VectorsMut,
    };
}
