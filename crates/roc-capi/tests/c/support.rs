//! One installation for all the tests, and building and running programs against it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

pub const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];

/// Paths are from the prefix.
pub const INCLUDES: [&str; 4] = ["-Iinclude", "-Iinclude/rocblas", "-Iinclude/rocsolver", "-Iinclude/rocsparse"];
const LIBRARIES: [&str; 4] = ["-Llib", "-lrocblas", "-lrocsolver", "-lrocsparse"];

/// The prefix, which holds the tests' programs too. Each run replaces the last one's.
pub static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = built().with_file_name("c-tests");
    fs::remove_dir_all(&prefix).ok();
    succeed(&mut installer(&prefix));
    prefix
});

/// The checks in `checks/`, compiled but not yet linked to a kind of device.
pub static CHECKS: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut compiler = cxx();
    compiler.args(["-std=c++17", "-c"]).args(STRICT).arg(source("tests/c/checks/main.cpp"));
    build(&mut compiler, "checks.o")
});

static CHECKS_ON_CPU: LazyLock<PathBuf> =
    LazyLock::new(|| build(cxx().arg("-pthread").arg(&*CHECKS).arg(source("tests/c/checks/cpu.cpp")), "on-cpu"));

/// The folder in which cargo has put this test and the library.
pub fn built() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

pub fn source(path: &str) -> PathBuf {
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs the test")).join(path)
}

pub fn installer(prefix: &Path) -> Command {
    let mut command = Command::new(built().with_file_name("roc-install"));
    command.arg(prefix).arg("--from").arg(built());
    command
}

pub fn cc() -> Command {
    Command::new(env::var_os("CC").unwrap_or("cc".into()))
}

pub fn cxx() -> Command {
    Command::new(env::var_os("CXX").unwrap_or("c++".into()))
}

/// Whether a program is on the path. If not, this says that the test was skipped.
pub fn has_tool(name: &str) -> bool {
    let found = Command::new(name).arg("--version").output().is_ok();
    if !found {
        roc_tests::skip(&format!("it needs {name}"));
    }
    found
}

/// Runs a compiler against the installation, and gives the path of what it made.
pub fn build(compiler: &mut Command, name: &str) -> PathBuf {
    succeed(compiler.current_dir(&*PREFIX).args(INCLUDES).args(LIBRARIES).args(["-o", name]));
    PREFIX.join(name)
}

/// A program that finds the installed library, and no setting of the user's that would change what it prints.
pub fn program(path: impl AsRef<OsStr>, device: &str) -> Command {
    let mut command = Command::new(path);
    for (name, _) in env::vars_os() {
        if ["ROCBLAS_", "ROCSOLVER_", "ROCSPARSE_", "ROC_RS_LOG"]
            .iter()
            .any(|ours| name.to_string_lossy().starts_with(ours))
        {
            command.env_remove(name);
        }
    }
    let others = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = [PREFIX.join("lib")].into_iter().chain(env::split_paths(&others));
    command.env("LD_LIBRARY_PATH", env::join_paths(folders).unwrap()).env("ROC_RS_DEVICE", device);
    command
}

pub fn checks_on_cpu() -> Command {
    program(&*CHECKS_ON_CPU, "cpu")
}

/// What a command that must succeed has printed, to its standard output and its standard error.
#[track_caller]
pub fn succeed(command: &mut Command) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(status.success(), "{command:?} ended with {status}\n{stdout}{stderr}");
    (stdout, stderr)
}

/// The complaint of a command that must fail.
#[track_caller]
pub fn fail(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    assert_eq!(status.code(), Some(1), "{command:?}: {stderr}");
    stderr
}
