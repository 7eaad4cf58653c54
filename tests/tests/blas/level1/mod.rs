//! The routines on vectors.

mod arguments;
mod axpy;
mod huge;
mod rotm;
mod rotmg;
mod sums;

use roc_tests::*;

/// Lengths with their batches: under and over a 16-byte pack, a block's share and a CPU thread's.
fn shapes(handle: &Handle) -> Vec<(usize, usize)> {
    let mut shapes = vec![(1, 1), (1, 7), (3, 5), (8, 1), (8, 33), (16, 70), (37, 3), (131, 5), (4099, 2)];
    if !is_emulated(handle) {
        shapes.extend([(70_001, 3), (24, 5000)]);
    }
    shapes
}

const INCREMENTS: [(isize, isize); 5] = [(1, 1), (-1, -1), (1, -1), (-2, 3), (3, 1)];

/// Each shape in each form, with unit increments and with one of the other pairs in turn.
fn cases(handle: &Handle) -> Vec<(Form, usize, usize, (isize, isize))> {
    let placed = shapes(handle).into_iter().flat_map(|(n, count)| FORMS.map(|form| (form, n, count)));
    let others = INCREMENTS[1..].iter().cycle();
    let pairs = |((form, n, count), other): (_, &_)| [(form, n, count, INCREMENTS[0]), (form, n, count, *other)];
    placed.zip(others).flat_map(pairs).collect()
}
