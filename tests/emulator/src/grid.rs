//! Runs the blocks of a launch in as unkind an order as a card may.

use std::cell::Cell;
use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::card::MULTIPROCESSORS;
use crate::fiber::{self, Fiber, STACK_BYTES};
use crate::module::Call;
use crate::pages::{POISON, Pages};
use crate::trap;
use crate::wave::{State, Wave};

const RESIDENT_BLOCKS: usize = 2 * MULTIPROCESSORS;

/// This many pauses with no block ending are taken for a deadlock. They last a second or two.
const MOST_PAUSES: u64 = 50_000_000;

/// A block gives way to the next at one barrier in this many.
const BARRIERS_PER_TURN: u32 = 8;

pub const MOST_THREADS: u32 = 1024;
const MOST_SHARED_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Grid {
    pub blocks: u32,
    pub threads: u32,
    pub dynamic_bytes: usize,
}

/// The memory of a resident block, kept for later ones because fresh pages are slow.
struct Slot {
    stacks: Pages,
    dynamic_shared: Pages,
}

static FREE_SLOTS: Mutex<Vec<Slot>> = Mutex::new(Vec::new());

thread_local! {
    /// Seeds the order of a launch, so that each test sees the same orders every time.
    static LAUNCHES: Cell<u64> = const { Cell::new(0) };
}

struct Block {
    index: u32,
    waves: Vec<Wave>,
    slot: Slot,
    dynamic_bytes: *mut u8,
    /// Its `__shared__` variables, while another block has the module's.
    static_shared: Vec<u8>,
}

/// Runs a launch to its end, or says what went wrong in it.
///
/// # Safety
/// The caller holds the module's lock, and `call` has the kernel's parameters.
pub unsafe fn run(call: Call, grid: Grid) -> Result<(), String> {
    let launch = LAUNCHES.replace(LAUNCHES.get() + 1);
    let mut random = fastrand::Rng::with_seed(launch);
    let mut waiting: Vec<u32> = (0..grid.blocks).collect();
    random.shuffle(&mut waiting);

    // SAFETY: the caller holds the lock.
    unsafe {
        ((*call.running).block_size, (*call.running).grid_size) = (grid.threads, grid.blocks);
        (*call.running).suspend = fiber::suspend;
    }
    let mut resident = VecDeque::new();
    let mut pauses = 0;
    loop {
        let newcomer = if resident.len() < RESIDENT_BLOCKS { waiting.pop() } else { None };
        let newcomer = newcomer.map(|index| Block::new(call, grid, index, (launch + u64::from(index)) % 2 == 1));
        let Some(mut block) = newcomer.or_else(|| resident.pop_front()) else { return Ok(()) };
        let ended = trap::catching(call.running, || block.take_turn(call, &mut random, &mut pauses));
        if ended.map_err(|cause| format!("in block {}, {cause}", block.index))? {
            FREE_SLOTS.lock().push(block.into_slot());
            pauses = 0;
        } else if pauses > MOST_PAUSES {
            return Err(format!("deadlock: block {} polls for ever, with {} yet to start", block.index, waiting.len()));
        } else {
            resident.push_back(block);
        }
    }
}

impl Block {
    fn new(call: Call, grid: Grid, index: u32, backwards: bool) -> Self {
        let slot = FREE_SLOTS.lock().pop().unwrap_or_else(|| Slot {
            stacks: Pages::new(MOST_THREADS as usize * STACK_BYTES).expect("room for stacks"),
            dynamic_shared: Pages::new(MOST_SHARED_BYTES).expect("room for shared memory"),
        });
        let in_order = |count: u32| (0..count).map(move |step| if backwards { count - 1 - step } else { step });
        let waves = in_order(grid.threads.div_ceil(call.wave)).map(|wave| {
            let first = wave * call.wave;
            let threads = in_order(call.wave.min(grid.threads - first)).map(|lane| {
                let thread = first + lane;
                // SAFETY: the slot has a stack for each thread, and the block ends before the launch does.
                (thread, unsafe { Fiber::new(slot.stacks.start().add(thread as usize * STACK_BYTES), call) })
            });
            Wave::new(threads, call.wave)
        });
        let waves = waves.collect();
        let dynamic_bytes = slot.dynamic_shared.poisoned_tail(grid.dynamic_bytes);
        Self { index, waves, slot, dynamic_bytes, static_shared: vec![POISON; call.static_shared.len()] }
    }

    fn into_slot(self) -> Slot {
        drop(self.waves);
        self.slot
    }

    /// Runs for a while, and says whether the block has ended.
    fn take_turn(&mut self, call: Call, random: &mut fastrand::Rng, pauses: &mut u64) -> Result<bool, String> {
        // SAFETY: the launch holds the module's lock, and no fiber is running.
        unsafe {
            ((*call.running).block, (*call.running).dynamic_bytes) = (self.index, self.dynamic_bytes);
            (*call.static_shared).copy_from_slice(&self.static_shared);
        }
        loop {
            let mut together = State::Ended;
            for wave in &mut self.waves {
                together = together.join(wave.advance(call.running, pauses)?)?;
            }
            match together {
                State::Ended => return Ok(true),
                State::Ready => break,
                State::At(_) => {
                    let votes = self.waves.iter().map(|wave| u64::from(wave.ballot().count_ones())).sum();
                    self.waves.iter_mut().for_each(|wave| wave.release(votes));
                    if random.u32(..BARRIERS_PER_TURN) == 0 {
                        break;
                    }
                }
            }
        }
        // SAFETY: as above.
        self.static_shared.copy_from_slice(unsafe { &*call.static_shared });
        Ok(false)
    }
}
