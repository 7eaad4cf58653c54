//! The nested stages of the solver call that this thread is running.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::lines::indent;
use super::{Description, Logging};
use crate::Result;
use crate::gpu::{Stream, Variant};

thread_local! {
    /// It is the thread's and not the handle's, because a kernel launch knows only its stream.
    static FRAME: RefCell<Option<Frame>> = const { RefCell::new(None) };
}

struct Frame {
    logging: Logging,
    /// The trace so far, which is written in one piece when the call returns.
    trace: String,
    open: Vec<Stage>,
}

struct Stage {
    name: String,
    /// The time in the stages that it has called, if it has called any.
    nested: Option<Duration>,
}

/// Runs the public call `function`, and writes the stages that it went through.
pub fn framed<R>(logging: &Logging, function: &str, call: impl FnOnce() -> R) -> R {
    /// Puts back the frame of the call, if any, during which a thread pool gave this thread another.
    struct Outer(Option<Frame>);
    impl Drop for Outer {
        fn drop(&mut self) {
            with_slot(|slot| *slot = self.0.take());
        }
    }

    let frame = Frame { logging: logging.clone(), trace: String::new(), open: Vec::new() };
    let _outer = Outer(with_slot(|slot| slot.replace(frame)).flatten());
    let result = call();
    if let Some(sink) = &logging.trace {
        let stages = with_frame(|frame| std::mem::take(&mut frame.trace)).unwrap_or_default();
        let rule = |event| format!("------- {event} {function} trace tree -------\n");
        sink.write_lines(&format!("{}{stages}{}", rule("ENTER"), rule("EXIT")));
    }
    result
}

/// Runs `work` as a stage of the current call. `wait` waits for the device.
pub fn around_stage(
    description: &Description,
    wait: impl Fn() -> Result<()>,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    around(description.stage_name(), &description.stage_fields(), wait, work)
}

/// Runs `launch`, as a stage if the current call logs its kernels.
#[inline]
pub fn around_launch(stream: &Stream, kernel: &Variant, launch: impl FnOnce() -> Result<()>) -> Result<()> {
    if with_frame(|frame| frame.logging.kernels) != Some(true) {
        return launch();
    }
    around(kernel.to_string(), "", || stream.synchronize(), launch)
}

fn around(name: String, fields: &str, wait: impl Fn() -> Result<()>, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let timed = with_frame(|frame| frame.enter(name, fields)) == Some(true);
    let settle = || if timed { wait() } else { Ok(()) };
    let settled = settle();
    let start = Instant::now();
    let result = settled.and_then(|()| work()).and_then(|()| settle());
    with_frame(|frame| frame.exit(start.elapsed()));
    result
}

impl Frame {
    /// Opens a stage, and says whether the profile needs its time: the first hidden level counts towards its caller's.
    fn enter(&mut self, name: String, fields: &str) -> bool {
        let depth = self.open.len();
        if depth < self.logging.levels {
            self.trace += &format!("{}{name}{fields}\n", indent(depth));
        }
        self.open.push(Stage { name, nested: None });
        self.logging.profile.is_some() && depth <= self.logging.levels
    }

    fn exit(&mut self, time: Duration) {
        let path: Vec<_> = self.open.iter().map(|stage| stage.name.clone()).collect();
        let nested = self.open.pop().and_then(|stage| stage.nested);
        if let Some(caller) = self.open.last_mut() {
            *caller.nested.get_or_insert_default() += time;
        }
        if let Some(profile) = &self.logging.profile
            && path.len() <= self.logging.levels
        {
            profile.add_stage(path, time, nested);
        }
    }
}

/// Does nothing on a thread that is ending, whose destructors may still make calls.
#[inline]
fn with_slot<R>(action: impl FnOnce(&mut Option<Frame>) -> R) -> Option<R> {
    FRAME.try_with(|slot| action(&mut slot.borrow_mut())).ok()
}

#[inline]
fn with_frame<R>(action: impl FnOnce(&mut Frame) -> R) -> Option<R> {
    with_slot(|slot| slot.as_mut().map(action)).flatten()
}
