//! The panel that pages through saved rollouts.

use yew::prelude::*;

use crate::engine::{decimal, excerpt};
use crate::ui::model::view::transcript;
use crate::ui::play::{Play, PlayerChoice};
use crate::ui::results::{ResultsMessage, Rollouts, RolloutsMessage};
use crate::ui::shell::{Dispatch, Draw, Slot, State, narrowed};
use crate::ui::widgets::{Button, Choice, block, icons, label, menu, warning};

impl Draw for Option<Rollouts> {
    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let play = state
            .play_in_view()
            .filter(|play| slot == Slot::PlayerPanel && play.player == PlayerChoice::SavedRollout)?;
        Some(self.as_ref()?.view(play, dispatch))
    }
}

impl Rollouts {
    pub fn view(&self, play: &Play, to_page: &Dispatch) -> Html {
        let dispatch = &narrowed(to_page);
        let (result, record) = (&self.results[self.position], play.timeline.record());
        let turns = result.turns_within(record, play.timeline.cursor());
        let all = result.conversation.turns.len();
        let place = if *record == result.record {
            format!("Turn {turns} of {all} by {}.", excerpt(&result.settings.model))
        } else {
            "You have branched off this rollout.".into()
        };
        let summary = if self.has_tries() {
            Button::new("See its group").tip("See what there is to learn from these rollouts, and compare other runs")
        } else {
            Button::new("Compare results").tip("Sum these rollouts up, and set them beside those of another run")
        };
        html! {
            <section class="card-box player-panel" aria-label="Saved rollouts">
                <div class="player-panel-head">
                    {block("h2", "", self.name.clone())}{transcript::tokens(&result.conversation, turns)}
                    <div class="pager">{self.filter_menu(dispatch)}{self.pager(dispatch)}</div>
                </div>
                <div key={self.position} class="player-panel-frame">{transcript::view(&result.record.env, &result.conversation, turns)}</div>
                <div class="player-panel-foot">
                    {self.damage.as_ref().map(|damage| warning("Left out: ", damage, Html::default()))}
                    {result.error.as_ref().map(|error| warning("Not scored: ", error, Html::default()))}
                    <p class="note" role="status" data-testid="rollout-status">{place}</p>
                    {summary.sends(to_page, ResultsMessage::AddOpen)}
                </div>
            </section>
        }
    }

    fn has_tries(&self) -> bool {
        self.results.iter().any(|result| result.rollout > 0)
    }

    fn filter_menu(&self, dispatch: &Callback<RolloutsMessage>) -> Html {
        let mut reasons: Vec<&String> = self.results.iter().map(|result| &result.termination_reason).collect();
        reasons.sort();
        let counts = reasons.chunk_by(|one, other| one == other).map(|same| (Some(same[0].clone()), same.len()));
        let filters: Vec<_> = [(None, self.results.len())].into_iter().chain(counts).collect();
        let selected = filters.iter().position(|(reason, _)| *reason == self.filter).unwrap_or(0);
        let choices = filters.into_iter().map(|(reason, count)| {
            let name = reason.as_deref().map_or("all".into(), excerpt);
            Choice {
                label: format!("{name} ({count})").into(),
                value: name.into(),
                message: RolloutsMessage::Filter(reason),
            }
        });
        html! { <>{label("outcome".into(), "unseen", "Outcome")}{menu("outcome".into(), choices.collect(), selected, dispatch)}</> }
    }

    fn pager(&self, dispatch: &Callback<RolloutsMessage>) -> Html {
        let listed = self.listed();
        let at = listed.iter().position(|position| *position == self.position).unwrap_or(0);
        let has_tries = self.has_tries();
        let choices = listed.iter().map(|&position| {
            let result = &self.results[position];
            let which =
                if has_tries { format!("{}.{}", result.example, result.rollout) } else { result.example.to_string() };
            let total = result.metric("reward").map(|total| format!(", {}", decimal(total, 3))).unwrap_or_default();
            let label = format!("#{which} {}{total}", excerpt(&result.termination_reason)).into();
            Choice { value: which.into(), label, message: RolloutsMessage::Open(position) }
        });
        let button = |name, icon, to: Option<&usize>| {
            let button = Button::new(name).icon(icon).tip(name).class("icon-only").enabled(to.is_some());
            button.sends(dispatch, RolloutsMessage::Open(to.copied().unwrap_or(0)))
        };
        html! {
            <>
                {label("rollout".into(), "unseen", "Rollout")}{menu("rollout".into(), choices.collect(), at, dispatch)}
                {button("Previous rollout", icons::BACK, listed[..at].last())}
                {button("Next rollout", icons::FORWARD, listed.get(at + 1))}
            </>
        }
    }
}
