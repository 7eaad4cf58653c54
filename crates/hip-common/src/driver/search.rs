//! Where the vendors' libraries are, and opening them.

use std::env;
use std::error::Error;
use std::ffi::c_void;
use std::path::{Path, PathBuf};

use crate::Vendor;

/// The versions of ROCm and of CUDA whose libraries have the functions that we use, newest first.
const ROCM_VERSIONS: [u32; 2] = [7, 6];
const CUDA_VERSIONS: [u32; 2] = [13, 12];

/// If the program uses this, its cards must be refused rather than overlooked: the CPU cannot follow their pointers.
#[cfg(target_os = "linux")]
const OUTDATED_HIP_RUNTIME: &str = "libamdhip64.so.5";

const CODE_OBJECT_MANAGER_VERSIONS: [u32; 2] = [3, 2];

pub fn runtime_paths(vendor: Vendor) -> Vec<PathBuf> {
    match vendor {
        #[cfg(target_os = "linux")]
        Vendor::Amd if is_loaded(OUTDATED_HIP_RUNTIME) => vec![OUTDATED_HIP_RUNTIME.into()],
        Vendor::Amd => in_usual_folders(vendor, ROCM_VERSIONS.map(|major| format!("libamdhip64.so.{major}"))),
        Vendor::Nvidia => vec!["libcuda.so.1".into()],
    }
}

#[cfg(target_os = "linux")]
fn is_loaded(name: &str) -> bool {
    use libloading::os::unix::{Library, RTLD_LAZY};
    const RTLD_NOLOAD: i32 = 4;
    // SAFETY: this opens nothing new, so no code runs.
    unsafe { Library::open(Some(name), RTLD_LAZY | RTLD_NOLOAD) }.is_ok()
}

/// `driver_version` is as the runtime gives it. A driver cannot be trusted with code from a newer major release.
pub fn compiler_paths(vendor: Vendor, driver_version: u32) -> Vec<PathBuf> {
    let (name, majors, driver_major) = match vendor {
        Vendor::Amd => ("libhiprtc", ROCM_VERSIONS, driver_version / 10_000_000),
        Vendor::Nvidia => ("libnvrtc", CUDA_VERSIONS, driver_version / 1000),
    };
    let loadable = majors.into_iter().filter(|&major| major <= driver_major);
    in_usual_folders(vendor, loadable.map(|major| format!("{name}.so.{major}")))
}

/// AMD's code object manager, wherever hipRTC was found.
pub fn manager_paths(hiprtc: &Library) -> [PathBuf; 2] {
    CODE_OBJECT_MANAGER_VERSIONS.map(|major| hiprtc.path.with_file_name(format!("libamd_comgr.so.{major}")))
}

/// Each name alone, for the system to find, and then in each folder.
fn in_usual_folders(vendor: Vendor, names: impl IntoIterator<Item = String>) -> Vec<PathBuf> {
    let (variables, usual_root, folder) = match vendor {
        Vendor::Amd => (["ROCM_PATH", "HIP_PATH"], "/opt/rocm", "lib"),
        Vendor::Nvidia => (["CUDA_HOME", "CUDA_PATH"], "/usr/local/cuda", "lib64"),
    };
    let roots = variables.into_iter().filter_map(env::var_os).map(PathBuf::from).chain([usual_root.into()]);
    let installed = roots.filter(|root| root.is_absolute()).map(|root| root.join(folder));
    let folders: Vec<PathBuf> = [PathBuf::new()].into_iter().chain(installed).collect();
    names.into_iter().flat_map(|name| folders.iter().map(move |folder| folder.join(&name))).collect()
}

/// A library that stays loaded: drivers start threads, and do not survive being unloaded.
pub struct Library {
    library: &'static libloading::Library,
    pub path: PathBuf,
}

impl Library {
    /// The first of `paths` that opens, or why the first of them did not.
    ///
    /// # Safety
    /// Opening a library runs its code.
    pub unsafe fn open(paths: &[PathBuf]) -> Result<Self, String> {
        let mut first_failure: Option<String> = None;
        for path in paths {
            // SAFETY: the caller's promise is the same.
            match unsafe { libloading::Library::new(path.as_os_str()) } {
                Ok(library) => return Ok(Self { library: Box::leak(Box::new(library)), path: path.clone() }),
                Err(error) => _ = first_failure.get_or_insert_with(|| cause(&error)),
            }
        }
        Err(first_failure.unwrap_or_else(|| "no release suits this driver".into()))
    }

    pub fn function(&self, name: &str) -> Result<*const c_void, String> {
        // SAFETY: only the address is taken.
        let symbol = unsafe { self.library.get::<*const c_void>(name) };
        symbol.map(|symbol| *symbol).map_err(|_| format!("{} has no {name}", self.path.display()))
    }

    /// The folder it was opened in, unless the system found it.
    pub fn folder(&self) -> Option<&Path> {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty())
    }
}

fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}
