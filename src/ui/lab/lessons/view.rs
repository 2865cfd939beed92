use yew::prelude::*;

use super::{HEADING_ID, LessonMessage, Lessons, OUTCOME_ID, Shelved};
use crate::engine::excerpt;
use crate::lesson::{Lesson, Step};
use crate::ui::lab::controls::warning;
use crate::ui::widgets::{Button, block, group, icons};

impl Lessons {
    pub fn view(&self) -> Html {
        let retry = || Button::new("Try again").sends(&self.dispatch, LessonMessage::Fetch);
        let (title, body) = match (&self.shelf, self.current(), self.place()) {
            (None, ..) => ("Lessons".into(), block("p", "note lesson-body", "Loading…")),
            (Some(Err(error)), ..) => (
                "Lessons".into(),
                block("div", "lesson-body", warning("The lessons cannot be opened: ", error, retry())),
            ),
            (_, Some(shelved), Some((lesson, at))) => (lesson.title.clone(), self.step(shelved, lesson, at)),
            (_, Some(Shelved { id, lesson: Err(error), .. }), _) => {
                (excerpt(id), block("div", "lesson-body", warning("This lesson cannot be opened: ", error, retry())))
            }
            (Some(Ok(shelf)), ..) => ("Lessons".into(), self.list(shelf)),
        };
        let small = |name, icon, wanted| {
            Button::new(name)
                .icon(icon)
                .tip(name)
                .class("quiet icon-only")
                .sends(&self.dispatch, LessonMessage::Pick(wanted))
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

    fn list(&self, shelf: &[Shelved]) -> Html {
        let item = |(number, shelved): (usize, &Shelved)| {
            let (title, summary, state) = match &shelved.lesson {
                Ok(lesson) => {
                    let tasks = || (0..lesson.steps.len()).filter(|&step| lesson.steps[step].task.is_some());
                    let (done, all) = (tasks().filter(|&step| shelved.is_done(step)).count(), tasks().count());
                    (
                        &lesson.title,
                        lesson.summary.as_str(),
                        if done == all { "✓".into() } else { format!("{done}/{all}") },
                    )
                }
                Err(_) => (&shelved.id, "This one cannot be opened.", "!".into()),
            };
            let id = shelved.id.clone();
            html! {
                <li>
                    <button type="button" onclick={self.dispatch.reform(move |_| LessonMessage::Pick(Some(id.clone())))}>
                        {block("b", "", format!("{number}. {title}"))}{block("em", "", state)}{block("span", "note", summary.to_owned())}
                    </button>
                </li>
            }
        };
        block("ul", "lesson-body lesson-list", (1..).zip(shelf).map(item).collect::<Html>())
    }

    fn step(&self, shelved: &Shelved, lesson: &Lesson, at: usize) -> Html {
        let (step, is_done) = (&lesson.steps[at], shelved.is_done(at));
        let dot = |(position, step): (usize, &Step)| {
            let is_done = shelved.is_done(position);
            let name = format!("Step {}: {}{}", position + 1, step.title, if is_done { ", done" } else { "" });
            html! {
                <button type="button" class={is_done.then_some("done")} aria-label={name.clone()} title={name}
                    aria-current={(position == at).then_some("step")} onclick={self.dispatch.reform(move |_| LessonMessage::GoTo(position))}>
                    {if is_done { "✓".into() } else { (position + 1).to_string() }}
                </button>
            }
        };
        let mut later = self.shelf.iter().flatten().flatten().skip_while(|other| other.id != shelved.id).skip(1);
        let (name, onward) = match later.next() {
            _ if at + 1 < lesson.steps.len() => ("Next", LessonMessage::GoTo(at + 1)),
            Some(next) => ("Next lesson", LessonMessage::Pick(Some(next.id.clone()))),
            None => ("Finish", LessonMessage::Pick(Some(String::new()))),
        };
        let onward = Button::new(name)
            .class(if is_done || step.task.is_none() { "primary" } else { "" })
            .sends(&self.dispatch, onward);
        let again = Button::new("Set up again").icon(icons::UNDO).class("quiet").enabled(lesson.scene(at).is_some());
        let start_over = Button::new("Start the lesson over")
            .icon(icons::START)
            .tip("Start the lesson over")
            .class("quiet icon-only");
        html! {
            <>
                <div class="lesson-steps" role="group" aria-label="Steps">
                    {for lesson.steps.iter().enumerate().map(dot)}
                    {start_over.sends(&self.dispatch, LessonMessage::StartOver)}
                </div>
                <div class="lesson-frame">
                    <div key={format!("{} {at}", shelved.id)} class="lesson-body" role="group" aria-labelledby={HEADING_ID} tabindex="0">
                        <h3 id={HEADING_ID} tabindex="-1">{&step.title}</h3>
                        {for step.text.iter().map(|text| block("p", "", marked_up(text)))}
                        {step.task.as_ref().map(|task| self.task(step, task, is_done))}
                    </div>
                </div>
                {group("div", "lesson-foot", [again.sends(&self.dispatch, LessonMessage::SetUpAgain), onward])}
            </>
        }
    }

    fn task(&self, step: &Step, task: &str, is_done: bool) -> Html {
        let choice = |(position, text): (usize, &String)| {
            let mark = match () {
                () if is_done && step.is_answer(position) => Some(("right", "✓ ")),
                () => (self.wrong_choice == Some(position)).then_some(("wrong", "✕ ")),
            };
            html! {
                <button type="button" class={mark.map(|(class, _)| class)} onclick={self.dispatch.reform(move |_| LessonMessage::Choose(position))}>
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

/// `code` and **bold**. All else is text.
fn marked_up(text: &str) -> Html {
    let alternating = |text: &str, mark, tag, outside: &dyn Fn(&str) -> Html| -> Html {
        let parts = text.split::<&str>(mark).enumerate();
        parts
            .map(|(position, part)| if position % 2 == 1 { block(tag, "", part.to_owned()) } else { outside(part) })
            .collect()
    };
    alternating(text, "`", "code", &|plain| alternating(plain, "**", "b", &|plain| plain.to_owned().into()))
}
