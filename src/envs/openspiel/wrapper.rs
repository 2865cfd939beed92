use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::script::Script;
use super::types::{Action, OPPONENTS, Observation, Options, OptionsOf, State};
use super::{ActionSet, Luck, Spiel};
use crate::engine::json::{Object, object};
use crate::engine::{
    BuiltInPolicy, Chance, EPISODES_PER_SEED, Environment, Episode, Error, Explanation, HasSight, Metric, Stream,
    Table, Transition, counted,
};

const TERMINAL_PLAYER: i8 = -4;

pub struct OpenSpiel<G> {
    pub spiel: G,
    pub seat: u8,
    /// The opponent's policy: a position in [`OPPONENTS`], or past its end for the game's expert.
    opponent: usize,
    script: Script,
    game_params: Object,
    step_limit: u32,
}

#[derive(Clone, Copy)]
pub struct Game<Position> {
    pub position: Position,
    /// The number of moves by all seats.
    moves: u32,
    pub last_action: Option<u8>,
    opponent_last_action: Option<u8>,
    /// How many of the script's draws, and of its opponents' moves, have been used.
    scripted: (u32, u8),
    episode_number: u32,
}

pub struct Sight<'a, G: Spiel> {
    pub rules: &'a OpenSpiel<G>,
    /// The game is private, so that policies see only what the methods return.
    game: &'a Game<G::Position>,
}

impl<G: Spiel> Sight<'_, G> {
    #[inline]
    pub fn seen(&self) -> G::Seen {
        G::seen(&self.game.position, self.rules.seat)
    }

    #[inline]
    pub fn legal(&self) -> ActionSet {
        self.rules.spiel.legal(&self.game.position)
    }

    /// Which episode of an evaluation this is, from 0.
    pub fn episode_number(&self) -> u32 {
        self.game.episode_number
    }
}

impl<G: Spiel> OpenSpiel<G> {
    pub const RANDOM: BuiltInPolicy<Self> = BuiltInPolicy {
        name: "random",
        summary: "any legal action",
        choose: |sight, stream| {
            match sight.legal() {
                // The same draw, but faster. In most games the compiler knows that every action is legal.
                legal if legal == ActionSet::below(G::ACTIONS.len()) => stream.below(legal.len()) as u8,
                legal => legal.pick(stream),
            }
            .into()
        },
        explain: |sight| {
            Explanation::without_plan(format!(
                "One of {}, at random.",
                counted(sight.legal().len() as usize, "legal action")
            ))
        },
    };

    /// The table of a game whose actions are always legal and which has no hidden state.
    pub const fn table(
        state_count: fn(&Sight<G>) -> usize,
        state: fn(&Sight<G>) -> usize,
        state_name: fn(&Sight<G>, usize) -> String,
    ) -> Table<Self> {
        Table {
            action_names: G::ACTIONS,
            action: |column| (column as u8).into(),
            state_count,
            state,
            state_name,
            legal: None,
            has_hidden_state: false,
            world: |episode| episode.rules().world(),
        }
    }

    /// The options that define the world. They leave out the script, which fits only one episode.
    fn world(&self) -> Value {
        let parameters = G::PARAMETERS.iter().map(|parameter| parameter.name).zip(parameters::<G>(&self.game_params));
        let opponent = if self.spiel.players() > 1 { self.opponent_name() } else { OPPONENTS[0] };
        object([
            ("game_params", parameters.collect()),
            ("agent_player", self.seat.into()),
            ("opponent_policy", opponent.into()),
        ])
    }

    #[inline(always)]
    pub(super) fn has_script(&self) -> bool {
        !(self.script.chance.is_empty() && self.script.opponent.is_empty())
    }

    pub fn opponent_name(&self) -> &'static str {
        OPPONENTS.get(self.opponent).copied().or(G::EXPERT).unwrap_or_default()
    }

    #[inline(always)]
    fn start(&self, seed: u64, chance: &mut impl Chance) -> Result<Game<G::Position>, Error> {
        let mut luck = Luck { script: &self.script.chance, chance };
        let position = self.spiel.deal(&mut luck)?;
        let scripted = ((self.script.chance.len() - luck.script.len()) as u32, 0);
        let episode_number = (seed % EPISODES_PER_SEED) as u32;
        let mut game =
            Game { position, moves: 0, last_action: None, opponent_last_action: None, scripted, episode_number };
        self.play_opponents(&mut game, self.seat, chance)?;
        Ok(game)
    }

    #[inline(always)]
    fn play_round(&self, game: &mut Game<G::Position>, action: u8, chance: &mut impl Chance) -> Result<(), Error> {
        self.play(game, action, chance)?;
        self.play_opponents(game, self.spiel.players() - 1, chance)
    }

    /// Plays on a copy of the game, since a script can fail half-way through a round.
    #[cold]
    fn play_scripted_round(
        &self,
        game: &mut Game<G::Position>,
        action: u8,
        chance: &mut impl Chance,
    ) -> Result<(), Error> {
        let mut next = *game;
        self.play_round(&mut next, action, chance).map(|()| *game = next)
    }

    #[inline(always)]
    fn play(&self, game: &mut Game<G::Position>, action: u8, chance: &mut impl Chance) -> Result<(), Error> {
        let mut luck = Luck { script: &self.script.chance[game.scripted.0 as usize..], chance };
        self.spiel.play(&mut game.position, action, &mut luck)?;
        game.scripted.0 = (self.script.chance.len() - luck.script.len()) as u32;
        game.moves += 1;
        Ok(())
    }

    #[inline(always)]
    fn play_opponents(&self, game: &mut Game<G::Position>, count: u8, chance: &mut impl Chance) -> Result<(), Error> {
        for _ in 0..count.min(self.spiel.players() - 1) {
            if self.spiel.outcome(&game.position, self.seat).1.is_some() {
                break;
            }
            let (legal, scripted) =
                (self.spiel.legal(&game.position), self.script.opponent.get(usize::from(game.scripted.1)));
            let action = match (scripted, self.opponent) {
                (Some(&action), _) => action,
                (None, 0) => legal.pick(chance),
                (None, rule @ 1..=3) => legal.nth([0, legal.len() - 1, legal.len() / 2][rule - 1]),
                (None, _) => self.spiel.expert_move(&game.position, chance),
            };
            self.play(game, action, chance).map_err(|error| error.at("the script's opponent cannot move"))?;
            game.scripted.1 += u8::from(scripted.is_some());
            game.opponent_last_action = Some(action);
        }
        Ok(())
    }
}

/// The game's parameters in order, with defaults filled in. `given` has already passed the schema.
fn parameters<G: Spiel>(given: &Object) -> Vec<u32> {
    let value = |name| given.get(name).and_then(Value::as_u64);
    G::PARAMETERS
        .iter()
        .map(|parameter| value(parameter.name).map_or(parameter.default, |value| value as u32))
        .collect()
}

#[cold]
fn out_of_range(id: i64, names: &[&str]) -> Error {
    Error::new(format!("action_id must be from 0 to {}, not {id}", names.len() - 1))
}

impl<G: Spiel> Environment for OpenSpiel<G> {
    type Options = OptionsOf<G>;
    type Action = Action;
    type Observation = Observation;
    type Game = Game<G::Position>;

    fn new(options: OptionsOf<G>) -> Result<Self, Error> {
        let Options { game_params, agent_player: seat, opponent_policy, script, max_steps } = options.options;
        let (spiel, script) = (G::new(&parameters::<G>(&game_params))?, script.unwrap_or_default());
        if seat >= spiel.players() {
            let seats = counted(spiel.players().into(), "seat");
            return Err(Error::new(format!("agent_player is {seat}, but the game has {seats}, counted from 0")));
        }
        let name = opponent_policy.as_deref().unwrap_or(OPPONENTS[0]);
        let opponent = OPPONENTS.iter().position(|known| *known == name).unwrap_or(OPPONENTS.len());
        if opponent == OPPONENTS.len() && !spiel.has_expert() {
            return Err(Error::new(format!("the opponent {name} knows only the game for two players")));
        }
        spiel.draws().check("chance", &script.chance)?;
        spiel.opponent_moves().check("opponent", &script.opponent)?;

        let step_limit = max_steps.unwrap_or(G::STEP_LIMIT).min(spiel.horizon());
        let rules = Self { spiel, seat, opponent, script, game_params, step_limit };
        // The script is used first, so whether the start can happen does not depend on the seed.
        rules.start(0, &mut Stream::for_environment(0, 0))?;
        Ok(rules)
    }

    fn step_limit(&self) -> u32 {
        self.step_limit
    }

    #[inline]
    fn reset(&self, seed: u64, chance: &mut impl Chance) -> Self::Game {
        self.start(seed, chance).unwrap_or_else(|_| unreachable!("`new` has tried the script's start"))
    }

    fn reset_reward(&self) -> Option<f64> {
        (self.seat > 0).then_some(0.0)
    }

    #[inline(always)]
    fn step(&self, game: &mut Self::Game, action: &Action, chance: &mut impl Chance) -> Result<Transition, Error> {
        let id = u8::try_from(action.action_id).ok().filter(|&id| usize::from(id) < G::ACTIONS.len());
        let id = id.ok_or_else(|| out_of_range(action.action_id, G::ACTIONS))?;
        if self.has_script() {
            self.play_scripted_round(game, id, chance)?;
        } else {
            self.play_round(game, id, chance)?;
        }
        game.last_action = Some(id);
        let (reward, ending) = self.spiel.outcome(&game.position, self.seat);
        Ok(Transition { reward, ending })
    }

    fn legal_actions(&self, game: &Self::Game) -> Vec<Action> {
        self.spiel.legal(&game.position).iter().map(Action::from).collect()
    }

    fn message(episode: &Episode<Self>) -> String {
        let rules = episode.rules();
        rules.spiel.narrate(&episode.game().position, rules.seat)
            + if episode.is_truncated() { " No steps left." } else { "" }
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let (rules, game, is_over) = (episode.rules(), episode.game(), episode.ending().is_some());
        Observation {
            info_state: rules.spiel.info_state(&game.position, rules.seat),
            legal_actions: episode.legal_actions().iter().map(|action| action.action_id as u8).collect(),
            game_phase: if is_over { "terminal" } else { ["initial", "playing"][usize::from(game.moves > 0)] },
            current_player_id: if is_over { TERMINAL_PLAYER } else { rules.seat as i8 },
            opponent_last_action: game.opponent_last_action,
        }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let rules = episode.rules();
        State {
            step_count: episode.game().moves,
            game_name: G::NAME,
            agent_player: rules.seat,
            opponent_policy: rules.opponent_name(),
            game_params: rules.game_params.clone(),
            num_players: rules.spiel.players(),
        }
    }

    fn metrics(episode: &Episode<Self>) -> Vec<Metric> {
        episode.rules().spiel.metrics(&episode.game().position)
    }
}

impl<G: Spiel> HasSight for OpenSpiel<G> {
    type Sight<'a> = Sight<'a, G>;

    fn sight<'a>(&'a self, game: &'a Self::Game) -> Sight<'a, G> {
        Sight { rules: self, game }
    }
}
