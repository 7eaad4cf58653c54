//! Tests of rocsparse-rs.

mod bsr;
mod gtsv;
mod matrix_market;
