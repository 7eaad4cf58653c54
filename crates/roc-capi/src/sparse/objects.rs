//! Matrix descriptors and info objects.

use hip_common::raw::Choice;
use hip_common::{Error, Result};
use rocsparse_rs::raw::{Descriptor, MatrixInfo};

use super::{Base, DiagonalType, Fill, Kind, Storage};
use crate::door::*;

impl Object for Descriptor {
    const NAME: &str = "mat_descr";
}

impl Object for MatrixInfo {
    const NAME: &str = "mat_info";
}

functions! {
    const FUNCTIONS in rocsparse as this;

    /// Makes a descriptor: general, lower, non_unit, base zero and sorted. Its getters give those for a null one too.
    fn create_mat_descr(descr: Out<'_, Option<Box<Descriptor>>>) -> Outcome {
        Ok(descr.set("descr", Some(Box::default()))?)
    }

    /// Makes one descriptor the same as another.
    fn copy_mat_descr(dest: Aliased<Descriptor>, src: Aliased<Descriptor>) -> Outcome {
        dest.copy_from(src)
    }

    /// Frees a descriptor, unless it is null.
    fn destroy_mat_descr(descr: Option<Box<Descriptor>>) -> Outcome {
        drop(descr);
        Ok(())
    }

    /// Sets what indices count from.
    fn set_mat_index_base(descr: Option<&mut Descriptor>, base: Base) -> Outcome {
        Ok(set(descr.map(|descr| &mut descr.index_base), "base", base.choice())?)
    }

    /// What indices count from.
    fn get_mat_index_base(descr: Option<&Descriptor>) -> Base {
        or_default(descr).index_base.into()
    }

    /// Sets what the matrix is declared to be.
    fn set_mat_type(descr: Option<&mut Descriptor>, matrix_type: Kind) -> Outcome {
        Ok(set(descr.map(|descr| &mut descr.matrix_type), "matrix_type", matrix_type.choice())?)
    }

    /// What the matrix is declared to be.
    fn get_mat_type(descr: Option<&Descriptor>) -> Kind {
        or_default(descr).matrix_type.into()
    }

    /// Sets the triangle that a solve uses.
    fn set_mat_fill_mode(descr: Option<&mut Descriptor>, fill_mode: Fill) -> Outcome {
        Ok(set(descr.map(|descr| &mut descr.fill_mode), "fill_mode", fill_mode.choice())?)
    }

    /// The triangle that a solve uses.
    fn get_mat_fill_mode(descr: Option<&Descriptor>) -> Fill {
        or_default(descr).fill_mode.into()
    }

    /// Sets whether a solve reads the diagonal.
    fn set_mat_diag_type(descr: Option<&mut Descriptor>, diag_type: DiagonalType) -> Outcome {
        Ok(set(descr.map(|descr| &mut descr.diag_type), "diag_type", diag_type.choice())?)
    }

    /// Whether a solve reads the diagonal.
    fn get_mat_diag_type(descr: Option<&Descriptor>) -> DiagonalType {
        or_default(descr).diag_type.into()
    }

    /// Sets whether columns are declared to ascend.
    fn set_mat_storage_mode(descr: Option<&mut Descriptor>, storage_mode: Storage) -> Outcome {
        Ok(set(descr.map(|descr| &mut descr.storage_mode), "storage_mode", storage_mode.choice())?)
    }

    /// Whether columns are declared to ascend.
    fn get_mat_storage_mode(descr: Option<&Descriptor>) -> Storage {
        or_default(descr).storage_mode.into()
    }

    /// Makes an info object, which keeps an analysis for each triangle, plain and transposed, and the last zero pivot.
    fn create_mat_info(info: Out<'_, Option<Box<MatrixInfo>>>) -> Outcome {
        Ok(info.set("info", Some(Box::default()))?)
    }

    /// Gives one info object what another has. Neither depends on the other afterwards.
    fn copy_mat_info(dest: Aliased<MatrixInfo>, src: Aliased<MatrixInfo>) -> Outcome {
        dest.copy_from(src)
    }

    /// Frees an info object, unless it is null.
    fn destroy_mat_info(info: Option<Box<MatrixInfo>>) -> Outcome {
        drop(info);
        Ok(())
    }
}

fn set<E>(field: Option<&mut E>, argument: &'static str, value: Choice<E>) -> Result<()> {
    let field = field.ok_or(Error::NullPointer { argument: "descr" })?;
    *field = value.get(argument)?;
    Ok(())
}

fn or_default(descriptor: Option<&Descriptor>) -> Descriptor {
    descriptor.copied().unwrap_or_default()
}

/// An object that another parameter may point to as well, so that it cannot be a reference yet.
#[repr(transparent)]
pub struct Aliased<T>(*mut T);

impl<T: Object> CType for Aliased<T> {
    fn spelling(variant: &Variant) -> String {
        variant.own_type(T::NAME)
    }
}

impl<T: Clone> Aliased<T> {
    fn copy_from(self, source: Self) -> Outcome {
        if self.0 == source.0 && !self.0.is_null() {
            return Err(Refusal::SameObject);
        }
        // SAFETY: the caller vouches for two objects, which are not the same one.
        let (dest, src) = unsafe { (self.0.as_mut(), source.0.as_ref()) };
        let dest = dest.ok_or(Error::NullPointer { argument: "dest" })?;
        dest.clone_from(src.ok_or(Error::NullPointer { argument: "src" })?);
        Ok(())
    }
}
