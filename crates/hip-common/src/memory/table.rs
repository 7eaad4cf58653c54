//! Arrays of pointers, for batches whose members are scattered.

use std::marker::PhantomData;

use crate::raw::Address;
use crate::{Buffer, Handle, Region, Result, Span, SpanMut};

/// An array of pointers in device memory. It borrows what they point to, as `Borrow` does.
#[derive(Debug)]
pub struct Table<Borrow> {
    pub(crate) pointers: Buffer<Address>,
    /// The length of the shortest member.
    pub(crate) room: usize,
    borrow: PhantomData<Borrow>,
}

impl Handle {
    /// A table of buffers or spans to read. One may appear several times.
    pub fn table<'a, T>(&self, members: impl IntoIterator<Item: Into<Span<'a, T>>>) -> Result<Table<&'a [T]>> {
        Table::new(self, members.into_iter().map(Into::into))
    }

    /// A table of buffers or spans to write.
    pub fn table_mut<'a, T>(
        &self,
        members: impl IntoIterator<Item: Into<SpanMut<'a, T>>>,
    ) -> Result<Table<&'a mut [T]>> {
        Table::new(self, members.into_iter().map(Into::into))
    }
}

impl<Borrow> Table<Borrow> {
    fn new(handle: &Handle, members: impl Iterator<Item = Region<Borrow>>) -> Result<Self> {
        let (mut pointers, mut room) = (Vec::new(), usize::MAX);
        for member in members {
            member.home.check("a member of the table", handle.backend())?;
            pointers.push(member.address);
            room = room.min(member.length);
        }
        Ok(Self { pointers: handle.upload(&pointers)?, room, borrow: PhantomData })
    }

    /// Where the array is, for other libraries.
    pub fn address(&self) -> Address {
        self.pointers.address()
    }
}
