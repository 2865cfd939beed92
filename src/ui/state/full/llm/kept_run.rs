//! A model's run in the browser's database: an entry for its set-up, one for its usage, and one for each rollout.

use serde::{Deserialize, Serialize};

use super::ModelRun;
use crate::engine::Error;
use crate::envs::built_in;
use crate::eval::Evaluation;
use crate::json::to_json;
use crate::llm::{Finished, Plan, RolloutResult, Settings, read_results};
use crate::record::{Link, View, outside};
use crate::ui::state::Outbox;
use crate::ui::state::full::FullEffect;

pub const SHELF: &str = "run:";

/// It holds neither the endpoint's address nor its key.
#[derive(Serialize, Deserialize)]
struct KeptSetup {
    /// A link to Compare, for the environment, the seed, the options and any agent.
    link: String,
    episodes: u64,
    policies: Vec<String>,
    settings: Settings,
}

impl ModelRun {
    pub(super) fn key(&self, part: &str) -> String {
        format!("{SHELF}{}:{part}", self.id)
    }

    pub(super) fn shelve_usage(&self, out: &mut Outbox) {
        if self.usage.turns == 1 {
            let Evaluation { setup, episodes, policies, .. } = self.evaluation();
            let agent = policies.iter().find_map(|policy| policy.agent.clone());
            let kept = KeptSetup {
                link: Link { agent, ..Link::to(View::Compare, setup.clone()) }.write(),
                episodes: *episodes,
                policies: policies.iter().map(|policy| policy.name.clone()).collect(),
                settings: self.settings.clone(),
            };
            out.effect(FullEffect::Shelve(self.key("setup"), to_json(&kept).to_string()));
        }
        out.effect(FullEffect::Shelve(self.key("usage"), to_json(&self.usage).to_string()));
    }

    pub(super) fn shelve_result(&self, result: &RolloutResult, out: &mut Outbox) {
        if result.error.is_none() {
            out.effect(FullEffect::Shelve(self.key(&format!("rollout:{:04}", result.example)), result.to_line()));
        }
    }

    /// `entries` are sorted by key. A run that cannot be read is left in the database.
    pub(super) fn read_all(entries: &[(String, String)]) -> Vec<Self> {
        let id = |key: &str| key.split(':').nth(1).unwrap_or_default().to_owned();
        entries
            .chunk_by(|one, other| id(&one.0) == id(&other.0))
            .filter_map(|own| Self::read(id(&own[0].0), own))
            .collect()
    }

    fn read(id: String, entries: &[(String, String)]) -> Option<Self> {
        let texts =
            |part| entries.iter().filter(move |(key, _)| key.split(':').nth(2) == Some(part)).map(|(_, text)| text);
        let KeptSetup { link, episodes, policies, settings } = serde_json::from_str(texts("setup").next()?).ok()?;
        let Link { record, agent, .. } =
            if outside::is_link(&link) { outside::read_link(&link, 0) } else { Link::read(&link, None) }.ok()?;
        let policies = policies.iter().filter_map(|name| record.env.policy(name, agent.as_ref()).ok()).collect();
        let mut run = Self::new(id, Plan::new(Evaluation::new(record, episodes, policies).ok()?, 1).ok()?, settings);
        run.usage = serde_json::from_str(texts("usage").next()?).ok()?;
        let mut runner = run.evaluation().runner();
        for (_, result) in read_results(built_in(), texts("rollout").cloned()) {
            let scored = |result: RolloutResult| {
                let number =
                    run.scores.plan.number(result.example, 0).ok_or_else(|| Error::new("it is not of this run"))?;
                run.scores.add(&Finished {
                    number,
                    start: runner.start(number),
                    dialogue: result.to_dialogue()?,
                    results: None,
                    failure: None,
                })?;
                Ok(result)
            };
            let result = result.and_then(scored);
            run.results.extend(result);
        }
        run.report = run.scores.report();
        Some(run)
    }
}
