//! The setting and the error of check_numerics. The scans themselves are in `rocblas-rs`.

use std::fmt;
use std::ops::BitOr;

use crate::logging::rocblas_mask;

/// What BLAS routines do about NaN, infinite and subnormal values in their operands. Modes combine with `|`.
///
/// Inputs are scanned before the work and outputs after it, and each scan waits for the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CheckNumerics(u32);

impl CheckNumerics {
    /// Scans nothing.
    pub const OFF: Self = Self(0);
    /// Prints a line to the standard error stream for every operand.
    pub const INFO: Self = Self(1);
    /// Prints a line for each operand that has such a value.
    pub const WARN: Self = Self(2);
    /// Returns [`Error::Abnormal`](crate::Error::Abnormal) for the first such operand.
    pub const FAIL: Self = Self(4);
    /// Lets subnormal values pass.
    pub const ONLY_NAN_INF: Self = Self(8);

    /// Whether every mode in `modes` is set.
    pub fn contains(self, modes: Self) -> bool {
        self.0 & modes.0 == modes.0
    }

    pub(crate) fn from_environment() -> Self {
        Self(rocblas_mask("ROCBLAS_CHECK_NUMERICS"))
    }

    /// Whether operands are scanned at all.
    #[inline]
    #[doc(hidden)]
    pub fn scans(self) -> bool {
        self.0 & (Self::INFO.0 | Self::WARN.0 | Self::FAIL.0) != 0
    }
}

impl BitOr for CheckNumerics {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// When an operand is scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// Before the work, so a failure has changed nothing.
    Input,
    /// After it, so a failure leaves the result in place.
    Output,
}

/// A kind of value that check_numerics objects to. A complex number is one if either part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Abnormality {
    /// Not a number.
    NaN,
    /// Either infinity.
    Infinite,
    /// Not zero, but too small for full precision.
    Subnormal,
}

/// A place within one member of a batch, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// In a vector, in the order that the routine reads it.
    Index(usize),
    /// In a matrix: its row and column.
    Entry(usize, usize),
}

/// The first value that check_numerics objected to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abnormal {
    /// The routine, as logs name it.
    pub function: String,
    /// Whether the work has been done.
    pub moment: Moment,
    /// The argument that holds the value.
    pub operand: &'static str,
    /// The first member of the batch that has one, counted from 0.
    pub member: usize,
    /// Where that member has its first.
    pub element: Element,
    /// What is there.
    pub kind: Abnormality,
}

impl fmt::Display for Abnormal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { function, operand, member, .. } = self;
        let role = if self.moment == Moment::Input { "input" } else { "output" };
        let kind = match self.kind {
            Abnormality::NaN => "NaN",
            Abnormality::Infinite => "an infinity",
            Abnormality::Subnormal => "a subnormal number",
        };
        write!(out, "{role} {operand} of {function} has {kind} in member {member}, at ")?;
        match self.element {
            Element::Index(index) => write!(out, "element {index}"),
            Element::Entry(row, column) => write!(out, "row {row}, column {column}"),
        }
    }
}
