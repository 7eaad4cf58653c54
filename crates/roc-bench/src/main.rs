//! Tour, replay and benchmarks.

fn main() {}
