//! Whatever is missing at start-up is an error that names it, and the CPU still works.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use roc_tests::*;

use crate::child;
use crate::probes::vendor;

/// A driver that has a card, and no function to use it with.
fn outdated_driver(folder: &Path, soname: &str) -> PathBuf {
    let source = r#"extern "C" {
        int hipInit(unsigned) { return 0; }
        int cuInit(unsigned) { return 0; }
        int hipGetDeviceCount(int* count) { *count = 1; return 0; }
        int cuDeviceGetCount(int* count) { *count = 1; return 0; }
    }"#;
    fs::write(folder.join("outdated.cpp"), source).unwrap();
    let arguments =
        ["-shared", "-fPIC", "-nostdlib", &format!("-Wl,-soname,{soname}"), "outdated.cpp", "-o", "outdated.so"];
    assert!(Command::new("c++").args(arguments).current_dir(folder).status().unwrap().success());
    folder.join("outdated.so")
}

#[test]
fn a_missing_library_or_symbol_is_named() {
    on_emulators(|handle| {
        let folder = tempfile::tempdir().unwrap();
        let (absent, outdated) = (folder.path().join("absent.so"), outdated_driver(folder.path(), "outdated.so"));
        let (driver_symbol, compiler_symbol, package) = match vendor(handle) {
            Vendor::Amd => ("outdated.so has no hipGetErrorName", "has no hiprtcVersion", "install hipRTC"),
            Vendor::Nvidia => ("outdated.so has no cu", "has no nvrtcVersion", "install NVRTC"),
        };
        // SAFETY: the libraries behave like the vendors', as far as they go.
        let load = |driver: &Path, compiler: &Path| unsafe { Device::load(vendor(handle), driver, compiler) };
        let whole = emulator::library();
        assert_refused(load(&absent, &whole), &["no usable driver", "absent.so", "install"]);
        assert_refused(load(&outdated, &whole), &["no usable driver", driver_symbol, "or later"]);
        assert_refused(load(&whole, &absent), &["no run-time compiler", "absent.so", package]);
        assert_refused(load(&whole, &outdated), &["no run-time compiler", compiler_symbol, package]);
        Ok(())
    });
}

#[test]
fn a_driver_without_a_device_says_so() {
    on_emulators(|handle| {
        emulator::probe(|probe| probe.no_devices = true);
        assert_refused(emulator::load(vendor(handle)), &["the driver has no device"]);
        emulator::probe(|probe| probe.no_devices = false);
        Ok(())
    });
}

#[test]
fn a_card_that_the_compiler_does_not_know_is_refused() {
    on_emulators(|handle| {
        emulator::probe(|probe| probe.unknown_architecture = true);
        let card = emulator::load(vendor(handle))?[0];
        emulator::probe(|probe| probe.unknown_architecture = false);
        let known = &handle.device().target().unwrap().architecture[..5];
        assert_refused(Handle::on(card), &[&card.target().unwrap().architecture, "compiler knows only", known]);
        Ok(())
    });
}

#[test]
fn names_of_devices_are_checked() {
    assert_eq!(" CPU\n".parse(), Ok(Device::CPU));
    for name in ["gpu", "cuda:", "cuda:-1", "hip:one", "cpu:0", "cuda:99999999999999999999"] {
        assert_refused(name.parse::<Device>(), &[name, "use cpu, cuda, hip"]);
    }
}

/// A ROCm folder with the emulator under the given names, and children that look in it.
struct Rocm(tempfile::TempDir);

impl Rocm {
    /// `None` where the machine's own installation would be found instead.
    fn with(libraries: &[&str]) -> Option<Self> {
        let is_absent = |vendor| Device::of(vendor).is_err_and(|error| error.to_string().contains("no usable driver"));
        if !Vendor::ALL.into_iter().all(is_absent) {
            skip("it needs a machine without a GPU driver");
            return None;
        }
        emulator::is_wanted().then(|| {
            let root = tempfile::tempdir().unwrap();
            let folder = root.path().join("lib");
            fs::create_dir(&folder).unwrap();
            libraries.iter().for_each(|name| symlink(emulator::library(), folder.join(name)).unwrap());
            Self(root)
        })
    }

    fn choice(&self, role: &str, requested: &str) -> String {
        let mut command = child::command(role);
        child::answer(command.env("ROCM_PATH", self.0.path()).env("ROC_RS_DEVICE", requested).spawn().unwrap())
    }
}

#[test]
fn the_best_device_is_a_usable_gpu_unless_another_is_asked_for() {
    let Some(rocm) = Rocm::with(&["libamdhip64.so.6", "libhiprtc.so.6"]) else { return };
    assert_eq!(rocm.choice("best", ""), "hip:0");
    assert_eq!(rocm.choice("current", ""), "hip:0");
    assert_eq!(rocm.choice("best", "hip:1"), "hip:1");
    assert_eq!(rocm.choice("best", "cpu"), "cpu");
    assert_eq!(rocm.choice("best", "hip:2"), "hip:2 cannot be used: the last card is hip:1");
    assert!(rocm.choice("best", "cuda").contains("install an NVIDIA driver"));
    assert_eq!(rocm.choice("best of unknown cards", ""), "cpu of 1");
}

#[test]
fn without_a_driver_everything_runs_on_the_cpu() {
    let Some(rocm) = Rocm::with(&[]) else { return };
    assert_eq!([rocm.choice("best", ""), rocm.choice("current", "")], ["cpu", "cpu"]);
}

#[test]
fn a_caller_with_device_pointers_never_gets_the_cpu_for_an_unusable_gpu() {
    // The compiler is from a newer major release than the driver.
    let Some(rocm) = Rocm::with(&["libamdhip64.so.6", "libhiprtc.so.7"]) else { return };
    assert_eq!(rocm.choice("best", ""), "cpu");
    let refusal = rocm.choice("current", "");
    assert!(refusal.contains("no run-time compiler"), "{refusal}");

    let rocm_5 = outdated_driver(rocm.0.path(), "libamdhip64.so.5");
    let refusal = child::answer(child::command("current").env("LD_PRELOAD", rocm_5).spawn().unwrap());
    assert!(refusal.contains("ROCm 6 or later"), "{refusal}");
}
