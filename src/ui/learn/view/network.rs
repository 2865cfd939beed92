//! Lays out Learn for an agent that learns from observations: its episode with its probabilities, the chart, and how it learns.

use yew::prelude::*;

use super::chart::{Chart, Line, gaming_remark, rounded};
use super::{agent_buttons, algorithm_menu, group as rollouts, sliders, train_button};
use crate::engine::json::StepResult;
use crate::engine::{counted, decimal, excerpt, with_commas};
use crate::lab::learn::Algorithm;
use crate::lab::neural::{Agent, Stop, standard_scores};
use crate::record::Timeline;
use crate::ui::learn::{LearnMessage, NetworkLearn};
use crate::ui::server::view::{connection, observation};
use crate::ui::shell::{Dispatch, Features, narrowed};
use crate::ui::widgets::{Button, block, group, icons, memo, score_strip, warning};
use crate::ui::world::view::{options_form, unplayable};

const MOST_BARS: usize = 6;

impl NetworkLearn {
    pub fn view(&self, features: &Features, to_page: &Dispatch) -> Html {
        let (dispatch, env, algorithm) = (&narrowed(to_page), &self.setup.env, self.learner.algorithm);
        let line = Line { colour: 0, name: "return".into(), marks: self.curve().into() };
        let head = [block("b", "", "What it earns"), block("span", "note", "by step")];
        html! {
            <main class="learn by-network">
                {block("h1", "unseen", format!("Learn {}", env.title()))}
                {score_strip(self.figures())}
                <section class="card-box map-stage" aria-label="Board">{self.stage()}</section>
                {self.transport(features, dispatch)}
                <section class="card-box working" aria-label="How it learns" data-testid="working" tabindex="0">
                    {self.status(dispatch)}
                    if self.gaming().is_none() {
                        {self.method()}
                    }
                </section>
                {Chart { lines: vec![line], yardsticks: self.yardsticks(), floor: f64::MIN }.view(head)}
                <section class="card-box side" aria-label="Settings">
                    <div class="side-body">
                        {self.world(features, to_page)}
                        {self.agent.as_deref().map(fields)}
                        <details class="folded" open={env.has_rules()}>
                            {block("summary", "", "The learner's settings")}{sliders(algorithm, self.learner.settings, dispatch)}
                        </details>
                    </div>
                    {agent_buttons(self.agent.is_some(), dispatch)}
                </section>
            </main>
        }
    }

    fn figures(&self) -> Vec<(&'static str, &'static str, String)> {
        let (steps, latest) = (self.agent.as_ref().map_or(0, |agent| agent.progress.steps), self.curve().last());
        let success =
            latest.and_then(|mark| mark.success).map(|share| ("success", "success", decimal(100.0 * share, 0) + "%"));
        let earned = latest.map_or("–".into(), |mark| rounded(mark.mean_return));
        [("steps", "step-count", with_commas(steps)), ("return", "return", earned)].into_iter().chain(success).collect()
    }

    fn stage(&self) -> Html {
        let Some(timeline) = &self.showing.timeline else {
            let (heading, text) = if self.is_running {
                ("It is playing its first episodes…", "")
            } else if self.agent.is_some() {
                ("Press Train to see it play", "It goes on from what it has learned.")
            } else {
                (
                    "Can an agent learn it?",
                    "Press Train. The agent sees only the observations, and tries the actions that the environment allows.",
                )
            };
            return group("div", "group-empty", [block("h2", "", heading), block("p", "", text)]);
        };
        let (env, progress) = (timeline.env(), timeline.now().progress());
        let board = match timeline.record().kept_results() {
            Some(results) => {
                let (count, shown, schemas) =
                    (self.showing.count, Vec::<StepResult>::from(&results[..=timeline.cursor()]), env.shared_schemas());
                let board =
                    memo(format!("{count} {}", shown.len()), move || observation::view(count, &shown, &schemas));
                html! { <div class="outside"><div class="board" data-testid="board">{board}</div></div> }
            }
            None => rollouts::board(env, &timeline.moments()[..=timeline.cursor()]),
        };
        let ending = if progress.ending.is_some() { "Ended after" } else { "So far" };
        let caption = format!(
            "{ending} {}, return {}",
            counted(progress.step_count as usize, "step"),
            rounded(progress.total_reward)
        );
        html! { <>{board}{block("p", "pointed", caption)}{self.chances(timeline)}</> }
    }

    /// The likeliest actions, in their own order, with a mark on the one that it takes.
    fn chances(&self, timeline: &Timeline) -> Html {
        let (env, now) = (timeline.env(), timeline.now());
        let acting = self.agent.as_ref().zip(self.policy.as_ref()).filter(|_| !now.is_done());
        let mut all: Vec<_> = acting.iter().flat_map(|(agent, _)| agent.chances(env, now, &[])).enumerate().collect();
        let taken = timeline.next_action().cloned().or_else(|| now.choice(acting?.1));
        let rank = |(_, (action, chance)): &(usize, (&serde_json::Value, f32))| {
            chance + f32::from(taken.as_ref() == Some(action))
        };
        all.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
        all.truncate(MOST_BARS);
        all.sort_by_key(|(position, _)| *position);
        let bar = |(_, (action, chance)): (usize, (&serde_json::Value, f32))| {
            let name = excerpt(&env.view.action_label(&env.short_name(action)));
            html! {
                <li class={(taken.as_ref() == Some(action)).then_some("taken")} style={format!("--chance:{chance:.3}")}>
                    {block("b", "", format!("{:.0}%", 100.0 * chance))}<i />{block("span", "", name)}
                </li>
            }
        };
        html! { <ul class="chances" data-testid="chances" aria-label="The probabilities of its next action">{for all.into_iter().map(bar)}</ul> }
    }

    fn transport(&self, features: &Features, dispatch: &Callback<LearnMessage>) -> Html {
        let env = &self.setup.env;
        let (name, icon) =
            if self.showing.is_playing && !self.is_running { ("Stop", icons::CLOSE) } else { ("Watch", icons::EYE) };
        let can_watch = self.agent.is_some() && !self.is_running && self.showing.can_play(&self.setup);
        let parts = [
            algorithm_menu(env, self.learner.algorithm, true, dispatch),
            train_button(self.is_running, env.has_rules() || features.server.is_at_hand(env), dispatch),
            Button::new(name)
                .icon(icon)
                .tip("Watch it play an episode")
                .enabled(can_watch)
                .sends(dispatch, LearnMessage::Step),
            Button::new("Restart")
                .class("restart")
                .icon(icons::START)
                .tip("Start again with other luck")
                .sends(dispatch, LearnMessage::Restart),
        ];
        group("div", "card-box controls-bar", parts)
    }

    fn status(&self, dispatch: &Callback<LearnMessage>) -> Html {
        let outcome = match &self.outcome {
            Some(Err(error)) => warning("It cannot be learned: ", error, Html::default()),
            Some(Ok(stop)) => {
                let advice = if *stop == Stop::Time { " Press Train for another minute." } else { "" };
                html! { <p class="settled" role="status">{format!("It has stopped, since {}.{advice}", stop.explanation())}</p> }
            }
            None => Html::default(),
        };
        let open = Button::new("Open an episode").icon(icons::PLAY).sends(dispatch, LearnMessage::OpenLoss);
        html! { <>{outcome}{gaming_remark(self.gaming(), open)}</> }
    }

    /// PPO and GRPO stand side by side, since they differ in one line.
    fn method(&self) -> Html {
        let algorithm = self.learner.algorithm;
        if !algorithm.has_network() {
            let text = "Each different observation gets a row in a table, with a value for each action. It explores at first, and then mostly takes the best.";
            return html! { <>{block("p", "rule", algorithm.title())}{block("p", "", text)}</> };
        }
        let way = |own: Algorithm, name: &'static str, text: &'static str| {
            html! { <div class={(own == algorithm).then_some("chosen")}><dt>{name}</dt><dd>{text}</dd></div> }
        };
        let member = |(earned, advantage): (&f64, f32)| {
            let class = if advantage > 0.0 {
                "above"
            } else if advantage < 0.0 {
                "below"
            } else {
                ""
            };
            group("li", class, [rounded(*earned).into(), block("b", "", format!("{advantage:+.1}"))])
        };
        html! {
            <>
                {block("p", "", "A network makes an action likelier if it has an advantage. That is how much better it did than…")}
                <dl class="advantages">
                    {way(Algorithm::Ppo, "PPO", "the network expected from that position")}
                    {way(Algorithm::NetworkGrpo, "GRPO", "other episodes from the same start")}
                </dl>
                if !self.group.is_empty() {
                    {block("p", "note", "The latest group's returns, and their advantages")}
                    <ul class="members" data-testid="group">{for self.group.iter().zip(standard_scores(self.group.iter().copied())).map(member)}</ul>
                }
            </>
        }
    }

    /// A game's options, or else the server and its reset options.
    fn world(&self, features: &Features, to_page: &Dispatch) -> Html {
        let setup = &self.setup;
        match features.world.draft.as_ref().filter(|_| setup.env.has_rules()) {
            Some(draft) => html! {
                <>
                    {unplayable(draft, &narrowed(to_page))}
                    <details class="folded">{block("summary", "", "The game's options")}{options_form(draft, &|_| true, &narrowed(to_page))}</details>
                </>
            },
            None => html! {
                <>
                    {connection::bar(&setup.env, connection::task_menu(setup, "every task", to_page), features, to_page)}
                    <details class="folded">{block("summary", "", "Reset options")}{connection::options_field(&setup.options, &features.server, to_page)}</details>
                </>
            },
        }
    }
}

fn fields(agent: &Agent) -> Html {
    let field = |(name, kind): &(String, String)| {
        group("li", "", [block("code", "", excerpt(name)), block("span", "note", kind.clone())])
    };
    html! {
        if !agent.fields().is_empty() {
            <div class="senses" data-testid="fields">
                {block("h2", "", "What it sees")}
                <ul>{for agent.fields().iter().map(field)}</ul>
                {block("p", "note", format!("It picks among {}.", counted(agent.actions.len(), "action")))}
            </div>
        }
    }
}
