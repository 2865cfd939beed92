use super::rules::Catch;
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::{OpenSpiel, Sight};

const STAY: u8 = 1;

impl HasPolicies for OpenSpiel<Catch> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "always_stay",
            summary: "never moves",
            choose: |_, _| STAY.into(),
            explain: |_| Explanation::without_plan("It waits for the ball to come to it."),
        },
        BuiltInPolicy {
            name: "epsilon_greedy",
            summary: "smart, but random with a chance that falls as it plays",
            choose: |sight, stream| {
                let explores = stream.fraction() * 100.0 < f64::from(epsilon_percent(sight));
                if explores { sight.legal().pick(stream) } else { towards_ball(sight) }.into()
            },
            explain: |sight| {
                Explanation::without_plan(format!(
                    "Random with a chance of {}%, and otherwise towards the ball.",
                    epsilon_percent(sight)
                ))
            },
        },
        BuiltInPolicy {
            name: "smart",
            summary: "moves towards the ball",
            choose: |sight, _| towards_ball(sight).into(),
            explain: |sight| {
                let place = ["to the left of", "above", "to the right of"][usize::from(towards_ball(sight))];
                Explanation::without_plan(format!("The ball is {place} the paddle."))
            },
        },
    ];
}

fn towards_ball(sight: &Sight<Catch>) -> u8 {
    STAY.wrapping_add_signed(sight.seen().ball_column.cmp(&sight.seen().paddle) as i8)
}

/// The chance of exploring, which falls with the steps taken so far. Episodes are equally long, so the episode's number
/// gives that count.
fn epsilon_percent(sight: &Sight<Catch>) -> u32 {
    let earlier_steps = sight.episode_number().saturating_mul(u32::from(sight.rules.spiel.rows) - 1);
    100 - earlier_steps.saturating_add(sight.seen().ball_row.into()).min(100) * 9 / 10
}
