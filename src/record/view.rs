use crate::engine::{Error, listed, quoted};
use crate::envs::registry::Handle;

/// What the page can do with an environment: the part of a link after its id.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum View {
    Play,
    Compare,
    Learn,
    Edit,
    Check,
}

impl View {
    const ALL: [Self; 5] = [Self::Play, Self::Compare, Self::Learn, Self::Edit, Self::Check];

    pub fn offered_by(env: &Handle) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|&view| [true, true, env.can_be_learned, env.editor.is_some(), true][view as usize])
    }

    pub fn with_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.id() == id)
    }

    pub fn named(name: &str, env: &Handle) -> Result<Self, Error> {
        Self::offered_by(env).find(|view| view.id() == name).ok_or_else(|| {
            let known = listed(Self::offered_by(env).map(Self::id));
            Error::new(format!("{} has no view called {}; its views are {known}", env.id(), quoted(name)))
        })
    }

    pub fn id(self) -> &'static str {
        ["play", "compare", "learn", "edit", "check"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Play", "Compare", "Learn", "Edit", "Check"][self as usize]
    }
}
