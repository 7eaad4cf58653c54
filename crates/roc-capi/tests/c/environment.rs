//! What the environment turns on: the three libraries' logs, check_numerics, the workspace's size and diagnostics.

use std::fs;

use insta::assert_snapshot;
use regex_lite::Regex;

use crate::support::{checks_on_cpu, fail, succeed};

/// What the calls of this name in `checks/observed.h` print, without the addresses and times that change.
fn observed(name: &str, settings: &[(&str, &str)]) -> String {
    let (_, printed) = succeed(checks_on_cpu().arg(format!("observed/{name}")).envs(settings.iter().copied()));
    let printed = Regex::new("0x[0-9a-f]+").unwrap().replace_all(&printed, "0x_");
    Regex::new(r"\d+\.\d{3} ms").unwrap().replace_all(&printed, "_ ms").into()
}

#[test]
fn rocblas_trace() {
    assert_snapshot!(observed("blas", &[("ROCBLAS_LAYER", "1")]));
}

#[test]
fn rocblas_bench_lines_and_then_the_profile_at_exit() {
    assert_snapshot!(observed("blas", &[("ROCBLAS_LAYER", "0x6")]));
}

#[test]
fn rocsolver_session() {
    assert_snapshot!(observed("solver", &[("ROCSOLVER_LAYER", "3")]));
}

#[test]
fn rocsparse_trace() {
    assert_snapshot!(observed("sparse", &[("ROCSPARSE_LAYER", "1")]));
}

#[test]
fn check_numerics() {
    assert_snapshot!(observed("numerics", &[("ROCBLAS_CHECK_NUMERICS", "6")]));
}

#[test]
fn the_causes_of_errors() {
    let settings = [("ROC_RS_LOG", "error"), ("ROCBLAS_CHECK_NUMERICS", "4")];
    assert_snapshot!(["blas", "solver", "sparse", "numerics"].map(|name| observed(name, &settings)).concat());
}

#[test]
fn lines_from_many_threads_and_handles_stay_whole_in_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    fs::write(&path, "left from an earlier run\n").unwrap();
    assert_eq!(observed("threads", &[("ROCBLAS_LAYER", "2"), ("ROCBLAS_LOG_PATH", path.to_str().unwrap())]), "");
    let line = "./rocblas-bench -f axpy -r f64_r -n 1 --alpha 1 --incx 1 --incy 1\n";
    assert_eq!(fs::read_to_string(path).unwrap(), line.repeat(8 * 50));
}

#[test]
fn the_size_of_the_workspace() {
    let with = |size| observed("fixed workspace", &[("ROCBLAS_DEVICE_MEMORY_SIZE", size)]);
    assert_eq!(["1000", "0x400", "0"].map(with), ["1024 bytes, fixed\n", "1024 bytes, fixed\n", "0 bytes, growing\n"]);
    assert_eq!(
        with("1M"),
        "ROCBLAS_DEVICE_MEMORY_SIZE is ignored: \"1M\" is not a number of bytes\n0 bytes, growing\n"
    );
}

#[test]
fn a_device_that_cannot_be_used_fails_the_handle_and_says_why() {
    let printed = fail(checks_on_cpu().arg("observed/blas").env("ROC_RS_DEVICE", "abacus").env("ROC_RS_LOG", "error"));
    assert!(printed.contains("rocblas_create_handle: `abacus` names no device"), "{printed}");
    assert!(printed.contains("rocblas_create_handle(&handle) is 6"), "{printed}");
}
