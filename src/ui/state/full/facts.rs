//! What the view in sight shows, as the facts that a lesson's task can check. See docs/teaching.md.

use serde_json::{Value, json};

use super::{Compare, Learn};
use crate::engine::Ending;
use crate::eval::PolicyReport;
use crate::json::{Object, Shared, fields, members};
use crate::learn::Halt;
use crate::record::View;
use crate::ui::state::address::long_list;
use crate::ui::state::{Play, State};

impl State {
    pub fn facts(&self) -> Value {
        let (record, view, own) = match (&self.setup, &self.play, &self.full.workspace) {
            (Some(link), _, Some(workspace)) if !link.record.env.is_outside() => {
                let own = match link.view {
                    View::Compare => of_compare(&workspace.compare),
                    View::Learn => workspace.learn.as_ref().map(of_learn).unwrap_or_default(),
                    View::Play | View::Edit | View::Check => Value::Null,
                };
                (&workspace.draft.record, link.view, own)
            }
            (None, Some(play), _) => (play.timeline.record(), View::Play, of_play(play)),
            _ => return Value::Null,
        };
        let defaults = fields(&record.env.schemas().options)
            .filter_map(|field| Some((field.name.to_owned(), field.default()?.clone())));
        // No task checks the entries of a list that long, and copying it at every step would be slow.
        let shown = |(name, value): (&str, &Shared)| match long_list(record) {
            Some(list) if list == value => (name.to_owned(), json!([])),
            _ => (name.to_owned(), Value::clone(value)),
        };
        let options: Object = defaults.chain(record.options.iter().map(shown)).collect();
        let common = json!({"env": record.env.id(), "view": view.id(), "seed": record.seed, "options": options});
        [common, own].into_iter().flat_map(members).collect()
    }
}

fn of_play(play: &Play) -> Value {
    let (now, progress) = (play.timeline.now(), play.timeline.now().progress());
    json!({
        "player": play.player.id(),
        "tab": play.tab.name(),
        "steps": progress.step_count,
        "return": progress.total_reward,
        "done": now.is_done(),
        "ending": progress.ending.map(Ending::reason),
        "metrics": now.metrics(),
        "refused": play.was_refused,
        "branched": play.fork.is_some(),
    })
}

/// Compare has no facts until its run is complete.
fn of_compare(compare: &Compare) -> Value {
    if compare.report.episodes() < compare.setup.episodes {
        return Value::Null;
    }
    let by_policy = |figure: fn(&PolicyReport) -> f64| -> Value {
        compare.report.policies.iter().map(|policy| (policy.policy.clone(), figure(policy))).collect()
    };
    let ranking = compare.report.ranking();
    json!({
        "episodes": compare.report.episodes(),
        "success_rate": by_policy(|policy| policy.success_rate),
        "mean_return": by_policy(|policy| policy.mean_return),
        "is_clear": !ranking.is_empty() && ranking.iter().all(|pair| pair.mean_return.is_beyond_noise),
    })
}

/// Learn has no facts until the learner has taken a step.
fn of_learn(learn: &Learn) -> Value {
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
