//! The work of the level 3 routines alone: unchecked, unlogged and unscanned. `rocsolver-rs` is composed of it.

mod cpu;
mod dense;
mod gpu;
mod tiny;

use std::ops::Range;

pub use dense::{Dense, view, view_mut};
pub use gpu::panel_bytes;
pub(crate) use gpu::sample_kernels;
use hip_common::call::{Scratch, WorkspacePolicy};
use hip_common::raw::{Address, Form, Origin, RawCoefficient, RawMatrices};
use hip_common::{Backend, Complex64, Diagonal, Handle, Operation, Order, Precision, Result, Triangle, with_field};

/// A scalar that the host knows.
pub const fn constant(value: f64) -> RawCoefficient {
    RawCoefficient::Value(Complex64::new(value, 0.0))
}

/// Splits `size`, which is more than `unit`, near its middle. The first part is a whole number of units.
pub fn halves(size: usize, unit: usize) -> (usize, usize) {
    let first = size.div_ceil(2).next_multiple_of(unit);
    (first, size - first)
}

/// The members of a batch that are worked on. There is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Members {
    /// One of the four of [`Field`](hip_common::Field).
    pub precision: Precision,
    /// How many there are, with those that are skipped.
    pub count: usize,
    /// Those that are left alone.
    pub skip: Skip,
}

impl Members {
    /// A whole batch.
    pub fn all(precision: Precision, count: usize) -> Self {
        Self { precision, count, skip: Skip { flags: Address::NULL, step: 0 } }
    }
}

/// Marks the members whose `i32` in device memory is not zero. Its twin is in `blas/operands.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Skip {
    /// The first member's flag, or null if none is skipped.
    pub flags: Address,
    /// From one flag to the next, in `i32`s.
    pub step: usize,
}

impl Skip {
    /// Whether a member is skipped, on the CPU.
    ///
    /// # Safety
    /// The flags must be host memory that has this member's.
    #[inline]
    unsafe fn has(self, member: usize) -> bool {
        // SAFETY: the caller's promise is the same.
        !self.flags.is_null() && unsafe { self.flags.pointer::<i32>().add(member * self.step).read() } != 0
    }
}

/// Matrices to read, as they enter a formula. Its twin is in `blas/operands.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Input {
    /// The elements.
    pub matrices: RawMatrices,
    /// Whether each is conjugated as it is read.
    pub conjugated: bool,
}

impl Input {
    /// `op(A)`.
    pub fn of(operation: Operation, matrices: RawMatrices) -> Self {
        let plain = Self { matrices, conjugated: false };
        match operation {
            Operation::None => plain,
            Operation::Transpose => plain.transposed(),
            Operation::ConjugateTranspose => plain.adjoint(),
        }
    }

    /// `Aᵀ`.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { matrices: self.matrices.transposed(), ..self }
    }

    /// `Aᴴ`.
    #[must_use]
    pub fn adjoint(self) -> Self {
        Self { conjugated: !self.conjugated, ..self.transposed() }
    }

    /// The submatrices whose top left element is at `row` and `column`.
    #[must_use]
    pub fn from(self, row: usize, column: usize) -> Self {
        Self { matrices: self.matrices.from(row as i64, column as i64), ..self }
    }
}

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
    fn triangle(self) -> Option<Triangle> {
        match self {
            Self::Whole => None,
            Self::Symmetric(triangle) | Self::Hermitian(triangle) => Some(triangle),
        }
    }

    /// Those of its `rows` that a column has in this part.
    #[inline]
    fn rows(self, column: usize, rows: usize) -> Range<usize> {
        match self.triangle() {
            None => 0..rows,
            Some(Triangle::Lower) => column..rows,
            Some(Triangle::Upper) => 0..column + 1,
        }
    }

    fn is_hermitian(self) -> bool {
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
    fn by_columns(&self) -> Self {
        let Self { m, n, a, b, c, part, .. } = *self;
        if c.order == Order::ColumnMajor {
            return *self;
        }
        Self { m: n, n: m, a: b.transposed(), b: a.transposed(), c: c.transposed(), part: part.transposed(), ..*self }
    }
}

/// `A X = α B` for a triangular `A`, in place of `B`. A zero `α` gives zeros, and `A` may then be null.
#[derive(Clone, Copy, Debug)]
pub struct Substitution {
    /// The batch.
    pub members: Members,
    /// The order of `A`, and the rows of `B`, which is not empty.
    pub order: usize,
    /// The columns of `B`.
    pub sides: usize,
    /// Scales the right sides.
    pub alpha: RawCoefficient,
    /// The triangular matrices.
    pub a: Input,
    /// The part of them that is read.
    pub triangle: Triangle,
    /// Whether that includes the diagonal.
    pub diagonal: Diagonal,
    /// The right sides, and then the solutions.
    pub b: RawMatrices,
}

impl Substitution {
    /// `L X = B` with a stored diagonal.
    pub fn lower(members: Members, order: usize, l: Input, sides: usize, b: RawMatrices) -> Self {
        let (triangle, diagonal) = (Triangle::Lower, Diagonal::NonUnit);
        Self { members, order, sides, alpha: constant(1.0), a: l, triangle, diagonal, b }
    }

    /// The system with `Aᵀ` in place of `A`.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { a: self.a.transposed(), triangle: self.triangle.transposed(), ..self }
    }

    /// The system with `Aᴴ` in place of `A`.
    #[must_use]
    pub fn adjoint(self) -> Self {
        Self { a: self.a.adjoint(), triangle: self.triangle.transposed(), ..self }
    }

    /// The workspace with which [`Self::run`] can solve any system of these members up to this order.
    pub fn workspace(backend: &Backend, members: &Members, order: usize) -> usize {
        match backend {
            Backend::Cpu => 0,
            Backend::Gpu(stream) => gpu::substitution_workspace(stream.target(), members, order),
        }
    }

    /// Does the work, or queues it.
    ///
    /// # Safety
    /// The operands must be as [`Handle::run`](hip_common::Handle::run) requires.
    pub unsafe fn run(&self, backend: &Backend, scratch: Scratch<'_>) -> Result<()> {
        let system = self.merged().unwrap_or(*self);
        // SAFETY: the caller's promise is the same.
        unsafe {
            match backend {
                _ if self.alpha == constant(0.0) || self.a.matrices.origin.address.is_null() => {
                    system.scaling().run(backend)?
                }
                Backend::Cpu => with_field!(self.members.precision, T => cpu::substitute::<T>(&system)),
                Backend::Gpu(stream) => stream.rehearsed(|| gpu::substitute(stream, &system, scratch.clone()))?,
            }
        }
        Ok(())
    }

    /// The batch as one system, if its members share `A` and their right sides make one matrix.
    pub fn merged(&self) -> Option<Self> {
        let (a, b) = (self.a.matrices.origin, self.b.origin);
        let shares_a = a.form != Form::Pointers && a.stride == 0 && self.members.skip.flags.is_null();
        if !shares_a || self.members.count == 1 || b.form != Form::Strided {
            return None;
        }
        let (down, across) = self.b.steps();
        let across = if self.sides == 1 { b.stride } else { across };
        let (order, ld) = match (down, across) {
            _ if across.checked_mul(self.sides as i64) != Some(b.stride) || across < 1 => return None,
            (1, _) => (Order::ColumnMajor, across),
            (_, 1) => (Order::RowMajor, down),
            _ => return None,
        };
        Some(Self {
            members: Members { count: 1, ..self.members },
            sides: self.sides.checked_mul(self.members.count)?,
            b: RawMatrices { origin: Origin { form: Form::Plain, ..b }, ld, order },
            ..*self
        })
    }

    /// `B ← α B`.
    fn scaling(&self) -> Product {
        let Self { members, order: m, sides: n, alpha: beta, a, b: c, .. } = *self;
        Product { members, m, n, k: 0, alpha: constant(0.0), a, b: a, beta, c, part: Part::Whole }
    }
}
