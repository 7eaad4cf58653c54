//! Tests of rocsparse-rs.

mod bsr;
