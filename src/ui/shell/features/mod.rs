//! The features that the page's full build adds to the gallery and Play. The small build has without_features.rs in
//! the place of this folder.

mod command;
mod effect;
mod feature;
#[cfg(feature = "web")]
mod view;

pub use command::Command;
pub use effect::{FeatureEffect, Task};
pub use feature::Feature;
#[cfg(feature = "web")]
pub use view::{Draw, narrowed};

use feature::features;

use super::{Event, Message, Outbox, State};
use crate::engine::json::Policy;
use crate::envs::registry::Handle;
use crate::ui::open::RecordFile;
use crate::ui::{
    build, check, class, code, compare, edit, learn, lessons, lists, model, open, results, saved, server, watch, world,
};

pub use crate::ui::saved::Storage;

// In each update a feature catches up after those above it, so it may rely on them.
features! {
    saved: saved::Saved, Saved(saved::SavedMessage);
    lists: lists::Lists, Lists(lists::ListsMessage);
    editor: code::Editor, Editor(code::CodeMessage);
    world: world::World, World(world::DraftMessage);
    lessons: lessons::Lessons, Lessons(lessons::LessonMessage);
    server: server::Server, Server(server::ServerMessage);
    watch: watch::Watch, Watch(watch::WatchMessage);
    check: check::Checking, Check(check::CheckMessage);
    build: build::Build, Build(build::BuildMessage);
    class: Option<class::Class>, Class(class::ClassMessage);
    learn: learn::Learn, Learn(learn::LearnMessage);
    edit: edit::Edit, Edit(edit::EditMessage);
    results: Option<results::SavedResults>, Results(results::ResultsMessage);
    rollouts: Option<results::Rollouts>, Rollouts(results::RolloutsMessage);
    compare: compare::Compare, Compare(compare::CompareMessage);
    model_form: model::ModelForm, ModelForm(model::FormMessage);
    model: model::ModelPlay, Model(model::ModelPlayMessage);
    code: code::CodePlay, Code(code::CodeAnswer);
    opener: open::Opener, Opener(open::OpenMessage);
}

impl Features {
    pub fn drafts(&self) -> code::Drafts<'_> {
        code::Drafts(&self.saved)
    }

    /// It changes whenever the rules behind `env` may have: with the code in the editor, or with a server's schemas.
    pub fn source_of(&self, env: &Handle) -> Option<u64> {
        if env.has_code() { Some(self.build.source) } else { self.server.source.filter(|_| !env.has_rules()) }
    }

    pub(super) fn training_seed(&self, env: &Handle) -> Option<u64> {
        learn::Learn::training_seed(env, &self.saved)
    }
}

impl State {
    /// The title of the file whose records the notice steps through.
    pub fn pager_title(&self) -> Option<String> {
        self.features.opener.paged_file(self).map(RecordFile::title)
    }

    /// Whether a link to the view in sight would lack a list that the visitor has brought.
    pub(super) fn has_pending_list(&self) -> bool {
        self.place().is_some_and(|(env, _)| self.features.edit.has_pending_list(&env))
    }

    /// The agent in Learn, if Play could let it play.
    pub fn trained_policy(&self) -> Option<&Policy> {
        self.features.learn.policy_for(self.play.as_ref()?.timeline.record())
    }

    /// Whether a file of rollouts is open that Play could show.
    pub fn has_rollouts(&self) -> bool {
        let open = self.features.rollouts.as_ref().map(|open| &open.current().record.env);
        open.is_some() && open == self.play.as_ref().map(|play| play.timeline.env())
    }
}
