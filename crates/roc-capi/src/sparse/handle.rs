//! Handles, their modes, and what the library says of itself.

use std::ffi::{CStr, c_char};

use hip_common::Error;
use hip_common::logging::Value;

use super::{PointerMode, Status};
use crate::door::*;

const UNKNOWN_STATUS: &CStr = c"Unrecognized status code";

functions! {
    const FUNCTIONS in rocsparse as this;

    /// Makes a handle on the current device and its default stream. It serves one thread at a time.
    /// ROC_RS_DEVICE and ROCSPARSE_LAYER are read now.
    fn create_handle(handle: Out<'_, Option<Box<Context>>>) -> Outcome {
        let place = handle.require("handle")?.write(None);
        place.insert(Context::new()?).trace(this, &[]);
        Ok(())
    }

    /// Frees a handle.
    fn destroy_handle(handle: Option<Box<Context>>) -> Outcome {
        Context::require(handle).map(|context| context.trace(this, &[]))
    }

    /// Queues later calls on this stream.
    fn set_stream(handle: Option<&mut Context>, stream: Stream) -> Outcome {
        Context::require(handle)?.set_stream(this, stream)
    }

    /// The stream that was set last.
    fn get_stream(handle: HandleRef<'_>, stream: Out<'_, Stream>) -> Outcome {
        Context::require(handle)?.get_stream(this, stream)
    }

    /// Says where the scalar arguments and results of later calls are.
    fn set_pointer_mode(handle: Option<&mut Context>, pointer_mode: PointerMode) -> Outcome {
        let (context, PointerMode(number)) = (Context::require(handle)?, pointer_mode);
        let unknown = Error::InvalidValue { argument: "pointer_mode", value: number.into() };
        context.set_pointer_mode(this, PointerMode::DECLARATION.constant(number).ok_or(unknown)?.number);
        Ok(())
    }

    /// The pointer mode that was set last.
    fn get_pointer_mode(handle: HandleRef<'_>, pointer_mode: Out<'_, PointerMode>) -> Outcome {
        Context::require(handle)?.get_pointer_mode(this, pointer_mode, PointerMode)
    }

    /// The version of AMD's that is followed, as 100000 major + 100 minor + patch.
    fn get_version(handle: HandleRef<'_>, version: Out<'_, i32>) -> Outcome {
        let context = Context::require(handle)?;
        let parts = this.library.version().split('.').flat_map(str::parse::<i32>);
        let number: i32 = parts.zip([100_000, 100, 1]).map(|(part, weight)| part * weight).sum();
        version.set("version", number)?;
        context.trace(this, &[Value::Integer(number.into())]);
        Ok(())
    }

    /// The name of a status's constant, in static memory.
    fn get_status_name(status: Status) -> *const c_char {
        Status::DECLARATION.constant(status.0).map_or(UNKNOWN_STATUS, |known| known.name).as_ptr()
    }

    /// What a status means, in static memory.
    fn get_status_description(status: Status) -> *const c_char {
        Status::DECLARATION.constant(status.0).map_or(UNKNOWN_STATUS, |known| known.meaning).as_ptr()
    }
}
