//! Compiled kernels on disk. The cache is disposable: whatever goes wrong with it costs only a compilation.
//!
//! An entry is named by the digest of all that went into it, and holds the digest of its code and then the code.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use sha2::{Digest, Sha256};

use super::{Card, Variant};
use crate::Result;

/// Thousands of kernels. Each new release of a compiler or of these libraries leaves its predecessor's behind.
const MOST_BYTES: u64 = 512 << 20;

/// The code of `variant` for `card`, from the cache or else from the compiler.
pub fn code(card: &Card, variant: &Variant) -> Result<Vec<u8>> {
    let (folder, name) = (folder(), entry_name(card, variant));
    if let Some(code) = folder.as_ref().and_then(|folder| read(&folder.join(&name))) {
        return Ok(code);
    }
    let start = Instant::now();
    let code = card.tools.compiler.compile(variant, &card.target, &[])?.code;
    log::info!("compiled {variant} for {} in {:.2?}", card.target.architecture, start.elapsed());
    if let Some(folder) = folder
        && let Err(error) = write(&folder, &name, &code)
    {
        log::warn!("could not cache a kernel in {}: {error}", folder.display());
    }
    Ok(code)
}

fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("ROC_RS_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("roc-rs")))
}

fn entry_name(card: &Card, variant: &Variant) -> String {
    // hipRTC's own version says little, but it comes with the runtime.
    let versions = (card.tools.compiler.version, card.tools.driver_version);
    let mut digest = Sha256::new_with_prefix(format!("{versions:?}{:?}", card.target.compiler_options()));
    digest.update(variant.main_file());
    for source in variant.headers() {
        digest.update(format!("\0{}\0{}", source.name, source.text));
    }
    digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let entry = fs::read(path).ok()?;
    let (digest, code) = entry.split_at_checked(Sha256::output_size())?;
    (Sha256::digest(code)[..] == *digest).then(|| code.to_vec())
}

/// The entry appears whole or not at all, and only its owner can read it.
fn write(folder: &Path, name: &str, code: &[u8]) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)?;

    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(code))?;
    file.write_all(code)?;
    file.persist(folder.join(name))?;
    trim(folder)
}

/// Removes the entries that were read longest ago, until the rest fit. Other files are left alone.
fn trim(folder: &Path) -> io::Result<()> {
    let is_digest = |name: &str| name.len() == 2 * Sha256::output_size() && name.bytes().all(|c| c.is_ascii_hexdigit());
    let mut entries: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(is_digest))
        .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
        .collect();
    entries.sort_by_key(|(metadata, _)| Reverse(metadata.accessed().ok()));
    let mut bytes = 0;
    for (metadata, path) in entries {
        bytes += metadata.len();
        if bytes > MOST_BYTES {
            // Another process may have got there first.
            fs::remove_file(path).ok();
        }
    }
    Ok(())
}
