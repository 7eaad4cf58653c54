//! `rocsparse_mat_descr`.

use hip_common::{Diagonal, Error, Result, Triangle};

use super::required;
use crate::bsr::IndexBase;

/// What a matrix is declared to be. The solve takes only [`Self::General`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixType {
    /// Any matrix.
    General,
    /// Equal to its transpose.
    Symmetric,
    /// Equal to its conjugate transpose.
    Hermitian,
    /// Zero on one side of its diagonal.
    Triangular,
}

/// Whether the columns of each row are declared to ascend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StorageMode {
    /// They do.
    Sorted,
    /// They may not, which no routine takes.
    Unsorted,
}

/// How a sparse matrix's arrays are to be read. The default is a new `rocsparse_mat_descr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Descriptor {
    /// What the matrix is.
    pub matrix_type: MatrixType,
    /// The triangle that a solve uses, before any transposition.
    pub fill_mode: Triangle,
    /// Whether a solve reads the diagonal.
    pub diag_type: Diagonal,
    /// What indices count from.
    pub index_base: IndexBase,
    /// Whether columns ascend.
    pub storage_mode: StorageMode,
}

impl Default for Descriptor {
    fn default() -> Self {
        Self {
            matrix_type: MatrixType::General,
            fill_mode: Triangle::Lower,
            diag_type: Diagonal::NonUnit,
            index_base: IndexBase::Zero,
            storage_mode: StorageMode::Sorted,
        }
    }
}

impl Descriptor {
    /// Refuses a null descriptor, and then an unsorted one.
    pub(super) fn sorted(descriptor: Option<&Self>, argument: &'static str) -> Result<Self> {
        match *required(descriptor, argument)? {
            Self { storage_mode: StorageMode::Unsorted, .. } => Err(Error::Unsorted { argument }),
            descriptor => Ok(descriptor),
        }
    }
}
