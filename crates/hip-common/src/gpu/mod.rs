//! The one GPU code path, for both vendors: cards, streams, and kernels compiled at run time.

mod architectures;
mod cache;
mod card;
mod compiler;
mod context;
mod event;
mod installation;
mod kernel;
mod pitched;
mod rehearsal;
mod stream;
mod target;

pub(crate) use card::Card;
pub use compiler::{Compiled, Compiler};
pub(crate) use event::GpuEvent;
pub(crate) use installation::Installation;
pub use kernel::{Grid, Instance, Kernel, Source, Variant};
pub(crate) use rehearsal::is_rehearsing;
pub(crate) use stream::Release;
pub use stream::Stream;
pub use target::Target;
