//! Each chart has a row for each policy, with its name beside it, over one axis.

use yew::prelude::*;

use crate::engine::{decimal, with_commas};
use crate::lab::eval::{BATCH, Estimate, PolicyReport, Report, number};
use crate::ui::compare::CompareMessage;
use crate::ui::widgets::chart::{Scale, axis, plot};
use crate::ui::widgets::{Button, block, group};

/// Fewer runs of 100 say too little about how they vary.
const LEAST_HUNDREDS: u64 = 10;

/// Draws the measure that the verdicts are about.
pub fn intervals(report: &Report, colours: &[String]) -> Html {
    let chart = |title: &'static str, estimate: fn(&PolicyReport) -> Estimate, unit: f64| {
        let scale =
            Scale::around(report.policies.iter().flat_map(|policy| estimate(policy).interval).map(|end| unit * end));
        let mark = |policy: &PolicyReport| {
            let Estimate { value, interval: [low, high] } = estimate(policy);
            let [value, low, high] = [value, low, high].map(|figure| scale.place(unit * figure));
            plot(html! {
                <>
                    <path class="whisker" d={format!("M{low:.2} 50H{high:.2}")} />
                    <path class="dot" d={format!("M{value:.2} 50h0")} />
                </>
            })
        };
        html! { <>{block("h3", "", title)}{rows("thin", report, colours, scale, mark)}</> }
    };
    if report.is_return_the_win() {
        chart("Success rate in %, with its 95% interval", PolicyReport::total_reward, 100.0)
    } else {
        chart("Mean return, with its 95% interval", PolicyReport::total_reward, 1.0)
    }
}

/// It is left out where it would only repeat the success rate.
pub fn spread(report: &Report, colours: &[String]) -> Html {
    if report.is_return_the_win() {
        return Html::default();
    }
    let bars = report.return_bars;
    let width = if bars.count == 1 { bars.start.abs().max(1.0) / 10.0 } else { bars.width };
    let scale = Scale::around([bars.start, bars.start + bars.count as f64 * width].into_iter());
    let mark = |policy: &PolicyReport| histogram(&policy.return_counts, scale, bars.start, width);
    let ranges =
        report.policies.iter().map(|policy| match [policy.min_return, policy.max_return].map(|end| number(end, 2)) {
            [least, most] if least == most => format!("{} always {least}", policy.policy),
            [least, most] => format!("{} from {least} to {most}", policy.policy),
        });
    let summary = format!("Single episodes: {}.", ranges.collect::<Vec<_>>().join(", "));
    group(
        "section",
        "card-box",
        [block("h2", "", "Spread of returns"), block("p", "note", summary), rows("", report, colours, scale, mark)],
    )
}

/// What an evaluation of only 100 episodes would have found, each time.
pub fn hundreds(report: &Report, colours: &[String], dispatch: &Callback<CompareMessage>) -> Html {
    let (count, heading) = (report.episodes() / BATCH, block("h2", "", format!("Had you played only {BATCH}")));
    if count < LEAST_HUNDREDS {
        let text = "A run this short is mostly luck. Try other episodes and watch the figures jump, or play many such runs to see how far they vary.";
        let buttons = [
            Button::new("Try other episodes").sends(dispatch, CompareMessage::NextSeed),
            Button::new("Play 100,000").sends(dispatch, CompareMessage::SetEpisodes(100_000)),
        ];
        return group("section", "card-box", [heading, block("p", "note", text), group("div", "choices", buttons)]);
    }

    let fewest = |policy: &PolicyReport| policy.hundreds_by_wins.iter().position(|&runs| runs > 0).unwrap_or(0);
    let most = |policy: &PolicyReport| policy.hundreds_by_wins.len().saturating_sub(1);
    let lesson = report.policies.iter().filter(|policy| fewest(policy) < most(policy)).map(|policy| {
        let (name, winless) = (&policy.policy, policy.hundreds_by_wins[0]);
        match winless {
            0 => format!(" {name} won from {} to {}.", fewest(policy), most(policy)).into(),
            _ => block(
                "b",
                "",
                format!(" {name} won nothing in {}% of them.", decimal(100.0 * winless as f64 / count as f64, 1)),
            ),
        }
    });
    let ends = report.policies.iter().flat_map(|policy| [fewest(policy) as f64 - 0.5, most(policy) as f64 + 0.5]);
    let scale = Scale::around(
        ends.chain([BATCH as f64 * report.policies[0].success_rate.unwrap_or(0.0) - 3.0].map(|end| end.max(0.0))),
    );
    let mark = |policy: &PolicyReport| histogram(&policy.hundreds_by_wins, scale, -0.5, 1.0);
    let summary = html! {
        <p class="note" data-testid="hundreds">
            {format!("Wins in each of {} runs of {BATCH} episodes.", with_commas(count))}{for lesson}
        </p>
    };
    group("section", "card-box", [heading, summary, rows("", report, colours, scale, mark)])
}

/// Draws a histogram. Every bar that is not empty has a least height, so that it can be seen.
fn histogram(counts: &[u64], scale: Scale, start: f64, width: f64) -> Html {
    let tallest = counts.iter().copied().max().unwrap_or(1) as f64;
    let bars = (0..).zip(counts).filter(|(_, count)| **count > 0).map(|(bar, &count)| {
        let [left, right] = [0.06, 0.94].map(|part| scale.place(start + (f64::from(bar) + part) * width));
        format!("M{left:.2} 100V{:.1}H{right:.2}V100", 96.0 - 90.0 * count as f64 / tallest)
    });
    plot(html! { <path class="bars" d={bars.collect::<String>()} /> })
}

fn rows(
    class: &'static str,
    report: &Report,
    colours: &[String],
    scale: Scale,
    mark: impl Fn(&PolicyReport) -> Html,
) -> Html {
    let row = |(policy, style): (&PolicyReport, &String)| {
        html! {
            <div style={style.clone()}>{block("span", "", policy.policy.clone())}{mark(policy)}</div>
        }
    };
    html! {
        <div class={classes!("rows", class)} aria-hidden="true">
            {for report.policies.iter().zip(colours).map(row)}{axis("across", scale.ticks())}
        </div>
    }
}
