//! Lets an agent play in every lane, and writes down what happens.

use ndarray::Array2;

use super::agent::{Agent, Brain, draw};
use super::lanes::{Arena, Lanes, Order};
use super::lookup::exploration;
use super::network::{VALUE, flat, he_weight};
use super::ppo::softmax;
use super::progress::Figures;
use super::rollout::{Rollout, Step};
use crate::backend::Start;
use crate::engine::json::{AnyEpisode, shown};
use crate::engine::{Ending, Error, Input, Stream};
use crate::record::Record;

/// A longer episode is cut off, since GRPO holds whole episodes in memory.
const MOST_STEPS: u32 = 5000;
/// Beyond this, sums of rewards would overflow the network's floats.
const LARGEST_REWARD: f64 = 1e15;

pub struct Actor {
    pub rollout: Rollout,
    pub stream: Stream,
    /// The episodes that have ended since this was last taken.
    pub figures: Figures,
    /// The number of episodes that have been started.
    pub started: u64,
    /// The latest whole episode of the first lane, if it could not be played again here.
    pub record: Option<Record>,
    is_learning: bool,
    /// A lane without an episode under way has none.
    seats: Vec<Option<Seat>>,
    /// The outputs for the frames from this one on.
    outputs: (usize, Array2<f32>),
    recording: Option<Record>,
}

#[derive(Default)]
struct Seat {
    episode: u64,
    frame: usize,
    /// The step that led here, if it is in the rollout.
    last_step: Option<usize>,
    /// The actions that were refused here, and why the last was.
    refused: (Vec<u16>, Option<Error>),
}

impl Actor {
    pub fn new(lanes: &dyn Lanes, stream: Stream, is_learning: bool) -> Self {
        let seats = (0..lanes.count()).map(|_| None).collect();
        Self {
            rollout: Rollout::default(),
            stream,
            figures: Figures::default(),
            started: 0,
            record: None,
            is_learning,
            seats,
            outputs: Default::default(),
            recording: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.seats.iter().all(Option::is_none)
    }

    /// Forgets the rollout. The episodes under way go on.
    pub fn clear(&mut self) {
        self.rollout.clear();
        for seat in self.seats.iter_mut().flatten() {
            seat.last_step = None;
        }
    }

    /// Adds a frame for each episode under way, and values all the new frames.
    pub fn look(&mut self, arena: &Arena, lanes: &dyn Lanes, agent: &mut Agent) -> Result<(), Error> {
        for lane in 0..self.seats.len() {
            self.observe(lane, arena, self.seats[lane].is_some().then(|| lanes.episode(lane)), agent)?;
        }
        let Rollout { frames, values, .. } = &mut self.rollout;
        let observations: Vec<&[Input]> = (values.len()..frames.len()).map(|frame| frames.inputs(frame)).collect();
        match &mut agent.brain {
            Brain::Network(network) if !observations.is_empty() => {
                let usual_inputs = (frames.inputs.len() / frames.len()).max(4);
                network.grow(agent.senses.count(), agent.actions.len(), || he_weight(usual_inputs, &mut self.stream));
                self.outputs = (values.len(), network.forward(&observations).outputs);
                values.extend(self.outputs.1.column(VALUE).iter().map(|value| value * agent.value_unit));
            }
            _ => values.resize(frames.len(), 0.0),
        }
        Ok(())
    }

    fn observe(
        &mut self,
        lane: usize,
        arena: &Arena,
        episode: Option<&AnyEpisode>,
        agent: &mut Agent,
    ) -> Result<(), Error> {
        let (Some(seat), Some(episode)) = (&mut self.seats[lane], episode) else { return Ok(()) };
        agent.adapt_actions(&arena.setup.env, episode)?;
        if self.is_learning {
            agent.adapt_senses(episode)?;
        }
        seat.frame = agent.observe(&arena.setup.env, episode, &seat.refused.0, &mut self.rollout.frames);
        if let Some(step) = seat.last_step {
            self.rollout.steps[step].next = Some(seat.frame);
        }
        Ok(())
    }

    /// Takes a step in each episode that was looked at. A free lane starts the episode that `start` gives for its
    /// number, if there is one. Returns how many steps were taken.
    pub async fn act(
        &mut self,
        arena: &Arena,
        lanes: &mut dyn Lanes,
        agent: &mut Agent,
        mut start: impl FnMut(u64) -> Option<Start>,
    ) -> Result<u64, Error> {
        let (mut orders, mut taken_chances, mut chances) =
            (Vec::with_capacity(self.seats.len()), vec![0.0; self.seats.len()], Vec::new());
        for (lane, taken_chance) in taken_chances.iter_mut().enumerate() {
            if let Some(seat) = &self.seats[lane] {
                self.chances(seat, agent, &mut chances)?;
                let position = draw(&chances, &mut self.stream);
                *taken_chance = chances[position];
                orders.push((lane, Order::Act(self.rollout.frames.legal(seat.frame)[position])));
            } else if let Some(start) = start(self.started) {
                self.seats[lane] = Some(Seat { episode: self.started, ..Seat::default() });
                self.started += 1;
                orders.push((lane, Order::Reset(start)));
            }
        }
        let (refusals, before) = (lanes.obey(&orders, &agent.actions).await?, self.rollout.steps.len());
        for (lane, order) in &orders {
            let (episode, refusal) = (lanes.episode(*lane), refusals.iter().find(|(own, _)| own == lane));
            let Some(seat) = &mut self.seats[*lane] else { continue };
            match (order, refusal) {
                (&Order::Act(action), Some((_, reason))) => {
                    seat.refused.0.push(action);
                    seat.refused.1 = Some(reason.clone());
                    continue;
                }
                (&Order::Act(action), None) => {
                    let reward = reward_for(episode, arena).map_err(|error| {
                        error.at(&format!("on the action {}", shown(&agent.actions[usize::from(action)])))
                    })?;
                    (seat.last_step, seat.refused) = (Some(self.rollout.steps.len()), Default::default());
                    self.rollout.steps.push(Step {
                        episode: seat.episode,
                        frame: seat.frame,
                        action,
                        chance: taken_chances[*lane],
                        reward,
                        next: None,
                    });
                }
                (Order::Reset(_), _) if episode.is_done() => return Err(Error::new("its reset ends the episode")),
                (Order::Reset(_), _) => {}
            }
            if *lane == 0 {
                self.keep_record(arena, order, episode, agent);
            }
            self.settle(*lane, arena, episode, agent)?;
        }
        Ok((self.rollout.steps.len() - before) as u64)
    }

    /// Puts the probabilities of the seat's legal actions into `chances`.
    fn chances(&self, seat: &Seat, agent: &Agent, chances: &mut Vec<f32>) -> Result<(), Error> {
        let (frames, (first, outputs)) = (&self.rollout.frames, &self.outputs);
        let legal = frames.legal(seat.frame);
        if legal.is_empty() {
            let refusal = seat.refused.1.clone().map(|reason| reason.at("it refused every action, and the last"));
            return Err(refusal.unwrap_or_else(|| Error::new("it lists no action that its schema allows")));
        }
        match &agent.brain {
            Brain::Network(_) => _ = softmax(&flat(outputs)[(seat.frame - first) * outputs.ncols()..], legal, chances),
            Brain::Table(table) => {
                let epsilon =
                    if self.is_learning { exploration(agent.settings.epsilon, agent.progress.steps) } else { 0.0 };
                table.chances(frames.inputs(seat.frame).first().map(|(row, _)| *row as usize), legal, epsilon, chances);
            }
        }
        Ok(())
    }

    /// Frees the lane if its episode is over.
    fn settle(&mut self, lane: usize, arena: &Arena, episode: &AnyEpisode, agent: &mut Agent) -> Result<(), Error> {
        let progress = episode.progress();
        match progress.ending {
            None if progress.step_count < MOST_STEPS => return Ok(()),
            None | Some(Ending::Truncated(_)) => self.observe(lane, arena, Some(episode), agent)?,
            Some(_) => {}
        }
        if episode.given_rewards().is_some_and(|rewards| rewards.numbers == 0) {
            return Err(Error::new("no step's reward was a number; None and NaN arrive as null"));
        }
        self.figures.add(progress.total_reward, arena.scoring.success.judge(episode, progress.total_reward));
        self.rollout.returns.extend(self.seats[lane].take().map(|seat| (seat.episode, progress.total_reward)));
        if lane == 0 {
            self.record = self.recording.take();
        }
        Ok(())
    }

    fn keep_record(&mut self, arena: &Arena, order: &Order, episode: &AnyEpisode, agent: &Agent) {
        let Some(result) = episode.given_result() else { return };
        if let Order::Reset(Start { seed, options }) = order {
            self.recording = Some(Record::new(&arena.setup.env, *seed, arena.setup.options.with(options.clone())));
        }
        let Some(record) = &mut self.recording else { return };
        if let Order::Act(id) = order {
            record.actions.push(agent.actions[usize::from(*id)].clone());
        }
        record.results.get_or_insert_default().push(result.clone());
    }
}

fn reward_for(episode: &AnyEpisode, arena: &Arena) -> Result<f32, Error> {
    if let Some(result) = episode.given_result() {
        arena.scoring.check_step(result).map_err(|failure| Error::new(failure.message))?;
    }
    let reward = episode.progress().reward.unwrap_or(0.0);
    if reward.abs() <= LARGEST_REWARD {
        Ok(reward as f32)
    } else {
        Err(Error::new(format!("the reward {reward:e} is too large to learn from")))
    }
}
