//! Gathering scalar rows into blocks. This is set-up work, which the host does for every device.

use bytemuck::Pod;
use hip_common::{Device, Error, Result};
use rayon::prelude::*;

use super::{BlockLayout, Pattern};

/// What fills the last block's diagonal, where a matrix's order is no multiple of the block size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Padding {
    /// Zeros, as in rocSPARSE. A solve then finds a zero pivot there.
    Zero,
    /// Ones, which keep a regular matrix regular. The matrix must be square.
    Identity,
}

/// Rows are shared among threads in runs of about this many entries.
const ENTRIES_A_TASK: usize = 1 << 15;

fn block_rows_a_task(scalars: &Pattern, block_rows: usize) -> usize {
    (ENTRIES_A_TASK * block_rows / (scalars.columns().len() + block_rows).max(1)).max(1)
}

/// The blocks of `size` in which `scalars` has an entry, or that `padding` fills.
pub fn block_pattern(scalars: &Pattern, size: usize, padding: Padding) -> Pattern {
    let (height, width) = (scalars.height().div_ceil(size), scalars.width().div_ceil(size));
    let padded_row = (padding == Padding::Identity).then_some(scalars.height() / size);
    let run = block_rows_a_task(scalars, height);
    let mut counts = vec![0; height + 1];
    let tasks = counts[1..].par_chunks_mut(run).enumerate().map(|(task, counts)| {
        let (mut columns, mut of_row) = (Vec::new(), Vec::new());
        for (block_row, count) in (task * run..).zip(counts) {
            of_row.clear();
            for row in block_row * size..scalars.height().min((block_row + 1) * size) {
                of_row.extend(scalars.row(row).iter().map(|&column| (column as u32 / size as u32) as i32));
            }
            of_row.extend((padded_row == Some(block_row)).then_some(block_row as i32));
            of_row.dedup();
            of_row.sort_unstable();
            of_row.dedup();
            *count = of_row.len() as i32;
            columns.extend_from_slice(&of_row);
        }
        columns
    });
    let columns = tasks.collect::<Vec<_>>().concat();
    (0..height).for_each(|row| counts[row + 1] += counts[row]);
    Pattern::trusted(width, counts, columns)
}

/// The values of `blocks`, which is the [`block_pattern`] of `scalars`. `padding` is the one of an identity, if any.
pub fn block_values<T: Pod + Send + Sync>(
    (scalars, values): (&Pattern, &[T]),
    (blocks, layout): (&Pattern, BlockLayout),
    padding: Option<T>,
) -> Result<Vec<T>> {
    let (size, area) = (layout.size, layout.area());
    let length = blocks.columns().len() * area;
    let no_room =
        |_| Error::OutOfMemory { device: Device::CPU.to_string(), bytes: length.saturating_mul(size_of::<T>()) };
    let mut all = Vec::new();
    all.try_reserve_exact(length).map_err(no_room)?;
    all.par_extend(rayon::iter::repeat_n(T::zeroed(), length).with_min_len(ENTRIES_A_TASK));

    let mut rest = all.as_mut_slice();
    let take = |block_row| rest.split_off_mut(..blocks.row(block_row).len() * area).unwrap_or_default();
    let block_rows: Vec<&mut [T]> = (0..blocks.height()).map(take).collect();
    let run = block_rows_a_task(scalars, blocks.height());
    block_rows.into_par_iter().with_min_len(run).enumerate().for_each(|(block_row, out)| {
        let block_columns = blocks.row(block_row);
        for (down, row) in (block_row * size..(block_row + 1) * size).enumerate() {
            // A row's columns ascend, so each search starts at the last one's block.
            let mut block = 0;
            let mut put = |column: usize, value: T| {
                if block_columns[block] as usize != column / size {
                    block += block_columns[block..].partition_point(|&other| (other as usize) < column / size);
                }
                out[block * area + layout.place(down, column % size)] = value;
            };
            if row < scalars.height() {
                scalars.entries(row).for_each(|entry| put(scalars.columns()[entry] as usize, values[entry]));
            } else if let Some(one) = padding {
                put(row, one);
            }
        }
    });
    Ok(all)
}
