use super::page::{Page, host};
use crate::record::View;
use crate::ui::state::full::{CodeMessage, CompareMessage, DraftMessage, LEARNING_SPEEDS, LearnMessage, LessonMessage};
use crate::ui::state::{Message, Modes, PlayMessage, Tab};

fn lesson(name: &str, hash: &str) -> Page {
    Page::open_with(host(false), Modes { lesson: Some(name.into()), ..Modes::default() }, hash)
}

fn is_done(page: &Page) -> bool {
    let lessons = &page.state.full.lessons;
    lessons.current().unwrap().is_done(lessons.place().unwrap().1)
}

fn pick(page: &mut Page, text: &str) {
    let (lesson, at) = page.state.full.lessons.place().unwrap();
    let choice = lesson.steps[at].choices.iter().position(|choice| choice.trim_matches('`') == text).unwrap();
    assert!(!is_done(page.send(LessonMessage::Choose(usize::from(choice == 0)))), "a wrong choice was taken");
    page.send(LessonMessage::Choose(choice));
}

fn train(page: &mut Page) {
    page.send(LearnMessage::SetSpeed(LEARNING_SPEEDS.len() - 1)).send(LearnMessage::ToggleRunning).wait(200);
}

/// Does a lesson as a student would. No task may be done before its solution, and nothing may run on after the last.
fn complete(name: &str, solutions: &[fn(&mut Page)]) {
    let mut page = lesson(name, "");
    assert_eq!(page.state.full.lessons.place().unwrap().0.steps.len(), solutions.len());
    for (step, solve) in solutions.iter().enumerate() {
        if step > 0 {
            page.send(LessonMessage::GoTo(step));
        }
        assert!(page.state.place().is_some() && !is_done(page.wait(5)), "step {step} was done by itself");
        solve(&mut page);
        assert!(is_done(&page), "step {step} is not done: {}", page.state.facts());
    }
    assert_eq!(page.state.beat_ms(), None);
}

#[test]
fn the_lesson_on_the_loop_can_be_done() {
    complete(
        "loop",
        &[
            |page| _ = page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT"),
            |page| _ = page.act("RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT"),
            |page| _ = page.pick_policy("solver").send(PlayMessage::TogglePlayback).wait(30),
            |page| {
                page.send(CodeMessage::Write(page.play().timeline.env(), "solver".into()))
                    .send(Message::Switch(View::Compare));
                page.send(CompareMessage::SetEpisodes(1000)).send(CompareMessage::Run(Some("solver".into())));
            },
        ],
    );
}

#[test]
fn the_lesson_on_the_wire_can_be_done() {
    complete(
        "wire",
        &[
            |page| _ = page.act("e").send(PlayMessage::ShowTab(Tab::Json)),
            |page| _ = page.act("th"),
            |page| pick(page, "target_word"),
            |page| _ = page.send(PlayMessage::Seek(1)).act("LEFT").send(PlayMessage::ShowTab(Tab::Python)),
        ],
    );
}

#[test]
fn the_lesson_on_noise_can_be_done() {
    complete(
        "noise",
        &[
            |page| pick(page, "hit_below_17"),
            |page| _ = page.send(CompareMessage::NextSeed).send(CompareMessage::NextSeed),
            |page| _ = page.send(CompareMessage::SetEpisodes(100_000)),
            |page| pick(page, "It probably wins less than 4% of the time"),
        ],
    );
}

#[test]
fn the_lesson_on_values_can_be_done() {
    complete("values", &[train, |page| pick(page, "-0.01"), train, train]);
}

#[test]
fn the_lesson_on_rewards_can_be_done() {
    complete(
        "reward",
        &[
            |page| _ = page.act(&["UP"; 20].join(" ")),
            train,
            |page| {
                let step_reward = page.workspace().draft.record.env.option("step_reward").unwrap();
                train(page.send(DraftMessage::Type(step_reward, "-0.1".into())));
            },
            |page| pick(page, "Recall alone"),
        ],
    );
}

#[test]
fn the_lesson_on_grpo_can_be_done() {
    complete(
        "grpo",
        &[
            |page| _ = page.send(LearnMessage::Step),
            |page| pick(page, "The least bad become more likely"),
            train,
            |page| pick(page, "Starting with an easier task"),
        ],
    );
}

#[test]
fn a_task_is_done_by_doing_it_and_stays_done_after_a_reload() {
    let mut page = lesson("loop", "");
    assert!(!is_done(page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT")));
    assert!(is_done(page.act("RIGHT")));
    assert!(is_done(&page.reloaded()));
    assert!(!is_done(page.send(LessonMessage::StartOver)));
}

#[test]
fn a_task_is_not_done_by_the_episode_that_its_lesson_replaces() {
    let mut page = lesson("", "#/grid_world?seed=1&size=2&actions=DOWN,RIGHT");
    assert!(!is_done(page.send(LessonMessage::Pick(Some("loop".into())))));
    assert!(!is_done(page.act("DOWN")));
    assert_eq!((page.state.modes.query().as_str(), page.progress().step_count), ("lesson=loop", 1));
}

#[test]
fn a_reload_keeps_the_student_s_episode_in_place_of_the_lesson_s_own() {
    assert_eq!(lesson("loop", "").act("DOWN").reloaded().progress().step_count, 1);
}
