//! Tests of rocsparse-rs.

mod bsr;
mod matrix_market;
