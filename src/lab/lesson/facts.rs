//! The facts that a task's check can name: which views show each, and what values it can have.
//! src/ui/lessons/facts.rs reads them off the page.

use crate::engine::json::{Options, fields};
use crate::engine::{Ending, listed, quoted};
use crate::envs::registry::Handle;
use crate::lab::check::{CHECKS, TACTICS, YARDSTICKS};
use crate::lab::learn::{Algorithm, SETTINGS};
use crate::lab::neural::NETWORK_NAME;
use crate::record::View::{self, Check, Compare, Learn, Play};

/// The parts of the side panel, as the fact `tab` names them.
pub const TABS: [&str; 8] = ["Episode", "Observation", "State", "Raw JSON", "Options", "README", "Python", "Schemas"];

/// A fact, or a group of facts. One of a group is followed by a dot and a name, as in `options.slip`.
pub struct Fact {
    pub name: &'static str,
    /// It is empty for a fact of every view.
    pub views: &'static [View],
}

const fn fact(name: &'static str, views: &'static [View]) -> Fact {
    Fact { name, views }
}

pub const FACTS: [Fact; 35] = [
    fact("env", &[]),
    fact("view", &[]),
    fact("seed", &[]),
    fact("options", &[]),
    fact("project", &[]),
    fact("exported", &[]),
    fact("player", &[Play]),
    fact("played_by", &[Play]),
    fact("tab", &[Play]),
    fact("steps", &[Play]),
    fact("reward", &[Play]),
    fact("return", &[Play]),
    fact("done", &[Play]),
    fact("ending", &[Play]),
    fact("metrics", &[Play]),
    fact("observation", &[Play]),
    fact("typed", &[Play]),
    fact("refused", &[Play]),
    fact("branched", &[Play]),
    fact("episodes", &[Compare, Learn]),
    fact("success_rate", &[Compare]),
    fact("mean_return", &[Compare]),
    fact("is_clear", &[Compare]),
    fact("algorithm", &[Learn]),
    fact("settings", &[Learn]),
    fact("greedy_return", &[Learn]),
    fact("recent_return", &[Learn]),
    fact("recent_success", &[Learn]),
    fact("optimum", &[Learn]),
    fact("gap", &[Learn]),
    fact("converged", &[Learn]),
    fact("chance", &[Learn]),
    fact("findings", &[Check]),
    fact("found", &[Check]),
    fact("ladder", &[Check]),
];

pub enum Values {
    Any,
    Flag,
    OneOf(Vec<String>),
    Numbers {
        range: [f64; 2],
        are_whole: bool,
    },
    /// What this environment's option of this name takes.
    Option(Handle, String),
}

const NUMBER: Values = Values::Numbers { range: [f64::NEG_INFINITY, f64::INFINITY], are_whole: false };
const COUNT: Values = Values::Numbers { range: [0.0, f64::INFINITY], are_whole: true };
const SHARE: Values = Values::Numbers { range: [0.0, 1.0], are_whole: false };

impl Fact {
    pub fn is_shown_in(&self, view: View) -> bool {
        self.views.is_empty() || self.views.contains(&view)
    }
}

/// What the fact `env` calls it. A server's address and a project's code differ from one student to the next.
pub fn name_of(env: &Handle) -> &str {
    if env.has_code() {
        "build"
    } else if env.address().is_some() {
        "remote"
    } else {
        env.id()
    }
}

/// The values that `path`, which starts with `fact`, can have in this view of `env`. An error says why it has none.
pub fn values_of(fact: &Fact, path: &str, env: &Handle, view: View) -> Result<Values, String> {
    let (id, member) = (name_of(env), path.split_once('.').map(|(_, member)| member));
    let one_of = |names: Vec<&str>| Values::OneOf(names.into_iter().map(String::from).collect());
    let in_group = |names: Vec<&str>, values: Values| match member {
        Some(member) if names.contains(&member) => Ok(values),
        _ if names.is_empty() => Err(format!("{id} has no {}", fact.name)),
        _ => Err(format!("{id} has no {}; after \"{}.\" comes one of {}", quoted(path), fact.name, listed(names))),
    };
    let policies = |others: &[&'static str]| -> Vec<&str> {
        let own = env.policies.iter().map(|policy| policy.name.as_str());
        let learned = env.has_table().then_some("learned");
        own.chain(learned).chain([NETWORK_NAME]).chain(others.iter().copied()).collect()
    };
    let tactics = env.tactics.as_ref().filter(|_| view == Learn);
    match fact.name {
        "options" | "metrics" | "observation" | "typed" if !env.has_rules() => Ok(Values::Any),
        "observation" => in_group(fields(&env.schemas().observation).map(|field| field.name).collect(), Values::Any),
        "typed" => in_group(fields(&env.schemas().action).map(|field| field.name).collect(), Values::Any),
        "options" => option_values(env, member.unwrap_or_default())
            .map_or_else(|| in_group(fields(&env.schemas().options).map(|field| field.name).collect(), NUMBER), Ok),
        "metrics" => env.reset(0, &Options::default()).map_or(Ok(NUMBER), |episode| {
            in_group(episode.metric_list().into_iter().map(|(name, _)| name).collect(), NUMBER)
        }),
        "success_rate" => in_group(policies(&["your_code"]), SHARE),
        "mean_return" => in_group(policies(&["your_code"]), NUMBER),
        "settings" if tactics.iter().flat_map(|own| own.signals).any(|signal| Some(signal.name) == member) => {
            Ok(NUMBER)
        }
        "settings" => {
            let setting = SETTINGS.iter().find(|setting| Some(setting.name) == member);
            let values =
                setting.map_or(NUMBER, |own| Values::Numbers { range: own.range, are_whole: own.notch == 1.0 });
            in_group(SETTINGS.iter().map(|setting| setting.name).collect(), values)
        }
        "chance" => in_group(tactics.iter().flat_map(|own| own.all).map(|tactic| tactic.name).collect(), SHARE),
        "found" => in_group(CHECKS.iter().map(|advice| advice.id).collect(), Values::Flag),
        "ladder" => in_group(TACTICS.iter().map(|entry| entry.name).chain(YARDSTICKS).collect(), NUMBER),
        _ if member.is_some() => Err(format!("{} has no parts, so nothing follows it after a dot", fact.name)),
        "project" | "exported" if !env.has_code() => Err(format!("{id} has no {path}, which only build has")),
        "greedy_return" | "gap" | "converged" if !env.has_table() => Err(format!("{id} has no {path}")),
        "optimum" | "recent_return" | "recent_success" if tactics.is_some() => Err(format!("{id} has no {path}")),
        "recent_success" => Ok(SHARE),
        "env" => Ok(one_of(vec![id])),
        "view" => Ok(one_of(vec![view.id()])),
        "player" | "played_by" => Ok(one_of(policies(&["you", "your_code", "model", "saved_rollout"]))),
        "tab" => Ok(one_of(TABS.into())),
        "algorithm" => Ok(one_of(Algorithm::ALL.map(Algorithm::id).into())),
        "ending" if !env.endings.is_empty() => Ok(one_of([&[Ending::Solved.reason()], env.endings].concat())),
        "ending" | "project" => Ok(Values::Any),
        "seed" | "steps" | "episodes" | "findings" => Ok(COUNT),
        "done" | "refused" | "branched" | "is_clear" | "converged" | "exported" => Ok(Values::Flag),
        _ => Ok(NUMBER),
    }
}

/// `None` if `env` has no such option.
fn option_values(env: &Handle, member: &str) -> Option<Values> {
    let (name, part) = member.split_once('.').map_or((member, None), |(name, part)| (name, Some(part)));
    let (field, schema) = (env.option(name)?, &env.schemas().options["properties"][name]);
    let end = |name: &str, otherwise| schema[name].as_f64().unwrap_or(otherwise);
    Some(if part.is_some() {
        Values::Any
    } else if field.takes("number") || field.takes("integer") {
        Values::Numbers {
            range: [end("minimum", f64::NEG_INFINITY), end("maximum", f64::INFINITY)],
            are_whole: !field.takes("number"),
        }
    } else {
        Values::Option(env.clone(), name.into())
    })
}
