//! What happens to a file that has been read: it holds records, a model's results, an agent, a list or code.

use std::rc::Rc;

use super::llm::{Rollouts, RolloutsMessage};
use super::opening_code::is_code;
use crate::engine::{Error, excerpt, listed};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::text;
use crate::files::workbook::is_workbook;
use crate::lab::learn::AgentFile;
use crate::lab::llm::MAX_RESULTS_BYTES;
use crate::record::{FileKind, Link, MAX_RECORDS_IN_PAGE, Record, Timeline, View, read_records};
use crate::ui::state::{Message, Notice, Outbox, Play, PlayerChoice, Problem, State};

#[derive(Clone)]
pub struct ReadFile {
    pub name: String,
    pub size: u64,
    /// The first [`ReadFile::bytes_wanted`] of them, or why they could not be read.
    pub bytes: Result<Rc<[u8]>, Error>,
}

impl ReadFile {
    /// Of a file that is beyond every limit, this is enough to tell its kind, and so which limit to name.
    pub fn bytes_wanted(size: u64) -> u64 {
        if size > MAX_RESULTS_BYTES as u64 { MAX_RECORD_BYTES as u64 } else { size }
    }

    fn holds_results(&self) -> bool {
        let kind = |bytes: &[u8]| FileKind::of(&text::unicode(&bytes[..bytes.len().min(MAX_RECORD_BYTES)]));
        self.bytes.as_ref().is_ok_and(|bytes| kind(bytes) == FileKind::Results)
    }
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

impl State {
    /// Only code and results may come as several files.
    pub(super) fn open_files(&mut self, files: &[ReadFile], out: &mut Outbox) {
        let is_environment = std::mem::take(&mut self.full.build.expects_files);
        let name = if let [file] = files { excerpt(&file.name) } else { "These files".into() };
        let mut problem = Problem::new(format!("{name} cannot be opened"), Error::new(""));
        let outcome = match files {
            _ if is_environment || files.iter().any(is_code) => self.open_code(files, is_environment, out),
            [file] if !(self.is_comparing_results() && file.holds_results()) => {
                self.try_file(file, &mut problem.way_on, out)
            }
            _ if files.iter().any(ReadFile::holds_results) => self.compare_results(files, out),
            _ => Err(Error::new("open them one at a time")),
        };
        if let Err(error) = outcome {
            self.report(Problem { error, ..problem });
        }
    }

    /// It may set `way_on`, to go with its error.
    fn try_file(
        &mut self,
        file: &ReadFile,
        way_on: &mut Option<(String, String)>,
        out: &mut Outbox,
    ) -> Result<(), Error> {
        let (name, bytes) = (excerpt(&file.name), file.bytes.clone()?);
        let start = text::unicode(&bytes[..bytes.len().min(MAX_RECORD_BYTES)]);
        let kind = FileKind::of(&start);
        check_size("it", file.size, if kind == FileKind::Results { MAX_RESULTS_BYTES } else { MAX_RECORD_BYTES })?;
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| file.name.to_ascii_lowercase().ends_with(ending));
        let is_list = ends_in(&[".txt", ".csv", ".tsv", ".dic", ".xlsx", ".xls"]) || is_workbook(&bytes);
        let place = self.place().filter(|(env, _)| env.list_option.is_some());
        match kind {
            FileKind::Results => {
                self.full.rollouts = Some(Rollouts::read(name, &text::decode(&bytes)?.text)?);
                self.browse_rollouts(RolloutsMessage::Open(0), out);
            }
            FileKind::Agent => {
                let agent = AgentFile::read(built_in(), &start)?;
                let own_world = Link::with_agent(View::Play, &agent.home, agent.agent.clone())?.write();
                *way_on = Some(("Play it in its own world".into(), own_world));
                self.open_agent(agent, out)?;
                out.send(Message::Inform(format!("Opened {name}")));
            }
            FileKind::OtherJson if place.is_some() => self.open_list(&bytes, out)?,
            FileKind::Unknown if place.is_some_and(|(_, view)| is_list || view == View::Edit) => {
                self.open_list(&bytes, out)?
            }
            FileKind::Unknown if is_list => {
                let games = listed(built_in().iter().filter(|env| env.list_option.is_some()).map(|env| env.title()));
                return Err(Error::new(format!(
                    "it holds no record. If it is a list, first go to a game that takes one: {games}"
                )));
            }
            FileKind::Records | FileKind::OtherJson | FileKind::Unknown => {
                self.full.record_file = Some(RecordFile::read(&name, &start)?);
                self.open_record(0, out);
            }
        }
        Ok(())
    }

    fn open_list(&mut self, bytes: &[u8], out: &mut Outbox) -> Result<(), Error> {
        self.show(None);
        self.switch(View::Edit, out);
        let Some(workspace) = &mut self.full.workspace else { return Ok(()) };
        workspace.edit.list.open(bytes, &mut workspace.draft)
    }

    fn open_agent(&mut self, file: AgentFile, out: &mut Outbox) -> Result<(), Error> {
        let here = self.link().unwrap_or_else(|| Link::to(View::Play, file.home.clone()));
        file.check_world(&here.record)?;
        let link = match here.view {
            View::Learn => {
                return self
                    .full
                    .workspace
                    .iter_mut()
                    .flat_map(|open| &mut open.learn)
                    .try_for_each(|learn| learn.open(&file));
            }
            View::Compare => {
                let extras = here.extras.into_iter().filter(|(name, _)| name != "policies").collect();
                Link { extras, ..Link::with_agent(View::Compare, &here.record, file.agent)? }
            }
            View::Play | View::Edit | View::Check => Link::with_agent(View::Play, &here.record, file.agent)?,
        };
        self.go(link.write(), out);
        Ok(())
    }

    pub(super) fn open_record(&mut self, position: usize, out: &mut Outbox) {
        let Some(file) = &mut self.full.record_file else { return };
        let Some((title, record)) = file.select(position) else { return };
        let problem =
            |error, env: Option<&Handle>| Problem::new(format!("{title} cannot be opened"), error).with_fresh(env);
        let notice = match record.as_ref().map(|record| (record.env.clone(), Timeline::open(record))) {
            Ok((_, Ok(timeline))) => {
                self.open_as_new_entry(timeline, out);
                Notice::Information(format!("Opened {title}"))
            }
            Ok((env, Err(broken))) => {
                Notice::Problem(Problem { playable: broken.playable, ..problem(broken.error, Some(&env)) })
            }
            Err(error) => Notice::Problem(problem(error.clone(), None)),
        };
        self.show(Some(notice));
    }

    /// From one rollout to the next, the history does not grow.
    pub(super) fn browse_rollouts(&mut self, message: RolloutsMessage, out: &mut Outbox) {
        let open = self.full.rollouts.as_ref().map(|rollouts| &rollouts.results[rollouts.position].record);
        let is_browsing = self
            .play_in_view()
            .is_some_and(|play| play.player == PlayerChoice::SavedRollout && Some(play.timeline.record()) == open);
        let position = match message {
            RolloutsMessage::Show(rollouts, example) => self.full.rollouts.insert(*rollouts).position_of(example),
            RolloutsMessage::Filter(reason) => {
                self.full.rollouts.as_mut().map_or(0, |rollouts| rollouts.filter_by(reason))
            }
            RolloutsMessage::Open(position) => position,
        };
        let Some(result) = self.full.rollouts.as_mut().and_then(|rollouts| rollouts.select(position)) else { return };
        let timeline = match Timeline::open_at(&result.record, Some(0)) {
            Ok(timeline) => timeline,
            Err(broken) => return out.report("This rollout cannot be replayed", broken.error),
        };
        match self.play.as_ref().filter(|_| is_browsing) {
            Some(previous) => self.play = Some(Play::new(timeline, Some(previous), &mut self.fresh)),
            None => self.open_as_new_entry(timeline, out),
        }
        self.play.iter_mut().for_each(|play| play.player = PlayerChoice::SavedRollout);
        self.show(None);
    }
}
