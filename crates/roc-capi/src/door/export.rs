//! Declaring a function once, for all its exports and their prototypes.

use super::Variant;

/// How C spells a type in one variant of a function.
pub type Spelling = fn(&Variant) -> String;

/// A declaration, as the headers need it.
pub struct Function {
    /// The lines of its comment.
    pub comment: &'static [&'static str],
    /// By precision, then width, then batch form.
    pub exports: &'static [&'static [&'static [Export]]],
}

/// One symbol of the library.
pub struct Export {
    pub variant: Variant,
    pub result: Spelling,
    pub parameters: &'static [(&'static str, Spelling)],
}

/// Exports functions of one library, and lists them in a constant.
///
/// ```text
/// functions! {
///     const FUNCTIONS in rocblas as this;
///
///     /// The comment for the header.
///     #[precisions(s, d)]        // rocblas_sfill and rocblas_dfill
///     #[batched(batch_count)]    // also _batched and _strided_batched, whose last parameter has this name
///     #[twin(_64)]               // each again, with `Int` as 64 bits
///     fn fill(n: Int, x: Output, incx: Int [stride_x]) -> Outcome { .. }
/// }
/// ```
///
/// Only the strided form has the parameters in brackets. The body is compiled once, and sees `this`, the [`Variant`]
/// that was called, and every parameter: an `Int` is an `i64`, an absent stride 0, and an absent count 1.
macro_rules! functions {
    (
        const $list:ident in $library:ident as $this:ident;
        $(
            $(#[doc = $comment:literal])+
            $(#[precisions($($letter:ident),+)])?
            $(#[batched($count:ident)])?
            $(#[twin($twin:ident)])?
            fn $name:ident $parameters:tt -> $answer:ty $body:block
        )*
    ) => {
        $(functions!(@body $this $name $parameters [$($count)?] $answer $body);)*

        pub const $list: &[$crate::door::Function] = &[$($crate::door::Function {
            comment: &[$($comment),+],
            exports: functions!(
                @precisions [$($($letter)+)?] [$($twin)?] [$($count)?] {$library $name $parameters $answer}
            ),
        }),*];
    };

    (
        @body $this:ident $name:ident ($($parameter:ident: $type:ty $([$stride:ident])?),* $(,)?) [$($count:ident)?]
        $answer:ty $body:block
    ) => {
        #[allow(non_snake_case, clippy::too_many_arguments, reason = "the parameters are those of C")]
        pub fn $name(
            #[allow(unused_variables)] $this: &'static $crate::door::Variant,
            $($parameter: $type, $($stride: i64,)?)*
            $($count: i64)?
        ) -> $answer $body
    };

    (@precisions [] $twin:tt $count:tt $function:tt) => { &[functions!(@widths [] $twin $count $function)] };
    (@precisions [$($letter:ident)+] $twin:tt $count:tt $function:tt) => {
        &[$(functions!(@widths [$letter] $twin $count $function)),+]
    };

    (@widths $letter:tt [$($twin:ident)?] $count:tt $function:tt) => {&[
        functions!(@forms $letter (Narrow i32 "") $count $function),
        $(functions!(@forms $letter (Wide i64 stringify!($twin)) $count $function))?
    ]};

    (
        @forms $letter:tt $width:tt []
        {$library:ident $name:ident ($($parameter:ident: $type:ty),* $(,)?) $answer:ty}
    ) => {
        &[functions!(@export $library $letter $name (Plain "") $width $answer,
            ($($parameter: $type,)*) => ($($parameter.into(),)*))]
    };
    (
        @forms $letter:tt $width:tt [$count:ident]
        {$library:ident $name:ident ($($parameter:ident: $type:ty $([$stride:ident])?),* $(,)?) $answer:ty}
    ) => {&[
        functions!(@export $library $letter $name (Plain "") $width $answer,
            ($($parameter: $type,)*) => ($($parameter.into(), $(functions!(@absent $stride),)?)* 1)),
        functions!(@export $library $letter $name (Pointers "_batched") $width $answer,
            ($($parameter: $type,)* $count: Int,)
            => ($($parameter.into(), $(functions!(@absent $stride),)?)* $count.into())),
        functions!(@export $library $letter $name (Strided "_strided_batched") $width $answer,
            ($($parameter: $type, $($stride: $crate::door::Stride,)?)* $count: Int,)
            => ($($parameter.into(), $($stride.0,)?)* $count.into())),
    ]};
    (@absent $stride:ident) => { 0 };

    (
        @export $library:ident [$($letter:ident)?] $name:ident ($form:ident $suffix:literal)
        ($width:ident $integer:ident $twin:expr) $answer:ty, ($($parameter:ident: $type:ty,)*) => ($($argument:tt)*)
    ) => {{
        use $crate::door::{Answer, CType};

        #[allow(dead_code, reason = "not every function has an integer")]
        type Int = $integer;

        const VARIANT: $crate::door::Variant = $crate::door::Variant {
            name: concat!(stringify!($library), "_", $(stringify!($letter),)? stringify!($name), $suffix, $twin),
            function: stringify!($name),
            library: functions!(@library $library),
            precision: $crate::door::precision_of(concat!($(stringify!($letter))?)),
            form: hip_common::raw::Form::$form,
            width: hip_common::logging::Width::$width,
        };

        // SAFETY: the name is that of AMD's function with this signature, which is what callers want to find.
        #[unsafe(export_name =
            concat!(stringify!($library), "_", $(stringify!($letter),)? stringify!($name), $suffix, $twin))]
        #[allow(non_snake_case, clippy::useless_conversion, reason = "only narrow integers change on the way")]
        unsafe extern "C" fn export($($parameter: $type),*) -> <$answer as Answer>::C {
            $crate::door::guarded(&VARIANT, || $name(&VARIANT, $($argument)*))
        }

        $crate::door::Export {
            variant: VARIANT,
            result: <<$answer as Answer>::C as CType>::spelling,
            parameters: &[$((stringify!($parameter), <$type as CType>::spelling)),*],
        }
    }};

    (@library rocblas) => { hip_common::logging::Library::Blas };
    (@library rocsolver) => { hip_common::logging::Library::Solver };
    (@library rocsparse) => { hip_common::logging::Library::Sparse };
}

/// [`functions!`] that take a handle first and run the raw call that their body builds. There `this` is a
/// [`Reader`](super::Reader).
macro_rules! routines {
    (
        const $list:ident in $library:ident as $this:ident;
        $($(#[$($attribute:tt)*])* fn $name:ident($($parameters:tt)*) $call:block)*
    ) => {
        functions! {
            const $list in $library as variant;
            $($(#[$($attribute)*])*
            fn $name(handle: $crate::door::HandleRef<'_>, $($parameters)*) -> $crate::door::Outcome {
                #[allow(unused_variables)]
                let $this = $crate::door::Reader::new(variant, handle);
                let call = $call;
                // SAFETY: only C calls this, and it vouches for the operands as it does to AMD's function.
                unsafe { $crate::door::run(variant, handle, &call) }
            })*
        }
    };
}
