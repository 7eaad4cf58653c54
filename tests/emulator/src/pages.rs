//! Memory with pages on both sides that fault when touched.

use std::ops::Range;
use std::ptr;

/// Fills fresh memory: a NaN in every precision, and -1 as an integer.
pub const POISON: u8 = 0xff;

/// Cards align allocations more strictly. This is all that a load needs, and it leaves less room for unseen overruns.
const ALIGNMENT: usize = 16;

/// A multiple of every host's page size.
const PAGE_BYTES: usize = 64 << 10;
const GUARD_BYTES: usize = 16 * PAGE_BYTES;

pub struct Pages {
    mapping: Range<usize>,
}

impl Pages {
    /// At least this many bytes, which cost nothing until touched.
    pub fn new(bytes: usize) -> Option<Self> {
        let bytes = bytes.next_multiple_of(PAGE_BYTES);
        let mapped = bytes + 2 * GUARD_BYTES;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: this makes a new mapping.
        let first = unsafe { libc::mmap(ptr::null_mut(), mapped, libc::PROT_NONE, flags, -1, 0) };
        if first == libc::MAP_FAILED {
            return None;
        }
        let pages = Self { mapping: first as usize..first as usize + mapped };
        // SAFETY: the range is inside the new mapping.
        (unsafe { libc::mprotect(pages.start().cast(), bytes, libc::PROT_READ | libc::PROT_WRITE) } == 0)
            .then_some(pages)
    }

    pub fn start(&self) -> *mut u8 {
        (self.mapping.start + GUARD_BYTES) as *mut u8
    }

    pub fn end(&self) -> *mut u8 {
        (self.mapping.end - GUARD_BYTES) as *mut u8
    }

    /// Whether the address is in these pages or their guards.
    pub fn surrounds(&self, address: usize) -> bool {
        self.mapping.contains(&address)
    }

    /// Poisons this many bytes as near to the end as alignment allows, and returns their address.
    pub fn poisoned_tail(&self, bytes: usize) -> *mut u8 {
        let bytes = bytes.next_multiple_of(ALIGNMENT);
        let tail = self.end().wrapping_sub(bytes);
        assert!(tail >= self.start());
        // SAFETY: just checked to be inside.
        unsafe { tail.write_bytes(POISON, bytes) };
        tail
    }

    pub fn set_accessible(&self, accessible: bool) {
        let access = if accessible { libc::PROT_READ | libc::PROT_WRITE } else { libc::PROT_NONE };
        // SAFETY: the range is inside our own mapping.
        unsafe { libc::mprotect(self.start().cast(), self.end() as usize - self.start() as usize, access) };
    }

    /// Gives the memory back but keeps its addresses, so that any later use faults.
    pub fn retire(&self) {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED;
        // SAFETY: this replaces our own mapping.
        unsafe { libc::mmap(self.mapping.start as *mut _, self.mapping.len(), libc::PROT_NONE, flags, -1, 0) };
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours.
        unsafe { libc::munmap(self.mapping.start as *mut _, self.mapping.len()) };
    }
}
