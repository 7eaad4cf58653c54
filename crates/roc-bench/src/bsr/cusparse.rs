//! cuSPARSE's block-sparse routines, on lower triangles with column-major right sides.

use std::ffi::c_int;
use std::ptr::null_mut;

use anyhow::Result;
use cudarc::cusparse::sys::{self as sparse, cusparseOperation_t::CUSPARSE_OPERATION_NON_TRANSPOSE as PLAIN};
use hip_common::prelude::{Buffer, Field, Order, Precision};
use hip_common::raw::Address;
use rocsparse_rs::BsrMatrix;

use super::matrix::Scalars;
use crate::measure::Bench;
use crate::peers::{by_precision, succeeded};

type Policy = sparse::cusparseSolvePolicy_t;

/// Without an analysis of levels, and with one.
pub const POLICIES: [Policy; 2] = [Policy::CUSPARSE_SOLVE_POLICY_NO_LEVEL, Policy::CUSPARSE_SOLVE_POLICY_USE_LEVEL];

/// A call that is analysed and ready to be timed. Its operands must outlive it.
pub type Call<'a> = Box<dyn Fn() -> Result<()> + 'a>;

/// One of the library's objects, destroyed when dropped.
struct Object<Opaque> {
    raw: *mut Opaque,
    destroy: fn(*mut Opaque),
}

/// Makes an [`Object`] with the library's functions; further arguments follow the output.
macro_rules! object {
    ($create:ident($($argument:expr),*), $destroy:ident) => {{
        let mut raw = null_mut();
        // SAFETY: these functions only note their arguments, and the object is destroyed once.
        succeeded(unsafe { sparse::$create(&mut raw, $($argument),*) }.result())?;
        // SAFETY: as above.
        Object { raw, destroy: |raw| _ = unsafe { sparse::$destroy(raw) } }
    }};
}

impl<Opaque> Object<Opaque> {
    /// A method, so that a closure which calls it keeps the whole object alive.
    fn get(&self) -> *mut Opaque {
        self.raw
    }
}

impl<Opaque> Drop for Object<Opaque> {
    fn drop(&mut self) {
        (self.destroy)(self.raw);
    }
}

/// The library with one matrix, whose values must outlive it.
pub struct Cusparse<'a> {
    bench: &'a Bench,
    handle: sparse::cusparseHandle_t,
    precision: Precision,
    direction: sparse::cusparseDirection_t,
    descriptor: Object<sparse::cusparseMatDescr>,
    /// The block rows, block columns and blocks, and the size of a block.
    sizes: [c_int; 4],
    values: Address,
    offsets: Buffer<i32>,
    columns: Buffer<i32>,
    /// The bits of 1 in this precision.
    one: Vec<u128>,
}

/// Calls a function of the library that takes the matrix among its arguments, between `before` and `after`.
macro_rules! with_matrix {
    ($this:expr, $functions:tt, ($($before:expr),*), ($($after:expr),*)) => {
        // SAFETY: the matrix is valid, and each caller passes operands of the sizes that it gives.
        unsafe {
            by_precision!($this.precision, sparse::$functions (
                $this.handle, $this.direction, $($before,)* $this.descriptor.get(), $this.values.pointer(),
                $this.offsets.address().pointer(), $this.columns.address().pointer(), $this.sizes[3], $($after),*
            ))
        }
    };
}

impl<'a> Cusparse<'a> {
    /// `None` unless peers are wanted, the library is present and the matrix has blocks.
    pub fn new<T: Field>(bench: &'a Bench, a: &BsrMatrix<T>) -> Result<Option<Self>> {
        let (pattern, layout) = (a.pattern(), a.layout());
        let Some(handle) = bench.cuda().and_then(|cuda| cuda.sparse()).filter(|_| !a.values().is_empty()) else {
            return Ok(None);
        };
        let mut one = vec![0_u128];
        bytemuck::cast_slice_mut(&mut one)[0] = T::one();
        Ok(Some(Self {
            bench,
            handle,
            precision: T::PRECISION,
            direction: match layout.order {
                Order::RowMajor => sparse::cusparseDirection_t::CUSPARSE_DIRECTION_ROW,
                Order::ColumnMajor => sparse::cusparseDirection_t::CUSPARSE_DIRECTION_COLUMN,
            },
            descriptor: object!(cusparseCreateMatDescr(), cusparseDestroyMatDescr),
            sizes: [pattern.height(), pattern.width(), pattern.columns().len(), layout.size].map(|size| size as c_int),
            values: a.values().address(),
            offsets: bench.handle.upload(pattern.offsets())?,
            columns: bench.handle.upload(pattern.columns())?,
            one,
        }))
    }

    fn one(&self) -> Address {
        Address::of(self.one.as_ptr())
    }

    /// A buffer of the size that `query` gives.
    fn buffer(&self, query: impl FnOnce(&mut c_int) -> Result<()>) -> Result<Buffer<u8>> {
        let mut bytes = 0;
        query(&mut bytes)?;
        Ok(self.bench.handle.zeros(bytes.try_into()?)?)
    }

    fn bsrsm2_objects(&self, sides: c_int) -> Result<(Object<sparse::bsrsm2Info>, Buffer<u8>)> {
        let ([mb, _, nnzb, _], info) = (self.sizes, object!(cusparseCreateBsrsm2Info(), cusparseDestroyBsrsm2Info));
        let buffer = self.buffer(|bytes| {
            with_matrix!(self,
            {cusparseSbsrsm2_bufferSize, cusparseDbsrsm2_bufferSize,
             cusparseCbsrsm2_bufferSize, cusparseZbsrsm2_bufferSize},
            (PLAIN, PLAIN, mb, sides, nnzb), (info.get(), bytes))
        })?;
        Ok((info, buffer))
    }

    fn bsrsm2_analysis(
        &self,
        policy: Policy,
        sides: c_int,
        objects: &(Object<sparse::bsrsm2Info>, Buffer<u8>),
    ) -> Result<()> {
        let ([mb, _, nnzb, _], (info, buffer)) = (self.sizes, objects);
        with_matrix!(self,
            {cusparseSbsrsm2_analysis, cusparseDbsrsm2_analysis, cusparseCbsrsm2_analysis, cusparseZbsrsm2_analysis},
            (PLAIN, PLAIN, mb, sides, nnzb), (info.get(), policy, buffer.address().pointer()))
    }

    /// The time of an analysis with levels, into a new info object.
    pub fn time_bsrsm2_analysis(&self, sides: usize) -> Result<f64> {
        let sides = sides.try_into()?;
        let renew = |objects: &mut _| self.bsrsm2_objects(sides).map(|new| *objects = new);
        self.bench
            .time(&mut self.bsrsm2_objects(sides)?, renew, |objects| self.bsrsm2_analysis(POLICIES[1], sides, objects))
    }

    pub fn bsrsm2(&self, policy: Policy, sides: usize, b: Address, x: Address) -> Result<Call<'_>> {
        let ([mb, _, nnzb, size], sides) = (self.sizes, sides.try_into()?);
        let objects = self.bsrsm2_objects(sides)?;
        self.bsrsm2_analysis(policy, sides, &objects)?;
        let (info, buffer) = objects;
        Ok(Box::new(move || {
            with_matrix!(self,
            {cusparseSbsrsm2_solve, cusparseDbsrsm2_solve, cusparseCbsrsm2_solve, cusparseZbsrsm2_solve},
            (PLAIN, PLAIN, mb, sides, nnzb, self.one().pointer()),
            (info.get(), b.pointer(), mb * size, x.pointer(), mb * size, policy, buffer.address().pointer()))
        }))
    }

    pub fn bsrsv2(&self, b: Address, x: Address) -> Result<Call<'_>> {
        let ([mb, _, nnzb, _], info) = (self.sizes, object!(cusparseCreateBsrsv2Info(), cusparseDestroyBsrsv2Info));
        let buffer = self.buffer(|bytes| {
            with_matrix!(self,
            {cusparseSbsrsv2_bufferSize, cusparseDbsrsv2_bufferSize,
             cusparseCbsrsv2_bufferSize, cusparseZbsrsv2_bufferSize},
            (PLAIN, mb, nnzb), (info.get(), bytes))
        })?;
        with_matrix!(self,
            {cusparseSbsrsv2_analysis, cusparseDbsrsv2_analysis, cusparseCbsrsv2_analysis, cusparseZbsrsv2_analysis},
            (PLAIN, mb, nnzb), (info.get(), POLICIES[1], buffer.address().pointer()))?;
        Ok(Box::new(move || {
            with_matrix!(self,
            {cusparseSbsrsv2_solve, cusparseDbsrsv2_solve, cusparseCbsrsv2_solve, cusparseZbsrsv2_solve},
            (PLAIN, mb, nnzb, self.one().pointer()),
            (info.get(), b.pointer(), x.pointer(), POLICIES[1], buffer.address().pointer()))
        }))
    }

    /// Factors the matrix's values in place.
    pub fn bsrilu02(&self, policy: Policy) -> Result<Call<'_>> {
        let ([mb, _, nnzb, _], info) = (self.sizes, object!(cusparseCreateBsrilu02Info(), cusparseDestroyBsrilu02Info));
        let buffer = self.buffer(|bytes| {
            with_matrix!(self,
            {cusparseSbsrilu02_bufferSize, cusparseDbsrilu02_bufferSize,
             cusparseCbsrilu02_bufferSize, cusparseZbsrilu02_bufferSize},
            (mb, nnzb), (info.get(), bytes))
        })?;
        with_matrix!(self,
            {cusparseSbsrilu02_analysis, cusparseDbsrilu02_analysis,
             cusparseCbsrilu02_analysis, cusparseZbsrilu02_analysis},
            (mb, nnzb), (info.get(), policy, buffer.address().pointer()))?;
        Ok(Box::new(move || {
            with_matrix!(self,
            {cusparseSbsrilu02, cusparseDbsrilu02, cusparseCbsrilu02, cusparseZbsrilu02},
            (mb, nnzb), (info.get(), policy, buffer.address().pointer()))
        }))
    }

    pub fn bsrmv<T: Field>(&self, scalars: [T; 2], x: Address, y: Address) -> Result<()> {
        let ([mb, nb, nnzb, _], [alpha, beta]) = (self.sizes, scalars.each_ref().map(|scalar| Address::of(scalar)));
        with_matrix!(self,
            {cusparseSbsrmv, cusparseDbsrmv, cusparseCbsrmv, cusparseZbsrmv},
            (PLAIN, mb, nb, nnzb, alpha.pointer()), (x.pointer(), beta.pointer(), y.pointer()))
    }

    /// The generic solve, which takes the same triangle as scalar rows.
    pub fn spsm<T: Field>(&self, lower: &Scalars<T>, sides: usize, b: Address, x: Address) -> Result<Call<'_>> {
        use sparse::cudaDataType::{CUDA_C_32F, CUDA_C_64F, CUDA_R_32F, CUDA_R_64F};
        let types = Precision::FIELDS.into_iter().zip([CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F]);
        let scalar =
            types.into_iter().find(|&(precision, _)| precision == T::PRECISION).map_or(CUDA_R_64F, |found| found.1);
        let (index, base) =
            (sparse::cusparseIndexType_t::CUSPARSE_INDEX_32I, sparse::cusparseIndexBase_t::CUSPARSE_INDEX_BASE_ZERO);
        let (order, algorithm) =
            (sparse::cusparseOrder_t::CUSPARSE_ORDER_COL, sparse::cusparseSpSMAlg_t::CUSPARSE_SPSM_ALG_DEFAULT);

        let device = &self.bench.handle;
        let arrays = (device.upload(&lower.offsets)?, device.upload(&lower.columns)?, device.upload(&lower.values)?);
        let [offsets, columns, values] =
            [arrays.0.address(), arrays.1.address(), arrays.2.address()].map(Address::pointer);
        let (rows, entries, sides) = (lower.offsets.len() as i64 - 1, lower.values.len() as i64, sides as i64);
        let a = object!(
            cusparseCreateCsr(rows, rows, entries, offsets, columns, values, index, index, base, scalar),
            cusparseDestroySpMat
        );
        let b = object!(cusparseCreateDnMat(rows, sides, rows, b.pointer(), scalar, order), cusparseDestroyDnMat);
        let x = object!(cusparseCreateDnMat(rows, sides, rows, x.pointer(), scalar, order), cusparseDestroyDnMat);
        let plan = object!(cusparseSpSM_createDescr(), cusparseSpSM_destroyDescr);

        macro_rules! stage {
            ($function:ident $(, $last:expr)?) => {
                // SAFETY: the objects describe live operands. A new matrix is lower triangular, with a stored diagonal.
                succeeded(unsafe {
                    let (one, a, b, x, plan) = (self.one().pointer(), a.get(), b.get(), x.get(), plan.get());
                    sparse::$function(self.handle, PLAIN, PLAIN, one, a, b, x, scalar, algorithm, plan $(, $last)?)
                }.result())
            };
        }
        let mut bytes = 0;
        stage!(cusparseSpSM_bufferSize, &mut bytes)?;
        let buffer = device.zeros::<u8>(bytes)?;
        stage!(cusparseSpSM_analysis, buffer.address().pointer())?;
        Ok(Box::new(move || {
            let _in_use = (&arrays, &buffer);
            stage!(cusparseSpSM_solve)
        }))
    }
}
