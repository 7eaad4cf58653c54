//! The analysis as the kernels read it. The `#[repr(C)]` types have twins in `kernels/sparse/bsr/schedule.h`.

use bytemuck::{Pod, Zeroable, cast_slice};
use hip_common::call::{Lasting, scratch_bytes};
use hip_common::raw::Address;
use hip_common::{Backend, Result};
use rayon::prelude::*;

use super::long_rows::with_partial_sums;
use crate::bsr::dependencies::{Dependencies, LevelOrder};

pub const ABSENT: i32 = -1;
const ROWS_A_TASK: usize = 4096;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    index: i32,
    diagonal: i32,
    end: i32,
    level: i32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    position: i32,
    block: i32,
}

/// A schedule among a kernel's arguments.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct KernelSchedule {
    arrays: [Address; 4],
    /// With the partial sums of long rows.
    pub row_count: i32,
    matrix_rows: i32,
}

/// The room for the `Counters` at the start of a waiting kernel's scratch memory, which keeps what follows aligned.
pub const COUNTER_BYTES: usize = 256;

/// Where a waiting kernel takes its tickets and reports zero pivots.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Progress {
    pub counters: Address,
    pub zero_pivot: Address,
}

/// Rows, links, positions and level starts, in one allocation.
#[derive(Debug)]
pub struct Schedule {
    memory: Lasting,
    starts: [usize; 4],
    row_count: i32,
    matrix_rows: i32,
}

impl Schedule {
    /// Lays the schedule out and uploads it. This waits.
    pub fn new(backend: &Backend, dependencies: &Dependencies, order: &LevelOrder) -> Result<Self> {
        let Some(extended) = with_partial_sums(dependencies) else {
            let (rows, links) = rows_and_links(dependencies, order);
            return Self::upload(backend, &rows, &links, &order.positions, &order.starts);
        };
        let order = extended.dependencies.level_order();
        let (mut rows, links) = rows_and_links(&extended.dependencies, &order);
        rows.iter_mut().for_each(|row| row.index = extended.originals[row.index as usize]);
        let positions: Vec<i32> = extended.places.iter().map(|&place| order.positions[place as usize]).collect();
        Self::upload(backend, &rows, &links, &positions, &order.starts)
    }

    fn upload(backend: &Backend, rows: &[Row], links: &[Link], positions: &[i32], levels: &[i32]) -> Result<Self> {
        let arrays: [&[i32]; 4] = [cast_slice(rows), cast_slice(links), positions, levels];
        let bytes_before = |array: usize| scratch_bytes(arrays[..array].iter().map(|&array| Some(size_of_val(array))));
        let starts = [0, bytes_before(1)?, bytes_before(2)?, bytes_before(3)?];
        let memory = Lasting::new(backend, bytes_before(4)?)?;
        let schedule = Self { memory, starts, row_count: rows.len() as i32, matrix_rows: positions.len() as i32 };
        for (address, array) in schedule.on(backend)?.arrays.into_iter().zip(arrays) {
            // SAFETY: the allocation has room for each array at its start.
            unsafe { backend.write(address, array) }?;
        }
        Ok(schedule)
    }

    /// The schedule for a launch on `backend`, which must be on its device.
    pub fn on(&self, backend: &Backend) -> Result<KernelSchedule> {
        let first = self.memory.address_on(backend, "the plan")?;
        Ok(KernelSchedule {
            arrays: self.starts.map(|start| first.plus(start)),
            row_count: self.row_count,
            matrix_rows: self.matrix_rows,
        })
    }
}

fn rows_and_links(dependencies: &Dependencies, order: &LevelOrder) -> (Vec<Row>, Vec<Link>) {
    let tasks = order.rows.par_chunks(ROWS_A_TASK);
    let link_count = |indices: &[i32]| indices.iter().map(|&index| dependencies.link_count(index as usize)).sum();
    let counts: Vec<usize> = tasks.clone().map(link_count).collect();
    let (mut rows, mut links) = (vec![Row::zeroed(); order.rows.len()], vec![Link::zeroed(); counts.iter().sum()]);

    let (mut rest, total) = (links.as_mut_slice(), counts.iter().sum::<usize>());
    let share = |&count: &usize| (total - rest.len(), rest.split_off_mut(..count).unwrap_or_default());
    let shares: Vec<(usize, &mut [Link])> = counts.iter().map(share).collect();

    let columns = dependencies.pattern.columns();
    tasks.zip(rows.par_chunks_mut(ROWS_A_TASK)).zip(shares).for_each(|((indices, rows), (first_link, links))| {
        let mut end = 0;
        for (&index, row) in indices.iter().zip(rows) {
            let (entries, diagonal) = dependencies.entries(index as usize);
            let own = &mut links[end..end + entries.len()];
            end += own.len();
            for (link, entry) in own.iter_mut().zip(entries) {
                let position = order.positions[columns[entry] as usize];
                *link = Link { position, block: dependencies.block(entry) as i32 };
            }
            own.sort_unstable_by_key(|link| link.position);
            let diagonal = diagonal.map_or(ABSENT, |entry| dependencies.block(entry) as i32);
            *row = Row { index, diagonal, end: (first_link + end) as i32, level: dependencies.levels[index as usize] };
        }
    });
    (rows, links)
}
