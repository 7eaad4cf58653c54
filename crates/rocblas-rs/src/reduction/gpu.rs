//! Planning and launching `blas/reduce.hip`.

use hip_common::gpu::{Grid, Instance, Kernel, Stream, Variant};
use hip_common::raw::{Address, Form, RawVectors};
use hip_common::{Precision, Result, sources};

use super::{Kind, Outputs, Reduction};

#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments {
    x: RawVectors,
    y: RawVectors,
    n: usize,
    count: usize,
    segments: usize,
    segment_length: usize,
    partial: Address,
    results: Address,
    group_bits: u32,
    merges: bool,
}

static REDUCE: Kernel<Arguments> = Kernel::new("Reduce", sources!["blas/reduce.hip"]);

const THREADS: usize = 256;
/// The bytes of each vector that a thread has in flight.
const BYTES_IN_FLIGHT: usize = 32;
/// Members are cut into segments until this many threads have work, which fills any card several times.
const WANTED_THREADS: usize = 1 << 20;
/// Up to this many turns of a thread's loop are quicker than a second launch.
const TURNS_UNCUT: usize = 4;

/// How a batch is shared among groups of lanes.
pub struct Plan {
    group: usize,
    pub segments: usize,
    segment_length: usize,
}

impl Plan {
    pub fn of(&Reduction { precision, n, count, x, .. }: &Reduction) -> Self {
        let (n, count, depth) = (n as usize, count as usize, depth(precision));
        let interleaved = x.origin.form == Form::Strided && (1..x.increment.abs()).contains(&x.origin.stride);
        // A large batch needs no help to fill the card, so a lane may as well take several turns between its shuffles.
        let turns = if count.saturating_mul(n) >= WANTED_THREADS * depth * TURNS_UNCUT && n >= THREADS {
            TURNS_UNCUT
        } else {
            1
        };
        let group = if interleaved && count > 1 { 1 } else { group_for(n.div_ceil(depth * turns)) };
        let turn = group * depth;
        let wanted = if n <= TURNS_UNCUT * turn { 1 } else { (WANTED_THREADS / group / count).max(1) };
        let segment_length = n.div_ceil(wanted).next_multiple_of(turn);
        Self { group, segments: n.div_ceil(segment_length), segment_length }
    }
}

fn depth(precision: Precision) -> usize {
    BYTES_IN_FLIGHT / precision.bytes()
}

fn group_for(lanes: usize) -> usize {
    lanes.min(THREADS).next_power_of_two()
}

fn kernel(precision: Precision, kind: Kind) -> Instance<Arguments> {
    REDUCE.of(precision, [kind as usize, THREADS, depth(precision)])
}

/// # Safety
/// As for [`Reduction::run`], with outputs that have room.
pub unsafe fn run(stream: &Stream, reduction: &Reduction, Outputs { partial, results }: Outputs) -> Result<()> {
    let (Reduction { precision, kind, x, y, .. }, n, count) =
        (*reduction, reduction.n as usize, reduction.count as usize);
    let (Plan { group, segments, segment_length }, kernel) = (Plan::of(reduction), kernel(precision, kind));
    let launch = |arguments: Arguments| {
        let lanes = (count * arguments.segments) << arguments.group_bits;
        // SAFETY: the grid has a group for each segment, and the caller vouches for the memory.
        unsafe { stream.launch(&kernel, Grid::new(lanes.div_ceil(THREADS), THREADS), &arguments) }
    };
    let group_bits = group.ilog2();
    let first = Arguments { x, y, n, count, segments, segment_length, partial, results, group_bits, merges: false };
    launch(first)?;
    if segments > 1 {
        launch(Arguments { n: segments, segments: 1, group_bits: group_for(segments).ilog2(), merges: true, ..first })?;
    }
    Ok(())
}

pub fn sample_kernels() -> Vec<Variant> {
    let samples = [(Precision::F32, Kind::Dot), (Precision::C32, Kind::ConjugatedDot), (Precision::C64, Kind::Norm)];
    samples.map(|(precision, kind)| kernel(precision, kind).into()).into()
}
