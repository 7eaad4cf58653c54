//! Tests of hip-common, and of the emulator that the other tests rely on.

mod emulation;
mod launches;
mod probes;
