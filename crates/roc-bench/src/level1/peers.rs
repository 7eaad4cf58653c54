//! axpy and rotm by cuBLAS, OpenBLAS and faer.

use std::ffi::{c_int, c_void};

use anyhow::Result;
use cudarc::cublas::sys::{self as blas, cudaDataType};
use faer::linalg::matmul::triangular::BlockStructure;
use faer::{Accum, Conj, MatMut, MatRef, Par};
use hip_common::cpu::for_each_range;
use hip_common::prelude::{Precision, Scalar};
use hip_common::raw::{Address, Form};
use hip_common::{with_field, with_scalar};
use rocblas_rs::work::Dense;

use super::{Problem, Routine, Steps, Trial};
use crate::measure::{Measurement, Timing};
use crate::peers::{OpenBlas, by_precision, succeeded};

/// One call of a peer.
#[derive(Clone, Copy)]
struct Part {
    n: c_int,
    x: Address,
    y: Address,
    /// alpha or the rotation, on the host.
    numbers: Address,
}

impl Trial<'_> {
    fn time_infallible(&self, call: &dyn Fn()) -> Result<Timing> {
        self.time(&|| {
            call();
            Ok(())
        })
    }

    pub(super) fn add_peers(&self, measurement: &mut Measurement) {
        let Problem { routine, precision, n, count, x, y, alpha, .. } = self.problem;
        let is_packed = |steps: Steps| Steps { offset: 0, ..steps } == Steps::packed(steps.form);
        let fits = c_int::try_from(n.saturating_mul(count));
        let (Ok(elements @ 1..), Routine::Axpy | Routine::Rotm, true) = (fits, routine, is_packed(x) && is_packed(y))
        else {
            return;
        };
        let numbers: Vec<u8> = with_scalar!(precision, T => match routine {
            Routine::Axpy => bytemuck::bytes_of(&T::narrow(alpha)).into(),
            _ => bytemuck::bytes_of(&self.host_rotation::<T>()).into(),
        });
        // No peer has a batched form, but to axpy a strided batch with no gaps is one long vector.
        let is_one_vector = count == 1 || (routine == Routine::Axpy && x.form == Form::Strided);
        let whole =
            Part { n: elements, x: self.x.address(0), y: self.y.address(0), numbers: Address::of(numbers.as_ptr()) };

        if let Some(handle) = self.bench.cuda().and_then(|cuda| cuda.blas()).filter(|_| is_one_vector) {
            // SAFETY: the part is the whole of both strips.
            measurement.add_peer("cuBLAS", self.time(&|| unsafe { cublas(handle, &self.problem, whole) }));
        }
        if !self.bench.wants_cpu_peers() || precision == Precision::F16 {
            return;
        }
        let (xs, ys, rotations) = (&self.x, &self.y, &self.rotations);
        let member = |member| Part {
            n: n as c_int,
            x: xs.address(member),
            y: ys.address(member),
            numbers: if routine == Routine::Rotm { rotations.address(member) } else { whole.numbers },
        };
        let mut enter = |name: &str, call: &(dyn Fn(Part) + Sync), use_threads: &dyn Fn(usize) -> Result<()>| {
            if is_one_vector {
                let timing =
                    use_threads(rayon::current_num_threads()).and_then(|()| self.time_infallible(&|| call(whole)));
                measurement.add_peer(name, timing);
            }
            if count > 1 {
                let each = || for_each_range(count, 1, n as f64, |members| members.for_each(|at| call(member(at))));
                measurement.add_peer(format!("{name} loop"), use_threads(1).and_then(|()| self.time_infallible(&each)));
            }
        };
        if let Some(library) = self.bench.openblas()
            && let Ok(call) = openblas(library, &self.problem)
        {
            enter("OpenBLAS", &call, &|threads| library.use_threads(threads));
        }
        if routine == Routine::Axpy {
            // SAFETY: each part lies within the strips.
            enter("faer", &|part| with_field!(precision, T => unsafe { faer_axpy::<T>(part) }), &|_| Ok(()));
        }
    }
}

/// # Safety
/// The part must be memory of the handle's device.
unsafe fn cublas(handle: blas::cublasHandle_t, problem: &Problem, Part { n, x, y, numbers }: Part) -> Result<()> {
    // SAFETY: the caller's promise is the same.
    unsafe {
        match (problem.routine, problem.precision) {
            (Routine::Rotm, Precision::F32) => {
                succeeded(blas::cublasSrotm_v2(handle, n, x.pointer(), 1, y.pointer(), 1, numbers.pointer()).result())
            }
            (Routine::Rotm, _) => {
                succeeded(blas::cublasDrotm_v2(handle, n, x.pointer(), 1, y.pointer(), 1, numbers.pointer()).result())
            }
            (_, Precision::F16) => {
                let (alpha, half, float) =
                    (problem.alpha.re as f32, cudaDataType::CUDA_R_16F, cudaDataType::CUDA_R_32F);
                let alpha = (&raw const alpha).cast();
                succeeded(
                    blas::cublasAxpyEx(handle, n, alpha, float, x.pointer(), half, 1, y.pointer(), half, 1, float)
                        .result(),
                )
            }
            (_, precision) => by_precision!(
                precision,
                blas::{cublasSaxpy_v2, cublasDaxpy_v2, cublasCaxpy_v2, cublasZaxpy_v2}
                (handle, n, numbers.pointer(), x.pointer(), 1, y.pointer(), 1)
            ),
        }
    }
}

/// A function for parts that lie within the strips.
fn openblas(library: &OpenBlas, problem: &Problem) -> Result<impl Fn(Part) + Sync> {
    type SixPointers = unsafe extern "C" fn(&c_int, Pointer, Pointer, Pointer, Pointer, Pointer);
    type Pointer = *const c_void;
    let is_axpy = problem.routine == Routine::Axpy;
    // SAFETY: both routines take six pointers.
    let routine: SixPointers = unsafe { library.routine(problem.precision, if is_axpy { "axpy" } else { "rotm" }) }?;
    Ok(move |Part { n, x, y, numbers }| {
        let (x, y, numbers, one) =
            (x.pointer(), y.pointer(), numbers.pointer(), std::ptr::from_ref::<c_int>(&1).cast());
        // SAFETY: the arguments are in BLAS's order, and the parts are the strips'.
        unsafe { if is_axpy { routine(&n, numbers, x, one, y, one) } else { routine(&n, x, one, y, one, numbers) } }
    })
}

/// faer's SIMD form of axpy is a product with a matrix of one element.
///
/// # Safety
/// The part must be host memory that nothing else uses.
unsafe fn faer_axpy<T: Dense>(Part { n, x, y, numbers }: Part) {
    let (n, one) = (n as usize, [T::narrow(1.0.into())]);
    // SAFETY: the caller's promise is the same.
    let (x, y, alpha) = unsafe {
        let x = MatRef::from_raw_parts(x.pointer::<T>(), n, 1, 1, n as isize);
        (x, MatMut::from_raw_parts_mut(y.pointer(), n, 1, 1, n as isize), numbers.pointer::<T>().read_unaligned())
    };
    let one = MatRef::from_column_major_slice(&one, 1, 1);
    T::product(y, BlockStructure::Rectangular, Accum::Add, (x, Conj::No), (one, Conj::No), alpha, Par::Seq);
}
