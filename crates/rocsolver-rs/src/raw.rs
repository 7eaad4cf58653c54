//! The unchecked call that both the Rust functions and the C ABI build.

use hip_common::call::{Call, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::raw::{Address, Choice, Origin, RawMatrices, at_least};
use hip_common::{Error, Handle, Precision, Result, Triangle};

use crate::method;
use crate::problem::Problem;

/// Which routine a call is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Factor.
    Potrf,
    /// Solve with a factor.
    Potrs,
    /// Factor and solve.
    Posv,
    /// Invert with a factor.
    Potri,
}

impl Routine {
    /// Its name in LAPACK, without a precision.
    pub fn name(self) -> &'static str {
        match self {
            Self::Potrf => "potrf",
            Self::Potrs => "potrs",
            Self::Posv => "posv",
            Self::Potri => "potri",
        }
    }

    /// Whether it factors `A`.
    pub fn factors(self) -> bool {
        matches!(self, Self::Potrf | Self::Posv)
    }

    /// Whether it has a `B`.
    pub fn solves(self) -> bool {
        matches!(self, Self::Potrs | Self::Posv)
    }

    /// Whether it has an `info`.
    pub fn reports(self) -> bool {
        self != Self::Potrs
    }
}

/// An integer for each member, in device memory: 0, or the pivot that failed. Its twin is in `solver/problem.h`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Info {
    /// The first integer.
    pub address: Address,
    /// Whether the integers have 64 bits, as in the `_64` functions.
    pub wide: bool,
}

impl Info {
    /// 32-bit integers.
    pub fn narrow(address: Address) -> Self {
        Self { address, wide: false }
    }

    /// Sets a member's integer, on the CPU.
    ///
    /// # Safety
    /// That integer must be host memory that nothing else is using.
    #[inline]
    pub(crate) unsafe fn set(self, member: usize, pivot: usize) {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match self.wide {
                true => self.address.pointer::<i64>().add(member).write(pivot as i64),
                false => self.address.pointer::<i32>().add(member).write(pivot as i32),
            }
        }
    }

    fn bytes(self, count: i64) -> Result<usize> {
        let bytes = (count as usize).checked_mul(if self.wide { size_of::<i64>() } else { size_of::<i32>() });
        bytes.ok_or_else(|| Error::overflow(format!("a batch of {count}")))
    }
}

/// A call of any Cholesky routine. Arguments that the routine lacks are ignored.
#[derive(Clone, Copy, Debug)]
pub struct Cholesky {
    /// What is to be done.
    pub routine: Routine,
    /// One of the four of [`Field`](hip_common::Field).
    pub precision: Precision,
    /// The part of `A` that is used.
    pub uplo: Choice<Triangle>,
    /// The order of `A`.
    pub n: i64,
    /// The columns of `B`.
    pub nrhs: i64,
    /// The matrices, or their factors.
    pub a: RawMatrices,
    /// The right sides.
    pub b: RawMatrices,
    /// Where failures are reported.
    pub info: Info,
    /// The members of the batch.
    pub count: i64,
}

impl Cholesky {
    /// A call that has no `B` and no `info` yet.
    pub fn new(
        routine: Routine,
        precision: Precision,
        uplo: Choice<Triangle>,
        n: i64,
        a: RawMatrices,
        count: i64,
    ) -> Self {
        let b = RawMatrices::column_major(Origin::plain(Address::NULL), 0);
        Self { routine, precision, uplo, n, nrhs: 0, a, b, info: Info::narrow(Address::NULL), count }
    }

    fn check_sizes(&self) -> Result<Triangle> {
        let triangle = self.uplo.get("uplo")?;
        at_least("n", self.n, 0)?;
        self.a.check_ld("lda", self.n, self.n)?;
        if self.routine.solves() {
            at_least("nrhs", self.nrhs, 0)?;
            self.b.check_ld("ldb", self.n, self.nrhs)?;
        }
        at_least("batch_count", self.count, 0)?;
        Ok(triangle)
    }

    /// Whether the members are empty, which leaves only `info` to write.
    fn is_empty(&self) -> bool {
        self.n == 0 || (self.routine.solves() && self.nrhs == 0)
    }
}

impl Call for Cholesky {
    fn describe(&self) -> Option<Description> {
        let solves = self.routine.solves();
        let description = Description::new(Library::Solver, self.routine.name(), self.precision)
            .option("--uplo", "uplo", self.uplo)
            .size("n", self.n)
            .when(solves, |call| call.size("nrhs", self.nrhs))
            .matrices("A", self.a)
            .when(solves, |call| call.matrices("B", self.b));
        Some(description.count("batch_count", self.count))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        let problem = Problem::of(self, self.check_sizes()?);
        if self.count == 0 || self.is_empty() { Ok(0) } else { method::workspace(handle, &problem) }
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        self.check_sizes()?;
        if self.n > 0 {
            self.a.origin.address.require("A")?;
        }
        if self.routine.solves() && !self.is_empty() {
            self.b.origin.address.require("B")?;
        }
        if self.routine.reports() && self.count > 0 {
            self.info.address.require("info")?;
        }
        Ok(Work::unless(self.count == 0 || (self.is_empty() && !self.routine.reports())))
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        if self.is_empty() {
            // SAFETY: the caller vouches for an integer a member.
            return unsafe { handle.backend().fill(self.info.address, 0, self.info.bytes(self.count)?) };
        }
        let problem = Problem::of(self, self.check_sizes()?);
        // SAFETY: the caller vouches for the operands.
        unsafe { method::run(handle, self, &problem, scratch) }
    }
}
