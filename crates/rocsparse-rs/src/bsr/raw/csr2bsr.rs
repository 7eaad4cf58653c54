//! The two stages of `csr2bsr`. Both bring the pattern to the host and validate it, so both wait.

use hip_common::call::{Call, Scratch, Work};
use hip_common::logging::Description;
use hip_common::raw::{Address, Choice, at_least, same};
use hip_common::{Backend, Error, Handle, Order, Precision, Result, with_field};

use super::{Descriptor, IntegerOutput, required};
use crate::bsr::convert::{block_pattern, block_values};
use crate::bsr::{BlockLayout, IndexBase, Padding, Pattern, describe};

/// A call of `rocsparse_csr2bsr_nnz` or `rocsparse_?csr2bsr`. The fields are named as in C.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are rocSPARSE's arguments")]
pub struct Csr2Bsr<'a> {
    pub dir: Choice<Order>,
    pub m: i64,
    pub n: i64,
    pub csr_descr: Option<&'a Descriptor>,
    pub csr_row_ptr: Address,
    pub csr_col_ind: Address,
    pub block_dim: i64,
    pub bsr_descr: Option<&'a Descriptor>,
    pub bsr_row_ptr: Address,
    pub stage: Csr2BsrStage,
}

/// Which function a [`Csr2Bsr`] is, with the arguments that only it has.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are rocSPARSE's arguments")]
pub enum Csr2BsrStage {
    /// Writes the block row pointers and the number of blocks.
    Count { bsr_nnz: IntegerOutput },
    /// Given those row pointers, writes the blocks and their columns.
    Fill { precision: Precision, csr_val: Address, bsr_val: Address, bsr_col_ind: Address },
}

/// The entries in a matrix of `height` rows, from its first and last row pointers.
///
/// # Safety
/// `offsets` must hold `height + 1` integers.
unsafe fn entry_count(backend: &Backend, offsets: Address, height: usize) -> Result<usize> {
    let (mut first, mut last) = ([0_i32], [0_i32]);
    // SAFETY: the caller vouches for both.
    unsafe {
        backend.read(&mut first, offsets)?;
        backend.read(&mut last, offsets.plus(height * size_of::<i32>()))?;
    }
    Ok(usize::try_from(i64::from(last[0]) - i64::from(first[0])).unwrap_or(0))
}

/// # Safety
/// `to` must have room for the indices.
unsafe fn write_indices(backend: &Backend, to: Address, indices: &[i32], base: IndexBase) -> Result<()> {
    let shifted: Vec<i32> = indices.iter().map(|&index| index + base as i32).collect();
    // SAFETY: the caller's promise is the same.
    unsafe { backend.write(to, &shifted) }
}

impl Csr2Bsr<'_> {
    fn is_empty(&self) -> bool {
        self.m == 0 || self.n == 0
    }

    fn block_rows(&self) -> usize {
        (self.m as usize).div_ceil(self.block_dim as usize)
    }

    /// Refuses a null among `arrays` if the scalar matrix has entries.
    unsafe fn require_if_filled(&self, backend: &Backend, arrays: &[(Address, &'static str)]) -> Result<()> {
        match arrays.iter().find(|(address, _)| address.is_null()) {
            // SAFETY: the caller vouches for the row pointers.
            Some(&(_, argument)) if unsafe { entry_count(backend, self.csr_row_ptr, self.m as usize) }? > 0 => {
                Err(Error::NullPointer { argument })
            }
            _ => Ok(()),
        }
    }

    unsafe fn check_count(&self, backend: &Backend, bsr_nnz: IntegerOutput) -> Result<Work> {
        at_least("block_dim", self.block_dim, 1)?;
        if self.is_empty() {
            // The row pointers are filled with the index base, which only the descriptor knows.
            if !self.bsr_row_ptr.is_null() {
                required(self.bsr_descr, "bsr_descr")?;
            }
            return Ok(Work::Needed);
        }
        Descriptor::sorted(self.csr_descr, "csr_descr")?;
        Descriptor::sorted(self.bsr_descr, "bsr_descr")?;
        self.csr_row_ptr.require("csr_row_ptr")?;
        self.bsr_row_ptr.require("bsr_row_ptr")?;
        bsr_nnz.address.require("bsr_nnz")?;
        // SAFETY: the caller vouches for the row pointers.
        unsafe { self.require_if_filled(backend, &[(self.csr_col_ind, "csr_col_ind")]) }.map(|()| Work::Needed)
    }

    unsafe fn check_fill(&self, backend: &Backend, [csr_val, bsr_val, bsr_col_ind]: [Address; 3]) -> Result<Work> {
        Descriptor::sorted(self.csr_descr, "csr_descr")?;
        at_least("block_dim", self.block_dim, 1)?;
        Descriptor::sorted(self.bsr_descr, "bsr_descr")?;
        if self.m > 0 {
            self.bsr_row_ptr.require("bsr_row_ptr")?;
        }
        // SAFETY: the caller vouches for the row pointers.
        if self.is_empty() || unsafe { entry_count(backend, self.bsr_row_ptr, self.block_rows()) }? == 0 {
            return Ok(Work::Nothing);
        }
        bsr_val.require("bsr_val")?;
        bsr_col_ind.require("bsr_col_ind")?;
        self.csr_row_ptr.require("csr_row_ptr")?;
        // SAFETY: as above.
        unsafe { self.require_if_filled(backend, &[(csr_val, "csr_val"), (self.csr_col_ind, "csr_col_ind")]) }?;
        BlockLayout::row_major(self.block_dim as usize).check(0).map(|()| Work::Needed)
    }

    /// The scalar pattern, and that of its blocks.
    unsafe fn patterns(&self, backend: &Backend) -> Result<(Pattern, Pattern)> {
        let (height, width) = (self.m as usize, self.n as usize);
        let scalars = match self.is_empty() {
            true => Pattern::new(width, vec![0; height + 1], [])?,
            // SAFETY: the caller vouches for the row pointers, and for the columns that they count.
            false => unsafe {
                let sizes = (height, width, entry_count(backend, self.csr_row_ptr, height)?);
                let base = required(self.csr_descr, "csr_descr")?.index_base;
                Pattern::download(backend, sizes, (self.csr_row_ptr, self.csr_col_ind), base)?
            },
        };
        let blocks = block_pattern(&scalars, self.block_dim as usize, Padding::Zero);
        Ok((scalars, blocks))
    }
}

impl Call for Csr2Bsr<'_> {
    fn describe(&self) -> Option<Description> {
        Some(describe::csr2bsr(self))
    }

    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        self.dir.get("dir")?;
        at_least("m", self.m, 0)?;
        at_least("n", self.n, 0)?;
        // SAFETY: the caller vouches for the row pointers.
        unsafe {
            match self.stage {
                Csr2BsrStage::Count { bsr_nnz } => self.check_count(handle.backend(), bsr_nnz),
                Csr2BsrStage::Fill { csr_val, bsr_val, bsr_col_ind, .. } => {
                    self.check_fill(handle.backend(), [csr_val, bsr_val, bsr_col_ind])
                }
            }
        }
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        let (backend, base) = (handle.backend(), self.bsr_descr.copied().unwrap_or_default().index_base);
        // SAFETY: the caller vouches for the arrays, and the blocks written are as many as its row pointers count.
        unsafe {
            let (scalars, blocks) = self.patterns(backend)?;
            match self.stage {
                Csr2BsrStage::Count { bsr_nnz } => {
                    if !self.bsr_row_ptr.is_null() {
                        write_indices(backend, self.bsr_row_ptr, blocks.offsets(), base)?;
                    }
                    if !bsr_nnz.address.is_null() {
                        bsr_nnz.write(backend, blocks.columns().len() as i32)?;
                    }
                    Ok(())
                }
                Csr2BsrStage::Fill { precision, csr_val, bsr_val, bsr_col_ind } => {
                    let counted = entry_count(backend, self.bsr_row_ptr, blocks.height())?;
                    same("blocks", ("bsr_row_ptr", counted), ("the matrix", blocks.columns().len()))?;
                    let layout = BlockLayout { size: self.block_dim as usize, order: self.dir.get("dir")? };
                    with_field!(precision, T => {
                        let values = backend.read_vec::<T>(csr_val, scalars.columns().len())?;
                        backend.write(bsr_val, &block_values((&scalars, &values), (&blocks, layout), None)?)
                    })?;
                    write_indices(backend, bsr_col_ind, blocks.columns(), base)
                }
            }
        }
    }
}
