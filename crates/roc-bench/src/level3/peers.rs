//! cuBLAS's ways to do the same. It has no batched syrk, so there a batched gemm stands in.

use std::ffi::c_int;

use anyhow::Result;
use cudarc::cublas::sys as blas;
use hip_common::prelude::{Diagonal, Field, Lower, Operation, Order, Side};
use hip_common::raw::Address;

use super::{A, B, C, Problem, Routine, Trial};
use crate::measure::{Measurement, Timing};
use crate::peers::by_precision;

fn operation(operation: Operation) -> blas::cublasOperation_t {
    match operation {
        Operation::None => blas::cublasOperation_t::CUBLAS_OP_N,
        Operation::Transpose => blas::cublasOperation_t::CUBLAS_OP_T,
        Operation::ConjugateTranspose => blas::cublasOperation_t::CUBLAS_OP_C,
    }
}

/// The arguments in cuBLAS's types.
struct Arguments {
    handle: blas::cublasHandle_t,
    m_n_k_count: [c_int; 4],
    ld: [c_int; 3],
    fill: blas::cublasFillMode_t,
    /// `α` and `β`. cuBLAS reads a complex scalar as an aligned pair.
    scalars: [u128; 2],
}

impl Arguments {
    fn scalars(&self) -> [Address; 2] {
        self.scalars.each_ref().map(|scalar| Address::of(scalar))
    }
}

impl<T: Field> Trial<'_, T> {
    pub(super) fn add_peers(&mut self, measurement: &mut Measurement) {
        let Problem { routine, count, .. } = self.entries.problem;
        let by_columns = self.entries.grids.iter().all(|grid| grid.order == Order::ColumnMajor);
        let Some(handle) = self.bench.cuda().and_then(|cuda| cuda.blas()).filter(|_| by_columns) else { return };
        let mut add = |name: &str, peer: fn(&mut Self, &Arguments) -> Result<Timing>| {
            measurement.add_peer(
                format!("cuBLAS {name}"),
                self.arguments(handle).and_then(|arguments| peer(self, &arguments)),
            );
        };
        match routine {
            Routine::Trsm => add(if count == 1 { "trsm" } else { "trsmBatched" }, Self::trsm),
            _ => add(if count == 1 { "gemm" } else { "gemmStridedBatched" }, Self::gemm),
        }
        if routine == Routine::Syrk && count == 1 {
            add("syrk", Self::syrk);
        }
    }

    fn arguments(&self, handle: blas::cublasHandle_t) -> Result<Arguments> {
        use blas::cublasFillMode_t::{CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
        let Problem { m, n, k, count, triangle, alpha, beta, .. } = self.entries.problem;
        let [a, b, c] = self.entries.grids.map(|grid| grid.ld.try_into());
        let aligned = |value| {
            let mut aligned = [0_u128];
            bytemuck::cast_slice_mut(&mut aligned)[0] = T::narrow(value);
            aligned[0]
        };
        Ok(Arguments {
            handle,
            m_n_k_count: [m.try_into()?, n.try_into()?, k.try_into()?, count.try_into()?],
            ld: [a?, b?, c?],
            fill: if triangle == Lower { CUBLAS_FILL_MODE_LOWER } else { CUBLAS_FILL_MODE_UPPER },
            scalars: [alpha, beta].map(aligned),
        })
    }

    fn gemm(&mut self, arguments: &Arguments) -> Result<Timing> {
        let (&Arguments { handle, m_n_k_count: [m, n, k, count], ld, .. }, [alpha, beta]) =
            (arguments, arguments.scalars());
        let Problem { routine, operations: [op_a, op_b], .. } = self.entries.problem;
        let mirror = if routine == Routine::Herk { Operation::ConjugateTranspose } else { Operation::Transpose };
        let (m, right, op_b) = match routine {
            Routine::Gemm => (m, B, op_b),
            _ => (n, A, if op_a == Operation::None { mirror } else { Operation::None }),
        };
        let (op_a, op_b) = (operation(op_a), operation(op_b));
        let [(a, lda, a_stride), (b, ldb, b_stride), (c, ldc, c_stride)] =
            [A, right, C].map(|at| (self.operands[at].address(0), ld[at], self.operands[at].placement.stride as i64));
        // SAFETY: the operands are as large as the sizes say, and on this stream.
        self.time(&mut |_| unsafe {
            if count == 1 {
                return by_precision!(T::PRECISION, blas::{
                    cublasSgemm_v2, cublasDgemm_v2, cublasCgemm_v2, cublasZgemm_v2
                }(
                    handle, op_a, op_b, m, n, k, alpha.pointer(), a.pointer(), lda, b.pointer(), ldb,
                    beta.pointer(), c.pointer(), ldc
                ));
            }
            by_precision!(T::PRECISION, blas::{
                cublasSgemmStridedBatched, cublasDgemmStridedBatched,
                cublasCgemmStridedBatched, cublasZgemmStridedBatched
            }(
                handle, op_a, op_b, m, n, k, alpha.pointer(), a.pointer(), lda, a_stride, b.pointer(), ldb, b_stride,
                beta.pointer(), c.pointer(), ldc, c_stride, count
            ))
        })
    }

    fn syrk(&mut self, arguments: &Arguments) -> Result<Timing> {
        let (&Arguments { handle, m_n_k_count: [_, n, k, _], ld, fill, .. }, [alpha, beta]) =
            (arguments, arguments.scalars());
        let op = operation(self.entries.problem.operations[A]);
        let [a, c] = [A, C].map(|at| self.operands[at].address(0));
        // SAFETY: the operands are as large as the sizes say, and on this stream.
        self.time(&mut |_| unsafe {
            by_precision!(T::PRECISION, blas::{cublasSsyrk_v2, cublasDsyrk_v2, cublasCsyrk_v2, cublasZsyrk_v2}(
                handle, fill, op, n, k, alpha.pointer(), a.pointer(), ld[A], beta.pointer(), c.pointer(), ld[C]
            ))
        })
    }

    fn trsm(&mut self, arguments: &Arguments) -> Result<Timing> {
        use blas::cublasDiagType_t::{CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};
        use blas::cublasSideMode_t::{CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};
        let (&Arguments { handle, m_n_k_count: [m, n, _, count], ld, fill, .. }, [alpha, _]) =
            (arguments, arguments.scalars());
        let Problem { side, diagonal, operations, .. } = self.entries.problem;
        let side = if side == Side::Left { CUBLAS_SIDE_LEFT } else { CUBLAS_SIDE_RIGHT };
        let diagonal = if diagonal == Diagonal::Unit { CUBLAS_DIAG_UNIT } else { CUBLAS_DIAG_NON_UNIT };
        let (op, [a, b]) = (operation(operations[A]), [A, B].map(|at| self.operands[at].address(0)));
        let tables = [self.operands[A].pointers(self.bench)?, self.operands[B].pointers(self.bench)?];
        // SAFETY: the operands are as large as the sizes say, and on this stream.
        self.time(&mut |_| unsafe {
            if count == 1 {
                return by_precision!(T::PRECISION, blas::{
                    cublasStrsm_v2, cublasDtrsm_v2, cublasCtrsm_v2, cublasZtrsm_v2
                }(
                    handle, side, fill, op, diagonal, m, n, alpha.pointer(), a.pointer(), ld[A], b.pointer(), ld[B]
                ));
            }
            by_precision!(T::PRECISION, blas::{
                cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched
            }(
                handle, side, fill, op, diagonal, m, n, alpha.pointer(),
                tables[A].pointer(), ld[A], tables[B].pointer(), ld[B], count
            ))
        })
    }
}
