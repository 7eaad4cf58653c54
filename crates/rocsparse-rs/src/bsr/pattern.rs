//! Where a sparse matrix has entries, checked once so that nothing later can stray or wait for ever.

use std::ops::Range;
use std::sync::Arc;

use hip_common::raw::{Address, at_least};
use hip_common::{Backend, Error, Order, Result};

/// The number of the first row and column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum IndexBase {
    /// As in C.
    #[default]
    Zero,
    /// As in Fortran.
    One,
}

/// How each square block of a matrix is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockLayout {
    /// The rows in a block, from 1 to [`Self::LARGEST`].
    pub size: usize,
    /// The order of a block's entries.
    pub order: Order,
}

impl BlockLayout {
    /// The largest block size.
    pub const LARGEST: usize = 1 << 15;

    /// Blocks of `size` rows, stored row by row.
    pub fn row_major(size: usize) -> Self {
        Self { size, order: Order::RowMajor }
    }

    /// Blocks of `size` rows, stored column by column.
    pub fn column_major(size: usize) -> Self {
        Self { size, order: Order::ColumnMajor }
    }

    /// The entries in a block.
    #[inline]
    pub fn area(self) -> usize {
        self.size * self.size
    }

    /// Where an entry lies within its block.
    #[inline]
    pub fn place(self, row: usize, column: usize) -> usize {
        match self.order {
            Order::RowMajor => row * self.size + column,
            Order::ColumnMajor => column * self.size + row,
        }
    }

    /// Refuses sizes past the limits, for a matrix with `lines` block rows or columns.
    pub(super) fn check(self, lines: usize) -> Result<()> {
        at_least("block_dim", self.size.min(1) as i64, 1)?;
        // Kernels count rows in 32 bits, and pad a large block by less than its size.
        let most_rows = i32::MAX as usize / 2;
        if self.size > Self::LARGEST || lines.saturating_mul(self.size) > most_rows {
            return Err(Error::overflow(format!("a matrix of {lines} blocks of {} a side", self.size)));
        }
        Ok(())
    }
}

/// A valid pattern of compressed sparse rows, of scalars or of blocks. It cannot change, and clones share it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(Arc<Indices>);

#[derive(Debug, PartialEq, Eq)]
struct Indices {
    width: usize,
    offsets: Vec<i32>,
    columns: Vec<i32>,
}

impl Pattern {
    /// A pattern `width` columns wide, whose row `i` has the `columns` from `offsets[i]` up to `offsets[i + 1]`.
    ///
    /// ```
    /// # use rocsparse_rs::Pattern;
    /// assert_eq!(Pattern::new(2, [0, 1, 3], [0, 0, 1])?.row(1), [0, 1]);
    /// let error = Pattern::new(2, [0, 1, 3], [0, 1, 0]).unwrap_err();
    /// assert_eq!(error.to_string(), "row 1 of the sparse pattern has column 0 after column 1");
    /// # Ok::<(), rocsparse_rs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Structure`], naming the row, if the offsets do not rise from 0 to the number of `columns`, or a row's
    /// columns are unsorted, repeated or out of range.
    pub fn new(width: usize, offsets: impl Into<Vec<i32>>, columns: impl Into<Vec<i32>>) -> Result<Self> {
        Self::with_base(width, offsets, columns, IndexBase::Zero)
    }

    /// [`Self::new`] with offsets and columns, and the row in an error, counted from `base`.
    pub fn with_base(
        width: usize,
        offsets: impl Into<Vec<i32>>,
        columns: impl Into<Vec<i32>>,
        base: IndexBase,
    ) -> Result<Self> {
        let mut indices = Indices { width, offsets: offsets.into(), columns: columns.into() };
        at_least("the number of row offsets", indices.offsets.len() as i64, 1)?;
        if width.max(indices.offsets.len() - 1) > i32::MAX as usize {
            return Err(Error::overflow(format!("a pattern of {} by {width}", indices.offsets.len() - 1)));
        }
        indices.validate(base as i32)?;
        if base == IndexBase::One {
            indices.offsets.iter_mut().chain(&mut indices.columns).for_each(|index| *index -= 1);
        }
        Ok(Self(Arc::new(indices)))
    }

    /// For indices that this crate has made, counted from zero.
    pub(super) fn trusted(width: usize, offsets: Vec<i32>, columns: Vec<i32>) -> Self {
        let indices = Indices { width, offsets, columns };
        debug_assert_eq!(indices.validate(0), Ok(()));
        Self(Arc::new(indices))
    }

    /// Reads and validates a pattern in device memory. This waits.
    ///
    /// # Safety
    /// `offsets` must hold `height + 1` integers, and `columns` `entries`.
    pub(super) unsafe fn download(
        backend: &Backend,
        (height, width, entries): (usize, usize, usize),
        (offsets, columns): (Address, Address),
        base: IndexBase,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for both.
        unsafe {
            Self::with_base(width, backend.read_vec(offsets, height + 1)?, backend.read_vec(columns, entries)?, base)
        }
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.0.offsets.len() - 1
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.0.width
    }

    /// Where each row's entries begin, from 0, and last the number of entries.
    #[inline]
    pub fn offsets(&self) -> &[i32] {
        &self.0.offsets
    }

    /// The column of each entry, from 0.
    #[inline]
    pub fn columns(&self) -> &[i32] {
        &self.0.columns
    }

    /// The numbers of one row's entries.
    #[inline]
    pub fn entries(&self, row: usize) -> Range<usize> {
        self.0.offsets[row] as usize..self.0.offsets[row + 1] as usize
    }

    /// The columns of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[i32] {
        &self.0.columns[self.entries(row)]
    }

    /// The transpose of the entries that `keep(row, column)` chooses, and the number here of each of its entries.
    pub(super) fn transposed(&self, keep: impl Fn(usize, usize) -> bool) -> (Self, Vec<i32>) {
        let all = || (0..self.height()).flat_map(|row| self.entries(row).map(move |entry| (row, entry)));
        let column_of = |entry: usize| self.columns()[entry] as usize;
        let kept = || all().filter(|&(row, entry)| keep(row, column_of(entry)));
        let offsets = bucket_starts(self.width(), kept().map(|(_, entry)| column_of(entry)));
        let mut next = offsets.clone();
        let mut rows = vec![0; offsets[self.width()] as usize];
        let mut origins = rows.clone();
        kept().for_each(|(row, entry)| {
            let place = &mut next[column_of(entry)];
            (rows[*place as usize], origins[*place as usize]) = (row as i32, entry as i32);
            *place += 1;
        });
        (Self::trusted(self.height(), offsets, rows), origins)
    }
}

/// Where each of `buckets` would begin if `keys` were sorted, and last the number of keys.
pub(super) fn bucket_starts(buckets: usize, keys: impl Iterator<Item = usize>) -> Vec<i32> {
    let mut starts = vec![0; buckets + 1];
    keys.for_each(|key| starts[key + 1] += 1);
    (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
    starts
}

impl Indices {
    fn validate(&self, base: i32) -> Result<()> {
        let fault = |row: usize, fault| Err(Error::Structure { row: row + base as usize, fault });
        let (height, end) = (self.offsets.len() - 1, self.columns.len() as i64 + i64::from(base));
        if self.offsets[0] != base {
            return fault(0, format!("starts at {}, not at {base}", self.offsets[0]));
        }
        for (row, bounds) in self.offsets.windows(2).enumerate() {
            let (first, last) = (bounds[0], bounds[1]);
            if last < first {
                return fault(row, format!("ends at {last}, before its start at {first}"));
            }
            if i64::from(last) > end {
                return fault(row, format!("ends at {last}, but the entries end at {end}"));
            }
            if let Some(cause) = self.column_fault(&self.columns[(first - base) as usize..(last - base) as usize], base)
            {
                return fault(row, cause);
            }
        }
        match self.offsets[height] {
            last if i64::from(last) == end => Ok(()),
            last => fault(height.saturating_sub(1), format!("ends at {last}, but the entries end at {end}")),
        }
    }

    #[inline]
    fn column_fault(&self, columns: &[i32], base: i32) -> Option<String> {
        if let Some(pair) = columns.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Some(match pair[0] == pair[1] {
                true => format!("has column {} twice", pair[0]),
                false => format!("has column {} after column {}", pair[1], pair[0]),
            });
        }
        let last = self.width as i64 - 1 + i64::from(base);
        let ends = [*columns.first()?, *columns.last()?];
        let outside = ends.into_iter().find(|&column| column < base || i64::from(column) > last)?;
        Some(format!("has column {outside}, outside {base} to {last}"))
    }
}
