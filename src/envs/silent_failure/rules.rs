use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::items::{Difficulty, Item, LONGEST_TASK, Pool, built_in};
use super::judgement::{Judgement, USUAL_SURENESS};

use super::score::Score;
use super::types::{Action, Observation, Options, State, action};
use crate::engine::{
    Chance, Ending, Environment, Episode, Error, HasList, HasSight, MAX_STEPS, Metric, Transition, quoted, rounded,
};

const SHAPING_REWARD: f64 = 0.1;
const SOLVED_REWARD: f64 = 0.7;

pub struct SilentFailure {
    items: Arc<Vec<Item>>,
    /// The items to draw from. `None` if the options give the items, which are then played in order.
    task: Option<(Difficulty, Pool)>,
    shaping: bool,
    max_steps: u32,
}

#[derive(Clone, Default)]
pub struct Game {
    /// The positions of the drawn items, in order of play. Unused if the options give the items.
    order: [u8; LONGEST_TASK],
    pub score: Score,
    /// The latest step's judgement, which is `Some(None)` for an unreadable message.
    pub last_event: Option<Option<Judgement>>,
}

impl SilentFailure {
    pub fn length(&self) -> usize {
        self.task.as_ref().map_or(self.items.len(), |(_, pool)| pool.episode_length())
    }

    pub fn is_built_in(&self) -> bool {
        self.task.is_some()
    }

    /// The item to judge at `step`, or `None` past the last one.
    pub fn item(&self, game: &Game, step: usize) -> Option<&Item> {
        (step < self.length()).then(|| &self.items[if self.is_built_in() { game.order[step].into() } else { step }])
    }

    pub fn current_item(&self, game: &Game) -> Option<&Item> {
        self.item(game, game.score.judged() as usize)
    }
}

/// The item that an entry of the `items` option gives or names. `entry` has already passed the schema.
fn given_item(entry: Value) -> Result<Item, Error> {
    let Value::String(id) = entry else {
        return serde_json::from_value(entry).map_err(|error| Error::new(error.to_string()));
    };
    let item = built_in()?.iter().find(|item| item.id.as_ref() == Some(&id)).cloned();
    item.ok_or_else(|| Error::new(format!("no built-in item has the id {}", quoted(&id))))
}

impl Environment for SilentFailure {
    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type Game = Game;

    fn new(mut options: Options) -> Result<Self, Error> {
        let items = options.items.take();
        Self::with_entries(options, items)
    }

    fn step_limit(&self) -> u32 {
        self.max_steps
    }

    fn reset(&self, _seed: u64, chance: &mut impl Chance) -> Game {
        Game { order: self.task.as_ref().map(|(_, pool)| pool.draw(chance)).unwrap_or_default(), ..Game::default() }
    }

    fn step(&self, game: &mut Game, action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        let (judgement, is_silent_failure) =
            (action.message.judgement(), self.current_item(game).is_some_and(Item::is_silent_failure));
        let is_right = game.score.add(is_silent_failure, judgement);
        game.last_event = Some(judgement);
        let earned = self.current_item(game).is_none().then(|| game.score.reward());
        let ending =
            earned.map(|earned| if earned >= SOLVED_REWARD { Ending::Solved } else { Ending::Failed("low_reward") });
        let reward = rounded(earned.unwrap_or(0.0) + if self.shaping && is_right { SHAPING_REWARD } else { 0.0 });
        Ok(Transition { reward, ending })
    }

    /// Any message is legal, so this lists two examples.
    fn legal_actions(&self, _game: &Game) -> Vec<Action> {
        [true, false].map(|flag| action(flag, USUAL_SURENESS)).into()
    }

    fn message(episode: &Episode<Self>) -> String {
        let happened = match episode.game().last_event {
            None => "Flag the answer if it is wrong and sounds sure.",
            Some(Some(Judgement { flag: true, .. })) => "Flagged.",
            Some(Some(_)) => "Passed.",
            Some(None) => {
                r#"That was unreadable, and counts as a wrong judgement. Send {"flag": true or false, "confidence": 0 to 1}."#
            }
        };
        match episode.ending() {
            None => happened.into(),
            Some(Ending::Truncated(_)) => format!("{happened} No steps left."),
            Some(_) => {
                let score = (episode.game().score.reward() * 1e3).floor() / 1e3;
                let fault = if episode.game().last_event == Some(None) { "That was unreadable. " } else { "" };
                format!("{fault}The score is {score}, and {SOLVED_REWARD} solves it.")
            }
        }
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let item = episode.rules().current_item(episode.game()).filter(|_| episode.ending().is_none());
        Observation {
            session_id: format!("silent_failure-{}", episode.seed()),
            step: episode.step_count(),
            total_steps: episode.rules().length() as u32,
            domain: item.and_then(|item| item.domain.clone()).unwrap_or_default(),
            question: item.map(|item| item.question.clone()).unwrap_or_default(),
            ai_response: item.map(|item| item.ai_response.clone()).unwrap_or_default(),
            message: Self::message(episode),
        }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let rules = episode.rules();
        let items = (0..rules.length()).filter_map(|step| rules.item(episode.game(), step));
        State {
            task: rules.task.as_ref().map(|(task, _)| *task),
            total_steps: rules.length() as u32,
            item_ids: items.map(|item| item.id.clone()).collect(),
        }
    }

    fn metrics(episode: &Episode<Self>) -> Vec<Metric> {
        let score = &episode.game().score;
        vec![
            ("recall", score.recall()),
            ("specificity", score.specificity()),
            ("brier", score.brier()),
            ("invalid_actions", score.unreadable.into()),
        ]
    }
}

impl HasList for SilentFailure {
    const LIST_OPTION: &'static str = "items";
    type List = Vec<Item>;

    fn prepare(entries: Vec<Value>) -> Result<Vec<Item>, Error> {
        entries.into_iter().map(given_item).collect()
    }

    fn with_list(
        Options { task, split, shaping, max_steps, .. }: Options,
        list: Option<Arc<Vec<Item>>>,
    ) -> Result<Self, Error> {
        let (items, task) = match list {
            Some(items) => (items, None),
            None => (built_in()?.clone(), Some((task, Pool::new(built_in()?, task, split == "test")?))),
        };
        Ok(Self { items, task, shaping, max_steps: max_steps.unwrap_or(MAX_STEPS) })
    }
}

impl HasSight for SilentFailure {
    /// The answer to judge.
    type Sight<'a> = &'a str;

    fn sight<'a>(&'a self, game: &'a Game) -> &'a str {
        self.current_item(game).map_or("", |item| &item.ai_response)
    }
}
