//! All the state of the page, and the one function that changes it.

use gloo::file::callbacks::FileReader;

use super::address::{Address, current_hash};
use super::bridge::{ToLab, ToPage};
use super::files::{self, RecordFile};
use super::guest::Guest;
use super::message::{Dispatch, Message, PlayMessage};
use super::modes::Modes;
use super::notice::{Notice, Problem};
use super::play::Play;
use super::{browser, loading, stage};
use crate::engine::Error;
use crate::envs::Entry;
use crate::record::{Link, Record, Timeline, View, env_of_link};

#[derive(Default)]
pub struct Model {
    /// Nothing on the home page. It waits while the lab is in view.
    pub play: Option<Play>,
    /// What the lab shows, while it is in view.
    pub lab: Option<Link>,
    /// Whether a data file is on its way.
    pub is_loading: bool,
    pub notice: Option<Notice>,
    pub modes: Modes,
    /// The number of the latest scene that a lesson asked for.
    pub scene: u32,
    pub address: Address,
    /// The file whose records the notice steps through.
    pub file: Option<RecordFile>,
    /// Dropping it would cancel the read.
    file_reader: Option<FileReader>,
}

impl Model {
    pub fn play_in_view(&self) -> Option<&Play> {
        self.play.as_ref().filter(|_| self.lab.is_none())
    }

    /// Nothing on the home page.
    pub fn link(&self) -> Option<Link> {
        self.lab.clone().or_else(|| self.play.as_ref().map(Play::link))
    }

    pub fn place(&self) -> Option<(&'static Entry, View)> {
        let in_play = || self.play.as_ref().map(|play| (play.timeline.env(), View::Play));
        self.lab.as_ref().map(|link| (link.record.env, link.view)).or_else(in_play)
    }

    pub fn update(&mut self, message: Message, dispatch: &Dispatch) {
        if let Some(data) = loading::missing_for(&message) {
            self.is_loading = true;
            return loading::fetch(data, message, dispatch);
        }
        match message {
            Message::Loaded(outcome) => {
                self.is_loading = false;
                match outcome.map(|held| *held) {
                    // The address may have changed again in the meantime.
                    Ok(Message::Navigated(_)) => self.update(Message::Navigated(current_hash()), dispatch),
                    Ok(held) => self.update(held, dispatch),
                    Err(name) => {
                        let error =
                            Error::new(format!("{name} could not be fetched; check the connection, and try again"));
                        self.report(Problem::new("This environment cannot be opened".into(), error));
                    }
                }
            }
            Message::Navigated(hash) => {
                self.address.acknowledge();
                self.follow(&hash);
            }
            Message::Go(hash) => self.go(&hash),
            Message::Switch(view) => self.switch(view),
            Message::Lab(message) => self.hear_lab(message),
            Message::FileChosen(file) => self.file_reader = Some(files::start_reading(file, dispatch)),
            Message::FileRead { file, text } => self.open_file(file, text),
            Message::OpenRecord(position) => self.open_record(position),
            Message::OpenPlayablePart => {
                if let Some(Notice::Problem(Problem { playable: Some(timeline), .. })) = self.notice.take() {
                    self.open_as_new_entry(*timeline);
                }
            }
            Message::Share => self.share(dispatch),
            Message::Copy(text) => browser::copy(text, dispatch),
            Message::Copied { text, succeeded } => self.note_copy(text, succeeded),
            Message::Download => {
                if let Some(record) = self.play.as_ref().map(|play| play.timeline.record()) {
                    files::download(&format!("{}-{}.json", record.env.id(), record.seed), &(record.to_json() + "\n"));
                }
            }
            Message::SwitchTheme => browser::switch_theme(),
            Message::TogglePresenting => self.modes.is_presenting = !self.modes.is_presenting,
            Message::ToggleLessons => self.modes.lesson = self.modes.lesson.is_none().then(String::new),
            Message::ToggleKeys => {
                (self.notice, self.file) = ((!matches!(self.notice, Some(Notice::Keys))).then_some(Notice::Keys), None)
            }
            Message::Escape if self.notice.is_none() => self.modes.is_presenting = false,
            Message::DismissNotice | Message::Escape => (self.notice, self.file) = (None, None),
            Message::Play(message) => self.update_play(message),
        }
    }

    fn update_play(&mut self, message: PlayMessage) {
        use PlayMessage::{Act, ApplyOptions, ApplyPreset, NewEpisode, Reset, SubmitAction, TogglePlayback};
        let Some(play) = &mut self.play else { return };
        let is_reset = matches!(message, Reset | NewEpisode | ApplyOptions | ApplyPreset(_));
        let moves_on = is_reset || matches!(message, Act(_) | SubmitAction | TogglePlayback);
        let outcome = play.update(message);
        play.was_refused = outcome.is_err();
        match outcome {
            Err(error) => {
                let title = if is_reset { "The reset was refused" } else { "The action was refused" };
                self.report(Problem::new(title.into(), error));
            }
            Ok(()) if moves_on => {
                (self.notice, self.file) = (None, None);
                // Otherwise the first letters or arrows would go into the field that was just submitted.
                if is_reset {
                    browser::focus(stage::BOARD_ID);
                }
            }
            Ok(()) => {}
        }
    }

    fn hear_lab(&mut self, message: ToPage) {
        match message {
            ToPage::LinkChanged(hash) if self.lab.is_some() => {
                self.lab = Link::read(&hash, None).ok().or(self.lab.take())
            }
            ToPage::LinkChanged(_) => {}
            ToPage::Go(hash) => self.go(&hash),
            ToPage::Inform(text) => self.inform(text),
            ToPage::Problem(title, cause) => self.report(Problem::new(title, Error::new(cause))),
            ToPage::Answer(question, action) => self.update_play(PlayMessage::Answer(question, action)),
            ToPage::Lesson(name) => self.modes.lesson = name,
            ToPage::Scene(number, hash) => {
                self.go(&hash);
                self.scene = number;
            }
            ToPage::Halt => self.update_play(PlayMessage::Halt),
            ToPage::Browse(record) => self.browse(&record),
        }
    }

    /// From one rollout to the next, the history does not grow.
    fn browse(&mut self, record: &str) {
        // The lab has replayed it.
        let Ok(Ok(mut timeline)) = Record::from_json(record).as_ref().map(Timeline::open) else { return };
        timeline.seek(0);
        match self.play_in_view().filter(|play| play.guest == Some(Guest::Results)) {
            Some(previous) => self.play = Some(Play::new(timeline, Some(previous))),
            None => self.open_as_new_entry(timeline),
        }
        for play in self.play.iter_mut() {
            (play.guest, play.player) = (Some(Guest::Results), play.timeline.env().best_policy());
        }
        (self.notice, self.file) = (None, None);
    }

    pub(super) fn go(&mut self, hash: &str) {
        self.address.push(hash);
        self.follow(hash);
    }

    fn follow(&mut self, hash: &str) {
        (self.notice, self.file) = (None, None);
        if hash.trim_matches(['#', '/']).is_empty() {
            self.play = None;
            return self.show_lab(None);
        }
        let problem =
            |error| Problem::new("This link cannot be opened".into(), error).with_fresh(env_of_link(hash).ok());
        let link = match Link::read(hash, Some(browser::fresh_seed())) {
            Ok(link) => link,
            Err(error) => return self.report(problem(error)),
        };
        // Back from the lab to the episode that was left, with its guest and its other branch.
        if self.lab.is_some() && self.play.as_ref().is_some_and(|play| play.link() == link) {
            return self.show_lab(None);
        }
        match Timeline::open(&link.record) {
            Ok(_) if link.view != View::Play => self.show_lab(Some(link)),
            Ok(mut timeline) => {
                timeline.seek(link.at.unwrap_or(usize::MAX));
                let mut play = Play::new(timeline, self.play.as_ref());
                (play.player, play.agent) = (link.player, link.agent);
                self.play = Some(play);
                self.show_lab(None);
            }
            Err(broken) => self.report(Problem { playable: broken.playable, ..problem(broken.error) }),
        }
    }

    fn show_lab(&mut self, link: Option<Link>) {
        match &link {
            Some(link) => ToLab::Show(link.write()).send(),
            None if self.lab.is_some() => ToLab::Hide.send(),
            None => return,
        }
        self.play.iter_mut().for_each(Play::halt);
        self.lab = link;
    }

    /// The options go along. Play returns to the episode that was left, if they are still its own.
    pub(super) fn switch(&mut self, view: View) {
        let Some(Link { view: from, record, agent, .. }) = self.link().filter(|here| here.view != view) else { return };
        let left = self.play.as_ref().map(Play::link).filter(|left| left.record.env == record.env);
        let seed = match (from, view) {
            (_, View::Compare) => 0,
            (View::Compare, _) => left.as_ref().map_or(0, |left| left.record.seed),
            _ => record.seed,
        };
        let is_own = |left: &Link| left.record.options == record.options && (agent.is_none() || left.agent == agent);
        let target = left.filter(|left| view == View::Play && is_own(left)).unwrap_or_else(|| Link {
            agent: agent.filter(|_| matches!(view, View::Play | View::Compare)),
            ..Link::to(view, Record::new(record.env, seed, record.options))
        });
        self.go(&target.write());
    }

    /// Back then returns to the episode that was in progress.
    pub(super) fn open_as_new_entry(&mut self, timeline: Timeline) {
        let play = Play::new(timeline, self.play.as_ref());
        self.address.push(&play.link().write());
        self.play = Some(play);
        self.show_lab(None);
    }

    fn share(&mut self, dispatch: &Dispatch) {
        let Some(link) = self.link() else { return };
        self.play.iter_mut().for_each(|play| play.is_playing = false);
        let mut links = match link.view {
            View::Play => vec![
                ("This episode, move for move", link.write()),
                ("For a class: the same options, and a fresh seed for each student", link.write_for_class()),
            ],
            _ => vec![("This view, with its world and its settings", link.write())],
        };
        links.push(("To embed in a slide or a course page", format!("?embed{}", link.write())));
        if self.modes.lesson.is_some() {
            links.push(("This lesson", format!("?{}", self.modes.query())));
        }
        links.iter_mut().for_each(|(_, end)| end.insert_str(0, &browser::page_url()));
        browser::copy(links[0].1.clone(), dispatch);
        (self.notice, self.file) = (Some(Notice::Share { links, copied: None }), None);
    }

    fn note_copy(&mut self, text: String, succeeded: bool) {
        match &mut self.notice {
            Some(Notice::Share { links, copied }) if links.iter().any(|(_, link)| *link == text) => {
                *copied = succeeded.then_some(text)
            }
            _ if succeeded => self.inform("Copied".into()),
            _ => {
                let error = Error::new("the browser does not allow it here; select the text and copy it by hand");
                self.report(Problem::new("Nothing was copied".into(), error));
            }
        }
    }

    pub(super) fn inform(&mut self, text: String) {
        (self.notice, self.file) = (Some(Notice::Information(text)), None);
    }

    pub(super) fn report(&mut self, problem: Problem) {
        (self.notice, self.file) = (Some(Notice::Problem(problem)), None);
    }
}
