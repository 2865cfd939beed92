//! What the view in sight shows, as the facts that a lesson's task can check. See docs/teaching.md.

use serde_json::{Value, json};

use crate::engine::Ending;
use crate::engine::json::{Object, Shared, fields, members};
use crate::lab::check::Verdict;
use crate::lab::eval::{PolicyReport, Report};
use crate::lab::learn::{Algorithm, Halt};
use crate::lab::lesson::facts::name_of;
use crate::record::{Link, View};
use crate::ui::check::Checking;
use crate::ui::learn::{Learn, NetworkLearn, TableLearn, TacticLearn};
use crate::ui::play::Play;
use crate::ui::shell::State;
use crate::ui::shell::address::long_list;

pub fn facts(state: &State) -> Value {
    let features = &state.features;
    let (record, view, mut own) = match (&state.setup, &state.play) {
        (Some(Link { record, view, .. }), _) => (
            record,
            *view,
            match view {
                View::Compare => features.compare.shown(record).map_or(Value::Null, |run| of_report(&run.report)),
                View::Check => of_check(&features.check),
                View::Learn => of_learn(&features.learn),
                View::Play | View::Edit => Value::Null,
            },
        ),
        (None, Some(play)) => (play.timeline.record(), View::Play, of_play(play)),
        (None, None) => return Value::Null,
    };
    if record.env.has_code() {
        let build = &features.build;
        // What is on the screen came from code that has changed since.
        own = if build.is_edited() { Value::Null } else { own };
        own["project"] = build.project.name.as_str().into();
        own["exported"] = (build.is_exported && !build.is_edited()).into();
    }
    let defaults = fields(&record.env.schemas().options)
        .filter_map(|field| Some((field.name.to_owned(), field.default()?.clone())));
    // No task checks the entries of a list that long, and copying it at every step would be slow.
    let shown = |(name, value): (&str, &Shared)| match long_list(record) {
        Some(list) if list == value => (name.to_owned(), json!([])),
        _ => (name.to_owned(), Value::clone(value)),
    };
    let options: Object = defaults.chain(record.options.iter().map(shown)).collect();
    let common = json!({"env": name_of(&record.env), "view": view.id(), "seed": record.seed, "options": options});
    [common, own].into_iter().flat_map(members).collect()
}

fn of_play(play: &Play) -> Value {
    let (now, progress) = (play.timeline.now(), play.timeline.now().progress());
    json!({
        "player": play.player.id(),
        "played_by": play.only_mover(),
        "tab": play.tab.name(),
        "steps": progress.step_count,
        "reward": progress.reward,
        "return": progress.total_reward,
        "done": now.is_done(),
        "ending": progress.ending.map(Ending::reason),
        "metrics": now.metrics(),
        "observation": now.given_result().map_or_else(|| now.own_observation(), |result| result["observation"].clone()),
        "typed": play.typed_action(),
        "refused": play.was_refused,
        "branched": play.fork.is_some(),
    })
}

fn of_learn(Learn { table, tactics, network, shows_network, .. }: &Learn) -> Value {
    match (table, tactics) {
        _ if *shows_network => network.as_ref().filter(|own| own.was_trained).and_then(of_network).unwrap_or_default(),
        (Some(table), _) if table.was_trained => of_table(table),
        (_, Some(tactics)) if tactics.was_trained => of_tactics(tactics),
        _ => Value::Null,
    }
}

fn of_check(check: &Checking) -> Value {
    match &check.outcome {
        Some(Ok(report)) if report.lost.is_none() && check.progress.is_none() => {
            let made = report.verdicts.iter().filter(|(_, verdict)| !matches!(verdict, Verdict::Skipped(_)));
            let found = made.map(|(check, verdict)| (check.advice().id, matches!(verdict, Verdict::Failed(_))));
            let ladder: Value = report.ladder.iter().map(|rung| (&rung.name, rung.mean_return)).collect();
            json!({"findings": report.findings().count(), "found": found.collect::<Value>(), "ladder": ladder})
        }
        _ => Value::Null,
    }
}

/// Compare has no facts until every player has played all its episodes.
fn of_report(report: &Report) -> Value {
    if !report.is_complete() {
        return Value::Null;
    }
    let by_policy = |figure: fn(&PolicyReport) -> Option<f64>| -> Value {
        report.policies.iter().map(|policy| (policy.policy.clone(), figure(policy))).collect()
    };
    let ranking = report.ranking();
    json!({
        "episodes": report.episodes(),
        "success_rate": by_policy(|policy| policy.success_rate),
        "mean_return": by_policy(|policy| Some(policy.mean_return)),
        "is_clear": !ranking.is_empty() && ranking.iter().all(|pair| pair.mean_return.is_beyond_noise),
    })
}

fn of_network(learn: &NetworkLearn) -> Option<Value> {
    let (agent, latest) = (learn.agent.as_ref()?, learn.curve().last()?);
    Some(json!({
        "algorithm": agent.algorithm.id(),
        "settings": agent.settings,
        "episodes": agent.progress.episodes,
        "recent_return": latest.mean_return,
        "recent_success": latest.success,
        "optimum": agent.progress.yardsticks.optimum,
    }))
}

fn of_tactics(TacticLearn { tactics, plan, training, .. }: &TacticLearn) -> Value {
    let weights = tactics.signals.iter().zip(&plan.weights).map(|(signal, weight)| (signal.name.into(), json!(weight)));
    let chances = tactics.all.iter().map(|tactic| tactic.name).zip(training.chances[training.groups()].clone());
    json!({
        "algorithm": Algorithm::Grpo.id(),
        "settings": members(json!(plan.settings)).into_iter().chain(weights).collect::<Object>(),
        "episodes": training.episodes(),
        "chance": chances.collect::<Value>(),
    })
}

/// Learn has no facts until the learner has taken a step.
fn of_table(learn: &TableLearn) -> Value {
    let Some(snapshot) = learn.trainer.current().filter(|snapshot| snapshot.memory.steps > 0) else {
        return Value::Null;
    };
    json!({
        "algorithm": snapshot.memory.algorithm.id(),
        "settings": snapshot.memory.settings,
        "episodes": snapshot.memory.episodes,
        "greedy_return": snapshot.greedy_return,
        "optimum": snapshot.best_return,
        "gap": snapshot.best_return.map(|best| best - snapshot.greedy_return),
        "converged": snapshot.halt == Some(Halt::Converged),
    })
}
