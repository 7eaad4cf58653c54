//! A family of cases with one target.

use std::fmt;

use crate::measure::Case;

pub struct Band {
    /// A name that starts with `cpu-` runs on the CPU, any other on the best device.
    pub name: &'static str,
    /// A few words for `--help` and the table.
    pub about: &'static str,
    pub target: Target,
    pub cases: fn() -> Vec<Case>,
}

impl Band {
    pub fn is_for_cpu(&self) -> bool {
        self.name.starts_with("cpu-")
    }
}

/// What the geometric mean of a band's speeds should reach. No case should fall under half of it.
#[derive(Clone, Copy)]
pub enum Target {
    /// This many times the fastest peer's speed.
    Peer(f64),
    /// This fraction of the speed at which the bytes can be copied.
    Floor(f64),
}

impl Target {
    pub fn value(self) -> f64 {
        let (Self::Peer(value) | Self::Floor(value)) = self;
        value
    }

    /// Another figure of the same kind.
    pub fn with(self, value: f64) -> Self {
        match self {
            Self::Peer(_) => Self::Peer(value),
            Self::Floor(_) => Self::Floor(value),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Peer(times) => write!(out, "{}× peer", (times * 100.0).round() / 100.0),
            Self::Floor(fraction) => write!(out, "{:.0}% of floor", fraction * 100.0),
        }
    }
}
