//! Whether a results file has anything to learn from, and one of its groups as Learn draws it.

use yew::prelude::*;

use crate::engine::{counted, excerpt};
use crate::lab::eval::{Advantages, Finding, Group, GroupSummary, number};
use crate::lab::llm::RolloutResult;
use crate::lab::player::Scored;
use crate::record::Timeline;
use crate::ui::learn::view::group::{Card, advantage_formula, board, cards};
use crate::ui::results::{ResultsMessage, SavedFile};
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{block, breakable, group};

/// A card has room for no more, and the rest is one click away.
const MOST_SHOWN_ACTIONS: usize = 6;

/// `position` is the file's in the comparison.
pub fn card(position: usize, file: &SavedFile, dispatch: &Dispatch) -> Html {
    let finding = |Finding { claim, detail, is_warning }: Finding| {
        let words = [block("b", "", claim), " ".into(), block("span", "note", detail)];
        group("li", if is_warning { "spoils" } else { "" }, words)
    };
    html! {
        <section class="card-box whole learning" data-testid="learning">
            <h2>{"Is there anything to learn? "}{block("small", "", breakable(&file.run.name))}</h2>
            <ul class="learning-findings">{for file.run.learning.findings().into_iter().map(finding)}</ul>
            if let Some((seed, shown)) = file.run.groups.get(file.shown_group) {
                {picker(position, file, dispatch)}
                {rollouts(position, file, *seed, shown, dispatch)}
            }
        </section>
    }
}

/// A button for each group.
fn picker(position: usize, file: &SavedFile, dispatch: &Dispatch) -> Html {
    let outcomes = file.run.learning.outcomes;
    let button = |(index, summary): (usize, GroupSummary)| {
        let GroupSummary { example, rollouts, wins, is_flat, .. } = summary;
        let pays_unsolved = summary.pays_unsolved && outcomes.is_some_and(|own| !own.is_judged_by_return);
        let marks = [(is_flat, "flat"), (pays_unsolved, "unsolved pays")];
        let marks = marks.into_iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| mark.to_owned());
        let notes: Vec<String> =
            outcomes.map(|_| format!("{wins}/{rollouts} solved")).into_iter().chain(marks).collect();
        let onclick = dispatch.reform(move |_| ResultsMessage::ShowGroup(position, index).into());
        let class = classes!(is_flat.then_some("flat"), pays_unsolved.then_some("spoils"));
        html! {
            <button type="button" {class} aria-pressed={(index == file.shown_group).to_string()} {onclick}>
                {block("b", "", format!("#{example}"))}{" "}{block("small", "", notes.join(", "))}
            </button>
        }
    };
    let summaries = file.run.groups.iter().filter_map(|(_, group)| group.summary());
    html! { <div class="group-picker" role="group" aria-label="Groups, by example">{for summaries.enumerate().map(button)}</div> }
}

fn rollouts(position: usize, file: &SavedFile, seed: u64, shown: &Group, dispatch: &Dispatch) -> Html {
    let is_own = |(_, result): &(usize, &RolloutResult)| (result.example, result.record.seed) == (shown.example, seed);
    let results: Vec<_> = file.rollouts.results.iter().enumerate().filter(is_own).collect();
    let Advantages { mean, deviation, each } = shown.advantages();
    let places = if deviation < 0.01 { 6 } else { 3 };
    let formula = advantage_formula("return", [mean, deviation].map(|figure| number(figure, places)), deviation == 0.0);
    let card = |((rollout, scored), advantage): ((&u64, &Scored), f64)| {
        let &(index, result) = results.iter().rfind(|(_, result)| result.rollout == *rollout)?;
        let onclick = dispatch.reform(move |_| ResultsMessage::WatchRollout(position, index).into());
        let name = format!("#{}.{rollout}", shown.example);
        let open = html! { <button type="button" class="rollout-opener" {onclick}>{"Open "}{name}</button> };
        let figures = figures(scored, file.run.learning.outcomes.is_some(), places);
        Some(Card { advantage, content: [picture(result), figures, open].into_iter().collect() })
    };
    let unscored = results.len().saturating_sub(shown.rollouts.len());
    html! {
        <>
            {group("div", "group-head", [block("h3", "", format!("Example {}", shown.example)), formula])}
            {cards(shown.rollouts.iter().zip(each).filter_map(card).collect())}
            if unscored > 0 {
                {block("p", "note", format!("The group leaves out {} without a score.", counted(unscored, "rollout")))}
            }
        </>
    }
}

/// The last board. An environment that runs elsewhere has none, and its rollouts differ in what the model did.
fn picture(RolloutResult { record, .. }: &RolloutResult) -> Html {
    if record.env.has_rules() {
        return Timeline::open(record).map(|timeline| board(&record.env, timeline.moments())).unwrap_or_default();
    }
    let last = &record.actions[record.actions.len().saturating_sub(MOST_SHOWN_ACTIONS)..];
    let earlier = (last.len() < record.actions.len()).then(|| "…".to_owned());
    let lines = earlier.into_iter().chain(last.iter().map(|action| excerpt(&record.env.short_name(action))));
    block("div", "rollout-actions", lines.map(|line| block("p", "", line)).collect::<Html>())
}

fn figures(Scored { score, parts, gave_up, .. }: &Scored, has_verdicts: bool, places: usize) -> Html {
    let outcome = match score.is_solved {
        _ if *gave_up => "gave up",
        Some(true) => "solved",
        _ if has_verdicts => "unsolved",
        _ => "",
    };
    let earned = block("b", "", format!("return {}", number(score.total_reward, places)));
    let [outcome, steps] = [outcome.into(), counted(score.steps as usize, "step")].map(|text| block("span", "", text));
    let part = |(name, paid): &(String, f64)| {
        let name = excerpt(name.strip_prefix("reward.").unwrap_or(name));
        group("li", "", [block("span", "", breakable(&name)), block("b", "", number(*paid, 3))])
    };
    html! {
        <>
            if !parts.is_empty() { <ul class="rollout-signals">{for parts.iter().map(part)}</ul> }
            {group("p", "rollout-figures", [earned, outcome, steps])}
        </>
    }
}
