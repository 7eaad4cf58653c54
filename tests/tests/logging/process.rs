//! What belongs to a whole process: the environment, the standard error stream, the exit and the solvers' session.

use std::process::Command;
use std::{env, fs};

use hip_common::logging::{Library, Width, log_without_handle};
use hip_common::raw::{Address, Origin, RawMatrices};
use roc_tests::*;
use rocblas_rs::raw::Rotmg;
use rocblas_rs::{axpy, scal};
use rocsolver_rs::raw::{Cholesky, Routine};
use rocsolver_rs::{log_session as session, potrf};
use tempfile::TempDir;

const ROLE: &str = "ROC_TEST_CHILD";

/// Runs [`child`] in a new folder, and gives its standard error stream.
#[track_caller]
fn run(role: &str, variables: &[(&str, &str)]) -> (String, TempDir) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
    command.args(["--exact", "process::child", "--ignored", "--nocapture"]).current_dir(folder.path());
    let output = command.env(ROLE, role).envs(variables.iter().copied()).output().unwrap();
    let errors = redacted(&String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "the child failed with {}: {errors}", output.status);
    (errors, folder)
}

fn read(folder: &TempDir, name: &str) -> String {
    redacted(&fs::read_to_string(folder.path().join(name)).unwrap())
}

fn factor(handle: &Handle) -> Result<()> {
    potrf(handle, Lower, [4.0_f32].matrices_mut(1, 1)?)?.check()
}

#[test]
#[ignore = "other tests run it"]
fn child() -> Result<()> {
    let role = env::var(ROLE).expect("another test starts this one");
    match role.as_str() {
        "two handles" | "quick exit" => (0..2).try_for_each(|_| {
            let handle = Handle::on(Device::CPU)?;
            handle.trace_function(Library::Sparse, "create_handle", &[]);
            factor(&handle)?;
            scal(&handle, 2.0, [1.0_f32].vector_mut())
        })?,
        "numerics" => numerics(&Handle::on(Device::CPU)?)?,
        "numerics everywhere" => on_every_device(numerics),
        "session" => go_through_session()?,
        "refused session" => {
            eprintln!("{}", session::begin().unwrap_err());
            assert_refused(session::end(), &["no session is open"]);
            factor(&Handle::on(Device::CPU)?)?;
        }
        _ => panic!("{ROLE} is {role}"),
    }
    if role == "quick exit" {
        unsafe extern "C" {
            safe fn quick_exit(status: i32) -> !;
        }
        quick_exit(0);
    }
    Ok(())
}

const TRACE: &str = "rocblas_sscal,1,2,0x…,1,atomics_allowed\n";
const BENCH: &str = "./rocblas-bench -f scal -r f32_r -n 1 --alpha 2 --incx 1\n";
const PROFILE: &str =
    "- { rocblas_function: \"rocblas_sscal\", atomics_mode: atomics_allowed, N: 1, incx: 1, call_count: 2 }\n";

#[test]
fn each_layer_goes_where_the_environment_says() {
    let (errors, _) = run("two handles", &[("ROCBLAS_LAYER", "0x7"), ("ROCSOLVER_LAYER", "7")]);
    assert_eq!(errors, [TRACE, BENCH, TRACE, BENCH, PROFILE].concat());

    let paths =
        [("ROCBLAS_LOG_BENCH_PATH", "bench"), ("ROCBLAS_LOG_PATH", "rest"), ("ROCSPARSE_LOG_TRACE_PATH", "sparse")];
    let (errors, folder) =
        run("two handles", &[&paths[..], &[("ROCBLAS_LAYER", "07"), ("ROCSPARSE_LAYER", "1")]].concat());
    assert_eq!([errors, read(&folder, "bench")], ["".into(), BENCH.repeat(2)]);
    assert_eq!(read(&folder, "rest"), [TRACE, TRACE, PROFILE].concat());
    assert_eq!(read(&folder, "sparse"), "\nrocsparse_create_handle".repeat(2));

    let (errors, folder) = run("two handles", &paths);
    assert_eq!((errors.as_str(), fs::read_dir(folder.path()).unwrap().count()), ("", 0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_quick_exit_writes_the_profile_too() {
    assert_eq!(run("quick exit", &[("ROCBLAS_LAYER", "4")]).0, PROFILE);
}

#[test]
fn a_bad_setting_is_reported_and_stops_nothing() {
    let (errors, _) = run("two handles", &[("ROCBLAS_LAYER", "2"), ("ROCBLAS_LOG_PATH", "absent/log")]);
    assert!(
        errors.starts_with("logging: absent/log cannot be written") && errors.matches(BENCH).count() == 2,
        "{errors}"
    );
    let (errors, _) = run("two handles", &[("ROCBLAS_LAYER", "trace")]);
    assert!(errors.starts_with("ROCBLAS_LAYER is ignored: \"trace\"") && !errors.contains(TRACE), "{errors}");
}

fn numerics(handle: &Handle) -> Result<()> {
    let z = Complex32::new;
    let x = handle.upload(&[z(0.0, 1.0), z(1.0, 0.0), z(1e-40, 1.0)].repeat(50))?;
    let mut y = handle.upload(&[z(0.0, -1.0), z(2.0, 2.0), z(2.0, 2.0)].repeat(50))?;
    axpy(handle, Complex32::ONE, x.vector(), y.vector_mut()).unwrap_or_else(|_| eprintln!("refused"));

    let mut numbers = [f64::INFINITY, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    let first = Origin::plain(Address::of(numbers.as_mut_ptr()));
    let [d1, d2, x1, y1, param] = [0, 1, 2, 3, 4].map(|offset| Origin { offset, ..first });
    let call = Rotmg { precision: Precision::F64, d1, d2, x1, y1, param, on_host: true, count: 1 };
    // SAFETY: the array has room for all five.
    unsafe { handle.run(&call) }.unwrap_or_else(|_| eprintln!("refused"));
    Ok(())
}

#[test]
fn check_numerics_prints_what_its_mode_says() {
    let of_mode = |mode| format!("=== {mode} ===\n{}", run("numerics", &[("ROCBLAS_CHECK_NUMERICS", mode)]).0);
    insta::assert_snapshot!(["0", "1", "2", "4", "6", "8", "0xa", "12"].map(of_mode).concat());

    let on = |role| run(role, &[("ROCBLAS_CHECK_NUMERICS", "1")]).0;
    let (once, everywhere) = (on("numerics"), on("numerics everywhere"));
    assert!(!everywhere.is_empty() && everywhere.replace(&once, "").is_empty(), "{everywhere}");
}

fn go_through_session() -> Result<()> {
    let handle = Handle::on(Device::CPU)?;
    let closed = [session::end, session::restore_defaults, session::write_profile, session::flush_profile];
    for result in
        closed.map(|function| function()).into_iter().chain([session::set_layer_mode(1), session::set_max_levels(0)])
    {
        assert_refused(result, &["no session is open"]);
    }
    factor(&handle)?;
    fs::write("rest", "an earlier run\n").unwrap();
    session::begin()?;
    assert_refused(session::begin(), &["already open"]);
    assert_refused(session::set_max_levels(0), &["max_levels cannot be 0"]);
    factor(&handle)?;
    let absent = RawMatrices::column_major(Origin::pointers(Address::NULL), 2);
    log_without_handle(&Cholesky::new(Routine::Potri, Precision::C64, Upper.into(), -1, absent, 3), Width::Narrow);

    session::set_layer_mode(session::PROFILE)?;
    factor(&handle)?;
    session::write_profile()?;
    factor(&handle)?;
    session::flush_profile()?;
    session::write_profile()?;
    factor(&handle)?;
    session::restore_defaults()?;
    factor(&handle)?;
    session::write_profile()?;
    session::set_layer_mode(session::PROFILE)?;
    session::end()?;
    factor(&handle)?;
    fs::copy("rest", "first").unwrap();

    // This session is left open, and so writes no profile.
    session::begin()?;
    session::set_layer_mode(session::PROFILE)?;
    factor(&handle)
}

#[test]
fn a_session_logs_between_its_begin_and_its_end() {
    let variables = [("ROCSOLVER_LAYER", "3"), ("ROCSOLVER_LOG_PATH", "rest"), ("ROCSOLVER_LOG_BENCH_PATH", "bench")];
    let (errors, folder) = run("session", &variables);
    let (solver, blas) = (Library::Solver.version(), Library::Blas.version());
    let heading = format!("ROCSOLVER LOG FILE\nrocSOLVER Version: {solver}\nrocBLAS Version: {blas}\n");
    assert_eq!([errors, read(&folder, "rest"), read(&folder, "bench")], ["".into(), heading.clone(), heading.clone()]);

    let (_, folder) = run("session", &variables[..2]);
    insta::assert_snapshot!("session", read(&folder, "first").strip_prefix(&heading).unwrap());
}

#[test]
fn a_session_that_cannot_begin_leaves_nothing() {
    for (variable, value, cause) in [
        ("ROCSOLVER_LEVELS", "0", "ROCSOLVER_LEVELS is \"0\", but must be a number from 1"),
        ("ROCSOLVER_LAYER", "4294967296", "ROCSOLVER_LAYER is \"4294967296\""),
        ("ROCSOLVER_LOG_TRACE_PATH", "absent/log", "absent/log cannot be written"),
    ] {
        let (errors, _) = run("refused session", &[("ROCSOLVER_LAYER", "7"), (variable, value)]);
        assert!(errors.contains(cause) && errors.lines().count() == 1, "{errors}");
    }
}
