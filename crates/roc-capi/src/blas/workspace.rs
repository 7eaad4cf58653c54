//! The size query, and who decides how much workspace a handle has.

use hip_common::call::{WorkspacePolicy, scratch_bytes};
use hip_common::logging::rocblas_size;
use hip_common::raw::Address;

use crate::door::*;

/// What the widest load needs. Every allocator gives as much, so only a piece cut from a buffer loses bytes to it.
const ALIGNMENT: usize = 16;

functions! {
    const FUNCTIONS in rocblas as this;

    /// Makes routines note the workspace that they need and compute nothing. Each returns size_increased if its need
    /// is the largest so far, and otherwise size_unchanged.
    fn start_device_memory_size_query(handle: HandleRef<'_>) -> Outcome {
        Context::require(handle)?.handle.workspace().start_query().then_some(()).ok_or(Refusal::QueryMismatch)
    }

    /// Ends the query, and gives the bytes with which each of its calls will succeed.
    fn stop_device_memory_size_query(handle: HandleRef<'_>, size: Out<'_, usize>) -> Outcome {
        let workspace = Context::require(handle)?.handle.workspace();
        size.set("size", workspace.queried().ok_or(Refusal::QueryMismatch)?)?;
        workspace.stop_query();
        Ok(())
    }

    /// Whether a size query is open.
    fn is_device_memory_size_query(handle: HandleRef<'_>) -> bool {
        handle.is_some_and(|context| context.handle.workspace().is_querying())
    }

    /// The bytes of workspace that the handle has now. It starts with none.
    fn get_device_memory_size(handle: HandleRef<'_>, size: Out<'_, usize>) -> Outcome {
        Ok(size.set("size", Context::require(handle)?.handle.workspace().bytes())?)
    }

    /// Fixes the workspace at this size, rounded up to 64. A call that needs more gives memory_error.
    /// With 0 it grows as calls need again.
    fn set_device_memory_size(handle: Option<&mut Context>, size: usize) -> Outcome {
        fix(Context::require(handle)?, size)
    }

    /// Makes the caller's device memory the whole workspace. With null or 0 it grows as calls need again.
    fn set_workspace(handle: Option<&mut Context>, addr: BytesOut, size: usize) -> Outcome {
        let (handle, Address(start)) = (&mut Context::require(handle)?.handle, addr.address());
        if start == 0 || size == 0 {
            handle.free_workspace();
        } else {
            let skipped = start.wrapping_neg() % ALIGNMENT;
            // SAFETY: the caller lends this memory, and makes no other call on the handle meanwhile.
            unsafe { handle.workspace().borrow(Address(start).plus(skipped), size.saturating_sub(skipped)) };
        }
        Ok(())
    }

    /// Whether the workspace grows as calls need.
    fn is_managing_device_memory(handle: HandleRef<'_>) -> bool {
        handle.is_some_and(|context| context.handle.workspace().policy() == WorkspacePolicy::Growing)
    }

    /// Whether the workspace has a fixed size and is the library's own memory.
    fn is_user_managing_device_memory(handle: HandleRef<'_>) -> bool {
        handle.is_some_and(|context| context.handle.workspace().policy() == WorkspacePolicy::Fixed)
    }
}

/// Fixes the workspace of a new handle, if the environment gives a size.
pub fn size_from_environment(context: &mut Context) -> Outcome {
    fix(context, rocblas_size("ROCBLAS_DEVICE_MEMORY_SIZE"))
}

fn fix(Context { handle, .. }: &mut Context, size: usize) -> Outcome {
    match size {
        0 => handle.free_workspace(),
        _ => handle.fix_workspace(scratch_bytes([Some(size)]).unwrap_or(size))?,
    }
    Ok(())
}
