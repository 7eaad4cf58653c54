//! The calls behind the C ABI: index bases, the caller's buffer, the info object and the order of checks.

use hip_common::call::Call;
use hip_common::raw::{Address, Choice, RawCoefficient};
use roc_tests::*;
use rocsparse_rs::raw::*;
use rocsparse_rs::{BlockLayout, IndexBase, Pattern};

use super::fixture::{HostMatrix, OPERATIONS, Options, pattern_of, scattered};

pub fn upload_indices(handle: &Handle, pattern: &Pattern, base: IndexBase) -> Result<(Buffer<i32>, Buffer<i32>)> {
    let upload = |indices: &[i32]| handle.upload(&indices.iter().map(|index| index + base as i32).collect::<Vec<_>>());
    Ok((upload(pattern.offsets())?, upload(pattern.columns())?))
}

/// A matrix as a C program holds it.
struct Caller<'a, T> {
    handle: &'a Handle,
    layout: BlockLayout,
    descr: Descriptor,
    trans_a: Operation,
    offsets: Buffer<i32>,
    columns: Buffer<i32>,
    values: Buffer<T>,
    info: MatrixInfo,
}

impl<'a, T: Field> Caller<'a, T> {
    fn new(handle: &'a Handle, matrix: &HostMatrix<T>, index_base: IndexBase) -> Result<Self> {
        let (offsets, columns) = upload_indices(handle, &matrix.pattern, index_base)?;
        let (descr, values) = (Descriptor { index_base, ..Descriptor::default() }, handle.upload(&matrix.values)?);
        let (layout, info) = (matrix.layout, MatrixInfo::default());
        Ok(Self { handle, layout, descr, trans_a: Operation::None, offsets, columns, values, info })
    }

    fn run(&self, call: impl Call) -> Result<()> {
        // SAFETY: these tests pass only buffers of the right size, or arguments that are refused.
        unsafe { self.handle.run(&call) }
    }

    fn call<'b>(&'b self, stage: BsrsmStage<'b>) -> Bsrsm<'b> {
        Bsrsm {
            precision: T::PRECISION,
            dir: self.layout.order.into(),
            trans_a: self.trans_a.into(),
            trans_x: Operation::None.into(),
            mb: self.offsets.len() as i64 - 1,
            nrhs: 1,
            nnzb: self.columns.len() as i64,
            descr: Some(&self.descr),
            bsr_val: self.values.address(),
            bsr_row_ptr: self.offsets.address(),
            bsr_col_ind: self.columns.address(),
            block_dim: self.layout.size as i64,
            info: Some(&self.info),
            stage,
        }
    }

    fn buffer_size(&self, change: impl FnOnce(&mut Bsrsm)) -> Result<usize> {
        let mut bytes = usize::MAX;
        let mut call = self.call(BsrsmStage::BufferSize { buffer_size: Address::of(&raw mut bytes) });
        change(&mut call);
        self.run(call).map(|()| bytes)
    }

    fn analyse(&self, policy: AnalysisPolicy) -> Result<()> {
        let (solve_policy, temp_buffer) = (SolvePolicy::Auto.into(), self.offsets.address());
        self.run(self.call(BsrsmStage::Analysis { analysis_policy: policy.into(), solve_policy, temp_buffer }))
    }

    /// Solves in place, in a buffer of exactly the size given that is neither aligned nor clean.
    fn solve(&self, trans_x: Operation, alpha: T, b: &[T]) -> Result<Vec<T>> {
        let rows = (self.offsets.len() - 1) * self.layout.size;
        let (nrhs, x) = ((b.len() / rows) as i64, self.handle.upload(b)?);
        let buffer = self.handle.upload(&vec![0x7f_u8; self.buffer_size(|call| call.nrhs = nrhs)? + 1])?;
        let ld = if trans_x == Operation::None { rows as i64 } else { nrhs };
        let stage = BsrsmStage::Solve(solving(alpha, x.address(), ld, buffer.address().plus(1)));
        self.run(Bsrsm { nrhs, trans_x: trans_x.into(), ..self.call(stage) })?;
        x.download()
    }

    fn zero_pivot(&self) -> Result<i32> {
        let position = self.handle.upload(&[-7])?;
        let output = IntegerOutput { address: position.address(), on_device: true };
        let status = self.run(BsrsmZeroPivot { info: Some(&self.info), position: output });
        let position = position.download()?[0];
        assert_eq!(status, usize::try_from(position).map_or(Ok(()), |block_row| Err(Error::ZeroPivot { block_row })));
        Ok(position)
    }
}

fn solving<T: Field>(alpha: T, x: Address, ld: i64, buffer: Address) -> BsrsmSolve {
    let (alpha, memory) = (RawCoefficient::Value(alpha.widen()), SolveMemory::TempBuffer(buffer));
    BsrsmSolve { alpha, b: x, ldb: ld, x, ldx: ld, solve_policy: SolvePolicy::Auto.into(), memory }
}

#[test]
fn one_info_serves_every_option_in_both_bases() {
    let mut random = Random::new(1);
    let pattern = scattered(&mut random, 11, 6);
    let matrix = HostMatrix::<Complex64>::dominant(&mut random, &pattern, BlockLayout::column_major(3));
    let (alpha, b) = (random.scalar(), random.vector::<Complex64>(33 * 3));
    let stored = |trans_x, columns: &[Complex64]| -> Vec<_> {
        let transposed = (0..columns.len()).map(|at| columns[at / 3 + at % 3 * 33]);
        match trans_x {
            Operation::None => columns.to_vec(),
            Operation::Transpose => transposed.collect(),
            Operation::ConjugateTranspose => transposed.map(|entry| entry.conj()).collect(),
        }
    };
    on_every_device(|handle| {
        for base in [IndexBase::Zero, IndexBase::One] {
            let mut caller = Caller::new(handle, &matrix, base)?;
            for options in Options::all() {
                caller.descr = Descriptor { fill_mode: options.triangle, diag_type: options.diagonal, ..caller.descr };
                caller.trans_a = options.operation;
                caller.analyse(AnalysisPolicy::Reuse)?;
                let x: Vec<Complex64> = matrix.solve(options, alpha, &b).into_iter().map(rounded).collect();
                for trans_x in OPERATIONS {
                    let expected: Vec<Wide> = stored(trans_x, &x).into_iter().map(wide).collect();
                    assert_close(&caller.solve(trans_x, alpha, &stored(trans_x, &b))?, &expected, matrix.tolerance());
                }
                assert_eq!(caller.zero_pivot()?, -1);
            }
        }
        Ok(())
    });
}

#[test]
fn the_zero_pivot_follows_the_last_analysis_or_solve() {
    on_every_device(|handle| {
        let mut t = HostMatrix::<f64>::t();
        let mut caller = Caller::new(handle, &t, IndexBase::One)?;
        let solve = |caller: &Caller<f64>| caller.solve(Operation::None, 1.0, &[2.0, 9.0, 8.0, 15.0]);
        assert_eq!(caller.zero_pivot()?, -1);
        assert_eq!(solve(&caller), Err(Error::NotAnalysed));
        caller.analyse(AnalysisPolicy::Reuse)?;

        t.values[8] = 0.0;
        caller.values.upload(&t.values)?;
        assert_eq!(solve(&caller)?, [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(caller.zero_pivot()?, 2);

        let mut repaired = Caller::new(handle, &HostMatrix::<f64>::t(), IndexBase::One)?;
        repaired.info = caller.info.clone();
        assert_eq!(repaired.zero_pivot()?, 2);
        solve(&repaired)?;
        assert_eq!((repaired.zero_pivot()?, caller.zero_pivot()?), (-1, 2));

        caller.analyse(AnalysisPolicy::Reuse)?;
        assert_eq!(caller.zero_pivot()?, -1);
        caller.trans_a = Operation::Transpose;
        caller.analyse(AnalysisPolicy::Reuse)?;
        solve(&caller)?;
        caller.run(BsrsmClear { info: Some(&caller.info) })?;
        assert_eq!((caller.zero_pivot()?, solve(&caller)), (-1, Err(Error::NotAnalysed)));
        assert_eq!(solve(&repaired)?, [1.0, 2.0, 3.0, 4.0]);

        let gapped = HostMatrix { pattern: pattern_of(2, [vec![0], vec![0]]), values: t.values[..8].to_vec(), ..t };
        let mut gapped = Caller { info: repaired.info, ..Caller::new(handle, &gapped, IndexBase::Zero)? };
        gapped.analyse(AnalysisPolicy::Reuse)?;
        assert_refused(solve(&gapped), &["3 blocks", "has 2"]);
        for (diag_type, position) in [(Diagonal::NonUnit, 1), (Diagonal::Unit, -1)] {
            gapped.descr.diag_type = diag_type;
            gapped.analyse(AnalysisPolicy::Force)?;
            assert_eq!(gapped.zero_pivot()?, position);
            solve(&gapped)?;
            assert_eq!(gapped.zero_pivot()?, position);
        }

        gapped.columns.upload(&[0, 2])?;
        assert_refused(gapped.analyse(AnalysisPolicy::Force), &["row 1", "column 2"]);
        assert_eq!(solve(&gapped), Err(Error::NotAnalysed));
        Ok(())
    });
}

#[test]
fn buffer_sizes_never_wrap() {
    on_every_device(|handle| {
        let caller = Caller::new(handle, &HostMatrix::<f64>::t(), IndexBase::Zero)?;
        let size = |sizes| caller.buffer_size(|call| (call.mb, call.block_dim, call.nrhs) = sizes);
        let x_bytes = 50_000 * 3 * 16_384 * 8;
        assert!((x_bytes..x_bytes + 1024).contains(&size((50_000, 3, 16_384))?));
        assert_refused(size((1 << 27, 4, i32::MAX.into())), &["too large"]);
        assert_refused(size((i32::MAX.into(), i32::MAX.into(), 1)), &["too large"]);
        assert_eq!((size((0, -1, 1))?, size((1, -1, 0))?), (0, 0));
        assert!((1..100).map(|nrhs| size((5, 9, nrhs))).collect::<Result<Vec<_>>>()?.is_sorted());
        Ok(())
    });
}

/// Each fault is added to all the later ones, and must be the one that is reported.
#[test]
fn checks_come_in_the_documented_order() {
    static UNSORTED: Descriptor = Descriptor {
        matrix_type: MatrixType::General,
        fill_mode: Lower,
        diag_type: Diagonal::Unit,
        index_base: IndexBase::Zero,
        storage_mode: StorageMode::Unsorted,
    };
    static TRIANGULAR: Descriptor = Descriptor { matrix_type: MatrixType::Triangular, ..UNSORTED };
    const NULL: Address = Address::NULL;
    type Fault = fn(&mut Bsrsm, &mut BsrsmSolve);
    let faults: [(&str, Fault); 21] = [
        ("dir", |call, _| call.dir = Choice::Invalid(2)),
        ("trans_A", |call, _| call.trans_a = Choice::Invalid(0)),
        ("trans_X", |call, _| call.trans_x = Choice::Invalid(0)),
        ("mb", |call, _| call.mb = -1),
        ("nrhs", |call, _| call.nrhs = -1),
        ("nnzb", |call, _| call.nnzb = -1),
        ("alpha", |_, solve| solve.alpha = RawCoefficient::Null),
        ("descr is a null", |call, _| call.descr = None),
        ("matrix type", |call, _| call.descr = Some(&TRIANGULAR)),
        ("unsorted", |call, _| call.descr = Some(&UNSORTED)),
        ("bsr_row_ptr", |call, _| call.bsr_row_ptr = NULL),
        ("bsr_val", |call, _| call.bsr_val = NULL),
        ("bsr_col_ind", |call, _| call.bsr_col_ind = NULL),
        ("block_dim", |call, _| call.block_dim = 0),
        ("info", |call, _| call.info = None),
        ("B is", |_, solve| solve.b = NULL),
        ("ldb", |_, solve| solve.ldb = 3),
        ("X is", |_, solve| solve.x = NULL),
        ("ldx", |_, solve| solve.ldx = 3),
        ("solve_policy", |_, solve| solve.solve_policy = Choice::Invalid(1)),
        ("temp_buffer", |_, solve| solve.memory = SolveMemory::TempBuffer(NULL)),
    ];
    on_every_device(|handle| {
        let caller = Caller::new(handle, &HostMatrix::<f64>::t(), IndexBase::Zero)?;
        let mut solve = solving(1.0, caller.values.address(), 4, caller.values.address());
        let mut call = caller.call(BsrsmStage::Solve(solve));
        for (name, fault) in faults.iter().rev() {
            fault(&mut call, &mut solve);
            call.stage = BsrsmStage::Solve(solve);
            assert_refused(caller.run(call), &[name]);
            if *name == "nnzb" {
                caller.run(Bsrsm { mb: 0, ..call })?;
                caller.run(Bsrsm { nrhs: 0, ..call })?;
            }
        }
        assert_refused(
            caller.run(Bsrsm { mb: 0, ..caller.call(BsrsmStage::BufferSize { buffer_size: NULL }) }),
            &["buffer_size"],
        );
        Ok(())
    });
}

#[test]
fn the_trace_has_every_argument_even_of_a_refused_call() -> Result<()> {
    insta::assert_snapshot!(Log::of(Device::CPU, 1, |handle| {
        let caller = Caller::new(handle, &HostMatrix::<f32>::t(), IndexBase::One)?;
        assert!(caller.buffer_size(|call| (call.dir, call.descr) = (Choice::Invalid(7), None)).is_err());
        caller.analyse(AnalysisPolicy::Reuse)?;
        caller.solve(Operation::Transpose, 1.5, &[1.0; 8])?;
        caller.zero_pivot()?;
        caller.run(BsrsmClear { info: Some(&caller.info) })
    })?);
    Ok(())
}
