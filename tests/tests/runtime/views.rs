//! Views are accepted only if they fit and, to be written, do not overlap.

use std::collections::HashSet;

use hip_common::raw::Address;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use roc_tests::*;

/// The length and step of each direction in which a batch extends.
type Axes = [(usize, usize); 3];

fn seeded() -> Config {
    Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Mostly small enough to fit, and otherwise near where something wraps.
fn size() -> impl Strategy<Value = usize> {
    let near = |power: u32| (0..3_usize).prop_map(move |step| ((1_u128 << power) - 2 + step as u128) as usize);
    prop_oneof![16 => 0..5_usize, 4 => 5..30_usize, 1 => near(32), 1 => near(61), 1 => near(63), 1 => near(64)]
}

/// One past the last element, by arithmetic that cannot wrap; 0 if there is none.
fn reach(offset: usize, axes: Axes) -> u128 {
    if axes.iter().any(|&(length, _)| length == 0) {
        return 0;
    }
    axes.iter().fold(offset as u128 + 1, |end, &(length, step)| end.saturating_add((length as u128 - 1) * step as u128))
}

/// By visiting every element until one comes twice.
fn overlaps([(rows, down), (columns, across), (members, stride)]: Axes) -> bool {
    let mut seen = HashSet::new();
    let mut places = (0..members).flat_map(|member| {
        (0..columns).flat_map(move |column| (0..rows).map(move |row| row * down + column * across + member * stride))
    });
    places.any(|place| !seen.insert(place))
}

fn check<S: Shape>(room: usize, layout: Layout<S>, offset: usize, axes: Axes) -> Result<(), TestCaseError> {
    let mut memory = vec![0.0_f64; room];
    let (needed, [.., (count, stride)]) = (reach(offset, axes), axes);
    let layout = layout.offset(offset).stride(stride).count(count);
    let huge = axes.iter().any(|&(length, step)| length.max(step).max(offset) > isize::MAX as usize);

    match memory.view(layout) {
        Ok(view) => prop_assert!(needed <= room as u128 && view.count() == count),
        Err(Error::ShortBuffer { needed: told, length, .. }) => {
            prop_assert!(told as u128 == needed && length == room && told > room);
        }
        Err(Error::Overflow { .. }) => prop_assert!(huge || needed > usize::MAX as u128),
        Err(error) => prop_assert!(false, "{error}"),
    }
    match memory.view_mut(layout) {
        Ok(_) => prop_assert!(needed == 0 || (needed <= room as u128 && !overlaps(axes))),
        // Three directions that interleave are refused without a search.
        Err(Error::Overlap { .. }) => prop_assert!(overlaps(axes) || axes.iter().all(|&(length, _)| length > 1)),
        Err(error) => prop_assert_eq!(Some(error), memory.view(layout).err()),
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn vectors_fit_or_are_refused(
        room in 0..200_usize,
        [length, step, offset, stride, count] in [size(), size(), size(), size(), size()],
        backwards: bool,
    ) {
        let increment = if backwards { (step as isize).wrapping_neg() } else { step as isize };
        let axes = [(length, increment.unsigned_abs()), (1, 0), (count, stride)];
        check(room, Layout::vectors(length).increment(increment), offset, axes)?;
    }

    #[test]
    fn matrices_fit_or_are_refused(
        room in 0..200_usize,
        [rows, columns, ld, offset, stride, count] in [size(), size(), size(), size(), size(), size()],
        by_rows: bool,
    ) {
        let (order, down, across) = if by_rows { (Order::RowMajor, ld, 1) } else { (Order::ColumnMajor, 1, ld) };
        let layout = Layout::matrices(rows, columns).order(order).leading_dimension(ld);
        check(room, layout, offset, [(rows, down), (columns, across), (count, stride)])?;
    }

    #[test]
    fn uncounted_matrices_take_the_whole_buffer_or_are_refused(room in 0..60_usize, rows in size(), columns in size()) {
        let elements = rows as u128 * columns as u128;
        match vec![0.0_f32; room].matrices_mut(rows, columns) {
            Ok(view) if elements == 0 => prop_assert_eq!(view.members(), None),
            Ok(view) => prop_assert_eq!(view.count() as u128 * elements, room as u128),
            Err(Error::ShortBuffer { .. }) => prop_assert!(!(room as u128).is_multiple_of(elements)),
            Err(error) => prop_assert!(elements.max(rows.max(columns) as u128) > isize::MAX as u128, "{error}"),
        }
    }
}

#[test]
fn refusals_show_the_numbers() {
    let mut memory = [0.0_f32; 20];
    assert_refused(memory.matrices(3, 3), &["3 by 3", "needs 27", "has 20"]);
    assert_refused(memory.view(Layout::vectors(2).offset(21)), &["offset 21", "needs 23", "has 20"]);
    assert_refused(memory.view_mut(Layout::matrices(3, 3).leading_dimension(2).count(1)), &["dimension 2", "overlap"]);
    assert_refused(memory.view_mut(Layout::vectors(4).stride(0).count(2)), &["stride 0", "overlap"]);
    assert_refused(memory.matrices(1 << 32, 1 << 32), &["4294967296 by 4294967296", "overflows"]);
    assert_refused(memory.matrices(4, 5).unwrap().square("A"), &["A must be square", "4 by 5"]);
    assert_refused(Span::from(&memory[..]).part(5..21), &["5..21", "has 20"]);
}

#[test]
fn interleaved_members_and_tiles_of_one_matrix_can_be_written() -> Result<()> {
    let mut memory = [0.0_f32; 24];
    assert_eq!(memory.view_mut(Layout::interleaved(4, 6))?.count(), 6);
    assert_eq!(memory.view_mut(Layout::matrices(2, 4).leading_dimension(6).stride(2).count(3))?.count(), 3);
    Ok(())
}

#[test]
fn parts_of_a_batch_start_at_the_right_member() -> Result<()> {
    let handle = Handle::on(Device::CPU)?;
    let memory = numbers::<f64>(0..12);
    let table = handle.table(memory.chunks(3))?;
    for batch in [memory.vectors(3)?, table.vectors(3)?] {
        let (front, back) = batch.split_at(1)?;
        assert_eq!((front.count(), back.count()), (1, 3));
        // SAFETY: the back has three members.
        let last_of_second = unsafe { back.reversed().raw_on(&handle, "x")?.member::<f64>(1, 3) };
        assert_eq!(Address::of(last_of_second), Address::of(&memory[8]));
        assert_refused(batch.split_at(5), &["needs 5", "has 4"]);
        assert_refused(batch.shared(9), &["has 1 members", "has 4"]);
    }
    let shared = memory.vector().shared(9)?;
    assert_eq!((shared.count(), shared.raw_on(&handle, "x")?.origin.stride), (9, 0));
    Ok(())
}
