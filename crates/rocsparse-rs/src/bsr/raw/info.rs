//! `rocsparse_mat_info`, and the two calls that only read or clear it.

use std::sync::Arc;

use hip_common::call::{Call, Lasting, Scratch, Work};
use hip_common::logging::Description;
use hip_common::raw::Address;
use hip_common::{Backend, Error, Handle, Operation, Result, Triangle};
use parking_lot::Mutex;

use super::required;
use crate::bsr::analysis::Analysis;
use crate::bsr::{IndexBase, describe};

/// Up to four analyses of one matrix, by triangle and transposition, and the last zero pivot.
///
/// A clone is an independent copy, as `rocsparse_copy_mat_info` makes.
#[derive(Debug, Default)]
pub struct MatrixInfo(Mutex<State>);

#[derive(Clone, Debug, Default)]
struct State {
    analyses: [Option<Arc<Analysis>>; 4],
    pivot: Pivot,
    base: IndexBase,
    /// The integer that solves write. Copies share it until one of them solves.
    record: Option<Arc<Lasting>>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Pivot {
    #[default]
    None,
    MissingDiagonal(usize),
    InRecord,
}

impl Clone for MatrixInfo {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

fn slot(triangle: Triangle, operation: Operation) -> usize {
    2 * usize::from(triangle == Triangle::Upper) + usize::from(operation != Operation::None)
}

impl MatrixInfo {
    pub(in crate::bsr) fn analysis(&self, triangle: Triangle, operation: Operation) -> Result<Arc<Analysis>> {
        self.0.lock().analyses[slot(triangle, operation)].clone().ok_or(Error::NotAnalysed)
    }

    /// Keeps an analysis, or with `None` forgets one.
    pub(super) fn set_analysis(&self, triangle: Triangle, operation: Operation, analysis: Option<Arc<Analysis>>) {
        self.0.lock().analyses[slot(triangle, operation)] = analysis;
    }

    pub(super) fn set_missing_diagonal(&self, block_row: Option<usize>, base: IndexBase) {
        let mut state = self.0.lock();
        (state.pivot, state.base) = (block_row.map_or(Pivot::None, Pivot::MissingDiagonal), base);
    }

    /// The integer for a solve to write. An analysis asks first, so that a solve need not allocate.
    pub(super) fn record(&self, backend: &Backend) -> Result<Address> {
        let mut state = self.0.lock();
        let own = state.record.as_ref().filter(|record| Arc::strong_count(record) == 1);
        if let Some(Ok(address)) = own.map(|record| record.address_on(backend, "info")) {
            return Ok(address);
        }
        state.record.insert(Arc::new(Lasting::new(backend, size_of::<i32>())?)).address_on(backend, "info")
    }

    pub(super) fn set_solved(&self, base: IndexBase) {
        let mut state = self.0.lock();
        (state.pivot, state.base) = (Pivot::InRecord, base);
    }

    /// Waits, and gives the first block row with a zero pivot, counted from the matrix's index base.
    fn zero_pivot(&self, backend: &Backend) -> Result<Option<usize>> {
        let state = self.0.lock();
        let block_row = match (state.pivot, &state.record) {
            (Pivot::MissingDiagonal(block_row), _) => backend.synchronize().map(|()| Some(block_row))?,
            (Pivot::InRecord, Some(record)) => {
                let mut from_one = [0_u32];
                // SAFETY: the record is one integer on this device.
                unsafe { backend.read(&mut from_one, record.address_on(backend, "info")?) }?;
                (from_one[0] as usize).checked_sub(1)
            }
            _ => backend.synchronize().map(|()| None)?,
        };
        Ok(block_row.map(|block_row| block_row + state.base as usize))
    }
}

/// An `i32` result that follows the pointer mode.
#[derive(Clone, Copy, Debug)]
pub struct IntegerOutput {
    /// Where it goes.
    pub address: Address,
    /// Whether that is device memory.
    pub on_device: bool,
}

impl IntegerOutput {
    /// # Safety
    /// The address must be writable memory of the kind that this says.
    pub(super) unsafe fn write(self, backend: &Backend, value: i32) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { if self.on_device { backend } else { &Backend::Cpu }.write(self.address, &[value]) }
    }
}

/// `rocsparse_bsrsm_zero_pivot`. It waits, and writes -1 or else the position and returns [`Error::ZeroPivot`].
#[derive(Clone, Copy, Debug)]
pub struct BsrsmZeroPivot<'a> {
    /// What analyses and solves have found.
    pub info: Option<&'a MatrixInfo>,
    /// The first block row affected, plus the index base.
    pub position: IntegerOutput,
}

impl Call for BsrsmZeroPivot<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::bsrsm_zero_pivot(self.info, self.position.address))
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        required(self.info, "info")?;
        self.position.address.require("position").map(|()| Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        let found = required(self.info, "info")?.zero_pivot(handle.backend())?;
        // SAFETY: the caller vouches for the output.
        unsafe { self.position.write(handle.backend(), found.map_or(-1, |block_row| block_row as i32)) }?;
        found.map_or(Ok(()), |block_row| Err(Error::ZeroPivot { block_row }))
    }
}

/// `rocsparse_bsrsm_clear`, which forgets all four analyses and the zero pivot.
#[derive(Clone, Copy, Debug)]
pub struct BsrsmClear<'a> {
    /// The object to empty.
    pub info: Option<&'a MatrixInfo>,
}

impl Call for BsrsmClear<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::bsrsm_clear(self.info))
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        required(self.info, "info").map(|_| Work::Needed)
    }

    unsafe fn execute(&self, _: &Handle, _: Scratch<'_>) -> Result<()> {
        *required(self.info, "info")?.0.lock() = State::default();
        Ok(())
    }
}
