//! Tests of hip-common, and of the emulator that the other tests rely on.

mod cache;
mod child;
mod emulation;
mod faults;
mod launches;
mod memory;
mod probes;
mod routines;
mod startup;
mod streams;
mod views;
mod workspace;
