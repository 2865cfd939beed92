//! The state of the Play view: an episode, who plays it, and what is typed into its forms.

use serde_json::Value;

use super::browser;
use super::guest::{Guest, Seat, fresh_number};
use super::message::{Form, PlayMessage};
use super::panel::Tab;
use crate::engine::{Agent, Ending, Error, Player};
use crate::protocol::{Field, Object, fields, object, plain_text, read_seed};
use crate::record::{Link, Record, Timeline, number_or_text};

/// A label, and the milliseconds between moves.
pub const SPEEDS: [(&str, u32); 5] = [("0.5/s", 2000), ("1/s", 1000), ("2/s", 500), ("5/s", 200), ("30/s", 33)];

pub struct Play {
    pub timeline: Timeline,
    /// The episode that the latest branch replaced, with its cursor at the fork.
    pub other_branch: Option<Timeline>,
    /// Nothing for a person.
    pub player: Option<Player>,
    /// On offer beside the built-in policies.
    pub agent: Option<Agent>,
    pub guest: Option<Guest>,
    /// See [`Seat`].
    episode: u32,
    question: u32,
    pub is_playing: bool,
    pub speed: usize,
    pub tab: Tab,
    /// Of the latest thing tried.
    pub was_refused: bool,
    pub is_revealed: bool,
    /// The view's own setting: see [`crate::envs::view::DIAL_ATTRIBUTE`].
    pub dial: Option<usize>,
    /// What has been typed and not yet submitted.
    drafts: Vec<(Form, &'static str, String)>,
}

impl Play {
    /// The speed and the open tab carry over from the `previous` episode.
    pub fn new(timeline: Timeline, previous: Option<&Self>) -> Self {
        let (speed, tab) = previous.map_or((2, Tab::Episode), |play| (play.speed, play.tab));
        Self {
            timeline,
            other_branch: None,
            player: None,
            agent: None,
            guest: None,
            episode: fresh_number(),
            question: 0,
            is_playing: false,
            speed,
            tab,
            was_refused: false,
            is_revealed: false,
            dial: None,
            drafts: Vec::new(),
        }
    }

    /// After an error the episode and the forms are as they were.
    pub fn update(&mut self, message: PlayMessage) -> Result<(), Error> {
        let cursor = self.timeline.cursor();
        match message {
            PlayMessage::Act(name) => {
                let (view, pressed) = (&self.timeline.env().view, self.timeline.env().action_named(&name));
                self.act_by_hand(&self.dial.and_then(|dial| (view.with_dial)(&pressed, dial)).unwrap_or(pressed))?;
            }
            PlayMessage::Swipe(key) => {
                let name = (self.timeline.env().view.action_for_key)(key).filter(|_| !self.timeline.now().is_done());
                name.into_iter().try_for_each(|name| self.update(PlayMessage::Act(name)))?;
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
                self.advance()?;
            }
            PlayMessage::Tick if self.is_playing => self.advance()?,
            PlayMessage::Tick => {}
            PlayMessage::TogglePlayback => self.toggle_playback()?,
            PlayMessage::SetSpeed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            PlayMessage::SetPlayer(position) => {
                let players = self.timeline.env().players(self.agent.as_ref());
                self.player = position.and_then(|position| players.get(position).cloned());
                self.is_playing &= self.player.is_some();
                (self.guest, self.question) = (None, 0);
            }
            PlayMessage::SetGuest(guest) => {
                self.halt();
                (self.guest, self.player) = (Some(guest), None);
            }
            PlayMessage::Answer(question, _) if question != self.question => {}
            PlayMessage::Answer(_, action) => {
                self.question = 0;
                action.map_or(Ok(()), |action| self.follow(Some(action)))?;
            }
            PlayMessage::Halt => self.halt(),
            PlayMessage::SwitchBranch => self.switch_branch(),
            PlayMessage::Reset => self.reset(self.typed_seed()?, self.options().clone())?,
            PlayMessage::NewEpisode => {
                // An answer that has been played is known, so the new episode draws its own.
                let mut options = self.options().clone();
                options.retain(|name, _| !self.timeline.env().option(name).is_some_and(Field::is_hidden));
                self.reset(browser::fresh_seed(), options)?;
            }
            PlayMessage::ApplyOptions => self.apply(self.typed_options())?,
            PlayMessage::ApplyPreset(json) => self.apply(serde_json::from_str(json).unwrap_or_default())?,
            PlayMessage::Edit(form, name, text) => {
                self.drafts.retain(|draft| (draft.0, draft.1) != (form, name));
                self.drafts.push((form, name, text));
            }
            PlayMessage::ShowTab(tab) => self.tab = tab,
            PlayMessage::ToggleReveal => self.is_revealed = !self.is_revealed,
        }
        Ok(())
    }

    pub fn link(&self) -> Link {
        let player = self.player.clone().filter(|_| self.guest.is_none());
        Link { player, agent: self.agent.clone(), ..self.timeline.link() }
    }

    pub fn seat(&self) -> Option<Seat> {
        let Self { episode, question, .. } = *self;
        Some(Seat {
            guest: self.guest?,
            episode,
            record: self.timeline.record().clone(),
            cursor: self.timeline.cursor(),
            question,
        })
    }

    /// For a lesson to check. See docs/teaching.md.
    pub fn facts(&self) -> Value {
        let (env, now) = (self.timeline.env(), self.timeline.now());
        let (progress, policy) = (now.progress(), self.player.as_ref().map(|player| env.about_player(player).name));
        object([
            ("env", env.id().into()),
            ("seed", self.timeline.record().seed.into()),
            ("options", self.options().clone().into()),
            ("player", self.guest.map(Guest::id).or(policy).unwrap_or("you").into()),
            ("tab", self.tab.name().into()),
            ("steps", progress.step_count.into()),
            ("return", progress.total_reward.into()),
            ("done", now.is_done().into()),
            ("ending", progress.ending.map(Ending::reason).into()),
            ("metrics", now.metrics()),
            ("refused", self.was_refused.into()),
            ("branched", self.other_branch.is_some().into()),
        ])
    }

    /// Also calls off the move that a guest is working on, which a pause lets finish.
    pub fn halt(&mut self) {
        (self.is_playing, self.question) = (false, 0);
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
        self.drafts.iter().find(|draft| (draft.0, draft.1) == (form, name)).map(|(.., text)| text.clone())
    }

    /// An empty field asks for a fresh seed.
    fn typed_seed(&self) -> Result<u64, Error> {
        let text = self.seed_text();
        if text.trim().is_empty() { Ok(browser::fresh_seed()) } else { read_seed(&number_or_text(&text)) }
    }

    fn typed_options(&self) -> Object {
        let env = self.timeline.env();
        let typed = fields(&env.schemas().options)
            .map(|field| (field.name.to_owned(), field.read_typed(&self.option_text(field))));
        env.without_defaults(typed.collect())
    }

    fn apply(&mut self, options: Object) -> Result<(), Error> {
        self.reset(self.typed_seed()?, options)?;
        self.drafts.clear();
        Ok(())
    }

    fn reset(&mut self, seed: u64, options: Object) -> Result<(), Error> {
        let timeline =
            Timeline::open(&Record::new(self.timeline.env(), seed, options)).map_err(|broken| broken.error)?;
        let world_of = |timeline: &Timeline| timeline.now().world().map(|world| world.options);
        if self.agent.is_some() && world_of(&timeline) != world_of(&self.timeline) {
            self.agent = None;
            self.player.take_if(|player| matches!(player, Player::Agent(_)));
        }
        self.timeline = timeline;
        self.halt();
        (self.other_branch, self.episode, self.is_revealed) = (None, fresh_number(), false);
        if self.guest == Some(Guest::Results) {
            (self.guest, self.player) = (None, None);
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
        self.other_branch = replaced.or(self.other_branch.take());
        Ok(())
    }

    /// One move by the policy. A person's recorded moves are replayed, and past them the best policy steps in.
    fn advance(&mut self) -> Result<(), Error> {
        match self.guest {
            Some(Guest::Results) => return self.follow(None),
            Some(_) if self.timeline.now().is_done() => self.halt(),
            Some(_) if self.question == 0 => self.question = fresh_number(),
            Some(_) => {}
            None => {
                if self.player.is_none() && self.timeline.next_action().is_none() && !self.timeline.now().is_done() {
                    self.player = self.timeline.env().best_policy();
                }
                return self.follow(self.player.as_ref().and_then(|player| self.timeline.now().choice(player)));
            }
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

    fn toggle_playback(&mut self) -> Result<(), Error> {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.timeline.now().is_done() {
            self.timeline.seek(0);
        } else if self.is_playing {
            self.advance()?;
        }
        Ok(())
    }

    fn switch_branch(&mut self) {
        let Some(other) = &mut self.other_branch else { return };
        let fork = other.cursor();
        std::mem::swap(other, &mut self.timeline);
        other.seek(fork);
        self.seek(usize::MAX);
    }
}

/// A menu keeps its choice after a step, so that the same move can be made again.
fn is_menu(timeline: &Timeline, name: &str) -> bool {
    fields(&timeline.env().schemas().action).any(|field| field.name == name && field.takes_only_choices())
}
