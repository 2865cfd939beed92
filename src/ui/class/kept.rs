//! A class among the saved work.

use serde::{Deserialize, Serialize};

use super::{Class, Grade, Row};
use crate::engine::counted;
use crate::engine::json::Options;
use crate::files::python::HandIn;
use crate::lab::eval::conditions;
use crate::record::{Link, View};
use crate::ui::compare::Setup;
use crate::ui::saved::{Kind, SavedMessage, Work};
use crate::ui::shell::Outbox;
use crate::ui::shell::address::read_saved;

pub const SLOT: &str = "class";

#[derive(Serialize, Deserialize)]
struct KeptClass {
    /// It gives the view, the set-up and the scoring.
    link: String,
    episodes: u64,
    source: Option<u64>,
    hand_ins: Vec<HandIn>,
    graded: usize,
    rows: Vec<Row>,
}

impl Class {
    pub(super) fn saved_link(&self) -> Link {
        let extras = if self.link.view == View::Compare { Setup::extras_of(&self.scoring) } else { Vec::new() };
        Link { extras, ..Link::to(self.link.view, self.link.record.clone()) }
    }

    pub(super) fn save(&self, out: &mut Outbox) {
        let Self { episodes, source, graded, .. } = *self;
        // The link has the options, which may be a long list.
        let rows = with_options(self.rows.clone(), &Options::default());
        let kept = KeptClass {
            link: self.saved_link().write(),
            episodes,
            source,
            hand_ins: self.hand_ins.clone(),
            graded,
            rows,
        };
        let name = if self.link.view == View::Check { "Checked environments" } else { "Graded policies" };
        let mut summary = format!("{graded} of {}", counted(self.hand_ins.len(), "hand-in"));
        if self.link.view == View::Compare {
            summary += &format!(", {}, {}", counted(episodes as usize, "episode"), conditions(&self.link.record));
        }
        let work = Work::new(
            Kind::Class,
            self.link.record.env.id(),
            name.into(),
            summary,
            serde_json::to_string(&kept).unwrap_or_default(),
        );
        out.send(SavedMessage::Keep(SLOT.into(), work));
    }

    /// It does not run, since strangers' code runs only at the press of a button.
    pub(super) fn read(work: &Work) -> Option<Self> {
        let KeptClass { link, episodes, source, hand_ins, graded, rows } = serde_json::from_str(&work.body).ok()?;
        let is_sound = graded <= hand_ins.len() && rows.iter().all(|row| row.hand_in < graded);
        let link = read_saved(&link).filter(|_| is_sound)?;
        let (scoring, rows) = (Setup::read(&link).ok()?.scoring, with_options(rows, &link.record.options));
        Some(Self {
            link,
            episodes,
            scoring,
            source,
            hand_ins,
            graded,
            rows,
            is_running: false,
            environment: None,
            is_waiting: false,
        })
    }
}

fn with_options(mut rows: Vec<Row>, options: &Options) -> Vec<Row> {
    for row in &mut rows {
        if let Grade::Scores(marks) = &mut row.grade {
            for record in &mut marks.records {
                record.options = options.clone();
            }
        }
    }
    rows
}
