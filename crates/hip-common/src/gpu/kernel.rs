//! Kernels as source, and the variants that are compiled from them.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::{fmt, ptr};

use arrayvec::ArrayVec;

use crate::Precision;

/// A file of `kernels/`, from [`sources!`](crate::sources).
#[derive(Debug)]
pub struct Source {
    /// Its path within that folder, as `#include` names it.
    pub name: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// Embeds files from the calling crate's link to `kernels/`.
#[macro_export]
macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        &[$($crate::gpu::Source {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $name)),
        }),*]
    };
}

/// What any kernel may include without listing it.
static COMMON: &[Source] =
    sources!["common/platform.h", "common/scalar.h", "common/wave.h", "common/flags.h", "common/views.h"];

/// A class template in `kernels/` as `ENTRY` in `common/platform.h` describes it. Keep it in a `static`.
///
/// Its parameters are a scalar type and then integers. `Arguments` is the `#[repr(C)]` twin of its `Arguments`.
#[derive(Debug)]
pub struct Kernel<Arguments> {
    template: Template,
    arguments: PhantomData<fn(Arguments)>,
}

#[derive(Debug)]
struct Template {
    name: &'static str,
    sources: &'static [Source],
    argument_bytes: usize,
}

impl<Arguments> Kernel<Arguments> {
    /// The template `name` of the first source. The others are the headers that it needs.
    pub const fn new(name: &'static str, sources: &'static [Source]) -> Self {
        Self { template: Template { name, sources, argument_bytes: size_of::<Arguments>() }, arguments: PhantomData }
    }

    /// The kernel with its template's parameters filled in. Each set is compiled apart, so keep to a few.
    #[inline]
    pub fn of<const N: usize>(&'static self, precision: Precision, parameters: [usize; N]) -> Instance<Arguments> {
        const { assert!(N <= MOST_PARAMETERS) };
        let parameters = parameters.into_iter().map(|parameter| parameter as u32).collect();
        let variant = Variant { template: &self.template, precision, parameters, shared_percent: None };
        Instance { variant, arguments: PhantomData }
    }
}

const MOST_PARAMETERS: usize = 16;

/// A [`Variant`] that knows the type of its arguments, and so can be launched.
#[derive(Clone, Debug)]
pub struct Instance<Arguments> {
    variant: Variant,
    arguments: PhantomData<fn(Arguments)>,
}

impl<Arguments> Instance<Arguments> {
    /// Asks NVIDIA's driver to keep this share of the L1 cache as shared memory, and no more.
    #[must_use]
    pub fn with_shared_percent(mut self, percent: u8) -> Self {
        self.variant.shared_percent = Some(percent);
        self
    }
}

impl<Arguments> AsRef<Variant> for Instance<Arguments> {
    fn as_ref(&self) -> &Variant {
        &self.variant
    }
}

impl<Arguments> From<Instance<Arguments>> for Variant {
    fn from(instance: Instance<Arguments>) -> Self {
        instance.variant
    }
}

/// One thing to compile. It prints as C++: `Tiled<float, 4, 2>`.
#[derive(Clone)]
pub struct Variant {
    template: &'static Template,
    precision: Precision,
    parameters: ArrayVec<u32, MOST_PARAMETERS>,
    pub(super) shared_percent: Option<u8>,
}

impl Variant {
    /// The name of the compiled function, which profilers show.
    pub(super) fn entry_name(&self) -> String {
        let parameters: String = self.parameters.iter().map(|parameter| format!("_{parameter}")).collect();
        format!("{}{}{parameters}", self.precision.letter(), self.template.name)
    }

    pub(super) fn main_file(&self) -> String {
        let Template { sources, argument_bytes, .. } = self.template;
        format!("#include \"{}\"\nENTRY({}, {argument_bytes}, {self})\n", sources[0].name, self.entry_name())
    }

    pub(super) fn headers(&self) -> impl Iterator<Item = &'static Source> {
        COMMON.iter().chain(self.template.sources)
    }

    fn identity(&self) -> (*const Template, Precision, &[u32], Option<u8>) {
        (ptr::from_ref(self.template), self.precision, &self.parameters, self.shared_percent)
    }
}

impl AsRef<Variant> for Variant {
    fn as_ref(&self) -> &Variant {
        self
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}<{}", self.template.name, self.precision.kernel_type())?;
        self.parameters.iter().try_for_each(|parameter| write!(out, ", {parameter}"))?;
        out.write_str(">")
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The size of a launch. There is no limit on blocks.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub(super) blocks: u64,
    pub(super) threads: u32,
    pub(super) shared_bytes: u32,
}

impl Grid {
    /// `blocks` blocks of `threads` threads.
    pub fn new(blocks: usize, threads: usize) -> Self {
        Self { blocks: blocks as u64, threads: threads as u32, shared_bytes: 0 }
    }

    /// Gives each block this much `dynamic_shared` memory.
    #[must_use]
    pub fn with_shared(self, bytes: usize) -> Self {
        Self { shared_bytes: bytes as u32, ..self }
    }
}
