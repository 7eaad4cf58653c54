//! The block-sparse routines.

mod convert;
mod factor;
mod fixture;
mod logging;
mod multiply;
mod raw_calls;
mod refusals;
mod solve;
mod waiting;
