//! Incomplete LU.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, Pattern, bsrilu0, bsrsm_analysis};

use super::fixture::{HostMatrix, arrow, band, bipartite, pattern_of, scattered};

/// Scalar ILU(0) over the entries of the blocks, in which a zero or missing pivot counts as one.
fn reference<T: Field>(matrix: &HostMatrix<T>) -> Vec<Wide> {
    let mut rows = vec![std::collections::BTreeMap::new(); matrix.rows()];
    matrix.places().for_each(|(row, column, place)| _ = rows[row].insert(column, place));
    let mut values: Vec<Wide> = matrix.values.iter().copied().map(wide).collect();
    for (row, entries) in rows.iter().enumerate() {
        for (&k, &link) in entries.range(..row) {
            let pivot = rows[k].get(&k).map(|&place| values[place]).filter(|&pivot| magnitude(pivot) != 0.0);
            values[link] /= pivot.unwrap_or(wide(1.0));
            for (column, &source) in rows[k].range(k + 1..) {
                if let Some(&target) = entries.get(column) {
                    values[target] = values[target] - values[link] * values[source];
                }
            }
        }
    }
    values
}

/// Compares the factors, and returns the zero pivot.
fn compare<T: Field>(handle: &Handle, matrix: &HostMatrix<T>) -> Result<Option<usize>> {
    println!("{} rows of {:?}", matrix.pattern.height(), matrix.layout);
    let mut a = matrix.upload(handle)?;
    let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
    let zero_pivot = bsrilu0(handle, &plan, &mut a)?.wait()?;
    assert_close(&a.values().download()?, &reference(matrix), matrix.tolerance());
    Ok(zero_pivot)
}

fn compare_dominant<T: Field>(handle: &Handle, pattern: &Pattern, layout: BlockLayout) -> Result<()> {
    assert_eq!(compare(handle, &HostMatrix::<T>::dominant(&mut Random::new(1), pattern, layout))?, None);
    Ok(())
}

#[test]
fn factors_match_scalar_ilu() {
    let (pattern, small) = (scattered(&mut Random::new(2), 25, 8), band(3, 1));
    on_every_device(|handle| {
        compare_dominant::<f32>(handle, &pattern, BlockLayout::column_major(1))?;
        compare_dominant::<Complex32>(handle, &pattern, BlockLayout::column_major(4))?;
        compare_dominant::<Complex64>(handle, &pattern, BlockLayout::row_major(5))?;
        for size in [3, 8, 9] {
            compare_dominant::<f64>(handle, &pattern, BlockLayout::row_major(size))?;
        }
        // Blocks of 23 leave room for only some in shared memory, and of 67 for none.
        compare_dominant::<f64>(handle, &small, BlockLayout::column_major(23))?;
        compare_dominant::<f64>(handle, &small, BlockLayout::row_major(67))
    });
}

#[test]
fn chains_long_rows_and_wide_levels() {
    on_every_device(|handle| {
        let wide_levels = bipartite(if is_emulated(handle) { 40 } else { 10_000 });
        let patterns = [band(30, 1), band(42, 36), arrow(100), wide_levels];
        patterns.iter().try_for_each(|pattern| compare_dominant::<f64>(handle, pattern, BlockLayout::row_major(3)))
    });
}

#[test]
fn zero_pivots_and_missing_diagonals_are_reported() {
    on_every_device(|handle| {
        let layout = BlockLayout::row_major(3);
        let gapped = pattern_of(4, [vec![0, 1], vec![0, 2, 3], vec![1, 2, 3], vec![1]]);
        assert_eq!(compare(handle, &HostMatrix::<f64>::dominant(&mut Random::new(3), &gapped, layout))?, Some(1));

        // [I I; I I] is regular block by block, but its second pivot cancels.
        let values = [[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]; 4].concat();
        assert_eq!(compare(handle, &HostMatrix { pattern: band(2, 1), layout, values })?, Some(1));
        Ok(())
    });
}
