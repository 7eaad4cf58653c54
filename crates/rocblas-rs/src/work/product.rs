//! The work of gemm, syrk and herk.

use std::ops::Range;

use hip_common::call::{Scratch, WorkspacePolicy};
use hip_common::raw::{RawCoefficient, RawMatrices};
use hip_common::{Backend, Handle, Order, Result, Triangle, with_field};

use super::{Input, Members, cpu, gpu};

/// The elements of `C` that a product reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// All of them.
    Whole,
    /// One triangle.
    Symmetric(Triangle),
    /// One triangle, whose diagonal is real, as are `α` and `β`.
    Hermitian(Triangle),
}

impl Part {
    pub(super) fn triangle(self) -> Option<Triangle> {
        match self {
            Self::Whole => None,
            Self::Symmetric(triangle) | Self::Hermitian(triangle) => Some(triangle),
        }
    }

    /// Those of its `rows` that a column has in this part.
    #[inline]
    pub(super) fn rows(self, column: usize, rows: usize) -> Range<usize> {
        match self.triangle() {
            None => 0..rows,
            Some(Triangle::Lower) => column..rows,
            Some(Triangle::Upper) => 0..column + 1,
        }
    }

    pub(super) fn is_hermitian(self) -> bool {
        matches!(self, Self::Hermitian(_))
    }

    fn transposed(self) -> Self {
        match self {
            Self::Whole => Self::Whole,
            Self::Symmetric(triangle) => Self::Symmetric(triangle.transposed()),
            Self::Hermitian(triangle) => Self::Hermitian(triangle.transposed()),
        }
    }
}

/// `C ← α A B + β C`. A zero `α` or `k` leaves `A` and `B` unread, and a zero `β` the old `C`.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    /// The batch.
    pub members: Members,
    /// The rows of `C`, which is not empty.
    pub m: usize,
    /// Its columns.
    pub n: usize,
    /// The columns of `A`, and the rows of `B`.
    pub k: usize,
    /// Scales the product.
    pub alpha: RawCoefficient,
    /// The left factors.
    pub a: Input,
    /// The right factors.
    pub b: Input,
    /// Scales the old `C`.
    pub beta: RawCoefficient,
    /// The results.
    pub c: RawMatrices,
    /// What is computed.
    pub part: Part,
}

impl Product {
    /// Does the work, or queues it.
    ///
    /// # Safety
    /// The operands must be as [`Handle::run`](hip_common::Handle::run) requires.
    pub unsafe fn run(&self, backend: &Backend) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match backend {
                Backend::Cpu => with_field!(self.members.precision, T => cpu::multiply::<T>(self)),
                Backend::Gpu(stream) => gpu::multiply(stream, self)?,
            }
        }
        Ok(())
    }

    /// The workspace with which [`Self::run_on`] is faster, if the handle may have it. A size query asks for none.
    pub(crate) fn workspace(&self, handle: &Handle) -> usize {
        let (Backend::Gpu(stream), workspace) = (handle.backend(), handle.workspace()) else { return 0 };
        if workspace.is_querying() {
            return 0;
        }
        let bytes = gpu::split_workspace(stream.target(), self);
        if workspace.policy() == WorkspacePolicy::Growing || bytes <= workspace.bytes() { bytes } else { 0 }
    }

    /// [`Self::run`] for a whole batch, with a few long sums split if there is workspace for that.
    ///
    /// # Safety
    /// As for [`Self::run`], and `scratch` must be what [`Self::workspace`] asks for.
    pub(crate) unsafe fn run_on(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match handle.backend() {
                Backend::Gpu(stream) if self.workspace(handle) > 0 => gpu::multiply_split(stream, self, scratch),
                backend => self.run(backend),
            }
        }
    }

    /// The same work on a column-major `C`, by `Cᵀ = Bᵀ Aᵀ` if need be.
    pub(super) fn by_columns(&self) -> Self {
        let Self { m, n, a, b, c, part, .. } = *self;
        if c.order == Order::ColumnMajor {
            return *self;
        }
        Self { m: n, n: m, a: b.transposed(), b: a.transposed(), c: c.transposed(), part: part.transposed(), ..*self }
    }
}
