use std::ops::Deref;

use super::briefing::Briefing;
use super::data::DataFile;
use super::layout::Mapping;
use super::list::ListOption;
use super::sheet::DrawSheet;
#[cfg(feature = "web")]
use super::view::{AnyView, View as Listed};
#[cfg(not(feature = "web"))]
use crate::engine::Environment as Listed;
#[cfg(feature = "lab")]
use crate::lab::Lab;
use crate::protocol::Definition;
use crate::protocol::tool::Tool;

const USUAL_TOOLS: &[Tool] = &[Tool::playing("take_action", "Takes one action.")];

/// One line of the catalog: an environment, and what each part of the program needs of it.
pub struct Entry {
    definition: Definition,
    pub is_editable: bool,
    pub takes_list: bool,
    pub list_json_key: Option<&'static str>,
    pub data: Option<&'static DataFile>,
    #[cfg(feature = "web")]
    pub view: AnyView,
    #[cfg(feature = "lab")]
    pub lab: Lab,
    /// Always absent without the feature `lab`, which keeps its code out of the page's first load.
    editor: Option<Editor>,
    /// Absent then too.
    pub sheet: Option<DrawSheet>,
    /// What agents call. None then either.
    pub tools: &'static [Tool],
    /// JavaScript that a student starts from. Empty then too.
    pub example_policy: &'static str,
    #[cfg(feature = "lab")]
    briefing: Briefing,
}

/// How people make a world of their own, beyond typing its options.
#[derive(Clone, Copy)]
pub enum Editor {
    Map(Mapping),
    List(ListOption),
}

impl Entry {
    pub const fn of<E: Listed>(editor: Option<Editor>) -> Self {
        Self {
            definition: Definition::of::<E>(),
            is_editable: match editor {
                Some(Editor::Map(mapping)) => !mapping.brushes.is_empty(),
                other => other.is_some(),
            },
            list_json_key: if let Some(Editor::List(list)) = editor { list.json_key } else { None },
            data: None,
            sheet: None,
            tools: if cfg!(feature = "lab") { USUAL_TOOLS } else { &[] },
            example_policy: if cfg!(feature = "lab") { include_str!("policy.js") } else { "" },
            takes_list: matches!(editor, Some(Editor::List(_))),
            #[cfg(feature = "web")]
            view: AnyView::of::<E>(),
            #[cfg(feature = "lab")]
            lab: Lab::of::<E>(),
            #[cfg(feature = "lab")]
            briefing: Briefing::plain::<E>(),
            editor: if cfg!(feature = "lab") { editor } else { None },
        }
    }

    pub const fn with_sheet(mut self, sheet: DrawSheet) -> Self {
        self.sheet = if cfg!(feature = "lab") { Some(sheet) } else { None };
        self
    }

    pub const fn with_tools(mut self, tools: &'static [Tool]) -> Self {
        self.tools = if cfg!(feature = "lab") { tools } else { &[] };
        self
    }

    #[cfg(feature = "lab")]
    pub const fn with_briefing(mut self, briefing: Briefing) -> Self {
        self.briefing = briefing;
        self
    }

    #[cfg(not(feature = "lab"))]
    pub const fn with_briefing(self, _briefing: Briefing) -> Self {
        self
    }

    pub const fn with_example_policy(mut self, code: &'static str) -> Self {
        self.example_policy = if cfg!(feature = "lab") { code } else { "" };
        self
    }

    pub const fn with_data(mut self, data: &'static DataFile) -> Self {
        self.data = Some(data);
        self
    }

    pub fn id(&self) -> &'static str {
        self.about.id
    }

    #[cfg(feature = "lab")]
    pub fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    pub fn mapping(&self) -> Option<Mapping> {
        if let Some(Editor::Map(mapping)) = self.editor { Some(mapping) } else { None }
    }

    pub fn list_option(&self) -> Option<ListOption> {
        if let Some(Editor::List(list)) = self.editor { Some(list) } else { None }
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
