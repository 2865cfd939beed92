//! Someone's own OpenEnv server in the page: the connection to it, and the links that lead there. Nothing is sent to a
//! server until the visitor asks.

mod check;

mod form;
mod moves;
pub mod shape;
mod watch;

use std::rc::Rc;

pub use check::{CheckMessage, ServerCheck};

pub use form::{ActionForm, FormField};
pub use watch::{Watch, WatchMessage, Watched};

use super::{FullEffect, Stored, Task};
use crate::backend::Session;
use crate::backend::remote::{Connection, Continued};
use crate::engine::json::Options;
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::Address;
use crate::envs::registry::Handle;
use crate::record::outside;
use crate::record::{Link, Record, Timeline, View};
use crate::ui::state::{Outbox, Play, PlayMessage, Position, State};
use crate::ui::work::ServerJob;

#[derive(Default)]
pub struct ServerState {
    /// The server in view, which all of this is about.
    env: Option<Handle>,
    /// The server that was last in view, whose form, report and options are still here.
    last_env: Option<Handle>,
    pub connection: Option<Rc<Connection>>,
    pub has_one_session: bool,
    /// What the server is being asked, if anything.
    pub waiting: Option<Waiting>,
    /// Why the page is not connected, if it tried.
    pub trouble: Option<Error>,
    /// Reset options that have been typed and not yet applied.
    pub options_text: Option<String>,
    pub form: ActionForm,

    pub check: ServerCheck,
    pub watch: Watch,
    /// The latest episodes with their results, since a server need not give the same again.
    episodes: Vec<Record>,
    remembered: Option<Position>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    Connection,
    LinkedEpisode,
    /// An answer for the episode of Play that has this number.
    Move(u32),
}

#[derive(Clone)]
pub enum ServerMessage {
    Connect,
    Disconnect,
    /// The connection, and whether the server allows only one session.
    Connected(Result<(Rc<Connection>, bool), Error>),
    /// As much of a link's episode as could be played, and why not more.
    Opened(Result<(Record, Option<Error>), Error>),
    Moved(Result<Record, Error>),
    /// Open this episode in Play.
    Show(Record),
    TypeOptions(String),
    ApplyOptions,
    /// A field's name in the action form, and its text.
    Type(String, String),
    PickTool(usize),
    SubmitAction,

    Check(CheckMessage),
    Watch(WatchMessage),
}

impl ServerState {
    pub(super) fn load(&mut self, stored: &Stored) {
        self.episodes
            .extend((stored.kind == Stored::SERVER_EPISODE).then(|| Record::from_json(&stored.text).ok()).flatten());
    }

    /// The episode at the step in view, for a player to go on from.
    pub(super) fn session_of(&self, play: &Play) -> Box<dyn Session> {
        let (timeline, connection) = (&play.timeline, self.connection.clone());
        let continued = connection
            .and_then(|connection| Continued::new(connection, timeline.record().until(timeline.cursor())).ok());
        continued.map_or_else(|| Box::new(timeline.session()) as _, |continued| Box::new(continued) as _)
    }

    pub fn options_text(&self, applied: &Options) -> String {
        let written = || {
            if applied.is_empty() { String::new() } else { serde_json::Value::from(applied.to_object()).to_string() }
        };
        self.options_text.clone().unwrap_or_else(written)
    }

    fn typed_options(&self, applied: &Options) -> Result<Options, Error> {
        match self.options_text.as_deref().map(str::trim) {
            None => Ok(applied.clone()),
            Some("") => Ok(Options::default()),
            Some(text) => outside::read_options(text),
        }
    }

    /// Dropping the connection closes its socket, which frees the server's session.
    pub(super) fn disconnect(&mut self, trouble: Option<Error>, out: &mut Outbox) {
        (self.connection, self.waiting, self.trouble) = (None, None, trouble);
        out.effect(FullEffect::Cancel(Task::Server));
        self.stop_check(out);
    }

    /// The id stays, but what it stands for is another environment now.
    pub(super) fn forget_environment(&mut self, out: &mut Outbox) {
        self.disconnect(None, out);
        (self.form, self.check, self.options_text) = Default::default();

        self.episodes.retain(|known| !known.env.has_code());
    }

    fn stop_check(&mut self, out: &mut Outbox) {
        self.check.progress = None;
        out.effect(FullEffect::Cancel(Task::Check));
    }

    fn ask(&mut self, waiting: Waiting, job: ServerJob, out: &mut Outbox) {
        (self.waiting, self.trouble) = (Some(waiting), None);
        out.effect(FullEffect::OnServer(Task::Server, Box::new(job)));
    }
}

impl State {
    /// Shows the link's episode if its results are at hand, and otherwise the address with a Connect button.
    pub(in crate::ui::state) fn open_server_link(&mut self, out: &mut Outbox) -> Result<(), Error> {
        let mut link = outside::read_link(&self.hash, self.fresh.seed())?;
        if link.view == View::Compare {
            let followed = self.full.compare.follow(&link.clone(), &mut link.record.seed, out);
            followed.unwrap_or_else(|error| out.report("Part of this link was left out", error));
        }
        let is_linked = |known: &&Record| {
            link.view == View::Play
                && link.record.is_beginning_of(known)
                && link.record.actions.len() == known.actions.len()
        };
        self.full.server.trouble = None;
        self.full.server.waiting.take_if(|waiting| *waiting == Waiting::LinkedEpisode);
        self.play.iter_mut().for_each(Play::halt);
        if let Some(play) = self.play.as_mut().filter(|play| self.setup.is_some() && is_linked(&play.timeline.record()))
        {
            play.timeline.seek(link.at.unwrap_or(usize::MAX));
            self.setup = None;
        } else if let Some(known) = self.full.server.episodes.iter().rfind(is_linked) {
            let timeline = Timeline::open_at(known, link.at).map_err(|broken| broken.error)?;
            (self.play, self.setup) = (Some(Play::of_link(timeline, link, self.play.as_ref(), &mut self.fresh)), None);
        } else {
            self.setup = Some(link);
        }
        Ok(())
    }

    pub(super) fn update_server(&mut self, message: ServerMessage, out: &mut Outbox) {
        if matches!(message, ServerMessage::Check(CheckMessage::Run)) && self.must_run_first(message.clone(), out) {
            return;
        }
        let server = &mut self.full.server;
        match message {
            ServerMessage::Connect => self.wants_server = true,
            ServerMessage::Disconnect => server.disconnect(None, out),
            ServerMessage::Connected(Ok((connection, has_one_session)))
                if server.waiting == Some(Waiting::Connection) =>
            {
                (server.connection, server.has_one_session, server.waiting) = (Some(connection), has_one_session, None);
                self.wants_server = true;
            }
            ServerMessage::Opened(Ok((record, error))) if server.waiting == Some(Waiting::LinkedEpisode) => {
                server.waiting = None;
                let (at, is_lost) = (self.link().and_then(|link| link.at), error.as_ref().is_some_and(is_loss));
                let (at, server) = (at.filter(|at| *at <= record.actions.len()), &mut self.full.server);
                if let Ok(timeline) = Timeline::open_at(&record, at) {
                    (self.play, self.setup) = (Some(Play::new(timeline, self.play.as_ref(), &mut self.fresh)), None);
                }
                if is_lost {
                    server.disconnect(None, out);
                }
                if record.env.has_code() {
                    self.full.build.note_replay(&record);
                }
                let is_shown = record.env.has_code() && self.full.build.output.fault.is_some();
                error
                    .filter(|_| !is_shown)
                    .into_iter()
                    .for_each(|error| out.report("Only part of this link could be played", error));
            }
            ServerMessage::Connected(Err(error)) | ServerMessage::Opened(Err(error)) => {
                server.disconnect(Some(error), out)
            }
            ServerMessage::Connected(Ok(_)) | ServerMessage::Opened(Ok(_)) => {}
            ServerMessage::Moved(outcome) => self.hear_move(outcome, out),
            ServerMessage::Show(record) => {
                Timeline::open(&record).into_iter().for_each(|timeline| self.open_as_new_entry(timeline, out))
            }
            ServerMessage::TypeOptions(text) => server.options_text = Some(text),
            ServerMessage::ApplyOptions => {
                self.apply_server_options(out).unwrap_or_else(|error| out.report("The options were refused", error))
            }
            ServerMessage::Type(name, text) => server.form.enter(name, text),
            ServerMessage::PickTool(tool) => server.form.tool = tool,
            ServerMessage::SubmitAction => match self.play.as_ref().map(|play| server.form.action(play.timeline.env()))
            {
                Some(Ok(action)) => out.send(PlayMessage::Act(action.to_string())),
                Some(Err(error)) => out.report("The action was not sent", error),
                None => {}
            },

            ServerMessage::Check(message) => self.update_check(message, out),
            ServerMessage::Watch(message) => server.watch.update(message, &self.host, out),
        }
    }

    pub(super) fn apply_server_options(&mut self, out: &mut Outbox) -> Result<(), Error> {
        let Some(Link { record, .. }) = self.link() else { return Ok(()) };
        let options = self.full.server.typed_options(&record.options)?;
        match (&mut self.setup, &mut self.play) {
            (Some(link), _) => {
                (link.record.options, self.full.server.options_text) = (options, None);
                let hash = link.write();
                self.replace_address(hash, out);
            }
            (None, Some(play)) => play.ask_for_reset(record.seed, options),
            (None, None) => {}
        }
        Ok(())
    }

    pub(super) fn settle_server(&mut self, out: &mut Outbox) {
        let is_home = self.place().is_none() && !self.is_fetching_data;
        self.full.server.watch.follow(is_home, &self.host, out);
        let (env, view) = self.place().filter(|(env, _)| !env.has_rules()).unzip();
        let server = &mut self.full.server;
        if server.env.is_some() && server.env != env {
            server.disconnect(None, out);
        }
        if env.is_some() && server.last_env != env {
            (server.form, server.check, server.options_text) = Default::default();
            server.last_env = env.clone();
        }
        server.env = env.clone();
        if server.check.progress.is_some() && view != Some(View::Check) {
            server.stop_check(out);
        }
        if let Some(described) = server.connection.as_ref().map(|connection| &connection.server.env) {
            self.setup.iter_mut().for_each(|link| link.record.env = described.clone());
            let is_stale =
                |play: &&mut Play| play.timeline.env() == described && !play.timeline.env().is_same_as(described);
            self.play.iter_mut().filter(is_stale).for_each(|play| play.adopt(described));
        }
        if std::mem::take(&mut self.wants_server) && env.is_some() {
            self.reach_server(out).unwrap_or_else(|error| self.full.server.trouble = Some(error));
        }
        self.send_next_request(out);
    }

    /// Connects, or if that is done, plays the link that waits.
    fn reach_server(&mut self, out: &mut Outbox) -> Result<(), Error> {
        if self.setup.is_some() {
            self.apply_server_options(out)?;
        }
        let (Some(Link { record, .. }), server) = (self.link(), &mut self.full.server) else { return Ok(()) };
        match server.connection.clone() {
            Some(connection) if self.setup.as_ref().is_some_and(|link| link.view == View::Play) => {
                self.full.build.replay = Some(record.clone()).filter(|record| record.env.has_code());
                server.ask(Waiting::LinkedEpisode, ServerJob::Open(connection, record), out);
            }
            Some(connection) if std::mem::take(&mut self.full.build.is_replay_due) && self.setup.is_none() => {
                server.ask(
                    Waiting::LinkedEpisode,
                    ServerJob::Open(connection, self.full.build.replay.clone().unwrap_or(record)),
                    out,
                );
            }
            Some(_) => {}
            None if record.env.has_code() => {
                let project = self.full.build.running.insert(self.full.build.project.clone()).clone();
                server.ask(Waiting::Connection, ServerJob::Run { setup: record, project }, out);
            }
            None => {
                let relay = self
                    .host
                    .relayed()
                    .position(|address| address == record.env.id())
                    .zip(self.host.server_url.as_ref());
                let route = Address::read(
                    &relay.map_or(record.env.id().into(), |(position, own)| format!("{own}remote/{position}")),
                )?;
                if self.host.page_url.starts_with("https:") && !route.is_secure() && !route.is_loopback() {
                    return Err(Error::new(
                        "a page served over HTTPS may not open a plain ws:// or http:// address (mixed content). Use an https \
                         address or localhost, or run the playground yourself with serve --remote",
                    ));
                }
                server.ask(Waiting::Connection, ServerJob::Connect { setup: record, route }, out);
            }
        }
        Ok(())
    }
}

fn is_loss(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::Malformed)
}
