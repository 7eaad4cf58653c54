//! The checks of options, sizes and shapes that every routine makes.

use crate::{Error, Result};

/// An enum argument, which from C may be any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice<E> {
    /// One that the routine may take.
    Valid(E),
    /// The number that was passed instead.
    Invalid(i32),
}

impl<E> Choice<E> {
    /// # Errors
    /// [`Error::InvalidValue`], naming `argument`, if the number names no choice.
    pub fn get(self, argument: &'static str) -> Result<E> {
        match self {
            Self::Valid(choice) => Ok(choice),
            Self::Invalid(value) => Err(Error::InvalidValue { argument, value: value.into() }),
        }
    }
}

impl<E> From<E> for Choice<E> {
    fn from(choice: E) -> Self {
        Self::Valid(choice)
    }
}

/// # Errors
/// [`Error::InvalidSize`], naming `argument`, if `value` is under `least`.
#[inline]
pub fn at_least(argument: &'static str, value: i64, least: i64) -> Result<()> {
    if value < least { Err(Error::InvalidSize { argument, value, least }) } else { Ok(()) }
}

/// The number of `what` (rows, members, ...) that two named operands share.
///
/// # Errors
/// [`Error::Mismatch`] if they differ.
#[inline]
pub fn same(what: &'static str, first: (&'static str, usize), second: (&'static str, usize)) -> Result<usize> {
    let ((first, first_size), (second, second_size)) = (first, second);
    if first_size == second_size {
        Ok(first_size)
    } else {
        Err(Error::Mismatch { what, first, first_size, second, second_size })
    }
}

/// The number of members that the named operands share, given each one's `Batch::members`.
///
/// # Errors
/// [`Error::Mismatch`] if they differ.
#[inline]
pub fn same_count<const N: usize>(operands: [(&'static str, Option<usize>); N]) -> Result<usize> {
    let mut counted = operands.into_iter().filter_map(|(name, count)| Some((name, count?)));
    let Some(first) = counted.next() else { return Ok(0) };
    counted.try_fold(first.1, |_, other| same("members", first, other))
}
