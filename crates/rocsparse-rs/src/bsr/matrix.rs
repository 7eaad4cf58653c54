//! The block-sparse matrix, its making from scalar rows, and its product with a vector.

use hip_common::prelude::*;
use hip_common::raw::{Address, same};

use super::calls::Bsrmv;
use super::convert::{block_pattern, block_values};
use super::problem::{Matrix, Product};
use super::{BlockLayout, Padding, Pattern};

/// A sparse matrix of square dense blocks (BSR), on the device of the handle that made it.
#[derive(Debug)]
pub struct BsrMatrix<T> {
    pattern: Pattern,
    layout: BlockLayout,
    longest_row: usize,
    offsets: Buffer<i32>,
    columns: Buffer<i32>,
    values: Buffer<T>,
}

impl<T: Field> BsrMatrix<T> {
    /// A matrix with a block of `values` for each entry of `pattern`, in order.
    ///
    /// # Errors
    /// If the values are too few or too many or are another handle's, or the sizes are past the limits: blocks of
    /// [`BlockLayout::LARGEST`], and 2³⁰ rows or columns in all.
    pub fn new(handle: &Handle, pattern: Pattern, layout: BlockLayout, values: Buffer<T>) -> Result<Self> {
        layout.check(pattern.height().max(pattern.width()))?;
        values_on(handle, &pattern, layout, &values.span())?;
        let longest_row = (0..pattern.height()).map(|row| pattern.entries(row).len()).max().unwrap_or(0);
        let (offsets, columns) = (handle.upload(pattern.offsets())?, handle.upload(pattern.columns())?);
        Ok(Self { pattern, layout, longest_row, offsets, columns, values })
    }

    /// A second matrix with the same pattern and values, such as [`bsrilu0`](crate::bsrilu0) can overwrite.
    pub fn duplicate(&self, handle: &Handle) -> Result<Self> {
        let mut values = handle.zeros(self.values.len())?;
        values.copy_from(&self.values)?;
        Self::new(handle, self.pattern.clone(), self.layout, values)
    }

    /// The number of scalar rows.
    pub fn rows(&self) -> usize {
        self.pattern.height() * self.layout.size
    }

    /// The number of scalar columns.
    pub fn columns(&self) -> usize {
        self.pattern.width() * self.layout.size
    }

    /// Where the blocks are.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// How each block is stored.
    pub fn layout(&self) -> BlockLayout {
        self.layout
    }

    /// The blocks, one after another.
    pub fn values(&self) -> &Buffer<T> {
        &self.values
    }

    /// The blocks, to give them new values.
    pub fn values_mut(&mut self) -> &mut Buffer<T> {
        &mut self.values
    }

    pub(super) fn raw_on(&self, handle: &Handle) -> Result<Matrix> {
        Ok(Matrix {
            precision: T::PRECISION,
            layout: self.layout,
            block_rows: self.pattern.height(),
            block_columns: self.pattern.width(),
            block_count: self.columns.len(),
            longest_row: self.longest_row,
            offsets: self.offsets.span().raw_on(handle, "A", 0)?,
            columns: self.columns.address(),
            blocks: values_on(handle, &self.pattern, self.layout, &self.values.span())?,
        })
    }
}

impl<'a, T: Field> From<&'a BsrMatrix<T>> for Span<'a, T> {
    fn from(matrix: &'a BsrMatrix<T>) -> Self {
        matrix.values.span()
    }
}

/// The address of `values`, if they fill the pattern's blocks exactly.
pub(super) fn values_on<T>(
    handle: &Handle,
    pattern: &Pattern,
    layout: BlockLayout,
    values: &Span<T>,
) -> Result<Address> {
    let needed = same("values", ("the pattern", pattern.columns().len() * layout.area()), ("A", values.len()))?;
    values.raw_on(handle, "A", needed)
}

/// Gathers a matrix of compressed sparse rows (CSR) into blocks, and uploads it.
///
/// A block exists if any entry is stored in it, and is zero elsewhere. Rows and columns are padded to whole blocks.
///
/// ```
/// # use rocsparse_rs::{BlockLayout, Padding, Pattern, csr2bsr, prelude::*};
/// # let handle = Handle::new()?;
/// let diagonal = Pattern::new(3, [0, 1, 2, 3], [0, 1, 2])?;
/// let a = csr2bsr(&handle, &diagonal, &[5.0, 6.0, 7.0], BlockLayout::row_major(2), Padding::Identity)?;
/// assert_eq!(a.values().download()?, [5.0, 0.0, 0.0, 6.0, /* and */ 7.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If there is not one value for each entry, an identity is to pad a matrix that is not square, or as for
/// [`BsrMatrix::new`].
pub fn csr2bsr<T: Field>(
    handle: &Handle,
    pattern: &Pattern,
    values: &[T],
    layout: BlockLayout,
    padding: Padding,
) -> Result<BsrMatrix<T>> {
    let (rows, columns) = (pattern.height(), pattern.width());
    layout.check(rows.max(columns).div_ceil(layout.size.max(1)))?;
    same("entries", ("the pattern", pattern.columns().len()), ("the values", values.len()))?;
    if padding == Padding::Identity && rows != columns {
        return Err(Error::NotSquare { argument: "a matrix padded with an identity", rows, columns });
    }
    let blocks = block_pattern(pattern, layout.size, padding);
    let values = block_values((pattern, values), (&blocks, layout), (padding == Padding::Identity).then(T::one))?;
    BsrMatrix::new(handle, blocks, layout, handle.upload(&values)?)
}

/// `y ← alpha A x + beta y`. When `beta` is zero, the old `y` is not used.
///
/// ```
/// # use rocsparse_rs::{BlockLayout, BsrMatrix, Pattern, bsrmv, prelude::*};
/// # let handle = Handle::new()?;
/// let values = handle.upload(&[1.0, 2.0, 3.0, 4.0])?;
/// let a = BsrMatrix::new(&handle, Pattern::new(1, [0, 1], [0])?, BlockLayout::row_major(2), values)?;
/// let (x, mut y) = (handle.upload(&[1.0, 1.0])?, handle.zeros(2)?);
/// bsrmv(&handle, 2.0, &a, x.vector(), 0.0, y.vector_mut())?;
/// assert_eq!(y.download()?, [6.0, 14.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `x` or `y` is not one vector of the length that `A` needs, or an operand is another handle's.
pub fn bsrmv<'a, T: Field>(
    handle: &Handle,
    alpha: impl Into<Coefficient<'a, T>>,
    a: &BsrMatrix<T>,
    x: Vectors<T>,
    beta: impl Into<Coefficient<'a, T>>,
    y: VectorsMut<T>,
) -> Result<()> {
    same("elements", ("a row of A", a.columns()), ("x", x.length()))?;
    same("elements", ("a column of A", a.rows()), ("y", y.length()))?;
    let (raw_x, raw_y) = (x.raw_on(handle, "x")?, y.raw_on(handle, "y")?);
    super::single("x", x.members(), raw_x.origin)?;
    super::single("y", y.members(), raw_y.origin)?;
    let (alpha, beta) = (alpha.into().raw_on(handle, "alpha")?, beta.into().raw_on(handle, "beta")?);
    let product = Product { matrix: a.raw_on(handle)?, alpha, beta, x: raw_x, y: raw_y };
    // SAFETY: the matrix and the views vouch for their memory on this handle, and their sizes agree.
    unsafe { handle.run(&Bsrmv { pattern: &a.pattern, product }) }
}
