//! Choosing and launching the kernels of `blas/update.hip`.

use hip_common::gpu::{Grid, Instance, Kernel, Source, Stream, Variant};
use hip_common::raw::{Address, KernelCoefficient, Origin, RawCoefficient, RawVectors};
use hip_common::{Backend, Precision, Result, sources};

use super::{Formula, ROTATION_LENGTH, Update, Walk};
use crate::numerics::Findings;

/// The twin of `UpdateArguments`.
#[repr(C)]
struct Arguments {
    x: RawVectors,
    y: RawVectors,
    n: i64,
    count: i64,
    alpha: KernelCoefficient,
    rotations: Origin,
    rotation: [f64; ROTATION_LENGTH],
    interleaved: bool,
    findings: Address,
}

/// The twin of `Kind`.
#[derive(Clone, Copy)]
enum Kind {
    Axpy,
    Scale,
    Rotate,
}

static SOURCES: &[Source] = sources![
    "blas/update.hip",
    "blas/findings.h",
    "blas/formulas.h",
    "blas/positions.h",
    "common/half.h",
    "common/words.h",
];
static UPDATE: Kernel<Arguments> = Kernel::new("Update", SOURCES);
static IN_ORDER: Kernel<Arguments> = Kernel::new("UpdateInOrder", SOURCES);

const THREADS: usize = 256;
const PACK_BYTES: usize = 16;

/// The kernel's parameters.
#[derive(Clone, Copy)]
struct Plan {
    precision: Precision,
    kind: Kind,
    rehearsal: bool,
}

impl Plan {
    fn of(update: &Update, rehearsal: bool) -> Self {
        Self { precision: update.precision, kind: Kind::of(update.formula), rehearsal }
    }

    /// The packs that a thread has in flight. One is quickest, unless little else is moving.
    fn depth(self) -> usize {
        if self.rehearsal || matches!(self.kind, Kind::Scale) { 2 } else { 1 }
    }

    fn kernel(self) -> Instance<Arguments> {
        UPDATE.of(self.precision, [self.kind as usize, self.rehearsal.into(), THREADS, self.depth()])
    }

    fn in_order(self) -> Instance<Arguments> {
        IN_ORDER.of(self.precision, [self.kind as usize, THREADS])
    }

    fn grid(self, &Update { n, count, .. }: &Update) -> Grid {
        let threads = (n as usize).div_ceil(self.depth() * PACK_BYTES / self.precision.bytes());
        Grid::new((threads * count as usize).div_ceil(THREADS), THREADS)
    }
}

impl Kind {
    fn of(formula: Formula) -> Self {
        match formula {
            Formula::Axpy(_) => Self::Axpy,
            Formula::Scale(_) => Self::Scale,
            Formula::Rotate(_) | Formula::RotateEach(_) => Self::Rotate,
        }
    }
}

impl Arguments {
    fn of(walk: &Walk, findings: Address) -> Self {
        let Update { formula, n, count, x, y, .. } = walk.update;
        let (mut alpha, mut rotations, mut rotation) =
            (RawCoefficient::Null, Origin::plain(Address::NULL), [0.0; ROTATION_LENGTH]);
        match formula {
            Formula::Axpy(given) | Formula::Scale(given) => alpha = given,
            Formula::Rotate(given) => rotation = given,
            Formula::RotateEach(given) => rotations = given,
        }
        Self { x, y, n, count, alpha: alpha.for_kernel(), rotations, rotation, interleaved: walk.interleaved, findings }
    }
}

/// # Safety
/// As for [`Update::run`].
pub unsafe fn run(stream: &Stream, walk: &Walk) -> Result<()> {
    let (update, plan) = (&walk.update, Plan::of(&walk.update, false));
    let (kernel, grid) = match walk.in_order {
        true => (plan.in_order(), Grid::new((update.count as usize).div_ceil(THREADS), THREADS)),
        false => (plan.kernel(), plan.grid(update)),
    };
    // SAFETY: the grid covers the batch, for which the caller vouches.
    unsafe { stream.launch(&kernel, grid, &Arguments::of(walk, Address::NULL)) }
}

/// Changes nothing, and waits for the findings in `x` and `y` and then in their results, a slot each.
///
/// # Safety
/// As for [`Update::run`], and `findings` must have room for them.
pub unsafe fn rehearse(backend: &Backend, stream: &Stream, walk: &Walk, findings: Address) -> Result<Findings> {
    let (plan, mut found) = (Plan::of(&walk.update, true), [Findings::NONE]);
    // SAFETY: the caller's promise is the same.
    unsafe {
        backend.fill(findings, 0, size_of::<Findings>())?;
        stream.launch(&plan.kernel(), plan.grid(&walk.update), &Arguments::of(walk, findings))?;
        backend.read(&mut found, findings)?;
    }
    Ok(found[0])
}

pub fn sample_kernels() -> Vec<Variant> {
    let plans = [
        (Precision::F16, Kind::Axpy, false),
        (Precision::F16, Kind::Axpy, true),
        (Precision::C64, Kind::Axpy, false),
        (Precision::C32, Kind::Scale, true),
        (Precision::F32, Kind::Rotate, false),
        (Precision::F64, Kind::Rotate, true),
    ];
    let plans @ [.., rotation] = plans.map(|(precision, kind, rehearsal)| Plan { precision, kind, rehearsal });
    plans.map(Plan::kernel).into_iter().chain([rotation.in_order()]).map(Variant::from).collect()
}
