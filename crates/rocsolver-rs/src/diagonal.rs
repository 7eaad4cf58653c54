//! The little jobs that touch only the diagonal of each matrix.

use hip_common::cpu::for_each_range;
use hip_common::gpu::{Grid, Instance, Kernel};
use hip_common::raw::{Address, RawMatrices};
use hip_common::{Backend, Field, Precision, Result, Scalar, sources, with_field};

use crate::problem::Problem;
use crate::raw::Info;

/// Its twin is in `solver/diagonal.hip`.
#[derive(Clone, Copy)]
#[repr(C, i32)]
pub enum Job {
    /// Sets each entry to one.
    SetOnes,
    /// Reports the first entry that is zero.
    FindZero(Info),
    /// Writes `2 Σ ln |entry|` for each member, in the real precision.
    SumLogarithms(Address),
}

/// The diagonals of a batch of at least one member.
#[derive(Clone, Copy)]
pub struct Diagonals {
    pub precision: Precision,
    pub a: RawMatrices,
    pub n: usize,
    pub count: usize,
}

/// The twin of `Diagonals::Arguments`.
#[repr(C)]
pub struct Arguments {
    a: RawMatrices,
    n: usize,
    count: usize,
    job: Job,
    lanes: u32,
}

static DIAGONALS: Kernel<Arguments> = Kernel::new("Diagonals", sources!["solver/diagonal.hip", "solver/problem.h"]);
const THREADS: usize = 128;
/// The lanes that share a member leave each other at least this many entries.
const ENTRIES_A_LANE: usize = 2;
const NANOSECONDS_AN_ENTRY: f64 = 5.0;

pub fn kernel(precision: Precision) -> Instance<Arguments> {
    DIAGONALS.of(precision, [])
}

impl Diagonals {
    pub fn of(problem: &Problem) -> Self {
        Self { precision: problem.precision, a: problem.a, n: problem.n, count: problem.count }
    }

    /// # Safety
    /// The matrices, and the job's result for each, must be as [`Handle::run`](hip_common::Handle::run) requires.
    pub unsafe fn run(&self, backend: &Backend, job: Job) -> Result<()> {
        let Self { precision, a, n, count } = *self;
        let Backend::Gpu(stream) = backend else {
            for_each_range(count, 1, NANOSECONDS_AN_ENTRY * (n + 1) as f64, |members| {
                // SAFETY: the caller vouches for the memory, and each member has one thread.
                with_field!(precision, T => members.for_each(|member| unsafe { self.on_cpu::<T>(member, job) }));
            });
            return Ok(());
        };
        let lanes = (n / ENTRIES_A_LANE).next_power_of_two().min(stream.target().wave);
        let grid = Grid::new(count.div_ceil(THREADS / lanes), THREADS);
        // SAFETY: the grid has `lanes` threads for each member, and the caller vouches for the memory.
        unsafe { stream.launch(&kernel(precision), grid, &Arguments { a, n, count, job, lanes: lanes as u32 }) }
    }

    unsafe fn on_cpu<T: Field>(&self, member: usize, job: Job) {
        // SAFETY: the entries are inside the member, and the caller vouches for that and for its result.
        unsafe {
            let step = self.a.ld as usize + 1;
            let mut entries = (0..self.n).map(|index| self.a.origin.member::<T>(member).add(index * step));
            match job {
                Job::SetOnes => entries.for_each(|entry| entry.write(T::one())),
                Job::FindZero(info) => {
                    info.set(member, entries.position(|entry| (*entry).is_zero()).map_or(0, |at| at + 1))
                }
                Job::SumLogarithms(sums) => {
                    let sum = entries.fold(0.0, |sum, entry| sum + (*entry).widen().norm().ln());
                    sums.pointer::<T::Real>().add(member).write(Scalar::narrow((2.0 * sum).into()));
                }
            }
        }
    }
}
