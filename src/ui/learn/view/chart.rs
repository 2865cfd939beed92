//! The one chart of every learner: the return and the success rate, beside what others earn.

use yew::prelude::*;

use crate::engine::{decimal, legible, with_commas};
use crate::lab::learn::{Mark, Yardsticks, gaming_in_words};
use crate::ui::widgets::chart::{Scale, axis, plot, series_style};
use crate::ui::widgets::{block, group};

pub struct Line {
    pub colour: usize,
    pub name: String,
    pub marks: Vec<Mark>,
}

pub struct Chart {
    /// The last is the present run, which alone shows its success.
    pub lines: Vec<Line>,
    pub yardsticks: Yardsticks,
    /// A return below this is drawn at the foot.
    pub floor: f64,
}

impl Chart {
    pub fn view(self, head: impl IntoIterator<Item = Html>) -> Html {
        let (levels, marks) = (self.levels(), || self.lines.iter().flat_map(|line| &line.marks));
        let heights = marks().map(|mark| mark.mean_return).chain(levels.iter().map(|(.., height)| *height));
        let up = Scale::around(heights.map(|height| height.max(self.floor)));
        let first = marks().map(|mark| mark.at).min().unwrap_or(1).max(1).ilog10();
        let last =
            (marks().map(|mark| mark.at).max().unwrap_or(1).saturating_sub(1).max(1).ilog10() + 1).max(first + 1);
        let (across, shares) =
            (Scale { least: first.into(), most: last.into() }, Scale::around([0.0, 1.0].into_iter()));
        let outline = |marks: &[Mark], height: &dyn Fn(&Mark) -> Option<f64>| -> String {
            let points =
                marks.iter().filter_map(|mark| Some((across.place((mark.at as f64).log10()), 100.0 - height(mark)?)));
            points
                .enumerate()
                .map(|(position, (x, y))| format!("{}{x:.1} {y:.1}h0", if position == 0 { 'M' } else { 'L' }))
                .collect()
        };
        let line = |(position, Line { colour, marks, .. }): (usize, &Line)| {
            let class = if position + 1 == self.lines.len() { "present" } else { "earlier" };
            html! { <path {class} style={series_style(*colour)} d={outline(marks, &|mark| Some(up.place(mark.mean_return)))} /> }
        };
        let present = self.lines.last().map_or(&[][..], |line| &line.marks);
        let success = present.last().and_then(|mark| mark.success);
        let drawing = html! {
            <>
                {for levels.iter().map(|(class, _, height)| html! { <path class={*class} d={format!("M0 {:.1}H100", 100.0 - up.place(*height))} /> })}
                <path class="success" d={outline(present, &|mark| Some(shares.place(mark.success?)))} />
                {for self.lines.iter().enumerate().map(line)}
            </>
        };
        let counts = (first..=last).map(|decade| {
            (
                across.place(decade.into()),
                format!("{}{}", 10u32.pow(decade % 3), ["", "k", "M", "G", "T", "P", "E"][decade as usize / 3]),
            )
        });
        let percents = [0.0, 0.5, 1.0].map(|share| (shares.place(share), format!("{}%", 100.0 * share)));
        let axes = [
            axis("up", up.ticks()),
            plot(drawing),
            success.map(|_| axis("up shares", percents.into())).unwrap_or_default(),
            axis("across", counts.collect()),
        ];
        let figure = |text: String| block("b", "", format!(" {text}"));
        let entry = |line: &Line| html! { <li style={series_style(line.colour)}>{&line.name}{line.marks.last().map(|mark| figure(rounded(mark.mean_return)))}</li> };
        html! {
            <section class="card-box curve" aria-label="Learning curve">
                {block("div", "curve-head", head.into_iter().collect::<Html>())}
                {group("div", "curve-chart", axes)}
                <ul class="runs" data-testid="runs">
                    {for self.lines.iter().map(entry)}
                    {success.map(|share| group("li", "success", ["success".into(), figure(decimal(100.0 * share, 0) + "%")]))}
                    {for levels.iter().map(|(class, name, height)| group("li", class, [name.clone().into(), figure(level(class, *height))]))}
                </ul>
            </section>
        }
    }

    /// The class, the name and the height of each level line. A policy that reaches the optimum shares its line.
    fn levels(&self) -> Vec<(&'static str, String, f64)> {
        let Yardsticks { random, best, optimum } = self.yardsticks.clone();
        let is_optimal = best.as_ref().zip(optimum).is_some_and(|((_, earned), optimum)| *earned > optimum - 0.005);
        let optimum = optimum.map(|height| ("optimum", "optimum".into(), height));
        let best = best.filter(|_| !is_optimal).map(|(name, height)| ("best", name, height));
        [optimum, best, random.map(|height| ("random", "random".into(), height))].into_iter().flatten().collect()
    }
}

/// The optimum is exact, so it has the digits that it has above the chart.
fn level(class: &str, height: f64) -> String {
    if class == "optimum" { decimal(height, 3) } else { rounded(height) }
}

/// A return, to the digits that matter beside its noise.
pub fn rounded(earned: f64) -> String {
    match earned.abs() {
        1000.0..1e15 => format!("{}{}", if earned < 0.0 { "-" } else { "" }, with_commas(earned.abs().round() as u64)),
        100.0..1000.0 => decimal(earned, 1),
        0.005..100.0 => decimal(earned, 2),
        _ => legible(earned, 2),
    }
}

/// `way_on` leads to an episode that shows it.
pub fn gaming_remark(marks: Option<[Mark; 2]>, way_on: Html) -> Option<Html> {
    Some(
        html! { <div class="remark" role="status" data-testid="gaming">{block("p", "", gaming_in_words(marks?))}{way_on}</div> },
    )
}
