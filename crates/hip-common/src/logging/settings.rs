//! Which layers are on and where they go, from code or from the environment.

use std::env;
use std::path::PathBuf;

use num_traits::Num;

use super::{Profile, Sink};

/// The bits of the layer masks.
pub(super) const TRACE: u32 = 1;
pub(super) const BENCH: u32 = 2;
pub(super) const PROFILE: u32 = 4;
/// rocSPARSE has this in place of a profile.
const DEBUG: u32 = 4;

/// The layers that a handle logs, each with its destination.
#[derive(Clone, Debug)]
#[must_use]
pub struct Logging {
    pub(super) trace: Option<Sink>,
    pub(super) bench: Option<Sink>,
    pub(super) profile: Option<Profile>,
    pub(super) refusals: Option<Sink>,
    pub(super) levels: usize,
    pub(super) kernels: bool,
}

impl Logging {
    /// No layer.
    pub const fn off() -> Self {
        Self { trace: None, bench: None, profile: None, refusals: None, levels: 1, kernels: false }
    }

    /// Writes each call with its arguments.
    pub fn trace(self, sink: Sink) -> Self {
        Self { trace: Some(sink), ..self }
    }

    /// Writes each call as a command that `roc-bench` runs.
    pub fn bench(self, sink: Sink) -> Self {
        Self { bench: Some(sink), ..self }
    }

    /// Counts the distinct BLAS calls, and times the solvers' stages, which makes them wait for the device.
    pub fn profile(self, profile: &Profile) -> Self {
        Self { profile: Some(profile.clone()), ..self }
    }

    /// Shows the solvers' stages this deep in the trace and the profile. The default, and the least, is 1.
    pub fn levels(self, levels: usize) -> Self {
        Self { levels: levels.max(1), ..self }
    }

    /// Shows each kernel launch of the solvers as a stage too.
    pub fn kernels(self) -> Self {
        Self { kernels: true, ..self }
    }

    pub(super) fn is_on(&self) -> bool {
        self.trace.is_some() || self.bench.is_some() || self.profile.is_some() || self.refusals.is_some()
    }

    pub(super) fn rocblas_from_environment() -> Self {
        let mask = rocblas_mask("ROCBLAS_LAYER");
        let sink = |bit, own| (mask & bit != 0).then(|| sink_or_stderr(&[own, "ROCBLAS_LOG_PATH"]));
        Self {
            trace: sink(TRACE, "ROCBLAS_LOG_TRACE_PATH"),
            bench: sink(BENCH, "ROCBLAS_LOG_BENCH_PATH"),
            profile: sink(PROFILE, "ROCBLAS_LOG_PROFILE_PATH").map(Profile::of_process),
            ..Self::off()
        }
    }

    pub(super) fn rocsparse_from_environment() -> Self {
        let mask = mask_or_zero("ROCSPARSE_LAYER", |text| text.parse().ok());
        let sink = |bit, own| (mask & bit != 0).then(|| sink_or_stderr(&[own]));
        Self {
            trace: sink(TRACE, "ROCSPARSE_LOG_TRACE_PATH"),
            bench: sink(BENCH, "ROCSPARSE_LOG_BENCH_PATH"),
            refusals: sink(DEBUG, "ROCSPARSE_LOG_DEBUG_PATH"),
            ..Self::off()
        }
    }
}

/// A variable's value, unless it is unset or blank.
pub(super) fn variable(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|text| !text.is_empty())
}

/// A number as C writes it: decimal, hexadecimal after `0x`, or octal after `0`.
pub(super) fn c_number<T: Num>(text: &str) -> Option<T> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => T::from_str_radix(digits, 16).ok(),
        None => T::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

/// A mask from one of rocBLAS's variables.
#[doc(hidden)]
pub fn rocblas_mask(name: &str) -> u32 {
    mask_or_zero(name, c_number)
}

/// A number of bytes from one of rocBLAS's variables, or else 0.
#[doc(hidden)]
pub fn rocblas_size(name: &str) -> usize {
    number_or_zero(name, "a number of bytes", c_number)
}

fn mask_or_zero(name: &str, parse: fn(&str) -> Option<u32>) -> u32 {
    number_or_zero(name, "a mask of bits", parse)
}

fn number_or_zero<T: Num>(name: &str, kind: &str, parse: fn(&str) -> Option<T>) -> T {
    let Some(text) = variable(name) else { return T::zero() };
    parse(&text).unwrap_or_else(|| {
        Sink::stderr().write_lines(&format!("{name} is ignored: {text:?} is not {kind}"));
        T::zero()
    })
}

/// The path in the first of these variables that has one.
pub(super) fn first_path(names: &[&str]) -> Option<PathBuf> {
    names.iter().filter_map(env::var_os).find(|path| !path.is_empty()).map(PathBuf::from)
}

fn sink_or_stderr(names: &[&str]) -> Sink {
    first_path(names).map_or(Ok(Sink::stderr()), Sink::file).unwrap_or_else(|error| {
        Sink::stderr().write_lines(&format!("{error}; its lines follow here"));
        Sink::stderr()
    })
}

#[cfg(test)]
mod tests {
    use super::c_number;

    #[test]
    fn masks_are_read_as_c_reads_them() {
        let masks = ["0", "7", "17", "017", "0x17", "0XfF", "4294967295"].map(c_number);
        assert_eq!(masks, [0, 7, 17, 15, 23, 255, u32::MAX].map(Some));
        assert_eq!(["-1", "08", "0x", "all", "4294967296"].map(c_number::<u32>), [None; 5]);
    }
}
