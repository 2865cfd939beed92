//! The work on one environment: the world being edited, and the views that work on it.

use super::{Draft, Edit, KeptTraining, Learn, Stored, TacticLearn};
use crate::engine::json::fields;
use crate::engine::{Error, listed, quoted};
use crate::record::{Link, Record, View};
use crate::ui::state::Outbox;

pub struct Workspace {
    pub draft: Draft,

    /// It is made when Learn is first opened.
    pub learn: Option<Learn>,
    /// It takes the place of `learn` in a game that has tactics and no table.
    pub tactics: Option<TacticLearn>,
    pub edit: Edit,
}

impl Workspace {
    pub fn new(record: &Record) -> Self {
        Self { draft: Draft::new(record.clone()), learn: None, tactics: None, edit: Edit::default() }
    }

    /// Fails if the link has a parameter that its view does not take. The rest of the link is still followed.
    /// `training` is the run that the tab has kept for this environment.
    pub fn follow(&mut self, link: &Link, training: Option<&Stored>) -> Result<(), Error> {
        self.draft.follow(link.record.clone());
        match link.view {
            View::Learn if link.record.env.tactics.is_some() => {
                self.tactics = self.tactics.take().or_else(|| TacticLearn::new(&link.record));
                self.tactics.as_mut().map_or(Ok(()), |tactics| tactics.follow(link))
            }
            View::Learn => {
                self.learn = self.learn.take().or_else(|| {
                    let mut learn = Learn::new(&link.record)?;
                    training.and_then(KeptTraining::read).into_iter().for_each(|kept| learn.restore(kept, link));
                    Some(learn)
                });
                self.learn.as_mut().map_or(Ok(()), |learn| learn.follow(link))
            }
            View::Edit => self.edit.follow(link),
            View::Compare | View::Play | View::Check => Ok(()),
        }
    }

    /// Lets Learn or Edit catch up with the draft, and returns the link of the one in sight.
    pub fn settle(&mut self, view: Option<View>, out: &mut Outbox) -> Option<Link> {
        if view != Some(View::Learn) {
            self.pause();
        }
        let Self { draft, learn, tactics, edit } = self;
        let link = view.and_then(|view| match (view, &mut *learn, tactics) {
            (View::Learn, Some(learn), _) => Some(learn.keep_in_step(draft)),
            (View::Learn, _, Some(tactics)) => Some(tactics.keep_in_step(draft)),
            (View::Edit, ..) => Some(edit.keep_in_step(draft)),
            _ => None,
        });
        let trainers = learn.iter_mut().map(|learn| &mut learn.trainer).chain(&mut edit.solver);
        trainers.for_each(|trainer| trainer.send_next(out));
        link
    }

    pub fn pause(&mut self) {
        self.learn.iter_mut().for_each(Learn::pause);
        self.tactics.iter_mut().for_each(|tactics| tactics.is_running = false);
    }

    pub fn beat_ms(&self) -> Option<u32> {
        self.learn.as_ref().and_then(Learn::beat_ms).or_else(|| self.tactics.as_ref()?.beat_ms())
    }
}

/// `own` are the parameters of the link's view.
pub fn unknown_parameter(name: &str, link: &Link, own: &[&str]) -> Error {
    let options = fields(&link.record.env.schemas().options).map(|field| field.name);
    Error::new(format!(
        "unknown parameter {}; this view takes {}",
        quoted(name),
        listed(own.iter().copied().chain(options))
    ))
}
