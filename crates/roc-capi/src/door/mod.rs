//! What the functions of all three libraries share.

#[macro_use]
mod enumeration;
#[macro_use]
mod export;

mod context;
mod status;
mod types;
mod variant;

pub use context::{Context, HandleRef, Reader, run};
pub use enumeration::{Constant, Enumeration};
pub use export::{Export, Function};
pub use status::{Answer, Outcome, Refusal, guarded, show_diagnostics};
pub use types::*;
pub use variant::{Variant, precision_of};
