//! Handles, their modes, and what the library says of itself.

use std::ffi::c_char;

use hip_common::Backend;
use hip_common::logging::Value;
use hip_common::raw::at_least;

use super::{AtomicsMode, PointerMode, Status, workspace};
use crate::door::*;

functions! {
    const FUNCTIONS in rocblas as this;

    /// Makes a handle on the current device and its default stream. It serves one thread at a time.
    /// ROC_RS_DEVICE, ROCBLAS_LAYER, ROCBLAS_CHECK_NUMERICS and ROCBLAS_DEVICE_MEMORY_SIZE are read now.
    fn create_handle(handle: Out<'_, Option<Box<Context>>>) -> Outcome {
        let place = handle.require("handle").map_err(|_| Refusal::NullHandle)?.write(None);
        let mut context = Context::new()?;
        workspace::size_from_environment(&mut context)?;
        place.insert(context).trace(this, &[]);
        Ok(())
    }

    /// Frees a handle and its workspace.
    fn destroy_handle(handle: Option<Box<Context>>) -> Outcome {
        Context::require(handle).map(|context| context.trace(this, &[]))
    }

    /// Queues later calls on this stream. They share a workspace with earlier ones, so wait for those first.
    fn set_stream(handle: Option<&mut Context>, stream: Stream) -> Outcome {
        Context::require(handle)?.set_stream(this, stream)
    }

    /// The stream that was set last.
    fn get_stream(handle: HandleRef<'_>, stream: Out<'_, Stream>) -> Outcome {
        Context::require(handle)?.get_stream(this, stream)
    }

    /// Says where the scalar arguments and results of later calls are.
    fn set_pointer_mode(handle: Option<&mut Context>, pointer_mode: PointerMode) -> Outcome {
        Context::require(handle).map(|context| context.set_pointer_mode(this, pointer_mode.0))
    }

    /// The pointer mode that was set last.
    fn get_pointer_mode(handle: HandleRef<'_>, pointer_mode: Out<'_, PointerMode>) -> Outcome {
        Context::require(handle)?.get_pointer_mode(this, pointer_mode, PointerMode)
    }

    /// Sets the atomics mode that log lines show.
    fn set_atomics_mode(handle: Option<&mut Context>, atomics_mode: AtomicsMode) -> Outcome {
        let context = Context::require(handle)?;
        context.trace(this, &[atomics_mode.word()]);
        context.atomics_mode = atomics_mode.0;
        context.handle.set_atomics_allowed(atomics_mode.allows());
        Ok(())
    }

    /// The atomics mode that was set last. A handle starts with `allowed`.
    fn get_atomics_mode(handle: HandleRef<'_>, atomics_mode: Out<'_, AtomicsMode>) -> Outcome {
        let context = Context::require(handle)?;
        let mode = AtomicsMode(context.atomics_mode);
        atomics_mode.set("atomics_mode", mode)?;
        context.trace(this, &[mode.word()]);
        Ok(())
    }

    /// The name of a status's constant, in static memory.
    fn status_to_string(status: Status) -> *const c_char {
        Status::DECLARATION.constant(status.0).map_or(c"<undefined rocblas_status value>", |known| known.name).as_ptr()
    }

    /// The bytes of the version string, with its terminator.
    fn get_version_string_size(len: Out<'_, usize>) -> Outcome {
        Ok(len.set("len", this.library.version().len() + 1)?)
    }

    /// Writes the version of AMD's that is followed, and then this library's own, to a buffer of `len` bytes.
    fn get_version_string(buf: TextOut, len: usize) -> Outcome {
        let text = format!("{}\0", this.library.version());
        buf.address().require("buf")?;
        at_least("len", len.try_into().unwrap_or(i64::MAX), text.len() as i64)?;
        // SAFETY: the caller vouches for `len` bytes.
        Ok(unsafe { Backend::Cpu.write(buf.address(), text.as_bytes()) }?)
    }

    /// Starts the driver and loads its compiler now, which the first handle would otherwise do.
    fn initialize() -> () {
        if let Err(refusal) = Context::new() {
            refusal.report(this);
        }
    }
}

impl AtomicsMode {
    fn allows(self) -> bool {
        self != Self::not_allowed
    }

    fn word(self) -> Value {
        hip_common::logging::atomics(self.allows()).into()
    }
}
