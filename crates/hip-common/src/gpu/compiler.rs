//! Turning a variant into a cubin or a code object.

use std::ffi::{CString, c_char, c_int};
use std::path::PathBuf;
use std::ptr;

use super::{Target, Variant, architectures};
use crate::driver::compiler::Functions;
use crate::driver::hip::{HIPRTC_SUCCESS, hiprtcProgram, hiprtcResult};
use crate::driver::search::{self, Library};
use crate::{Error, Result, Vendor, driver};

/// hipRTC or NVRTC. It needs no GPU.
pub struct Compiler {
    functions: Functions,
    pub(super) version: (c_int, c_int),
    architectures: Option<Vec<String>>,
}

/// What a compilation gives.
#[derive(Debug)]
pub struct Compiled {
    /// What the driver loads.
    pub code: Vec<u8>,
    /// Warnings and remarks.
    pub log: String,
}

impl Compiler {
    /// The newest one that is installed in the usual places.
    pub fn find(vendor: Vendor) -> Result<Self> {
        // SAFETY: libraries of these names are the vendor's.
        unsafe { Self::open(vendor, &search::compiler_paths(vendor, u32::MAX)) }
    }

    /// The first of `paths` that opens.
    ///
    /// # Safety
    /// Files that exist must be the vendor's run-time compiler: their code will run.
    pub unsafe fn open(vendor: Vendor, paths: &[PathBuf]) -> Result<Self> {
        let missing = |cause: String| {
            let remedy = match vendor {
                Vendor::Amd => "install hipRTC (the hip-runtime-amd package), or set ROCM_PATH to it",
                Vendor::Nvidia => "install NVRTC (the cuda-nvrtc package), or set CUDA_HOME to it",
            };
            Error::unavailable(vendor, format!("no run-time compiler ({cause}); {remedy}"))
        };
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the caller vouches for the library, which is never unloaded; the outputs are integers.
        unsafe {
            let library = Library::open(paths).map_err(missing)?;
            let functions = Functions::load(vendor, &|name| library.function(name)).map_err(missing)?;
            if (functions.version.function)(&mut major, &mut minor) != HIPRTC_SUCCESS {
                return Err(missing(format!("{} failed", functions.version.name)));
            }
            // NVRTC opens this by its bare name, which works in an unlisted folder only if it is loaded already.
            if let (Vendor::Nvidia, Some(folder)) = (vendor, library.folder()) {
                Library::open(&[folder.join(format!("libnvrtc-builtins.so.{major}.{minor}"))]).ok();
            }
            Ok(Self { functions, version: (major, minor), architectures: architectures::known_to(vendor, &library) })
        }
    }

    /// Refuses an architecture that this compiler does not know.
    pub(super) fn accept(&self, target: &Target) -> Result<()> {
        // What follows a colon names features.
        let architecture = target.architecture.split(':').next().unwrap_or_default();
        match &self.architectures {
            Some(known) if !known.iter().any(|name| name == architecture) => {
                let known = known.join(", ");
                let cause = format!("the run-time compiler knows only {known}; install a release that knows this one");
                Err(Error::unavailable(format!("the architecture {architecture}"), cause))
            }
            _ => Ok(()),
        }
    }

    /// Compiles `variant` for `target`, with any `extra` options after the usual ones.
    pub fn compile(&self, variant: &Variant, target: &Target, extra: &[&str]) -> Result<Compiled> {
        let failed = |log: String| Error::Compile {
            kernel: variant.to_string(),
            architecture: target.architecture.clone(),
            log,
        };
        self.accept(target)?;
        let program = Program::new(self, variant).map_err(failed)?;
        let usual = target.compiler_options();
        let mut options = Strings::new(usual.iter().map(String::as_str).chain(extra.iter().copied()));
        let Functions { compile, log_size, log, code_size, code, .. } = &self.functions;
        // SAFETY: the program is alive, and the options are as many as said.
        let status = unsafe { (compile.function)(program.raw, options.count(), options.array()) };
        let log = program.output(log_size.function, log.function).unwrap_or_default();
        let log = String::from_utf8_lossy(&log).trim_end_matches('\0').trim().to_owned();
        self.check(status).map_err(|name| failed(format!("{name}\n{log}")))?;
        Ok(Compiled { code: program.output(code_size.function, code.function).map_err(failed)?, log })
    }

    fn check(&self, status: hiprtcResult) -> Result<(), String> {
        if status == HIPRTC_SUCCESS {
            return Ok(());
        }
        // SAFETY: the name is a static string.
        Err(unsafe { driver::text((self.functions.error_name.function)(status)) })
    }
}

struct Program<'a> {
    compiler: &'a Compiler,
    raw: hiprtcProgram,
}

impl<'a> Program<'a> {
    fn new(compiler: &'a Compiler, variant: &Variant) -> Result<Self, String> {
        let main = c_string(&variant.main_file());
        let mut texts = Strings::new(variant.headers().map(|source| source.text));
        let mut names = Strings::new(variant.headers().map(|source| source.name));
        let (create, mut raw) = (compiler.functions.create.function, ptr::null_mut());
        // SAFETY: the compiler copies the strings, which are as many as said.
        compiler.check(unsafe {
            create(&mut raw, main.as_ptr(), c"entry.hip".as_ptr(), texts.count(), texts.array(), names.array())
        })?;
        Ok(Self { compiler, raw })
    }

    fn output(
        &self,
        size: unsafe extern "C" fn(hiprtcProgram, *mut usize) -> hiprtcResult,
        contents: unsafe extern "C" fn(hiprtcProgram, *mut c_char) -> hiprtcResult,
    ) -> Result<Vec<u8>, String> {
        let mut length = 0;
        // SAFETY: the program is alive, and the output is an integer.
        self.compiler.check(unsafe { size(self.raw, &mut length) })?;
        let mut bytes: Vec<u8> = vec![0; length];
        if length > 0 {
            // SAFETY: there is as much room as the compiler asked for.
            self.compiler.check(unsafe { contents(self.raw, bytes.as_mut_ptr().cast()) })?;
        }
        Ok(bytes)
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: the program is alive, and is not used again.
        unsafe { (self.compiler.functions.destroy.function)(&mut self.raw) };
    }
}

/// An array of C strings.
struct Strings {
    pointers: Vec<*const c_char>,
    _texts: Vec<CString>,
}

impl Strings {
    fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts: Vec<CString> = texts.map(c_string).collect();
        Self { pointers: texts.iter().map(|text| text.as_ptr()).collect(), _texts: texts }
    }

    fn count(&self) -> c_int {
        self.pointers.len() as c_int
    }

    fn array(&mut self) -> *mut *const c_char {
        self.pointers.as_mut_ptr()
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("sources and options have no NUL")
}
