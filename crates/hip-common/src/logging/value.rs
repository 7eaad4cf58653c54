//! The values of arguments, and how logs spell them.

use std::fmt;

use crate::raw::{Address, Choice, RawCoefficient};
use crate::{Diagonal, Operation, Order, Precision, Side, Triangle};

/// What an argument holds.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// A size, or an enum that logs show as a number.
    Integer(i64),
    /// A pointer.
    Pointer(Address),
    /// An enum that logs show as a letter, except rocSPARSE's trace, which shows its number.
    Letter(char, i32),
    /// A word, as it stands.
    Word(&'static str),
    /// A scalar of this precision, shown by value even if it is in device memory.
    Scalar(RawCoefficient, Precision),
    /// A scalar, shown as `0.0`, `1.0`, `-1.0` or else `2.0`.
    Class(RawCoefficient, Precision),
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<Address> for Value {
    fn from(address: Address) -> Self {
        Self::Pointer(address)
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Self {
        Self::Word(word)
    }
}

impl<E: Lettered> From<Choice<E>> for Value {
    fn from(choice: Choice<E>) -> Self {
        match (choice, E::SPELLINGS.iter().find(|(spelt, ..)| *spelt == choice)) {
            (_, Some(&(_, letter, number))) => Self::Letter(letter, number),
            (Choice::Invalid(number), None) => Self::Letter('?', number),
            (Choice::Valid(_), None) => unreachable!("every variant has a spelling"),
        }
    }
}

/// An option that logs spell with a letter.
pub trait Lettered: Copy + PartialEq + 'static {
    /// Each value with its letter and its number in rocBLAS, which also names some that no routine here takes.
    const SPELLINGS: &[(Choice<Self>, char, i32)];
}

impl Lettered for Operation {
    const SPELLINGS: &[(Choice<Self>, char, i32)] = &[
        (Choice::Valid(Self::None), 'N', 111),
        (Choice::Valid(Self::Transpose), 'T', 112),
        (Choice::Valid(Self::ConjugateTranspose), 'C', 113),
    ];
}

impl Lettered for Triangle {
    const SPELLINGS: &[(Choice<Self>, char, i32)] = &[
        (Choice::Valid(Self::Upper), 'U', 121),
        (Choice::Valid(Self::Lower), 'L', 122),
        (Choice::Invalid(123), 'F', 123),
    ];
}

impl Lettered for Diagonal {
    const SPELLINGS: &[(Choice<Self>, char, i32)] =
        &[(Choice::Valid(Self::NonUnit), 'N', 131), (Choice::Valid(Self::Unit), 'U', 132)];
}

impl Lettered for Side {
    const SPELLINGS: &[(Choice<Self>, char, i32)] = &[
        (Choice::Valid(Self::Left), 'L', 141),
        (Choice::Valid(Self::Right), 'R', 142),
        (Choice::Invalid(143), 'B', 143),
    ];
}

impl Lettered for Order {
    const SPELLINGS: &[(Choice<Self>, char, i32)] =
        &[(Choice::Valid(Self::RowMajor), 'R', 0), (Choice::Valid(Self::ColumnMajor), 'C', 1)];
}

/// Prints a number as C's `%g` does: six significant digits, without trailing zeros.
#[derive(Clone, Copy, Debug)]
pub struct General(pub f64);

impl fmt::Display for General {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const DIGITS: i32 = 6;
        fn trimmed(digits: &str) -> &str {
            if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
        }

        let scientific = format!("{:.*e}", DIGITS as usize - 1, self.0);
        let Some((digits, Ok(exponent))) = scientific.split_once('e').map(|(digits, power)| (digits, power.parse()))
        else {
            return out.pad(&scientific.to_lowercase());
        };
        if (-4..DIGITS).contains(&exponent) {
            out.pad(trimmed(&format!("{:.*}", (DIGITS - 1 - exponent) as usize, self.0)))
        } else {
            out.pad(&format!("{}e{exponent:+03}", trimmed(digits)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::General;

    #[test]
    fn numbers_print_as_in_c() {
        for (number, text) in [
            (0.0, "0"),
            (-0.0, "-0"),
            (100.0, "100"),
            (0.1_f32.into(), "0.1"),
            (-2.0 / 3.0, "-0.666667"),
            (100_000.0, "100000"),
            (999_999.5, "1e+06"),
            (1_234_567.0, "1.23457e+06"),
            (0.0001, "0.0001"),
            (0.000_012_5, "1.25e-05"),
            (5e-324, "4.94066e-324"),
            (f64::NEG_INFINITY, "-inf"),
            (f64::NAN, "nan"),
        ] {
            assert_eq!(General(number).to_string(), text);
        }
    }
}
