//! The choices that BLAS and LAPACK make with a letter.

/// The half of a matrix that is used, with its diagonal. The other half is neither read nor written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// On and below the diagonal.
    Lower,
    /// On and above the diagonal.
    Upper,
}

impl Triangle {
    /// The same elements, in the transpose.
    pub fn transposed(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }
}

/// How a matrix enters a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// `A`
    None,
    /// `Aᵀ`
    Transpose,
    /// `Aᴴ`
    ConjugateTranspose,
}

/// Whether a triangular matrix's diagonal is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Diagonal {
    /// As stored.
    NonUnit,
    /// All ones, whatever is stored.
    Unit,
}

/// The side from which a matrix multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// `A X`
    Left,
    /// `X A`
    Right,
}

/// Which neighbours in a matrix are neighbours in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum Order {
    /// Those in a column, as in BLAS and Fortran.
    ColumnMajor,
    /// Those in a row, as in C and NumPy.
    RowMajor,
}

impl Order {
    /// The same memory, as the transpose.
    pub fn transposed(self) -> Self {
        match self {
            Self::ColumnMajor => Self::RowMajor,
            Self::RowMajor => Self::ColumnMajor,
        }
    }
}
