//! The safe door to the routines that need an analysis: triangular solves and incomplete LU.

use hip_common::prelude::*;
use hip_common::raw::{Address, RawMatrices, same};

use super::calls::Bsrilu0;
use super::matrix::values_on;
use super::raw::{Bsrsm, BsrsmSolve, BsrsmStage, Descriptor, MatrixInfo, SolveMemory, SolvePolicy};
use super::{BlockLayout, BsrMatrix, Pattern};

/// The order in which the block rows of one triangle can be solved, from [`bsrsm_analysis`].
///
/// It owns its pattern, and serves any values in any precision, any number of right sides, and any handle on its
/// device. On a GPU, dropping it waits for the device.
#[derive(Debug)]
pub struct Plan {
    pattern: Pattern,
    layout: BlockLayout,
    triangle: Triangle,
    operation: Operation,
    info: MatrixInfo,
}

impl Plan {
    /// The length of the longest chain of block rows that need one another. Fewer levels solve faster.
    pub fn levels(&self) -> usize {
        self.info.analysis(self.triangle, self.operation).map_or(0, |analysis| analysis.levels)
    }

    fn descriptor(&self, diag_type: Diagonal) -> Descriptor {
        Descriptor { fill_mode: self.triangle, diag_type, ..Descriptor::default() }
    }

    /// A call for one column-major right side. Nothing reads its indices, which are the host's.
    fn call<'a>(
        &'a self,
        precision: Precision,
        descr: &'a Descriptor,
        values: Address,
        stage: BsrsmStage<'a>,
    ) -> Bsrsm<'a> {
        Bsrsm {
            precision,
            dir: self.layout.order.into(),
            trans_a: self.operation.into(),
            trans_x: Operation::None.into(),
            mb: self.pattern.height() as i64,
            nrhs: 1,
            nnzb: self.pattern.columns().len() as i64,
            descr: Some(descr),
            bsr_val: values,
            bsr_row_ptr: Address::of(self.pattern.offsets().as_ptr()),
            bsr_col_ind: Address::of(self.pattern.columns().as_ptr()),
            block_dim: self.layout.size as i64,
            info: Some(&self.info),
            stage,
        }
    }
}

/// Whether a solve or factorisation met a zero pivot. Reading it waits for the call.
///
/// The work goes on as though each such pivot were one, so the output is all written but is not the answer.
#[derive(Debug)]
#[must_use = "a pivot may have been zero: call `check` or `wait`"]
pub struct Pivots<'handle>(Report<'handle>);

impl Pivots<'_> {
    /// Waits for the call, and gives the first block row, from 0, with a zero pivot or no diagonal block.
    pub fn wait(&self) -> Result<Option<usize>> {
        Ok(self.0.wait()?.first().map(|failure| failure.pivot - 1))
    }

    /// Waits for the call.
    ///
    /// # Errors
    /// [`Error::ZeroPivot`] if there was one.
    pub fn check(&self) -> Result<()> {
        self.wait()?.map_or(Ok(()), |block_row| Err(Error::ZeroPivot { block_row }))
    }
}

/// Plans solves with `operation` of one `triangle` of matrices that have the pattern and layout of `a`. This waits.
///
/// The triangle is that of `a` as stored. Blocks on its other side are ignored, as is the other half of each diagonal
/// block. See [`bsrsm`] for an example.
///
/// # Errors
/// If `a` is not square.
pub fn bsrsm_analysis<T: Field>(
    handle: &Handle,
    a: &BsrMatrix<T>,
    triangle: Triangle,
    operation: Operation,
) -> Result<Plan> {
    if a.rows() != a.columns() {
        return Err(Error::NotSquare { argument: "A", rows: a.rows(), columns: a.columns() });
    }
    let (pattern, layout) = (a.pattern().clone(), a.layout());
    let plan = Plan { pattern, layout, triangle, operation, info: MatrixInfo::default() };
    let (descriptor, stage) = (plan.descriptor(Diagonal::NonUnit), BsrsmStage::AnalysisOf(a.pattern()));
    // SAFETY: this stage reads nothing but the pattern.
    unsafe { handle.run(&plan.call(T::PRECISION, &descriptor, a.values().address(), stage)) }?;
    Ok(plan)
}

/// Solves `op(T) X = alpha B`, where `T` is the plan's triangle of the matrix whose blocks are `values`.
///
/// Each column of `B` is a right side. `B` and `X` may each be column-major or row-major. With a unit diagonal the
/// stored one is ignored, and a missing diagonal block is the identity. The same call gives the same bits every time.
///
/// ```
/// use rocsparse_rs::{BlockLayout, BsrMatrix, Pattern, bsrsm, bsrsm_analysis, prelude::*};
///
/// let handle = Handle::new()?;
/// let pattern = Pattern::new(2, [0, 1, 3], [0, 0, 1])?;
/// let values = handle.upload(&[2.0, 0.0, 1.0, 4.0, /* and */ 1.0, 2.0, 3.0, -1.0, /* and */ 1.0, 0.0, 2.0, 2.0])?;
/// let a = BsrMatrix::new(&handle, pattern, BlockLayout::row_major(2), values)?;
/// let plan = bsrsm_analysis(&handle, &a, Lower, Operation::None)?;
///
/// let (b, mut x) = (handle.upload(&[2.0, 9.0, 8.0, 15.0])?, handle.zeros(4)?);
/// bsrsm(&handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices(4, 1)?, x.matrices_mut(4, 1)?)?.check()?;
/// assert_eq!(x.download()?, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If the values do not fill the plan's pattern, `B` or `X` is not one matrix with as many rows as `T`, they differ in
/// columns, or an operand is another handle's.
pub fn bsrsm<'handle, 'a, T: Field>(
    handle: &'handle Handle,
    plan: &Plan,
    diagonal: Diagonal,
    alpha: impl Into<Coefficient<'a, T>>,
    values: impl Into<Span<'a, T>>,
    b: Matrices<T>,
    x: MatricesMut<T>,
) -> Result<Pivots<'handle>> {
    // SAFETY: X is borrowed to be written, and B cannot overlap it.
    unsafe { solve(handle, plan, diagonal, alpha.into(), values.into(), b, x.as_input()) }
}

/// [`bsrsm`] with `X` in place of `B`. See [`bsrilu0`] for an example.
///
/// # Errors
/// As for [`bsrsm`].
pub fn bsrsm_in_place<'handle, 'a, T: Field>(
    handle: &'handle Handle,
    plan: &Plan,
    diagonal: Diagonal,
    alpha: impl Into<Coefficient<'a, T>>,
    values: impl Into<Span<'a, T>>,
    b: MatricesMut<T>,
) -> Result<Pivots<'handle>> {
    // SAFETY: B is borrowed to be written, and is exactly X.
    unsafe { solve(handle, plan, diagonal, alpha.into(), values.into(), b.as_input(), b.as_input()) }
}

/// # Safety
/// `x` must be writable, and either be `b` or not overlap it.
unsafe fn solve<'handle, T: Field>(
    handle: &'handle Handle,
    plan: &Plan,
    diagonal: Diagonal,
    alpha: Coefficient<T>,
    values: Span<T>,
    b: Matrices<T>,
    x: Matrices<T>,
) -> Result<Pivots<'handle>> {
    let values = values_on(handle, &plan.pattern, plan.layout, &values)?;
    let rows = plan.pattern.height() * plan.layout.size;
    let sides = same("columns", ("B", b.columns()), ("X", x.columns()))?;
    let operand = |name, view: Matrices<T>| -> Result<(Address, RawMatrices)> {
        same("rows", ("A", rows), (name, view.rows()))?;
        let raw = view.raw_on(handle, name)?;
        super::single(name, view.members(), raw.origin)?;
        Ok((raw.origin.address.plus(raw.origin.offset as usize * size_of::<T>()), raw))
    };
    let ((b, raw_b), (x, raw_x)) = (operand("B", b)?, operand("X", x)?);
    let (alpha, descriptor) = (alpha.raw_on(handle, "alpha")?, plan.descriptor(diagonal));
    let trans_x = if raw_x.order == Order::RowMajor { Operation::Transpose } else { Operation::None }.into();

    let run = |zero_pivot| {
        let (memory, solve_policy) =
            (SolveMemory::Workspace { zero_pivot, b_order: raw_b.order }, SolvePolicy::Auto.into());
        let stage = BsrsmStage::Solve(BsrsmSolve { alpha, b, ldb: raw_b.ld, x, ldx: raw_x.ld, solve_policy, memory });
        let call = Bsrsm { trans_x, nrhs: sides as i64, ..plan.call(T::PRECISION, &descriptor, values, stage) };
        // SAFETY: the views vouch for their memory on this handle, and the report for one integer.
        unsafe { handle.run(&call) }
    };
    // SAFETY: a solve that is not empty writes its integer.
    unsafe { Report::of(handle, usize::from(rows > 0 && sides > 0), run) }.map(Pivots)
}

/// Factors `A` in place as `L U`, dropping whatever falls outside its blocks: ILU(0), without pivoting.
///
/// `L` has a unit diagonal and is stored below `U`. `lower` is the plan of `A`'s lower triangle, untransposed, which
/// then also serves the solves with `L`.
///
/// ```
/// # use rocsparse_rs::{BlockLayout, BsrMatrix, Pattern, bsrilu0, bsrsm_analysis, bsrsm_in_place, prelude::*};
/// # let handle = Handle::new()?;
/// let values = handle.upload(&[2.0, 1.0, 4.0, 6.0])?;
/// let mut a = BsrMatrix::new(&handle, Pattern::new(1, [0, 1], [0])?, BlockLayout::row_major(2), values)?;
/// let lower = bsrsm_analysis(&handle, &a, Lower, Operation::None)?;
/// let upper = bsrsm_analysis(&handle, &a, Upper, Operation::None)?;
/// bsrilu0(&handle, &lower, &mut a)?.check()?;
///
/// let mut b = handle.upload(&[4.0, 16.0])?;
/// bsrsm_in_place(&handle, &lower, Diagonal::Unit, 1.0, &a, b.matrices_mut(2, 1)?)?.check()?;
/// bsrsm_in_place(&handle, &upper, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(2, 1)?)?.check()?;
/// assert_eq!(b.download()?, [1.0, 2.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `lower` is any other plan, or `a` is another handle's.
pub fn bsrilu0<'handle, T: Field>(
    handle: &'handle Handle,
    lower: &Plan,
    a: &mut BsrMatrix<T>,
) -> Result<Pivots<'handle>> {
    if (lower.triangle, lower.operation) != (Lower, Operation::None) || lower.pattern != *a.pattern() {
        let what = "factoring with any plan but that of the matrix's own lower triangle, untransposed,";
        return Err(Error::Unsupported { what: what.into() });
    }
    let matrix = a.raw_on(handle)?;
    // SAFETY: the matrix vouches for its memory on this handle, the report for one integer, and the plan is its own.
    let run = |zero_pivot| unsafe { handle.run(&Bsrilu0 { info: &lower.info, matrix, zero_pivot }) };
    // SAFETY: a factorisation that is not empty writes its integer.
    unsafe { Report::of(handle, usize::from(matrix.block_rows > 0), run) }.map(Pivots)
}
