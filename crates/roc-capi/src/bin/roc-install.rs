//! Lays out the C ABI under a prefix, where programs written for AMD's libraries look for them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use hip_common::logging::Library;

const LIBRARY: &str = "libroc_capi.so";
const BENCH: &str = "roc-bench";

/// The first line of every text file that is installed has this, which tells it from AMD's of the same name.
const MARK: &str = "roc-capi: ";

macro_rules! headers {
    ($($path:literal)*) => { [$(($path, include_str!(concat!("../../include/", $path)))),*] };
}

const HEADERS: [(&str, &str); 7] = headers![
    "roc-capi/stream.h"
    "rocblas/rocblas.h" "rocblas/rocblas-declarations.h"
    "rocsolver/rocsolver.h" "rocsolver/rocsolver-declarations.h"
    "rocsparse/rocsparse.h" "rocsparse/rocsparse-declarations.h"
];

/// Installs the library under AMD's three names, with headers, pkg-config and CMake files, and the bench programs.
///
/// If any of those names is taken by a file that this program did not write, such as one of ROCm's, nothing is written.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  cargo build --release --workspace && target/release/roc-install ~/roc")]
struct Arguments {
    /// The folder that gets bin, include and lib
    prefix: PathBuf,
    /// The folder that has libroc_capi.so, and roc-bench if it is wanted [default: that of this program]
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
}

enum Content {
    /// A copy of one of our programs, under a name that nothing else has.
    Binary(PathBuf),
    Text(String),
    /// To a file in the same folder.
    Link(&'static str),
}

fn main() -> ExitCode {
    install(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn install(Arguments { prefix, from }: Arguments) -> Result<()> {
    let built = match from {
        Some(folder) => folder,
        None => std::env::current_exe()?.with_file_name(""),
    };
    if !built.join(LIBRARY).is_file() {
        bail!("{} has no {LIBRARY}; run `cargo build --release --workspace` first", built.display());
    }
    let files: Vec<_> = layout(&built).into_iter().map(|(path, content)| (prefix.join(path), content)).collect();
    for (path, content) in &files {
        if !content.may_replace(path).with_context(|| format!("{} cannot be read", path.display()))? {
            bail!("{} is not ours, and may be ROCm's; nothing was installed. Choose another prefix", path.display());
        }
    }
    for (path, content) in &files {
        content.write(path).with_context(|| format!("{} cannot be written", path.display()))?;
    }
    let lib = prefix.canonicalize()?.join("lib");
    println!("Installed {} files. To build and run with them, add", files.len());
    println!("  to PKG_CONFIG_PATH: {}\n  to LD_LIBRARY_PATH: {}", lib.join("pkgconfig").display(), lib.display());
    Ok(())
}

/// Each file by its path under the prefix. A link comes after its target.
fn layout(built: &Path) -> Vec<(String, Content)> {
    let mut files = vec![(format!("lib/{LIBRARY}"), Content::Binary(built.join(LIBRARY)))];
    files.extend(HEADERS.map(|(path, text)| (format!("include/{path}"), Content::Text(text.into()))));
    for library in Library::ALL {
        let name = library.prefix();
        files.extend(sonames(library).iter().map(|end| (format!("lib/lib{name}.so{end}"), Content::Link(LIBRARY))));
        let texts = [
            (format!("pkgconfig/{name}.pc"), include_str!("../../templates/library.pc")),
            (format!("cmake/{name}/{name}-config.cmake"), include_str!("../../templates/config.cmake")),
            (format!("cmake/{name}/{name}-config-version.cmake"), include_str!("../../templates/config-version.cmake")),
        ];
        files.extend(texts.map(|(path, template)| (format!("lib/{path}"), Content::Text(filled(template, library)))));
    }
    if built.join(BENCH).is_file() {
        files.push((format!("bin/{BENCH}"), Content::Binary(built.join(BENCH))));
        files.extend(Library::ALL.map(|library| (format!("bin/{}-bench", library.prefix()), Content::Link(BENCH))));
    }
    files
}

/// The endings under which the linker, and programs already linked to one of AMD's releases, ask for a library.
fn sonames(library: Library) -> &'static [&'static str] {
    match library {
        Library::Blas => &["", ".0", ".4", ".5"],
        Library::Solver => &["", ".0"],
        Library::Sparse => &["", ".0", ".1"],
    }
}

fn filled(template: &str, library: Library) -> String {
    let version: Vec<_> = library.version().split('.').take(3).collect();
    template.replace("@NAME@", library.prefix()).replace("@VERSION@", &version.join("."))
}

impl Content {
    /// Whether nothing is at `path`, or only what an earlier installation put there.
    fn may_replace(&self, path: &Path) -> io::Result<bool> {
        let found = match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
            found => found?,
        };
        Ok(match self {
            Self::Binary(_) => found.is_file(),
            Self::Link(target) => found.is_symlink() && path.read_link()? == Path::new(target),
            Self::Text(_) => found.is_file() && has_mark(path)?,
        })
    }

    /// Replaces the file in one step, so that a program that is running keeps the old one.
    fn write(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().expect("every file is in a folder of the prefix");
        fs::create_dir_all(folder)?;
        let readable = |draft: &Path, mode| fs::set_permissions(draft, PermissionsExt::from_mode(mode));
        let drafts = tempfile::tempdir_in(folder)?;
        let draft = drafts.path().join("draft");
        match self {
            Self::Binary(source) => fs::copy(source, &draft).and_then(|_| readable(&draft, 0o755)),
            Self::Text(text) => fs::write(&draft, text).and_then(|()| readable(&draft, 0o644)),
            Self::Link(target) => symlink(target, &draft),
        }?;
        fs::rename(draft, path)
    }
}

fn has_mark(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take("/* ".len() as u64 + MARK.len() as u64).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).contains(MARK))
}
