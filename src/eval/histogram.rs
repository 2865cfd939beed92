//! Counts of returns in bounded memory, with no range known beforehand.

use serde::{Deserialize, Serialize};

const MOST_BINS: i64 = 400;
const MOST_BARS: i64 = 41;
/// Values are held in millionths, so that 0.3 falls in the bin that starts at 0.3.
const UNITS: f64 = 1e6;

/// The bin width is the least power of ten that covers the values, so the order of adding them does not matter.
#[derive(Clone, PartialEq, Debug)]
pub struct Histogram {
    width: i64,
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
        Self { width: 1, first_bin: 0, counts: Vec::new() }
    }
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.add_units((value * UNITS + 0.5f64.copysign(value)) as i64, 1);
    }

    pub fn merge(&mut self, other: &Self) {
        while self.width < other.width {
            self.widen();
        }
        other.bins().for_each(|(units, count)| self.add_units(units, count));
    }

    /// Bars that cover all of `histograms`, and the heights of each.
    pub fn chart(histograms: &[&Self]) -> (Bars, Vec<Vec<u64>>) {
        let mut all = Self::default();
        histograms.iter().for_each(|histogram| all.merge(histogram));
        let (least, most) = (all.first_bin * all.width, (all.first_bin + all.counts.len() as i64 - 1) * all.width);
        let bar_count = |width: i64| most.div_euclid(width) - least.div_euclid(width) + 1;
        let widths = [1, 2, 5].map(|multiple| multiple * all.width);
        let width = widths.into_iter().find(|&width| bar_count(width) <= MOST_BARS).unwrap_or(10 * all.width);
        let (first, count) = (least.div_euclid(width), bar_count(width) as usize);
        let heights = histograms.iter().map(|histogram| {
            let mut heights = vec![0; count];
            histogram.bins().for_each(|(units, count)| heights[(units.div_euclid(width) - first) as usize] += count);
            heights
        });
        (Bars { start: (first * width) as f64 / UNITS, width: width as f64 / UNITS, count }, heights.collect())
    }

    /// The start and count of each bin that is not empty.
    fn bins(&self) -> impl Iterator<Item = (i64, u64)> {
        let starts = (self.first_bin..).map(|bin| bin * self.width);
        starts.zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }

    #[inline]
    fn add_units(&mut self, units: i64, count: u64) {
        let position = usize::try_from(units.div_euclid(self.width) - self.first_bin);
        match position.ok().and_then(|position| self.counts.get_mut(position)) {
            Some(bin) => *bin += count,
            None => self.add_beyond(units, count),
        }
    }

    #[cold]
    fn add_beyond(&mut self, units: i64, count: u64) {
        let bin = units.div_euclid(self.width);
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
        self.add_units(units, count);
    }

    fn widen(&mut self) {
        let narrow = std::mem::replace(self, Self { width: self.width * 10, ..Self::default() });
        narrow.bins().for_each(|(units, count)| self.add_units(units, count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[f64]) -> Histogram {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.add(value));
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
        let histogram = of(&[1e11, 1e-6, -1e11]);
        assert!(histogram.counts.len() <= 400);
        assert_eq!(histogram, of(&[1e-6, -1e11, 1e11]));
    }
}
