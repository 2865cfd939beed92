//! A model's run among the saved work. It has a part for its set-up, one for its usage, one for each finished rollout,
//! and one for each reply in the others.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::run::UsedEndpoint;
use super::{Paid, Plan, Run, Setup};
use crate::engine::json::to_json;
use crate::engine::{counted, excerpt};
use crate::envs::built_in;
use crate::lab::llm::{Reply, RolloutResult, Settings, read_results};
use crate::record::{Link, View};
use crate::ui::saved::{Kind, Parts, SavedMessage, Work};
use crate::ui::shell::Outbox;
use crate::ui::shell::address::read_saved;

#[derive(Serialize, Deserialize)]
struct StoredSetup {
    /// A link to Compare, for the environment, the seed, the options, the scoring and any agent.
    link: String,
    episodes: u64,
    policies: Vec<String>,
    settings: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(default)]
    source: Option<u64>,
    #[serde(default)]
    endpoint: Option<UsedEndpoint>,
}

/// The work for a run of format 1, which had only parts.
pub fn work_of_setup(text: &str) -> Option<Work> {
    let StoredSetup { link, episodes, settings, .. } = serde_json::from_str(text).ok()?;
    Some(Work::new(
        Kind::Run,
        read_saved(&link)?.record.env.id(),
        excerpt(&settings.model),
        counted(episodes as usize, "episode"),
        String::new(),
    ))
}

impl Paid {
    fn put(&self, part: &str, text: Option<String>, out: &mut Outbox) {
        out.send(SavedMessage::PutPart(format!("{}:{part}", self.id), text.map(Rc::from)));
    }

    pub(super) fn keep_reply(&mut self, key: String, reply: Reply, out: &mut Outbox) {
        self.put(&format!("turn:{key}"), Some(to_json(&reply).to_string()), out);
        self.replies.insert(key, reply);
    }

    /// The replies of a rollout that failed stay, for when it is played again.
    pub(super) fn keep_result(&mut self, result: RolloutResult, out: &mut Outbox) {
        if result.error.is_none() {
            let number = format!("{:04}", result.example);
            self.put(&format!("rollout:{number}"), Some(result.to_line()), out);
            let finished: Vec<_> = self.replies.extract_if(|key, _| key.split(':').next() == Some(&number)).collect();
            for (key, _) in finished {
                self.put(&format!("turn:{key}"), None, out);
            }
        }
        self.results.push(result);
    }
}

impl Run {
    /// A link to Compare with this run's environment, seed, options, scoring and agent.
    pub(super) fn link(&self) -> Link {
        let extras = Setup::extras_of(&self.plan.scoring);
        let agent = self.plan.policies.iter().find_map(|policy| policy.agent.clone());
        Link { agent, extras, ..Link::to(View::Compare, self.plan.setup.clone()) }
    }

    /// A run is stored from its first reply on, since one that never got a reply cost nothing. Without `is_whole`, its
    /// set-up, its rollouts and its replies must be there already.
    pub(super) fn store(&self, is_whole: bool, out: &mut Outbox) {
        let (Some(paid), Some(settings)) = (self.paid.as_ref().filter(|paid| paid.usage.turns > 0), &self.plan.model)
        else {
            return;
        };
        let Plan { setup, episodes, policies, code, source, .. } = &self.plan;
        if is_whole {
            let policies = policies.iter().map(|policy| policy.name.clone()).collect();
            let stored = StoredSetup {
                link: self.link().write(),
                episodes: *episodes,
                policies,
                settings: settings.clone(),
                code: code.clone(),
                source: *source,
                endpoint: paid.endpoint.clone(),
            };
            paid.put("setup", Some(to_json(&stored).to_string()), out);
            for result in paid.results.iter().filter(|result| result.error.is_none()) {
                paid.put(&format!("rollout:{:04}", result.example), Some(result.to_line()), out);
            }
            for (key, reply) in &paid.replies {
                paid.put(&format!("turn:{key}"), Some(to_json(reply).to_string()), out);
            }
        }
        paid.put("usage", Some(to_json(&paid.usage).to_string()), out);
        let finished = paid.results.iter().filter(|result| result.error.is_none()).count();
        let summary = format!(
            "{finished} of {}, {}",
            counted(*episodes as usize, "episode"),
            counted(paid.usage.turns as usize, "turn")
        );
        out.send(SavedMessage::Put(
            paid.id.clone(),
            Work::new(Kind::Run, setup.env.id(), excerpt(&settings.model), summary, String::new()),
        ));
    }

    /// `None` if the parts cannot be read.
    pub(super) fn read(id: &str, parts: &Parts) -> Option<Self> {
        let named = |name: &'static str| {
            parts.iter().filter_map(move |(key, text)| Some((key.strip_prefix(id)?.strip_prefix(name)?, text)))
        };
        let StoredSetup { link, episodes, policies, settings, code, source, endpoint } =
            serde_json::from_str(named(":setup").next()?.1).ok()?;
        let link = read_saved(&link)?;
        let setup = Setup { policies, ..Setup::read(&link).ok()? };
        let policies = setup.policies_of(&link.record.env, link.agent.as_ref());
        let plan = Plan {
            setup: link.record,
            episodes,
            scoring: setup.scoring,
            model: Some(settings),
            policies,
            code,
            source,
        };

        let is_sound = |result: &RolloutResult| result.example < episodes && result.scored(None).is_ok();
        let lines = named(":rollout:").map(|(_, line)| line.clone());
        let results: Vec<_> =
            read_results(built_in(), lines).filter_map(|(_, result)| result.ok().filter(is_sound)).collect();
        let replies =
            named(":turn:").filter_map(|(key, text)| Some((key.into(), serde_json::from_str(text).ok()?))).collect();
        let (report, records) = plan.recount(&results).ok()?;
        let usage = named(":usage").find_map(|(_, text)| serde_json::from_str(text).ok()).unwrap_or_default();
        let paid = Paid { id: id.into(), results, usage, client: None, replies, endpoint };
        Some(Self { report, records, ..Self::new(plan, Some(paid)) })
    }
}
