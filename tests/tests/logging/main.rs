//! The trace, bench and profile layers, and the lines of check_numerics.

mod formats;
mod process;
mod sinks;
