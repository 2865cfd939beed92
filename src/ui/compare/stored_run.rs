//! A model's run in the browser's database: an entry for its set-up, one for its usage, and one for each rollout.

use serde::{Deserialize, Serialize};

use super::{Paid, Plan, Run, Setup};
use crate::engine::json::to_json;
use crate::envs::built_in;
use crate::lab::llm::{RolloutResult, Settings, read_results};
use crate::record::{Link, View, outside};
use crate::ui::shell::{FeatureEffect, Outbox};

pub const KEY_PREFIX: &str = "run:";

/// It holds neither the endpoint's address nor its key.
#[derive(Serialize, Deserialize)]
struct StoredSetup {
    /// A link to Compare, for the environment, the seed, the options, the scoring and any agent.
    link: String,
    episodes: u64,
    policies: Vec<String>,
    settings: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

impl Paid {
    pub(super) fn key(&self, part: &str) -> String {
        format!("{KEY_PREFIX}{}:{part}", self.id)
    }
}

impl Run {
    pub(super) fn store_setup(&self, out: &mut Outbox) {
        let Plan { setup, episodes, scoring, model: Some(settings), policies, code } = self.plan.clone() else {
            return;
        };
        let mut extras = Setup { scoring, ..Setup::default() }.extras();
        extras.retain(|(name, _)| !["policies", "episodes"].contains(&name.as_str()));
        let agent = policies.iter().find_map(|policy| policy.agent.clone());
        let link = Link { agent, extras, ..Link::to(View::Compare, setup) }.write();
        let policies = policies.into_iter().map(|policy| policy.name).collect();
        let text = to_json(&StoredSetup { link, episodes, policies, settings, code }).to_string();
        if let Some(paid) = &self.paid {
            out.effect(FeatureEffect::Save(paid.key("setup"), text));
        }
    }

    /// A run is stored from its first reply on, since one that never got a reply cost nothing.
    pub(super) fn store_usage(&self, out: &mut Outbox) {
        let Some(paid) = &self.paid else { return };
        if paid.usage.turns == 1 {
            self.store_setup(out);
        }
        out.effect(FeatureEffect::Save(paid.key("usage"), to_json(&paid.usage).to_string()));
    }

    pub(super) fn store_result(&self, result: &RolloutResult, out: &mut Outbox) {
        if let Some(paid) = self.paid.as_ref().filter(|_| result.error.is_none()) {
            out.effect(FeatureEffect::Save(paid.key(&format!("rollout:{:04}", result.example)), result.to_line()));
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
        let StoredSetup { link, episodes, policies, settings, code } =
            serde_json::from_str(texts("setup").next()?).ok()?;
        let link = if outside::is_link(&link) { outside::read_link(&link, 0) } else { Link::read(&link, None) }.ok()?;
        let setup = Setup { policies, ..Setup::read(&link).ok()? };
        let policies = setup.policies_of(&link.record.env, link.agent.as_ref());
        let plan = Plan { setup: link.record, episodes, scoring: setup.scoring, model: Some(settings), policies, code };
        let is_sound = |result: &RolloutResult| result.example < episodes && result.scored(None).is_ok();
        let results: Vec<_> = read_results(built_in(), texts("rollout").cloned())
            .filter_map(|(_, result)| result.ok().filter(is_sound))
            .collect();
        let (report, records) = plan.recount(&results).ok()?;
        let usage = serde_json::from_str(texts("usage").next()?).ok()?;
        Some(Self { report, records, ..Self::new(plan, Some(Paid { id, results, usage, client: None })) })
    }
}
