//! 95% intervals, and the size of gap that luck alone can make. docs/compare.md gives the reasons.

const Z: f64 = 1.959_963_984_540_054;

/// Wilson's interval, which stays sensible with no wins at all.
pub fn rate_interval(wins: u64, episodes: u64) -> [f64; 2] {
    wilson(wins as f64, episodes as f64)
}

/// Wilson's interval for a rate whose rollouts come in `groups`, and which has this estimated variance. The rollouts
/// count as the number of independent ones that would vary as much (Korn and Graubard, 1998), but as no fewer than
/// the groups.
pub fn grouped_rate_interval(rate: f64, variance: f64, groups: u64, rollouts: u64) -> [f64; 2] {
    let effective = match groups < 2 || rate == 0.0 || rate == 1.0 {
        true => groups as f64,
        false => rate * (1.0 - rate) / variance * (Z / t_quantile(groups - 1)).powi(2),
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
pub fn mean_interval(mean: f64, mean_square: f64, episodes: u64) -> [f64; 2] {
    if episodes < 2 {
        return [mean; 2];
    }
    let reach = t_quantile(episodes - 1) * ((mean_square - mean * mean).max(0.0) / (episodes - 1) as f64).sqrt();
    [mean - reach, mean + reach]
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

/// The mean gap that two equally good players would stay within 95% of the time, given the size of their gap in each
/// episode: a paired sign-flip test, with a continuity correction. For wins and losses it is McNemar's test.
pub fn noise(squared_gaps: f64, differing_episodes: u64, episodes: u64) -> f64 {
    if differing_episodes == 0 {
        return 0.0;
    }
    (Z * squared_gaps.sqrt() + (squared_gaps / differing_episodes as f64).sqrt()) / episodes as f64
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
        assert_near(mean_interval(5.5, 38.5, 10), [3.334_149, 7.665_851]);
        assert_near(mean_interval(2.0, 14.0 / 3.0, 3), [-0.484_138, 4.484_138]);
    }

    /// Five heads in five tosses have p = 1/16, and six in six p = 1/32.
    #[test]
    fn six_wins_to_none_is_the_first_gap_beyond_noise() {
        assert!(noise(5.0, 5, 100) > 0.05);
        assert!(noise(6.0, 6, 100) < 0.06);
    }
}
