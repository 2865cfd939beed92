//! The state of the Play view: an episode, who plays it, and what is typed into its forms.

pub mod earlier;
mod forms;
mod message;
mod on_server;
pub mod own_list;
mod tab;
#[cfg(all(test, feature = "full"))]
mod tests;
#[cfg(feature = "web")]
pub mod view;

pub use earlier::Earlier;
pub use message::{Form, PlayMessage};
pub use on_server::{Request, ServerNews};
pub use own_list::{OwnList, Preset};
pub use tab::{TABS, Tab};

use serde_json::Value;

use crate::engine::json::{Field, Options, Policy};
use crate::engine::view::{BACKSPACE, ENTER};
use crate::engine::{Agent, Error};
use crate::envs::registry::Handle;
use crate::files::documents::parse_json;
use crate::record::{Link, Record, Replaced, Timeline, View};
use crate::ui::shell::{Fresh, address};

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
    /// The step after which this episode branched off another, if it did so in this visit.
    pub fork: Option<usize>,
    /// The episode that a branch or a reset has just replaced, until the state has put it among the earlier ones.
    pub replaced: Option<Replaced>,
    pub own_list: OwnList,
    pub player: PlayerChoice,
    /// An agent that is on offer beside the built-in policies.
    pub agent: Option<Agent>,
    /// The number of the move that the visitor's code or a model has been asked for, until it answers.
    pub question: Option<u32>,
    pub is_playing: bool,
    pub speed: usize,
    pub tab: Tab,
    /// Whether the latest action was refused.
    pub was_refused: bool,
    /// The id of whoever made the latest move in this visit, and the step since which no one else has made one.
    mover: Option<(String, usize)>,
    pub is_revealed: bool,
    /// The one number that a game's view can have set, such as the player's sureness.
    pub dial: Option<usize>,
    /// The letters of the word that is being spelled on the board.
    pub spelled: String,
    /// Why that word was not played.
    pub objection: Option<&'static str>,
    /// What has been typed and not yet submitted: the form, the field's name and the text.
    pub drafts: Vec<(Form, String, String)>,
    /// What a server has yet to answer, oldest first.
    pub requests: Vec<Request>,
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
            Self::Code => ("Your code", "a policy in Python or JavaScript"),
            Self::Model => ("Model", "a language model, through an API"),
            Self::SavedRollout => ("Saved rollout", "with the best policy's advice"),
        }
    }

    pub fn makes_moves(&self) -> bool {
        matches!(self, Self::Policy(_) | Self::Code | Self::Model)
    }

    /// Whether it has a panel of its own, which takes the place of the inspector.
    pub fn has_panel(&self) -> bool {
        matches!(self, Self::Code | Self::Model | Self::SavedRollout)
    }
}

/// The length of the words that are typed on this game's board. Only the full build has such a game.
pub fn spelled_length(env: &Handle) -> Option<usize> {
    env.spelling.map(|spelling| spelling.length).filter(|_| cfg!(feature = "full"))
}

impl Play {
    /// The speed and the open tab carry over from the `previous` episode.
    pub fn new(timeline: Timeline, previous: Option<&Self>, fresh: &mut Fresh) -> Self {
        let (speed, tab) = previous.map_or((2, Tab::Episode), |play| (play.speed, play.tab));
        Self {
            timeline,
            fork: None,
            replaced: None,
            own_list: OwnList::default(),
            player: PlayerChoice::Person,
            agent: None,
            question: None,
            is_playing: false,
            speed,
            tab,
            was_refused: false,
            mover: None,
            is_revealed: false,
            dial: None,
            spelled: String::new(),
            objection: None,
            drafts: Vec::new(),
            requests: Vec::new(),
            episode: fresh.number(),
            version: 0,
        }
    }

    /// `timeline` is the link's record, played.
    pub fn of_link(timeline: Timeline, link: Link, previous: Option<&Self>, fresh: &mut Fresh) -> Self {
        let player = link.policy.map_or(PlayerChoice::Person, PlayerChoice::Policy);
        let mut play = Self { player, agent: link.agent, ..Self::new(timeline, previous, fresh) };
        // Moving between branches leaves the panel of code or a model open, with its conversation.
        if let Some(previous) = previous.filter(|previous| previous.has_same_start(&play)) {
            (play.episode, play.version) = (previous.episode, previous.version + 1);
            if previous.player.has_panel() && play.player == PlayerChoice::Person {
                play.player = previous.player.clone();
            }
        }
        play
    }

    pub fn has_same_start(&self, other: &Self) -> bool {
        self.timeline.record().has_same_start(other.timeline.record())
    }

    /// After an error the episode and the forms are as they were.
    pub fn update(&mut self, message: PlayMessage, fresh: &mut Fresh) -> Result<(), Error> {
        let cursor = self.timeline.cursor();
        self.objection = None;
        match message {
            PlayMessage::Act(json) if self.is_on_server() => self.act_by_hand(&parse_json(&json)?)?,
            PlayMessage::Act(name) => self.act_by_hand(&self.dialled(self.timeline.env().action_named(&name)))?,
            PlayMessage::SetDial(dial) => self.dial = Some(dial),
            PlayMessage::Spell(key) => {
                if let Some(length) = spelled_length(self.timeline.env()) {
                    self.spell(&key, length)?;
                }
            }
            PlayMessage::SubmitAction => {
                self.act_by_hand(&self.typed_action())?;
                self.clear_action();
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
                action.map_or(Ok(()), |action| self.play_choice(&action))?;
            }
            PlayMessage::Halt => self.halt(),
            PlayMessage::TakeOver if self.is_on_server() => self.take_over_on_server(fresh),
            PlayMessage::TakeOver => {
                let replaced = self.timeline.cut();
                self.note_move(replaced, cursor);
                self.is_playing = true;
                self.advance(fresh)?;
            }
            PlayMessage::Reset => self.reset(self.typed_seed(fresh)?, self.options().clone(), fresh)?,
            PlayMessage::NewEpisode => {
                // An answer that has been played is known, so the new episode draws its own.
                let mut options = self.options().clone();
                options.retain(&|name, _| !self.timeline.env().option(name).is_some_and(Field::is_hidden));
                self.reset(fresh.seed(), options, fresh)?;
            }
            PlayMessage::ApplyOptions => self.apply(self.typed_options(), fresh)?,
            PlayMessage::ApplyPreset(preset) => {
                let options = self.own_list.apply(preset, self.timeline.env(), &self.typed_list());
                self.apply(options, fresh)?;
            }
            PlayMessage::Edit(form, name, text) => self.edit(form, &name, text),
            PlayMessage::ShowTab(tab) => self.tab = tab,
            PlayMessage::ToggleReveal => self.is_revealed = !self.is_revealed,
            PlayMessage::ToggleSecrets => self.own_list.is_shown ^= true,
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
        address::write_for(&self.link_without_record(), self.timeline.record())
    }

    fn link_without_record(&self) -> Link {
        let policy = if let PlayerChoice::Policy(policy @ Policy { file: None, .. }) = &self.player {
            Some(policy.clone())
        } else {
            None
        };
        let blank = Link::to(View::Play, Record::new(self.timeline.env(), 0, Options::default()));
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

    pub fn set_player(&mut self, player: PlayerChoice) {
        (self.player, self.version) = (player, self.version + 1);
    }

    /// The id of the player who made all the moves since the reset. Moves that came with a link are no one's.
    pub fn only_mover(&self) -> Option<&str> {
        self.mover.as_ref().filter(|(_, since)| *since == 0).map(|(id, _)| id.as_str())
    }

    fn note_mover(&mut self, id: String, step: usize) {
        let since = self.mover.take().map_or(0, |(latest, since)| if latest == id { since.min(step) } else { step });
        self.mover = Some((id, since));
    }

    pub fn options(&self) -> &Options {
        &self.timeline.record().options
    }

    fn spell(&mut self, key: &str, length: usize) -> Result<(), Error> {
        let is_whole = self.spelled.len() == length;
        self.halt();
        match key {
            ENTER if is_whole => {
                let (env, word) = (self.timeline.env(), format!("[{}]", self.spelled));
                self.objection = env.spelling.and_then(|spelling| (spelling.objection)(self.timeline.now(), &word));
                if self.objection.is_none() {
                    self.spelled.clear();
                    self.act_by_hand(&env.action_named(&word))?;
                }
            }
            BACKSPACE => drop(self.spelled.pop()),
            _ if is_whole || key == ENTER => {}
            letter => self.spelled += &letter.to_ascii_lowercase(),
        }
        Ok(())
    }

    fn dialled(&self, action: Value) -> Value {
        self.dial
            .zip(self.timeline.env().with_dial)
            .and_then(|(dial, with_dial)| with_dial(&action, dial))
            .unwrap_or(action)
    }

    fn apply(&mut self, options: Options, fresh: &mut Fresh) -> Result<(), Error> {
        self.reset(self.typed_seed(fresh)?, options, fresh)?;
        self.drafts.clear();
        Ok(())
    }

    fn reset(&mut self, seed: u64, options: Options, fresh: &mut Fresh) -> Result<(), Error> {
        if self.is_on_server() {
            self.ask_for_reset(seed, options);
            return Ok(());
        }
        let timeline =
            Timeline::open(&Record::new(self.timeline.env(), seed, options)).map_err(|broken| broken.error)?;
        let world_of = |timeline: &Timeline| timeline.env().world(timeline.now()).map(|world| world.options);
        if self.agent.is_some() && world_of(&timeline) != world_of(&self.timeline) {
            self.agent = None;
            if self.advising_policy().is_some_and(|policy| policy.agent.is_some()) {
                self.player = PlayerChoice::Person;
            }
        }
        self.replaced = Some(std::mem::replace(&mut self.timeline, timeline).whole());
        self.halt();
        (self.fork, self.mover, self.episode, self.is_revealed) = (None, None, fresh.number(), false);
        self.spelled.clear();
        self.drafts.retain(|(form, ..)| *form != Form::Seed);
        Ok(())
    }

    fn seek(&mut self, step: usize) {
        self.halt();
        self.timeline.seek(step);
    }

    fn act_by_hand(&mut self, action: &Value) -> Result<(), Error> {
        self.halt();
        self.act(action, PlayerChoice::Person.id().into())
    }

    fn act(&mut self, action: &Value, mover: String) -> Result<(), Error> {
        let cursor = self.timeline.cursor();
        if self.is_on_server() {
            self.ask_for_step(action);
            self.note_mover(mover, cursor);
            return Ok(());
        }
        let replaced = self.timeline.act(action)?;
        self.note_mover(mover, cursor);
        self.note_move(replaced, cursor);
        Ok(())
    }

    fn note_move(&mut self, replaced: Option<Replaced>, from_step: usize) {
        self.version += 1;
        if replaced.is_some() {
            (self.replaced, self.fork) = (replaced, Some(from_step));
        }
    }

    /// Whether there is a recorded move ahead, or a player who can make one.
    pub fn can_advance(&self) -> bool {
        self.timeline.next_action().is_some() || (self.player.makes_moves() && !self.timeline.now().is_done())
    }

    /// Follows the record as far as it goes. Only past its end does the player make or get asked for a move.
    fn advance(&mut self, fresh: &mut Fresh) -> Result<(), Error> {
        match &self.player {
            _ if self.is_on_server() && !self.requests.is_empty() => {}
            _ if self.question.is_some() => {}
            _ if self.timeline.next_action().is_some() => self.timeline.seek(self.timeline.cursor() + 1),
            _ if !self.can_advance() => self.halt(),
            PlayerChoice::Policy(policy) => match self.timeline.now().choice(policy) {
                Some(action) => self.play_choice(&action)?,
                None => self.halt(),
            },
            _ => _ = self.question.get_or_insert_with(|| fresh.number()),
        }
        self.is_playing &= self.can_advance();
        Ok(())
    }

    fn play_choice(&mut self, action: &Value) -> Result<(), Error> {
        self.act(action, self.player.id().into()).inspect_err(|_| self.halt())?;
        self.is_playing &= self.can_advance();
        Ok(())
    }

    /// Whether someone else's list is in play, and has not been asked for.
    pub fn hides_list(&self) -> bool {
        !self.own_list.is_shown && self.timeline.env().own_list(self.options()).is_some()
    }

    /// With no recorded move left and nobody to make one, the best policy steps in, unless it would give a list away.
    fn toggle_playback(&mut self, fresh: &mut Fresh) -> Result<(), Error> {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.timeline.now().is_done() {
            self.timeline.seek(0);
        } else if self.is_playing {
            if self.player == PlayerChoice::Person
                && !self.can_advance()
                && let Some(best) = self.timeline.env().best_policy().filter(|_| !self.hides_list())
            {
                self.set_player(PlayerChoice::Policy(best.clone()));
            }
            self.advance(fresh)?;
        }
        Ok(())
    }
}
