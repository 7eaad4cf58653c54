//! The routines on vectors.

use rocblas_rs::raw::{Axpy, Rotm, Rotmg};

use crate::door::*;

routines! {
    const ROUTINES in rocblas as this;

    /// y = alpha x + y. A negative increment starts from the far end. With alpha = 0 neither vector is touched.
    #[precisions(h, s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn axpy(n: Int, alpha: Scalar, x: Input, incx: Int [stride_x], y: Output, incy: Int [stride_y]) {
        let (x, y) = (this.vectors(x, incx, stride_x), this.vectors(y, incy, stride_y));
        Axpy { precision: this.precision, n, alpha: this.scalar(alpha), x, y, count: batch_count }
    }

    /// Applies the modified Givens rotation in param (flag, h11, h21, h12, h22) to each pair of elements of x and y.
    /// param, and an array of pointers to it, follow the pointer mode.
    #[precisions(s, d)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn rotm(n: Int, x: Output, incx: Int [stride_x], y: Output, incy: Int [stride_y], param: Input [stride_param]) {
        let (x, y) = (this.vectors(x, incx, stride_x), this.vectors(y, incy, stride_y));
        let (param, param_on_host) = (this.origin(param, stride_param), !this.on_device);
        Rotm { precision: this.precision, n, x, y, param, param_on_host, count: batch_count }
    }

    /// Makes the rotation that zeroes the second element of (sqrt(d1) x1, sqrt(d2) y1), and updates d1, d2 and x1.
    /// All five, and arrays of pointers to them, follow the pointer mode.
    #[precisions(s, d)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn rotmg(
        d1: Output [stride_d1], d2: Output [stride_d2], x1: Output [stride_x1], y1: Input [stride_y1],
        param: Output [stride_param],
    ) {
        Rotmg {
            precision: this.precision,
            d1: this.origin(d1, stride_d1),
            d2: this.origin(d2, stride_d2),
            x1: this.origin(x1, stride_x1),
            y1: this.origin(y1, stride_y1),
            param: this.origin(param, stride_param),
            on_host: !this.on_device,
            count: batch_count,
        }
    }
}
