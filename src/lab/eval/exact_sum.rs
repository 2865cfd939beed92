//! Sums of any finite numbers, with no rounding. Unlike sums of floats, they do not depend on the order of their terms,
//! cannot overflow, and keep the small differences between huge numbers.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// Every float is a whole number of units of 2 to this power.
const LEAST_EXPONENT: i32 = -1074;
/// Limbs lie this many bits apart. The rest of their 128 bits holds the carries of 2^42 terms.
const LIMB_BITS: u32 = 32;
const MANTISSA_BITS: u32 = 53;

/// A whole number in limbs that overlap, so that adding a term carries nothing.
#[derive(Clone, PartialEq, Debug)]
struct Limbs<const N: usize>([i128; N]);

#[derive(Clone, Default, PartialEq, Debug)]
pub struct ExactSum(Limbs<64>);

/// The sum of some numbers, and the sum of their squares.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Moments {
    pub sum: ExactSum,
    squares: Limbs<130>,
}

impl<const N: usize> Default for Limbs<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Limbs<N> {
    #[inline]
    fn add(&mut self, mantissa: i64, shift: u32) {
        self.0[(shift / LIMB_BITS) as usize] += i128::from(mantissa) << (shift % LIMB_BITS);
    }

    fn merge(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += other;
        }
    }

    fn value(&self) -> BigInt {
        let filled = (0..).zip(self.0).filter(|(_, limb)| *limb != 0);
        filled.map(|(position, limb): (u32, _)| BigInt::from(limb) << (position * LIMB_BITS)).sum()
    }
}

/// A float as a number of units: a mantissa, and the bits to shift it by.
#[inline]
fn split(term: f64) -> (i64, u32) {
    let bits = term.to_bits();
    let (exponent, fraction) = ((bits >> 52) as u32 & 0x7ff, (bits & ((1 << 52) - 1)) as i64);
    let mantissa = fraction | i64::from(exponent > 0) << 52;
    (if term < 0.0 { -mantissa } else { mantissa }, exponent.saturating_sub(1))
}

/// A number of units, divided by `divisor`, as a float.
fn quotient(units: &BigInt, divisor: f64) -> f64 {
    let excess = units.bits().saturating_sub(256);
    libm::scalbn((units >> excess).to_f64().unwrap_or_default() / divisor, excess as i32 + LEAST_EXPONENT)
}

impl ExactSum {
    #[inline]
    pub fn add(&mut self, term: f64) {
        let (mantissa, shift) = split(term);
        self.0.add(mantissa, shift);
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    pub fn mean(&self, count: u64) -> f64 {
        quotient(&self.0.value(), count as f64)
    }
}

impl Moments {
    #[inline]
    pub fn add(&mut self, term: f64) {
        let (mantissa, shift) = split(term);
        let square = u128::from(mantissa.unsigned_abs()).pow(2);
        self.sum.0.add(mantissa, shift);
        self.squares.add((square & ((1 << MANTISSA_BITS) - 1)) as i64, 2 * shift);
        self.squares.add((square >> MANTISSA_BITS) as i64, 2 * shift + MANTISSA_BITS);
    }

    pub fn merge(&mut self, other: &Self) {
        self.sum.merge(&other.sum);
        self.squares.merge(&other.squares);
    }

    /// The square root of the sum of squares, divided by `divisor`.
    pub fn root_of_squares(&self, divisor: f64) -> f64 {
        quotient(&self.squares.value().sqrt(), divisor)
    }

    /// The standard error of the mean of `count` numbers, of which any that were not added are 0. One has none.
    pub fn standard_error(&self, count: u64) -> f64 {
        let deviations = self.squares.value() * count - self.sum.0.value().pow(2);
        quotient(&deviations.sqrt(), count as f64 * (count.max(2) as f64 - 1.0).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(terms: &[f64]) -> Moments {
        let mut moments = Moments::default();
        for &term in terms {
            moments.add(term);
        }
        moments
    }

    #[test]
    fn small_terms_survive_beside_huge_ones() {
        assert_eq!(of(&[1e300, 0.25, -1e300, -3.5]).sum.mean(1), -3.25);
        assert_eq!(of(&[f64::MAX; 3]).sum.mean(3), f64::MAX);
        assert_eq!(of(&[5e-324; 4]).sum.mean(2), 1e-323);
    }

    /// Two numbers that lie 2 apart have a standard error of 1.
    #[test]
    fn the_spread_of_huge_numbers_is_kept() {
        assert_eq!(of(&[1e13, 1e13 + 2.0]).standard_error(2), 1.0);
        assert_eq!(of(&[-1e308, 1e308]).standard_error(2), 1e308);
    }
}
