//! Copies of vectors and matrices between host and device, which take no handle.

use hip_common::Direction::{self, ToDevice, ToHost};
use hip_common::raw::{Address, at_least};
use hip_common::{Backend, Error, Pitched};

use crate::door::*;

functions! {
    const FUNCTIONS in rocblas as this;

    /// Copies n elements from the host's x to the device's y, and waits. The gaps in y are left alone.
    #[twin(_64)]
    fn set_vector(n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int) -> Outcome {
        vector(n, elem_size, (x, incx), (y, incy)).copy(ToDevice, None)
    }

    /// Copies n elements from the device's x to the host's y, and waits.
    #[twin(_64)]
    fn get_vector(n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int) -> Outcome {
        vector(n, elem_size, (x, incx), (y, incy)).copy(ToHost, None)
    }

    /// Copies the host's column-major a to the device's b, and waits. The padding of b is left alone.
    #[twin(_64)]
    fn set_matrix(rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int) -> Outcome {
        matrix(rows, cols, elem_size, (a, lda), (b, ldb)).copy(ToDevice, None)
    }

    /// Copies the device's column-major a to the host's b, and waits.
    #[twin(_64)]
    fn get_matrix(rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int) -> Outcome {
        matrix(rows, cols, elem_size, (a, lda), (b, ldb)).copy(ToHost, None)
    }

    /// Queues rocblas_set_vector on a stream.
    #[twin(_64)]
    fn set_vector_async(
        n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int, stream: Stream
    ) -> Outcome {
        vector(n, elem_size, (x, incx), (y, incy)).copy(ToDevice, Some(stream))
    }

    /// Queues rocblas_get_vector on a stream.
    #[twin(_64)]
    fn get_vector_async(
        n: Int, elem_size: Int, x: Bytes, incx: Int, y: BytesOut, incy: Int, stream: Stream
    ) -> Outcome {
        vector(n, elem_size, (x, incx), (y, incy)).copy(ToHost, Some(stream))
    }

    /// Queues rocblas_set_matrix on a stream.
    #[twin(_64)]
    fn set_matrix_async(
        rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int, stream: Stream
    ) -> Outcome {
        matrix(rows, cols, elem_size, (a, lda), (b, ldb)).copy(ToDevice, Some(stream))
    }

    /// Queues rocblas_get_matrix on a stream.
    #[twin(_64)]
    fn get_matrix_async(
        rows: Int, cols: Int, elem_size: Int, a: Bytes, lda: Int, b: BytesOut, ldb: Int, stream: Stream
    ) -> Outcome {
        matrix(rows, cols, elem_size, (a, lda), (b, ldb)).copy(ToHost, Some(stream))
    }
}

/// An integer argument and its name.
type Named = (&'static str, i64);

/// A matrix to copy. A vector is one of a single row, whose increment is its leading dimension.
struct Transfer {
    rows: i64,
    columns: Named,
    elem_size: i64,
    from: End,
    to: End,
}

struct End {
    name: &'static str,
    start: Address,
    ld: Named,
}

fn vector(n: i64, elem_size: i64, (x, incx): (Bytes, i64), (y, incy): (BytesOut, i64)) -> Transfer {
    let from = End { name: "x", start: x.address(), ld: ("incx", incx) };
    Transfer {
        rows: 1,
        columns: ("n", n),
        elem_size,
        from,
        to: End { name: "y", start: y.address(), ld: ("incy", incy) },
    }
}

fn matrix(rows: i64, cols: i64, elem_size: i64, (a, lda): (Bytes, i64), (b, ldb): (BytesOut, i64)) -> Transfer {
    let from = End { name: "a", start: a.address(), ld: ("lda", lda) };
    Transfer {
        rows,
        columns: ("cols", cols),
        elem_size,
        from,
        to: End { name: "b", start: b.address(), ld: ("ldb", ldb) },
    }
}

impl Transfer {
    /// Queues the copy on `stream`. Without one it takes the default stream, and waits.
    fn copy(&self, direction: Direction, stream: Option<Stream>) -> Outcome {
        let (columns_name, columns) = self.columns;
        if self.rows == 0 || columns == 0 {
            return Ok(());
        }
        at_least("rows", self.rows, 0)?;
        at_least(columns_name, columns, 0)?;
        at_least("elem_size", self.elem_size, 1)?;
        let (from, to) = (self.pitched(&self.from)?, self.pitched(&self.to)?);
        from.start.require(self.from.name)?;
        to.start.require(self.to.name)?;

        show_diagnostics();
        // SAFETY: the caller vouches for the stream, and for both ends until the copy is done.
        unsafe {
            let backend = Backend::current(stream.unwrap_or(Stream::DEFAULT).raw())?;
            backend.copy_runs(direction, to, from, (self.rows * self.elem_size) as usize, columns as usize)?;
            if stream.is_none() {
                backend.synchronize()?;
            }
        }
        Ok(())
    }

    fn pitched(&self, end: &End) -> Result<Pitched, Error> {
        let (ld_name, ld) = end.ld;
        at_least(ld_name, ld, self.rows)?;
        let elements = ld.checked_mul(self.columns.1 - 1).and_then(|before_last| before_last.checked_add(self.rows));
        elements.and_then(|elements| elements.checked_mul(self.elem_size)).ok_or_else(|| Error::overflow(end.name))?;
        // It can saturate only beside a single column, which has no use for it.
        Ok(Pitched { start: end.start, pitch: ld.saturating_mul(self.elem_size) as usize })
    }
}
