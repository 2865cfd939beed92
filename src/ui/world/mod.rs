//! The world as it is being edited, with its history, which Compare, Learn and Edit share. It may be one that cannot be
//! played.

#[cfg(feature = "web")]
pub mod view;

use crate::engine::Error;
use crate::engine::json::{Field, Options, Shared, plain_text};
use crate::envs::registry::layout::{Brush, Layout, Place};
use crate::record::Record;
use crate::ui::play::{OwnList, Preset};
use crate::ui::shell::address::long_list;
use crate::ui::shell::{Command, Effect, Event, Feature, Outbox, State};

const MOST_UNDOS: usize = 200;
/// Each version of a dictionary takes many megabytes.
const MOST_UNDOS_OF_LONG_LIST: usize = 5;

pub struct Draft {
    /// The latest version that can be played. Links and runs use it.
    pub record: Record,
    now: Version,
    history: Vec<Version>,
    /// The kind of the latest edit. Further edits of that kind join it in one undo step.
    latest_edit: Option<Edit>,
    /// The field being typed in, and its text.
    typing: Option<(String, String)>,
    pub own_list: OwnList,
    pub brush: Brush,
    /// What the stroke under way paints.
    stroke: Option<Brush>,
    /// The cell under the pointer, or the one reached with the arrow keys.
    pub cursor: Option<Place>,
}

#[derive(Clone)]
struct Version {
    options: Options,
    layout: Option<Layout>,
    problem: Option<Error>,
    /// The options of the latest version up to this one that could be played.
    playable: Options,
}

#[derive(Clone, PartialEq)]
enum Edit {
    Stroke,
    Field(String),
}

#[derive(Clone)]
pub enum DraftMessage {
    Preset(Preset),
    ToggleSecrets,
    /// An option's name, and its text.
    Type(String, String),
    /// The field lost focus, so its text is applied even if it is invalid.
    Commit,
    PickBrush(Brush),
    Point(Option<Place>),
    StartStroke(Place),
    EndStroke,
    /// Makes the layout larger or smaller by this many steps.
    Resize(i8),
    Undo,
    /// The list editor has read its text, as these entries if it could. A null value leaves the list out.
    ListRead(Option<Shared>),
}

#[derive(Default)]
pub struct World {
    pub draft: Option<Draft>,
    /// The worlds of the other environments that have been visited, for a bare link to return to.
    left: Vec<Draft>,
}

impl Feature for World {
    type Message = DraftMessage;

    fn update(&mut self, message: DraftMessage, state: &State, out: &mut Outbox) {
        let Some(draft) = &mut self.draft else { return };
        let before = matches!(message, DraftMessage::Preset(_)).then(|| draft.record.options.clone());
        draft.update(message);
        // Back then returns to the world that the preset replaced.
        if before.is_some_and(|before| before != draft.record.options) {
            out.effect(Effect::PushAddress(state.hash.clone()));
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, _out: &mut Outbox) {
        let Event::Opened { link, is_bare } = event else { return };
        let env = &link.record.env;
        if !env.has_rules() {
            return;
        }
        self.left.extend(self.draft.take_if(|draft| draft.record.env != *env));
        let earlier = self.left.extract_if(.., |draft| draft.record.env == *env).last();
        match (&mut self.draft, earlier.filter(|_| *is_bare)) {
            (None, Some(earlier)) => self.draft = Some(earlier),
            (draft, _) => draft.get_or_insert_with(|| Draft::new(link.record.clone())).follow(link.record.clone()),
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let Some(Draft { record, own_list, .. }) = self.draft.as_mut().filter(|_| state.play_in_view().is_none())
        else {
            return;
        };
        let latest = state.list_set_aside(&record.env);
        match &own_list.set_aside {
            None => own_list.set_aside = latest.cloned(),
            Some(list) if latest != Some(list) => out.send(Command::SetListAside(record.env.clone(), list.clone())),
            Some(_) => {}
        }
    }
}

impl Draft {
    /// `record` must be playable.
    fn new(record: Record) -> Self {
        let (options, layout) = (record.options.clone(), layout_of(&record).ok().flatten());
        let now = Version { playable: options.clone(), options, layout, problem: None };
        Self {
            record,
            now,
            history: Vec::new(),
            latest_edit: None,
            typing: None,
            own_list: OwnList::default(),
            brush: Brush::Wall,
            stroke: None,
            cursor: None,
        }
    }

    /// Takes the world of a link. This can be undone like any edit.
    fn follow(&mut self, record: Record) {
        (self.record.seed, self.typing, self.cursor) = (record.seed, None, None);
        let list_of = |options: &Options| record.env.own_list(options).cloned();
        self.own_list.is_shown &= list_of(&record.options) == list_of(&self.record.options);
        // Switching views keeps an edit that cannot be played yet, though the link does not hold it.
        if self.problem().is_none() || record.options != self.record.options {
            self.try_out(record.options, None, None);
        }
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.now.layout.as_ref()
    }

    pub fn problem(&self) -> Option<&Error> {
        self.now.problem.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn options(&self) -> &Options {
        &self.now.options
    }

    /// Whether the field holds half-typed text, which the view does not follow.
    pub fn is_unapplied(&self, field: Field) -> bool {
        self.typing.as_ref().is_some_and(|(name, text)| {
            *name == field.name && self.with(name, field.read_typed(text).into()) != self.now.options
        })
    }

    pub fn text(&self, field: Field) -> String {
        let typed = self.typing.as_ref().filter(|(name, _)| *name == field.name).map(|(_, text)| text.clone());
        typed.or_else(|| self.options().get(field.name).map(|value| plain_text(value))).unwrap_or_default()
    }

    pub fn can_resize(&self, steps: i8) -> bool {
        self.resized(steps).is_some()
    }

    fn update(&mut self, message: DraftMessage) {
        match message {
            DraftMessage::Preset(preset) => {
                self.typing = None;
                let options = self.own_list.apply(preset, &self.record.env, &self.now.options);
                self.try_out(options, None, None);
            }
            DraftMessage::ToggleSecrets => self.own_list.is_shown ^= true,
            DraftMessage::Type(name, text) => {
                let env = self.record.env.clone();
                let Some(field) = env.option(&name) else { return };
                // Half-typed text, such as a lone minus, is not reported as an error.
                let options = self.with(field.name, field.read_typed(&text).into());
                if self.record.env.reset(self.record.seed, &options).is_ok() {
                    self.try_out(options, None, Some(Edit::Field(name.clone())));
                }
                self.own_list.is_shown |= field.is_secret();
                self.typing = Some((name, text));
            }
            DraftMessage::Commit => {
                if let Some((name, text)) = self.typing.take()
                    && let Some(value) = self.record.env.option(&name).map(|field| field.read_typed(&text))
                {
                    self.set(&name, value.into());
                }
                self.latest_edit = None;
            }
            DraftMessage::PickBrush(brush) => self.brush = brush,
            DraftMessage::Point(place) => {
                self.cursor = place;
                self.paint();
            }
            DraftMessage::StartStroke(place) => {
                // Painting a wall on a wall takes it away.
                let is_there = self.layout().is_some_and(|layout| layout.content(place) == self.brush);
                let erases = is_there && matches!(self.brush, Brush::Wall | Brush::Pit);
                (self.stroke, self.cursor) = (Some(if erases { Brush::Erase } else { self.brush }), Some(place));
                self.latest_edit = None;
                self.paint();
            }
            DraftMessage::EndStroke => self.stroke = None,
            DraftMessage::Resize(steps) => {
                if let Some(layout) = self.resized(steps) {
                    self.lay_out(layout, None);
                }
            }
            DraftMessage::ListRead(entries) => {
                if let Some((entries, name)) = entries.zip(self.record.env.list_name()) {
                    self.set(name, entries);
                }
                self.own_list.is_shown = true;
            }
            DraftMessage::Undo => {
                (self.typing, self.latest_edit) = (None, None);
                if let Some(version) = self.history.pop() {
                    self.record.options = version.playable.clone();
                    self.now = version;
                }
            }
        }
    }

    /// Sets an option. A null value leaves the option out.
    fn set(&mut self, name: &str, value: Shared) {
        self.try_out(self.with(name, value), None, Some(Edit::Field(name.into())));
    }

    fn with(&self, name: &str, value: Shared) -> Options {
        let mut options = self.now.options.clone();
        options.set(name, value);
        self.record.env.without_defaults(options)
    }

    fn paint(&mut self) {
        let (Some(brush), Some(place), Some(mut layout)) = (self.stroke, self.cursor, self.now.layout.clone()) else {
            return;
        };
        if layout.content(place) != brush {
            layout.paint(brush, place);
            self.lay_out(layout, Some(Edit::Stroke));
        }
    }

    fn resized(&self, steps: i8) -> Option<Layout> {
        let ([least, most, step], mut layout) = (self.record.env.mapping?.sizes, self.now.layout.clone()?);
        let size = [0, 1].map(|axis| {
            layout.size[axis].saturating_add_signed(steps * step[axis] as i8).clamp(least[axis], most[axis])
        });
        (size != layout.size).then(|| {
            layout.resize(size);
            layout
        })
    }

    fn lay_out(&mut self, layout: Layout, edit: Option<Edit>) {
        let Some(mapping) = self.record.env.mapping.filter(|_| Some(&layout) != self.layout()) else { return };
        let options = self.now.options.with((mapping.options)(&layout).into());
        self.try_out(self.record.env.without_defaults(options), Some(layout), edit);
    }

    /// Makes `options` the current version. `painted` is the layout to draw if they cannot be played.
    fn try_out(&mut self, options: Options, painted: Option<Layout>, edit: Option<Edit>) {
        let (layout, problem) = match layout_of(&Record::new(&self.record.env, self.record.seed, options.clone())) {
            Ok(layout) => {
                self.record.options = options.clone();
                (layout, None)
            }
            Err(error) => (painted.or_else(|| self.now.layout.clone()), Some(error)),
        };
        let is_new = options != self.now.options;
        let before = std::mem::replace(
            &mut self.now,
            Version { options, layout, problem, playable: self.record.options.clone() },
        );
        if is_new && (edit.is_none() || edit != self.latest_edit) {
            let most = if long_list(&self.record).is_some() { MOST_UNDOS_OF_LONG_LIST } else { MOST_UNDOS };
            self.history.drain(..self.history.len().saturating_sub(most - 1));
            self.history.push(before);
            self.latest_edit = edit;
        }
    }
}

fn layout_of(record: &Record) -> Result<Option<Layout>, Error> {
    let episode = record.env.reset(record.seed, &record.options)?;
    Ok(record.env.mapping.and_then(|mapping| (mapping.layout)(&episode)))
}
