//! The functions that rocSOLVER has under the same names as rocBLAS.

use crate::blas::{copies, handle};
use crate::door::*;

functions! {
    const FUNCTIONS in rocsolver as this;

    /// The bytes of the version string, with its terminator.
    fn get_version_string_size(len: Out<'_, usize>) -> Outcome {
        handle::get_version_string_size(this, len)
    }

    /// Writes the version of AMD's that is followed, and then this library's own, to a buffer of `len` bytes.
    fn get_version_string(buf: TextOut, len: usize) -> Outcome {
        handle::get_version_string(this, buf, len)
    }

    /// An old name for rocblas_create_handle.
    fn create_handle(handle: Out<'_, Option<Box<Context>>>) -> Outcome {
        handle::create_handle(this, handle)
    }

    /// An old name for rocblas_destroy_handle.
    fn destroy_handle(handle: Option<Box<Context>>) -> Outcome {
        handle::destroy_handle(this, handle)
    }

    /// An old name for rocblas_set_stream.
    fn set_stream(handle: Option<&mut Context>, stream: Stream) -> Outcome {
        handle::set_stream(this, handle, stream)
    }

    /// An old name for rocblas_get_stream.
    fn get_stream(handle: HandleRef<'_>, stream: Out<'_, Stream>) -> Outcome {
        handle::get_stream(this, handle, stream)
    }

    /// An old name for rocblas_set_vector.
    fn set_vector(n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int) -> Outcome {
        copies::set_vector(this, n, elem_size, x, incx, y, incy)
    }

    /// An old name for rocblas_get_vector.
    fn get_vector(n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int) -> Outcome {
        copies::get_vector(this, n, elem_size, x, incx, y, incy)
    }

    /// An old name for rocblas_set_matrix.
    fn set_matrix(rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int) -> Outcome {
        copies::set_matrix(this, rows, cols, elem_size, a, lda, b, ldb)
    }

    /// An old name for rocblas_get_matrix.
    fn get_matrix(rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int) -> Outcome {
        copies::get_matrix(this, rows, cols, elem_size, a, lda, b, ldb)
    }
}
