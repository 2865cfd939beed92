mod loop_diagram;

use yew::prelude::*;

use super::{BODY_ID, CardHeight, HEADING_ID, LessonMessage, Lessons, ListedLesson, OUTCOME_ID, Offline};
use crate::engine::{Error, excerpt};
use crate::lab::lesson::markup::{Span, spans};
use crate::lab::lesson::{Diagram, Lesson, Step};
use crate::ui::play::Play;
use crate::ui::shell::{Dispatch, Draw, Slot, State, narrowed};
use crate::ui::widgets::{Button, block, group, icon, icons, warning};

impl Draw for Lessons {
    const STYLE: &str = concat!(include_str!("lesson.css"), include_str!("loop-diagram.css"));

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        (slot == Slot::Lesson && self.is_open()).then(|| self.view(state.play_in_view(), &narrowed(dispatch)))
    }
}

impl Lessons {
    /// `play` is the episode in view, which a diagram follows.
    pub fn view(&self, play: Option<&Play>, dispatch: &Callback<LessonMessage>) -> Html {
        let (title, body) = match (&self.list, self.current(), self.place()) {
            (None, ..) => ("Lessons".into(), block("p", "note lesson-body", "Loading…")),
            (_, Some(listed), Some((lesson, at))) => {
                (lesson.title.clone(), self.step(listed, lesson, at, play, dispatch))
            }
            (_, Some(ListedLesson { id, lesson: Err(error), .. }), _) => {
                (excerpt(id), block("div", "lesson-body", failure("This lesson cannot be opened: ", error, dispatch)))
            }
            (Some(lessons), ..) => {
                let fault =
                    self.index_fault.as_ref().map(|error| failure("The lessons cannot be listed: ", error, dispatch));
                let parts = [fault.unwrap_or_default(), Self::list_view(lessons, dispatch), self.offline(dispatch)];
                ("Lessons".into(), group("div", "lesson-body lesson-list", parts))
            }
        };
        let small =
            |name, icon, class, message| Button::new(name).icon(icon).tip(name).class(class).sends(dispatch, message);
        let resize = |name, icon, limit: CardHeight| {
            let wanted = if self.height == CardHeight::Usual { limit } else { CardHeight::Usual };
            let button = Button::new(name).icon(icon).tip(name).class("quiet icon-only resize");
            button.enabled(self.height != limit).sends(dispatch, LessonMessage::Resize(wanted))
        };
        let height = ["low", "", "tall"][self.height as usize];
        html! {
            <aside class={classes!("lesson", height, self.place().is_none().then_some("listing"))} aria-label="Lesson">
                <div class="lesson-head">
                    if self.current().is_some() { {small("All lessons", icons::BACK, "quiet icon-only to-list", LessonMessage::Pick(Some(String::new())))} }
                    <h2 id={self.place().is_none().then_some(HEADING_ID)} tabindex="-1">{title}</h2>
                    {resize("Enlarge the lesson", icons::UP, CardHeight::Tall)}{resize("Shrink the lesson", icons::DOWN, CardHeight::Low)}
                    {small("Close the lessons", icons::CLOSE, "quiet icon-only", LessonMessage::Pick(None))}
                </div>
                {body}
            </aside>
        }
    }

    fn offline(&self, dispatch: &Callback<LessonMessage>) -> Html {
        let status = match &self.offline {
            Offline::NotAskedFor => {
                "This keeps the lessons and Python in this browser, for a room with no network.".into()
            }
            Offline::Fetching => "Fetching…".into(),
            Offline::Ready => "✓ The lessons and Python now work without a network.".into(),
            Offline::Failed(cause) => format!("It is not available offline: {cause}."),
        };
        let button =
            Button::new("Make available offline").icon(icons::DOWNLOAD).enabled(self.offline != Offline::Fetching);
        html! {
            <div class="keep-offline">
                {button.sends(dispatch, LessonMessage::KeepOffline)}
                <p class="note" role="status" data-testid="offline">{status}</p>
            </div>
        }
    }

    fn list_view(lessons: &[ListedLesson], dispatch: &Callback<LessonMessage>) -> Html {
        let item = |(number, listed): (usize, &ListedLesson)| {
            let (title, summary, state) = match &listed.lesson {
                Ok(lesson) => {
                    let tasks = || (0..lesson.steps.len()).filter(|&step| lesson.steps[step].task.is_some());
                    let (done, all) = (tasks().filter(|&step| listed.is_done(step)).count(), tasks().count());
                    (
                        &lesson.title,
                        lesson.summary.as_str(),
                        if !lesson.flaws.is_empty() {
                            "!".into()
                        } else if done == all {
                            "✓".into()
                        } else {
                            format!("{done}/{all}")
                        },
                    )
                }
                Err(_) => (&listed.id, "This one cannot be opened.", "!".into()),
            };
            let id = listed.id.clone();
            html! {
                <li>
                    <button type="button" onclick={dispatch.reform(move |_| LessonMessage::Pick(Some(id.clone())))}>
                        {block("b", "", format!("{number}. {title}"))}{block("em", "", state)}{block("span", "note", summary.to_owned())}
                    </button>
                </li>
            }
        };
        block("ul", "", (1..).zip(lessons).map(item).collect::<Html>())
    }

    fn step(
        &self,
        listed: &ListedLesson,
        lesson: &Lesson,
        at: usize,
        play: Option<&Play>,
        dispatch: &Callback<LessonMessage>,
    ) -> Html {
        let (step, is_done) = (&lesson.steps[at], listed.is_done(at));
        let dot = |(position, step): (usize, &Step)| {
            let is_done = listed.is_done(position);
            let name = format!("Step {}: {}{}", position + 1, step.title, if is_done { ", done" } else { "" });
            html! {
                <button type="button" class={is_done.then_some("done")} aria-label={name.clone()} title={name}
                    aria-current={(position == at).then_some("step")} onclick={dispatch.reform(move |_| LessonMessage::GoTo(position))}>
                    {if is_done { html! { {icon(icons::TICK)} } } else { (position + 1).to_string().into() }}
                </button>
            }
        };
        let mut later = self.list.iter().flatten().skip_while(|other| other.id != listed.id).skip(1);
        let (name, onward) = match later.find(|next| next.lesson.is_ok()) {
            _ if at + 1 < lesson.steps.len() => ("Next", LessonMessage::GoTo(at + 1)),
            Some(next) => ("Next lesson", LessonMessage::Pick(Some(next.id.clone()))),
            None => ("Build your own", LessonMessage::Finish),
        };
        let onward = Button::new(name)
            .class(if is_done || step.task.is_none() { "primary" } else { "" })
            .sends(dispatch, onward);
        let again = Button::new("Set up again")
            .icon(icons::UNDO)
            .tip("Set up again")
            .class("quiet")
            .enabled(lesson.scene(at).is_some());
        let start_over = Button::new("Start the lesson over")
            .icon(icons::START)
            .tip("Start the lesson over")
            .class("quiet icon-only");
        html! {
            <>
                <div class="lesson-steps" role="group" aria-label="Steps">
                    {for lesson.steps.iter().enumerate().map(dot)}
                    if self.erased.is_some() {
                        {Button::new("Undo").icon(icons::UNDO).tip("Bring the ticks back").class("quiet undo").sends(dispatch, LessonMessage::UndoStartOver)}
                    } else {
                        {start_over.sends(dispatch, LessonMessage::StartOver)}
                    }
                </div>
                <div class="lesson-frame">
                    <div key={format!("{} {at}", listed.id)} id={BODY_ID} class="lesson-body" role="group" aria-labelledby={HEADING_ID} tabindex="0">
                        <h3 id={HEADING_ID} tabindex="-1">{&step.title}</h3>
                        {for lesson.flaws.iter().map(|flaw| warning("This lesson has a mistake: ", flaw, Html::default()))}
                        {for step.text.iter().map(|text| paragraph(text))}
                        {step.diagram.map(|Diagram::Loop| loop_diagram::view(play))}
                        {step.task.as_ref().map(|task| self.task(step, task, is_done, dispatch))}
                    </div>
                </div>
                {group("div", "lesson-foot", [again.sends(dispatch, LessonMessage::SetUpAgain), onward])}
            </>
        }
    }

    fn task(&self, step: &Step, task: &str, is_done: bool, dispatch: &Callback<LessonMessage>) -> Html {
        let choice = |(position, text): (usize, &String)| {
            let mark = if is_done && step.is_answer(position) {
                Some(("right", "✓ "))
            } else {
                (self.wrong_choice == Some(position)).then_some(("wrong", "✕ "))
            };
            html! {
                <button type="button" class={mark.map(|(class, _)| class)} onclick={dispatch.reform(move |_| LessonMessage::Choose(position))}>
                    <span>{mark.map(|(_, sign)| sign)}{marked_up(text)}</span>
                </button>
            }
        };
        let outcome = if let Some(choice) = self.wrong_choice {
            html! { <><b>{"Not that one. "}</b>{marked_up(step.reason_against(choice).unwrap_or("Look again."))}</> }
        } else if is_done {
            html! { <><b>{"✓ Done. "}</b>{step.then.as_deref().map(marked_up)}</> }
        } else {
            self.hint.as_deref().map(|hint| html! { <><b>{"Not yet. "}</b>{marked_up(hint)}</> }).unwrap_or_default()
        };
        html! {
            <div class={classes!("task", is_done.then_some("done"))} data-testid="task">
                {block("p", "", marked_up(task))}
                {for step.choices.iter().enumerate().map(choice)}
                <p id={OUTCOME_ID} class="task-outcome" role="status">{outcome}</p>
            </div>
        }
    }
}

fn failure(title: &'static str, error: &Error, dispatch: &Callback<LessonMessage>) -> Html {
    warning(title, error, Button::new("Try again").sends(dispatch, LessonMessage::FetchAgain))
}

/// A paragraph that is nothing but code keeps its lines.
fn paragraph(text: &str) -> Html {
    match spans(text).as_slice() {
        [Span { text, is_code: true, .. }] => block("pre", "code", text.to_string()),
        _ => block("p", "", marked_up(text)),
    }
}

fn marked_up(text: &str) -> Html {
    let drawn = |Span { text, is_code, is_bold }| {
        let content = if is_code { block("code", "", text.to_owned()) } else { text.to_owned().into() };
        if is_bold { block("b", "", content) } else { content }
    };
    spans(text).into_iter().map(drawn).collect()
}
