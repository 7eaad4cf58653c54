//! The other ways to factor and solve: cuSOLVER and cuBLAS on a GPU, OpenBLAS and faer on the CPU.

use std::ffi::{c_char, c_int, c_void};

use anyhow::Result;
use cudarc::cublas::sys as blas;
use cudarc::cusolver::sys as solver;
use faer::{MatMut, Par};
use hip_common::prelude::{Field, Lower, Order, Precision};
use hip_common::raw::Address;
use rayon::prelude::*;

use rocsolver_rs::raw::Routine;

use super::faer_peer::Cholesky;
use super::systems::Systems;
use super::{Problem, Trial};
use crate::measure::{Measurement, Timing};
use crate::peers::{OpenBlas, by_precision};

/// With more members than this, a loop of single calls never beats a batched one on a GPU.
const MOST_LOOPED: usize = 16;

type Potrf = unsafe extern "C" fn(&c_char, &c_int, *mut c_void, &c_int, *mut c_int, usize);
type Potrs =
    unsafe extern "C" fn(&c_char, &c_int, &c_int, *const c_void, &c_int, *mut c_void, &c_int, &mut c_int, usize);

impl<T: Field, Data: Systems<T>> Trial<'_, T, Data> {
    pub(super) fn add_peers(&mut self, measurement: &mut Measurement) -> Result<()> {
        let Problem { routine, n, nrhs, count, .. } = self.problem;
        let is_empty = n == 0 || count == 0 || (routine.solves() && nrhs == 0);
        if is_empty || routine == Routine::Potri || self.grids.iter().any(|grid| grid.order == Order::RowMajor) {
            return Ok(());
        }
        let name = |library: &str, factor: &str, solve: &str| {
            let steps = [routine.factors().then_some(factor), routine.solves().then_some(solve)];
            format!("{library} {}", steps.into_iter().flatten().collect::<Vec<_>>().join(" + "))
        };
        if let Some((cuda, cusolver)) = self.bench.cuda().and_then(|cuda| Some((cuda, cuda.solver()?))) {
            if count <= MOST_LOOPED {
                measurement.add_peer(name("cuSOLVER", "potrf", "potrs"), self.cusolver_loop(cusolver));
            }
            if nrhs == 1 || !routine.solves() {
                measurement.add_peer(name("cuSOLVER", "potrfBatched", "potrsBatched"), self.batched(cusolver, None));
            }
            if let Some(cublas) = cuda.blas().filter(|_| routine.solves()) {
                let library = if routine.factors() { "cuSOLVER" } else { "cuBLAS" };
                measurement
                    .add_peer(name(library, "potrfBatched", "trsmBatched"), self.batched(cusolver, Some(cublas)));
            }
        }
        if let Some(openblas) = self.bench.openblas() {
            measurement.add_peer(name("OpenBLAS", "potrf", "potrs"), self.openblas(openblas));
        }
        if self.bench.wants_cpu_peers() && self.problem.triangle == Lower {
            match T::PRECISION {
                Precision::F32 => measurement.add_peer("faer", self.faer::<f32>()),
                Precision::F64 => measurement.add_peer("faer", self.faer::<f64>()),
                _ => {}
            }
        }
        Ok(())
    }

    /// `n`, `nrhs`, `lda`, `ldb` and the batch count.
    fn sizes(&self) -> Result<[c_int; 5]> {
        let (Problem { n, nrhs, count, .. }, [a, b]) = (self.problem, self.grids);
        Ok([n.try_into()?, nrhs.try_into()?, a.ld.try_into()?, b.ld.try_into()?, count.try_into()?])
    }

    fn cusolver_fill(&self) -> solver::cublasFillMode_t {
        use solver::cublasFillMode_t::{CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
        if self.problem.triangle == Lower { CUBLAS_FILL_MODE_LOWER } else { CUBLAS_FILL_MODE_UPPER }
    }

    fn info_of(&self, member: usize) -> *mut c_int {
        self.info.address().pointer::<c_int>().wrapping_add(member)
    }

    fn cusolver_loop(&mut self, handle: solver::cusolverDnHandle_t) -> Result<Timing> {
        let ([n, nrhs, lda, ldb, _], fill, mut length) = (self.sizes()?, self.cusolver_fill(), 0);
        // SAFETY: the query reads no matrix.
        unsafe {
            by_precision!(T::PRECISION, solver::{
                cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
                cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize
            }(handle, fill, n, self.a.address(0).pointer(), lda, &mut length))?;
        }
        let workspace = self.bench.handle.zeros::<T>(length.try_into()?)?;
        // SAFETY: the operands and the workspace are as large as the sizes say, and on this stream.
        self.time(&mut |trial| unsafe {
            for member in 0..trial.problem.count {
                let (a, b, info) = (trial.a.address(member), trial.b.address(member), trial.info_of(member));
                if trial.problem.routine.factors() {
                    by_precision!(T::PRECISION, solver::{
                        cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf
                    }(handle, fill, n, a.pointer(), lda, workspace.address().pointer(), length, info))?;
                }
                if trial.problem.routine.solves() {
                    by_precision!(T::PRECISION, solver::{
                        cusolverDnSpotrs, cusolverDnDpotrs, cusolverDnCpotrs, cusolverDnZpotrs
                    }(handle, fill, n, nrhs, a.pointer(), lda, b.pointer(), ldb, info))?;
                }
            }
            Ok(())
        })
    }

    /// cuSOLVER's batched factorisation, then cuBLAS's two triangular solves if it is given, or else cuSOLVER's solve.
    fn batched(&mut self, handle: solver::cusolverDnHandle_t, cublas: Option<blas::cublasHandle_t>) -> Result<Timing> {
        use blas::cublasDiagType_t::CUBLAS_DIAG_NON_UNIT;
        use blas::cublasFillMode_t::{CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
        use blas::cublasOperation_t::{CUBLAS_OP_C, CUBLAS_OP_N};
        use blas::cublasSideMode_t::CUBLAS_SIDE_LEFT;

        let ([n, nrhs, lda, ldb, count], fill, info) = (self.sizes()?, self.cusolver_fill(), self.info_of(0));
        let (a, b, routine) = (self.a.pointers(self.bench)?, self.b.pointers(self.bench)?, self.problem.routine);
        let (blas_fill, operations) = match self.problem.triangle == Lower {
            true => (CUBLAS_FILL_MODE_LOWER, [CUBLAS_OP_N, CUBLAS_OP_C]),
            false => (CUBLAS_FILL_MODE_UPPER, [CUBLAS_OP_C, CUBLAS_OP_N]),
        };
        // cuBLAS reads a complex scalar as an aligned pair.
        let mut aligned = [0_u128];
        bytemuck::cast_slice_mut(&mut aligned)[0] = T::one();
        let one = Address::of(aligned.as_ptr());
        // SAFETY: the tables point to operands that are as large as the sizes say, and on this stream.
        self.time(&mut |_| unsafe {
            if routine.factors() {
                by_precision!(T::PRECISION, solver::{
                    cusolverDnSpotrfBatched, cusolverDnDpotrfBatched, cusolverDnCpotrfBatched, cusolverDnZpotrfBatched
                }(handle, fill, n, a.pointer(), lda, info, count))?;
            }
            match cublas {
                _ if !routine.solves() => Ok(()),
                None => by_precision!(T::PRECISION, solver::{
                    cusolverDnSpotrsBatched, cusolverDnDpotrsBatched, cusolverDnCpotrsBatched, cusolverDnZpotrsBatched
                }(handle, fill, n, nrhs, a.pointer(), lda, b.pointer(), ldb, info, count)),
                Some(cublas) => operations.into_iter().try_for_each(|operation| {
                    by_precision!(T::PRECISION, blas::{
                        cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched
                    }(
                        cublas, CUBLAS_SIDE_LEFT, blas_fill, operation, CUBLAS_DIAG_NON_UNIT, n, nrhs, one.pointer(),
                        a.pointer(), lda, b.pointer(), ldb, count
                    ))
                }),
            }
        })
    }

    /// What a careful user would do: whether the loop over the members has threads, and else how many a call has.
    fn threading(&self) -> (bool, usize) {
        const FEWEST_SHARED_ELEMENTS: usize = 1 << 16;
        let (Problem { n, nrhs, count, .. }, threads) = (self.problem, rayon::current_num_threads());
        let member = n * (n + nrhs);
        match count >= threads && count * member >= FEWEST_SHARED_ELEMENTS {
            true => (true, 1),
            false => (false, if member >= FEWEST_SHARED_ELEMENTS { threads } else { 1 }),
        }
    }

    /// Times `work(a, b, info)` on every member: in a threaded loop, or else one after another.
    fn each_member(&mut self, threaded: bool, work: &(dyn Fn([Address; 3]) + Sync)) -> Result<Timing> {
        let firsts = [self.a.address(0), self.b.address(0), self.info.address()];
        let [a, b] = self.grids.map(|grid| grid.placement.stride * size_of::<T>());
        let one =
            |member| work([(0, a), (1, b), (2, size_of::<c_int>())].map(|(at, step)| firsts[at].plus(member * step)));
        self.time(&mut |trial| {
            let members = 0..trial.problem.count;
            if threaded {
                members.into_par_iter().for_each(one)
            } else {
                members.for_each(one)
            };
            Ok(())
        })
    }

    fn openblas(&mut self, openblas: &OpenBlas) -> Result<Timing> {
        let ([n, nrhs, lda, ldb, _], routine) = (self.sizes()?, self.problem.routine);
        let uplo = if self.problem.triangle == Lower { b'L' } else { b'U' } as c_char;
        let (threaded, threads) = self.threading();
        openblas.use_threads(threads)?;
        // SAFETY: these are LAPACK's signatures, with the length of `uplo` last.
        let (potrf, potrs): (Potrf, Potrs) =
            unsafe { (openblas.routine(T::PRECISION, "potrf")?, openblas.routine(T::PRECISION, "potrs")?) };
        // SAFETY: each member is host memory of the given sizes, which one thread alone writes.
        self.each_member(threaded, &|[a, b, info]| unsafe {
            if routine.factors() {
                potrf(&uplo, &n, a.pointer(), &lda, info.pointer(), 1);
            }
            if routine.solves() {
                potrs(&uplo, &n, &nrhs, a.pointer(), &lda, b.pointer(), &ldb, &mut 0, 1);
            }
        })
    }

    /// `Real` is `T`.
    fn faer<Real: Cholesky>(&mut self) -> Result<Timing> {
        let (Problem { routine, n, nrhs, .. }, [lda, ldb]) = (self.problem, self.grids.map(|it| it.ld as isize));
        let (threaded, threads) = self.threading();
        let threads = if threads == 1 { Par::Seq } else { Par::rayon(threads) };
        // SAFETY: each member is host memory of the given sizes, which one thread alone writes.
        self.each_member(threaded, &|[a, b, info]| unsafe {
            let mut a = MatMut::from_raw_parts_mut(a.pointer(), n, n, 1, lda);
            if routine.factors() {
                info.pointer::<c_int>().write(Real::factor(a.as_mut(), threads) as c_int);
            }
            if routine.solves() {
                Real::solve(a.as_ref(), MatMut::from_raw_parts_mut(b.pointer(), n, nrhs, 1, ldb), threads);
            }
        })
    }
}
