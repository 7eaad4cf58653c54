//! The example, and the checks in `checks/` on each kind of device.

use std::os::unix::fs::symlink;
use std::process::Command;
use std::{fs, thread};

use roc_tests::{Device, Vendor, emulator, skip};

use crate::support::{CHECKS, PREFIX, STRICT, build, cc, checks_on_cpu, cxx, has_tool, program, source, succeed};

/// The endings of the checks' names: a precision, or none.
const GROUPS: [&str; 6] = ["/any", "/h", "/s", "/d", "/c", "/z"];

const ANSWERS: &str = "\
system 0: x = 1, 2, 3
system 1: pivot 3 is not positive
system 2: x = 0.5, 1, 1.5
";

#[test]
fn the_example_solves_its_systems() {
    let example = build(cc().arg("-std=c99").args(STRICT).arg(source("examples/solve.c")), "solve");
    assert_eq!(succeed(&mut program(example, "cpu")), (ANSWERS.into(), String::new()));
}

#[test]
fn on_the_cpu() {
    let (_, stderr) = succeed(checks_on_cpu().args(GROUPS));
    assert_eq!(stderr, "", "nothing is printed unless it is asked for");
}

/// In one precision, since each kernel costs a compilation.
#[test]
fn on_an_emulated_amd_card() {
    if emulator::is_wanted() {
        let rocm = PREFIX.join("emulated-rocm");
        fs::create_dir_all(&rocm).unwrap();
        let [runtime, _] = ["libamdhip64.so.6", "libhiprtc.so.6"].map(|name| {
            symlink(emulator::library(), rocm.join(name)).unwrap();
            rocm.join(name)
        });
        let device = source("tests/c/checks/emulated.cpp");
        let checks = build(cxx().arg("-pthread").arg(&*CHECKS).arg(device).arg(runtime), "on-emulator");
        let folders = std::env::join_paths([rocm, PREFIX.join("lib")]).unwrap();
        succeed(program(checks, "hip").env("LD_LIBRARY_PATH", folders).env("ROC_RS_LOG", "warn").args(["/any", "/d"]));
    }
}

#[test]
fn from_cuda_programs() {
    if Device::of(Vendor::Nvidia).is_err() {
        return skip("it needs an NVIDIA card");
    }
    if !has_tool("nvcc") {
        return;
    }
    let nvcc = || {
        let mut nvcc = Command::new("nvcc");
        nvcc.args(["-std=c++17", "-arch=native"]);
        nvcc
    };
    // No device is named: the library must find the program's own.
    thread::scope(|scope| {
        scope.spawn(|| {
            let example = build(nvcc().args(["-x", "cu"]).arg(source("examples/solve.c")), "solve-cuda");
            assert_eq!(succeed(&mut program(example, "")).0, ANSWERS);
        });
        let checks =
            build(nvcc().args(["main.cpp", "cuda.cu"].map(|name| source("tests/c/checks").join(name))), "on-cuda");
        for group in GROUPS {
            let mut command = program(&checks, "");
            scope.spawn(move || print!("{}", succeed(command.env("ROC_RS_LOG", "warn").arg(group)).0));
        }
    });
}
