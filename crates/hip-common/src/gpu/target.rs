//! What a kernel is compiled and planned for.

use crate::Vendor;

/// A GPU's architecture and limits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// Whose compiler and driver it takes.
    pub vendor: Vendor,
    /// As that compiler names it: `sm_90`, `gfx942:sramecc+:xnack-`.
    pub architecture: String,
    /// The lanes in a wave: 32 or 64.
    pub wave: usize,
    /// The most shared memory that one block can have.
    pub shared_bytes: usize,
    /// Multiprocessors, or compute units.
    pub multiprocessors: usize,
    /// Whether f64 matrix instructions exist and are as fast as f32 arithmetic.
    pub f64_matrix: bool,
}

impl Target {
    /// A typical card of an architecture, to compile for without having one.
    pub fn typical(architecture: &str) -> Self {
        let vendor = if architecture.starts_with("gfx") { Vendor::Amd } else { Vendor::Nvidia };
        let shared_kibibytes = match architecture {
            "sm_80" => 163,
            "sm_90" | "sm_100" => 227,
            _ if vendor == Vendor::Nvidia => 99,
            _ => 64,
        };
        Self {
            vendor,
            architecture: architecture.into(),
            wave: if architecture.starts_with("gfx9") { 64 } else { 32 },
            shared_bytes: shared_kibibytes << 10,
            multiprocessors: 108,
            f64_matrix: matches!(architecture, "sm_80" | "sm_90" | "sm_100"),
        }
    }

    /// The most blocks in one launch. HIP counts a grid's threads in 32 bits.
    pub(super) fn most_blocks(&self, threads: u32) -> u64 {
        match self.vendor {
            Vendor::Amd => (u32::MAX / threads.max(1)).min(i32::MAX as u32).into(),
            Vendor::Nvidia => i32::MAX as u64,
        }
    }

    pub(super) fn compiler_options(&self) -> Vec<String> {
        let Self { architecture, wave, f64_matrix, .. } = self;
        let own: [String; 3] = match self.vendor {
            Vendor::Amd => [format!("--offload-arch={architecture}"), "-DROC_AMD=1".into(), "-O3".into()],
            Vendor::Nvidia => [format!("-arch={architecture}"), "-DROC_NVIDIA=1".into(), "-default-device".into()],
        };
        let shared =
            ["-std=c++17".into(), format!("-DROC_WAVE={wave}"), format!("-DROC_F64_MATRIX={}", u8::from(*f64_matrix))];
        own.into_iter().chain(shared).collect()
    }
}
