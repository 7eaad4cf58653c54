//! `roc-install`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{PREFIX, built, cc, fail, has_tool, program, source, succeed};

/// An installer whose programs are small stand-ins, and a place for its prefix.
struct Trial {
    folder: TempDir,
    prefix: PathBuf,
}

impl Trial {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for program in ["libroc_capi.so", "roc-bench"] {
            fs::write(folder.path().join(program), program).unwrap();
        }
        Self { prefix: folder.path().join("a prefix"), folder }
    }

    fn installer(&self) -> Command {
        let mut command = Command::new(built().with_file_name("roc-install"));
        command.arg(&self.prefix).arg("--from").arg(self.folder.path());
        command
    }
}

fn files_under(folder: &Path) -> usize {
    let count = |entry: fs::DirEntry| if entry.file_type().unwrap().is_dir() { files_under(&entry.path()) } else { 1 };
    fs::read_dir(folder).unwrap().flatten().map(count).sum()
}

#[test]
fn every_name_leads_to_the_one_file_and_a_second_run_updates_it() {
    let trial = Trial::new();
    succeed(&mut trial.installer());
    let installed = files_under(&trial.prefix);
    fs::write(trial.folder.path().join("libroc_capi.so"), "newer").unwrap();
    succeed(&mut trial.installer());

    assert_eq!(files_under(&trial.prefix), installed);
    let read = |path: String| fs::read_to_string(trial.prefix.join(path)).unwrap();
    for (name, soname) in [("rocblas", 4), ("rocsolver", 0), ("rocsparse", 1)] {
        assert_eq!([read(format!("lib/lib{name}.so")), read(format!("lib/lib{name}.so.{soname}"))], ["newer"; 2]);
        assert_eq!(read(format!("bin/{name}-bench")), "roc-bench");
    }
}

#[test]
fn nothing_is_written_where_rocm_has_a_file() {
    type Maker = fn(&Path) -> std::io::Result<()>;
    let (file, link): (Maker, Maker) =
        (|path| fs::write(path, "/* AMD's */"), |path| symlink("librocblas.so.4.4", path));
    for (path, make) in [
        ("include/rocsparse/rocsparse.h", file),
        ("include/rocblas/rocblas.h", link),
        ("lib/librocsolver.so.0", file),
        ("lib/librocblas.so.4", link),
        ("lib/cmake/rocblas/rocblas-config.cmake", file),
        ("bin/rocblas-bench", file),
    ] {
        let trial = Trial::new();
        let taken = trial.prefix.join(path);
        fs::create_dir_all(taken.parent().unwrap()).and_then(|()| make(&taken)).unwrap();

        let complaint = fail(&mut trial.installer());
        assert!(complaint.contains(path) && complaint.contains("nothing was installed"), "{complaint}");
        assert_eq!(files_under(&trial.prefix), 1);
    }
}

#[test]
fn a_missing_library_or_an_unusable_prefix_is_named() {
    let trial = Trial::new();
    fs::write(&trial.prefix, "a file").unwrap();
    assert!(fail(&mut trial.installer()).contains("a prefix/lib"));
    fs::remove_file(trial.folder.path().join("libroc_capi.so")).unwrap();
    assert!(fail(&mut trial.installer()).contains("has no libroc_capi.so; run `cargo build"));
}

#[test]
fn pkg_config_builds_the_example() {
    if has_tool("pkg-config") {
        let mut pkg_config = Command::new("pkg-config");
        // A relative path keeps any spaces out of the flags.
        pkg_config.current_dir(&*PREFIX).env("PKG_CONFIG_PATH", "lib/pkgconfig");
        let (flags, _) = succeed(pkg_config.args(["--cflags", "--libs", "rocblas >= 4.4", "rocsolver", "rocsparse"]));
        let example = PREFIX.join("solve-pkg-config");
        succeed(
            cc().current_dir(&*PREFIX)
                .arg(source("examples/solve.c"))
                .args(flags.split_whitespace())
                .arg("-o")
                .arg(&example),
        );
        succeed(&mut program(example, "cpu"));
    }
}

#[test]
fn cmake_builds_the_example() {
    if has_tool("cmake") {
        let folder = PREFIX.join("cmake-build");
        let mut cmake = Command::new("cmake");
        succeed(cmake.env("CMAKE_PREFIX_PATH", &*PREFIX).arg("-S").arg(source("examples")).arg("-B").arg(&folder));
        succeed(Command::new("cmake").arg("--build").arg(&folder));
        succeed(&mut program(folder.join("solve"), "cpu"));
    }
}
