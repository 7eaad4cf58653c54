//! Routines of all three libraries on one handle: under failures of the driver, and over a long run.

use roc_tests::emulator::with_failure;
use roc_tests::*;
use rocblas_rs::{axpy, gemm, trsm};
use rocsolver_rs::{posv, potri};
use rocsparse_rs::{BlockLayout, BsrMatrix, Elimination, Pattern, Plan, bsrsm_analysis, bsrsm_in_place, gtsv};

use crate::probes::vendor;

/// The order of a lone matrix that is solved in blocks, by several launches.
const LARGE: usize = 200;
const SMALL: usize = 8;

/// Inputs, which no routine changes, and room for outputs.
struct Operands {
    /// A large positive definite matrix, whose corners are too, and then right sides.
    given: Buffer<f64>,
    output: Buffer<f64>,
    dominant: Buffer<f64>,
    sparse: BsrMatrix<f64>,
    plan: Plan,
}

type Routine = fn(&Handle, &mut Operands) -> Result<()>;

fn corner(n: usize) -> Layout<Rectangle> {
    Layout::matrices(n, n).leading_dimension(LARGE).count(1)
}

/// Reports are dropped unread, so that a routine's calls to the driver are all its own.
const ROUTINES: [(&str, Routine); 8] = [
    ("axpy", |handle, on| axpy(handle, 2.0, on.given.vector(), on.output.vector_mut())),
    ("gemm", |handle, on| {
        let a = on.given.view(corner(SMALL))?;
        gemm(handle, 1.0, a, a, 1.0, on.output.view_mut(corner(SMALL))?)
    }),
    ("trsm", |handle, on| {
        let (a, b) = (on.given.view(corner(SMALL))?, on.output.view_mut(corner(SMALL))?);
        trsm(handle, Side::Left, Lower, Diagonal::NonUnit, 1.0, a, b)
    }),
    ("fused posv", |handle, on| solve(handle, on, SMALL)),
    ("blocked posv", |handle, on| solve(handle, on, LARGE)),
    ("potri", |handle, on| potri(handle, Lower, on.output.view_mut(corner(SMALL))?).map(drop)),
    ("gtsv", |handle, on| {
        let systems = Layout::interleaved(40, 5);
        let (beside, diagonal) = (on.given.view(systems.offset(1))?, on.dominant.view(systems)?);
        gtsv(handle, Elimination::default(), beside, diagonal, beside, on.output.view_mut(systems)?).map(drop)
    }),
    ("bsrsm", |handle, on| {
        let b = on.output.view_mut(Layout::matrices(4, 1).count(1))?;
        bsrsm_in_place(handle, &on.plan, Diagonal::NonUnit, 1.0, &on.sparse, b).map(drop)
    }),
];

fn solve(handle: &Handle, on: &mut Operands, n: usize) -> Result<()> {
    let mut parts = on.output.span_mut().chunks(LARGE * LARGE);
    let (mut a, mut b) = (parts.next().unwrap(), parts.next().unwrap());
    posv(handle, Lower, a.view_mut(corner(n))?, b.view_mut(Layout::matrices(n, 1).count(1))?).map(drop)
}

impl Operands {
    fn new(handle: &Handle) -> Result<Self> {
        let mut random = Random::new(1);
        let given = [random.positive_definite(LARGE), random.vector(LARGE)].concat();
        let pattern = Pattern::new(2, [0, 1, 3], [0, 0, 1])?;
        let sparse = BsrMatrix::new(handle, pattern, BlockLayout::row_major(2), handle.upload(&random.vector(12))?)?;
        Ok(Self {
            output: handle.upload(&given)?,
            given: handle.upload(&given)?,
            dominant: handle.upload(&[4.0; LARGE])?,
            plan: bsrsm_analysis(handle, &sparse, Lower, Operation::None)?,
            sparse,
        })
    }

    /// Queues a routine on a fresh copy of the inputs.
    fn run(&mut self, handle: &Handle, routine: Routine) -> Result<()> {
        self.output.copy_from(&self.given)?;
        routine(handle, self)
    }

    /// What each routine gives.
    fn results(&mut self, handle: &Handle) -> Result<Vec<Vec<f64>>> {
        let given = self.given.download()?;
        let result = |(name, routine): (&str, Routine)| {
            self.run(handle, routine)?;
            let output = self.output.download()?;
            assert!(output != given && output.iter().all(|value| value.is_finite()), "{name} gave no answer");
            Ok(output)
        };
        ROUTINES.into_iter().map(result).collect()
    }
}

/// Fails one call to the driver in a routine's first use on a card. Says whether it makes that many.
fn survives_failure(vendor: Vendor, nth: u64, routine: Routine, expected: &[f64]) -> Result<bool> {
    let handle = Handle::on(emulator::load(vendor)?[0])?;
    let mut operands = Operands::new(&handle)?;
    let (outcome, failed) = with_failure(nth, || routine(&handle, &mut operands));
    if let Err(error) = outcome {
        let Error::Driver { function, .. } = error else { return Err(error) };
        // Only work that is already queued may have written something.
        if !["Launch", "Memset", "Memcpy"].iter().any(|queues| function.contains(queues)) {
            println!("{function} failed");
            assert_same_bits(&operands.output.download()?, &operands.given.download()?);
        }
        operands.run(&handle, routine)?;
    }
    assert_same_bits(&operands.output.download()?, expected);
    Ok(failed)
}

#[test]
fn a_failed_call_leaks_nothing_and_can_be_made_again() {
    on_emulators(|handle| {
        for ((name, routine), expected) in ROUTINES.into_iter().zip(Operands::new(handle)?.results(handle)?) {
            let (mut nth, mut failed) = (0, true);
            while failed {
                nth += 1;
                println!("{name}, with call {nth} failing");
                let attempt = || survives_failure(vendor(handle), nth, routine, &expected).map(|did| failed = did);
                assert_eq!(counted(attempt)?.live, 0);
            }
        }
        Ok(())
    });
}

#[test]
fn a_warm_mix_of_calls_neither_allocates_nor_waits() {
    on_emulators(|handle| {
        let mut operands = Operands::new(handle)?;
        operands.results(handle)?;
        let counts = counted(|| ROUTINES.into_iter().try_for_each(|(_, routine)| operands.run(handle, routine)))?;
        assert_eq!((counts.allocations, counts.waits, counts.live, counts.modules), (0, 0, 0, 0));
        Ok(())
    });
}

#[test]
fn a_long_mix_of_calls_gives_the_same_bits_in_the_same_workspace() {
    on_real_devices(|handle| {
        const CALLS_PER_CHECK: usize = 20;
        let calls = if is_real_gpu(handle) { 100_000 } else { 400 };
        let (mut operands, mut random) = (Operands::new(handle)?, Random::new(2));
        let (expected, workspace) = (operands.results(handle)?, handle.workspace().bytes());
        for call in 1..=calls {
            let which = random.usize(..ROUTINES.len());
            operands.run(handle, ROUTINES[which].1)?;
            if call % CALLS_PER_CHECK == 0 {
                assert!(operands.output.download()? == expected[which], "call {call}, of {}", ROUTINES[which].0);
            }
        }
        assert_eq!(handle.workspace().bytes(), workspace);
        Ok(())
    });
}
