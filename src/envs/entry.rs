use std::ops::Deref;

#[cfg(feature = "web")]
use super::view::{AnyView, View};
use crate::protocol::Definition;

/// One line of the catalog: an environment and, in the page, its view.
pub struct Entry {
    definition: Definition,
    #[cfg(feature = "web")]
    pub view: AnyView,
}

impl Entry {
    #[cfg(feature = "web")]
    pub const fn of<E: View>() -> Self {
        Self { definition: Definition::of::<E>(), view: AnyView::of::<E>() }
    }

    #[cfg(not(feature = "web"))]
    pub const fn of<E: crate::engine::Environment>() -> Self {
        Self { definition: Definition::of::<E>() }
    }

    pub fn id(&self) -> &'static str {
        self.about.id
    }
}

impl Deref for Entry {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
