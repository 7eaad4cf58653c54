//! Memory on a device: owned, borrowed, and kept by a handle.

mod allocation;
mod buffer;
mod lasting;
mod pool;
mod span;
mod staged;
mod table;
mod workspace;

pub use buffer::Buffer;
pub use lasting::Lasting;
pub(crate) use pool::{Lease, Pool};
pub use span::{Region, Span, SpanMut};
pub use staged::{Lent, Staged};
pub use table::Table;
pub use workspace::{Scratch, Workspace, WorkspacePolicy, scratch_bytes};
