//! The kinds of memory that views can be made of.

use std::ops::Deref;

use super::{Batch, Layout, Matrices, MatricesMut, Shape, Vectors, VectorsMut};
use crate::backend::Home;
use crate::memory::Lent;
use crate::raw::Address;
use crate::{Buffer, Region, Result, Scalar, Span, SpanMut, Staged, Table};

/// What a layout is checked against. Nothing outside this crate can make one, which seals the traits below.
#[derive(Debug)]
pub struct Memory {
    pub(super) address: Address,
    /// The elements that can be reached from `address`, or from each pointer of a table.
    pub(super) room: usize,
    pub(super) members: Members,
    pub(super) home: Home,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Members {
    Consecutive,
    Table(usize),
}

impl Memory {
    fn of<Borrow>(region: &Region<Borrow>) -> Self {
        Self { address: region.address, room: region.length, members: Members::Consecutive, home: region.home }
    }
}

mod sealed {
    pub trait Sealed {}
}

/// Memory that can be read as a batch: a [`Buffer`], [`Span`], [`Staged`] slice or [`Table`], or on the CPU a slice.
///
/// Every method but `vector` fails if the batch does not fit the memory.
pub trait Storage<T: Scalar>: sealed::Sealed {
    #[doc(hidden)]
    fn memory(&self) -> Memory;

    /// A batch with any layout.
    fn view<S: Shape>(&self, layout: Layout<S>) -> Result<Batch<&[T], S>> {
        Batch::new(&self.memory(), layout, false)
    }

    /// All the elements as one vector. A table gives a vector for each member, as long as its shortest.
    #[inline]
    fn vector(&self) -> Vectors<'_, T> {
        Batch::whole(&self.memory())
    }

    /// Vectors of `length` elements, one after another.
    fn vectors(&self, length: usize) -> Result<Vectors<'_, T>> {
        self.view(Layout::vectors(length))
    }

    /// Column-major matrices, one after another.
    fn matrices(&self, rows: usize, columns: usize) -> Result<Matrices<'_, T>> {
        self.view(Layout::matrices(rows, columns))
    }
}

/// Memory that can be written as a batch. These methods also fail if any two elements of the batch overlap.
pub trait StorageMut<T: Scalar>: Storage<T> {
    #[doc(hidden)]
    fn memory_mut(&mut self) -> Memory {
        self.memory()
    }

    /// [`Storage::view`], to write.
    fn view_mut<S: Shape>(&mut self, layout: Layout<S>) -> Result<Batch<&mut [T], S>> {
        Batch::new(&self.memory_mut(), layout, true)
    }

    /// [`Storage::vector`], to write.
    #[inline]
    fn vector_mut(&mut self) -> VectorsMut<'_, T> {
        Batch::whole(&self.memory_mut())
    }

    /// [`Storage::vectors`], to write.
    fn vectors_mut(&mut self, length: usize) -> Result<VectorsMut<'_, T>> {
        self.view_mut(Layout::vectors(length))
    }

    /// [`Storage::matrices`], to write.
    fn matrices_mut(&mut self, rows: usize, columns: usize) -> Result<MatricesMut<'_, T>> {
        self.view_mut(Layout::matrices(rows, columns))
    }
}

impl<T> sealed::Sealed for [T] {}
impl<T: Scalar> Storage<T> for [T] {
    fn memory(&self) -> Memory {
        Memory::of(&Span::from(self))
    }
}
impl<T: Scalar> StorageMut<T> for [T] {
    fn memory_mut(&mut self) -> Memory {
        Memory::of(&SpanMut::from(self))
    }
}

impl<T> sealed::Sealed for Buffer<T> {}
impl<T: Scalar> Storage<T> for Buffer<T> {
    fn memory(&self) -> Memory {
        Memory::of(&self.span())
    }
}
impl<T: Scalar> StorageMut<T> for Buffer<T> {}

impl<Borrow> sealed::Sealed for Region<Borrow> {}
impl<T: Scalar, Borrow: Deref<Target = [T]>> Storage<T> for Region<Borrow> {
    fn memory(&self) -> Memory {
        Memory::of(self)
    }
}
impl<T: Scalar> StorageMut<T> for SpanMut<'_, T> {}

impl<Borrow: Lent> sealed::Sealed for Staged<Borrow> {}
impl<T: Scalar, Borrow: Lent<Element = T>> Storage<T> for Staged<Borrow> {
    fn memory(&self) -> Memory {
        Memory::of(&self.span())
    }
}
impl<T: Scalar> StorageMut<T> for Staged<&mut [T]> {
    fn memory_mut(&mut self) -> Memory {
        Memory::of(&self.span_mut())
    }
}

impl<Borrow> sealed::Sealed for Table<Borrow> {}
impl<T: Scalar, Borrow: Deref<Target = [T]>> Storage<T> for Table<Borrow> {
    fn memory(&self) -> Memory {
        let members = Members::Table(self.pointers.len());
        Memory { address: self.address(), room: self.room, members, home: self.pointers.home() }
    }
}
impl<T: Scalar> StorageMut<T> for Table<&mut [T]> {}
