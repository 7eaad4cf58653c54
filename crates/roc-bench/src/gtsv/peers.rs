//! The other ways to solve: cuSPARSE on a GPU and LAPACK on the CPU, each in the layout that it likes.

use std::ffi::{c_int, c_void};

use anyhow::Result;
use cudarc::cusparse::sys as sparse;
use hip_common::Field;
use rayon::prelude::*;
use rocsparse_rs::Elimination;

use super::{Problem, Trial};
use crate::measure::{Bench, Measurement, Timing};
use crate::peers::{OpenBlas, by_precision};

type Gtsv =
    unsafe extern "C" fn(&c_int, &c_int, *mut c_void, *mut c_void, *mut c_void, *mut c_void, &c_int, &mut c_int);

/// The routines of cuSPARSE.
#[derive(Clone, Copy)]
enum Routine {
    Interleaved,
    Strided,
    Single,
    Pivoted,
}

pub fn add<T: Field>(bench: &Bench, problem: Problem, measurement: &mut Measurement) {
    let Problem { elimination, precision, m, count, .. } = problem;
    if let Some(handle) = bench.cuda().and_then(|cuda| cuda.sparse()) {
        // With a thread for each system, it takes seconds over a few long ones.
        if count >= m {
            let problem = Problem::interleaved(elimination, precision, m, count);
            measurement
                .add_peer("cuSPARSE gtsvInterleavedBatch", cusparse::<T>(bench, problem, handle, Routine::Interleaved));
        }
        measurement.add_peer(
            "cuSPARSE gtsv2StridedBatch",
            cusparse::<T>(bench, problem.contiguous(), handle, Routine::Strided),
        );
        if count == 1 {
            measurement.add_peer(
                "cuSPARSE gtsv2_nopivot",
                cusparse::<T>(bench, problem.contiguous(), handle, Routine::Single),
            );
            measurement
                .add_peer("cuSPARSE gtsv2", cusparse::<T>(bench, problem.contiguous(), handle, Routine::Pivoted));
        }
    }
    if let Some(openblas) = bench.openblas() {
        measurement.add_peer("LAPACK gtsv", lapack::<T>(bench, problem.contiguous(), openblas));
    }
}

fn cusparse<T: Field>(
    bench: &Bench,
    problem: Problem,
    handle: sparse::cusparseHandle_t,
    routine: Routine,
) -> Result<Timing> {
    let mut trial = Trial::<T>::new(bench, problem, 0..4)?;
    let [dl, d, du, x] = [0, 1, 2, 3].map(|at| trial.operands[at].address(0));
    let (m, count, mut bytes): (c_int, c_int, _) = (problem.m.try_into()?, problem.count.try_into()?, 0);
    let algorithm = problem.elimination as c_int - Elimination::Thomas as c_int;
    // The arguments that all the routines share stand between those given.
    macro_rules! call {
        ($names:tt ($($before:expr),*; $($after:expr),*)) => {
            by_precision!(T::PRECISION, sparse::$names(
                handle, $($before,)* dl.pointer(), d.pointer(), du.pointer(), x.pointer(), $($after),*
            ))
        };
    }
    // SAFETY: the queries read no operand.
    unsafe {
        match routine {
            Routine::Interleaved => call!({
                cusparseSgtsvInterleavedBatch_bufferSizeExt, cusparseDgtsvInterleavedBatch_bufferSizeExt,
                cusparseCgtsvInterleavedBatch_bufferSizeExt, cusparseZgtsvInterleavedBatch_bufferSizeExt
            }(algorithm, m; count, &mut bytes)),
            Routine::Strided => call!({
                cusparseSgtsv2StridedBatch_bufferSizeExt, cusparseDgtsv2StridedBatch_bufferSizeExt,
                cusparseCgtsv2StridedBatch_bufferSizeExt, cusparseZgtsv2StridedBatch_bufferSizeExt
            }(m; count, m, &mut bytes)),
            Routine::Single => call!({
                cusparseSgtsv2_nopivot_bufferSizeExt, cusparseDgtsv2_nopivot_bufferSizeExt,
                cusparseCgtsv2_nopivot_bufferSizeExt, cusparseZgtsv2_nopivot_bufferSizeExt
            }(m, 1; m, &mut bytes)),
            Routine::Pivoted => call!({
                cusparseSgtsv2_bufferSizeExt, cusparseDgtsv2_bufferSizeExt,
                cusparseCgtsv2_bufferSizeExt, cusparseZgtsv2_bufferSizeExt
            }(m, 1; m, &mut bytes)),
        }?;
    }
    let workspace = bench.handle.zeros::<u8>(bytes)?;
    let buffer = workspace.address().pointer();
    // SAFETY: the operands and the buffer are as large as the sizes say, and on this stream.
    trial.time(&mut |_| unsafe {
        match routine {
            Routine::Interleaved => call!({
                cusparseSgtsvInterleavedBatch, cusparseDgtsvInterleavedBatch,
                cusparseCgtsvInterleavedBatch, cusparseZgtsvInterleavedBatch
            }(algorithm, m; count, buffer)),
            Routine::Strided => call!({
                cusparseSgtsv2StridedBatch, cusparseDgtsv2StridedBatch,
                cusparseCgtsv2StridedBatch, cusparseZgtsv2StridedBatch
            }(m; count, m, buffer)),
            Routine::Single => call!({
                cusparseSgtsv2_nopivot, cusparseDgtsv2_nopivot, cusparseCgtsv2_nopivot, cusparseZgtsv2_nopivot
            }(m, 1; m, buffer)),
            Routine::Pivoted => {
                call!({ cusparseSgtsv2, cusparseDgtsv2, cusparseCgtsv2, cusparseZgtsv2 }(m, 1; m, buffer))
            }
        }
    })
}

fn lapack<T: Field>(bench: &Bench, problem: Problem, openblas: &OpenBlas) -> Result<Timing> {
    let mut trial = Trial::<T>::new(bench, problem, 0..4)?;
    let (firsts, m) = ([0, 1, 2, 3].map(|at| trial.operands[at].address(0)), c_int::try_from(problem.m)?);
    // SAFETY: this is LAPACK's signature.
    let gtsv: Gtsv = unsafe { openblas.routine(T::PRECISION, "gtsv") }?;
    let solve = |system: usize| {
        let [dl, d, du, x] = firsts.map(|first| first.plus(system * problem.m * size_of::<T>()));
        // SAFETY: each system is host memory of m rows, which one thread alone writes. LAPACK's dl has no first row.
        unsafe { gtsv(&m, &1, dl.plus(size_of::<T>()).pointer(), d.pointer(), du.pointer(), x.pointer(), &m, &mut 0) };
    };
    trial.time(&mut |_| {
        (0..problem.count).into_par_iter().for_each(solve);
        Ok(())
    })
}
