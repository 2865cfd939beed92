//! Results files that are being compared, in the Compare view of their environment.

use super::{Rollouts, RolloutsMessage};
use crate::engine::json::Options;
use crate::engine::{Error, excerpt};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::documents::check_size;
use crate::files::text;
use crate::lab::eval::{Comparison, SavedRun};
use crate::lab::llm::{MAX_RESULTS_BYTES, read_results};
use crate::record::{Link, Record, View};
use crate::ui::state::full::ReadFile;
use crate::ui::state::full::opening::lines_of;
use crate::ui::state::{Outbox, State, address};

pub struct SavedResults {
    pub env: Handle,
    pub files: Vec<SavedFile>,
    /// It is `None` until there are two files.
    pub comparison: Option<Comparison>,
}

#[derive(Clone)]
pub struct SavedFile {
    pub run: SavedRun,
    rollouts: Rollouts,
}

#[derive(Clone)]
pub enum SavedMessage {
    /// Start a comparison for the environment in view, with no file yet.
    Begin,
    /// Add the rollouts that are open in Play.
    AddOpen,
    /// Measure the others against the file at this position.
    PutFirst(usize),
    Remove(usize),
    /// Open this example of the file at this position.
    Watch(usize, u64),
    Close,
}

impl SavedResults {
    pub fn is_in(&self, link: &Link) -> bool {
        link.view == View::Compare && link.record.env == self.env
    }

    fn of(env: &Handle, files: Vec<SavedFile>) -> Result<Self, Error> {
        let comparison =
            (files.len() > 1).then(|| Comparison::new(files.iter().map(|file| file.run.clone()).collect()));
        Ok(Self {
            env: files.first().map_or(env, |file| &file.run.env).clone(),
            comparison: comparison.transpose()?,
            files,
        })
    }
}

impl SavedFile {
    fn read(file: &ReadFile) -> Result<Self, Error> {
        check_size("it", file.size, MAX_RESULTS_BYTES)?;
        let (name, text) = (excerpt(&file.name), text::decode(&file.bytes.clone()?)?.text);
        let run = SavedRun::read(name.clone(), read_results(built_in(), lines_of(&text)))?;
        Ok(Self { run, rollouts: Rollouts::read(name, &text)? })
    }
}

impl State {
    pub(in crate::ui::state::full) fn is_comparing_results(&self) -> bool {
        self.full.saved.as_ref().zip(self.setup.as_ref()).is_some_and(|(saved, link)| saved.is_in(link))
    }

    /// The files join the comparison in view, or else start one. After an error, the comparison is as it was.
    pub(in crate::ui::state::full) fn compare_results(
        &mut self,
        files: &[ReadFile],
        out: &mut Outbox,
    ) -> Result<(), Error> {
        let read = |file: &ReadFile| {
            SavedFile::read(file).map_err(|error| if files.len() > 1 { error.at(&excerpt(&file.name)) } else { error })
        };
        let added = files.iter().map(read).collect::<Result<_, _>>()?;
        self.add_saved(added, self.is_comparing_results(), out)
    }

    pub(in crate::ui::state::full) fn update_saved(&mut self, message: SavedMessage, out: &mut Outbox) {
        let outcome = match (message, &self.full.saved) {
            (SavedMessage::Begin, _) => {
                self.full.saved =
                    self.place().map(|(env, _)| SavedResults { env, files: Vec::new(), comparison: None });
                Ok(())
            }
            (SavedMessage::AddOpen, _) => self.add_open_rollouts(out),
            (SavedMessage::PutFirst(position), Some(_)) => {
                self.rearrange(|files| files[..=position].rotate_right(1), position)
            }
            (SavedMessage::Remove(position), Some(_)) => self.rearrange(|files| drop(files.remove(position)), position),
            (SavedMessage::Watch(position, example), Some(saved)) => {
                let show = |file: &SavedFile| RolloutsMessage::Show(Box::new(file.rollouts.clone()), example).into();
                out.messages.extend(saved.files.get(position).map(show));
                Ok(())
            }
            (SavedMessage::Close, _) | (_, None) => {
                self.full.saved = None;
                Ok(())
            }
        };
        outcome.unwrap_or_else(|error| out.report("These results cannot be compared", error));
    }

    fn add_open_rollouts(&mut self, out: &mut Outbox) -> Result<(), Error> {
        let Some(rollouts) = self.full.rollouts.clone() else { return Ok(()) };
        let run = SavedRun::read(rollouts.name.clone(), (1..).zip(rollouts.results.iter().cloned().map(Ok)))?;
        let saved = self.full.saved.as_ref().filter(|saved| saved.env == run.env);
        let is_there =
            saved.is_some_and(|saved| saved.files.iter().any(|file| file.rollouts.results == rollouts.results));
        let keeps_others = saved.is_some();
        self.add_saved(if is_there { Vec::new() } else { vec![SavedFile { run, rollouts }] }, keeps_others, out)
    }

    fn add_saved(&mut self, added: Vec<SavedFile>, keeps_others: bool, out: &mut Outbox) -> Result<(), Error> {
        let mut files =
            self.full.saved.as_ref().filter(|_| keeps_others).map_or_else(Vec::new, |saved| saved.files.clone());
        for mut file in added {
            // Runs in different folders often have one name, such as results.jsonl.
            if files.iter().any(|other| other.run.name == file.run.name) {
                file.run.name += &format!(" ({})", files.len() + 1);
            }
            files.push(file);
        }
        let Some(env) = files.first().map(|file| file.run.env.clone()) else { return Ok(()) };
        self.full.saved = Some(SavedResults::of(&env, files)?);
        if !self.is_comparing_results() {
            self.go(address::write(&Link::to(View::Compare, Record::new(&env, 0, Options::default()))), out);
        }
        self.show(None);
        Ok(())
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<SavedFile>), position: usize) -> Result<(), Error> {
        if let Some(saved) = self.full.saved.as_mut().filter(|saved| position < saved.files.len()) {
            let mut files = saved.files.clone();
            change(&mut files);
            *saved = SavedResults::of(&saved.env, files)?;
        }
        Ok(())
    }
}
