//! Running sums, and the norm that they come to. The twin of the head of `blas/reduce.hip`.

/// Of a dot product, the real and imaginary parts. Of a norm, the squares of small, middling and large numbers.
pub type Sums = [f64; 3];

// Blue's method: numbers whose squares could underflow or overflow are scaled, and summed apart.
const LEAST_MIDDLING: f64 = power_of_two(-511);
const GREATEST_MIDDLING: f64 = power_of_two(486);
const RAISE: f64 = power_of_two(537);
const LOWER: f64 = power_of_two(-538);
/// A middling sum above this hides every small square, and one below it can be raised twice.
const HIDES_SMALL: f64 = power_of_two(-600);

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + f64::MAX_EXP as i64 - 1) as u64) << (f64::MANTISSA_DIGITS - 1))
}

/// The number, scaled, in the place of the sum that its square belongs to, and zeros in the others.
#[inline(always)]
pub fn scaled(number: f64) -> Sums {
    let (is_small, is_large) = (number.abs() < LEAST_MIDDLING, number.abs() > GREATEST_MIDDLING);
    let only_if = |wanted: bool| if wanted { number } else { 0.0 };
    [only_if(is_small) * RAISE, only_if(!is_small & !is_large), only_if(is_large) * LOWER]
}

pub fn norm([small, middling, large]: Sums) -> f64 {
    if large > 0.0 {
        (large + middling * LOWER * LOWER).sqrt() / LOWER
    } else if middling < HIDES_SMALL {
        (small + middling * RAISE * RAISE).sqrt() / RAISE
    } else {
        middling.sqrt()
    }
}

#[inline(always)]
pub fn added([a, b, c]: Sums, [d, e, f]: Sums) -> Sums {
    [a + d, b + e, c + f]
}
