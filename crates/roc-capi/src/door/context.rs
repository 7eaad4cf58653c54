//! What a C handle points to, and the way of a routine through it.

use std::ops::Deref;

use hip_common::call::Call;
use hip_common::logging::{Value, log_without_handle};
use hip_common::raw::{Address, RawCoefficient};
use hip_common::{Handle, Precision, Scalar as _, with_scalar};

use super::{Object, Operand, Out, Outcome, RealScalar, Refusal, Scalar, Stream, Variant, show_diagnostics};

/// The pointer mode of both libraries in which scalars are in device memory.
const DEVICE_MODE: i32 = 1;

/// A `rocblas_handle` or a `rocsparse_handle`.
pub struct Context {
    pub handle: Handle,
    /// The CPU has no streams, but gives back the one that it was given.
    stream: Stream,
    pointer_mode: i32,
    /// Only logs depend on it.
    pub atomics_mode: i32,
}

pub type HandleRef<'a> = Option<&'a Context>;

impl Object for Context {
    const NAME: &str = "handle";
}

/// What both libraries do in their functions of the same names.
impl Context {
    pub fn new() -> Result<Box<Self>, Refusal> {
        show_diagnostics();
        // SAFETY: as with AMD's libraries, a program destroys its handles before their device's context.
        let handle = unsafe { Handle::on_current_device() }?;
        log::info!(target: "roc_capi", "a new handle is on {:?}", handle.device());
        Ok(Box::new(Self { handle, stream: Stream::DEFAULT, pointer_mode: 0, atomics_mode: 1 }))
    }

    /// The handle, unless it is null.
    pub fn require<H: Deref<Target = Self>>(handle: Option<H>) -> Result<H, Refusal> {
        handle.ok_or(Refusal::NullHandle)
    }

    /// Writes the trace line of a function that is no routine.
    pub fn trace(&self, variant: &Variant, arguments: &[Value]) {
        self.handle.trace_function(variant.owner(), variant.function, arguments);
    }

    pub fn set_stream(&mut self, variant: &Variant, stream: Stream) -> Outcome {
        self.trace(variant, &[Address::of(stream.raw()).into()]);
        if stream.raw() != self.stream.raw() {
            // SAFETY: AMD's libraries ask the same of a stream, and that the old one is waited for.
            unsafe {
                self.handle.backend().check_stream(stream.raw())?;
                self.handle.set_stream(stream.raw());
            }
            self.stream = stream;
        }
        Ok(())
    }

    pub fn get_stream(&self, variant: &Variant, stream: Out<Stream>) -> Outcome {
        stream.set("stream", self.stream)?;
        self.trace(variant, &[Address::of(self.stream.raw()).into()]);
        Ok(())
    }

    pub fn set_pointer_mode(&mut self, variant: &Variant, mode: i32) {
        self.trace(variant, &[Value::Integer(mode.into())]);
        self.pointer_mode = mode;
    }

    pub fn get_pointer_mode<Mode>(&self, variant: &Variant, mode: Out<Mode>, typed: fn(i32) -> Mode) -> Outcome {
        mode.set("pointer_mode", typed(self.pointer_mode))?;
        self.trace(variant, &[Value::Integer(self.pointer_mode.into())]);
        Ok(())
    }
}

/// The [`Variant`] of a routine, with what its handle says of the arguments.
#[derive(Clone, Copy)]
pub struct Reader {
    variant: &'static Variant,
    /// Whether what follows the pointer mode is in device memory. It counts as such if the call will not use it.
    pub on_device: bool,
}

impl Reader {
    #[inline]
    pub fn new(variant: &'static Variant, handle: HandleRef) -> Self {
        let is_read =
            |context: &Context| context.pointer_mode != DEVICE_MODE && !context.handle.workspace().is_querying();
        Self { variant, on_device: !handle.is_some_and(is_read) }
    }

    #[inline]
    pub fn scalar(self, scalar: Scalar) -> RawCoefficient {
        self.coefficient(scalar.address(), self.precision)
    }

    #[inline]
    pub fn real_scalar(self, scalar: RealScalar) -> RawCoefficient {
        self.coefficient(scalar.address(), self.precision.real())
    }

    #[inline]
    fn coefficient(self, address: Address, precision: Precision) -> RawCoefficient {
        if address.is_null() {
            RawCoefficient::Null
        } else if self.on_device {
            RawCoefficient::Device(address)
        } else {
            // SAFETY: in host mode, the caller vouches for such a scalar in host memory.
            with_scalar!(precision, T => RawCoefficient::Value(unsafe { address.pointer::<T>().read() }.widen()))
        }
    }
}

impl Deref for Reader {
    type Target = Variant;

    #[inline]
    fn deref(&self) -> &Variant {
        self.variant
    }
}

/// Runs a routine's call.
///
/// # Safety
/// As for [`Handle::run`].
#[inline]
pub unsafe fn run(variant: &Variant, handle: HandleRef, call: &impl Call) -> Outcome {
    let Some(Context { handle, .. }) = handle else {
        log_without_handle(call, variant.width);
        return Err(Refusal::NullHandle);
    };
    let queried = handle.workspace().queried();
    // SAFETY: the caller's promise is the same.
    unsafe { handle.run_as(call, variant.width) }?;
    queried.map_or(Ok(()), |before| Err(Refusal::Sized { increased: handle.workspace().queried() > Some(before) }))
}
