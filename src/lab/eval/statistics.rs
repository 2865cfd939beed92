//! 95% intervals, and the size of gap that luck alone can make. docs/scoring.md gives the reasons.

pub const Z: f64 = 1.959_963_984_540_054;

/// A figure and its 95% interval.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub interval: [f64; 2],
}

/// Wilson's interval, which stays sensible with no wins at all.
pub fn rate_interval(wins: u64, episodes: u64) -> [f64; 2] {
    wilson(wins as f64, episodes as f64)
}

/// Wilson's interval for a rate whose rollouts come in `groups`, and which has this estimated variance. The rollouts
/// count as the number of independent ones that would vary as much (Korn and Graubard, 1998), but as no fewer than
/// the groups.
pub fn grouped_rate_interval(rate: f64, variance: f64, groups: u64, rollouts: u64) -> [f64; 2] {
    let effective = if groups < 2 || rate == 0.0 || rate == 1.0 {
        groups as f64
    } else {
        rate * (1.0 - rate) / variance * (Z / t_quantile(groups - 1)).powi(2)
    };
    let effective = effective.clamp(groups as f64, rollouts as f64);
    wilson(rate * effective, effective)
}

fn wilson(wins: f64, n: f64) -> [f64; 2] {
    let centre = (wins + Z * Z / 2.0) / (n + Z * Z);
    let reach = Z * (wins * (n - wins) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
    [if wins == 0.0 { 0.0 } else { centre - reach }, if wins == n { 1.0 } else { centre + reach }]
}

/// Student's interval. A single episode has no spread, so its interval is a point.
pub fn mean_interval(mean: f64, standard_error: f64, episodes: u64) -> [f64; 2] {
    let reach = if episodes < 2 { 0.0 } else { t_quantile(episodes - 1) * standard_error };
    [mean - reach, mean + reach].map(|end| end.clamp(f64::MIN, f64::MAX))
}

/// The interval for a mean of gaps from -1 to 1, such as those between two rates of success. Half a gap of each kind
/// is added (Agresti and Min, 2005), so that a few examples that agree do not claim certainty.
pub fn rate_gap_interval(sum: f64, sum_of_squares: f64, count: u64) -> [f64; 2] {
    let (mean, n) = (sum / count as f64, count as f64 + 2.0);
    let (centre, reach) = (sum / n, Z * (sum_of_squares + 1.0 - sum * sum / n).sqrt() / n);
    [(centre - reach).clamp(-1.0, mean), (centre + reach).clamp(mean, 1.0)]
}

/// The chance that at least one of `k` rollouts wins, estimated without bias from `rollouts` of them (Chen and others,
/// 2021). `k` must not be above `rollouts`.
pub fn pass_at(k: u64, wins: u64, rollouts: u64) -> f64 {
    let all_fail = (0..k).map(|drawn| (rollouts - wins).saturating_sub(drawn) as f64 / (rollouts - drawn) as f64);
    1.0 - all_fail.product::<f64>()
}

/// The 97.5% point of Student's t: tabled where the Cornish-Fisher series is poor.
pub fn t_quantile(degrees: u64) -> f64 {
    const TABLED: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    let (square, inverse) = (Z * Z, 1.0 / degrees as f64);
    let terms = [
        (square + 1.0) / 4.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
    ];
    let series = Z * (1.0 + inverse * (terms[0] + inverse * (terms[1] + inverse * terms[2])));
    if degrees <= 4 { TABLED[degrees as usize - 1] } else { series }
}

/// The gap between two players, and how large luck tends to make it: `z` standard deviations of luck are
/// `z * spread + correction`.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub gap: f64,
    pub spread: f64,
    pub correction: f64,
}

impl Evidence {
    /// A paired sign-flip test, with a continuity correction. For wins and losses it is McNemar's test. `spread` is the root
    /// of the sum of the squared gaps, over the number of episodes.
    pub fn paired(gap: f64, spread: f64, differing_episodes: u64) -> Self {
        Self { gap, spread, correction: spread / (differing_episodes.max(1) as f64).sqrt() }
    }

    /// For players that met different episodes. It combines the two intervals (Newcombe, 1998), and asks for no fewer episodes
    /// than the paired test would.
    pub fn unpaired(one: Estimate, other: Estimate, episodes: u64) -> Self {
        let (higher, lower) = if one.value > other.value { (one, other) } else { (other, one) };
        let gap = (one.value - other.value).clamp(f64::MIN, f64::MAX);
        let reach = libm::hypot(higher.value - higher.interval[0], lower.interval[1] - lower.value);
        let least = Self::paired(gap, gap.abs() / (episodes as f64).sqrt(), episodes);
        if reach > least.noise(Z) { Self { gap, spread: reach / Z, correction: 0.0 } } else { least }
    }

    pub fn reversed(self) -> Self {
        Self { gap: -self.gap + 0.0, ..self }
    }

    fn noise(self, z: f64) -> f64 {
        (z * self.spread + self.correction).min(f64::MAX)
    }

    fn z(self) -> f64 {
        if self.spread == 0.0 { 0.0 } else { (self.gap.abs() - self.correction) / self.spread }
    }
}

/// For each of several gaps, the size that luck alone can make. With Holm's correction, the chance that luck takes any of
/// them beyond that is at most 5%.
pub fn noise_of_each(all: &[Evidence]) -> Vec<f64> {
    let mut clearest_first: Vec<usize> = (0..all.len()).collect();
    clearest_first.sort_by(|&one, &other| all[other].z().total_cmp(&all[one].z()));
    let (mut noise, mut undecided) = (vec![0.0; all.len()], all.len());
    for position in clearest_first {
        noise[position] = all[position].noise(critical_z(undecided));
        undecided -= usize::from(all[position].gap.abs() > noise[position]);
    }
    noise
}

/// The z that a standard normal exceeds, either way, with a chance of 5% divided by `tests`.
fn critical_z(tests: usize) -> f64 {
    if tests < 2 {
        return Z;
    }
    let (mut low, mut high) = (Z, 10.0);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if libm::erfc(middle / std::f64::consts::SQRT_2) * tests as f64 > 0.05 { low = middle } else { high = middle }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 5e-4), "{found:?}");
    }

    /// The expected values are SciPy's.
    #[test]
    fn intervals_match_the_textbook() {
        assert_near(rate_interval(0, 100), [0.0, 0.036_993]);
        assert_near(rate_interval(81, 263), [0.255_289, 0.366_210]);
        // The sample 1, 2, ... 10, then 1, 2, 3.
        assert_near(mean_interval(5.5, 0.957_427, 10), [3.334_149, 7.665_851]);
        assert_near(mean_interval(2.0, 0.577_350, 3), [-0.484_138, 4.484_138]);
    }

    /// Five heads in five tosses have p = 1/16, and six in six p = 1/32.
    #[test]
    fn six_wins_to_none_is_the_first_gap_beyond_noise() {
        assert_eq!([are_called(&[5]), are_called(&[6])], [[false], [true]]);
    }

    /// Each count is of wins to none, in 100 episodes.
    fn are_called(wins: &[u64]) -> Vec<bool> {
        let evidence = |&wins: &u64| Evidence::paired(wins as f64 / 100.0, (wins as f64).sqrt() / 100.0, wins);
        let all: Vec<Evidence> = wins.iter().map(evidence).collect();
        all.iter().zip(noise_of_each(&all)).map(|(own, noise)| own.gap > noise).collect()
    }

    /// Six wins to none have p = 0.04 by this test, and twenty have p = 0.00002.
    #[test]
    fn a_gap_must_be_clearer_while_other_pairs_are_undecided() {
        assert!((critical_z(3) - 2.393_980).abs() < 1e-6);
        assert_eq!(are_called(&[6, 6, 20]), [false, false, true]);
        assert_eq!(are_called(&[20, 6, 20]), [true, true, true]);
    }
}
