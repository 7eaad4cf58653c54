//! Compiles a sample of every kernel with the vendors' own compilers, which need no GPU.
//!
//! `.ci/run` installs them. Run with `--ignored --nocapture` to see which kernels spill registers.

use std::collections::BTreeSet;

use hip_common::gpu::{Compiler, Target, Variant};
use roc_tests::*;

/// Each library's kernels: enough instances to reach every line that differs between cards.
const LIBRARIES: &[fn(&Target) -> Vec<Variant>] = &[
    // One line for each library.
    rocblas_rs::sample_kernels,
    rocsolver_rs::sample_kernels,
    rocsparse_rs::sample_kernels,
];

fn compile_all(architecture: &str) {
    let target = Target::typical(architecture);
    let compiler = Compiler::find(target.vendor).unwrap_or_else(|error| panic!("{error}"));
    let options: &[&str] = match target.vendor {
        // A loop that the optimiser declines to unroll is no fault of the source.
        Vendor::Amd => &["-Rpass-analysis=kernel-resource-usage", "-Wno-pass-failed"],
        Vendor::Nvidia => &["--ptxas-options=-v"],
    };
    let mut warnings = BTreeSet::new();
    for variant in LIBRARIES.iter().flat_map(|kernels| kernels(&target)) {
        let compiled = compiler.compile(&variant, &target, options).unwrap_or_else(|error| panic!("{error}"));
        assert!(compiled.code.starts_with(b"\x7fELF"), "{variant} is not machine code");
        let warned = compiled.log.lines().filter(|line| line.contains("warning:") || line.contains("warning #"));
        // hipRTC names a temporary folder, which differs each time.
        warnings.extend(warned.map(|line| line.rsplit("/include/").next().unwrap_or(line).to_owned()));
        let spilled = spilled(&compiled.log, target.vendor);
        if spilled > 0 {
            println!("{variant} spills {spilled} bytes on {architecture}");
        }
    }
    assert!(warnings.is_empty(), "on {architecture}: {warnings:#?}");
}

/// The bytes of registers that a thread keeps in memory, from the compiler's remarks.
fn spilled(log: &str, vendor: Vendor) -> usize {
    let (figure, unit) = match vendor {
        Vendor::Amd => (log.split_once("VGPRs Spill:").and_then(|(_, after)| after.split_whitespace().next()), 4),
        Vendor::Nvidia => (log.split_once(" bytes spill stores").and_then(|(before, _)| before.rsplit(' ').next()), 1),
    };
    unit * figure.and_then(|figure| figure.parse::<usize>().ok()).unwrap_or_else(|| panic!("no spill figure in {log}"))
}

macro_rules! architectures {
    ($($architecture:ident)*) => {$(
        #[test]
        #[ignore = "needs the vendor's run-time compiler"]
        fn $architecture() {
            compile_all(stringify!($architecture));
        }
    )*};
}

architectures!(sm_80 sm_90 gfx90a gfx942 gfx1100);

#[test]
#[ignore = "needs both vendors' run-time compilers"]
fn an_unknown_architecture_is_an_error_and_not_a_crash() -> Result<()> {
    for (unknown, known) in [("gfx9999", "gfx942"), ("sm_999", "sm_90")] {
        let target = Target::typical(unknown);
        let variant = &LIBRARIES[0](&target)[0];
        assert_refused(Compiler::find(target.vendor)?.compile(variant, &target, &[]), &[unknown, known]);
    }
    Ok(())
}
