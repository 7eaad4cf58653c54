//! Checked views of memory as batches of vectors or matrices.

mod batch;
mod coefficient;
#[cfg(any(feature = "faer", feature = "nalgebra", feature = "ndarray"))]
mod foreign;
mod layout;
mod shape;
mod staged;
mod storage;

pub use batch::{Batch, Matrices, MatricesMut, Vectors, VectorsMut};
pub use coefficient::Coefficient;
pub use layout::Layout;
pub use shape::{Line, Rectangle, Shape};
pub use staged::StagedBatch;
pub use storage::{Storage, StorageMut};
