//! The unchecked tridiagonal solve.

use hip_common::call::{Call, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::raw::{Address, Form, Origin, RawVectors, at_least};
use hip_common::{Backend, Handle, Precision, Result};

use super::problem::Problem;
use super::{Elimination, cpu, gpu};

const ROUTINE: &str = "gtsv_interleaved_batch";

/// What the kernels need of a `temp_buffer`. Its size has room for one that starts anywhere, so is never zero.
const BUFFER_ALIGNMENT: usize = 16;

/// Which function a [`Gtsv`] came through, with the argument that only it has.
#[derive(Clone, Copy, Debug)]
pub enum GtsvCaller {
    /// [`gtsv`](crate::gtsv()), which takes any layout and order, and uses the handle's workspace.
    Rust {
        /// An `i32` for each system, in device memory.
        info: Address,
    },
    /// `rocsparse_?gtsv_interleaved_batch`, which reports no failures.
    Solve {
        /// Device memory of the size that [`GtsvCaller::BufferSize`] gave.
        temp_buffer: Address,
    },
    /// `rocsparse_?gtsv_interleaved_batch_buffer_size`, which solves nothing.
    BufferSize {
        /// A `size_t` in host memory.
        buffer_size: Address,
    },
}

/// A batched tridiagonal solve, or the query for its buffer.
#[derive(Clone, Copy, Debug)]
pub struct Gtsv {
    /// One of the four of [`Field`](hip_common::Field).
    pub precision: Precision,
    /// The number of an [`Elimination`], or 0 for the default.
    pub alg: i32,
    /// The rows of each system.
    pub m: i64,
    /// Below the diagonal.
    pub dl: RawVectors,
    /// The diagonal.
    pub d: RawVectors,
    /// Above the diagonal.
    pub du: RawVectors,
    /// The right sides, and then the solutions.
    pub x: RawVectors,
    /// The number of systems.
    pub count: i64,
    /// Who is calling.
    pub caller: GtsvCaller,
}

impl Gtsv {
    /// The call that C's arguments make; `arrays` are `dl`, `d`, `du` and `x`.
    pub fn interleaved(
        precision: Precision,
        alg: i32,
        m: i64,
        arrays: [Address; 4],
        batch_count: i64,
        batch_stride: i64,
        caller: GtsvCaller,
    ) -> Self {
        let [dl, d, du, x] =
            arrays.map(|first| RawVectors { origin: Origin::strided(first, 1), increment: batch_stride });
        Self { precision, alg, m, dl, d, du, x, count: batch_count, caller }
    }

    fn operands(&self) -> [(&'static str, RawVectors); 4] {
        [("dl", self.dl), ("d", self.d), ("du", self.du), ("x", self.x)]
    }

    fn check_sizes(&self) -> Result<Problem> {
        let elimination = Elimination::try_from(self.alg)?;
        let info = match self.caller {
            GtsvCaller::Rust { info } => Some(info),
            _ => None,
        };
        at_least("m", self.m, if info.is_some() { 0 } else { 2 })?;
        at_least("batch_count", self.count, 0)?;
        if info.is_none() {
            at_least("batch_stride", self.x.increment, self.count)?;
        }
        Ok(Problem {
            precision: self.precision,
            elimination,
            m: self.m as usize,
            count: self.count as usize,
            operands: self.operands().map(|(_, vectors)| Problem::from_row_zero(vectors, self.m)),
            info: info.unwrap_or(Address::NULL),
        })
    }
}

fn workspace(handle: &Handle, problem: &Problem) -> Result<usize> {
    match handle.backend() {
        Backend::Gpu(stream) if !problem.is_empty() => gpu::workspace(problem, stream.target()),
        _ => Ok(0),
    }
}

impl Call for Gtsv {
    fn describe(&self) -> Option<Description> {
        let (routine, bench_name, last) = match self.caller {
            GtsvCaller::BufferSize { buffer_size } => ("gtsv_interleaved_batch_buffer_size", None, buffer_size),
            GtsvCaller::Solve { temp_buffer } => (ROUTINE, Some(ROUTINE), temp_buffer),
            GtsvCaller::Rust { .. } => (ROUTINE, Some(ROUTINE), Address::NULL),
        };
        let start = Description::new(Library::Sparse, routine, self.precision)
            .benched_as(bench_name)
            .option("--gtsv_interleaved_alg", "alg", i64::from(self.alg))
            .size("m", self.m);
        let interleaved = (self.operands().iter())
            .fold(start, |description, (_, vectors)| description.traced(vectors.origin.address))
            .size("batch_count", self.count)
            .size("batch_stride", self.x.increment)
            .traced(last);
        // Flags of our own give each operand that does not lie as C's do.
        Some(self.operands().iter().fold(interleaved, |description, &(name, RawVectors { origin, increment })| {
            let description =
                description.when(increment != self.x.increment, |it| it.flag(&format!("--inc_{name}"), increment));
            match origin.form {
                Form::Pointers => description.flag(&format!("--table_{name}"), 1),
                _ if origin.stride == 1 || self.count <= 1 => description,
                _ => description.flag(&format!("--stride_{name}"), origin.stride),
            }
        }))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        let problem = self.check_sizes()?;
        if matches!(self.caller, GtsvCaller::Rust { .. }) { workspace(handle, &problem) } else { Ok(0) }
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        if !self.check_sizes()?.is_empty() {
            self.operands().iter().try_for_each(|(name, vectors)| vectors.origin.address.require(name))?;
        }
        match self.caller {
            GtsvCaller::BufferSize { buffer_size } => buffer_size.require("buffer_size")?,
            _ if self.count == 0 => return Ok(Work::Nothing),
            GtsvCaller::Solve { temp_buffer } => temp_buffer.require("temp_buffer")?,
            GtsvCaller::Rust { info } => info.require("info")?,
        }
        Ok(Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        let problem = self.check_sizes()?;
        let scratch = match self.caller {
            GtsvCaller::BufferSize { buffer_size } => {
                let bytes = if problem.is_empty() { 0 } else { workspace(handle, &problem)? + BUFFER_ALIGNMENT };
                // SAFETY: the caller vouches for the place.
                unsafe { buffer_size.pointer::<usize>().write(bytes) };
                return Ok(());
            }
            GtsvCaller::Solve { temp_buffer } => {
                let start = Address(temp_buffer.0.next_multiple_of(BUFFER_ALIGNMENT));
                Scratch::supplied(start, workspace(handle, &problem)?)
            }
            GtsvCaller::Rust { .. } => scratch,
        };
        // SAFETY: the caller vouches for the operands, and for an integer a system where there is an `info`.
        unsafe {
            match handle.backend() {
                backend if problem.is_empty() => {
                    return backend.fill(problem.info, 0, problem.count * size_of::<i32>());
                }
                Backend::Cpu => cpu::run(&problem),
                Backend::Gpu(stream) => gpu::run(stream, &problem, scratch)?,
            }
        }
        Ok(())
    }
}
