//! The learner's rule, and its latest update with the numbers filled in.

use yew::prelude::*;

use super::group::{advantage_rule, shifts};
use crate::engine::{counted, decimal};
use crate::lab::learn::{Algorithm, GroupUpdate, Halt, PASSES, StepUpdate, SweepUpdate, Working};
use crate::ui::learn::Trainer;
use crate::ui::widgets::{block, group};

/// `remark` is a word on what has been learned.
pub fn view(trainer: &Trainer, shows_numbers: bool, remark: Option<Html>) -> Html {
    let (rule, idea) = match trainer.algorithm {
        Algorithm::ValueIteration => (
            "V(s) ← maxₐ Σ p · (r + γ · V(s′))",
            "It knows the rules, and never plays. Each sweep gives every state the value of its best action.",
        ),
        Algorithm::QLearning => (
            "Q(s,a) ← Q + α · (r + γ · max Q(s′) − Q)",
            "It plays, and moves each value towards the reward plus the best that could follow.",
        ),
        Algorithm::Sarsa => (
            "Q(s,a) ← Q + α · (r + γ · Q(s′,a′) − Q)",
            "It plays, and moves each value towards the reward plus what it will really do next, slips of exploration included.",
        ),
        Algorithm::Grpo | Algorithm::Ppo | Algorithm::NetworkGrpo => (
            "raise min(ρ·A, clip(ρ)·A) − β·KL",
            "It plays a group of rollouts from one start, and makes the actions of those above the group's mean more likely. It keeps no values: the colours only show recent returns.",
        ),
    };
    let snapshot = trainer.current();
    // The sweep that finds the values settled has no change to show.
    let shows_numbers = shows_numbers && snapshot.is_some_and(|snapshot| snapshot.halt != Some(Halt::Converged));
    let numbers =
        snapshot.and_then(|snapshot| snapshot.working.as_ref()).filter(|_| shows_numbers).map(
            |working| match working {
                Working::Sweep(sweep) => self::sweep(sweep, trainer),
                Working::Step(step) => self::step(step, trainer),
                Working::Group(update) => rollouts(update, trainer),
            },
        );
    let ending = match snapshot.map(|snapshot| snapshot.halt) {
        Some(Some(Halt::Converged)) => Some(format!("✓ Converged: {}.", Halt::Converged.explanation())),
        Some(None) if trainer.is_over() => Some("This is as long as a run goes. Restart for another.".into()),
        _ => None,
    };
    let hint = || {
        html! {
            <>
                {block("p", "", idea)}
                {(!trainer.is_over()).then(|| block("p", "note", "Press Step to see one update with its numbers."))}
            </>
        }
    };
    html! {
        <section class="card-box working" aria-label="The update" data-testid="working" tabindex="0">
            {remark}
            {block("p", "rule", rule)}
            <div aria-live="polite">{ending.map(|ending| block("p", "settled", ending))}</div>
            {numbers.unwrap_or_else(hint)}
        </section>
    }
}

/// `value` as a term of a formula: in brackets if negative, so that it can follow a sign.
fn term(value: f64) -> String {
    let text = decimal(value, 4);
    if text.starts_with('-') { format!("({text})") } else { text }
}

fn formula(left: String, right: String, result: f64) -> Html {
    group(
        "p",
        "formula",
        [block("span", "", format!("{left} ←")), format!(" {right} = ").into(), block("b", "", decimal(result, 4))],
    )
}

fn sweep(update: &SweepUpdate, trainer: &Trainer) -> Html {
    let (state, action) = (&trainer.state_names[update.state], &trainer.world.action_names[update.action]);
    let story =
        format!("This sweep changed {state} most, from {}. Its best action is {action}.", decimal(update.before, 4));
    let outcome = |&[probability, reward, value]: &[f64; 3]| {
        format!("{} · ({} + {} · {})", term(probability), decimal(reward, 4), update.gamma, term(value))
    };
    let sum = update.outcomes.iter().map(outcome).collect::<Vec<_>>().join(" + ");
    html! { <>{block("p", "", story)}{formula(format!("V{state}"), sum, update.after)}</> }
}

fn step(update: &StepUpdate, trainer: &Trainer) -> Html {
    let StepUpdate { alpha, gamma, reward, before, next_value, .. } = *update;
    let (states, actions) = (&trainer.state_names, &trainer.world.action_names);
    let (state, next, action) = (&states[update.state], &states[update.next_state], &actions[update.action]);
    let arrival = if update.is_terminal { String::new() } else { format!(", coming to {next}") };
    let why = if update.is_random { "at random, to explore" } else { "rated best" };
    let ahead = match update.next_action {
        _ if update.is_terminal => "That ends the episode, so nothing follows.".to_owned(),
        Some(next_action) => format!("There it will take {}, rated {}.", actions[next_action], decimal(next_value, 4)),
        None => format!("The best action there is rated {}.", decimal(next_value, 4)),
    };
    let story = format!("At {state} it took {action} ({why}) and earned {}{arrival}. {ahead}", decimal(reward, 4));
    let right = format!(
        "{} + {alpha} · ({} + {gamma} · {} − {})",
        decimal(before, 4),
        decimal(reward, 4),
        term(next_value),
        term(before)
    );
    html! { <>{block("p", "", story)}{formula(format!("Q({state}, {action})"), right, update.after)}</> }
}

fn rollouts(update: &GroupUpdate, trainer: &Trainer) -> Html {
    let [low, high] = [1.0 - update.clip, 1.0 + update.clip].map(|bound| decimal(bound, 2));
    html! {
        <>
            {advantage_rule(update, "discounted return")}
            {block("p", "", format!("At {}, before and after this update:", trainer.state_names[update.state]))}
            {shifts(trainer.world.action_names.iter().copied(), &update.before, &update.after)}
            {block("p", "note", format!(
                "A is the advantage, and ρ an action's new probability over its old. In {PASSES} passes, clipping it to {low}–{high} held back {} of {}. Returns are discounted by γ = {}.",
                update.clipped, counted(update.pushed, "action"), update.gamma,
            ))}
        </>
    }
}
