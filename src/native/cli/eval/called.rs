//! `eval` as the Python package calls it.

use std::io;
use std::rc::Rc;
use std::time::Instant;

use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::code::PolicyFile;
use super::{Arguments, Plan, output, play};
use crate::envs::registry::Registry;
use crate::lab::eval::Hints;
use crate::lab::player::UsersCode;
use crate::native::cli::summary::{Paragraph, Summary};
use crate::native::python::{Caller, Source};
use crate::native::target::Target;

const HINTS: Hints = Hints { success_rule: "in success=", exceptions: "pass exceptions_waste_turns=True" };

/// `functions` names the policies that `caller` holds, in their order.
pub async fn evaluate(
    mut arguments: Arguments,
    target: Target,
    functions: &[String],
    caller: &Caller,
    interrupt: &CancellationToken,
) -> io::Result<Summary> {
    let (registry, may_play_inside) = (Registry::built_in(), matches!(target.source, Some(Source::Object(_))));
    (arguments.setup.target, arguments.keeps_notable) = (target, true);
    let mut plan = Plan::new(&registry, &arguments).await?;
    if arguments.policy.is_empty() && !functions.is_empty() {
        plan.policies.clear();
    }
    for (position, name) in functions.iter().enumerate() {
        let load = json!({"do": "load_function", "position": position});
        let mut code = UsersCode::new(load.clone(), true, Rc::new(caller.for_function(position)));
        code.name = name.clone();
        plan.codes.push(PolicyFile { load, code, may_play_inside });
    }
    let started = Instant::now();
    let played = play::play(&registry, &plan, interrupt, &mut io::sink()).await?;
    let report = plan.evaluation.report(&played.tally);
    let failures: Vec<String> =
        report.counts.iter().flat_map(|counts| counts.failure_lines(&HINTS, &|_| String::new())).collect();
    if report.policies.is_empty() {
        return Err(io::Error::other(failures.join("\n")));
    }
    let mut summary = output::summary(&plan, &played, &report, started.elapsed().as_secs_f64(), &HINTS);
    let caveats: Vec<String> = plan.connection.iter().flat_map(|connection| connection.caveats()).collect();
    summary.paragraphs.extend([caveats, failures].map(|lines| Paragraph::Text(lines.join("\n"))));
    Ok(Summary { episodes: played.notable.named(&played.tally), ..summary })
}
