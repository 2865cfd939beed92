//! Q-learning and SARSA for an environment that has no table of its own. Each observation gets a row when it first comes up.

use super::rollout::Rollout;
use crate::lab::learn::Settings;

/// A row of action values for each observation. An action beyond a row's end has the value 0.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Lookup(pub Vec<Vec<f32>>);

/// The chance of a random action, which falls from 1 to `epsilon`. Otherwise the first action that was paid would stay
/// ahead for long, only because the others had hardly been tried.
pub fn exploration(epsilon: f64, steps: u64) -> f32 {
    const STEPS_OF_THE_FALL: f64 = 40_000.0;
    epsilon.max(1.0 - steps as f64 / STEPS_OF_THE_FALL) as f32
}

impl Lookup {
    /// One of the highest actions, or with the chance `epsilon` any. Without a row, all are alike.
    pub fn chances(&self, row: Option<usize>, legal: &[u16], epsilon: f32, chances: &mut Vec<f32>) {
        let value = |action: u16| row.map_or(0.0, |row| self.value(row, action));
        let best = legal.iter().map(|&action| value(action)).fold(f32::MIN, f32::max);
        let tied = legal.iter().filter(|&&action| value(action) == best).count();
        chances.clear();
        let chance = |&action: &u16| {
            epsilon / legal.len() as f32 + (1.0 - epsilon) * f32::from(value(action) == best) / tied as f32
        };
        chances.extend(legal.iter().map(chance));
    }

    /// SARSA values the next observation by the action that was taken there, and Q-learning by the best.
    pub fn learn(&mut self, Rollout { frames, steps, .. }: &Rollout, settings: Settings, is_on_policy: bool) {
        let (row_of, mut taken) = (|frame| frames.inputs(frame)[0].0 as usize, vec![None; frames.len()]);
        // From the last step back, so that a reward reaches the steps before it in one pass.
        for step in steps.iter().rev() {
            taken[step.frame] = Some(step.action);
            let ahead = step.next.map_or(0.0, |next| match taken[next].filter(|_| is_on_policy) {
                Some(action) => self.value(row_of(next), action),
                None => frames
                    .legal(next)
                    .iter()
                    .map(|&action| self.value(row_of(next), action))
                    .reduce(f32::max)
                    .unwrap_or(0.0),
            });
            let value = self.value_mut(row_of(step.frame), step.action.into());
            *value += settings.alpha as f32 * (step.reward + settings.gamma as f32 * ahead - *value);
        }
    }

    fn value(&self, row: usize, action: u16) -> f32 {
        self.0.get(row).and_then(|row| row.get(usize::from(action))).copied().unwrap_or(0.0)
    }

    fn value_mut(&mut self, row: usize, action: usize) -> &mut f32 {
        self.0.resize(self.0.len().max(row + 1), Vec::new());
        let row = &mut self.0[row];
        row.resize(row.len().max(action + 1), 0.0);
        &mut row[action]
    }
}
