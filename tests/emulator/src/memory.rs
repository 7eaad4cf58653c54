//! Device memory. An allocation ends at a guard page; the poison just outside it shows any other stray write.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use parking_lot::Mutex;

use crate::pages::{POISON, Pages};
use crate::status::{Failure, Outcome};

/// No allocation is larger. It keeps a test that asks for too much from taking the host's memory.
pub const CAPACITY: usize = 2 << 30;

const MARGIN_BYTES: usize = 256;

/// The number of freed allocations whose addresses are kept from reuse.
const QUARANTINE: usize = 256;

struct Allocation {
    pages: Pages,
    range: Range<usize>,
}

struct Heap {
    live: BTreeMap<usize, Allocation>,
    freed: VecDeque<Allocation>,
}

static HEAP: Mutex<Heap> = Mutex::new(Heap { live: BTreeMap::new(), freed: VecDeque::new() });

pub fn allocate(bytes: usize) -> Outcome<usize> {
    let pages = (bytes <= CAPACITY).then(|| Pages::new(bytes + 2 * MARGIN_BYTES)).flatten();
    let pages = pages.ok_or(Failure::OUT_OF_MEMORY)?;
    let start = pages.poisoned_tail(bytes + MARGIN_BYTES) as usize + MARGIN_BYTES;
    HEAP.lock().live.insert(start, Allocation { pages, range: start..start + bytes });
    Ok(start)
}

pub fn free(address: usize) -> Outcome {
    let mut heap = HEAP.lock();
    let allocation = heap.live.remove(&address);
    let allocation = allocation.ok_or_else(|| Failure::INVALID_VALUE.because("not a live allocation"))?;
    allocation.pages.retire();
    heap.freed.push_front(allocation);
    heap.freed.truncate(QUARANTINE);
    Ok(())
}

/// Checks that a copy or fill stays inside one allocation, and that nothing has written just outside that.
pub fn checked(address: usize, bytes: usize) -> Outcome<*mut u8> {
    let heap = HEAP.lock();
    let owner = heap.live.range(..=address).next_back().map(|(_, allocation)| allocation);
    match owner.filter(|owner| address.saturating_add(bytes) <= owner.range.end) {
        _ if bytes == 0 => Ok(address as *mut u8),
        Some(owner) => owner.check_margins().map(|()| address as *mut u8),
        None => Err(Failure::INVALID_VALUE.because(format!("{bytes} bytes at {address:#x} are not in one allocation"))),
    }
}

pub fn set_accessible(accessible: bool) {
    HEAP.lock().live.values().for_each(|allocation| allocation.pages.set_accessible(accessible));
}

/// Where a stray address lies, for a message.
pub fn describe(address: usize) -> String {
    let heap = HEAP.lock();
    let live = heap.live.values().map(|allocation| ("an", allocation));
    let mut all = live.chain(heap.freed.iter().map(|allocation| ("a freed", allocation)));
    match all.find(|(_, allocation)| allocation.pages.surrounds(address)) {
        Some((kind, Allocation { range, .. })) => {
            format!("byte {} of {kind} allocation of {} bytes", address as isize - range.start as isize, range.len())
        }
        None => format!("address {address:#x}, which is wild or past the block's dynamic shared memory"),
    }
}

impl Allocation {
    fn check_margins(&self) -> Outcome {
        let Range { start, end } = self.range;
        let mut margins = (start - MARGIN_BYTES..start).chain(end..self.pages.end() as usize);
        // SAFETY: the margins are inside the pages.
        let Some(stray) = margins.find(|&address| unsafe { *(address as *const u8) } != POISON) else { return Ok(()) };
        let offset = stray as isize - start as isize;
        let cause = format!("a kernel wrote byte {offset} of an allocation of {} bytes", self.range.len());
        Err(Failure::LAUNCH_FAILED.because(cause))
    }
}
