//! The world as it is being edited, with its history. It may be one that cannot be played.

use serde_json::Value;

use crate::backend::layout::{Brush, Layout, Place};
use crate::engine::Error;
use crate::json::{Field, Object, plain_text};
use crate::record::Record;

const MOST_UNDOS: usize = 200;

pub struct Draft {
    /// The latest version that can be played. Links and runs use it.
    pub record: Record,
    now: Version,
    history: Vec<Version>,
    /// The kind of the latest edit. Further edits of that kind join it in one undo step.
    latest_edit: Option<Edit>,
    /// The field being typed in, and its text.
    typing: Option<(&'static str, String)>,
    pub brush: Brush,
    /// What the stroke under way paints.
    stroke: Option<Brush>,
    /// The cell under the pointer, or the one reached with the arrow keys.
    pub cursor: Option<Place>,
}

#[derive(Clone)]
struct Version {
    options: Object,
    layout: Option<Layout>,
    problem: Option<Error>,
    /// The options of the latest version up to this one that could be played.
    playable: Object,
}

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Stroke,
    Field(&'static str),
}

#[derive(Clone)]
pub enum DraftMessage {
    /// Applies a preset, given as its options in JSON.
    Preset(&'static str),
    Type(Field<'static>, String),
    /// The field lost focus, so its text is applied even if it is invalid.
    Commit,
    PickBrush(Brush),
    Point(Option<Place>),
    StartStroke(Place),
    EndStroke,
    /// Makes the layout larger or smaller by this many steps.
    Resize(i8),
    Undo,
}

impl Draft {
    /// `record` must be playable.
    pub fn new(record: Record) -> Self {
        let (options, layout) = (record.options.clone(), layout_of(&record).ok().flatten());
        let now = Version { playable: options.clone(), options, layout, problem: None };
        Self {
            record,
            now,
            history: Vec::new(),
            latest_edit: None,
            typing: None,
            brush: Brush::Wall,
            stroke: None,
            cursor: None,
        }
    }

    /// Takes the world of a link. If the environment stays the same, this can be undone like any edit.
    pub fn follow(&mut self, record: Record) {
        if record.env != self.record.env {
            *self = Self::new(record);
            return;
        }
        (self.record.seed, self.typing, self.cursor) = (record.seed, None, None);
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

    pub fn option(&self, name: &str) -> Option<&Value> {
        self.now.options.get(name)
    }

    pub fn text(&self, field: Field) -> String {
        let typed = self.typing.as_ref().filter(|(name, _)| *name == field.name).map(|(_, text)| text.clone());
        typed.or_else(|| self.option(field.name).map(plain_text)).unwrap_or_default()
    }

    pub fn can_resize(&self, steps: i8) -> bool {
        self.resized(steps).is_some()
    }

    pub fn update(&mut self, message: DraftMessage) {
        match message {
            DraftMessage::Preset(json) => {
                self.typing = None;
                self.try_out(serde_json::from_str(json).unwrap_or_default(), None, None);
            }
            DraftMessage::Type(field, text) => {
                // Half-typed text, such as a lone minus, is not reported as an error.
                let options = self.with(field.name, field.read_typed(&text));
                if self.record.env.reset(self.record.seed, &options).is_ok() {
                    self.try_out(options, None, Some(Edit::Field(field.name)));
                }
                self.typing = Some((field.name, text));
            }
            DraftMessage::Commit => {
                if let Some((field, text)) =
                    self.typing.take().and_then(|(name, text)| Some((self.record.env.option(name)?, text)))
                {
                    self.set(field.name, field.read_typed(&text));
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
                self.resized(steps).into_iter().for_each(|layout| self.lay_out(layout, None))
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
    pub fn set(&mut self, name: &'static str, value: Value) {
        self.try_out(self.with(name, value), None, Some(Edit::Field(name)));
    }

    fn with(&self, name: &str, value: Value) -> Object {
        let mut options = self.now.options.clone();
        options.insert(name.into(), value);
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
        let mut options = self.now.options.clone();
        options.extend((mapping.options)(&layout));
        self.try_out(self.record.env.without_defaults(options), Some(layout), edit);
    }

    /// Makes `options` the current version. `painted` is the layout to draw if they cannot be played.
    fn try_out(&mut self, options: Object, painted: Option<Layout>, edit: Option<Edit>) {
        let (layout, problem) = match layout_of(&Record::new(self.record.env, self.record.seed, options.clone())) {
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
            self.history.drain(..self.history.len().saturating_sub(MOST_UNDOS - 1));
            self.history.push(before);
            self.latest_edit = edit;
        }
    }
}

fn layout_of(record: &Record) -> Result<Option<Layout>, Error> {
    let episode = record.env.reset(record.seed, &record.options)?;
    Ok(record.env.mapping.and_then(|mapping| (mapping.layout)(&episode)))
}
