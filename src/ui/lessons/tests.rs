//! The lessons that need no real Python or server. tests/browser/lessons.spec.js does all of them.

use serde_json::{Value, json};

use super::{LessonMessage, ListedLesson, facts};
use crate::lab::lesson::Step;
use crate::lab::lesson::facts::{FACTS, TABS};
use crate::record::View;
use crate::ui::code::Subject;
use crate::ui::compare::CompareMessage;
use crate::ui::learn::{LEARNING_SPEEDS, LearnMessage};
use crate::ui::play::{Form, PlayMessage, PlayerChoice, Tab};
use crate::ui::saved::Kind;
use crate::ui::shell::{Message, Modes};
use crate::ui::tests::{Page, host};
use crate::ui::world::DraftMessage;

type Attempt = fn(&mut Page);

fn lesson(name: &str, hash: &str) -> Page {
    Page::open_with(host(false), Modes { lesson: Some(name.into()), ..Modes::default() }, hash)
}

fn own_lesson(steps: Value) -> Page {
    let mut page = Page::open("");
    page.own_lesson = json!({"format": 1, "title": "Own", "steps": steps}).to_string();
    page.send(Message::ToggleLessons).send(LessonMessage::Pick(Some("own".into())));
    page
}

fn step_of(page: &Page) -> usize {
    page.state.features.lessons.place().unwrap().1
}

fn is_done(page: &Page) -> bool {
    page.state.features.lessons.current().unwrap().is_done(step_of(page))
}

/// Picks every other choice, or else this one.
fn choose(page: &mut Page, text: &str, is_right: bool) {
    let (lesson, at) = page.state.features.lessons.place().unwrap();
    let choices = lesson.steps[at].choices.clone();
    let picked = (0..choices.len()).filter(|&choice| (choices[choice].trim_matches('`') == text) == is_right);
    for choice in picked {
        page.send(LessonMessage::Choose(choice));
    }
}

macro_rules! question {
    ($answer:literal) => {
        (|page| choose(page, $answer, false), |page| choose(page, $answer, true))
    };
}

fn train(page: &mut Page) {
    page.send(LearnMessage::SetSpeed(LEARNING_SPEEDS.len() - 1)).send(LearnMessage::ToggleRunning).wait(200);
}

fn step_once(page: &mut Page) {
    page.send(LearnMessage::Step);
}

fn watch(page: &mut Page, policy: &str) {
    page.pick_policy(policy).send(PlayMessage::TogglePlayback).wait(40);
}

fn type_action(page: &mut Page, field: &'static str, text: &str) {
    page.send(PlayMessage::Edit(Form::Action, field.into(), text.into())).send(PlayMessage::SubmitAction);
}

fn type_option(page: &mut Page, name: &str, text: &str) {
    let field = page.world().record.env.option(name).unwrap();
    page.send(DraftMessage::Type(field.name.into(), text.into()));
}

fn run_code(page: &mut Page, code: &str) {
    if !page.write_code(code).state.features.compare.has_code {
        page.send(CompareMessage::ToggleCode);
    }
    page.send(CompareMessage::Run);
}

fn weigh(page: &mut Page, weights: [f64; 4]) {
    for (signal, weight) in weights.into_iter().enumerate() {
        page.send(LearnMessage::Weigh(signal, weight.to_string()));
    }
}

/// Does a lesson as a student would, with a wrong attempt and then the right one at each task. It then starts over and
/// does it again, so nothing that the first time left may do a task, or stand in its way.
fn complete(name: &str, attempts: &[(Attempt, Attempt)]) {
    let mut page = lesson(name, "");
    assert_eq!(page.state.features.lessons.place().unwrap().0.steps.len(), attempts.len());
    for _ in 0..2 {
        for (step, (wrong, right)) in attempts.iter().enumerate() {
            page.send(LessonMessage::GoTo(step));
            assert!(page.state.place().is_some() && !is_done(page.wait(5)), "step {step} was done on arrival");
            wrong(&mut page);
            assert!(!is_done(&page), "step {step} was done by a wrong attempt: {}", facts(&page.state));
            right(&mut page);
            assert!(is_done(&page), "step {step} is not done: {}", facts(&page.state));
        }
        assert_eq!(page.state.beat_ms(), None);
        page.send(LessonMessage::StartOver);
    }
}

#[test]
fn the_lesson_on_the_loop_can_be_done() {
    complete(
        "loop",
        &[
            (
                |page| {
                    watch(page, "suggested");
                    page.send(PlayMessage::SetPlayer(PlayerChoice::Person)).send(PlayMessage::Seek(7)).act("UP DOWN");
                    page.act("DOWN RIGHT").send(PlayMessage::Reset);
                },
                |page| _ = page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT"),
            ),
            (
                |page| _ = page.act("UP RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT").send(PlayMessage::Reset),
                |page| _ = page.act("RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT"),
            ),
            (
                |page| _ = page.act(&["1"; 9].join(" ")).send(PlayMessage::Reset),
                |page| {
                    let best = page.play().timeline.env().best_policy().unwrap().clone();
                    while let Some(action) = page.play().timeline.now().choice(&best) {
                        page.act(&action["action_id"].to_string());
                    }
                },
            ),
            (
                |page| {
                    watch(page, "random");
                    page.pick_policy("solver").send(PlayMessage::Reset);
                },
                |page| watch(page, "solver"),
            ),
        ],
    );
}

#[test]
fn the_lesson_on_the_wire_can_be_done() {
    complete(
        "wire",
        &[
            (|page| _ = page.send(PlayMessage::ShowTab(Tab::Json)), |page| _ = page.act("e")),
            (
                |page| {
                    type_action(page, "guess", "z");
                    type_action(page, "guess", "");
                    assert!(page.state.features.lessons.hint.as_ref().unwrap().contains("another reason"));
                    page.send(PlayMessage::Edit(Form::Action, "guess".into(), "th".into()));
                    page.send(PlayMessage::Edit(Form::Seed, "seed".into(), "x".into())).send(PlayMessage::Reset);
                },
                |page| type_action(page, "guess", "th"),
            ),
            question!("target_word"),
            (
                |page| _ = page.send(PlayMessage::ShowTab(Tab::Python)).send(PlayMessage::Seek(1)).act("RIGHT"),
                |page| _ = page.act("LEFT"),
            ),
        ],
    );
}

#[test]
fn the_lesson_on_noise_can_be_done() {
    complete(
        "noise",
        &[
            question!("hit_below_17"),
            (|page| _ = page.send(CompareMessage::NextSeed), |page| _ = page.send(CompareMessage::NextSeed)),
            (
                |page| _ = page.send(CompareMessage::SetEpisodes(10_000)),
                |page| _ = page.send(CompareMessage::SetEpisodes(100_000)),
            ),
            question!("It probably wins less than 4% of the time"),
        ],
    );
}

#[test]
fn the_lesson_on_values_can_be_done() {
    complete("values", &[(step_once, train), question!("-0.01"), (step_once, train), (step_once, train)]);
}

#[test]
fn the_lesson_on_rewards_can_be_done() {
    complete(
        "reward",
        &[
            (
                |page| _ = page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT").send(PlayMessage::Reset),
                |page| _ = page.act(&["UP"; 20].join(" ")),
            ),
            (step_once, train),
            (|page| type_option(page, "step_reward", "-0.1"), train),
            question!("Recall alone"),
        ],
    );
}

#[test]
fn the_lesson_on_grpo_can_be_done() {
    complete(
        "grpo",
        &[
            (|page| _ = page.send(LearnMessage::Restart), step_once),
            question!("The least bad become more likely"),
            (step_once, train),
            question!("Starting with an easier task"),
        ],
    );
}

#[test]
fn the_lesson_on_wordle_can_be_done() {
    complete(
        "wordle",
        &[
            (|page| _ = page.act("[crane] [crane]"), |page| _ = page.act("[moist]")),
            (|page| _ = page.send(LearnMessage::Restart), step_once),
            question!("So that a hard word is not mistaken for bad play"),
            (step_once, train),
            (
                |page| _ = page.send(LearnMessage::ToggleRunning).wait(30),
                |page| {
                    weigh(page, [0.0, 1.0, 1.0, 0.0]);
                    train(page);
                },
            ),
        ],
    );
}

#[test]
fn a_task_is_done_by_doing_it_and_stays_done_after_a_reload() {
    let mut page = lesson("loop", "");
    assert!(!is_done(page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT")));
    page = page.reloaded();
    assert_eq!(page.progress().step_count, 7);
    assert!(is_done(page.act("RIGHT")));
    assert!(is_done(&page.reloaded()));
    assert!(!is_done(page.send(LessonMessage::StartOver)));
}

#[test]
fn a_task_is_not_done_by_the_episode_that_its_lesson_replaces() {
    let mut page = lesson("", "#/grid_world?seed=1&size=2&actions=DOWN,RIGHT");
    assert!(!is_done(page.send(LessonMessage::Pick(Some("loop".into())))));
    assert!(!is_done(page.act("DOWN")));
    assert_eq!((page.state.modes.query().as_str(), page.progress().step_count), ("lesson=loop&step=1", 1));
    assert_eq!(page.state.earlier.episodes.len(), 1);
}

#[test]
fn a_learner_that_was_trained_before_a_lesson_does_none_of_its_tasks() {
    let mut page = Page::open("#/grid_world/learn?seed=0&algorithm=value_iteration");
    train(&mut page);
    page.send(Message::ToggleLessons).send(LessonMessage::Pick(Some("values".into())));
    let steps = |page: &Page| page.state.features.learn.table.as_ref().unwrap().trainer.current().unwrap().memory.steps;
    assert_eq!((is_done(&page), steps(&page)), (false, 0));
    train(&mut page);
    assert!(is_done(&page) && steps(&page) > 0);
    page.send(LessonMessage::StartOver);
    assert_eq!((is_done(&page), steps(&page), steps(&page.reloaded())), (false, 0, 0));
}

#[test]
fn a_task_that_the_step_before_has_met_gets_a_fresh_scene() {
    let mut page = lesson("noise", "");
    page.send(LessonMessage::GoTo(1)).send(CompareMessage::SetEpisodes(100_000)).send(LessonMessage::GoTo(2));
    assert_eq!((is_done(&page), page.state.features.compare.setup.episodes), (false, 100));
    assert!(is_done(page.send(CompareMessage::SetEpisodes(100_000))));
}

#[test]
fn a_task_that_its_own_link_meets_is_not_done_on_arrival() {
    let step = |title, open, check| json!({"title": title, "open": open, "task": "Do.", "check": check});
    let mut page = own_lesson(json!([
        step("A", "#/grid_world?seed=1&actions=DOWN", json!({"steps": 1})),
        step("B", "#/catch/compare?episodes=100", json!({"episodes": 100})),
    ]));
    assert!(!is_done(page.send(PlayMessage::ShowTab(Tab::State))));
    assert!(is_done(page.send(PlayMessage::Reset).act("RIGHT")));
    page.is_holding = true;
    assert!(!is_done(page.send(LessonMessage::GoTo(1)).release()));
}

#[test]
fn back_returns_to_the_step_before_with_its_episode() {
    let mut page = lesson("wire", "");
    page.act("e").send(LessonMessage::GoTo(1)).send(LessonMessage::GoTo(2)).send(LessonMessage::GoTo(3));
    let places = [(); 3].map(|()| (step_of(page.back()), page.actions()));
    assert_eq!(places, [2, 1, 0].map(|step| (step, "e".into())));
    assert_eq!(page.history.len(), 1);
}

#[test]
fn a_step_s_error_does_not_follow_into_the_next() {
    let mut page = lesson("wire", "");
    type_action(page.send(LessonMessage::GoTo(1)), "guess", "th");
    assert!(page.state.notice.is_some());
    assert!(page.send(LessonMessage::GoTo(2)).state.notice.is_none());
}

#[test]
fn a_link_can_name_the_step() {
    let open = |step: &str| {
        let modes = Modes { lesson: Some("wire".into()), step: Some(step.into()), ..Modes::default() };
        let page = Page::open_with(host(false), modes, "");
        (page.state.modes.query(), page.play().timeline.env().id().to_owned())
    };
    assert_eq!(open("4"), ("lesson=wire&step=4".into(), "grid_world".into()));
    assert!(
        ["0", "5", "x", ""].map(open).iter().all(|place| *place == ("lesson=wire&step=1".into(), "word_game".into()))
    );
}

#[test]
fn a_lesson_s_code_becomes_a_new_draft_beside_the_student_s_own() {
    let mut page = Page::open("#/catch?seed=1");
    let policy = Subject::Policy(page.play().timeline.env().clone());
    page.write_code("mine").send(Message::ToggleLessons);
    page.send(LessonMessage::Pick(Some("policies".into())));
    let drafts = page.state.features.drafts();
    assert!(drafts.code(&policy).starts_with("COLUMNS = 5") && drafts.all(&policy)[0].1.body == "mine");
}

#[test]
fn the_page_shows_the_facts_that_a_check_may_name() {
    let mut shown = Vec::new();
    for hash in ["#/catch", "#/catch/compare", "#/catch/learn", "#/wordle/learn", "#/build"] {
        let facts = facts(&Page::open(hash).send(LearnMessage::Step).state);
        shown.extend(facts.as_object().unwrap().keys().cloned());
    }
    let trained = facts(&Page::open("#/catch/learn?algorithm=ppo").send(LearnMessage::ToggleRunning).state);
    shown.extend(trained.as_object().unwrap().keys().cloned());
    // The lessons on building, in the browser tests, use the facts of Check.
    let missing: Vec<&str> =
        FACTS.iter().map(|fact| fact.name).filter(|name| !shown.iter().any(|own| own == name)).collect();
    assert_eq!(missing, ["findings", "found", "ladder"]);
    assert!(shown.iter().all(|name| FACTS.iter().any(|fact| fact.name == name)));
    assert!(TABS.into_iter().all(|name| Tab::named(name).is_some()));
}

#[test]
fn what_a_student_has_made_of_a_lesson_s_code_stays_until_the_lesson_is_started_over() {
    let policy = Subject::Policy(crate::testing::find("catch").clone());
    let code = |page: &Page| page.state.features.drafts().code(&policy).to_owned();
    let mut page = lesson("policies", "");
    let original = code(&page);
    page.write_code("mended").send(LessonMessage::GoTo(3)).send(LessonMessage::GoTo(0)).send(LessonMessage::SetUpAgain);
    assert_eq!([code(&page), code(&page.visit("#/").reloaded()), code(&page.second_tab())], ["mended"; 3]);
    assert_eq!(code(page.send(LessonMessage::StartOver)), original);
    assert!(page.works(Kind::Policy).iter().any(|(_, work)| work.body == "mended"));
}

#[test]
fn other_policies_than_the_named_ones_do_not_settle_the_noise() {
    let mut page = lesson("noise", "");
    page.send(LessonMessage::GoTo(2)).visit("#/blackjack/compare?policies=random,basic&episodes=100000");
    assert!(!is_done(&page) && page.state.features.lessons.hint.as_ref().unwrap().starts_with("Tick both"));
}

#[test]
fn erased_ticks_can_be_brought_back() {
    let mut page = lesson("loop", "");
    assert!(!is_done(page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT").send(LessonMessage::StartOver)));
    assert!(is_done(&page.send(LessonMessage::UndoStartOver).reloaded()));
}

#[test]
fn erased_ticks_are_not_offered_to_another_lesson() {
    let mut page = lesson("wire", "");
    page.send(LessonMessage::Pick(Some("loop".into()))).act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT");
    page.send(LessonMessage::StartOver);
    while page.state.modes.lesson.as_deref() == Some("loop") {
        page.back();
    }
    let lessons = &page.send(LessonMessage::UndoStartOver).state.features.lessons;
    assert_eq!(lessons.current().unwrap().progress.done, [""; 0]);
}

#[test]
fn every_listed_lesson_has_no_flaw_a_task_in_each_step_and_a_reason_for_each_wrong_choice() {
    for ListedLesson { id, lesson, .. } in lesson("", "").state.features.lessons.list.unwrap() {
        let lesson = lesson.unwrap_or_else(|error| panic!("{id}: {error}"));
        assert_eq!(lesson.flaws, [], "{id}");
        assert!(lesson.scene(0).is_some() && lesson.steps.iter().all(|step| step.task.is_some()), "{id}");
        for step in &lesson.steps {
            assert!((0..step.choices.len()).all(|at| step.is_answer(at) != step.reason_against(at).is_some()), "{id}");
        }
    }
}

#[test]
fn what_a_view_would_refuse_in_a_step_s_link_is_named_with_its_step() {
    for (open, cause) in [
        ("#/catch/learn?algorithm=dqn", "unknown algorithm \"dqn\""),
        ("#/catch/learn?alfa=0.5", "unknown parameter \"alfa\""),
        ("#/2048/learn?algorithm=value_iteration", "has no table"),
        ("#/wordle/learn?greens=3", "greens must be a number from 0 to 2"),
        ("#/catch/compare?policies=random,solver", "unknown policy \"solver\""),
        ("#/catch/compare?episodes=7", "episodes must be a whole number from 100"),
        ("#/grid_world/edit?gamma=2", "gamma must be"),
    ] {
        let page = own_lesson(json!([{"title": "A"}, {"title": "B", "open": open}]));
        let flaws: String =
            page.state.features.lessons.place().unwrap().0.flaws.iter().map(ToString::to_string).collect();
        assert!(flaws.starts_with("step 2, line 1: open: ") && flaws.contains(cause), "{open}: {flaws}");
    }
}

#[test]
fn a_task_that_only_looks_done_says_what_is_missing() {
    let cases: [(&str, usize, Attempt, &str); 12] = [
        ("loop", 1, |page| watch(page, "suggested"), "every move yourself"),
        ("loop", 2, |page| watch(page, "suggested"), "every move yourself"),
        ("wire", 4, |page| _ = page.act("LEFT").send(PlayMessage::ShowTab(Tab::Python)), "drag the timeline"),
        ("loop", 3, |page| watch(page, "smart"), "Catch it yourself"),
        ("policies", 1, |page| watch(page, "smart"), "**Your code** must make every move"),
        ("noise", 2, |page| _ = page.send(CompareMessage::SetEpisodes(1000)), "back to 100"),
        ("noise", 3, |page| _ = page.send(CompareMessage::SetEpisodes(10_000)), "too few"),
        ("values", 1, |page| train(page.visit("#/grid_world/learn?algorithm=q_learning")), "**Value iteration**"),
        ("values", 3, |page| train(page.visit("#/grid_world/learn?algorithm=value_iteration")), "**Q-learning**"),
        ("reward", 3, train, "cost nothing"),
        ("grpo", 3, |page| train(page.visit("#/grid_world/learn?algorithm=q_learning")), "**GRPO**"),
        ("wordle", 1, |page| watch(page, "solver"), "guesses yourself"),
    ];
    for (name, step, attempt, missing) in cases {
        let mut page = lesson(name, "");
        attempt(page.send(LessonMessage::GoTo(step - 1)));
        let hint = page.state.features.lessons.hint.clone().unwrap_or_default();
        assert!(!is_done(&page) && hint.contains(missing), "{name} {step}: {hint} {}", facts(&page.state));
    }
}

#[test]
fn the_figures_in_a_lesson_s_text_are_those_on_the_screen() {
    // A case ends with the number that its words state, and how far the screen may be from it.
    type Case = (&'static str, usize, Attempt, &'static str, fn(&Value) -> Option<f64>, [f64; 2]);
    let cases: [Case; 7] = [
        (
            "loop",
            2,
            |page| _ = page.act("RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT"),
            "return of 0.2",
            |facts| facts["return"].as_f64(),
            [0.2, 1e-9],
        ),
        (
            "reward",
            1,
            |page| _ = page.act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT"),
            "earns 1.7",
            |facts| facts["return"].as_f64(),
            [1.7, 1e-9],
        ),
        ("reward", 2, train, "about 20", |facts| facts["greedy_return"].as_f64(), [20.0, 1.0]),
        (
            "noise",
            3,
            |page| _ = page.send(CompareMessage::SetEpisodes(100_000)),
            "about 0.04",
            |facts| Some(facts["mean_return"]["basic"].as_f64()? - facts["mean_return"]["hit_below_17"].as_f64()?),
            [0.04, 0.005],
        ),
        (
            "noise",
            4,
            |_| {},
            "one time in 40",
            |facts| Some(1.0 / facts["success_rate"]["random"].as_f64()?),
            [40.0, 3.0],
        ),
        ("reward", 4, |_| {}, "lazy policies 0", |facts| facts["mean_return"]["always_flag"].as_f64(), [0.0, 0.0]),
        ("values", 2, step_once, "α is 0.1", |facts| facts["settings"]["alpha"].as_f64(), [0.1, 0.0]),
    ];
    for (name, step, attempt, words, figure, [stated, leeway]) in cases {
        let mut page = lesson(name, "");
        attempt(page.send(LessonMessage::GoTo(step - 1)));
        let Step { text, task, then, .. } = &page.state.features.lessons.place().unwrap().0.steps[step - 1];
        assert!(text.iter().chain(task).chain(then).any(|text| text.contains(words)), "{name} {step} lacks {words}");
        let shown = figure(&facts(&page.state)).unwrap();
        assert!((shown - stated).abs() <= leeway, "{name} {step} says {words}, and shows {shown}");
    }
}

#[test]
fn a_step_gets_its_code_back_after_a_visit_to_a_later_one() {
    let mut page = lesson("policies", "");
    page.write_code("mine").send(LessonMessage::GoTo(3)).send(LessonMessage::GoTo(2));
    let policy = Subject::Policy(crate::testing::find("catch").clone());
    assert_eq!(page.state.features.drafts().code(&policy), "mine");
    assert!(page.state.modes.needs_panel && page.state.setup_of(View::Compare).is_some());
}

#[test]
fn a_teacher_s_file_opens_as_a_lesson_with_its_mistakes_named() {
    let steps = json!([
        {"title": "A", "open": "#/catch?seed=1", "task": "Do.", "check": {"options.slip": 0.5}},
        {"title": "B", "open": "#/build", "code": ["pass"], "task": "Do.", "check": {"project": "maze"}},
    ]);
    let mut page = Page::open("#/word_game");
    page.open_file("mine.json", json!({"format": 1, "title": "Mine", "steps": steps}).to_string());
    let flaws = format!("{:?}", page.state.features.lessons.place().unwrap().0.flaws);
    assert!(flaws.contains("catch has no") && flaws.contains("mine_env"), "{flaws}");
    assert_eq!(page.address(), "#/catch?seed=1");
}

#[test]
fn a_policy_of_the_student_s_own_must_beat_frequency() {
    let mut page = lesson("policies", "");
    page.send(LessonMessage::GoTo(4)).send(Message::Switch(View::Compare)).send(CompareMessage::SetEpisodes(1000));
    run_code(&mut page, "random");
    assert!(!is_done(&page));
    run_code(&mut page, "solver");
    assert!(is_done(&page));
}

#[test]
fn a_stored_tick_follows_its_step_into_another_lesson() {
    let mut page = Page::open("");
    let (id, work) = super::work_of("loop", "The loop", r#"{"at":"Write one","done":["Write one"]}"#.into());
    page.send(crate::ui::saved::SavedMessage::Put(id, work)).send(Message::ToggleLessons);
    page.send(LessonMessage::Pick(Some("policies".into()))).send(LessonMessage::GoTo(4));
    assert!(is_done(&page.reloaded()));
    assert!(!is_done(page.send(LessonMessage::StartOver).reloaded().send(LessonMessage::GoTo(4))));
}
