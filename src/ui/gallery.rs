//! The home page: a card for each environment, with its best policy playing.

use gloo::timers::callback::Interval;
use yew::prelude::*;

use super::browser;
use super::stage::outcome_class;
use super::widgets::{Button, block, group, icon, icons};
use crate::envs::view::Request;
use crate::envs::{CATALOG, Entry};
use crate::record::{Record, Timeline};

const BEAT_MS: u32 = 650;
const BEATS_ON_THE_ENDING: u32 = 3;
const MOST_STEPS: usize = 300;

pub struct Gallery {
    demos: Vec<Demo>,
    /// Absent while paused.
    timer: Option<Interval>,
}

#[derive(PartialEq, Properties)]
pub struct GalleryProperties {
    pub on_lessons: Callback<MouseEvent>,
}

pub enum GalleryMessage {
    Beat,
    TogglePause,
}

struct Demo {
    timeline: Timeline,
    beats_since_ending: u32,
}

impl Demo {
    fn new(env: &'static Entry) -> Option<Self> {
        let options = serde_json::from_str(env.about.card_options).ok()?;
        let timeline = Timeline::open(&Record::new(env, browser::fresh_seed(), options)).ok()?;
        Some(Self { timeline, beats_since_ending: 0 }.after_beat())
    }

    fn after_beat(mut self) -> Self {
        let env = self.timeline.env();
        let action = env.best_policy().and_then(|policy| self.timeline.now().choice(&policy));
        if action.is_none_or(|action| self.timeline.act(&action).is_err()) {
            self.beats_since_ending += 1;
        }
        let is_stale = self.beats_since_ending > BEATS_ON_THE_ENDING || self.timeline.step_count() > MOST_STEPS;
        if is_stale { Self::new(env).unwrap_or(self) } else { self }
    }

    fn card(&self) -> Html {
        let (env, now) = (self.timeline.env(), self.timeline.now());
        let policy = env.best_policy();
        let policy = policy.as_ref();
        let drawing = (env.view.draw)(&Request {
            moments: self.timeline.moments(),
            player: policy,
            is_revealed: false,
            dial: None,
            is_card: true,
        });
        let (progress, player) = (now.progress(), policy.map_or("", |policy| env.about_player(policy).name));
        html! {
            <li>
                <a class="card" href={format!("#/{}", env.id())}>
                    <div class={classes!("card-picture", env.id(), outcome_class(progress.ending))} aria-hidden="true">
                        {block("div", "board", drawing.board)}
                        {block("p", "", format!("{player} · step {} · return {}", progress.step_count, progress.total_reward))}
                    </div>
                    {block("h2", "", env.about.title)}
                    {block("p", "", env.about.summary)}
                    {group("span", "card-action", [icon(icons::PLAY), "Play it yourself".into()])}
                </a>
            </li>
        }
    }
}

impl Gallery {
    fn start_timer(context: &Context<Self>) -> Interval {
        let link = context.link().clone();
        Interval::new(BEAT_MS, move || link.send_message(GalleryMessage::Beat))
    }
}

impl Component for Gallery {
    type Message = GalleryMessage;
    type Properties = GalleryProperties;

    fn create(context: &Context<Self>) -> Self {
        let timer = (!browser::prefers_reduced_motion()).then(|| Self::start_timer(context));
        Self { demos: CATALOG.iter().filter_map(|env| Demo::new(env)).collect(), timer }
    }

    fn update(&mut self, context: &Context<Self>, message: GalleryMessage) -> bool {
        match message {
            GalleryMessage::Beat => self.demos = self.demos.drain(..).map(Demo::after_beat).collect(),
            GalleryMessage::TogglePause => self.timer = self.timer.is_none().then(|| Self::start_timer(context)),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (label, outline) = match self.timer {
            Some(_) => ("Pause the previews", icons::PAUSE),
            None => ("Play the previews", icons::PLAY),
        };
        let toggle = context.link().callback(|_| GalleryMessage::TogglePause);
        let lead = "Every environment here speaks OpenEnv: reset, step, state. Take the agent's seat, compare \
                    policies, watch an agent learn, and share any of it as a link.";
        let privacy = "Everything runs in this tab. Nothing is sent anywhere, unless you call a model.";
        let footnote = group("span", "note", [privacy.into(), block("span", "offline", " It now works offline too.")]);
        let lessons = Button::new("Take the lessons").icon(icons::BOOK).class("primary");
        let sections = [
            block("h1", "", "Reinforcement learning you can play"),
            group(
                "div",
                "intro",
                [block("p", "lead", lead), lessons.on_click(Some(context.props().on_lessons.clone()))],
            ),
            block("ul", "cards", self.demos.iter().map(Demo::card).collect::<Html>()),
            group("p", "home-foot", [footnote, Button::new(label).icon(outline).class("quiet").on_click(Some(toggle))]),
        ];
        group("main", "home", sections)
    }
}
