//! The page's state as a whole: the address, the notice and the features. Nothing here touches the browser or reads a
//! clock: [`State::update`] takes a message and returns the effects that it wants, so it is tested natively.

pub mod address;
#[cfg(feature = "web")]
pub mod app;
mod effect;
mod event;
#[cfg_attr(not(feature = "full"), path = "without_features.rs")]
mod features;
mod handover;
mod host;
mod message;
mod modes;
mod navigation;
mod notice;
mod set_aside;
mod sharing;
#[cfg(all(test, feature = "full"))]
mod tests;
#[cfg(feature = "web")]
mod view;

pub use effect::{Effect, Outbox};
pub use event::Event;
pub use features::*;
pub use handover::{FullBuild, Handover};
pub use host::{Fresh, Host};
pub use message::Message;
pub use modes::Modes;
pub use notice::{Notice, Problem};
#[cfg(feature = "web")]
pub use view::{Dispatch, Slot};

use crate::engine::Error;
use crate::engine::json::Shared;
use crate::envs::registry::Handle;
use crate::record::{Link, View, outside};
use crate::ui::gallery::{BEAT_MS, Gallery};
use crate::ui::play::{Earlier, Play, PlayMessage, Position, SPEEDS};

pub const PRODUCT: &str = "OpenEnv Playground";
pub const SAVED_HASH: &str = "#/saved";

pub struct State {
    pub host: Host,
    pub modes: Modes,
    /// It is there while the home page is in view.
    pub gallery: Option<Gallery>,
    /// It waits while another view is open, and is dropped on the way to the home page.
    pub play: Option<Play>,
    /// The link of Compare, Learn or Edit, while one of them is in view.
    pub setup: Option<Link>,
    pub earlier: Earlier,
    /// What has been typed on the home page as a server's address.
    pub typed_address: String,
    /// Whether the visitor has asked the small build for the server in `hash`. A link alone never sets this.
    wants_server: bool,
    pub notice: Option<Notice>,
    /// Whether the link in `hash` is waiting for its environment's data file, for its list or for the full build.
    pub is_fetching_data: bool,
    pub full_build: FullBuild,
    pub features: Features,
    /// What the address bar holds after its `#`, or soon will.
    pub hash: String,
    /// The position of Play that `hash` was last written for.
    addressed: Option<Position>,
    /// The environment and the seed that were last in Play, Learn or Edit.
    world_seed: Option<(Handle, u64)>,
    /// The user's list that a preset last took out of play, with its environment.
    set_aside: Option<(Handle, Shared)>,
    /// These two are about the update under way.
    has_address_changed: bool,
    is_notice_new: bool,
    /// Whether the small build was given a file.
    has_unread_file: bool,
    /// Whether the link in `hash` is one that only a feature can read, and none has yet.
    is_link_waiting: bool,
    fresh: Fresh,
}

impl State {
    pub fn start(host: Host, modes: Modes, hash: String) -> (Self, Vec<Effect>) {
        let (mut state, mut out) = Self::blank(host, modes);
        out.send(Message::Navigated(hash));
        let effects = state.run(out);
        if let Err(error) = state.modes.check() {
            state.report(Problem::new("Part of this link was left out".into(), error));
        }
        (state, effects)
    }

    /// Starts the full build's state from where the small build's was.
    pub fn take_over(host: Host, modes: Modes, mut handover: Handover) -> (Self, Vec<Effect>) {
        let (mut state, mut out) = Self::blank(host, modes);
        state.play = state.carried_play(&mut handover);
        if state.play.as_ref().is_some_and(|play| play.hash() == handover.hash) {
            state.hash = handover.hash
        } else {
            out.send(Message::Navigated(handover.hash))
        }
        if handover.wants_server {
            out.announce(Event::ServerNamed);
        }
        state.typed_address = handover.typed_address;
        out.messages.extend(handover.has_file.then_some(Message::FileChosen));
        let effects = state.run(out);
        if let Some(gallery) = &mut state.gallery {
            gallery.is_paused = handover.are_previews_paused;
        }
        if let Some((title, cause)) = handover.problem.filter(|_| state.notice.is_none()) {
            state.report(Problem::new(title, Error::new(cause)));
        }
        (state, effects)
    }

    fn blank(host: Host, modes: Modes) -> (Self, Outbox) {
        let state = Self {
            features: Features::default(),
            earlier: Earlier::read(&host.episodes),
            world_seed: None,
            set_aside: None,
            has_address_changed: false,
            is_notice_new: false,
            is_link_waiting: false,
            fresh: Fresh::new(host.entropy),
            host,
            modes,
            gallery: None,
            play: None,
            setup: None,
            typed_address: String::new(),
            wants_server: false,
            notice: None,
            is_fetching_data: false,
            full_build: FullBuild::default(),
            hash: String::new(),
            addressed: None,
            has_unread_file: false,
        };
        let mut out = Outbox::default();
        out.announce(Event::Started);
        (state, out)
    }

    /// The reducer.
    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        let (mut out, is_playback) = (Outbox::default(), self.play_in_view().is_some_and(|play| play.is_playing));
        (self.has_address_changed, self.is_notice_new) = (false, false);
        out.send(message);
        let effects = self.run(out);
        // Links and errors are about what was in view. A playback goes on by itself, so it leaves an error to be read.
        self.notice.take_if(|notice| {
            let is_about_view =
                matches!(notice, Notice::Share { .. }) || (matches!(notice, Notice::Problem(_)) && !is_playback);
            is_about_view && self.has_address_changed && !self.is_notice_new
        });
        effects
    }

    /// Handles the messages in `out`, and those that they lead to.
    fn run(&mut self, mut out: Outbox) -> Vec<Effect> {
        let modes_before = self.modes.clone();
        let mut waiting = Vec::new();
        loop {
            // What a message leads to is handled before the next message, as if it had been a call.
            waiting.extend(out.messages.drain(..).rev());
            if let Some(message) = waiting.pop() {
                self.handle(message, &mut out);
            } else if self.settle_features(&mut out) {
                break;
            }
        }
        self.settle_world_seed();
        self.settle_own_list(&mut out);
        self.settle_address(&mut out);
        let for_full_build = self.host.is_small_build.then(|| self.settle_full_build()).flatten();
        self.settle_gallery();
        if self.modes != modes_before {
            out.effect(Effect::ApplyModes(self.modes.clone()));
        }
        // This comes last, since the full build reads the modes from the address.
        out.effects.extend(for_full_build);
        out.effects
    }

    fn handle(&mut self, message: Message, out: &mut Outbox) {
        match message {
            Message::Navigated(hash) => {
                // An earlier entry of the history may have other modes in its address.
                out.effect(Effect::ApplyModes(self.modes.clone()));
                self.wants_server = false;
                self.follow(hash, out);
            }
            Message::Returned(modes, hash) => {
                let is_same_step = (&modes.lesson, &modes.step) == (&self.modes.lesson, &self.modes.step);
                (self.modes.lesson, self.modes.step) = (modes.lesson, modes.step);
                out.messages.extend((is_same_step || hash != self.hash).then_some(Message::Navigated(hash)));
            }
            Message::Go(hash) => self.go(hash, out),
            Message::Resume(address) => self.resume(address, out),
            Message::Switch(view) => self.switch(view, out),
            Message::TypeAddress(text) => self.typed_address = text,
            Message::OpenServer(address) => {
                self.go(outside::link_to(&address), out);
                (self.typed_address, self.wants_server) = (address, true);
                out.announce(Event::ServerNamed);
            }
            Message::DataFetched(_) if !self.is_fetching_data || self.is_link_waiting => {}
            Message::DataFetched(Ok(())) => self.follow(self.hash.clone(), out),
            Message::DataFetched(Err(name)) => {
                // The address stays as it is, so that a reload tries again.
                (self.is_fetching_data, self.addressed) = (false, self.play.as_ref().map(Play::position));
                let cause = format!("{name} could not be fetched; check the connection, and try again");
                out.report("This environment cannot be opened", Error::new(cause));
            }
            Message::FullBuildLoaded(Ok(())) => self.full_build = FullBuild::Ready,
            Message::FullBuildLoaded(Err(cause)) => self.full_build = FullBuild::Failed(cause),
            Message::FileChosen if self.host.is_small_build => self.hold_file(),
            Message::FileChosen => out.announce(Event::FilesChosen),
            Message::OpenPlayablePart => {
                if let Some(Notice::Problem(Problem { playable: Some(timeline), .. })) = self.notice.take() {
                    self.open_as_new_entry(*timeline, out);
                }
            }
            Message::Share => self.share(out),
            Message::Copy(text) => out.effect(Effect::Copy(text)),
            Message::Copied { text, succeeded } => self.note_copy(text, succeeded),
            Message::Download => match self.link().map(|link| link.record) {
                Some(record) if !record.env.has_rules() && record.results.is_none() => {
                    out.send(Message::Inform("There is no episode to download until you connect.".into()));
                }
                Some(record) => {
                    out.download(format!("{}-{}.json", record.env.file_name(), record.seed), record.to_json() + "\n")
                }
                None => {}
            },
            Message::SwitchTheme => out.effect(Effect::SwitchTheme),
            Message::TogglePresenting => self.modes.is_presenting = !self.modes.is_presenting,
            Message::ToggleLessons => self.modes.lesson = self.modes.lesson.is_none().then(String::new),
            Message::ToggleKeys => self.show((!matches!(self.notice, Some(Notice::Keys))).then_some(Notice::Keys)),
            Message::TogglePreviews => {
                if let Some(gallery) = &mut self.gallery {
                    gallery.is_paused ^= true;
                }
            }
            Message::Inform(text) => self.show(Some(Notice::Information(text))),
            Message::Report(problem) => self.report(problem),
            Message::DismissNotice => _ = self.dismiss(out),
            Message::Escape => self.modes.is_presenting &= self.dismiss(out),
            Message::Beat => self.beat(out),
            Message::Play(message) => self.update_play(message, out),
            Message::Feature(message) => self.update_feature(message, out),
        }
    }

    fn update_play(&mut self, message: PlayMessage, out: &mut Outbox) {
        use PlayMessage::{Act, ApplyOptions, ApplyPreset, NewEpisode, Reset, SubmitAction, TakeOver, TogglePlayback};
        let Some(play) = &mut self.play else { return };
        let is_reset = matches!(message, Reset | NewEpisode | ApplyOptions | ApplyPreset(_));
        let moves_on = is_reset || matches!(message, Act(_) | SubmitAction | TakeOver | TogglePlayback);
        let outcome = play.update(message, &mut self.fresh);
        play.was_refused = outcome.is_err() && !is_reset;
        self.keep_replaced(out);
        match outcome {
            Err(error) => out.report(if is_reset { "The reset was refused" } else { "The action was refused" }, error),
            Ok(()) if moves_on => {
                self.show(None);
                // Otherwise the first letters or arrows would go into the field that was just submitted.
                out.effects.extend(is_reset.then_some(Effect::FocusBoard));
            }
            Ok(()) => {}
        }
    }

    /// How often the view in sight wants a [`Message::Beat`], if it wants any.
    pub fn beat_ms(&self) -> Option<u32> {
        if self.setup.is_some() {
            return self.features.beat_ms();
        }
        let playback = self.play_in_view().filter(|play| play.is_playing).map(|play| SPEEDS[play.speed].1);
        playback.or(self.gallery.as_ref().filter(|gallery| !gallery.is_paused).map(|_| BEAT_MS))
    }

    fn beat(&mut self, out: &mut Outbox) {
        match &mut self.gallery {
            Some(gallery) if !gallery.is_paused => gallery.beat(&mut self.fresh),
            _ if self.setup.is_some() => out.announce(Event::Beat),
            _ if self.play.as_ref().is_some_and(|play| play.is_playing) => out.send(PlayMessage::Advance),
            _ => {}
        }
    }

    fn settle_gallery(&mut self) {
        if !self.is_home() {
            self.gallery = None;
        } else if self.gallery.is_none() {
            self.gallery = Some(Gallery::new(self.host.prefers_reduced_motion, &mut self.fresh));
        }
    }

    pub fn play_in_view(&self) -> Option<&Play> {
        self.play.as_ref().filter(|_| self.setup.is_none())
    }

    /// The environment and the view in sight, or `None` on the home page.
    pub fn place(&self) -> Option<(Handle, View)> {
        let in_play = || self.play.as_ref().map(|play| (play.timeline.env().clone(), View::Play));
        self.setup.as_ref().map(|link| (link.record.env.clone(), link.view)).or_else(in_play)
    }

    pub fn shows_saved(&self) -> bool {
        self.hash == SAVED_HASH
    }

    pub fn is_home(&self) -> bool {
        self.place().is_none() && !self.is_fetching_data && !self.shows_saved()
    }

    /// The link of `view`, if that is in sight.
    pub fn setup_of(&self, view: View) -> Option<&Link> {
        self.setup.as_ref().filter(|link| link.view == view)
    }

    pub fn title(&self) -> String {
        match self.place() {
            None if self.shows_saved() => format!("Saved work · {PRODUCT}"),
            None => PRODUCT.into(),
            Some((env, View::Play)) => format!("{} · {PRODUCT}", env.title),
            Some((env, view)) => format!("{} · {} · {PRODUCT}", view.title(), env.title),
        }
    }

    fn show(&mut self, notice: Option<Notice>) {
        (self.notice, self.is_notice_new) = (notice, true);
    }

    /// Returns whether there was a card to close. The pager of an opened file stays while another card is closed.
    fn dismiss(&mut self, out: &mut Outbox) -> bool {
        let has_card = self.notice.is_some() || self.pager_title().is_some();
        if matches!(self.notice.take(), None | Some(Notice::Information(_))) {
            out.announce(Event::Dismissed);
        }
        has_card
    }

    fn report(&mut self, problem: Problem) {
        self.show(Some(Notice::Problem(problem)));
    }
}
