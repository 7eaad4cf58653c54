//! A call as every layer sees it.

use super::Value;
use crate::raw::{Form, Origin, RawCoefficient, RawMatrices, RawVectors};
use crate::{Backend, Order, Precision};

/// One of AMD's libraries, whose formats and settings a call's lines follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    /// rocBLAS
    Blas,
    /// rocSOLVER
    Solver,
    /// rocSPARSE
    Sparse,
}

impl Library {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Blas, Self::Solver, Self::Sparse];

    /// What the names of its functions and of its bench program begin with.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Blas => "rocblas",
            Self::Solver => "rocsolver",
            Self::Sparse => "rocsparse",
        }
    }

    /// The release in ROCm 6.4 whose behaviour is followed, and then our own.
    pub const fn version(self) -> &'static str {
        match self {
            Self::Blas => concat!("4.4.0.rs-", env!("CARGO_PKG_VERSION")),
            Self::Solver => concat!("3.28.0.rs-", env!("CARGO_PKG_VERSION")),
            Self::Sparse => concat!("3.4.0.rs-", env!("CARGO_PKG_VERSION")),
        }
    }

    /// How its bench lines spell a precision.
    pub fn precision_name(self, precision: Precision) -> String {
        match self {
            Self::Blas => {
                format!("f{}_{}", 8 * precision.real().bytes(), if precision.is_complex() { 'c' } else { 'r' })
            }
            _ => precision.letter().into(),
        }
    }
}

/// The integers of the function that was called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Width {
    /// An ordinary function.
    #[default]
    Narrow,
    /// Its `_64` twin.
    Wide,
}

/// A routine's name and its arguments, in the order of its C function.
///
/// The batch form comes from the operands, and decides whether strides and the count are shown.
///
/// ```
/// # use hip_common::{Precision, logging::*, raw::*};
/// # let (alpha, n, count) = (RawCoefficient::Null, 12, 3);
/// # let x = RawVectors { origin: Origin::pointers(Address(0x100)), increment: 1 };
/// let description = Description::new(Library::Blas, "scal", Precision::F32)
///     .size("N", n)
///     .scalar("alpha", alpha)
///     .vectors("x", x)
///     .count("batch_count", count);
/// assert_eq!(description.function(), "rocblas_sscal_batched");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Description {
    pub(super) library: Library,
    pub(super) routine: &'static str,
    pub(super) bench_name: Option<&'static str>,
    pub(super) precision: Precision,
    /// What stands for the precision in the function's name.
    pub(super) letters: String,
    pub(super) form: Form,
    pub(super) width: Width,
    pub(super) arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub(super) enum Argument {
    /// In the trace.
    Traced(Value),
    /// In the bench line.
    Flag(String, Value),
    /// Among the profile's keys, or a stage's fields.
    Key(&'static str, Value),
    /// A batch of vectors or matrices.
    Operand { name: &'static str, origin: Origin, spacing: Spacing },
    /// The number of members.
    Count(&'static str, i64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Spacing {
    Increment(i64),
    Leading(i64, Order),
}

impl Description {
    /// A call of `routine`, which is named without its precision or batch form.
    pub fn new(library: Library, routine: &'static str, precision: Precision) -> Self {
        let unspelt = library == Library::Sparse && precision.is_complex();
        let letters = if unspelt { 'X' } else { precision.letter() }.into();
        let (bench_name, form, width) = (Some(routine), Form::Plain, Width::Narrow);
        Self { library, routine, bench_name, precision, letters, form, width, arguments: Vec::new() }
    }

    /// Spells the precision in the function's name another way: `X` for some of rocSPARSE's, `sc` for `scnrm2`.
    pub fn with_letters(self, letters: &str) -> Self {
        Self { letters: letters.into(), ..self }
    }

    /// Gives the bench line another routine's name, or with `None` leaves the line out.
    pub fn benched_as(self, bench_name: Option<&'static str>) -> Self {
        Self { bench_name, ..self }
    }

    /// An integer that every layer shows, under the profile's name: `N` has the flag `-n`, and `nrhs` `--nrhs`.
    pub fn size(self, key: &'static str, size: i64) -> Self {
        let dashes = if key.len() == 1 { "-" } else { "--" };
        self.option(&format!("{dashes}{}", key.to_lowercase()), key, size)
    }

    /// An argument that every layer shows, with its bench flag and the profile's name for it.
    pub fn option(self, flag: &str, key: &'static str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.traced(value).flag(flag, value).key(key, value)
    }

    /// A scalar in the call's precision, which the trace and the bench line show by value.
    pub fn scalar(self, name: &'static str, scalar: RawCoefficient) -> Self {
        let precision = self.precision;
        self.scalar_of(precision, name, scalar)
    }

    /// A [scalar](Self::scalar) in another precision than the call's.
    pub fn scalar_of(self, precision: Precision, name: &'static str, scalar: RawCoefficient) -> Self {
        let value = Value::Scalar(scalar, precision);
        self.traced(value).flag(&format!("--{name}"), value)
    }

    /// The pointer, increment and stride of the vectors `name`.
    pub fn vectors(self, name: &'static str, vectors: RawVectors) -> Self {
        self.operand(name, vectors.origin, Spacing::Increment(vectors.increment))
    }

    /// The pointer, leading dimension and stride of the matrices `name`, in the case that the profile's stride has.
    pub fn matrices(self, name: &'static str, matrices: RawMatrices) -> Self {
        self.operand(name, matrices.origin, Spacing::Leading(matrices.ld, matrices.order))
    }

    /// The number of members, under the name that is both its flag and the profile's key.
    pub fn count(self, name: &'static str, count: i64) -> Self {
        self.with(Argument::Count(name, count))
    }

    /// An argument that only the trace shows.
    pub fn traced(self, value: impl Into<Value>) -> Self {
        self.with(Argument::Traced(value.into()))
    }

    /// A flag that only the bench line shows.
    pub fn flag(self, flag: &str, value: impl Into<Value>) -> Self {
        self.with(Argument::Flag(flag.into(), value.into()))
    }

    /// A key that only the profile shows, or a field that only a stage does.
    pub fn key(self, key: &'static str, value: impl Into<Value>) -> Self {
        self.with(Argument::Key(key, value.into()))
    }

    /// Makes the batch form at least `form`, for operands that are not described as vectors or matrices.
    pub fn in_form(self, form: Form) -> Self {
        Self { form: self.form.max(form), ..self }
    }

    /// Describes more only if `condition` holds.
    pub fn when(self, condition: bool, more: impl FnOnce(Self) -> Self) -> Self {
        if condition { more(self) } else { self }
    }

    /// The name of the C function, such as `rocblas_saxpy_batched_64`.
    pub fn function(&self) -> String {
        let twin = if self.width == Width::Wide { "_64" } else { "" };
        format!("{}_{}{}{}{twin}", self.library.prefix(), self.letters, self.routine, self.form.suffix())
    }

    pub(crate) fn is_of_blas(&self) -> bool {
        self.library == Library::Blas
    }

    /// The call as it was made, through the `_64` twin if C called that or no other function could take its sizes.
    pub(crate) fn through(self, width: Width) -> Self {
        let is_wide = |argument: &Argument| match *argument {
            Argument::Traced(Value::Integer(size)) | Argument::Count(_, size) => i32::try_from(size).is_err(),
            Argument::Operand { spacing: Spacing::Increment(step) | Spacing::Leading(step, _), .. } => {
                i32::try_from(step).is_err()
            }
            _ => false,
        };
        let must_be_wide = self.library == Library::Blas && self.arguments.iter().any(is_wide);
        Self { width: if must_be_wide { Width::Wide } else { width }, ..self }
    }

    /// Fetches the scalars that are in device memory, with a wait. One that cannot be read is shown like a null one.
    ///
    /// # Safety
    /// Each such scalar must be in the memory of `backend`.
    pub(super) unsafe fn read_scalars(&mut self, backend: &Backend) {
        for argument in &mut self.arguments {
            if let Argument::Traced(value) | Argument::Flag(_, value) | Argument::Key(_, value) = argument
                && let Value::Scalar(scalar, precision) | Value::Class(scalar, precision) = value
            {
                // SAFETY: the caller's promise is the same.
                *scalar = unsafe { scalar.fetched(backend, *precision) }.unwrap_or(RawCoefficient::Null);
            }
        }
    }

    fn operand(self, name: &'static str, origin: Origin, spacing: Spacing) -> Self {
        self.in_form(origin.form).with(Argument::Operand { name, origin, spacing })
    }

    fn with(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }
}
