//! Following links, moving between views, and keeping the address in step.

use super::{Effect, Outbox, Play, Problem, State};
use crate::record::{Link, Record, Timeline, View, env_of_link};

impl State {
    /// The link of what is in view, or `None` on the home page.
    pub fn link(&self) -> Option<Link> {
        self.setup.clone().or_else(|| self.play.as_ref().map(Play::link))
    }

    pub(super) fn is_address_empty(&self) -> bool {
        self.hash.trim_matches(['#', '/']).is_empty()
    }

    pub(super) fn go(&mut self, hash: String, out: &mut Outbox) {
        out.effect(Effect::PushAddress(hash.clone()));
        self.follow(hash, out);
    }

    pub(super) fn follow(&mut self, hash: String, out: &mut Outbox) {
        let env = env_of_link(&hash).ok();
        let missing_data = env.and_then(|env| env.data).filter(|data| data.text().is_err());
        (self.hash, self.addressed, self.is_fetching_data) = (hash, None, missing_data.is_some());
        self.show(None);
        if let Some(data) = missing_data {
            return out.effect(Effect::FetchData(data));
        }
        if self.is_address_empty() {
            (self.play, self.setup) = (None, None);
        } else if let Err(problem) = self.open_address(out) {
            self.report(problem.with_fresh(env));
        }
        if let Some(link) = &self.setup {
            self.replace_address(link.write(), out);
        }
    }

    #[cfg_attr(not(feature = "full"), expect(unused_variables))]
    fn open_address(&mut self, out: &mut Outbox) -> Result<(), Problem> {
        let problem = |error| Problem::new("This link cannot be opened".into(), error);
        let link = Link::read(&self.hash, Some(self.fresh.seed())).map_err(problem)?;
        // This is the way back to the episode that was left, which keeps its player and its other branch.
        if self.setup.is_some() && self.play.as_ref().is_some_and(|play| play.link() == link) {
            self.setup = None;
            return Ok(());
        }
        let timeline = Timeline::open_at(&link.record, link.at)
            .map_err(|broken| Problem { playable: broken.playable, ..problem(broken.error) })?;
        if link.view == View::Play {
            (self.play, self.setup) = (Some(Play::of_link(timeline, link, self.play.as_ref(), &mut self.fresh)), None);
            return Ok(());
        }
        self.play.iter_mut().for_each(Play::halt);
        #[cfg(feature = "full")]
        if !self.host.is_small_build {
            self.full.open_workspace(&link, out);
        }
        self.setup = Some(link);
        Ok(())
    }

    /// The options go along. Play returns to the episode that was left, if they are still that episode's.
    pub(super) fn switch(&mut self, view: View, out: &mut Outbox) {
        let Some(Link { view: from, record, agent, .. }) = self.link().filter(|here| here.view != view) else { return };
        let left = self.play.as_ref().map(Play::link).filter(|left| left.record.env == record.env);
        let seed = match (from, view) {
            (_, View::Compare) => 0,
            (View::Compare, _) => left.as_ref().map_or(0, |left| left.record.seed),
            _ => record.seed,
        };
        let is_own = |left: &Link| left.record.options == record.options && (agent.is_none() || left.agent == agent);
        let target = left.filter(|left| view == View::Play && is_own(left)).unwrap_or_else(|| Link {
            agent: agent.filter(|_| matches!(view, View::Play | View::Compare)),
            ..Link::to(view, Record::new(record.env, seed, record.options))
        });
        self.go(target.write(), out);
    }

    /// Back then returns to the episode that was in progress.
    pub(super) fn open_as_new_entry(&mut self, timeline: Timeline, out: &mut Outbox) {
        let play = Play::new(timeline, self.play.as_ref(), &mut self.fresh);
        (self.hash, self.addressed) = (play.hash(), Some(play.position()));
        out.effect(Effect::PushAddress(self.hash.clone()));
        (self.play, self.setup) = (Some(play), None);
    }

    /// A link grows with its episode, so it is written again only when the episode has moved.
    pub(super) fn settle_address(&mut self, out: &mut Outbox) {
        let Some(play) = self.play_in_view().filter(|_| !self.is_fetching_data) else { return };
        if self.addressed != Some(play.position()) {
            let (hash, position) = (play.hash(), play.position());
            self.addressed = Some(position);
            self.replace_address(hash, out);
        }
    }

    pub(super) fn replace_address(&mut self, hash: String, out: &mut Outbox) {
        if hash != self.hash {
            self.hash = hash.clone();
            out.effect(Effect::ReplaceAddress(hash));
        }
    }
}
