//! Results files that are being compared, in the Compare view of their environment.

mod rollouts;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

pub use rollouts::{Rollouts, RolloutsMessage};

use crate::engine::json::Options;
use crate::engine::{Error, excerpt};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::documents::check_size;
use crate::files::text;
use crate::lab::eval::{Comparison, SavedRun};
use crate::lab::llm::{MAX_RESULTS_BYTES, RolloutResult, read_results};
use crate::record::{Link, Record, View};
use crate::ui::open::{lines_of, unopened};
use crate::ui::shell::{Command, Feature, Message, Outbox, State, address};
use crate::ui::work::ReadFile;

pub struct SavedResults {
    pub env: Handle,
    pub files: Vec<SavedFile>,
    /// It is `None` until there is a file.
    pub comparison: Option<Comparison>,
}

#[derive(Clone)]
pub struct SavedFile {
    pub run: SavedRun,
    rollouts: Rollouts,
    /// The position of the group in view, among the run's.
    shown_group: usize,
}

#[derive(Clone)]
pub enum ResultsMessage {
    /// Start a comparison for the environment in view, with no file yet.
    Begin,
    /// The files join the comparison in view, or else start one. After an error, the comparison is as it was.
    Add(Vec<ReadFile>),
    /// Add the rollouts that are open in Play, and show the group of the one in view.
    AddOpen,
    /// Measure the others against the file at this position.
    PutFirst(usize),
    Remove(usize),
    /// Open this example of the file at this position.
    Watch(usize, u64),
    /// In the file at the first position, open the rollout at the second.
    WatchRollout(usize, usize),
    /// In the file at the first position, show the group at the second.
    ShowGroup(usize, usize),
    Close,
}

impl SavedResults {
    pub fn is_in_view(&self, state: &State) -> bool {
        state.setup_of(View::Compare).is_some_and(|link| link.record.env == self.env)
    }
}

impl SavedFile {
    fn read(file: &ReadFile) -> Result<Self, Error> {
        check_size("it", file.size, MAX_RESULTS_BYTES)?;
        let (name, text) = (excerpt(&file.name), text::decode(&file.bytes.clone()?)?.text);
        let run = SavedRun::read(name.clone(), read_results(built_in(), lines_of(&text)))?;
        Ok(Self { run, rollouts: Rollouts::read(name, &text)?, shown_group: 0 })
    }
}

impl Feature for Option<SavedResults> {
    type Message = ResultsMessage;

    fn update(&mut self, message: ResultsMessage, state: &State, out: &mut Outbox) {
        let mut files = self.as_ref().map(|saved| saved.files.clone()).unwrap_or_default();
        let outcome = match message {
            ResultsMessage::Begin => {
                *self = state.place().map(|(env, _)| SavedResults { env, files: Vec::new(), comparison: None });
                Ok(())
            }
            ResultsMessage::Add(added) => {
                files.retain(|_| self.as_ref().is_some_and(|saved| saved.is_in_view(state)));
                let outcome = read_all(&added).and_then(|added| show(self, joined(files, added), state, out));
                return outcome.unwrap_or_else(|error| out.send(Message::Report(unopened(&added, error))));
            }
            ResultsMessage::AddOpen => with_open_rollouts(files, state).and_then(|files| show(self, files, state, out)),
            ResultsMessage::PutFirst(position) if position < files.len() => {
                files[..=position].rotate_right(1);
                show(self, files, state, out)
            }
            ResultsMessage::Remove(position) if position < files.len() => {
                files.remove(position);
                show(self, files, state, out)
            }
            ResultsMessage::Watch(position, example) if position < files.len() => {
                return out
                    .send(RolloutsMessage::Show(files.swap_remove(position).rollouts.at_example(example).into()));
            }
            ResultsMessage::WatchRollout(file, position) if file < files.len() => {
                return out
                    .send(RolloutsMessage::Show(Rollouts { position, ..files.swap_remove(file).rollouts }.into()));
            }
            ResultsMessage::ShowGroup(file, group) => {
                if let Some(file) = self.as_mut().and_then(|saved| saved.files.get_mut(file)) {
                    file.shown_group = group;
                }
                Ok(())
            }
            ResultsMessage::PutFirst(_)
            | ResultsMessage::Remove(_)
            | ResultsMessage::Watch(..)
            | ResultsMessage::WatchRollout(..) => Ok(()),
            ResultsMessage::Close => {
                *self = None;
                Ok(())
            }
        };
        outcome.unwrap_or_else(|error| out.report("These results cannot be compared", error));
    }
}

fn read_all(files: &[ReadFile]) -> Result<Vec<SavedFile>, Error> {
    let read = |file: &ReadFile| {
        SavedFile::read(file).map_err(|error| if files.len() > 1 { error.at(&excerpt(&file.name)) } else { error })
    };
    files.iter().map(read).collect()
}

fn with_open_rollouts(mut files: Vec<SavedFile>, state: &State) -> Result<Vec<SavedFile>, Error> {
    let Some(rollouts) = state.features.rollouts.clone() else { return Ok(files) };
    let run = SavedRun::read(rollouts.name.clone(), (1..).zip(rollouts.results.iter().cloned().map(Ok)))?;
    files.retain(|file| file.run.env == run.env);
    let RolloutResult { example, record, .. } = rollouts.current();
    let shown_group =
        run.groups.iter().position(|(seed, group)| (*seed, group.example) == (record.seed, *example)).unwrap_or(0);
    match files.iter_mut().find(|file| file.rollouts.results == rollouts.results) {
        Some(file) => file.shown_group = shown_group,
        None => files = joined(files, vec![SavedFile { run, rollouts, shown_group }]),
    }
    Ok(files)
}

fn joined(mut files: Vec<SavedFile>, added: Vec<SavedFile>) -> Vec<SavedFile> {
    for mut file in added {
        // Runs in different folders often have one name, such as results.jsonl.
        if files.iter().any(|other| other.run.name == file.run.name) {
            file.run.name += &format!(" ({})", files.len() + 1);
        }
        files.push(file);
    }
    files
}

/// Compares `files`, in the Compare view of their environment.
fn show(open: &mut Option<SavedResults>, files: Vec<SavedFile>, state: &State, out: &mut Outbox) -> Result<(), Error> {
    let Some(env) = files.first().map(|file| &file.run.env).or(open.as_ref().map(|open| &open.env)).cloned() else {
        return Ok(());
    };
    let comparison = (!files.is_empty())
        .then(|| Comparison::new(files.iter().map(|file| file.run.clone()).collect()))
        .transpose()?;
    let link = Link::to(View::Compare, Record::new(&env, 0, Options::default()));
    if !open.insert(SavedResults { env, files, comparison }).is_in_view(state) {
        out.send(Message::Go(address::write(&link)));
    }
    out.send(Command::ClearNotice);
    Ok(())
}
