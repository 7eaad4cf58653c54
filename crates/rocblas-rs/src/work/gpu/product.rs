//! Launching a product, whole or with its sums split.

use hip_common::call::{Scratch, scratch_bytes};
use hip_common::gpu::{Stream, Target};
use hip_common::raw::{KernelCoefficient, Origin, RawMatrices};
use hip_common::{Result, Triangle};

use super::plan::{Plan, Shape};
use crate::work::{Input, Product, Skip, constant};

/// The twin of `Product` in `blas/product.h`.
#[repr(C)]
pub struct Arguments {
    a: Input,
    b_adjoint: Input,
    c: RawMatrices,
    alpha: KernelCoefficient,
    beta: KernelCoefficient,
    skip: Skip,
    m_n_k_count: [usize; 4],
    pieces: [usize; 2],
    splits: usize,
    split_depth: usize,
    region: Region,
    hermitian: bool,
}

#[repr(i32)]
enum Region {
    Whole,
    Lower,
    Upper,
}

fn shape(product: &Product) -> Shape {
    let Product { members, m, n, k, a, b, part, .. } = *product;
    let (orders, is_triangle) = ([a, b.adjoint()].map(|input| input.matrices.order), part.triangle().is_some());
    Shape { precision: members.precision, m, n, k, count: members.count, is_triangle, orders }
}

/// # Safety
/// The operands must be memory of the stream's device, valid until the work is done.
pub unsafe fn multiply(stream: &Stream, product: &Product) -> Result<()> {
    let product = product.by_columns();
    // SAFETY: the caller's promise is the same.
    unsafe { launch(stream, &product, shape(&product).plan(stream.target()), product.k) }
}

/// The workspace of [`multiply_split`], or zero if the product is better left whole.
pub fn split_workspace(target: &Target, product: &Product) -> usize {
    let Product { members, m, n, k, a, b, .. } = *product;
    // Null factors are legal where a scalar on the device is zero, but the parts are summed whatever it is.
    let has_factors = [a, b].iter().all(|input| !input.matrices.origin.address.is_null());
    let depth = shape(product).split_depth(target).filter(|_| has_factors && product.alpha != constant(0.0));
    let bytes = depth.map(|depth| Some(members.count * k.div_ceil(depth) * m * n * members.precision.bytes()));
    scratch_bytes(bytes).unwrap_or(0)
}

/// Sums a part of each element's terms in each of many blocks, and then adds up the parts.
///
/// # Safety
/// As for [`multiply`]. No member may be skipped, and `scratch` must be a [`split_workspace`] that is not zero.
pub unsafe fn multiply_split(stream: &Stream, product: &Product, mut scratch: Scratch<'_>) -> Result<()> {
    let (product, target) = (product.by_columns(), stream.target());
    let (whole, Product { m, n, k, .. }) = (shape(&product), product);
    let depth = whole.split_depth(target).unwrap_or(k);
    let origin = Origin::strided(scratch.take(split_workspace(target, &product))?, (m * n) as i64);
    let parts = RawMatrices::column_major(origin, m as i64);
    let summing = Product { alpha: constant(1.0), beta: constant(0.0), c: parts, ..product };
    let plan = Shape { count: whole.count * k.div_ceil(depth), ..whole }.staged(target);
    // SAFETY: the workspace holds the parts, and the caller vouches for the rest.
    unsafe {
        launch(stream, &summing, plan, depth)?;
        launch(stream, &Product { a: Input { matrices: parts, conjugated: false }, ..product }, whole.total(), depth)
    }
}

unsafe fn launch(stream: &Stream, product: &Product, plan: Plan, split_depth: usize) -> Result<()> {
    let Product { members, m, n, k, a, c, part, .. } = *product;
    let arguments = Arguments {
        a,
        b_adjoint: product.b.adjoint(),
        c,
        alpha: product.alpha.for_kernel(),
        beta: product.beta.for_kernel(),
        skip: members.skip,
        m_n_k_count: [m, n, k, members.count],
        pieces: plan.pieces,
        splits: k.div_ceil(split_depth.max(1)),
        split_depth,
        region: match part.triangle() {
            None => Region::Whole,
            Some(Triangle::Lower) => Region::Lower,
            Some(Triangle::Upper) => Region::Upper,
        },
        hermitian: part.is_hermitian(),
    };
    // SAFETY: each plan's grid is the one its kernel expects, and the caller vouches for the operands.
    unsafe { stream.launch(&plan.kernel, plan.grid, &arguments) }
}
