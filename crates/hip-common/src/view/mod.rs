//! Checked views of memory as batches of vectors or matrices.

mod batch;
mod coefficient;
mod layout;
mod shape;
mod storage;

pub use batch::{Batch, Matrices, MatricesMut, Vectors, VectorsMut};
pub use coefficient::Coefficient;
pub use layout::Layout;
pub use shape::{Line, Rectangle, Shape};
pub use storage::{Storage, StorageMut};
