use yew::prelude::*;

use crate::engine::excerpt;
use crate::lesson::{Lesson, Step};
use crate::ui::state::full::{LessonMessage, Lessons, ListedLesson};
use crate::ui::view::full::controls::warning;
use crate::ui::view::widgets::{Button, block, group, icons};

pub const HEADING_ID: &str = "lesson-heading";
pub const OUTCOME_ID: &str = "task-outcome";

impl Lessons {
    pub fn view(&self, dispatch: &Callback<LessonMessage>) -> Html {
        let retry = || Button::new("Try again").sends(dispatch, LessonMessage::FetchAgain);
        let (title, body) = match (&self.list, self.current(), self.place()) {
            (None, ..) => ("Lessons".into(), block("p", "note lesson-body", "Loading…")),
            (Some(Err(error)), ..) => (
                "Lessons".into(),
                block("div", "lesson-body", warning("The lessons cannot be opened: ", error, retry())),
            ),
            (_, Some(listed), Some((lesson, at))) => (lesson.title.clone(), self.step(listed, lesson, at, dispatch)),
            (_, Some(ListedLesson { id, lesson: Err(error), .. }), _) => {
                (excerpt(id), block("div", "lesson-body", warning("This lesson cannot be opened: ", error, retry())))
            }
            (Some(Ok(lessons)), ..) => ("Lessons".into(), Self::list_view(lessons, dispatch)),
        };
        let small = |name, icon, wanted| {
            Button::new(name).icon(icon).tip(name).class("quiet icon-only").sends(dispatch, LessonMessage::Pick(wanted))
        };
        html! {
            <aside class="lesson" aria-label="Lesson">
                <div class="lesson-head">
                    if self.current().is_some() { {small("All lessons", icons::BACK, Some(String::new()))} }
                    <h2 id={self.place().is_none().then_some(HEADING_ID)} tabindex="-1">{title}</h2>
                    {small("Close the lessons", icons::CLOSE, None)}
                </div>
                {body}
            </aside>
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
                        if done == all { "✓".into() } else { format!("{done}/{all}") },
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
        block("ul", "lesson-body lesson-list", (1..).zip(lessons).map(item).collect::<Html>())
    }

    fn step(&self, listed: &ListedLesson, lesson: &Lesson, at: usize, dispatch: &Callback<LessonMessage>) -> Html {
        let (step, is_done) = (&lesson.steps[at], listed.is_done(at));
        let dot = |(position, step): (usize, &Step)| {
            let is_done = listed.is_done(position);
            let name = format!("Step {}: {}{}", position + 1, step.title, if is_done { ", done" } else { "" });
            html! {
                <button type="button" class={is_done.then_some("done")} aria-label={name.clone()} title={name}
                    aria-current={(position == at).then_some("step")} onclick={dispatch.reform(move |_| LessonMessage::GoTo(position))}>
                    {if is_done { "✓".into() } else { (position + 1).to_string() }}
                </button>
            }
        };
        let mut later = self.list.iter().flatten().flatten().skip_while(|other| other.id != listed.id).skip(1);
        let (name, onward) = match later.next() {
            _ if at + 1 < lesson.steps.len() => ("Next", LessonMessage::GoTo(at + 1)),
            Some(next) => ("Next lesson", LessonMessage::Pick(Some(next.id.clone()))),
            None => ("Finish", LessonMessage::Pick(Some(String::new()))),
        };
        let onward = Button::new(name)
            .class(if is_done || step.task.is_none() { "primary" } else { "" })
            .sends(dispatch, onward);
        let again = Button::new("Set up again").icon(icons::UNDO).class("quiet").enabled(lesson.scene(at).is_some());
        let start_over = Button::new("Start the lesson over")
            .icon(icons::START)
            .tip("Start the lesson over")
            .class("quiet icon-only");
        html! {
            <>
                <div class="lesson-steps" role="group" aria-label="Steps">
                    {for lesson.steps.iter().enumerate().map(dot)}
                    {start_over.sends(dispatch, LessonMessage::StartOver)}
                </div>
                <div class="lesson-frame">
                    <div key={format!("{} {at}", listed.id)} class="lesson-body" role="group" aria-labelledby={HEADING_ID} tabindex="0">
                        <h3 id={HEADING_ID} tabindex="-1">{&step.title}</h3>
                        {for step.text.iter().map(|text| block("p", "", marked_up(text)))}
                        {step.task.as_ref().map(|task| self.task(step, task, is_done, dispatch))}
                    </div>
                </div>
                {group("div", "lesson-foot", [again.sends(dispatch, LessonMessage::SetUpAgain), onward])}
            </>
        }
    }

    fn task(&self, step: &Step, task: &str, is_done: bool, dispatch: &Callback<LessonMessage>) -> Html {
        let choice = |(position, text): (usize, &String)| {
            let mark = match () {
                () if is_done && step.is_answer(position) => Some(("right", "✓ ")),
                () => (self.wrong_choice == Some(position)).then_some(("wrong", "✕ ")),
            };
            html! {
                <button type="button" class={mark.map(|(class, _)| class)} onclick={dispatch.reform(move |_| LessonMessage::Choose(position))}>
                    <span>{mark.map(|(_, sign)| sign)}{marked_up(text)}</span>
                </button>
            }
        };
        let outcome = match () {
            () if self.wrong_choice.is_some() => "Not that one. Look again.".into(),
            () if is_done => html! { <><b>{"✓ Done. "}</b>{step.then.as_deref().map(marked_up)}</> },
            () => Html::default(),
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

/// Renders the markup for `code` and **bold**. Everything else is plain text.
fn marked_up(text: &str) -> Html {
    let alternating = |text: &str, mark, tag, outside: &dyn Fn(&str) -> Html| -> Html {
        let parts = text.split::<&str>(mark).enumerate();
        parts
            .map(|(position, part)| if position % 2 == 1 { block(tag, "", part.to_owned()) } else { outside(part) })
            .collect()
    };
    alternating(text, "`", "code", &|plain| alternating(plain, "**", "b", &|plain| plain.to_owned().into()))
}
