//! A task's check: facts by name, each with the value that it must have or the range that it must be in.

use serde_json::Value;

use crate::engine::{Error, listed, quoted};
use crate::json::Object;

/// The facts that a check can name. A group of facts is followed by a dot and a name, as in `options.slip`.
const FACTS: [&str; 23] = [
    "env",
    "view",
    "seed",
    "options",
    "player",
    "tab",
    "steps",
    "return",
    "done",
    "ending",
    "metrics",
    "refused",
    "branched",
    "episodes",
    "success_rate",
    "mean_return",
    "is_clear",
    "algorithm",
    "settings",
    "greedy_return",
    "optimum",
    "gap",
    "converged",
];
const BOUNDS: [&str; 2] = ["at_least", "at_most"];

pub fn check_form(check: &Object) -> Result<(), Error> {
    for (path, wanted) in check {
        if !FACTS.contains(&path.split('.').next().unwrap_or_default()) {
            return Err(Error::new(format!("unknown fact {}; the facts are {}", quoted(path), listed(FACTS))));
        }
        let is_bound = |(name, value): (&String, &Value)| BOUNDS.contains(&name.as_str()) && value.is_number();
        if wanted.as_object().is_some_and(|range| range.is_empty() || !range.iter().all(is_bound)) {
            return Err(Error::new(format!("{} takes a value, or numbers under at_least and at_most", quoted(path))));
        }
    }
    if check.is_empty() { Err(Error::new("the check names no fact")) } else { Ok(()) }
}

/// Whether `facts` meet every condition of `check`. A fact that the current view lacks meets no condition.
pub fn holds(check: &Object, facts: &Value) -> bool {
    check.iter().all(|(path, wanted)| {
        let fact = path.split('.').fold(facts, |facts, name| &facts[name]);
        match (fact.as_f64(), wanted) {
            (Some(number), Value::Object(_)) => {
                let [least, most] = BOUNDS.map(|name| wanted[name].as_f64());
                least.is_none_or(|least| number >= least) && most.is_none_or(|most| number <= most)
            }
            (Some(number), _) => wanted.as_f64() == Some(number),
            (None, _) => !fact.is_null() && fact == wanted,
        }
    })
}
