//! Constructing modified Givens rotations.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::cpu::for_each_range;
use hip_common::gpu::{Grid, Kernel, Variant};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{Form, Origin, RawVectors, same_count};
use hip_common::{Backend, sources};

use super::contiguous;
use crate::numerics::{Operand, Scans};
use crate::update::ROTATION_LENGTH;

/// Finds, for each member, the rotation `H` that zeroes the second coordinate of `(√d1 x1, √d2 y1)`.
///
/// Each member of `d1`, `d2`, `x1` and `y1` is one number, and the first three are updated. `param` receives the five
/// of [`Rotations`](crate::Rotations), except those that the flag implies. A weight that is not zero ends strictly
/// between 2⁻²⁴ and 2²⁴ in size, unless it is not finite. A negative `d1` gives zeros.
///
/// ```
/// # use rocblas_rs::{prelude::*, rotm, rotmg};
/// # let handle = Handle::new()?;
/// let (mut d1, mut d2, mut x1) = (handle.upload(&[1.0])?, handle.upload(&[1.0])?, handle.upload(&[2.0])?);
/// let (mut x, mut y, mut h) = (handle.upload(&[2.0])?, handle.upload(&[1.0])?, handle.zeros(5)?);
/// rotmg(&handle, d1.vector_mut(), d2.vector_mut(), x1.vector_mut(), y.vector(), h.vector_mut())?;
/// rotm(&handle, x.vector_mut(), y.vector_mut(), h.vector())?;
/// assert_eq!((x.download()?, y.download()?), (x1.download()?, vec![0.0]));
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If a length is not as above, the numbers of members differ, or an operand is another handle's.
pub fn rotmg<T: Real>(
    handle: &Handle,
    d1: VectorsMut<T>,
    d2: VectorsMut<T>,
    x1: VectorsMut<T>,
    y1: Vectors<T>,
    param: VectorsMut<T>,
) -> Result<()> {
    let members = [("d1", d1.members()), ("d2", d2.members()), ("x1", x1.members()), ("y1", y1.members())];
    let call = Rotmg {
        precision: T::PRECISION,
        d1: contiguous(handle, "d1", &d1, 1)?,
        d2: contiguous(handle, "d2", &d2, 1)?,
        x1: contiguous(handle, "x1", &x1, 1)?,
        y1: contiguous(handle, "y1", &y1, 1)?,
        param: contiguous(handle, "param", &param, ROTATION_LENGTH)?,
        on_host: false,
        count: same_count([("d1", Some(same_count(members)?)), ("param", param.members())])? as i64,
    };
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { handle.run(&call) }
}

/// A call of `rotmg`.
#[derive(Clone, Copy, Debug)]
pub struct Rotmg {
    /// One of the two of [`Real`].
    pub precision: Precision,
    /// The weight of the first coordinate.
    pub d1: Origin,
    /// The weight of the second.
    pub d2: Origin,
    /// The first coordinate.
    pub x1: Origin,
    /// The second, which is only read.
    pub y1: Origin,
    /// The five numbers of the rotation.
    pub param: Origin,
    /// Whether all of them, and any arrays of pointers, are in the host's memory. The work is then done at once.
    pub on_host: bool,
    /// The members of the batch.
    pub count: i64,
}

/// The twin of the `Arguments` in `blas/rotmg.hip`.
#[repr(C)]
struct Arguments {
    operands: [Origin; 5],
    count: i64,
}

static ROTMG: Kernel<Arguments> = Kernel::new("Rotmg", sources!["blas/rotmg.hip"]);
const THREADS: usize = 128;

pub fn sample_kernels() -> Vec<Variant> {
    vec![ROTMG.of(Precision::F32, [THREADS]).into()]
}

impl Rotmg {
    fn operands(&self) -> [(&'static str, Origin); 5] {
        [("d1", self.d1), ("d2", self.d2), ("x1", self.x1), ("y1", self.y1), ("param", self.param)]
    }

    /// # Safety
    /// The operands must be host memory, as [`Handle::run`] requires.
    unsafe fn on_cpu<T: Real>(&self) {
        const NANOSECONDS_A_MEMBER: f64 = 10.0;
        for_each_range(self.count as usize, 1, NANOSECONDS_A_MEMBER, |members| {
            for member in members {
                // SAFETY: the caller vouches for the member. Pointers, unlike references, let its numbers coincide.
                unsafe {
                    let [d1, d2, x1, y1, param] = self.operands().map(|(_, origin)| origin.member::<T>(member));
                    let Some(result) = eliminate(*d1, *d2, *x1, *y1) else {
                        *param = -(T::one() + T::one());
                        continue;
                    };
                    (*d1, *d2, *x1, *param) = (result.d1, result.d2, result.x1, result.flag);
                    let [[h11, h12], [h21, h22]] = result.h;
                    if !result.flag.is_zero() {
                        (*param.add(1), *param.add(4)) = (h11, h22);
                    }
                    if !result.flag.is_one() {
                        (*param.add(2), *param.add(3)) = (h21, h12);
                    }
                }
            }
        });
    }
}

impl Call for Rotmg {
    fn describe(&self) -> Option<Description> {
        let form = self.operands().iter().fold(Form::Plain, |form, (_, origin)| form.max(origin.form));
        let mut call = Description::new(Library::Blas, "rotmg", self.precision).in_form(form);
        for (_, origin) in self.operands() {
            call = call.traced(origin.address).when(form == Form::Strided, |call| call.traced(origin.stride));
        }
        if form != Form::Plain {
            call = call.traced(self.count).flag("--batch_count", self.count);
        }
        let keys = ["stride_a", "stride_b", "stride_c", "stride_x", "stride_y"];
        for (key, origin) in keys.into_iter().zip([self.d1, self.d2, self.param, self.x1, self.y1]) {
            if form == Form::Strided {
                call = call.flag(&format!("--{key}"), origin.stride).key(key, origin.stride);
            } else if origin.form != form {
                call = call.flag(&format!("--{}", key.replace("stride", "strided")), origin.stride);
            }
        }
        Some(call.when(form != Form::Plain, |call| call.key("batch_count", self.count)))
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        if self.count <= 0 {
            return Ok(Work::Nothing);
        }
        self.operands().iter().try_for_each(|(name, origin)| origin.address.require(name)).map(|()| Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands, and the grid covers the batch.
        unsafe {
            match handle.backend() {
                Backend::Gpu(stream) if !self.on_host => {
                    let arguments =
                        Arguments { operands: self.operands().map(|(_, origin)| origin), count: self.count };
                    let grid = Grid::new((self.count as usize).div_ceil(THREADS), THREADS);
                    stream.launch(&ROTMG.of(self.precision, [THREADS]), grid, &arguments)?;
                }
                _ if self.precision == Precision::F32 => self.on_cpu::<f32>(),
                _ => self.on_cpu::<f64>(),
            }
        }
        Ok(())
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let [scalars @ .., _param] =
            self.operands().map(|(name, origin)| Operand::vectors(name, RawVectors { origin, increment: 1 }, 1));
        let scans = Scans { on_host: self.on_host, ..Scans::new(inspection, self.precision, self.count) };
        // SAFETY: the caller vouches for the operands.
        unsafe { scans.around(&scalars, &scalars) }
    }
}

struct Elimination<T> {
    d1: T,
    d2: T,
    x1: T,
    flag: T,
    /// The rows of `H`, with the entries that the flag implies, so that rescaling treats every flag alike.
    h: [[T; 2]; 2],
}

/// One member's result, unless there is nothing to eliminate. Its twin is `blas/rotmg.hip`.
fn eliminate<T: Real>(d1: T, d2: T, x1: T, y1: T) -> Option<Elimination<T>> {
    let (zero, one) = (T::zero(), T::one());
    let (p1, p2) = (d1 * x1, d2 * y1);
    let (q1, q2) = (p1 * x1, p2 * y1);
    let zeros = Elimination { d1: zero, d2: zero, x1: zero, flag: -one, h: [[zero; 2]; 2] };
    let mut result = if d1 < zero {
        zeros
    } else if p2 == zero {
        return None;
    } else if q1.abs() > q2.abs() {
        let (h21, h12) = (-y1 / x1, p2 / p1);
        match one - h12 * h21 {
            u if u > zero => {
                Elimination { d1: d1 / u, d2: d2 / u, x1: x1 * u, flag: zero, h: [[one, h12], [h21, one]] }
            }
            _ => Elimination { d1, d2, x1, flag: -one, h: [[zero, h12], [h21, zero]] },
        }
    } else if q2 < zero {
        zeros
    } else {
        let (h11, h22) = (p1 / p2, x1 / y1);
        let u = one + h11 * h22;
        Elimination { d1: d2 / u, d2: d1 / u, x1: y1 * u, flag: one, h: [[h11, one], [-one, h22]] }
    };

    while let Some(factor) = rescaling(result.d1) {
        (result.d1, result.x1) = (result.d1 / (factor * factor), result.x1 * factor);
        (result.flag, result.h[0]) = (-one, result.h[0].map(|entry| entry * factor));
    }
    while let Some(factor) = rescaling(result.d2) {
        result.d2 /= factor * factor;
        (result.flag, result.h[1]) = (-one, result.h[1].map(|entry| entry * factor));
    }
    Some(result)
}

/// What a weight's row of `H` is to be multiplied by next, unless it is in range or no step could bring it there.
fn rescaling<T: Real>(weight: T) -> Option<T> {
    let (gamma, size) = (T::narrow(4096.0.into()), weight.abs());
    match size {
        _ if size.is_zero() || !size.is_finite() => None,
        _ if size >= gamma * gamma => Some(gamma),
        _ => (size <= (gamma * gamma).recip()).then(|| gamma.recip()),
    }
}
