//! Counts of returns in bounded memory, with no range known beforehand.

use serde::{Deserialize, Serialize};

const MOST_BINS: i64 = 400;
const MOST_BARS: i64 = 41;
/// Values are held in millionths, so that 0.3 falls in the bin that starts at 0.3.
const FINEST_POWER: i32 = -6;
/// Larger values do not fit 64 bits as millionths, and are held to 15 digits.
const LARGE: f64 = 1e12;
const POWERS_OF_TEN: [i64; 19] = {
    let (mut powers, mut position) = ([1; 19], 1);
    while position < powers.len() {
        powers[position] = 10 * powers[position - 1];
        position += 1;
    }
    powers
};

/// The bin width is the least power of ten that covers the values, so the order of adding them does not matter.
#[derive(Clone, PartialEq, Debug)]
pub struct Histogram {
    /// The bin width is 10 to this power.
    power: i32,
    first_bin: i64,
    counts: Vec<u64>,
}

/// The bars of a chart.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Bars {
    pub start: f64,
    pub width: f64,
    pub count: usize,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { power: FINEST_POWER, first_bin: 0, counts: Vec::new() }
    }
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: f64) {
        if value.abs() < LARGE {
            self.add_decimal((value * 1e6 + 0.5f64.copysign(value)) as i64, FINEST_POWER, 1);
        } else {
            let power = libm::log10(value.abs()) as i32 - 14;
            self.add_decimal((value / libm::exp10(power.into())).round() as i64, power, 1);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (bin, count) in other.bins() {
            self.add_decimal(bin, other.power, count);
        }
    }

    /// Bars that cover all of `histograms`, and the heights of each.
    pub fn chart(histograms: &[&Self]) -> (Bars, Vec<Vec<u64>>) {
        let mut all = Self::default();
        for histogram in histograms {
            all.merge(histogram);
        }
        let (least, most) = (all.first_bin, all.first_bin + all.counts.len() as i64 - 1);
        let bar_count = |bins: i64| most.div_euclid(bins) - least.div_euclid(bins) + 1;
        let bins = [1, 2, 5].into_iter().find(|&bins| bar_count(bins) <= MOST_BARS).unwrap_or(10);
        let (first, count) = (least.div_euclid(bins), bar_count(bins) as usize);
        let heights = histograms.iter().map(|histogram| {
            let mut heights = vec![0; count];
            for (bin, count) in histogram.bins() {
                heights[(all.bin_of(bin, histogram.power).div_euclid(bins) - first) as usize] += count;
            }
            heights
        });
        (Bars { start: all.start_of(first * bins), width: all.start_of(bins), count }, heights.collect())
    }

    fn start_of(&self, bin: i64) -> f64 {
        format!("{bin}e{}", self.power).parse().unwrap_or(0.0f64).clamp(f64::MIN, f64::MAX)
    }

    /// The number and the count of each bin that is not empty.
    fn bins(&self) -> impl Iterator<Item = (i64, u64)> {
        (self.first_bin..).zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }

    /// The bin of `digits` times 10 to a power that is no higher than the bins' own.
    #[inline]
    fn bin_of(&self, digits: i64, power: i32) -> i64 {
        let divisor = POWERS_OF_TEN.get((self.power - power) as usize);
        divisor.map_or(-i64::from(digits < 0), |&divisor| digits.div_euclid(divisor))
    }

    #[inline]
    fn add_decimal(&mut self, digits: i64, power: i32, count: u64) {
        while self.power < power {
            self.widen();
        }
        let position = usize::try_from(self.bin_of(digits, power) - self.first_bin);
        match position.ok().and_then(|position| self.counts.get_mut(position)) {
            Some(bin) => *bin += count,
            None => self.add_beyond(digits, power, count),
        }
    }

    #[cold]
    fn add_beyond(&mut self, digits: i64, power: i32, count: u64) {
        let bin = self.bin_of(digits, power);
        if self.counts.is_empty() {
            self.first_bin = bin;
        }
        let (first, end) = (self.first_bin.min(bin), (self.first_bin + self.counts.len() as i64).max(bin + 1));
        if end - first > MOST_BINS {
            self.widen();
        } else {
            self.counts.splice(..0, (first..self.first_bin).map(|_| 0));
            self.counts.resize((end - first) as usize, 0);
            self.first_bin = first;
        }
        self.add_decimal(digits, power, count);
    }

    fn widen(&mut self) {
        let narrow = std::mem::replace(self, Self { power: self.power + 1, ..Self::default() });
        self.merge(&narrow);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[f64]) -> Histogram {
        let mut histogram = Histogram::default();
        for &value in values {
            histogram.add(value);
        }
        histogram
    }

    #[test]
    fn decimal_values_fall_in_the_bars_that_they_start() {
        let (bars, heights) = Histogram::chart(&[&of(&[0.3, -0.7, 0.3]), &of(&[2.3])]);
        assert_eq!(bars, Bars { start: -0.7, width: 0.1, count: 31 });
        assert_eq!([heights[0][0], heights[0][10], heights[1][30]], [1, 2, 1]);
    }

    #[test]
    fn the_widest_returns_take_no_more_memory() {
        let histogram = of(&[1e13, 1e-6, -3.4e38, f64::MAX]);
        assert!(histogram.counts.len() <= 400);
        assert_eq!(histogram, of(&[1e-6, f64::MAX, -3.4e38, 1e13]));
        assert_eq!(Histogram::chart(&[&of(&[1e13, 3e13])]).0, Bars { start: 1e13, width: 5e11, count: 41 });
    }
}
