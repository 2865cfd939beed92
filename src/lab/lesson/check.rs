//! A task's check: facts by name, each with the value that it must have or the range that it must be in.

use serde_json::Value;

use super::facts::{FACTS, Values, values_of};
use crate::engine::json::{Object, shown};
use crate::engine::{Error, listed, quoted};
use crate::envs::built_in;
use crate::envs::registry::{Address, Handle};
use crate::record::View;

const BOUNDS: [&str; 2] = ["at_least", "at_most"];
const SAME_AS: &str = "same_as";

pub fn check_form(path: &str, wanted: &Value) -> Result<(), Error> {
    if FACTS.iter().all(|fact| fact.name != group_of(path)) {
        let known = listed(FACTS.iter().map(|fact| fact.name));
        return Err(Error::new(format!("unknown fact {}; the facts are {known}", quoted(path))));
    }
    if let Some(other) = wanted[SAME_AS].as_str() {
        return check_form(other, &Value::Null);
    }
    let is_bound = |(name, value): (&String, &Value)| BOUNDS.contains(&name.as_str()) && value.is_number();
    if wanted.as_object().is_some_and(|range| range.is_empty() || !range.iter().all(is_bound)) {
        return Err(Error::new(format!("{} takes a value, or numbers under at_least and at_most", quoted(path))));
    }
    Ok(())
}

/// Whether `facts` meet every condition of `check`. A fact that the current view lacks meets no condition.
pub fn holds(check: &Object, facts: &Value) -> bool {
    check.iter().all(|(path, wanted)| {
        let at = |path: &str| path.split('.').fold(facts, |facts, name| &facts[name]);
        let (fact, wanted) = (at(path), wanted[SAME_AS].as_str().map_or(wanted, at));
        match (fact.as_f64(), range_of(wanted)) {
            (Some(number), range) => range.is_some_and(|[least, most]| (least..=most).contains(&number)),
            (None, _) => !fact.is_null() && fact == wanted,
        }
    })
}

/// The first fact of `check` that leaves no environment and view in which the check could hold, and why.
/// A check that names no environment is about `scene`. `project` is the name of the lesson's own code, if it has any.
pub fn why_never<'a>(check: &'a Object, scene: Option<&Handle>, project: Option<&str>) -> Option<(&'a str, String)> {
    if let Some((own, wanted)) = project.zip(check.get("project")).filter(|(own, wanted)| wanted != own) {
        return Some(("project", format!("project is {}, never {}", quoted(own), shown(wanted))));
    }
    // One server stands for any.
    let elsewhere: Vec<Handle> =
        [Handle::of_editor()].into_iter().chain(Address::read("localhost").map(Handle::of_server)).collect();
    let may_leave = scene.is_none() || check.contains_key("env");
    let envs = scene.into_iter().chain(built_in().iter().chain(&elsewhere).filter(|_| may_leave));
    let mut places: Vec<_> = envs.flat_map(|env| View::offered_by(env).map(move |view| (env, view))).collect();
    // The environment and the view narrow the rest, so they come first.
    let mut conditions: Vec<_> = check.iter().collect();
    conditions.sort_by_key(|(path, _)| !["env", "view"].contains(&path.as_str()));
    conditions.into_iter().find_map(|(path, wanted)| {
        let fact = FACTS.iter().find(|fact| fact.name == group_of(path))?;
        let (before, mut reasons) = (places.clone(), Vec::new());
        places.retain(|&(env, view)| {
            fact.is_shown_in(view)
                && (values_of(fact, path, env, view).and_then(|values| admits(&values, path, wanted)))
                    .map_err(|reason| reasons.push(reason))
                    .is_ok()
        });
        let ids = |name: for<'b> fn(&(&'b Handle, View)) -> &'b str| {
            let mut names: Vec<&str> = before.iter().map(name).collect();
            names.sort_unstable();
            names.dedup();
            format!("{path} is one of {}, never {}", listed(names), shown(wanted))
        };
        let reason = match (path.as_str(), reasons.into_iter().next()) {
            _ if !places.is_empty() => return None,
            ("env", _) => ids(|(env, _)| super::facts::name_of(env)),
            ("view", _) => ids(|(_, view)| view.id()),
            (_, Some(reason)) => reason,
            (_, None) => {
                let views: Vec<&str> = fact.views.iter().map(|view| view.title()).collect();
                format!("{path} is shown only in {}, which its other facts rule out", views.join(" and "))
            }
        };
        Some((path.as_str(), reason))
    })
}

/// Fails, with the reason, if none of `values` is what is `wanted`.
fn admits(values: &Values, path: &str, wanted: &Value) -> Result<(), String> {
    if wanted[SAME_AS].is_string() {
        return Ok(());
    }
    let range = range_of(wanted);
    if let Some([least, most]) = range.filter(|[least, most]| least > most) {
        return Err(format!("{path} cannot be both at least {least} and at most {most}"));
    }
    let (is_possible, kind) = match values {
        Values::Any => (!wanted.is_null(), "a value".into()),
        Values::Flag => (wanted.is_boolean(), "true or false".into()),
        Values::OneOf(names) => {
            (names.iter().any(|name| wanted == name), format!("one of {}", listed(names.iter().map(String::as_str))))
        }
        &Values::Numbers { range: [lowest, highest], are_whole } => {
            let overlap = range.map(|[least, most]| [least.max(lowest), most.min(highest)]);
            let noun = if are_whole { "a whole number" } else { "a number" };
            let kind = match [lowest, highest].map(f64::is_finite) {
                [true, true] => format!("{noun} from {lowest} to {highest}"),
                [true, false] => format!("{noun} from {lowest} up"),
                _ => noun.into(),
            };
            (overlap.is_some_and(|[least, most]| if are_whole { least.ceil() } else { least } <= most), kind)
        }
        Values::Option(env, name) => {
            let options = Object::from_iter([(name.clone(), wanted.clone())]).into();
            return match env.checked_options(&options) {
                Ok(_) if wanted.is_null() => Err(format!("{path} has no value while it is left out")),
                checked => checked.map(drop).map_err(|error| error.to_string()),
            };
        }
    };
    if is_possible { Ok(()) } else { Err(format!("{path} is {kind}, never {}", shown(wanted))) }
}

/// The least and the most that a condition allows, if it is about a number.
fn range_of(wanted: &Value) -> Option<[f64; 2]> {
    let [least, most] = BOUNDS.map(|name| wanted[name].as_f64());
    let range = wanted.is_object().then(|| [least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY)]);
    range.or(wanted.as_f64().map(|number| [number; 2]))
}

fn group_of(path: &str) -> &str {
    path.split('.').next().unwrap_or_default()
}
