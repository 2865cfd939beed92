//! The learning curves of a table's run, and of its earlier ones.

use yew::prelude::*;

use super::chart::{Chart, Line};
use crate::lab::learn::{Algorithm, CurvePoint, Yardsticks};
use crate::ui::learn::{LearnMessage, TableLearn};
use crate::ui::widgets::{Button, Choice, block, label, menu};

/// How far below the optimum the axis of the greedy return reaches, in multiples of the optimum. A greedy policy that
/// walks in circles until it is cut off can be hundreds of times worse.
const DEPTH: f64 = 5.0;

pub fn view(learn: &TableLearn, dispatch: &Callback<LearnMessage>) -> Html {
    let snapshot = learn.trainer.snapshot();
    // Value iteration never explores, and an agent from a file has not yet. Neither has a point on that curve.
    let is_solver = learn.trainer.algorithm == Algorithm::ValueIteration;
    let shows_exploring = learn.shows_exploring && !is_solver;
    let line = |run: u64, name: String, curve: &[CurvePoint]| {
        let marks =
            curve.iter().filter_map(|point| if shows_exploring { point.exploring() } else { Some(point.greedy()) });
        Line { colour: run as usize, name, marks: marks.collect() }
    };
    let earlier = learn.earlier_runs.iter().map(|run| line(run.run, run.name.clone(), &run.curve));
    let present = line(learn.run, learn.run_name(), snapshot.map_or(&[], |snapshot| &snapshot.curve));
    let optimum = snapshot.and_then(|snapshot| snapshot.best_return);
    let floor =
        optimum.filter(|_| !shows_exploring).map_or(f64::MIN, |optimum| optimum - DEPTH * optimum.abs().max(1.0));
    let mut yardsticks = Yardsticks { optimum, ..learn.trainer.yardsticks.clone() };
    yardsticks.random.take_if(|random| *random < floor);

    let measures = [(false, "Greedy return"), (true, "Return while exploring")];
    let measures = measures.map(|(shows, name)| Choice {
        value: name.into(),
        label: name.into(),
        message: LearnMessage::ShowExploring(shows),
    });
    let clear = (!learn.earlier_runs.is_empty()).then(|| {
        Button::new("Clear").tip("Forget the earlier runs").class("quiet").sends(dispatch, LearnMessage::ClearRuns)
    });
    let measure = if is_solver {
        block("b", "", "Greedy return")
    } else {
        html! {
            <>
                {label("measure".into(), "unseen", "Curve")}
                {menu("measure".into(), measures.into(), learn.shows_exploring.into(), dispatch)}
            </>
        }
    };
    let head =
        [measure, block("span", "note", format!("by {}", learn.trainer.algorithm.unit())), clear.unwrap_or_default()];
    Chart { lines: earlier.chain([present]).collect(), yardsticks, floor }.view(head)
}
