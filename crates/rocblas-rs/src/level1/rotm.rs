//! Applying modified Givens rotations.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{Address, Form, Origin, RawVectors, same_count};

use super::{contiguous, same_extent};
use crate::update::{Formula, ROTATION_LENGTH, Update};

/// The flag that leaves both vectors as they are.
const IDENTITY: f64 = -2.0;

/// The parameters of modified Givens rotations, as [`rotmg`](crate::rotmg) gives them: `[flag, h11, h21, h12, h22]`.
///
/// | flag | `H`, row by row |
/// |---|---|
/// | -2 | `[1 0; 0 1]` |
/// | any other negative | `[h11 h12; h21 h22]` |
/// | 0 | `[1 h12; h21 1]` |
/// | positive, or NaN | `[h11 1; -1 h22]` |
#[derive(Clone, Copy, Debug)]
pub enum Rotations<'a, T> {
    /// One for the whole batch.
    Same([T; ROTATION_LENGTH]),
    /// One for each member, on the host. A GPU must be sent them, so the call allocates and waits.
    Each(&'a [[T; ROTATION_LENGTH]]),
    /// A vector of five for each member, read when the call runs.
    OnDevice(Vectors<'a, T>),
}

impl<T> From<[T; ROTATION_LENGTH]> for Rotations<'_, T> {
    fn from(rotation: [T; ROTATION_LENGTH]) -> Self {
        Self::Same(rotation)
    }
}

impl<'a, T> From<&'a [[T; ROTATION_LENGTH]]> for Rotations<'a, T> {
    fn from(rotations: &'a [[T; ROTATION_LENGTH]]) -> Self {
        Self::Each(rotations)
    }
}

impl<'a, T> From<Vectors<'a, T>> for Rotations<'a, T> {
    fn from(rotations: Vectors<'a, T>) -> Self {
        Self::OnDevice(rotations)
    }
}

/// `(xᵢ, yᵢ) ← H (xᵢ, yᵢ)` for each pair of elements of each member.
///
/// ```
/// # use rocblas_rs::{prelude::*, rotm};
/// # let handle = Handle::new()?;
/// let (mut x, mut y) = (handle.upload(&[1.0, 2.0])?, handle.upload(&[10.0, 20.0])?);
/// rotm(&handle, x.vector_mut(), y.vector_mut(), [-1.0, 1.0, 2.0, 3.0, 4.0])?;
/// assert_eq!((x.download()?, y.download()?), (vec![31.0, 62.0], vec![42.0, 84.0]));
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `x` and `y` differ in length, the numbers of members differ, a rotation on the device is not five contiguous
/// numbers, or an operand is another handle's.
#[inline]
pub fn rotm<'a, T: Real>(
    handle: &Handle,
    x: VectorsMut<T>,
    y: VectorsMut<T>,
    rotations: impl Into<Rotations<'a, T>>,
) -> Result<()> {
    let ((n, count), rotations) = (same_extent(&x, &y)?, rotations.into());
    let (param, param_on_host, given) = match &rotations {
        Rotations::Same(rotation) => (Origin::plain(Address::of(rotation)), true, None),
        Rotations::Each(each) => {
            (Origin::strided(Address::of(each.as_ptr()), ROTATION_LENGTH as i64), true, Some(each.len()))
        }
        Rotations::OnDevice(each) => (contiguous(handle, "param", each, ROTATION_LENGTH)?, false, each.members()),
    };
    same_count([("x", x.members().or(y.members())), ("param", given)])?;
    let (x, y) = (x.raw_on(handle, "x")?, y.raw_on(handle, "y")?);
    // SAFETY: the views vouch for their memory on this handle, and rotations on the host are read before it returns.
    unsafe { handle.run(&Rotm { precision: T::PRECISION, n, x, y, param, param_on_host, count }) }
}

/// A call of `rotm`. If an increment is zero, each member's elements are rotated in order.
#[derive(Clone, Copy, Debug)]
pub struct Rotm {
    /// One of the two of [`Real`].
    pub precision: Precision,
    /// The length of each vector.
    pub n: i64,
    /// The first coordinates.
    pub x: RawVectors,
    /// The second coordinates.
    pub y: RawVectors,
    /// The five numbers of each member's [rotation](Rotations).
    pub param: Origin,
    /// Whether those, and an array of pointers to them, are on the host. They are read before the call returns.
    pub param_on_host: bool,
    /// The members of the batch.
    pub count: i64,
}

impl Rotm {
    /// The rotation of the whole batch, if the host has just one.
    #[inline]
    unsafe fn only_rotation(&self) -> Option<[f64; ROTATION_LENGTH]> {
        let is_only = self.count == 1 || self.is_shared();
        // SAFETY: the caller vouches for the first rotation.
        (self.param_on_host && is_only).then(|| unsafe {
            match self.precision {
                Precision::F32 => self.rotation::<f32>(0).map(f64::from),
                _ => self.rotation(0),
            }
        })
    }

    #[inline]
    fn is_shared(&self) -> bool {
        self.param.form != Form::Pointers && self.param.stride == 0
    }

    #[inline]
    unsafe fn rotation<T>(&self, member: usize) -> [T; ROTATION_LENGTH] {
        // SAFETY: the caller vouches for this rotation, on the host.
        unsafe { self.param.member::<T>(member).cast::<[T; ROTATION_LENGTH]>().read() }
    }

    /// Gives `action` the work, with the rotations where the device can read them.
    #[inline]
    unsafe fn with_update(&self, handle: &Handle, action: impl FnOnce(&Update) -> Result<()>) -> Result<()> {
        let Self { precision, n, x, y, count, .. } = *self;
        let act = |formula| action(&Update { precision, formula, n, count, x, y });
        // SAFETY: the caller vouches for the rotations.
        unsafe {
            match self.only_rotation() {
                Some(rotation) => act(Formula::Rotate(rotation)),
                None if !self.param_on_host || !handle.device().is_gpu() => act(Formula::RotateEach(self.param)),
                None if precision == Precision::F32 => self.with_upload::<f32>(handle, act),
                None => self.with_upload::<f64>(handle, act),
            }
        }
    }

    #[cold]
    unsafe fn with_upload<T: Real>(&self, handle: &Handle, act: impl FnOnce(Formula) -> Result<()>) -> Result<()> {
        // SAFETY: the caller vouches for each member's rotation.
        let each: Vec<_> = (0..self.count as usize).map(|member| unsafe { self.rotation::<T>(member) }).collect();
        let uploaded = handle.upload(each.as_flattened())?;
        act(Formula::RotateEach(Origin::strided(uploaded.address(), ROTATION_LENGTH as i64)))
    }
}

impl Call for Rotm {
    fn describe(&self) -> Option<Description> {
        let Self { x, y, param, .. } = *self;
        let among_tables = param.form != Form::Pointers && x.origin.form.max(y.origin.form) == Form::Pointers;
        let description = Description::new(Library::Blas, "rotm", self.precision)
            .size("N", self.n)
            .vectors("x", x)
            .vectors("y", y)
            .traced(param.address)
            .in_form(param.form)
            .count("batch_count", self.count);
        Some(description.when(among_tables, |call| call.flag("--strided_param", param.stride)))
    }

    #[inline]
    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        if self.n <= 0 || self.count <= 0 {
            return Ok(Work::Nothing);
        }
        self.param.address.require("param")?;
        // SAFETY: the caller vouches for the rotation.
        if self.is_shared() && unsafe { self.only_rotation() }.is_some_and(|[flag, ..]| flag == IDENTITY) {
            return Ok(Work::Nothing);
        }
        self.x.origin.address.require("x")?;
        self.y.origin.address.require("y")?;
        Ok(Work::Needed)
    }

    #[inline]
    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.with_update(handle, |update| update.run(handle.backend())) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.with_update(inspection.handle, |update| update.check_numerics(inspection)) }
    }
}
