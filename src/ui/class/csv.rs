//! A class's marks as a table for a gradebook.

use super::{Class, Grade, Row};
use crate::engine::Error;
use crate::files::python::HandIn;
use crate::lab::check::Report;
use crate::lab::eval::{PolicyReport, as_text, csv_of_rows};
use crate::record::{Record, View};

/// Each has its column's heading.
type Cells = Vec<(&'static str, String)>;

impl Class {
    /// Every student is in it, graded or not.
    pub(super) fn csv(&self) -> String {
        let graded = self.rows.iter().map(|row| self.cells(&self.hand_ins[row.hand_in], Some(row)));
        let waiting = self.hand_ins[self.graded..].iter().map(|hand_in| self.cells(hand_in, None));
        let rows: Vec<Cells> = graded.chain(waiting).collect();
        let headings = rows.first().map(|row| row.iter().map(|(heading, _)| heading.to_string()).collect());
        let values = rows.into_iter().map(|row| row.into_iter().map(|(_, value)| value).collect());
        csv_of_rows(headings.into_iter().chain(values).collect::<Vec<_>>().iter())
    }

    fn cells(&self, hand_in: &HandIn, row: Option<&Row>) -> Cells {
        let student = vec![("student", as_text(hand_in.student())), ("student_id", as_text(&hand_in.student_id))];
        let results =
            if self.link.view == View::Check { findings(row.and_then(Row::report)) } else { self.scores(row) };
        let problem = row.map_or_else(|| "not graded yet".into(), problem);
        [student, results, vec![("problem", as_text(&problem))]].concat()
    }

    fn scores(&self, row: Option<&Row>) -> Cells {
        let scores = row.and_then(Row::scores);
        let figure = |of: fn(&PolicyReport) -> Option<f64>| or_empty(scores.and_then(of));
        let Record { env, seed, options, .. } = &self.link.record;
        vec![
            ("policy", as_text(row.and_then(|row| row.policy.as_deref()).unwrap_or_default())),
            ("rank", or_empty(row.and_then(|row| self.rank_of(row)))),
            ("mean_return", figure(|own| Some(own.mean_return))),
            ("mean_return_low", figure(|own| Some(own.mean_return_interval[0]))),
            ("mean_return_high", figure(|own| Some(own.mean_return_interval[1]))),
            ("success_rate", figure(|own| own.success_rate)),
            ("success_rate_low", figure(|own| Some(own.success_rate_interval?[0]))),
            ("success_rate_high", figure(|own| Some(own.success_rate_interval?[1]))),
            ("mean_steps", figure(|own| Some(own.mean_steps))),
            ("episodes", or_empty(scores.map(|own| own.episodes))),
            ("env", as_text(env.id())),
            ("seed", seed.to_string()),
            ("options", serde_json::Value::from(options.to_object()).to_string()),
        ]
    }
}

fn findings(report: Option<&Report>) -> Cells {
    let all = || report.into_iter().flat_map(Report::findings);
    let checks = |is_warning| {
        let own = all().filter(|(_, finding)| finding.is_warning == is_warning);
        own.map(|(check, _)| check.advice().id).collect::<Vec<_>>().join(" ")
    };
    vec![
        ("passed", or_empty(report.map(|report| report.passed().count()))),
        ("errors", checks(false)),
        ("warnings", checks(true)),
        ("findings", as_text(&all().map(|(_, finding)| finding.account.as_str()).collect::<Vec<_>>().join(" "))),
    ]
}

fn problem(row: &Row) -> String {
    let cause = match &row.grade {
        Grade::Findings(report) => report.lost.as_ref().map(Error::to_string),
        Grade::Failure(cause) => Some(cause.clone()),
        Grade::Scores(_) => None,
    };
    match (cause, row.remarks()) {
        (Some(cause), remarks) if remarks.is_empty() => cause,
        (Some(cause), remarks) => format!("{cause}. {remarks}"),
        (None, remarks) => remarks,
    }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
