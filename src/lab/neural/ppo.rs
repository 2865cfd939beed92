//! Proximal policy optimisation (Schulman et al., 2017). GRPO (Shao et al., 2024) is the same update with other advantages.

use ndarray::Array2;

use super::adam::Adam;
use super::network::{Network, VALUE, add_scaled, flat, flat_mut};
use super::rollout::{Frames, Rollout, Step};
use crate::engine::{Chance, Input, Stream};
use crate::lab::learn::Settings;

const MINIBATCH: usize = 256;
/// How far an advantage looks ahead, before it trusts the values.
const LAMBDA: f32 = 0.95;
const VALUE_WEIGHT: f32 = 0.5;

/// One step, as the update sees it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub frame: usize,
    pub action: u16,
    pub old_chance: f32,
    pub advantage: f32,
    /// What the value should have been. GRPO learns no values.
    pub target: Option<f32>,
}

/// PPO's advantages, by generalised advantage estimation (Schulman et al., 2016): how much better a step turned out than
/// its frame's value.
pub fn against_values(Rollout { values, steps, .. }: &Rollout, gamma: f32) -> Vec<Sample> {
    let (mut advantages, mut samples) = (vec![0.0; values.len()], Vec::with_capacity(steps.len()));

    for step in steps.iter().rev() {
        let ahead = step.next.map_or(0.0, |next| values[next] + LAMBDA * advantages[next]);
        let target = step.reward + gamma * ahead;
        advantages[step.frame] = target - values[step.frame];
        samples.push(Sample {
            frame: step.frame,
            action: step.action,
            old_chance: step.chance,
            advantage: advantages[step.frame],
            target: Some(target),
        });
    }
    samples
}

/// GRPO's advantages: how much more a step's episode earned than the others from the same start. `returns` must be
/// sorted, and have whole groups.
pub fn against_group(Rollout { steps, returns, .. }: &Rollout, group_size: usize) -> Vec<Sample> {
    let advantages: Vec<f32> =
        returns.chunks(group_size).flat_map(|group| standard_scores(group.iter().map(|(_, earned)| *earned))).collect();
    let sample = |step: &Step| {
        let advantage = advantages[(step.episode - returns[0].0) as usize];
        Sample { frame: step.frame, action: step.action, old_chance: step.chance, advantage, target: None }
    };
    steps.iter().map(sample).collect()
}

/// By how many deviations each value lies above their mean. Values that differ only by rounding all get 0.
pub fn standard_scores(values: impl ExactSizeIterator<Item = f64> + Clone) -> Vec<f32> {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    let deviation = (values.clone().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    values.map(|value| if deviation > 1e-9 * mean.abs() { ((value - mean) / deviation) as f32 } else { 0.0 }).collect()
}

pub struct Update<'a> {
    pub frames: &'a Frames,
    pub settings: Settings,
    pub epochs: usize,
}

impl Update<'_> {
    pub fn improve(&self, network: &mut Network, adam: &mut Adam, samples: &mut [Sample], stream: &mut Stream) {
        let size = samples.len().div_ceil((samples.len() / MINIBATCH).max(1)).max(1);
        for _ in 0..self.epochs {
            shuffle(samples, stream);
            for minibatch in samples.chunks(size) {
                let gradient = self.gradient(network, minibatch);
                adam.step(network, &gradient, self.settings.learning_rate as f32);
            }
        }
    }

    /// That of the mean loss. Its two halves are worked out apart, so that a second thread changes no result.
    pub fn gradient(&self, network: &Network, minibatch: &[Sample]) -> Network {
        let (one, other) = minibatch.split_at(minibatch.len() / 2);
        let of_half = |half: &[Sample]| {
            let observations: Vec<&[Input]> = half.iter().map(|sample| self.frames.inputs(sample.frame)).collect();
            let seen = network.forward(&observations);
            network.backward(&observations, &seen, &self.slopes(half, &seen.outputs, 1.0 / minibatch.len() as f32))
        };
        let (mut gradient, rest) = both(|| of_half(one), || of_half(other));
        for (sums, terms) in gradient.layers_mut().into_iter().zip(rest.layers()) {
            add_scaled(sums, 1.0, terms);
        }
        gradient
    }

    /// The slope by each output of `share` times each sample's loss, which is
    ///
    /// −min(ratio · advantage, clip(ratio) · advantage) + VALUE_WEIGHT · (value − target)² − entropy_bonus · entropy.
    fn slopes(&self, samples: &[Sample], outputs: &Array2<f32>, share: f32) -> Array2<f32> {
        let (clip, bonus, width) = (self.settings.clip as f32, self.settings.entropy as f32, outputs.ncols());
        let (mut slopes, mut chances) = (Array2::zeros(outputs.dim()), Vec::new());
        let rows = flat(outputs).chunks_exact(width).zip(flat_mut(&mut slopes).chunks_exact_mut(width));
        for (sample, (outputs, slopes)) in samples.iter().zip(rows) {
            let legal = self.frames.legal(sample.frame);
            let log_total = softmax(outputs, legal, &mut chances);
            let surprise = |action: u16| log_total - outputs[logit(action)];
            let entropy: f32 = legal.iter().zip(&chances).map(|(&action, chance)| chance * surprise(action)).sum();
            let ratio = chances[legal.partition_point(|&action| action < sample.action)] / sample.old_chance;
            let is_clipped = if sample.advantage > 0.0 { ratio > 1.0 + clip } else { ratio < 1.0 - clip };
            let push = if is_clipped { 0.0 } else { ratio * sample.advantage };
            for (&action, chance) in legal.iter().zip(&chances) {
                let of_policy = push * (chance - f32::from(action == sample.action));
                slopes[logit(action)] = share * (of_policy + bonus * chance * (entropy - surprise(action)));
            }
            slopes[VALUE] = sample.target.map_or(0.0, |target| share * 2.0 * VALUE_WEIGHT * (outputs[VALUE] - target));
        }
        slopes
    }
}

fn logit(action: u16) -> usize {
    usize::from(action) + 1
}

/// Puts each legal action's probability into `chances`, and returns the logarithm of their total before it was made 1.
/// It uses `libm`, since the platforms' own exponentials differ in the last bit.
pub fn softmax(outputs: &[f32], legal: &[u16], chances: &mut Vec<f32>) -> f32 {
    // A smaller probability could never be drawn, and would lead to subnormal slopes.
    const LOWEST_LOGIT: f32 = -30.0;
    let top = legal.iter().map(|&action| outputs[logit(action)]).fold(f32::MIN, f32::max);
    chances.clear();
    chances.extend(legal.iter().map(|&action| libm::expf((outputs[logit(action)] - top).max(LOWEST_LOGIT))));
    let total: f32 = chances.iter().sum();
    for chance in chances {
        *chance /= total;
    }
    top + libm::logf(total)
}

fn shuffle(samples: &mut [Sample], stream: &mut Stream) {
    for last in 1..samples.len() {
        samples.swap(last, stream.below(last as u32 + 1) as usize);
    }
}

/// Side by side, if the caller is in a pool of threads.
fn both<T: Send>(one: impl FnOnce() -> T + Send, other: impl FnOnce() -> T + Send) -> (T, T) {
    #[cfg(feature = "cli")]
    if rayon::current_thread_index().is_some() {
        return rayon::join(one, other);
    }
    (one(), other())
}
