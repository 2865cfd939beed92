//! Connects to a server or loads Python, plays a link's episode there, and notices when the server goes away.

use std::rc::Rc;

use serde_json::Value;

use super::{ASKING, CONFIRMING, Server, ServerMessage, WATCHING, Waiting, is_loss, is_path, jobs};
use crate::backend::remote::{Connection, games_of};

use crate::engine::Error;
use crate::envs::registry::{Address, Handle};
use crate::record::{Link, Record, Timeline, View};
use crate::ui::build::BuildMessage;
use crate::ui::play::{Play, ServerNews};
use crate::ui::shell::{Command, Features, Host, Outbox, State};
use crate::ui::work::Outside;

const SECONDS_BETWEEN_LOOKS: f64 = 0.3;

impl Server {
    /// Notices a server that dies or changes while nothing is asked of it. A run has the sessions to itself.
    pub(super) fn look_out(&mut self, state: &State, out: &mut Outbox) {
        let Features { compare, check, class, learn, .. } = &state.features;
        let is_busy = self.waiting.is_some()
            || compare.is_running()
            || learn.is_training()
            || check.progress.is_some()
            || class.as_ref().is_some_and(|class| class.is_running);
        let connection = self.connection.clone().filter(|connection| !is_busy && !connection.server.env.has_code());
        match (std::mem::replace(&mut self.is_confirming, connection.is_some()), connection) {
            (false, Some(connection)) => out.spawn(CONFIRMING, async move |outside| {
                loop {
                    outside.wait(SECONDS_BETWEEN_LOOKS).await;
                    if let Err(error) = connection.confirm().await {
                        break ServerMessage::Lost(error);
                    }
                }
            }),
            (true, None) => out.cancel(CONFIRMING),
            _ => {}
        }
    }

    /// A path is loaded again at each save, by the command that serves this page.
    pub(super) fn watch_files(&mut self, state: &State, out: &mut Outbox) {
        let route = self.env.as_ref().filter(|env| is_path(env)).and_then(|env| route_to(env, &state.host).ok());
        let known = self.version.clone();
        match (std::mem::replace(&mut self.is_watching, route.is_some()), route) {
            (false, Some(route)) => out.spawn(WATCHING, async move |outside| {
                let network = outside.network(route);
                loop {
                    match network.get("version").await {
                        Ok(version) if Some(&version) != known.as_ref() => break ServerMessage::Saved(version),
                        _ => outside.wait(SECONDS_BETWEEN_LOOKS).await,
                    }
                }
            }),
            (true, None) => out.cancel(WATCHING),
            _ => {}
        }
    }

    /// Plays the episode in view on the new code. A link's actions and options still wait for the visitor.
    pub(super) fn follow_files(&mut self, version: Value, state: &State, out: &mut Outbox) {
        let is_first = self.version.replace(version).is_none();
        self.is_watching = false;
        let Some(Link { record, .. }) = state.link() else { return };
        if is_first {
            self.is_wanted |= self.waiting.is_none() && record.actions.is_empty() && record.options.is_empty();
        } else if self.follows_files {
            self.load_new_code(state, out);
        }
    }

    pub(super) fn ask(
        &mut self,
        waiting: Waiting,
        out: &mut Outbox,
        work: impl AsyncFnOnce(&dyn Outside) -> ServerMessage + 'static,
    ) {
        (self.waiting, self.trouble) = (Some(waiting), None);
        out.spawn(ASKING, work);
    }

    /// A link's episode can be shown without a word to the server if its results are at hand.
    pub(super) fn with_known_results(&self, link: Link, state: &State) -> Link {
        let is_linked = |known: &Record| {
            link.view == View::Play
                && link.record.is_beginning_of(known)
                && link.record.actions.len() == known.actions.len()
        };
        let left = state.play.as_ref().filter(|_| state.setup.is_some()).map(Play::link);
        if let Some(left) = left.filter(|left| is_linked(&left.record) && left.at == link.at) {
            return left;
        }
        match self.episodes.iter().rfind(|known| is_linked(known)) {
            Some(known) => Link { record: known.clone(), ..link },
            None => link,
        }
    }

    /// A link knows its server only by the address. This is what gives it, or Play, the server's own description.
    pub(super) fn description_due(&self, state: &State) -> Option<Command> {
        let described = &self.connection.as_ref()?.server.env;
        let is_stale = |env: &Handle| env == described && !env.is_same_as(described);
        if let Some(mut link) =
            state.setup.clone().filter(|link| is_stale(&link.record.env) && state.waiting_link().is_none())
        {
            link.record.env = described.clone();
            return Some(Command::SetLink(link.into()));
        }
        let play = state.play.as_ref().filter(|play| is_stale(play.timeline.env()));
        play.map(|_| Command::FromServer(ServerNews::Described(described.clone())))
    }

    /// Returns the set-up with the options that were typed.
    pub(super) fn apply_options(&mut self, state: &State, out: &mut Outbox) -> Result<Option<Record>, Error> {
        let Some(mut link) = state.link() else { return Ok(None) };
        link.record.options = self.typed_options(&link.record.options)?;
        if state.setup.is_some() {
            self.options_text = None;
            out.keep_link(link.clone(), state);
        } else {
            out.send(Command::FromServer(ServerNews::Options(link.record.options.clone())));
        }
        Ok(Some(link.record))
    }

    /// The results of the code before would pass for those of the new code, so they are forgotten.
    pub(super) fn load_new_code(&mut self, state: &State, out: &mut Outbox) {
        self.episodes.retain(|known| Some(&known.env) != self.env.as_ref());
        let play = state.play.as_ref().filter(|play| Some(play.timeline.env()) == self.env.as_ref());
        (self.outdated_episode, self.is_wanted) = (play.map(|play| play.position().episode), true);
        self.disconnect(None, out);
        out.send(Command::FromServer(ServerNews::CalledOff));
    }

    fn outdated_play<'a>(&self, state: &'a State) -> Option<&'a Play> {
        state.play_in_view().filter(|play| Some(play.position().episode) == self.outdated_episode)
    }

    /// This waits until Play is in view, since the other views need the sessions for themselves.
    pub(super) fn replay_outdated_episode(&mut self, state: &State, out: &mut Outbox) {
        let (Some(play), Some(connection), None) = (self.outdated_play(state), self.connection.clone(), self.waiting)
        else {
            return;
        };
        let record = play.timeline.record();
        let is_part_of = |whole: &Record| {
            record.has_same_start(whole)
                && whole.actions.len() > record.actions.len()
                && whole.actions.starts_with(&record.actions)
        };
        let whole = self.replay.take().filter(is_part_of).unwrap_or_else(|| record.clone());
        self.open(connection, whole, out);
    }

    fn open(&mut self, connection: Rc<Connection>, record: Record, out: &mut Outbox) {
        self.replay = Some(record.clone());
        self.ask(Waiting::LinkedEpisode, out, async move |outside| {
            ServerMessage::Opened(jobs::with_output(&connection, jobs::open(&connection, &record), outside).await)
        });
    }

    /// Connects, or if that is done, plays the link that waits.
    pub(super) fn reach(&mut self, state: &State, out: &mut Outbox) -> Result<(), Error> {
        let record =
            if state.setup.is_some() { self.apply_options(state, out)? } else { state.link().map(|link| link.record) };
        let Some(record) = record else { return Ok(()) };
        let Some(connection) = self.connection.clone() else {
            if let Some(project) = self.project.take().filter(|_| record.env.has_code()) {
                self.ask(Waiting::Connection, out, async move |outside| {
                    ServerMessage::Connected(jobs::run(&record, &project, outside).await)
                });
            } else {
                let route = route_to(&record.env, &state.host)?;
                self.follows_files = is_path(&record.env);
                self.ask(Waiting::Connection, out, async move |outside| {
                    let network = outside.network(route);
                    let outcome = jobs::connect(&record, network.clone()).await;
                    let games = if outcome.is_err() { games_of(&*network).await } else { Vec::new() };
                    if games.len() > 1 { ServerMessage::Offered(games) } else { ServerMessage::Connected(outcome) }
                });
            }
            return Ok(());
        };
        if state.setup_of(View::Play).is_some() {
            self.open(connection, record, out);
        }
        Ok(())
    }

    /// `error` says why no more of the link could be played than `record`.
    pub(super) fn show_linked(&mut self, record: Record, error: Option<Error>, state: &State, out: &mut Outbox) {
        (self.waiting, self.played_on) = (None, None);
        let at = state.link().and_then(|link| link.at).filter(|at| *at <= record.actions.len());
        match Timeline::open_at(&record, at).map(Box::new) {
            Ok(timeline) if state.setup.is_some() => out.send(Command::Show { timeline, is_new_entry: false }),
            Ok(timeline) if self.outdated_play(state).is_some() => {
                out.send(Command::FromServer(ServerNews::Replayed(timeline)))
            }
            _ => {}
        }
        self.outdated_episode = None;
        if error.as_ref().is_some_and(is_loss) {
            self.disconnect(None, out);
        }
        // The editor shows the code's error already, with its line.
        let is_shown = record.env.has_code() && state.features.build.output.fault.is_some();
        if let Some(error) = error.filter(|_| !is_shown) {
            out.report("Only part of this link could be played", error);
        }
        if let Some(before) = self.replay.take() {
            // Once it has all been played, a shorter episode is the visitor's own choice.
            self.replay = (record.actions.len() < before.actions.len()).then(|| before.clone());
            if record.env.has_code() {
                out.send(BuildMessage::Replayed([before, record].into()));
            }
        }
    }
}

/// The server's own address, or that of a relay for it.
fn route_to(env: &Handle, host: &Host) -> Result<Address, Error> {
    let relay = host.relayed().position(|address| address == env.id()).zip(host.server_url.as_ref());
    if let Some(address) = env.address().filter(|address| address.is_local() && relay.is_none()) {
        let name = address.as_target();
        return Err(Error::new(format!(
            "it runs on its author's machine. There, open the page of: openenv-playground serve {name}"
        )));
    }
    let route = Address::read(&relay.map_or(env.id().into(), |(position, own)| format!("{own}remote/{position}")))?;
    if host.page_url.starts_with("https:") && !route.is_secure() && !route.is_loopback() {
        return Err(Error::new(
            "a page served over HTTPS may not open a plain ws:// or http:// address (mixed content). Use an https \
             address or localhost, or run the playground yourself with serve --remote",
        ));
    }
    Ok(route)
}
