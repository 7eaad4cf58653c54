//! Small allocations that a handle lends out again and again.

use std::cell::RefCell;

use super::allocation::Allocation;
use crate::gpu::Release;
use crate::raw::Address;
use crate::{Backend, Result};

/// Nothing is freed before the pool is, since a captured graph may still write to it.
#[derive(Debug, Default)]
pub struct Pool {
    idle: RefCell<Vec<Allocation>>,
}

/// Memory that goes back to its pool when dropped. The stream's order keeps one user apart from the next.
#[derive(Debug)]
pub struct Lease<'pool> {
    pool: &'pool Pool,
    allocation: Option<Allocation>,
}

impl Pool {
    const SMALLEST_BYTES: usize = 256;

    pub fn lease(&self, backend: &Backend, bytes: usize) -> Result<Lease<'_>> {
        let mut idle = self.idle.borrow_mut();
        let best_fit = (0..idle.len()).filter(|&at| idle[at].bytes >= bytes).min_by_key(|&at| idle[at].bytes);
        let allocation = match best_fit {
            _ if bytes == 0 => None,
            Some(at) => Some(idle.swap_remove(at)),
            None => {
                // Powers of two bound what a run of growing requests leaves behind.
                let rounded = bytes.checked_next_power_of_two().unwrap_or(bytes).max(Self::SMALLEST_BYTES);
                Some(Allocation::new(backend, rounded, Release::WhenDeviceIsIdle)?)
            }
        };
        Ok(Lease { pool: self, allocation })
    }
}

impl Lease<'_> {
    pub fn address(&self) -> Address {
        self.allocation.as_ref().map_or(Address::NULL, |allocation| allocation.address)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.pool.idle.borrow_mut().extend(self.allocation.take());
    }
}
