//! Lays out Learn: the board, the curve, the latest update, the controls and the settings.

mod chart;
mod curve;
pub mod group;
mod map;
mod network;
mod painter;
pub mod stage;
mod table_picture;
mod tactics;
mod working;

use yew::prelude::*;

use stage::{Stage, world_panel};

use super::{LEARNING_SPEEDS, Learn, LearnMessage, NetworkLearn, TableLearn};
use crate::engine::json::AnyEpisode;
use crate::engine::{counted, decimal, with_commas};
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, CurvePoint, RolloutSummary, SETTINGS, Setting, Settings, Working, gaming};
use crate::record::View;
use crate::ui::browser::files;
use crate::ui::shell::{Dispatch, Draw, Slot, State, narrowed};
use crate::ui::widgets::{Button, Choice, block, group, icons, label, memo, menu, on_input, score_strip, toggle};
use crate::ui::world::{Draft, DraftMessage};

/// Before this, the moving means of a run take in too few episodes to tell a fall from luck.
const FIRST_TRUSTED_EPISODE: u64 = 24;

impl Draw for Learn {
    const STYLE: &str = concat!(
        include_str!("learn.css"),
        include_str!("group.css"),
        include_str!("map.css"),
        include_str!("network.css")
    );

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let env = &state.setup_of(View::Learn).filter(|_| slot == Slot::Workspace)?.record.env;
        if let Some(network) = self.network.as_ref().filter(|_| self.shows_network) {
            let can_show = env.has_rules() || state.features.server.is_at_hand(env) || network.agent.is_some();
            return can_show.then(|| network.view(&state.features, dispatch));
        }
        let draft = state.features.world.draft.as_ref()?;
        let (dispatch, on_draft) = (&narrowed(dispatch), &narrowed(dispatch));
        let table = self.table.as_ref().map(|table| table.view(draft, dispatch, on_draft));
        table.or_else(|| Some(self.tactics.as_ref()?.view(draft, dispatch, on_draft)))
    }
}

impl TableLearn {
    pub fn view(&self, draft: &Draft, dispatch: &Callback<LearnMessage>, on_draft: &Callback<DraftMessage>) -> Html {
        // Numbers that change many times a second cannot be read.
        let shows_working = !self.is_running || LEARNING_SPEEDS[self.speed()].2 == 1;
        let on_key = dispatch.reform(LearnMessage::ShowKey);
        let stage = Stage {
            draft,
            trainer: &self.trainer,
            can_paint: self.is_editing,
            shows_working,
            has_key: self.has_key,
            on_key,
        };
        let is_grpo = self.trainer.algorithm == Algorithm::Grpo;
        let can_show_group = is_grpo && shows_working && !self.is_editing && draft.problem().is_none();
        let shows_group = self.shows_group.unwrap_or(!self.is_running);
        let boards = self.group().filter(|_| can_show_group);
        let picture = |(is_group, name): (bool, &'static str)| {
            toggle(is_group == shows_group, dispatch.reform(move |_| LearnMessage::ShowGroup(is_group)), name)
        };
        let pictures = boards.is_some().then(|| {
            html! {
                <div class="choices tight" role="group" aria-label="What to show">
                    {for [(true, "Rollouts"), (false, "Policy")].map(picture)}
                </div>
            }
        });
        let tab = |(is_world, name): (bool, &'static str)| {
            let onclick = dispatch.reform(move |_| LearnMessage::ShowWorld(is_world));
            toggle(is_world == self.is_editing, onclick, name)
        };
        html! {
            <main class={classes!("learn", is_grpo.then_some("by-groups"))}>
                {block("h1", "unseen", format!("Learn {}", draft.record.env.title()))}
                {score_strip(self.figures())}
                <section class="card-box map-stage" aria-label="Board">
                    {pictures}
                    {boards.filter(|_| shows_group).unwrap_or_else(|| stage.view(on_draft))}
                </section>
                {self.transport(dispatch)}
                {working::view(&self.trainer, shows_working, stage.pit_remark().filter(|_| !self.is_running).or_else(|| self.gaming(dispatch)))}
                {curve::view(self, dispatch)}
                <section class="card-box side" aria-label="Settings">
                    <div class="choices tight" role="group" aria-label="What to change">
                        {for [(false, "Learner"), (true, "World")].map(tab)}
                    </div>
                    <div class="side-body" key={u8::from(self.is_editing)}>
                        {if self.is_editing { world_panel(draft, on_draft) } else { sliders(self.trainer.algorithm, self.trainer.settings, dispatch) }}
                    </div>
                    {agent_buttons(self.trainer.current().is_some_and(|snapshot| snapshot.memory.steps > 0), dispatch)}
                </section>
            </main>
        }
    }

    /// The boards of GRPO's latest group, if it has played one.
    fn group(&self) -> Option<Html> {
        let (snapshot, record) = (self.trainer.current()?, self.trainer.record.clone());
        let Some(Working::Group(update)) = snapshot.working.clone() else { return None };
        let (options, inputs) = (self.trainer.world.reset_options(), format!("{} {update:?}", self.run));
        Some(memo(inputs, move || {
            let captions = |rollout: &RolloutSummary, _: &AnyEpisode| {
                let earned = block("b", "", format!("discounted {:.2}", rollout.discounted_return));
                [
                    Html::default(),
                    group("p", "rollout-figures", [earned, block("span", "", counted(rollout.length, "step"))]),
                ]
            };
            let game = record.env.reset(0, &options).ok().and_then(|start| (record.env.tabular_env?)(&start));
            game.map(|mut game| group::boards(&record.env, &mut *game, &update, &captions)).unwrap_or_default()
        }))
    }

    fn figures(&self) -> Vec<(String, &'static str, String)> {
        let snapshot = self.trainer.snapshot();
        let (episodes, steps) = snapshot.map_or((0, 0), |snapshot| (snapshot.memory.episodes, snapshot.memory.steps));
        let is_solver = self.trainer.algorithm == Algorithm::ValueIteration;
        let figure = |value: Option<f64>| value.map_or("–".into(), |value| decimal(value, 3));
        vec![
            (format!("{}s", self.trainer.algorithm.unit()), "episode-count", with_commas(episodes)),
            (if is_solver { "updates" } else { "steps" }.into(), "step-count", with_commas(steps)),
            (
                "greedy return".into(),
                "return",
                figure(snapshot.filter(|_| steps > 0).map(|snapshot| snapshot.greedy_return)),
            ),
            ("optimum".into(), "optimum", figure(snapshot.and_then(|snapshot| snapshot.best_return))),
        ]
    }

    fn transport(&self, dispatch: &Callback<LearnMessage>) -> Html {
        let has_mdp = self.trainer.snapshot().is_none_or(|snapshot| snapshot.best_return.is_some());
        let speeds = LEARNING_SPEEDS.iter().enumerate().map(|(speed, &(name, ..))| Choice {
            value: name.into(),
            label: name.into(),
            message: LearnMessage::SetSpeed(speed),
        });
        let [train, step] = train_and_step(self.is_running, !self.trainer.is_over(), dispatch);
        let parts = [
            algorithm_menu(&self.trainer.record.env, self.trainer.algorithm, has_mdp, dispatch),
            train,
            step,
            label("learning-speed".into(), "wide-only", "Speed"),
            menu("learning-speed".into(), speeds.collect(), self.speed(), dispatch),
            Button::new("Restart")
                .class("restart")
                .icon(icons::START)
                .tip("Start again with other luck, and keep this curve")
                .enabled(self.trainer.refusal.is_none())
                .sends(dispatch, LearnMessage::Restart),
        ];
        group("div", "card-box controls-bar", parts)
    }

    fn gaming(&self, dispatch: &Callback<LearnMessage>) -> Option<Html> {
        let curve: Vec<_> = self.trainer.current()?.curve.iter().filter_map(CurvePoint::exploring).collect();
        let open = Button::new("Open an episode").icon(icons::PLAY).sends(dispatch, LearnMessage::Enter(View::Play));
        chart::gaming_remark(gaming(&curve, FIRST_TRUSTED_EPISODE), open)
    }
}

/// Value iteration is left out unless the game `has_mdp`.
fn algorithm_menu(env: &Handle, chosen: Algorithm, has_mdp: bool, dispatch: &Callback<LearnMessage>) -> Html {
    let on_table = Algorithm::ALL
        .into_iter()
        .filter(|own| own.uses_table_of(env) && (has_mdp || *own != Algorithm::ValueIteration));
    let all: Vec<Algorithm> = on_table.chain(NetworkLearn::algorithms(env)).collect();
    let choice = |&own: &Algorithm| Choice {
        value: own.id().into(),
        label: own.title().into(),
        message: LearnMessage::PickAlgorithm(own),
    };
    let selected = all.iter().position(|own| *own == chosen).unwrap_or(0);
    html! { <>{label("algorithm".into(), "unseen", "Algorithm")}{menu("algorithm".into(), all.iter().map(choice).collect(), selected, dispatch)}</> }
}

fn sliders(algorithm: Algorithm, settings: Settings, dispatch: &Callback<LearnMessage>) -> Html {
    let own = SETTINGS.iter().filter(|setting| setting.algorithms.contains(&algorithm));
    own.map(|setting| {
        slider(setting, setting.get(settings), dispatch.reform(move |text| LearnMessage::Set(setting, text)))
    })
    .collect()
}

fn agent_buttons(has_agent: bool, dispatch: &Callback<LearnMessage>) -> Html {
    let button = |name, icon, message| Button::new(name).icon(icon).enabled(has_agent).sends(dispatch, message);
    let buttons = [
        button("Play it", icons::PLAY, LearnMessage::Enter(View::Play)),
        button("Compare it", icons::BARS, LearnMessage::Enter(View::Compare)),
        button("Save it", icons::DOWNLOAD, LearnMessage::Save),
        Button::new("Open one").icon(icons::OPEN).on_click(Some(Callback::from(|_| files::choose()))),
    ];
    html! {
        <div class="agent" role="group" aria-label="The learned agent">
            {block("h2", "", "The learned agent")}{for buttons}
        </div>
    }
}

fn train_button(is_running: bool, can_go_on: bool, dispatch: &Callback<LearnMessage>) -> Html {
    let (name, icon) = if is_running { ("Pause", icons::PAUSE) } else { ("Train", icons::PLAY) };
    Button::new(name).icon(icon).class("primary run").enabled(can_go_on).sends(dispatch, LearnMessage::ToggleRunning)
}

fn train_and_step(is_running: bool, can_go_on: bool, dispatch: &Callback<LearnMessage>) -> [Html; 2] {
    [
        train_button(is_running, can_go_on, dispatch),
        Button::new("Step")
            .icon(icons::FORWARD)
            .tip("One update")
            .enabled(can_go_on)
            .sends(dispatch, LearnMessage::Step),
    ]
}

pub fn slider(
    &Setting { name, title, meaning, range, notch, .. }: &Setting,
    value: f64,
    on_slide: Callback<String>,
) -> Html {
    Slider { name, title, meaning, range, notch }.view(value, on_slide)
}

struct Slider {
    name: &'static str,
    title: &'static str,
    meaning: &'static str,
    range: [f64; 2],
    notch: f64,
}

impl Slider {
    fn view(self, value: f64, on_slide: Callback<String>) -> Html {
        let ([least, most], id) = (self.range.map(|end| end.to_string()), format!("setting-{}", self.name));
        html! {
            <div class="setting" key={self.name}>
                {label(id.clone().into(), "", self.title)}
                {block("b", "", value.to_string())}
                <input type="range" id={id.clone()} min={least} max={most} step={self.notch.to_string()}
                    value={value.to_string()}
                    aria-describedby={format!("{id}-help")} oninput={on_input(&on_slide, Box::new(|text| text))} />
                <p class="note" id={format!("{id}-help")}>{self.meaning}</p>
            </div>
        }
    }
}
