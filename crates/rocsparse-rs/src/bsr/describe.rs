//! What the logs say of each block-sparse call.
//!
//! A log cannot hold a pattern. So bench lines add flags of our own, from which a replay makes a like one.

use hip_common::logging::{Description, Library, Value};
use hip_common::raw::{Address, Choice};
use hip_common::{Operation, Order, Precision, Triangle};

use super::calls::{Bsrilu0, Bsrmv};
use super::problem::Matrix;
use super::raw::{AnalysisPolicy, SolvePolicy};
use super::raw::{Bsrsm, BsrsmSolve, BsrsmStage, Csr2Bsr, Csr2BsrStage, MatrixInfo, SolveMemory};

fn address_of<T>(object: Option<&T>) -> Address {
    object.map_or(Address::NULL, |object| Address::of(object))
}

/// An enum as its number in C.
fn number<E>(choice: Choice<E>, valid: impl FnOnce(E) -> i64) -> i64 {
    match choice {
        Choice::Valid(choice) => valid(choice),
        Choice::Invalid(number) => number.into(),
    }
}

fn direction(order: Choice<Order>) -> i64 {
    number(order, |order| (order == Order::ColumnMajor).into())
}

fn traced(description: Description, values: impl IntoIterator<Item: Into<Value>>) -> Description {
    values.into_iter().fold(description, Description::traced)
}

/// A function that only the trace shows, with the letters that rocSPARSE prints for its precision.
fn trace_only(routine: &'static str, letters: &str) -> Description {
    Description::new(Library::Sparse, routine, Precision::F32).with_letters(letters).benched_as(None)
}

/// Adds the blocks off the diagonal and the levels of an analysed triangle.
fn with_schedule(description: Description, info: Option<&MatrixInfo>, of: (Triangle, Operation)) -> Description {
    match info.map(|info| info.analysis(of.0, of.1)) {
        Some(Ok(analysis)) => {
            description.flag("--links", analysis.links as i64).flag("--levels", analysis.levels as i64)
        }
        _ => description,
    }
}

pub fn bsrsm(call: &Bsrsm) -> Description {
    let start = match call.stage {
        BsrsmStage::BufferSize { .. } => trace_only("bsrsm_buffer_size", "X"),
        BsrsmStage::Analysis { .. } | BsrsmStage::AnalysisOf(_) => trace_only("bsrsm_analysis", "X"),
        BsrsmStage::Solve(_) => {
            Description::new(Library::Sparse, "bsrsm_solve", call.precision).benched_as(Some("bsrsm"))
        }
    };
    let start = start
        .flag("-m", call.mb.saturating_mul(call.block_dim))
        .option("--direction", "dir", direction(call.dir))
        .option("--transposeA", "trans_A", call.trans_a)
        .option("--transposeB", "trans_X", call.trans_x)
        .traced(call.mb)
        .option("-k", "nrhs", call.nrhs)
        .traced(call.nnzb);
    let matrix = |description| {
        traced(description, [address_of(call.descr), call.bsr_val, call.bsr_row_ptr, call.bsr_col_ind])
            .option("--blockdim", "block_dim", call.block_dim)
            .traced(address_of(call.info))
    };
    let analysis = |description, policy: Choice<AnalysisPolicy>, solve_policy: Choice<SolvePolicy>, buffer: Address| {
        let policies = [number(policy, |policy| policy as i64), number(solve_policy, |policy| policy as i64)];
        traced(matrix(description), policies).traced(buffer)
    };
    match call.stage {
        BsrsmStage::BufferSize { buffer_size } => matrix(start).traced(buffer_size),
        BsrsmStage::Analysis { analysis_policy, solve_policy, temp_buffer } => {
            analysis(start, analysis_policy, solve_policy, temp_buffer)
        }
        BsrsmStage::AnalysisOf(_) => {
            analysis(start, AnalysisPolicy::Force.into(), SolvePolicy::Auto.into(), Address::NULL)
        }
        BsrsmStage::Solve(solve) => bsrsm_solve(matrix(start.scalar("alpha", solve.alpha)), call, &solve),
    }
}

fn bsrsm_solve(description: Description, call: &Bsrsm, solve: &BsrsmSolve) -> Description {
    let x_is_row_major = call.trans_x != Operation::None.into();
    let (temp_buffer, b_is_row_major) = match solve.memory {
        SolveMemory::TempBuffer(temp_buffer) => (temp_buffer, x_is_row_major),
        SolveMemory::Workspace { b_order, .. } => (Address::NULL, b_order == Order::RowMajor),
    };
    let descr = call.descr.copied().unwrap_or_default();
    let description = description
        .traced(solve.b)
        .traced(solve.ldb)
        .traced(solve.x)
        .traced(solve.ldx)
        .traced(number(solve.solve_policy, |policy| policy as i64))
        .traced(temp_buffer)
        .flag("--uplo", Choice::from(descr.fill_mode))
        .flag("--diag", Choice::from(descr.diag_type))
        .flag("--indexbaseA", descr.index_base as i64)
        .when(b_is_row_major != x_is_row_major, |description| description.flag("--mixed_orders", 1));
    match call.trans_a {
        Choice::Valid(operation) => with_schedule(description, call.info, (descr.fill_mode, operation)),
        Choice::Invalid(_) => description,
    }
}

pub fn csr2bsr(call: &Csr2Bsr) -> Description {
    let (csr_descr, bsr_descr) = (address_of(call.csr_descr), address_of(call.bsr_descr));
    let Csr2Bsr { csr_row_ptr, csr_col_ind, bsr_row_ptr, .. } = *call;
    let (start, csr, bsr) = match call.stage {
        Csr2BsrStage::Count { bsr_nnz } => (
            trace_only("csr2bsr_nnz", ""),
            vec![csr_descr, csr_row_ptr, csr_col_ind],
            vec![bsr_descr, bsr_row_ptr, bsr_nnz.address],
        ),
        Csr2BsrStage::Fill { csr_val, bsr_val, bsr_col_ind, .. } => (
            trace_only("csr2bsr", "X"),
            vec![csr_descr, csr_val, csr_row_ptr, csr_col_ind],
            vec![bsr_descr, bsr_val, bsr_row_ptr, bsr_col_ind],
        ),
    };
    let sizes = traced(start, [direction(call.dir), call.m, call.n]);
    traced(traced(sizes, csr).traced(call.block_dim), bsr)
}

pub fn bsrsm_zero_pivot(info: Option<&MatrixInfo>, position: Address) -> Description {
    traced(trace_only("bsrsm_zero_pivot", ""), [address_of(info), position])
}

pub fn bsrsm_clear(info: Option<&MatrixInfo>) -> Description {
    trace_only("bsrsm_clear", "").traced(address_of(info))
}

fn on_matrix(routine: &'static str, matrix: &Matrix) -> Description {
    let description = Description::new(Library::Sparse, routine, matrix.precision)
        .flag("-m", (matrix.block_rows * matrix.layout.size) as i64)
        .option("--direction", "dir", direction(matrix.layout.order.into()));
    let sizes = [matrix.block_rows, matrix.block_columns, matrix.block_count].map(|size| size as i64);
    traced(traced(description, sizes), [matrix.blocks, matrix.offsets, matrix.columns]).option(
        "--blockdim",
        "block_dim",
        matrix.layout.size as i64,
    )
}

pub fn bsrmv(Bsrmv { product, .. }: &Bsrmv) -> Description {
    let matrix = &product.matrix;
    on_matrix("bsrmv", matrix)
        .scalar("alpha", product.alpha)
        .traced(product.x.origin.address)
        .scalar("beta", product.beta)
        .traced(product.y.origin.address)
        .flag("-n", (matrix.block_columns * matrix.layout.size) as i64)
        .flag("--nnzb", matrix.block_count as i64)
}

pub fn bsrilu0(call: &Bsrilu0) -> Description {
    with_schedule(on_matrix("bsrilu0", &call.matrix), Some(call.info), (Triangle::Lower, Operation::None))
}
