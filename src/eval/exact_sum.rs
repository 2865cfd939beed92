/// A sum in fixed point. Unlike a sum of floats, it does not depend on the order of its terms.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct ExactSum {
    whole: i128,
    /// The fractional part, in units of 1 / [`SCALE`].
    fraction: i128,
}

const SCALE: f64 = (1u64 << 62) as f64;

impl ExactSum {
    #[inline]
    pub fn add(&mut self, term: f64) {
        // Terms go through i64 where they fit, since converting a float to i128 is slow.
        if term.abs() < SCALE {
            let whole = term as i64;
            self.whole += i128::from(whole);
            self.fraction += i128::from(((term - whole as f64) * SCALE) as i64);
        } else {
            self.whole += term as i128;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.whole += other.whole;
        self.fraction += other.fraction;
    }

    pub fn value(self) -> f64 {
        self.whole as f64 + self.fraction as f64 / SCALE
    }
}

#[cfg(test)]
#[test]
fn small_terms_survive_beside_huge_ones() {
    let mut sum = ExactSum::default();
    [1e22, 0.25, -1e22, -3.5].into_iter().for_each(|term| sum.add(term));
    assert_eq!(sum.value(), -3.25);
}
