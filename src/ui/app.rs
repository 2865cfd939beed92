//! The root component. It draws the model, and keeps the browser's address, title and timers in step with it.

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::{document, window};
use yew::prelude::*;

use super::bridge::{LAB_ID, ToLab};
use super::gallery::Gallery;
use super::guest::Seat;
use super::message::{Dispatch, Message, PlayMessage};
use super::model::Model;
use super::modes::Modes;
use super::notice::Problem;
use super::play::{Play, SPEEDS};
use super::{address, bridge, browser, files, header, keyboard, notice, panel, stage, swipe, transport};
use crate::envs::CATALOG;
use crate::record::View;

/// See `.arriving` in static/styles/panel.css.
const PANEL_DELAY_MS: u32 = 100;

pub struct App {
    model: Model,
    dispatch: Dispatch,
    keyboard: keyboard::Keyboard,
    view_styles: AttrValue,
    /// The speed that it runs at, and the timer.
    playback: Option<(usize, Interval)>,
    /// The step that the log was last scrolled to, and the timer that does it.
    log_scroll: Option<(usize, Timeout)>,
    /// As the lab last heard them.
    seat: Option<Seat>,
    lesson: Option<String>,
    facts: String,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let dispatch = context.link().callback(|message| message);
        let mut model = Model::default();
        model.modes = Modes::from_address();
        model.update(Message::Navigated(address::current_hash()), &dispatch);
        if let Err(error) = model.modes.check() {
            model.report(Problem::new("Part of this link was left out".into(), error));
        }

        let navigated = dispatch.clone();
        let mut listeners = files::listen_for_drops(&dispatch);
        listeners.push(EventListener::new(&window(), "hashchange", move |_| {
            navigated.emit(Message::Navigated(address::current_hash()));
        }));
        listeners.push(bridge::listen_to_lab(dispatch.reform(Message::Lab)));
        listeners.extend(swipe::listen(&dispatch));
        let mut app = Self {
            model,
            keyboard: keyboard::Keyboard::listen(&dispatch),
            dispatch,
            view_styles: CATALOG.iter().map(|env| env.view.style).collect::<String>().into(),
            playback: None,
            log_scroll: None,
            seat: None,
            lesson: None,
            facts: String::new(),
            _listeners: listeners,
        };
        app.model.modes.apply();
        app.update_browser();
        app
    }

    fn update(&mut self, _context: &Context<Self>, message: Message) -> bool {
        // An earlier entry of the history may have other modes in its address.
        let before = (!matches!(message, Message::Navigated(_))).then(|| self.model.modes.clone());
        self.model.update(message, &self.dispatch);
        if before.as_ref() != Some(&self.model.modes) {
            self.model.modes.apply();
        }
        self.update_browser();
        true
    }

    fn view(&self, _context: &Context<Self>) -> Html {
        let (model, dispatch) = (&self.model, &self.dispatch);
        let main = match model.play_in_view() {
            Some(play) => html! {
                <main class={if play.guest.is_some() { "play with-guest" } else { "play" }} key={play.timeline.env().id()}>
                    {stage::view(play, dispatch)}
                    {transport::view(play, dispatch)}
                    {stage::score(play)}
                    {panel::view(play, dispatch)}
                </main>
            },
            None if model.lab.is_some() => Html::default(),
            None if model.is_loading => html! { <main class="splash"><h1>{"Loading…"}</h1></main> },
            None => html! { <Gallery on_lessons={dispatch.reform(|_| Message::ToggleLessons)} /> },
        };
        html! {
            <>
                <style>{self.view_styles.clone()}</style>
                {header::view(model.place(), dispatch)}
                {notice::view(model, dispatch)}
                <div class="view" aria-busy={model.is_loading.then_some("true")}>{main}</div>
            </>
        }
    }

    fn rendered(&mut self, _context: &Context<Self>, is_first: bool) {
        if is_first {
            let show_panel = || {
                browser::element("app").inspect(|app| app.set_class_name(""));
                panel::scroll_to_current_step();
            };
            Timeout::new(PANEL_DELAY_MS, show_panel).forget();
        }
        let play = self.model.play_in_view();
        // Later, since measuring the log now would force a layout inside every step.
        let step = play.filter(|play| play.tab == panel::Tab::Episode).map(|play| play.timeline.cursor());
        if step != self.log_scroll.as_ref().map(|(step, _)| *step) {
            self.log_scroll = step.map(|step| (step, Timeout::new(0, panel::scroll_to_current_step)));
        }
    }
}

impl App {
    fn update_lab(&mut self) {
        let (play, lesson) = (self.model.play_in_view(), &self.model.modes.lesson);
        let seat = play.and_then(Play::seat);
        browser::element(LAB_ID).inspect(|lab| lab.set_hidden(self.model.lab.is_none() && seat.is_none()));
        if seat != self.seat {
            ToLab::Seat(seat.clone()).send();
            self.seat = seat;
        }
        if *lesson != self.lesson {
            ToLab::Lesson(lesson.clone()).send();
            self.lesson = lesson.clone();
        }
        let facts =
            lesson.as_ref().map(|_| format!("[{},{}]", self.model.scene, play.map(Play::facts).unwrap_or_default()));
        let facts = facts.unwrap_or_default();
        if facts != self.facts {
            ToLab::Facts(facts.clone()).send();
            self.facts = facts;
        }
    }

    fn update_browser(&mut self) {
        self.update_lab();
        let play = self.model.play_in_view();
        self.keyboard.follow(play);
        if let Some(link) = self.model.link() {
            self.model.address.replace(link.write());
        }

        let env_title = self.model.place().map(|(env, view)| match view {
            View::Play => format!("{} · ", env.about.title),
            _ => format!("{} · {} · ", view.title(), env.about.title),
        });
        let title = env_title.unwrap_or_default() + header::PRODUCT;
        if document().title() != title {
            document().set_title(&title);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }

        let speed = play.filter(|play| play.is_playing).map(|play| play.speed);
        if speed != self.playback.as_ref().map(|(speed, _)| *speed) {
            let dispatch = self.dispatch.clone();
            let tick = move || dispatch.emit(PlayMessage::Tick.into());
            self.playback = speed.map(|speed| (speed, Interval::new(SPEEDS[speed].1, tick)));
        }
    }
}
