//! hipRTC and NVRTC, played by the host's C++ compiler.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io, slice};

const PRELUDE: &str = include_str!("prelude.h");
const EPILOGUE: &str = include_str!("epilogue.h");

const FLAGS: &[&str] = &[
    "-std=c++17",
    // Tests spend far longer compiling kernels than running them.
    "-O0",
    "-w",
    "-pipe",
    "-shared",
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-fno-asynchronous-unwind-tables",
    "-fsanitize=alignment,bounds",
    "-fsanitize-undefined-trap-on-error",
    "-nostdlib",
    "-Wl,--no-undefined",
];
const LIBRARIES: &[&str] = &["-lm", "-lc", "-lgcc"];

pub struct Program {
    source: String,
    /// The name and text of each.
    headers: Vec<(String, String)>,
    pub log: String,
    pub image: Vec<u8>,
}

/// A shared library behind a tag and its length, since drivers are not told the length of an image.
pub struct Image;

impl Image {
    const TAG: [u8; 8] = *b"emulated";

    fn write(library: &[u8]) -> Vec<u8> {
        [&Self::TAG, &library.len().to_ne_bytes(), library].concat()
    }

    /// # Safety
    /// `image` has eight bytes at least, and is whole if it starts with the tag.
    pub unsafe fn read<'a>(image: *const u8) -> Option<&'a [u8]> {
        // SAFETY: as the caller promised.
        unsafe {
            let length = image.add(Self::TAG.len()).cast::<usize>();
            (*image.cast::<[u8; 8]>() == Self::TAG)
                .then(|| slice::from_raw_parts(length.add(1).cast(), length.read_unaligned()))
        }
    }
}

/// The minor version. It changes with anything that changes the code, so that cached kernels are never stale.
pub fn fingerprint() -> i32 {
    let mut hasher = DefaultHasher::new();
    (PRELUDE, EPILOGUE, FLAGS, host_compiler()).hash(&mut hasher);
    (hasher.finish() >> 33) as i32
}

fn host_compiler() -> OsString {
    env::var_os("CXX").unwrap_or_else(|| "c++".into())
}

impl Program {
    pub fn new(source: String, headers: Vec<(String, String)>) -> Self {
        Self { source, headers, log: String::new(), image: Vec::new() }
    }

    /// Whether it compiles. If not, the log says why.
    pub fn compile(&mut self, options: &[String]) -> bool {
        match tempfile::tempdir().and_then(|folder| self.build(folder.path(), options)) {
            Ok(library) => self.image = Image::write(&library),
            Err(error) => self.log = format!("{}: {error}", host_compiler().display()),
        }
        self.log.is_empty()
    }

    fn build(&self, folder: &Path, options: &[String]) -> io::Result<Vec<u8>> {
        let main = format!("#include \"prelude.h\"\n{}\n#include \"epilogue.h\"\n", self.source);
        let own = [("prelude.h", PRELUDE), ("epilogue.h", EPILOGUE), ("kernel.cpp", &main)];
        for (name, text) in self.headers.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain(own) {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
        }
        let output = Command::new(host_compiler())
            .current_dir(folder)
            .args(FLAGS)
            .args(options.iter().filter(|option| option.starts_with("-D")))
            .args(["-I.", "kernel.cpp", "-o", "kernel.so"])
            .args(LIBRARIES)
            .output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
        }
        fs::read(folder.join("kernel.so"))
    }
}
