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
    exchanged: bool,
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
/// From this many packs a member, its one ragged pack does not matter.
const MANY_PACKS: usize = 16;

/// How the threads of a launch take their elements.
#[derive(Clone, Copy)]
struct Plan {
    precision: Precision,
    kind: Kind,
    packed: bool,
    rehearsal: bool,
}

impl Plan {
    fn of(walk: &Walk, rehearsal: bool) -> Self {
        let Update { precision, formula, n, x, y, .. } = walk.update;
        let pack = PACK_BYTES / precision.bytes();
        let contiguous = x.increment == 1 && y.increment == 1 && !walk.exchanged;
        let packed = contiguous && ((n as usize).is_multiple_of(pack) || n as usize >= MANY_PACKS * pack);
        Self { precision, kind: Kind::of(formula), packed, rehearsal }
    }

    /// The packs that a thread has in flight.
    fn depth(self) -> usize {
        match (self.packed, self.kind) {
            (true, Kind::Rotate) => 1,
            (true, _) => 2,
            (false, Kind::Rotate) => 2,
            (false, _) => 4,
        }
    }

    fn kernel(self) -> Instance<Arguments> {
        let Self { precision, kind, packed, rehearsal } = self;
        UPDATE.of(precision, [kind as usize, packed.into(), rehearsal.into(), THREADS, self.depth()])
    }

    fn grid(self, &Update { n, count, .. }: &Update) -> Grid {
        let pack = if self.packed { PACK_BYTES / self.precision.bytes() } else { 1 };
        Grid::new(((n as usize).div_ceil(pack) * count as usize).div_ceil(THREADS * self.depth()), THREADS)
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
        Self { x, y, n, count, alpha: alpha.for_kernel(), rotations, rotation, exchanged: walk.exchanged, findings }
    }
}

/// # Safety
/// As for [`Update::run`].
pub unsafe fn run(stream: &Stream, walk: &Walk) -> Result<()> {
    let (update, plan) = (&walk.update, Plan::of(walk, false));
    let (kernel, grid) = match walk.in_order {
        true => (in_order(plan), Grid::new((update.count as usize).div_ceil(THREADS), THREADS)),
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
    let (plan, mut found) = (Plan::of(walk, true), [Findings::NONE]);
    // SAFETY: the caller's promise is the same.
    unsafe {
        backend.fill(findings, 0, size_of::<Findings>())?;
        stream.launch(&plan.kernel(), plan.grid(&walk.update), &Arguments::of(walk, findings))?;
        backend.read(&mut found, findings)?;
    }
    Ok(found[0])
}

fn in_order(plan: Plan) -> Instance<Arguments> {
    IN_ORDER.of(plan.precision, [plan.kind as usize, THREADS])
}

pub fn sample_kernels() -> Vec<Variant> {
    let plans = [
        (Precision::F16, Kind::Axpy, true, false),
        (Precision::F16, Kind::Axpy, true, true),
        (Precision::F32, Kind::Axpy, false, false),
        (Precision::C64, Kind::Axpy, true, false),
        (Precision::C32, Kind::Scale, true, true),
        (Precision::F32, Kind::Rotate, true, false),
        (Precision::F64, Kind::Rotate, false, true),
    ];
    let plans = plans.map(|(precision, kind, packed, rehearsal)| Plan { precision, kind, packed, rehearsal });
    plans.map(Plan::kernel).into_iter().chain([in_order(plans[5])]).map(Variant::from).collect()
}
