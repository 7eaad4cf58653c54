//! Solves a sparse system by BiCGStab, preconditioned with block ILU(0). The vectors never leave the device.
//!
//! `cargo run --release -p rocsparse-rs --features matrix-market --example block_ilu [SIDE | FILE.mtx] [BLOCK]`
//! solves a flow problem on a cube of that side, or the real matrix in that file.

use std::process::ExitCode;

use rocblas_rs::{axpy, dot, nrm2, scal};
use rocsparse_rs::prelude::{Buffer, Diagonal, Handle, Lower, Operation, Storage, StorageMut, Upper};
use rocsparse_rs::{BlockLayout, BsrMatrix, MatrixMarket, Padding, Pattern, Plan};
use rocsparse_rs::{bsrilu0, bsrmv, bsrsm, bsrsm_analysis, bsrsm_in_place, csr2bsr};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Vector = Buffer<f64>;

const TOLERANCE: f64 = 1e-10;
const MOST_ITERATIONS: usize = 2000;
/// The unknowns in each cell of the cube.
const SPECIES: usize = 3;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let source = arguments.next().unwrap_or("40".into());
    let layout = BlockLayout::row_major(arguments.next().map_or(Ok(SPECIES), |size| size.parse())?);
    let (pattern, values) = match source.parse() {
        Ok(side) => reacting_flow(side)?,
        Err(_) => MatrixMarket::read(&source).and_then(|file| Ok((file.pattern.clone(), file.values_as()?)))?,
    };

    let handle = Handle::new()?;
    let a = csr2bsr(&handle, &pattern, &values, layout, Padding::Identity)?;
    let ilu = Ilu::new(&handle, &a)?;
    println!("{} unknowns in {} levels, on {}", a.rows(), ilu.lower.levels(), handle.device());

    let (ones, mut b) = (handle.upload(&vec![1.0; a.rows()])?, handle.zeros(a.rows())?);
    bsrmv(&handle, 1.0, &a, ones.vector(), 0.0, b.vector_mut())?;
    let (x, iterations) = bicgstab(&handle, &a, &ilu, &b)?;

    let size_of_b = norm(&handle, &b)?;
    bsrmv(&handle, -1.0, &a, x.vector(), 1.0, b.vector_mut())?;
    let residual = norm(&handle, &b)? / size_of_b;
    println!("{iterations} iterations; the residual is {residual:.1e} of the right side");
    if residual <= 10.0 * TOLERANCE { Ok(()) } else { Err("the iteration has not converged".into()) }
}

/// `L U ≈ A`, with the plans for solving with each factor.
struct Ilu {
    factors: BsrMatrix<f64>,
    lower: Plan,
    upper: Plan,
}

impl Ilu {
    fn new(handle: &Handle, a: &BsrMatrix<f64>) -> Result<Self> {
        let lower = bsrsm_analysis(handle, a, Lower, Operation::None)?;
        let upper = bsrsm_analysis(handle, a, Upper, Operation::None)?;
        let mut factors = a.duplicate(handle)?;
        bsrilu0(handle, &lower, &mut factors)?.check()?;
        Ok(Self { factors, lower, upper })
    }

    /// `x ← U⁻¹ L⁻¹ b`. The factorisation has checked these pivots, so there is no need to wait for them again.
    fn apply(&self, handle: &Handle, b: &Vector, x: &mut Vector) -> Result<()> {
        let (b, mut x) = (b.matrices(b.len(), 1)?, x.matrices_mut(b.len(), 1)?);
        _ = bsrsm(handle, &self.lower, Diagonal::Unit, 1.0, &self.factors, b, x.reborrow())?;
        _ = bsrsm_in_place(handle, &self.upper, Diagonal::NonUnit, 1.0, &self.factors, x)?;
        Ok(())
    }
}

/// The solution and the iterations that it took, by van der Vorst's method with the preconditioner on the right.
fn bicgstab(handle: &Handle, a: &BsrMatrix<f64>, ilu: &Ilu, b: &Vector) -> Result<(Vector, usize)> {
    let zeros = || handle.zeros(b.len());
    let (mut x, mut r, mut p, mut v, mut t, mut step) = (zeros()?, zeros()?, zeros()?, zeros()?, zeros()?, zeros()?);
    r.copy_from(b)?;
    let add = |factor: f64, from: &Vector, to: &mut Vector| axpy(handle, factor, from.vector(), to.vector_mut());
    let (goal, mut last_rho, mut alpha, mut omega) = (TOLERANCE * norm(handle, b)?, 1.0, 1.0, 1.0);

    for iteration in 1..=MOST_ITERATIONS {
        let rho = inner(handle, b, &r)?;
        add(-omega, &v, &mut p)?;
        scal(handle, rho / last_rho * alpha / omega, p.vector_mut())?;
        add(1.0, &r, &mut p)?;

        ilu.apply(handle, &p, &mut step)?;
        bsrmv(handle, 1.0, a, step.vector(), 0.0, v.vector_mut())?;
        (alpha, last_rho) = (rho / inner(handle, b, &v)?, rho);
        add(alpha, &step, &mut x)?;
        add(-alpha, &v, &mut r)?;
        let left = norm(handle, &r)?;
        if left <= goal || left.is_nan() {
            return Ok((x, iteration));
        }

        ilu.apply(handle, &r, &mut step)?;
        bsrmv(handle, 1.0, a, step.vector(), 0.0, t.vector_mut())?;
        omega = inner(handle, &t, &r)? / inner(handle, &t, &t)?;
        add(omega, &step, &mut x)?;
        add(-omega, &t, &mut r)?;
    }
    Ok((x, MOST_ITERATIONS))
}

fn inner(handle: &Handle, x: &Vector, y: &Vector) -> Result<f64> {
    let mut result = 0.0;
    dot(handle, x.vector(), y.vector(), &mut result)?;
    Ok(result)
}

fn norm(handle: &Handle, x: &Vector) -> Result<f64> {
    let mut result = 0.0;
    nrm2(handle, x.vector(), &mut result)?;
    Ok(result)
}

/// Species that diffuse, drift and turn into one another in a cube of cells, as compressed scalar rows.
fn reacting_flow(side: usize) -> Result<(Pattern, Vec<f64>)> {
    const DRIFT: f64 = 0.3;
    const REACTION: f64 = 2.0;
    let unknowns = side.checked_pow(3).filter(|&cells| cells < 1 << 26).ok_or("the cube is too large")? * SPECIES;
    let (mut offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..unknowns {
        let precursor = row - row % SPECIES + (row + 1) % SPECIES;
        let mut entries = vec![(row, 6.0 + REACTION), (precursor, -REACTION)];
        for step in [SPECIES, SPECIES * side, SPECIES * side * side] {
            let place = row / step % side;
            entries.extend((place > 0).then(|| (row - step, -1.0 - DRIFT)));
            entries.extend((place + 1 < side).then(|| (row + step, -1.0 + DRIFT)));
        }
        entries.sort_by_key(|&(column, _)| column);
        columns.extend(entries.iter().map(|&(column, _)| column as i32));
        values.extend(entries.iter().map(|&(_, value)| value));
        offsets.push(columns.len() as i32);
    }
    Ok((Pattern::new(unknowns, offsets, columns)?, values))
}
