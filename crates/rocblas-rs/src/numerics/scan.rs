//! Scanning an operand, on either kind of device.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use hip_common::call::Inspection;
use hip_common::cpu::{Isa, SimdTask, with_simd};
use hip_common::gpu::{Grid, Instance, Kernel, Stream, Variant};
use hip_common::raw::Address;
use hip_common::{Backend, Error, Precision, Result, Scalar, sources, with_scalar};

use super::operand::Lines;
use super::{Findings, Operand};
use crate::pieces::{for_each_share, pieces};

/// What a scan found. Its twin is in `blas/scan.hip`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub findings: Findings,
    unused: u32,
    /// The complement of the least `index << Findings::BITS | findings` among the wanted, so that zero means none.
    first: u64,
}

impl Summary {
    /// The index of the first element with a wanted finding, and what it has.
    pub fn first(&self) -> Option<(usize, Findings)> {
        let key = !self.first;
        (self.first != 0).then(|| ((key >> Findings::BITS) as usize, Findings(key as u32).in_slot(0)))
    }
}

/// What the scans of a call have in common.
#[derive(Clone, Copy)]
pub struct Job {
    pub precision: Precision,
    pub count: i64,
    /// The findings whose first place is wanted.
    pub wanted: Findings,
}

#[repr(C)]
struct Arguments {
    lines: Lines,
    count: i64,
    summary: Address,
    wanted: Findings,
}

static SCAN: Kernel<Arguments> =
    Kernel::new("Scan", sources!["blas/scan.hip", "blas/findings.h", "blas/positions.h", "common/half.h"]);
const THREADS: usize = 256;
const DEPTH: usize = 4;

fn kernel(precision: Precision) -> Instance<Arguments> {
    SCAN.of(precision, [THREADS, DEPTH])
}

pub fn sample_kernels() -> Vec<Variant> {
    [Precision::F16, Precision::C64].map(|precision| kernel(precision).into()).into()
}

impl Job {
    /// Scans each operand, and waits once.
    ///
    /// # Safety
    /// The operands must be readable on `stream`, and `summaries` be the findings of an [`Inspection`].
    pub unsafe fn on_gpu(
        &self,
        backend: &Backend,
        stream: &Stream,
        operands: &[Operand],
        summaries: Address,
    ) -> Result<Vec<Summary>> {
        let bytes = operands.len() * size_of::<Summary>();
        assert!(bytes <= Inspection::FINDINGS_BYTES, "no routine has so many operands");
        // SAFETY: the summaries fit, and the kernel reads only the operand's elements.
        unsafe {
            backend.fill(summaries, 0, bytes)?;
            for (index, &Operand { name, lines, .. }) in operands.iter().enumerate() {
                let elements = self.count.checked_mul(lines.lines).and_then(|all| all.checked_mul(lines.length));
                let blocks = (elements.ok_or_else(|| Error::overflow(name))? as usize).div_ceil(THREADS * DEPTH);
                let summary = summaries.plus(index * size_of::<Summary>());
                let arguments = Arguments { lines, count: self.count, summary, wanted: self.wanted };
                stream.launch(&kernel(self.precision), Grid::new(blocks, THREADS), &arguments)?;
            }
            backend.read_vec(summaries, operands.len())
        }
    }

    /// # Safety
    /// The operand must be readable host memory.
    pub unsafe fn on_cpu(&self, operand: &Operand) -> Summary {
        let (lines, findings, first) = (&operand.lines, AtomicU32::new(0), AtomicU64::new(0));
        let all_lines = (self.count as usize).saturating_mul(lines.lines as usize);
        for_each_share(all_lines, lines.length as usize, self.precision.bytes(), |positions| {
            let share = Share { job: self, lines, positions };
            let summary = with_simd(share);
            findings.fetch_or(summary.findings.0, Ordering::Relaxed);
            first.fetch_max(summary.first, Ordering::Relaxed);
        });
        Summary { findings: Findings(findings.into_inner()), unused: 0, first: first.into_inner() }
    }
}

/// One thread's part of [`Job::on_cpu`], whose caller vouches for the memory.
struct Share<'a> {
    job: &'a Job,
    lines: &'a Lines,
    positions: Range<usize>,
}

impl SimdTask for Share<'_> {
    type Output = Summary;

    #[inline(always)]
    fn run<S: Isa>(self, _: S) -> Summary {
        with_scalar!(self.job.precision, T => self.scan::<T>())
    }
}

impl Share<'_> {
    #[inline(always)]
    fn scan<T: Scalar>(self) -> Summary {
        let (lines, wanted, mut summary) = (self.lines, self.job.wanted, Summary::default());
        for (counted_line, places) in pieces(self.positions, lines.length as usize) {
            let (member, line) = (counted_line / lines.lines as usize, counted_line % lines.lines as usize);
            // SAFETY: the member is in the batch.
            let first =
                unsafe { lines.origin.member::<T>(member) }.wrapping_offset(line as isize * lines.line_step as isize);
            // SAFETY: only the places that are used are passed.
            let at = |place: usize, step: isize| Findings::of(unsafe { first.offset(place as isize * step).read() });
            let (used, step, mut found) = (lines.used(line, places), lines.step as isize, Findings::NONE);
            for place in used.clone() {
                // The compiler makes a loop for each case, and SIMD code of the first.
                found |= if step == 1 { at(place, 1) } else { at(place, step) };
            }
            if found.has_any(wanted)
                && summary.first == 0
                && let Some(place) = used.into_iter().find(|&place| at(place, step).has_any(wanted))
            {
                let index = (counted_line * lines.length as usize + place) as u64;
                summary.first = !(index << Findings::BITS | u64::from(at(place, step).0));
            }
            summary.findings |= found;
        }
        summary
    }
}
