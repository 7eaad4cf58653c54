//! Interleaved tridiagonal systems.

use rocsparse_rs::raw::{Gtsv, GtsvCaller};

use super::GtsvAlgorithm;
use crate::door::*;

routines! {
    const ROUTINES in rocsparse as this;

    /// The bytes of temp_buffer that the solve needs. It is 0 only for an empty batch.
    #[precisions(s, d, c, z)]
    fn gtsv_interleaved_batch_buffer_size(
        alg: GtsvAlgorithm, m: Int, dl: Input, d: Input, du: Input, x: Input, batch_count: Int, batch_stride: Int,
        buffer_size: Out<'_, usize>,
    ) {
        let caller = GtsvCaller::BufferSize { buffer_size: buffer_size.address() };
        let arrays = [dl, d, du, x].map(Operand::address);
        Gtsv::interleaved(this.precision, alg.0, m, arrays, batch_count, batch_stride, caller)
    }

    /// Replaces x with the solutions of systems of m >= 2 rows. Row i of system j is at i * batch_stride + j in all
    /// four arrays. dl, d and du are only read. A singular system gets Inf or NaN, and spoils no other.
    #[precisions(s, d, c, z)]
    fn gtsv_interleaved_batch(
        alg: GtsvAlgorithm, m: Int, dl: Output, d: Output, du: Output, x: Output, batch_count: Int, batch_stride: Int,
        temp_buffer: BytesOut,
    ) {
        let caller = GtsvCaller::Solve { temp_buffer: temp_buffer.address() };
        let arrays = [dl, d, du, x].map(Operand::address);
        Gtsv::interleaved(this.precision, alg.0, m, arrays, batch_count, batch_stride, caller)
    }
}
