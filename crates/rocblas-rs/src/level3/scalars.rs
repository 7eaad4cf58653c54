//! The checks that depend on `alpha` and `beta`, which can make an operand needless.

use hip_common::call::Work;
use hip_common::raw::{RawCoefficient, RawMatrices};
use hip_common::{Complex64, Error, Handle, Precision, Result};
use num_traits::{One, Zero};

/// A scalar argument, as far as the host knows it.
///
/// One in device memory is read, with a wait, only if `needed`: when a null operand is legal for some values alone.
///
/// # Safety
/// A device address must hold a scalar of this precision, on the handle's device.
#[inline]
pub unsafe fn known(
    handle: &Handle,
    (argument, scalar): (&'static str, RawCoefficient),
    precision: Precision,
    needed: bool,
) -> Result<Option<Complex64>> {
    match scalar {
        RawCoefficient::Null => Err(Error::NullPointer { argument }),
        RawCoefficient::Value(value) => Ok(Some(value)),
        RawCoefficient::Device(_) if !needed => Ok(None),
        // SAFETY: the caller vouches for the address, and what is fetched is on the host.
        RawCoefficient::Device(_) => Ok(Some(unsafe { scalar.fetched(handle.backend(), precision)?.get() })),
    }
}

/// The arguments of `C ← α (a product of inputs) + β C`, for a `C` that is not empty.
pub struct Update<'a> {
    /// The precision of the scalars.
    pub precision: Precision,
    pub k: i64,
    pub alpha: RawCoefficient,
    pub beta: RawCoefficient,
    pub inputs: &'a [(&'static str, RawMatrices)],
    pub c: RawMatrices,
}

impl Update<'_> {
    /// Refuses a null pointer that the call would use, and finds the calls that leave `C` as it is.
    ///
    /// # Safety
    /// As for [`known`].
    pub unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        let has_null = self.inputs.iter().map(|(_, input)| input).chain([&self.c]).any(|x| x.origin.address.is_null());
        // SAFETY: the caller's promise is the same.
        let read = |scalar| unsafe { known(handle, scalar, self.precision, has_null) };

        let keeps_c = read(("beta", self.beta))?.is_some_and(|beta| beta.is_one());
        let adds_nothing = self.k == 0 || read(("alpha", self.alpha))?.is_some_and(|alpha| alpha.is_zero());
        if keeps_c && adds_nothing {
            return Ok(Work::Nothing);
        }
        self.c.origin.address.require("C")?;
        if !adds_nothing {
            self.inputs.iter().try_for_each(|(argument, input)| input.origin.address.require(argument))?;
        }
        Ok(Work::Needed)
    }
}
