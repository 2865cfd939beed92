//! The state of the Play view: an episode, who plays it, and what is typed into its forms.

use serde_json::Value;

use super::{Form, Fresh, PlayMessage, Tab};
use crate::engine::{Agent, Error};
use crate::json::{Field, Object, Policy, fields, plain_text, read_seed};
use crate::record::{Link, Record, Timeline, View, number_or_text};

/// A label, and the milliseconds between moves.
pub const SPEEDS: [(&str, u32); 5] = [("0.5/s", 2000), ("1/s", 1000), ("2/s", 500), ("5/s", 200), ("30/s", 33)];

/// What the player menu is set to.
#[derive(Clone, PartialEq)]
pub enum PlayerChoice {
    Person,
    Policy(Policy),
    Code,
    Model,
    /// A model's rollout from a file, which is only replayed.
    SavedRollout,
}

/// It changes whenever the link of Play does, and costs nothing to compare.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// It changes at each reset, even to the same seed.
    pub episode: u32,
    /// It changes with the actions and with the player.
    version: u32,
    pub cursor: usize,
}

pub struct Play {
    pub timeline: Timeline,
    /// The episode that the latest branch replaced, with its cursor at the fork.
    pub other_branch: Option<Timeline>,
    pub player: PlayerChoice,
    /// An agent that is on offer beside the built-in policies.
    pub agent: Option<Agent>,
    /// The number of the move that the visitor's code or a model has been asked for, until it answers.
    pub question: Option<u32>,
    pub is_playing: bool,
    pub speed: usize,
    pub tab: Tab,
    /// Whether the latest action or reset was refused.
    pub was_refused: bool,
    pub is_revealed: bool,
    /// The one number that a game's view can have set, such as the player's sureness.
    pub dial: Option<usize>,
    /// What has been typed and not yet submitted: the form, the field's name and the text.
    pub(super) drafts: Vec<(Form, String, String)>,
    episode: u32,
    version: u32,
}

impl PlayerChoice {
    /// What lessons call it.
    pub fn id(&self) -> &str {
        match self {
            Self::Person => "you",
            Self::Policy(policy) => &policy.name,
            Self::Code => "your_code",
            Self::Model => "model",
            Self::SavedRollout => "saved_rollout",
        }
    }

    /// Its name in the player menu, and the note beside that.
    pub fn about(&self) -> (&str, &str) {
        match self {
            Self::Person => ("You", "or pick a policy to watch"),
            Self::Policy(policy) => (&policy.name, &policy.summary),
            Self::Code => ("Your code", "a policy that you write in JavaScript"),
            Self::Model => ("Model", "a language model, through an API"),
            Self::SavedRollout => ("Saved rollout", "with the best policy's advice"),
        }
    }

    /// Whether it has a panel of its own, which takes the place of the inspector.
    pub fn has_panel(&self) -> bool {
        matches!(self, Self::Code | Self::Model | Self::SavedRollout)
    }
}

impl Play {
    /// The speed and the open tab carry over from the `previous` episode.
    pub fn new(timeline: Timeline, previous: Option<&Self>, fresh: &mut Fresh) -> Self {
        let (speed, tab) = previous.map_or((2, Tab::Episode), |play| (play.speed, play.tab));
        Self {
            timeline,
            other_branch: None,
            player: PlayerChoice::Person,
            agent: None,
            question: None,
            is_playing: false,
            speed,
            tab,
            was_refused: false,
            is_revealed: false,
            dial: None,
            drafts: Vec::new(),
            episode: fresh.number(),
            version: 0,
        }
    }

    /// `timeline` is the link's record, played.
    pub fn of_link(timeline: Timeline, link: Link, previous: Option<&Self>, fresh: &mut Fresh) -> Self {
        let player = link.policy.map_or(PlayerChoice::Person, PlayerChoice::Policy);
        Self { player, agent: link.agent, ..Self::new(timeline, previous, fresh) }
    }

    /// After an error the episode and the forms are as they were.
    pub fn update(&mut self, message: PlayMessage, fresh: &mut Fresh) -> Result<(), Error> {
        let cursor = self.timeline.cursor();
        match message {
            PlayMessage::Act(name) => {
                let env = self.timeline.env();
                let pressed = env.action_named(&name);
                let dialled = self.dial.zip(env.with_dial).and_then(|(dial, with_dial)| with_dial(&pressed, dial));
                self.act_by_hand(&dialled.unwrap_or(pressed))?;
            }
            PlayMessage::SetDial(dial) => self.dial = Some(dial),
            PlayMessage::SubmitAction => {
                // Past the first, a field that is left empty is left out.
                let typed = fields(&self.timeline.env().schemas().action)
                    .map(|field| (field, self.action_text(field)))
                    .enumerate();
                let filled = typed.filter(|(position, (_, text))| *position == 0 || !text.is_empty());
                self.act_by_hand(&filled.map(|(_, (field, text))| (field.name, field.read(&text))).collect())?;
                self.drafts.retain(|(form, name, _)| *form != Form::Action || is_menu(&self.timeline, name));
            }
            PlayMessage::Seek(step) => self.seek(step),
            PlayMessage::StepBack => self.seek(cursor.saturating_sub(1)),
            PlayMessage::StepForward => {
                self.is_playing = false;
                self.advance(fresh)?;
            }
            PlayMessage::Advance => self.advance(fresh)?,
            PlayMessage::TogglePlayback => self.toggle_playback(fresh)?,
            PlayMessage::SetSpeed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            PlayMessage::SetPlayer(player) => {
                self.is_playing &= matches!(player, PlayerChoice::Policy(_));
                self.question = None;
                self.set_player(player);
            }
            PlayMessage::Answer(action) => {
                self.question = None;
                action.map_or(Ok(()), |action| self.follow(Some(action)))?;
            }
            PlayMessage::Halt => self.halt(),
            PlayMessage::SwitchBranch => self.switch_branch(),
            PlayMessage::Reset => self.reset(self.typed_seed(fresh)?, self.options().clone(), fresh)?,
            PlayMessage::NewEpisode => {
                // An answer that has been played is known, so the new episode draws its own.
                let mut options = self.options().clone();
                options.retain(|name, _| !self.timeline.env().option(name).is_some_and(Field::is_hidden));
                self.reset(fresh.seed(), options, fresh)?;
            }
            PlayMessage::ApplyOptions => self.apply(self.typed_options(), fresh)?,
            PlayMessage::ApplyPreset(json) => self.apply(serde_json::from_str(json).unwrap_or_default(), fresh)?,
            PlayMessage::Edit(form, name, text) => {
                self.drafts.retain(|draft| (draft.0, draft.1.as_str()) != (form, name));
                self.drafts.push((form, name.into(), text));
            }
            PlayMessage::ShowTab(tab) => self.tab = tab,
            PlayMessage::ToggleReveal => self.is_revealed = !self.is_revealed,
        }
        Ok(())
    }

    pub fn position(&self) -> Position {
        Position { episode: self.episode, version: self.version, cursor: self.timeline.cursor() }
    }

    pub fn link(&self) -> Link {
        Link { record: self.timeline.record().clone(), ..self.link_without_record() }
    }

    /// The link as text. This makes no copy of the episode.
    pub fn hash(&self) -> String {
        self.link_without_record().write_for(self.timeline.record())
    }

    fn link_without_record(&self) -> Link {
        let policy = if let PlayerChoice::Policy(policy) = &self.player { Some(policy.clone()) } else { None };
        let blank = Link::to(View::Play, Record::new(self.timeline.env(), 0, Object::new()));
        Link { policy, agent: self.agent.clone(), at: self.timeline.rewound_to(), ..blank }
    }

    /// The policy whose next move the board shows.
    pub fn advising_policy(&self) -> Option<&Policy> {
        match &self.player {
            PlayerChoice::Policy(policy) => Some(policy),
            PlayerChoice::SavedRollout => self.timeline.env().best_policy(),
            _ => None,
        }
    }

    /// Unlike a pause, this also calls off the move that code or a model is working on.
    pub fn halt(&mut self) {
        (self.is_playing, self.question) = (false, None);
    }

    fn set_player(&mut self, player: PlayerChoice) {
        (self.player, self.version) = (player, self.version + 1);
    }

    pub fn options(&self) -> &Object {
        &self.timeline.record().options
    }

    /// Whether `field` is hidden state that must not be shown now.
    pub fn conceals(&self, field: Field) -> bool {
        field.is_hidden() && !self.is_revealed
    }

    pub fn seed_text(&self) -> String {
        self.draft(Form::Seed, "seed").unwrap_or_else(|| self.timeline.record().seed.to_string())
    }

    pub fn option_text(&self, field: Field) -> String {
        self.draft(Form::Options, field.name)
            .or_else(|| self.options().get(field.name).map(plain_text))
            .unwrap_or_default()
    }

    pub fn action_text(&self, field: Field) -> String {
        let first_choice = || field.choices().first().filter(|_| field.takes_only_choices()).map(|&name| name.into());
        self.draft(Form::Action, field.name).or_else(first_choice).unwrap_or_default()
    }

    fn draft(&self, form: Form, name: &str) -> Option<String> {
        self.drafts.iter().find(|draft| (draft.0, draft.1.as_str()) == (form, name)).map(|(.., text)| text.clone())
    }

    /// An empty field asks for a fresh seed.
    fn typed_seed(&self, fresh: &mut Fresh) -> Result<u64, Error> {
        let text = self.seed_text();
        if text.trim().is_empty() { Ok(fresh.seed()) } else { read_seed(&number_or_text(&text)) }
    }

    fn typed_options(&self) -> Object {
        let env = self.timeline.env();
        let typed = fields(&env.schemas().options)
            .map(|field| (field.name.to_owned(), field.read_typed(&self.option_text(field))));
        env.without_defaults(typed.collect())
    }

    fn apply(&mut self, options: Object, fresh: &mut Fresh) -> Result<(), Error> {
        self.reset(self.typed_seed(fresh)?, options, fresh)?;
        self.drafts.clear();
        Ok(())
    }

    fn reset(&mut self, seed: u64, options: Object, fresh: &mut Fresh) -> Result<(), Error> {
        let timeline =
            Timeline::open(&Record::new(self.timeline.env(), seed, options)).map_err(|broken| broken.error)?;
        let world_of = |timeline: &Timeline| timeline.env().world(timeline.now()).map(|world| world.options);
        if self.agent.is_some() && world_of(&timeline) != world_of(&self.timeline) {
            self.agent = None;
            if self.advising_policy().is_some_and(|policy| policy.agent.is_some()) {
                self.player = PlayerChoice::Person;
            }
        }
        self.timeline = timeline;
        self.halt();
        (self.other_branch, self.episode, self.is_revealed) = (None, fresh.number(), false);
        if self.player == PlayerChoice::SavedRollout {
            self.player = PlayerChoice::Person;
        }
        self.drafts.retain(|(form, ..)| *form != Form::Seed);
        Ok(())
    }

    fn seek(&mut self, step: usize) {
        self.halt();
        self.timeline.seek(step);
    }

    fn act_by_hand(&mut self, action: &Value) -> Result<(), Error> {
        self.halt();
        self.act(action)
    }

    fn act(&mut self, action: &Value) -> Result<(), Error> {
        let replaced = self.timeline.next_action().map(|_| self.timeline.clone());
        self.timeline.act(action)?;
        self.version += 1;
        self.other_branch = replaced.or(self.other_branch.take());
        Ok(())
    }

    /// Makes or asks for one move by the player. A person's recorded moves are replayed, and past them the best policy steps in.
    fn advance(&mut self, fresh: &mut Fresh) -> Result<(), Error> {
        let is_done = self.timeline.now().is_done();
        if self.player == PlayerChoice::Person
            && self.timeline.next_action().is_none()
            && !is_done
            && let Some(best) = self.timeline.env().best_policy()
        {
            self.set_player(PlayerChoice::Policy(best.clone()));
        }
        match &self.player {
            PlayerChoice::Person | PlayerChoice::SavedRollout => return self.follow(None),
            PlayerChoice::Policy(policy) => return self.follow(self.timeline.now().choice(policy)),
            PlayerChoice::Code | PlayerChoice::Model if is_done => self.halt(),
            PlayerChoice::Code | PlayerChoice::Model => _ = self.question.get_or_insert_with(|| fresh.number()),
        }
        Ok(())
    }

    /// Takes the player's choice, or without one the recorded move.
    fn follow(&mut self, choice: Option<Value>) -> Result<(), Error> {
        let has_player = choice.is_some();
        match choice {
            Some(action) if Some(&action) != self.timeline.next_action() => {
                self.act(&action).inspect_err(|_| self.halt())?
            }
            _ => self.timeline.seek(self.timeline.cursor() + 1),
        }
        self.is_playing &= (has_player || self.timeline.next_action().is_some()) && !self.timeline.now().is_done();
        Ok(())
    }

    fn toggle_playback(&mut self, fresh: &mut Fresh) -> Result<(), Error> {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.timeline.now().is_done() {
            self.timeline.seek(0);
        } else if self.is_playing {
            self.advance(fresh)?;
        }
        Ok(())
    }

    fn switch_branch(&mut self) {
        let Some(other) = &mut self.other_branch else { return };
        let fork = other.cursor();
        std::mem::swap(other, &mut self.timeline);
        other.seek(fork);
        self.version += 1;
        self.seek(usize::MAX);
    }
}

/// A menu keeps its choice after a step, so that the same move can be made again.
fn is_menu(timeline: &Timeline, name: &str) -> bool {
    fields(&timeline.env().schemas().action).any(|field| field.name == name && field.takes_only_choices())
}
