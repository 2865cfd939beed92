//! Following links, moving between views, and keeping the address in step.

use super::{Effect, Event, Outbox, Problem, State, address};
use crate::engine::Error;
use crate::envs::registry::Handle;
use crate::record::{Link, Record, Timeline, View, env_of_link, outside};
use crate::ui::play::Play;
use crate::ui::play::earlier::parts;

impl State {
    /// The link of what is in view, or `None` on the home page.
    pub fn link(&self) -> Option<Link> {
        self.setup.clone().or_else(|| self.play.as_ref().map(Play::link))
    }

    pub fn is_address_empty(&self) -> bool {
        self.hash.trim_matches(['#', '/', '?']).is_empty()
    }

    pub(super) fn go(&mut self, hash: String, out: &mut Outbox) {
        out.effect(Effect::PushAddress(hash.clone()));
        self.follow(hash, out);
    }

    /// A branch of the episode in view keeps its player.
    pub(super) fn resume(&mut self, address: String, out: &mut Outbox) {
        let is_branch = parts(&address).0 == parts(&self.hash).0;
        let kept = self.play.as_ref().filter(|_| is_branch).map(|play| (play.player.clone(), play.agent.clone()));
        self.go(address, out);
        if let Some((play, (player, agent))) = self.play.as_mut().zip(kept) {
            play.agent = agent;
            play.set_player(player);
        }
    }

    /// Puts the episode in Play among the earlier ones, before something else takes its place.
    pub(super) fn note_leaving(&mut self, out: &mut Outbox) {
        if let Some(play) = &self.play {
            self.earlier.add(play.timeline.whole(), out);
        }
    }

    /// After a branch or a reset, Back returns to the episode that was replaced.
    pub(super) fn keep_replaced(&mut self, out: &mut Outbox) {
        let Some((replaced, hash)) = self.play.as_mut().and_then(|play| Some((play.replaced.take()?, play.hash())))
        else {
            return;
        };
        self.earlier.add(replaced, out);
        self.push_address(hash, out);
    }

    pub(super) fn follow(&mut self, hash: String, out: &mut Outbox) {
        self.note_leaving(out);
        let env = env_of_link(&hash).ok();
        let missing_data = env.as_ref().and_then(|env| env.data).filter(|data| data.text().is_err());
        (self.hash, self.addressed, self.is_fetching_data) = (hash, None, missing_data.is_some());
        self.show(None);
        if let Some(data) = missing_data {
            return out.effect(Effect::FetchData(data));
        }
        let is_left_out = self.host.is_small_build && env.is_some_and(|env| env.poster.is_some());
        let seed = self.fresh.seed();
        self.is_link_waiting = is_left_out || outside::is_link(&self.hash) || address::wanted_key(&self.hash).is_some();
        if self.is_link_waiting {
            self.is_fetching_data = true;
            out.announce(Event::LinkWaiting(seed));
        } else if self.is_address_empty() || self.shows_saved() {
            (self.play, self.setup) = (None, None);
        } else {
            self.arrive(Link::read(&self.hash, Some(seed)), out);
        }
    }

    /// `link` is what the address has been read as.
    pub(super) fn arrive(&mut self, link: Result<Link, Error>, out: &mut Outbox) {
        (self.is_link_waiting, self.is_fetching_data) = (false, false);
        if let Err(problem) = link.map_err(unopened).and_then(|link| self.open_link(link, out)) {
            self.report(problem.with_fresh(env_of_link(&self.hash).ok().as_ref()));
        }
        if let Some(link) = &self.setup {
            self.replace_address(address::write(link), out);
        }
    }

    fn open_link(&mut self, link: Link, out: &mut Outbox) -> Result<(), Problem> {
        // This is the way back to the episode that was left, which keeps its player.
        if self.setup.is_some() && self.play.as_ref().is_some_and(|play| play.link() == link) {
            self.setup = None;
            return Ok(());
        }
        // An episode that is played elsewhere can be shown only with its results.
        if link.record.env.has_rules() || link.record.results.is_some() {
            let timeline = Timeline::open_at(&link.record, link.at)
                .map_err(|broken| Problem { playable: broken.playable, ..unopened(broken.error) })?;
            if link.view == View::Play {
                (self.play, self.setup) =
                    (Some(Play::of_link(timeline, link, self.play.as_ref(), &mut self.fresh)), None);
                return Ok(());
            }
        }
        if let Some(play) = &mut self.play {
            play.halt();
        }
        out.announce(Event::Opened { link: link.clone().into(), is_bare: !self.hash.contains('?') });
        self.setup = Some(link);
        Ok(())
    }

    /// The options go along. Play returns to the episode that was left, if they are still that episode's.
    pub(super) fn switch(&mut self, view: View, out: &mut Outbox) {
        let Some(Link { view: from, record, agent, .. }) = self.link().filter(|here| here.view != view) else { return };
        let left = self.play.as_ref().map(Play::link).filter(|left| left.record.env == record.env);
        let seed = match (from, view) {
            (_, View::Compare) => 0,
            (View::Compare, _) => self.seed_before_compare(&record.env).unwrap_or(0),
            _ => record.seed,
        };
        let is_own = |left: &Link| left.record.options == record.options && (agent.is_none() || left.agent == agent);
        let target = left.filter(|left| view == View::Play && is_own(left)).unwrap_or_else(|| Link {
            agent: agent.filter(|_| matches!(view, View::Play | View::Compare)),
            ..Link::to(view, Record::new(&record.env, seed, record.options))
        });
        self.go(address::write(&target), out);
        out.announce(Event::Switched);
    }

    /// Back then returns to the episode that was in progress.
    pub(super) fn open_as_new_entry(&mut self, timeline: Timeline, out: &mut Outbox) {
        self.note_leaving(out);
        let play = Play::new(timeline, self.play.as_ref(), &mut self.fresh);
        self.push_address(play.hash(), out);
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
            (self.hash, self.has_address_changed) = (hash.clone(), true);
            out.effect(Effect::ReplaceAddress(hash));
        }
    }

    pub(super) fn push_address(&mut self, hash: String, out: &mut Outbox) {
        if hash != self.hash {
            (self.hash, self.has_address_changed) = (hash.clone(), true);
            out.effect(Effect::PushAddress(hash));
        }
    }

    fn seed_before_compare(&self, env: &Handle) -> Option<u64> {
        let seed = self.world_seed.as_ref().filter(|(own, _)| own == env).map(|(_, seed)| *seed);
        seed.or_else(|| self.features.training_seed(env))
    }

    /// Compare's seed picks an evaluation's episodes, so the seed that gave the board is remembered beside it.
    pub(super) fn settle_world_seed(&mut self) {
        let setup = self.setup.as_ref().filter(|link| link.view != View::Compare).map(|link| &link.record);
        let record = setup.or(self.play_in_view().map(|play| play.timeline.record()));
        if let Some(record) = record {
            self.world_seed = Some((record.env.clone(), record.seed));
        }
    }
}

fn unopened(error: Error) -> Problem {
    Problem::new("This link cannot be opened".into(), error)
}
