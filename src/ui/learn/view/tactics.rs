//! Lays out Learn for a game that has tactics: the latest group, how it moved the policy, and the reward's weights.

use yew::prelude::*;

use super::chart::{Chart, Line, gaming_remark};
use super::{FIRST_TRUSTED_EPISODE, Slider, group as rollouts, slider};
use crate::engine::json::AnyEpisode;
use crate::engine::{decimal, with_commas};
use crate::envs::registry::tactics::Signal;
use crate::lab::learn::{GroupUpdate, RolloutSummary, gaming};
use crate::ui::learn::tactics::WEIGHTS;
use crate::ui::learn::{LearnMessage, TacticLearn};
use crate::ui::widgets::{Button, block, group, icons, score_strip};
use crate::ui::world::view::{options_form, unplayable};
use crate::ui::world::{Draft, DraftMessage};

impl TacticLearn {
    pub fn view(&self, draft: &Draft, dispatch: &Callback<LearnMessage>, on_draft: &Callback<DraftMessage>) -> Html {
        let latest = self.training.latest();
        let figures = [
            ("groups", "group-count", self.training.groups().to_string()),
            ("episodes", "episode-count", with_commas(self.training.episodes())),
            ("reward", "return", latest.as_ref().map_or("–".into(), |update| decimal(update.mean, 2))),
        ];
        let chances = &self.training.chances;
        let [before, after] = [1, 0].map(|back| &chances[self.training.groups().saturating_sub(back)]);
        html! {
            <main class="learn by-groups by-tactics">
                {block("h1", "unseen", format!("Learn {}", draft.record.env.title()))}
                {score_strip(figures)}
                <section class="card-box map-stage" aria-label="The group">
                    {latest.as_ref().map_or_else(introduction, |update| self.group(update))}
                </section>
                {self.transport(dispatch)}
                <section class="card-box working" aria-label="The update" data-testid="working" tabindex="0">
                    {gaming_remark(gaming(&self.training.curve, FIRST_TRUSTED_EPISODE), Html::default())}
                    {block("p", "rule", "Each tactic's chance")}
                    {rollouts::shifts(self.tactics.all.iter().map(|tactic| tactic.title), before, after)}
                    {self.is_over().then(|| block("p", "settled", "This is as long as a run goes. Restart for another."))}
                </section>
                {self.curve()}
                <section class="card-box side" aria-label="Settings">
                    <div class="side-body">
                        {block("h2", "", "Weights of the reward")}
                        {for self.tactics.signals.iter().enumerate().map(|signal| self.weight(signal, dispatch))}
                        <details class="folded">
                            {block("summary", "", "GRPO's settings")}
                            {for Self::settings().map(|own| slider(own, own.get(self.plan.settings), dispatch.reform(move |text| LearnMessage::Set(own, text))))}
                        </details>
                        <details class="folded">
                            {block("summary", "", "The game's options")}
                            {unplayable(draft, on_draft).unwrap_or_default()}
                            {options_form(draft, &|_| true, on_draft)}
                        </details>
                        {block("p", "note", "A change here starts the run again.")}
                    </div>
                </section>
            </main>
        }
    }

    fn group(&self, update: &GroupUpdate) -> Html {
        let (env, mut game) = (self.plan.record.env.clone(), self.training.env());
        let captions = |rollout: &RolloutSummary, end: &AnyEpisode| {
            let signal = |((signal, value), weight): ((&Signal, f64), &f64)| {
                let figure = [signal.name.into(), block("b", "", decimal(value, 2))];
                group("li", if *weight == 0.0 { "unpaid" } else { "" }, figure)
            };
            let signals =
                self.tactics.signals.iter().zip((self.tactics.measure)(end)).zip(&self.plan.weights).map(signal);
            let total = group("li", "total", ["reward".into(), block("b", "", decimal(rollout.discounted_return, 2))]);
            [
                block("p", "tactic", self.tactics.all[rollout.actions[0]].title),
                block("ul", "rollout-signals", signals.chain([total]).collect::<Html>()),
            ]
        };
        let boards = rollouts::boards(&env, &mut *game, update, &captions);
        let start = (self.tactics.name_start)(&game.episode(env.id()));
        let heading = block("h2", "", format!("Group {}, on {start}", self.training.groups()));
        html! { <>{group("div", "group-head", [heading, rollouts::advantage_rule(update, "reward")])}{boards}</> }
    }

    fn transport(&self, dispatch: &Callback<LearnMessage>) -> Html {
        let [train, step] = super::train_and_step(self.is_running, !self.is_over(), dispatch);
        let restart =
            Button::new("Restart").icon(icons::START).tip("Start again with other luck").class("icon-only restart");
        group("div", "card-box controls-bar", [train, step, restart.sends(dispatch, LearnMessage::Restart)])
    }

    fn weight(&self, (position, signal): (usize, &'static Signal), dispatch: &Callback<LearnMessage>) -> Html {
        let slider =
            Slider { name: signal.name, title: signal.name, meaning: signal.meaning, range: WEIGHTS, notch: 0.1 };
        slider.view(self.plan.weights[position], dispatch.reform(move |text| LearnMessage::Weigh(position, text)))
    }

    fn curve(&self) -> Html {
        let line = Line { colour: 0, name: "reward".into(), marks: self.training.curve.clone() };
        let yardsticks = if line.marks.is_empty() { Default::default() } else { self.yardsticks() };
        Chart { lines: vec![line], yardsticks, floor: f64::MIN }
            .view([block("b", "", "What it earns"), block("span", "note", "by episode")])
    }
}

fn introduction() -> Html {
    let text = "This game fits in no table, so the policy picks one tactic for each episode, as a language model might \
                fall into a habit. GRPO plays a group of episodes from one start, and makes the tactics of the better \
                ones more likely.";
    group("div", "group-empty", [block("h2", "", "Press Step to play a group"), block("p", "", text)])
}
