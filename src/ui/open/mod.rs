//! What happens to a file that has been read: it holds records, a model's results, an agent, a lesson, a list or code.

mod code;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use std::rc::Rc;

use crate::engine::{Error, excerpt, listed};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::python::has_ending;
use crate::files::text;
use crate::files::workbook::is_workbook;
use crate::lab::learn::AgentFile;
use crate::lab::lesson::check_id;
use crate::lab::llm::MAX_RESULTS_BYTES;
use crate::lab::neural::Agent;
use crate::record::{FileKind, Link, MAX_RECORDS_IN_PAGE, Record, Timeline, View, read_records};
use crate::ui::edit::EditMessage;
use crate::ui::learn::LearnMessage;
use crate::ui::lessons::LessonMessage;
use crate::ui::model::conversation_in;
use crate::ui::results::{ResultsMessage, Rollouts, RolloutsMessage};
use crate::ui::saved::SavedMessage;
use crate::ui::shell::{Command, Event, Feature, Message, Outbox, Problem, State, Task};
use crate::ui::work::ReadFile;

pub const READING: Task = Task("reading files");

#[derive(Default)]
pub struct Opener {
    /// The file whose records the notice steps through.
    pub record_file: Option<RecordFile>,
    expects_environment: bool,
}

#[derive(Clone)]
pub enum OpenMessage {
    /// The files that are chosen next are a Python environment's.
    ExpectEnvironment,
    /// Fetch this address, and read it as a file of this name.
    Fetch {
        url: String,
        name: String,
    },
    Read(Vec<ReadFile>),
    /// Open another record of the file that was just read.
    Record(usize),
}

pub struct RecordFile {
    name: String,
    /// Each record, or why it cannot be read, with the number of its line.
    records: Vec<(usize, Result<Record, Error>)>,
    pub position: usize,
}

impl RecordFile {
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        let records: Vec<_> = read_records(built_in(), lines_of(text)).take(MAX_RECORDS_IN_PAGE + 1).collect();
        match records.as_slice() {
            [] => Err(Error::new("it is empty")),
            [(line, Err(first)), _, ..] if records.iter().all(|(_, record)| record.is_err()) => {
                Err(first.clone().at(&format!("it holds no record. Line {line}")))
            }
            _ if records.len() > MAX_RECORDS_IN_PAGE => {
                Err(Error::new(format!("it holds more than {MAX_RECORDS_IN_PAGE} records")))
            }
            _ => Ok(Self { name: excerpt(name), records, position: 0 }),
        }
    }

    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    /// The record at `position`, and what to call it.
    pub fn select(&mut self, position: usize) -> Option<(String, Result<Record, Error>)> {
        let (_, record) = self.records.get(position)?;
        let record = record.clone();
        self.position = position;
        Some((self.title(), record))
    }

    pub fn title(&self) -> String {
        match (self.records.len(), self.records[self.position].0) {
            (1, _) => self.name.clone(),
            (count, line) => format!("{}, record {} of {count} (line {line})", self.name, self.position + 1),
        }
    }
}

/// Any of the three line ends will do.
pub fn lines_of(text: &str) -> impl Iterator<Item = String> {
    text.lines().flat_map(|line| line.split('\r')).map(String::from)
}

pub fn unopened(files: &[ReadFile], error: Error) -> Problem {
    let name = if let [file] = files { excerpt(&file.name) } else { "These files".into() };
    Problem::new(format!("{name} cannot be opened"), error)
}

impl Feature for Opener {
    type Message = OpenMessage;

    fn update(&mut self, message: OpenMessage, state: &State, out: &mut Outbox) {
        match message {
            OpenMessage::ExpectEnvironment => self.expects_environment = true,
            OpenMessage::Fetch { url, name } => out.spawn(READING, async move |outside| {
                let bytes = outside.fetch(&url).await.map(Rc::<[u8]>::from);
                let size = bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
                OpenMessage::Read(vec![ReadFile { name, size, bytes }])
            }),
            OpenMessage::Read(files) => {
                if let Err(error) = self.open_files(&files, state, out) {
                    out.send(Message::Report(unopened(&files, error)));
                }
            }
            OpenMessage::Record(position) => self.open_record(position, out),
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        match event {
            Event::FilesChosen => out.spawn(READING, async |outside| OpenMessage::Read(outside.chosen_files().await)),
            Event::Dismissed => self.record_file = None,
            _ => {}
        }
    }
}

impl Opener {
    /// The file whose pager is in sight.
    pub fn paged_file(&self, state: &State) -> Option<&RecordFile> {
        let is_in_sight = state.notice.is_some() || state.play_in_view().is_some();
        self.record_file.as_ref().filter(|file| file.record_count() > 1 && is_in_sight)
    }

    /// Only code and results may come as several files.
    fn open_files(&mut self, files: &[ReadFile], state: &State, out: &mut Outbox) -> Result<(), Error> {
        let is_environment = std::mem::take(&mut self.expects_environment);
        let is_comparing = state.features.results.as_ref().is_some_and(|saved| saved.is_in_view(state));
        match files {
            _ if is_environment || files.iter().any(code::is_code) => code::open(files, is_environment, state, out),
            [file] if !(is_comparing && file.holds_results()) => self.open_file(file, state, out),
            _ if files.iter().any(ReadFile::holds_results) => {
                out.send(ResultsMessage::Add(files.into()));
                Ok(())
            }
            _ => Err(Error::new("open them one at a time")),
        }
    }

    fn open_file(&mut self, file: &ReadFile, state: &State, out: &mut Outbox) -> Result<(), Error> {
        let (name, bytes) = (excerpt(&file.name), file.bytes.clone()?);
        let start = text::unicode(&bytes[..bytes.len().min(MAX_RECORD_BYTES)]);
        let kind = FileKind::of(&start);
        check_size("it", file.size, if kind == FileKind::Results { MAX_RESULTS_BYTES } else { MAX_RECORD_BYTES })?;
        if let Some(work) = conversation_in(&start) {
            let id = state.features.saved.new_id(state);
            out.send(SavedMessage::Put(id.clone(), work));
            out.send(SavedMessage::Open(id));
            return Ok(());
        }
        let is_list = has_ending(&file.name, &["txt", "csv", "tsv", "dic", "xlsx", "xls"]) || is_workbook(&bytes);
        let place = state.place().filter(|(env, _)| env.list_option.is_some());
        match kind {
            FileKind::Results => {
                out.send(RolloutsMessage::Show(Rollouts::read(name, &text::decode(&bytes)?.text)?.into()))
            }
            FileKind::Agent if let Some(opened) = Agent::read(&start)? => {
                out.send(Command::ClearNotice);
                out.send(LearnMessage::OpenAgent(opened.into()));
            }
            FileKind::Agent => {
                let agent = AgentFile::read(built_in(), &start)?;
                let own_world = Link::with_agent(View::Play, &agent.home, agent.agent.clone())?.write();
                match opening_of(agent, state) {
                    Ok(message) => {
                        out.send(message);
                        out.send(Message::Inform(format!("Opened {name}")));
                    }
                    Err(error) => {
                        let way_on = Some(("Play it in its own world".into(), own_world));
                        out.send(Message::Report(Problem { way_on, ..unopened(std::slice::from_ref(file), error) }));
                    }
                }
            }
            FileKind::Lesson => {
                let stem = file.name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| check_id(stem).is_ok());
                out.send(LessonMessage::Preview(stem.unwrap_or("preview").into(), text::decode(&bytes)?.text));
            }
            FileKind::OtherJson if place.is_some() => open_list(file, out),
            FileKind::Unknown if place.is_some_and(|(_, view)| is_list || view == View::Edit) => open_list(file, out),
            FileKind::Unknown if is_list => {
                let games = listed(built_in().iter().filter(|env| env.list_option.is_some()).map(|env| env.title()));
                return Err(Error::new(format!(
                    "it holds no record. If it is a list, first go to a game that takes one: {games}"
                )));
            }
            FileKind::Records | FileKind::OtherJson | FileKind::Unknown => {
                self.record_file = Some(RecordFile::read(&name, &start)?);
                self.open_record(0, out);
            }
        }
        Ok(())
    }

    fn open_record(&mut self, position: usize, out: &mut Outbox) {
        let Some((title, record)) = self.record_file.as_mut().and_then(|file| file.select(position)) else { return };
        let problem =
            |error, env: Option<&Handle>| Problem::new(format!("{title} cannot be opened"), error).with_fresh(env);
        match record.map(|record| (Timeline::open(&record), record.env)) {
            Ok((Ok(timeline), _)) => {
                out.send(Command::Show { timeline: timeline.into(), is_new_entry: true });
                out.send(Message::Inform(format!("Opened {title}")));
            }
            Ok((Err(broken), env)) => {
                out.send(Message::Report(Problem { playable: broken.playable, ..problem(broken.error, Some(&env)) }))
            }
            Err(error) => out.send(Message::Report(problem(error, None))),
        }
    }
}

fn open_list(file: &ReadFile, out: &mut Outbox) {
    out.send(Command::ClearNotice);
    out.send(Message::Switch(View::Edit));
    out.send(EditMessage::OpenList(file.clone()));
}

/// The message that brings an agent into the view in sight.
fn opening_of(file: AgentFile, state: &State) -> Result<Message, Error> {
    let here = state.link().unwrap_or_else(|| Link::to(View::Play, file.home.clone()));
    file.check_world(&here.record)?;
    let link = match here.view {
        View::Learn => return Ok(LearnMessage::Resume(file.memory()?.into()).into()),
        View::Compare => {
            let extras = here.extras.into_iter().filter(|(name, _)| name != "policies").collect();
            Link { extras, ..Link::with_agent(View::Compare, &here.record, file.agent)? }
        }
        View::Play | View::Edit | View::Check => Link::with_agent(View::Play, &here.record, file.agent)?,
    };
    Ok(Message::Go(link.write()))
}
