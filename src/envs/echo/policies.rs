use super::rules::{Echo, example};
use super::tools::TOOLS;
use crate::engine::{BuiltInPolicy, Chance, Explanation, HasPolicies};

impl HasPolicies for Echo {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[BuiltInPolicy {
        name: "random",
        summary: "lists the tools or says hello",
        choose: |(), stream| example(stream.below(1 + TOOLS.len() as u32) as usize),
        explain: |()| Explanation::without_plan("One of the three examples, at random."),
    }];
}
