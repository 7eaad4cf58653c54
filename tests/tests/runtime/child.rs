//! A process of its own, for what a process does only once: choosing a device and filling the kernel cache.

use std::env;
use std::process::{Child, Command, Stdio};

use roc_tests::*;

use crate::probes::count;

const ROLE: &str = "ROC_TEST_CHILD";

/// The test binary, set to run [`child`] in `role` and nothing else.
pub fn command(role: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "child::child", "--ignored", "--nocapture"]).stdout(Stdio::piped());
    command.env(ROLE, role).env_remove("ROC_RS_DEVICE");
    command
}

/// What the child found.
pub fn answer(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "the child failed with {}: {text}", output.status);
    text.split('|').nth(1).unwrap_or_else(|| panic!("no answer in: {text}")).into()
}

fn device_of(handle: Result<Handle>) -> String {
    handle.map_or_else(|error| error.to_string(), |handle| handle.device().to_string())
}

#[test]
#[ignore = "other tests run it"]
fn child() -> Result<()> {
    let answer = match env::var(ROLE).as_deref() {
        Ok("best") => device_of(Handle::new()),
        Ok("best of unknown cards") => {
            emulator::probe(|probe| probe.unknown_architecture = true);
            format!("{} of {}", device_of(Handle::new()), Device::list().len())
        }
        // SAFETY: nothing destroys a context.
        Ok("current") => device_of(unsafe { Handle::on_current_device() }),
        Ok("launch") => {
            let handle = Handle::on(emulator::cards(Vendor::Nvidia)[0])?;
            let buffer = handle.zeros::<f32>(3)?;
            let counts = counted(|| count(&handle, buffer.address(), 3))?;
            assert_eq!(buffer.download()?, [0.0, 1.0, 2.0]);
            (if counts.compiles == 0 { "cached" } else { "compiled" }).into()
        }
        role => panic!("{ROLE} is {role:?}"),
    };
    println!("|{answer}|");
    Ok(())
}
