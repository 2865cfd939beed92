//! The exact MDP of a world, found by running its own `step` through every outcome of chance.

use crate::engine::{Chance, Ending, HasSight, Table, Transition};

/// In a table, marks an action that may not be taken. It is below any value, so it is never the highest.
pub const ILLEGAL: f64 = -1e15;
/// A probability below this is too small to affect a return.
const NEGLIGIBLE: f64 = 1e-15;
/// The most chance outcomes to enumerate: enough for any table without hidden state, and some milliseconds of work.
const MOST_WAYS: usize = 300_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Outcome {
    pub probability: f64,
    pub reward: f64,
    pub state: usize,
    pub is_terminal: bool,
}

pub struct Mdp {
    pub action_count: usize,
    pub state_count: usize,
    /// The states in which the agent may have to act.
    pub reachable: Vec<usize>,
    /// Each start state with its probability.
    pub starts: Vec<(usize, f64)>,
    step_limit: u32,
    /// The outcomes of each action, state by state.
    outcomes: Vec<Vec<Outcome>>,
}

impl Mdp {
    /// Builds the MDP, or returns `None` if it is too large. With hidden state, every position behind a state is
    /// visited and weighted by its probability.
    pub fn enumerate<E: HasSight>(rules: &E, table: &Table<E>) -> Option<Self> {
        let (state_of, mut budget) = (|game: &E::Game| (table.state)(&rules.sight(game)), MOST_WAYS);
        let mut frontier = every_way(&mut budget, |chance| rules.reset(0, chance))?;
        let (state_count, action_count) = ((table.state_count)(&rules.sight(&frontier[0].0)), table.action_names.len());
        let starts = frontier.iter().map(|(game, probability)| (state_of(game), *probability)).collect();
        let (mut weights, mut outcomes) =
            (vec![0.0; state_count], vec![Vec::<Outcome>::new(); state_count * action_count]);

        while let Some((game, reach)) = frontier.pop() {
            let (state, weight) = (state_of(&game), if table.has_hidden_state { reach } else { 1.0 });
            if weights[state] > 0.0 && !table.has_hidden_state {
                continue;
            }
            weights[state] += weight;
            for (action, known) in outcomes[state * action_count..][..action_count].iter_mut().enumerate() {
                let ways = every_way(&mut budget, |chance| {
                    let mut next = game.clone();
                    rules.step(&mut next, &(table.action)(action), chance).ok().map(|transition| (transition, next))
                })?;
                for (way, probability) in ways {
                    let Some((Transition { reward, ending, .. }, next)) = way else { continue };
                    let is_terminal = !matches!(ending, None | Some(Ending::Truncated(_)));
                    let outcome =
                        Outcome { probability: weight * probability, reward, state: state_of(&next), is_terminal };
                    match known
                        .iter_mut()
                        .find(|other| Outcome { probability: outcome.probability, ..**other } == outcome)
                    {
                        Some(same) => same.probability += outcome.probability,
                        None => known.push(outcome),
                    }
                    frontier.extend((!is_terminal).then_some((next, outcome.probability)));
                }
            }
        }
        for (entry, known) in outcomes.iter_mut().enumerate() {
            for outcome in known.iter_mut() {
                outcome.probability /= weights[entry / action_count];
            }
        }
        let reachable = (0..state_count).filter(|&state| weights[state] > 0.0).collect();
        Some(Self { action_count, state_count, reachable, starts, step_limit: rules.step_limit(), outcomes })
    }

    pub fn outcomes(&self, state: usize, action: usize) -> &[Outcome] {
        &self.outcomes[state * self.action_count + action]
    }

    pub fn outcome_count(&self) -> usize {
        self.outcomes.iter().map(Vec::len).sum()
    }

    /// The expected reward of an action, plus the discounted value of where it leads.
    pub fn action_value(&self, state: usize, action: usize, values: &[f64], gamma: f64) -> f64 {
        let worth = |outcome: &Outcome| {
            let future = if outcome.is_terminal { 0.0 } else { values[outcome.state] };
            outcome.probability * (outcome.reward + gamma * future)
        };
        self.outcomes(state, action).iter().map(worth).reduce(|sum, worth| sum + worth).unwrap_or(ILLEGAL)
    }

    pub fn value_at_start(&self, values: &[f64]) -> f64 {
        self.starts.iter().map(|&(state, probability)| probability * values[state]).sum()
    }

    /// The highest expected return within the step limit, undiscounted.
    pub fn best_return(&self) -> f64 {
        let (mut values, mut longer) = (vec![0.0; self.state_count], vec![0.0; self.state_count]);
        for _ in 0..self.step_limit {
            for &state in &self.reachable {
                let worths = (0..self.action_count).map(|action| self.action_value(state, action, &values, 1.0));
                longer[state] = worths.fold(f64::MIN, f64::max);
            }
            if longer == values {
                break;
            }
            std::mem::swap(&mut values, &mut longer);
        }
        self.value_at_start(&values)
    }

    /// The expected return of a policy within the step limit, undiscounted.
    pub fn policy_return(&self, policy: &[u8]) -> f64 {
        let (mut total, mut spread, mut arriving) = (0.0, self.starts.clone(), vec![0.0; self.state_count]);
        let mut occupied = Vec::new();
        for _ in 0..self.step_limit {
            for (state, share) in spread.drain(..).filter(|&(_, share)| share > NEGLIGIBLE) {
                for outcome in self.outcomes(state, policy[state].into()) {
                    total += share * outcome.probability * outcome.reward;
                    if !outcome.is_terminal {
                        occupied.extend((arriving[outcome.state] == 0.0).then_some(outcome.state));
                        arriving[outcome.state] += share * outcome.probability;
                    }
                }
            }
            spread.extend(occupied.drain(..).map(|state| (state, std::mem::take(&mut arriving[state]))));
            if spread.is_empty() {
                break;
            }
        }
        total
    }

    /// The states that a policy passes when chance does not interfere, until it ends or comes back to one.
    pub fn route(&self, policy: &[u8]) -> Vec<usize> {
        let mut route = vec![self.starts[0].0];
        while let Some(outcome) = route.last().and_then(|&state| self.outcomes(state, policy[state].into()).first()) {
            let is_end = outcome.is_terminal || route.contains(&outcome.state);
            route.push(outcome.state);
            if is_end {
                break;
            }
        }
        route
    }
}

/// Calls `run` once for each way that its draws can fall, and returns the possible results with their probabilities.
/// Returns `None` if that takes more calls than `budget` has left.
fn every_way<T>(budget: &mut usize, mut run: impl FnMut(&mut Odometer) -> T) -> Option<Vec<(T, f64)>> {
    let (mut odometer, mut ways) = (Odometer { wheels: Vec::new(), position: 0, probability: 1.0 }, Vec::new());
    loop {
        *budget = budget.checked_sub(1)?;
        let result = run(&mut odometer);
        ways.extend((odometer.probability > 0.0).then_some((result, odometer.probability)));
        if !odometer.turn() {
            return Some(ways);
        }
    }
}

/// Counts through every combination of draws. Each draw has a wheel: its current choice, and its number of choices.
struct Odometer {
    wheels: Vec<(u32, u32)>,
    position: usize,
    probability: f64,
}

impl Odometer {
    fn read(&mut self, count: u32) -> u32 {
        if self.position == self.wheels.len() {
            self.wheels.push((0, count));
        }
        self.position += 1;
        self.wheels[self.position - 1].0
    }

    /// Moves on to the next combination. Returns false when none is left.
    fn turn(&mut self) -> bool {
        while self.wheels.pop_if(|(choice, count)| *choice + 1 == *count).is_some() {}
        (self.position, self.probability) = (0, 1.0);
        self.wheels.last_mut().map(|(choice, _)| *choice += 1).is_some()
    }
}

impl Chance for Odometer {
    fn below(&mut self, count: u32) -> u32 {
        self.probability /= f64::from(count);
        self.read(count)
    }

    fn weighted(&mut self, probabilities: &[f64]) -> usize {
        let choice = self.read(probabilities.len() as u32) as usize;
        self.probability *= probabilities[choice];
        choice
    }
}

#[cfg(test)]
#[test]
fn later_draws_may_depend_on_earlier_ones() {
    let ways = every_way(&mut 5, |chance| match chance.weighted(&[0.75, 0.0, 0.25]) {
        0 => 10 + chance.below(3),
        other => other as u32,
    });
    assert_eq!(ways.unwrap(), [(10, 0.25), (11, 0.25), (12, 0.25), (2, 0.25)]);
}
