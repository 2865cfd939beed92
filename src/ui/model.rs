//! All the state of the page, and the one function that changes it.

use gloo::file::callbacks::FileReader;

use super::address::Address;
use super::files::{self, RecordFile};
use super::message::{Dispatch, Message, PlayMessage};
use super::notice::{Notice, Problem};
use super::play::Play;
use super::{browser, stage};
use crate::engine::Error;
use crate::envs::Entry;
use crate::record::{Link, Timeline, env_of_link};

#[derive(Default)]
pub struct Model {
    /// Nothing on the home page.
    pub play: Option<Play>,
    pub notice: Option<Notice>,
    pub address: Address,
    /// The file whose records the notice steps through.
    pub file: Option<RecordFile>,
    /// Dropping it would cancel the read.
    file_reader: Option<FileReader>,
}

impl Model {
    pub fn update(&mut self, message: Message, dispatch: &Dispatch) {
        match message {
            Message::Navigated(hash) => {
                self.address.acknowledge();
                self.follow(&hash);
            }
            Message::Go(hash) => {
                self.address.push(&hash);
                self.follow(&hash);
            }
            Message::FileChosen(file) => match files::start_reading(&file, dispatch) {
                Ok(reader) => self.file_reader = Some(reader),
                Err(error) => self.report(Problem::new(format!("{} cannot be opened", file.name()), error)),
            },
            Message::FileRead { name, text } => {
                match text.map_err(Error::new).and_then(|text| RecordFile::read(&name, &text)) {
                    Ok(file) => {
                        self.file = Some(file);
                        self.open_record(0);
                    }
                    Err(error) => self.report(Problem::new(format!("{name} cannot be opened"), error)),
                }
            }
            Message::OpenRecord(position) => self.open_record(position),
            Message::OpenPlayablePart => {
                if let Some(Notice::Problem(Problem { playable: Some(timeline), .. })) = self.notice.take() {
                    self.open_as_new_entry(*timeline);
                }
            }
            Message::Share => self.share(dispatch),
            Message::Copy(text) => browser::copy(text, dispatch),
            Message::Copied { text, succeeded } => self.note_copy(text, succeeded),
            Message::Download => self.play.iter().for_each(|play| files::download(play.timeline.record())),
            Message::SwitchTheme => browser::switch_theme(),
            Message::DismissNotice => (self.notice, self.file) = (None, None),
            Message::Play(message) => self.update_play(message),
        }
    }

    fn update_play(&mut self, message: PlayMessage) {
        use PlayMessage::{Act, ApplyOptions, ApplyPreset, NewEpisode, Reset, SubmitAction, TogglePlayback};
        let Some(play) = &mut self.play else { return };
        let is_reset = matches!(message, Reset | NewEpisode | ApplyOptions | ApplyPreset(_));
        let moves_on = is_reset || matches!(message, Act(_) | SubmitAction | TogglePlayback);
        match play.update(message) {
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

    fn follow(&mut self, hash: &str) {
        (self.notice, self.file) = (None, None);
        if hash.trim_matches(['#', '/']).is_empty() {
            self.play = None;
            return;
        }
        let problem =
            |error| Problem::new("This link cannot be opened".into(), error).with_fresh(env_of_link(hash).ok());
        let link = match Link::read(hash, Some(browser::fresh_seed())) {
            Ok(link) => link,
            Err(error) => return self.report(problem(error)),
        };
        match Timeline::open(&link.record) {
            Ok(mut timeline) => {
                timeline.seek(link.at.unwrap_or(usize::MAX));
                self.play = Some(Play::new(timeline, link.player, self.play.as_ref()));
            }
            Err(broken) => self.report(Problem { playable: broken.playable, ..problem(broken.error) }),
        }
    }

    fn open_record(&mut self, position: usize) {
        let Some(file) = &mut self.file else { return };
        let Some((title, record)) = file.select(position) else { return };
        let problem = |error, env: Option<&'static Entry>| {
            Problem::new(format!("{title} cannot be opened"), error).with_fresh(env)
        };
        self.notice = Some(match record.as_ref().map(|record| (record.env, Timeline::open(record))) {
            Ok((_, Ok(timeline))) => {
                self.open_as_new_entry(timeline);
                Notice::Opened(title)
            }
            Ok((env, Err(broken))) => {
                Notice::Problem(Problem { playable: broken.playable, ..problem(broken.error, Some(env)) })
            }
            Err(error) => Notice::Problem(problem(error.clone(), None)),
        });
    }

    /// Back then returns to the episode that was in progress.
    fn open_as_new_entry(&mut self, timeline: Timeline) {
        let play = Play::new(timeline, None, self.play.as_ref());
        self.address.push(&play.link());
        self.play = Some(play);
    }

    fn share(&mut self, dispatch: &Dispatch) {
        let Some(play) = &mut self.play else { return };
        play.is_playing = false;
        let links = [play.link(), play.timeline.class_link()].map(|hash| browser::page_url() + &hash);
        browser::copy(links[0].clone(), dispatch);
        (self.notice, self.file) = (Some(Notice::Share { links, copied: None }), None);
    }

    fn note_copy(&mut self, text: String, succeeded: bool) {
        match &mut self.notice {
            Some(Notice::Share { links, copied }) if links.contains(&text) => *copied = succeeded.then_some(text),
            _ if succeeded => self.notice = Some(Notice::Copied),
            _ => {
                let error = Error::new("the browser does not allow it here; select the text and copy it by hand");
                self.report(Problem::new("Nothing was copied".into(), error));
            }
        }
    }

    fn report(&mut self, problem: Problem) {
        (self.notice, self.file) = (Some(Notice::Problem(problem)), None);
    }
}
