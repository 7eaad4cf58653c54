//! The work of trsm.

use hip_common::call::Scratch;
use hip_common::raw::{Form, Origin, RawCoefficient, RawMatrices};
use hip_common::{Backend, Diagonal, Order, Result, Triangle, with_field};

use super::{Input, Members, Part, Product, constant, cpu, gpu};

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
    pub(super) fn scaling(&self) -> Product {
        let Self { members, order: m, sides: n, alpha: beta, a, b: c, .. } = *self;
        Product { members, m, n, k: 0, alpha: constant(0.0), a, b: a, beta, c, part: Part::Whole }
    }
}
