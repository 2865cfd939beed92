//! The learning curves of this run and of earlier ones, against the optimum.

use yew::prelude::*;

use crate::engine::decimal;
use crate::lab::learn::{Algorithm, CurvePoint};
use crate::ui::learn::{LearnMessage, TableLearn};
use crate::ui::widgets::chart::{Scale, axis, plot, series_style};
use crate::ui::widgets::{Button, Choice, block, group, label, menu};

/// How far below the optimum the axis of the greedy return reaches, in multiples of the optimum. A greedy policy that
/// walks in circles until it is cut off can be hundreds of times worse.
const DEPTH: f64 = 5.0;

pub fn view(learn: &TableLearn, dispatch: &Callback<LearnMessage>) -> Html {
    let snapshot = learn.trainer.snapshot();
    let earlier = learn.earlier_runs.iter().map(|run| (run.run, run.name.clone(), run.curve.as_slice(), "earlier"));
    let present = (learn.run, learn.run_name(), snapshot.map_or(&[][..], |snapshot| &snapshot.curve), "present");
    let runs: Vec<_> = earlier.chain([present]).collect();
    // Value iteration never explores, and an agent from a file has not yet. Neither has a point on that curve.
    let is_solver = learn.trainer.algorithm == Algorithm::ValueIteration;
    let shows_exploring = learn.shows_exploring && !is_solver;
    let is_drawn = |point: &&CurvePoint| !shows_exploring || point.recent_return.is_some();
    let runs: Vec<_> = runs
        .into_iter()
        .map(|(run, name, curve, class)| (run, name, curve.iter().filter(is_drawn).copied().collect::<Vec<_>>(), class))
        .collect();
    let height = |point: &CurvePoint| point.recent_return.filter(|_| shows_exploring).unwrap_or(point.greedy_return);
    let points = || runs.iter().flat_map(|(_, _, curve, _)| curve.iter());
    let best = snapshot.and_then(|snapshot| snapshot.best_return);
    let optimum = best.or(points().map(height).reduce(f64::max)).unwrap_or(0.0);
    let depth = if shows_exploring { f64::INFINITY } else { DEPTH };
    let floor = optimum - depth * optimum.abs().max(1.0);
    let up = Scale::around(
        points().map(|point| height(point).max(floor)).chain([optimum, optimum - optimum.abs().max(0.1) / 2.0]),
    );
    let decades = points().map(|point| point.episodes).max().unwrap_or(1).saturating_sub(1).max(1).ilog10() + 1;
    let across = Scale { least: 0.0, most: decades.into() };

    let line = |(run, _, curve, class): &(u64, String, Vec<CurvePoint>, &'static str)| {
        let at = |point: &CurvePoint| {
            format!(
                "{:.1} {:.1}",
                across.place((point.episodes as f64).log10()),
                100.0 - up.place(height(point).max(floor))
            )
        };
        let outline: String = curve
            .iter()
            .enumerate()
            .map(|(position, point)| format!("{}{}h0", if position == 0 { 'M' } else { 'L' }, at(point)))
            .collect();
        html! { <path class={*class} style={series_style(*run as usize)} d={outline} /> }
    };
    let entry = |(run, name, curve, _): &(u64, String, Vec<CurvePoint>, &str)| {
        let last = curve.last().map(|point| block("b", "", format!(" {}", decimal(height(point), 2))));
        html! { <li style={series_style(*run as usize)}>{name}{last}</li> }
    };
    let marks = html! {
        <>
            <path class="optimum" d={best.map(|best| format!("M0 {:.1}H100", 100.0 - up.place(best)))} />
            {for runs.iter().map(line)}
        </>
    };
    let counts = (0..=decades).map(|decade| {
        let text = format!("{}{}", 10u32.pow(decade % 3), ["", "k", "M", "G", "T", "P", "E"][decade as usize / 3]);
        (across.place(decade.into()), text)
    });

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
    html! {
        <section class="card-box curve" aria-label="Learning curve">
            {group("div", "curve-head", head)}
            {group("div", "curve-chart", [axis("up", up.ticks()), plot(marks), axis("across", counts.collect())])}
            <ul class="runs" data-testid="runs">
                {best.map(|_| block("li", "optimum", "optimum"))}{for runs.iter().map(entry)}
            </ul>
        </section>
    }
}
