//! `libroc_capi.so`: the C ABI of rocBLAS, rocSOLVER and rocSPARSE over this workspace's routines.
//!
//! A function is declared once, in `blas`, `solver` or `sparse`, with the macros of `door`. That declaration gives
//! its exports in every precision, batch form and width, and its prototypes in the [headers](header). A routine's
//! declaration only builds the raw call that the Rust API builds too: checks and log lines belong to that call.

#[macro_use]
mod door;

pub mod header;

mod blas;
mod solver;
mod sparse;
