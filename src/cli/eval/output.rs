//! A report as `eval` prints it.

use std::path::Path;
use std::{io, iter};

use serde_json::{Value, json};

use crate::cli::{files, table};
use crate::engine::{decimal, with_commas};
use crate::eval::{Report, pass_rates};
use crate::json::{Object, members, object, to_json};
use crate::record::Record;

/// The first policy's figures are repeated at the top level, so that a run of one policy is easy to read.
pub fn as_json(setup: &Record, report: &Report, seconds: f64) -> Object {
    let about = object([("env", setup.env.id().into()), ("seed", setup.seed.into()), ("seconds", seconds.into())]);
    [about, to_json(&report.policies.first()), to_json(report)].into_iter().flat_map(members).collect()
}

/// Adds `figures`, and the keys that a report with no episode lacks. It has no means, and a zero would read as a score.
pub fn add_missing(summary: &mut Object, figures: Value) {
    let empty = json!({"episodes": 0, "steps": 0, "mean_return": null, "success_rate": null, "mean_steps": null, "metrics": {}});
    for (name, value) in [empty, figures].into_iter().flat_map(members) {
        summary.entry(name).or_insert(value);
    }
}

pub fn as_text(setup: &Record, report: &Report, seconds: f64) -> String {
    let (id, episodes, seconds) = (setup.env.id(), with_commas(report.episodes()), decimal(seconds, 3));
    let mut text = format!("{id}, seed {}, episodes for each policy: {episodes}, seconds: {seconds}\n", setup.seed);
    if report.policies.is_empty() {
        return text;
    }

    text += &format!("\n{}", table::aligned(report.table()));
    if let Some(model) = report.policies.first().filter(|model| !model.pass_at_k.is_empty()) {
        text += &format!("\n{}: {}\n", model.policy, pass_rates(&model.pass_at_k));
        text += "The intervals treat the example as the unit, since its rollouts are not independent.\n";
    }
    for (position, difference) in report.ranking().into_iter().enumerate() {
        let (finding, figures) = difference.verdict();
        text += &format!("{}{finding} {figures}\n", if position == 0 { "\n" } else { "" });
    }
    text.extend(report.interval_scope.iter().map(|scope| format!("\n{scope}\n")));
    text
}

pub fn write_csv(path: Option<&Path>, setup: &Record, report: &Report) -> io::Result<()> {
    path.map_or(Ok(()), |path| files::write(path, iter::once(Ok(report.csv_of(setup)))))
}
