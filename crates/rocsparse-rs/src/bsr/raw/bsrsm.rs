//! The three typed stages of `bsrsm`, which share their arguments and their checks.

use std::sync::Arc;

use hip_common::call::{Call, Scratch, Work, scratch_bytes};
use hip_common::logging::Description;
use hip_common::raw::{Address, Choice, Origin, RawCoefficient, RawMatrices, at_least, same};
use hip_common::{Backend, Diagonal, Error, Handle, Operation, Order, Precision, Result};

use super::{Descriptor, MatrixInfo, MatrixType, required};
use crate::bsr::analysis::Analysis;
use crate::bsr::problem::System;
use crate::bsr::{BlockLayout, Pattern, cpu, describe, gpu};

/// A caller's buffer may start anywhere, so the size given has room to align it to this.
const BUFFER_ALIGNMENT: usize = 256;

/// What an analysis does if the info object already has one for the same triangle and transposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnalysisPolicy {
    /// Keeps it, without comparing patterns.
    Reuse,
    /// Replaces it.
    Force,
}

/// How to solve, of which there is one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SolvePolicy {
    /// As the library sees fit.
    Auto,
}

/// A call of `rocsparse_?bsrsm_buffer_size`, `_analysis` or `_solve`. The fields are named as in C.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are rocSPARSE's arguments")]
pub struct Bsrsm<'a> {
    pub precision: Precision,
    pub dir: Choice<Order>,
    pub trans_a: Choice<Operation>,
    pub trans_x: Choice<Operation>,
    pub mb: i64,
    pub nrhs: i64,
    pub nnzb: i64,
    pub descr: Option<&'a Descriptor>,
    pub bsr_val: Address,
    pub bsr_row_ptr: Address,
    pub bsr_col_ind: Address,
    pub block_dim: i64,
    pub info: Option<&'a MatrixInfo>,
    pub stage: BsrsmStage<'a>,
}

/// Which function a [`Bsrsm`] is, with the arguments that only it has.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are rocSPARSE's arguments")]
pub enum BsrsmStage<'a> {
    /// Writes a `size_t` in host memory.
    BufferSize { buffer_size: Address },
    /// Reads the pattern from the device and validates it. This waits.
    Analysis { analysis_policy: Choice<AnalysisPolicy>, solve_policy: Choice<SolvePolicy>, temp_buffer: Address },
    /// The analysis from Rust, whose pattern is on the host and valid.
    AnalysisOf(&'a Pattern),
    /// Queues the solve.
    Solve(BsrsmSolve),
}

/// The arguments that only a solve has.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are rocSPARSE's arguments")]
pub struct BsrsmSolve {
    pub alpha: RawCoefficient,
    pub b: Address,
    pub ldb: i64,
    pub x: Address,
    pub ldx: i64,
    pub solve_policy: Choice<SolvePolicy>,
    pub memory: SolveMemory,
}

/// Where a solve works and reports.
#[derive(Clone, Copy, Debug)]
pub enum SolveMemory {
    /// From C: in the caller's buffer, reporting to the info object.
    TempBuffer(Address),
    /// From Rust: in the handle's workspace.
    Workspace {
        /// An `i32` that becomes 0, or the first block row with a zero pivot, from 1.
        zero_pivot: Address,
        /// The order of B, which need not be that of X.
        b_order: Order,
    },
}

/// The arguments of a call that has a matrix and has passed the checks that all stages share.
struct Checked<'a> {
    layout: BlockLayout,
    trans_a: Operation,
    trans_x: Operation,
    descr: Descriptor,
    info: &'a MatrixInfo,
}

impl<'a> Bsrsm<'a> {
    /// The checks before the quick return, and whether to take it.
    fn is_empty(&self) -> Result<bool> {
        self.dir.get("dir")?;
        self.trans_a.get("trans_A")?;
        self.trans_x.get("trans_X")?;
        at_least("mb", self.mb, 0)?;
        at_least("nrhs", self.nrhs, 0)?;
        Ok(self.mb == 0 || self.nrhs == 0)
    }

    fn check_matrix(&self) -> Result<Checked<'a>> {
        at_least("nnzb", self.nnzb, 0)?;
        if let BsrsmStage::Solve(BsrsmSolve { alpha: RawCoefficient::Null, .. }) = self.stage {
            return Err(Error::NullPointer { argument: "alpha" });
        }
        if required(self.descr, "descr")?.matrix_type != MatrixType::General {
            return Err(Error::Unsupported { what: "a matrix type other than general".into() });
        }
        let descr = Descriptor::sorted(self.descr, "descr")?;
        self.bsr_row_ptr.require("bsr_row_ptr")?;
        if self.nnzb > 0 {
            self.bsr_val.require("bsr_val")?;
            self.bsr_col_ind.require("bsr_col_ind")?;
        }
        at_least("block_dim", self.block_dim, 1)?;
        Ok(Checked {
            layout: BlockLayout { size: self.block_dim as usize, order: self.dir.get("dir")? },
            trans_a: self.trans_a.get("trans_A")?,
            trans_x: self.trans_x.get("trans_X")?,
            descr,
            info: required(self.info, "info")?,
        })
    }

    fn check_solve(&self, solve: &BsrsmSolve, trans_x: Operation) -> Result<()> {
        let ([b, x], rows) = (solve.matrices(trans_x), self.mb.saturating_mul(self.block_dim));
        solve.b.require("B")?;
        b.check_ld("ldb", rows, self.nrhs)?;
        solve.x.require("X")?;
        x.check_ld("ldx", rows, self.nrhs)?;
        solve.solve_policy.get("solve_policy")?;
        match solve.memory {
            SolveMemory::TempBuffer(temp_buffer) => temp_buffer.require("temp_buffer"),
            SolveMemory::Workspace { zero_pivot, .. } => zero_pivot.require("the report"),
        }
    }

    /// The scratch bytes of a solve with these sizes, or with fewer right sides.
    fn scratch(&self, backend: &Backend) -> Result<usize> {
        let (mb, block_dim, nrhs) = (self.mb as usize, self.block_dim as usize, self.nrhs as usize);
        let bytes = match backend {
            Backend::Cpu => cpu::solve_scratch(self.precision, mb, block_dim, nrhs),
            Backend::Gpu(_) => gpu::solve_scratch(self.precision, (mb, self.nnzb as usize), block_dim, nrhs),
        };
        let what = || format!("the buffer for {mb} block rows of {block_dim} and {nrhs} right sides");
        bytes.filter(|&bytes| bytes <= isize::MAX as usize).ok_or_else(|| Error::overflow(what()))
    }

    /// # Safety
    /// Without a `pattern`, the row pointers and columns must be as long as `mb` and `nnzb` say.
    unsafe fn analyse(&self, backend: &Backend, policy: AnalysisPolicy, pattern: Option<&Pattern>) -> Result<()> {
        let Checked { layout, trans_a, descr, info, .. } = self.check_matrix()?;
        let analysis = match info.analysis(descr.fill_mode, trans_a) {
            Ok(analysis) if policy == AnalysisPolicy::Reuse => analysis,
            _ => {
                // If this one is refused, no solve may go on with the last.
                info.set_analysis(descr.fill_mode, trans_a, None);
                let sizes = (self.mb as usize, self.mb as usize, self.nnzb as usize);
                let arrays = (self.bsr_row_ptr, self.bsr_col_ind);
                // SAFETY: the caller vouches for the arrays.
                let download = || unsafe { Pattern::download(backend, sizes, arrays, descr.index_base) };
                let pattern = pattern.cloned().map_or_else(download, Ok)?;
                Arc::new(Analysis::new(backend, &pattern, layout.size, descr.fill_mode, trans_a != Operation::None)?)
            }
        };
        if pattern.is_none() {
            info.record(backend)?;
        }
        let missing_diagonal = analysis.missing_diagonal.filter(|_| descr.diag_type == Diagonal::NonUnit);
        info.set_missing_diagonal(missing_diagonal, descr.index_base);
        info.set_analysis(descr.fill_mode, trans_a, Some(analysis));
        Ok(())
    }

    /// # Safety
    /// As for [`Call::execute`].
    unsafe fn solve(&self, backend: &Backend, solve: &BsrsmSolve, mut workspace: Scratch<'_>) -> Result<()> {
        let Checked { layout, trans_a, trans_x, descr, info } = self.check_matrix()?;
        let analysis = info.analysis(descr.fill_mode, trans_a)?;
        same("block rows", ("the analysed matrix", analysis.block_rows), ("this one", self.mb as usize))?;
        same("blocks", ("the analysed matrix", analysis.blocks), ("this one", self.nnzb as usize))?;
        let (scratch, zero_pivot) = match solve.memory {
            SolveMemory::TempBuffer(start) => {
                (Address(start.0.next_multiple_of(BUFFER_ALIGNMENT)), info.record(backend)?)
            }
            SolveMemory::Workspace { zero_pivot, .. } => (workspace.take(self.scratch(backend)?)?, zero_pivot),
        };
        let (transposed, [b, x]) = (trans_a != Operation::None, solve.matrices(trans_x));
        // op(A) conj(X) = alpha conj(B) is conj(op(A)) X = conj(alpha) B.
        let conjugates_x = trans_x == Operation::ConjugateTranspose;
        let system = System {
            precision: self.precision,
            layout: if transposed { BlockLayout { order: layout.order.transposed(), ..layout } } else { layout },
            triangle: if transposed { descr.fill_mode.transposed() } else { descr.fill_mode },
            diagonal: descr.diag_type,
            conjugated: (trans_a == Operation::ConjugateTranspose) != conjugates_x,
            conjugates_alpha: conjugates_x,
            alpha: solve.alpha,
            blocks: self.bsr_val,
            sides: self.nrhs as usize,
            b,
            x,
            scratch,
            zero_pivot,
        };
        // SAFETY: the caller vouches for the operands, whose sizes are those of the analysis.
        unsafe { analysis.solve(backend, &system) }?;
        if let SolveMemory::TempBuffer(_) = solve.memory {
            info.set_solved(descr.index_base);
        }
        Ok(())
    }
}

impl BsrsmSolve {
    /// B and X, each with a right side in a column.
    fn matrices(&self, trans_x: Operation) -> [RawMatrices; 2] {
        let x_order = if trans_x == Operation::None { Order::ColumnMajor } else { Order::RowMajor };
        let b_order = match self.memory {
            SolveMemory::TempBuffer(_) => x_order,
            SolveMemory::Workspace { b_order, .. } => b_order,
        };
        [(self.b, self.ldb, b_order), (self.x, self.ldx, x_order)].map(|(address, ld, order)| RawMatrices {
            origin: Origin::plain(address),
            ld,
            order,
        })
    }
}

impl Call for Bsrsm<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::bsrsm(self))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        match self.stage {
            BsrsmStage::Solve(BsrsmSolve { memory: SolveMemory::Workspace { .. }, .. }) if !self.is_empty()? => {
                at_least("block_dim", self.block_dim, 1)?;
                scratch_bytes([Some(self.scratch(handle.backend())?)])
            }
            _ => Ok(0),
        }
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        if self.is_empty()? {
            return match self.stage {
                BsrsmStage::BufferSize { buffer_size } => buffer_size.require("buffer_size").map(|()| Work::Needed),
                _ => Ok(Work::Nothing),
            };
        }
        let checked = self.check_matrix()?;
        match &self.stage {
            BsrsmStage::BufferSize { buffer_size } => buffer_size.require("buffer_size")?,
            BsrsmStage::Analysis { analysis_policy, solve_policy, temp_buffer } => {
                analysis_policy.get("analysis_policy")?;
                solve_policy.get("solve_policy")?;
                temp_buffer.require("temp_buffer")?;
            }
            BsrsmStage::AnalysisOf(_) => {}
            BsrsmStage::Solve(solve) => self.check_solve(solve, checked.trans_x)?,
        }
        checked.layout.check(self.mb as usize).map(|()| Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        let backend = handle.backend();
        // SAFETY: the caller vouches for the operands and the output.
        unsafe {
            match &self.stage {
                BsrsmStage::BufferSize { buffer_size } => {
                    let bytes = if self.is_empty()? { 0 } else { self.scratch(backend)? + BUFFER_ALIGNMENT };
                    Backend::Cpu.write(*buffer_size, &[bytes])
                }
                BsrsmStage::Analysis { analysis_policy, .. } => {
                    self.analyse(backend, analysis_policy.get("analysis_policy")?, None)
                }
                BsrsmStage::AnalysisOf(pattern) => self.analyse(backend, AnalysisPolicy::Force, Some(pattern)),
                BsrsmStage::Solve(solve) => self.solve(backend, solve, scratch),
            }
        }
    }
}
