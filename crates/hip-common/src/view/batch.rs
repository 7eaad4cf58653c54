//! The one view type behind plain, strided and pointer-array operands.

use std::marker::PhantomData;
use std::ops::Deref;

use super::storage::{Members, Memory};
use super::{Layout, Line, Rectangle, Shape};
use crate::backend::Home;
use crate::raw::{Address, Form, Origin, RawMatrices, RawVectors, same};
use crate::{Error, Handle, Order, Result};

/// Equally shaped members on one device, borrowed as `Borrow` is. A plain operand is a batch of one.
///
/// It is made by the methods of [`Storage`](super::Storage) and [`StorageMut`](super::StorageMut), which check it.
#[derive(Clone, Copy, Debug)]
pub struct Batch<Borrow, S> {
    pub(super) origin: Origin,
    pub(super) shape: S,
    count: Option<usize>,
    pub(super) home: Home,
    borrow: PhantomData<Borrow>,
}

/// Vectors to read.
pub type Vectors<'a, T> = Batch<&'a [T], Line>;
/// Vectors to write. No two of their elements overlap.
pub type VectorsMut<'a, T> = Batch<&'a mut [T], Line>;
/// Matrices to read.
pub type Matrices<'a, T> = Batch<&'a [T], Rectangle>;
/// Matrices to write. No two of their elements overlap.
pub type MatricesMut<'a, T> = Batch<&'a mut [T], Rectangle>;

impl<T, Borrow: Deref<Target = [T]>, S: Shape> Batch<Borrow, S> {
    #[inline]
    pub(super) fn new(memory: &Memory, layout: Layout<S>, written: bool) -> Result<Self> {
        let (origin, count) = layout.place(memory, size_of::<T>(), written)?;
        Ok(Self { origin, shape: layout.shape, count, home: memory.home, borrow: PhantomData })
    }

    /// The number of members.
    pub fn count(&self) -> usize {
        self.count.unwrap_or(0)
    }

    /// The number of members, unless they are empty and were not counted: such a batch matches any other.
    #[doc(hidden)]
    pub fn members(&self) -> Option<usize> {
        self.count
    }

    /// The first `at` members, and the rest.
    ///
    /// # Errors
    /// [`Error::ShortBuffer`] if there are fewer than `at`.
    pub fn split_at(self, at: usize) -> Result<(Self, Self)> {
        let short = || Error::ShortBuffer { what: "the split".into(), needed: at, length: self.count() };
        let rest = self.count().checked_sub(at).ok_or_else(short)?;
        let member_bytes = match self.origin.form {
            Form::Pointers => size_of::<Address>(),
            _ => (self.origin.stride as usize).wrapping_mul(size_of::<T>()),
        };
        let (mut front, mut back) = (self.borrowed_as(), self.borrowed_as());
        (front.count, back.count) = (Some(at), Some(rest));
        back.origin.address = self.origin.address.plus(at.wrapping_mul(member_bytes));
        Ok((front, back))
    }

    pub(super) fn borrowed_as<Other>(&self) -> Batch<Other, S> {
        self.reshaped(self.shape)
    }

    fn reshaped<Other, R>(&self, shape: R) -> Batch<Other, R> {
        Batch { origin: self.origin, shape, count: self.count, home: self.home, borrow: PhantomData }
    }
}

impl<T, S: Shape> Batch<&[T], S> {
    /// This one member, shared by a batch of `count`.
    ///
    /// # Errors
    /// [`Error::Mismatch`] unless there is exactly one member, and [`Error::Unsupported`] if it is in a table.
    pub fn shared(self, count: usize) -> Result<Self> {
        same("members", ("a shared operand", 1), ("this one", self.count.unwrap_or(1)))?;
        if self.origin.form == Form::Pointers {
            return Err(Error::Unsupported { what: "sharing a member of a table".into() });
        }
        isize::try_from(count).map_err(|_| Error::overflow(format!("a batch of {count}")))?;
        Ok(Self { origin: Origin::strided(self.origin.address, 0), count: Some(count), ..self })
    }
}

impl<T, S: Shape> Batch<&mut [T], S> {
    /// The same members, for one call.
    pub fn reborrow(&mut self) -> Batch<&mut [T], S> {
        self.borrowed_as()
    }

    /// The same members, to read.
    pub fn as_input(&self) -> Batch<&[T], S> {
        self.borrowed_as()
    }
}

impl<T, Borrow: Deref<Target = [T]>> Batch<Borrow, Line> {
    /// Each member of `memory` as a vector, which needs no check. A table with no members has room for anything.
    #[inline]
    pub(super) fn whole(memory: &Memory) -> Self {
        let (origin, length, count) = match memory.members {
            Members::Consecutive => {
                (Origin { stride: memory.room as i64, ..Origin::plain(memory.address) }, memory.room, 1)
            }
            Members::Table(entries) => {
                (Origin::pointers(memory.address), if entries == 0 { 0 } else { memory.room }, entries)
            }
        };
        Self {
            origin,
            shape: Line { length, increment: 1 },
            count: Some(count),
            home: memory.home,
            borrow: PhantomData,
        }
    }

    /// The number of elements in each vector.
    pub fn length(&self) -> usize {
        self.shape.length
    }

    /// Each vector from its last element to its first.
    #[must_use]
    pub fn reversed(self) -> Self {
        self.reshaped(Line { increment: -self.shape.increment, ..self.shape })
    }

    /// The operand for a raw call on `handle`.
    ///
    /// # Errors
    /// If the memory is another device's or handle's.
    #[inline]
    #[doc(hidden)]
    pub fn raw_on(&self, handle: &Handle, argument: &'static str) -> Result<RawVectors> {
        self.home.check(argument, handle.backend())?;
        Ok(RawVectors { origin: self.origin, increment: self.shape.increment as i64 })
    }
}

impl<T, Borrow: Deref<Target = [T]>> Batch<Borrow, Rectangle> {
    /// The number of rows in each matrix.
    pub fn rows(&self) -> usize {
        self.shape.rows
    }

    /// The number of columns in each matrix.
    pub fn columns(&self) -> usize {
        self.shape.columns
    }

    /// Whether columns or rows are contiguous.
    pub fn order(&self) -> Order {
        self.shape.order
    }

    /// The same memory with rows and columns exchanged.
    #[must_use]
    pub fn transposed(self) -> Self {
        let Rectangle { rows, columns, order, ld } = self.shape;
        self.reshaped(Rectangle { rows: columns, columns: rows, order: order.transposed(), ld })
    }

    /// The number of rows and of columns.
    ///
    /// # Errors
    /// [`Error::NotSquare`], naming `argument`, if they differ.
    #[doc(hidden)]
    pub fn square(&self, argument: &'static str) -> Result<usize> {
        let Rectangle { rows, columns, .. } = self.shape;
        if rows == columns { Ok(rows) } else { Err(Error::NotSquare { argument, rows, columns }) }
    }

    /// The operand for a raw call on `handle`.
    ///
    /// # Errors
    /// If the memory is another device's or handle's.
    #[inline]
    #[doc(hidden)]
    pub fn raw_on(&self, handle: &Handle, argument: &'static str) -> Result<RawMatrices> {
        self.home.check(argument, handle.backend())?;
        Ok(RawMatrices { origin: self.origin, ld: self.shape.ld() as i64, order: self.shape.order })
    }
}
