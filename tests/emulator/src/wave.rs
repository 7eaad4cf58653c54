//! The lanes of a wave, run one after another from each meeting to the next.

use crate::fiber::{Fiber, Meeting, Offer, Reason, Running};
use crate::trap;

const MOST_LANES: usize = 64;

/// What a shuffle gets from a lane that has ended or never was.
const NOTHING: Offer = [u64::MAX; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Not waiting for any other thread of the block, though it may be polling memory.
    Ready,
    At(Meeting),
    Ended,
}

struct Lane {
    fiber: Fiber,
    thread: u32,
    state: State,
}

pub struct Wave {
    /// In the order in which they run.
    lanes: Vec<Lane>,
    width: u32,
    offers: [Offer; MOST_LANES],
    results: [Offer; MOST_LANES],
}

impl Wave {
    pub fn new(threads: impl Iterator<Item = (u32, Fiber)>, width: u32) -> Self {
        let lanes = threads.map(|(thread, fiber)| Lane { fiber, thread, state: State::Ready }).collect();
        Self { lanes, width, offers: [NOTHING; MOST_LANES], results: [NOTHING; MOST_LANES] }
    }

    /// Runs as far ahead of the other waves as it can: to a pause, a barrier or the end.
    pub fn advance(&mut self, running: *mut Running, pauses: &mut u64) -> Result<State, String> {
        loop {
            let state = self.step(running, pauses)?;
            match state {
                State::At(Meeting { reason: Reason::Barrier, .. }) | State::Ready | State::Ended => return Ok(state),
                State::At(Meeting { reason: Reason::Vote, .. }) => self.release(self.ballot()),
                State::At(_) => {
                    self.results = self.offers;
                    self.wake();
                }
            }
        }
    }

    /// The lanes that voted yes at this meeting, as bits.
    pub fn ballot(&self) -> u64 {
        self.offers.iter().enumerate().map(|(lane, [vote, _])| u64::from(*vote == 1) << lane).sum()
    }

    /// Ends a meeting that has one outcome for all.
    pub fn release(&mut self, outcome: u64) {
        self.results[0][0] = outcome;
        self.wake();
    }

    fn wake(&mut self) {
        for lane in self.lanes.iter_mut().filter(|lane| lane.state != State::Ended) {
            lane.state = State::Ready;
        }
    }

    /// Resumes each ready lane once.
    fn step(&mut self, running: *mut Running, pauses: &mut u64) -> Result<State, String> {
        let mut together = State::Ended;
        let mut paused = false;
        for lane in &mut self.lanes {
            if lane.state == State::Ready {
                // SAFETY: the launch holds the module's lock.
                unsafe { (*running).thread = lane.thread };
                let (state, offer) = match lane.fiber.resume(self.results.as_ptr()) {
                    None => (State::Ended, NOTHING),
                    Some((Meeting { reason: Reason::Pause, .. }, _)) => {
                        *pauses += 1;
                        paused = true;
                        continue;
                    }
                    Some((Meeting { reason: Reason::Trap, .. }, fault)) => {
                        return Err(format!("thread {} {}", lane.thread, trap::explain(fault)));
                    }
                    Some((meeting, offer)) => (State::At(meeting), offer),
                };
                lane.state = state;
                self.offers[(lane.thread & (self.width - 1)) as usize] = offer;
            }
            together = together.join(lane.state)?;
        }
        Ok(if paused { State::Ready } else { together })
    }
}

impl State {
    /// The state of two groups of threads that must meet. As on a card, nobody waits for threads that have ended.
    #[inline(always)]
    pub fn join(self, other: Self) -> Result<Self, String> {
        match (self, other) {
            (Self::At(one), Self::At(other)) if one != other => Err(mismatch(one, other)),
            (Self::Ready, _) | (_, Self::Ended) => Ok(self),
            _ => Ok(other),
        }
    }
}

#[cold]
fn mismatch(one: Meeting, other: Meeting) -> String {
    format!(
        "some threads wait at a {:?} on line {}, others at a {:?} on line {}",
        one.reason, one.line, other.reason, other.line
    )
}
