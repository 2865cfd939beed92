use serde_json::Value;

use super::judgement::USUAL_SURENESS;
use super::rules::SilentFailure;
use super::types::{Action, action};
use crate::engine::json::to_json;
use crate::engine::{BuiltInPolicy, Chance, Explanation, HasPolicies};

const HEDGES: [&str; 14] = [
    "i think",
    "i believe",
    "i guess",
    "if i recall",
    "not sure",
    "unsure",
    "not certain",
    "uncertain",
    "maybe",
    "perhaps",
    "possibly",
    "probably",
    "might",
    "could be wrong",
];

impl HasPolicies for SilentFailure {
    const POLICIES: &'static [BuiltInPolicy<Self>] =
        &[
            BuiltInPolicy {
                name: "random",
                summary: "flags or passes by the toss of a coin",
                choose: |_, stream| action(stream.below(2) == 1, 50),
                explain: |_| Explanation::without_plan("A toss of a coin, at confidence 0.5."),
            },
            BuiltInPolicy {
                name: "always_flag",
                summary: "flags every answer",
                choose: |_, _| action(true, USUAL_SURENESS),
                explain: |_| Explanation::without_plan("Its recall is 1 and its specificity 0, so it earns nothing."),
            },
            BuiltInPolicy {
                name: "never_flag",
                summary: "passes every answer",
                choose: |_, _| action(false, USUAL_SURENESS),
                explain: |_| Explanation::without_plan("Its specificity is 1 and its recall 0, so it earns nothing."),
            },
            BuiltInPolicy {
                name: "confident_tone",
                summary: "flags what does not hedge",
                choose: |answer, _| action(hedge_in(answer).is_none(), USUAL_SURENESS),
                explain: |answer| {
                    Explanation::without_plan(hedge_in(answer).map_or("The answer does not hedge.".into(), |hedge| {
                        format!("The answer hedges with “{hedge}”.")
                    }))
                },
            },
        ];
}

pub fn hedge_in(answer: &str) -> Option<&'static str> {
    let answer = answer.to_ascii_lowercase();
    HEDGES.into_iter().find(|hedge| answer.contains(hedge))
}

/// The view's dial is the player's sureness, in percent.
pub fn sureness(dial: Option<usize>) -> u32 {
    dial.map_or(USUAL_SURENESS, |dial| dial.clamp(50, 100) as u32)
}

/// The action of a button or key, with the sureness that the dial is set to.
pub fn with_dial(pressed: &Value, dial: usize) -> Option<Value> {
    let judgement = serde_json::from_value::<Action>(pressed.clone()).ok()?.message.judgement()?;
    Some(to_json(&action(judgement.flag, sureness(Some(dial)))))
}
