//! The product with a vector.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, Pattern, bsrmv};

use super::fixture::{HostMatrix, arrow, bipartite, pattern_of};

fn compare<T: Field>(handle: &Handle, pattern: &Pattern, layout: BlockLayout) -> Result<()> {
    println!("{} rows of {layout:?}", pattern.height());
    let mut random = Random::new(1);
    let values = random.vector::<T>(pattern.columns().len() * layout.area());
    let matrix = HostMatrix { pattern: pattern.clone(), layout, values };
    let a = matrix.upload(handle)?;
    let (given, alpha) = (random.members::<T>(1, a.columns()), random.scalar::<T>());
    let mut product = vec![wide(0.0); a.rows()];
    for (row, column, place) in matrix.places() {
        product[row] += wide(alpha) * wide(matrix.values[place]) * wide(given[0][column]);
    }

    for (increment, beta) in [(1, T::zero()), (-2, random.scalar())] {
        let old = if beta.is_zero() { vec![nan(); a.rows()] } else { random.vector(a.rows()) };
        let x = Operand::spaced(handle, Form::Plain, a.columns(), increment, &given)?;
        let mut y = Operand::spaced(handle, Form::Plain, a.rows(), increment, std::slice::from_ref(&old))?;
        bsrmv(handle, alpha, &a, x.view()?, &handle.upload(&[beta])?, y.view_mut()?)?;
        let add = |(&sum, &old): (&Wide, &T)| if beta.is_zero() { sum } else { sum + wide(beta) * wide(old) };
        assert_close(&y.read()?[0], &product.iter().zip(&old).map(add).collect::<Vec<_>>(), matrix.tolerance());
    }
    Ok(())
}

#[test]
fn rectangular_matrices_with_empty_rows() {
    let mut random = Random::new(2);
    let pattern = pattern_of(13, (0..70).map(|row| (0..row % 7).map(|_| random.usize(..13)).collect()));
    on_every_device(|handle| {
        compare::<f32>(handle, &pattern, BlockLayout::row_major(1))?;
        compare::<f64>(handle, &pattern, BlockLayout::row_major(3))?;
        compare::<f64>(handle, &pattern, BlockLayout::column_major(8))?;
        compare::<Complex32>(handle, &pattern, BlockLayout::column_major(11))?;
        compare::<Complex64>(handle, &pattern, BlockLayout::row_major(9))
    });
}

#[test]
fn long_rows_many_rows_and_no_blocks() {
    on_every_device(|handle| {
        let many = bipartite(if is_emulated(handle) { 100 } else { 20_000 });
        let patterns = [arrow(200), many, pattern_of(2, [vec![], vec![]])];
        patterns.iter().try_for_each(|pattern| compare::<f64>(handle, pattern, BlockLayout::row_major(3)))
    });
}
