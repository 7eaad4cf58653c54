//! Random operands in random layouts, and a check of a whole matrix that costs no more than reading it.

use roc_tests::*;

use super::pick;

pub const OPERATIONS: [Operation; 3] = [Operation::None, Operation::Transpose, Operation::ConjugateTranspose];

/// A batch on a device, with the members that it was given.
pub struct Stored<T: Field> {
    pub operand: Operand<T, Rectangle>,
    pub given: Vec<Vec<T>>,
    shape: (usize, usize),
}

impl<T: Field> Stored<T> {
    /// Members with `entry(row, column, a random number)`, in any form and padding.
    pub fn new(
        handle: &Handle,
        random: &mut Random,
        (count, order): (usize, Order),
        shape @ (rows, columns): (usize, usize),
        entry: &dyn Fn(usize, usize, T) -> T,
    ) -> Result<Self> {
        let mut member = || (0..rows * columns).map(|at| entry(at % rows, at / rows, random.scalar())).collect();
        let given: Vec<_> = (0..count).map(|_| member()).collect();
        // The last padding lets whole vectors of 16 bytes be loaded, up to a ragged end.
        let length = if order == Order::ColumnMajor { rows } else { columns };
        let padding = pick(random, &[0, 1, length.next_multiple_of(4) - length]);
        let operand = Operand::padded(handle, pick(random, &FORMS), shape, order, padding, &given)?;
        Ok(Self { operand, given, shape })
    }

    pub fn dense(&self, member: &[T]) -> Dense {
        Dense::new(self.shape.0, self.shape.1, member)
    }
}

pub fn any_order(random: &mut Random) -> Order {
    pick(random, &[Order::ColumnMajor, Order::RowMajor])
}

/// The shape of `A` from that of `op(A)`.
pub fn before(operation: Operation, (rows, columns): (usize, usize)) -> (usize, usize) {
    if operation == Operation::None { (rows, columns) } else { (columns, rows) }
}

pub fn apply(operation: Operation, a: Dense) -> Dense {
    match operation {
        Operation::None => a,
        Operation::Transpose => Dense::from_fn(a.columns, a.rows, |row, column| a[(column, row)]),
        Operation::ConjugateTranspose => a.adjoint(),
    }
}

pub fn is_in(triangle: Triangle, row: usize, column: usize) -> bool {
    if triangle == Lower { row >= column } else { row <= column }
}

/// A scalar argument, on the host or the device.
pub struct Argument<T: Field>(T, Option<Buffer<T>>);

impl<T: Field> Argument<T> {
    pub fn new(handle: &Handle, value: Complex64, on_device: bool) -> Result<Self> {
        let value = T::narrow(value);
        Ok(Self(value, on_device.then(|| handle.upload(&[value])).transpose()?))
    }

    pub fn passed(&self) -> Coefficient<'_, T> {
        self.1.as_ref().map_or(self.0.into(), Coefficient::from)
    }

    pub fn wide(&self) -> Wide {
        wide(self.0)
    }
}

/// How far a sum of scaled products of matrices is from zero, in a random combination of its columns.
///
/// A term with a zero scale is left out, whatever it holds. The result is NaN if any other has a NaN.
pub fn distance_from_zero(terms: &[(Wide, &[&Dense])]) -> f64 {
    let Dense { rows, columns, .. } = *terms[0].1[0];
    // Between a half and one in size, so that no column goes unseen.
    let weights = Random::new(1).vector::<f64>(columns).into_iter().map(|weight| (weight + weight.signum()) / 2.0);
    let weights = Dense::new(columns, 1, &weights.collect::<Vec<_>>());
    let mut sum = Dense::from_fn(rows, 1, |_, _| wide(0.0));
    for &(scale, factors) in terms.iter().filter(|(scale, _)| magnitude(*scale) != 0.0) {
        let term = factors.iter().rfold(weights.clone(), |product, &factor| factor * &product);
        sum.elements.iter_mut().zip(term.elements).for_each(|(sum, term)| *sum += scale * term);
    }
    sum.norm() / (columns as f64).sqrt()
}
