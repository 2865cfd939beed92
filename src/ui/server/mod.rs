//! Someone's own OpenEnv server in the page: the connection to it, and the links that lead there. Nothing is sent to a
//! server until the visitor asks.

mod form;
mod jobs;
mod moves;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use std::rc::Rc;

use form::ActionForm;

use crate::backend::Session;
use crate::backend::remote::{Connection, Continued};
use crate::engine::json::{Options, hash_of};
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::{Address, Handle};
use crate::files::python::Project;
use crate::record::{Link, Record, Timeline, View, outside};
use crate::ui::build::BuildMessage;
use crate::ui::play::{Play, PlayMessage, Position, ServerNews};
use crate::ui::saved::latest_episode;
use crate::ui::shell::{Command, Event, Feature, Features, Host, Outbox, State, Task};
use crate::ui::work::Outside;

const ASKING: Task = Task("asking the server");
pub const CONFIRMING: Task = Task("confirming the server");
const SECONDS_BETWEEN_LOOKS: f64 = 0.3;

#[derive(Default)]
pub struct Server {
    /// The server in view, which all of this is about.
    env: Option<Handle>,
    /// The server that was last in view, whose form and options are still here.
    last_env: Option<Handle>,
    pub connection: Option<Rc<Connection>>,
    pub has_one_session: bool,
    /// A hash of the schemas of the server that is connected.
    pub source: Option<u64>,
    /// Whether the page is looking out for the server to go away.
    is_confirming: bool,
    /// What the server is being asked, if anything.
    pub waiting: Option<Waiting>,
    /// Why the page is not connected, if it tried.
    pub trouble: Option<Error>,
    /// Reset options that have been typed and not yet applied.
    pub options_text: Option<String>,
    pub form: ActionForm,

    /// Whether the visitor has just asked for the server in view. A link alone never sets this.
    is_wanted: bool,
    /// The Python environment that is to be loaded.
    project: Option<Project>,
    /// The episode that it is to play again. It is kept whole while the code fails halfway through it.
    replay: Option<Record>,
    is_replay_due: bool,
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
    /// Load this Python environment, and play the episode in view on it.
    Run(Project),
    Disconnect,
    Lost(Error),
    /// The connection, and whether the server allows only one session.
    Connected(Result<(Rc<Connection>, bool), Error>),
    /// As much of a link's episode as could be played, and why not more.
    Opened(Result<(Record, Option<Error>), Error>),
    Moved(Result<Record, Error>),

    TypeOptions(String),
    ApplyOptions,
    /// A field's name in the action form, and its text.
    Type(String, String),
    PickTool(usize),
    SubmitAction,
}

impl Feature for Server {
    type Message = ServerMessage;

    fn update(&mut self, message: ServerMessage, state: &State, out: &mut Outbox) {
        match message {
            ServerMessage::Connect => self.is_wanted = true,
            ServerMessage::Run(project) => self.run(project, state, out),
            ServerMessage::Disconnect => self.disconnect(None, out),
            ServerMessage::Lost(error) => {
                self.disconnect(Some(error), out);
                out.send(Command::FromServer(ServerNews::CalledOff));
            }
            ServerMessage::Connected(Ok((connection, has_one_session)))
                if self.waiting == Some(Waiting::Connection) =>
            {
                self.source = Some(hash_of(connection.server.env.schemas()));
                (self.connection, self.has_one_session, self.waiting) = (Some(connection), has_one_session, None);
                self.is_wanted = true;
            }
            ServerMessage::Opened(Ok((record, error))) if self.waiting == Some(Waiting::LinkedEpisode) => {
                self.show_linked(record, error, state, out)
            }
            ServerMessage::Connected(Err(error)) | ServerMessage::Opened(Err(error)) => {
                self.disconnect(Some(error), out)
            }
            ServerMessage::Connected(Ok(_)) | ServerMessage::Opened(Ok(_)) => {}
            ServerMessage::Moved(outcome) => self.receive_move(outcome, state, out),
            ServerMessage::TypeOptions(text) => self.options_text = Some(text),
            ServerMessage::ApplyOptions => {
                if let Err(error) = self.apply_options(state, out) {
                    out.report("The options were refused", error);
                }
            }
            ServerMessage::Type(name, text) => self.form.enter(name, text),
            ServerMessage::PickTool(tool) => self.form.tool = tool,
            ServerMessage::SubmitAction => {
                match state.play.as_ref().map(|play| self.form.action(play.timeline.env())) {
                    Some(Ok(action)) => out.send(PlayMessage::Act(action.to_string())),
                    Some(Err(error)) => out.report("The action was not sent", error),
                    None => {}
                }
            }
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::LinkWaiting(seed) if outside::is_link(&state.hash) => {
                self.trouble = None;
                self.waiting.take_if(|waiting| *waiting == Waiting::LinkedEpisode);
                let link =
                    outside::read_link(&state.hash, *seed).map(|link| self.with_known_results(link, state).into());
                out.send(PlayMessage::Halt);
                out.send(Command::Arrive(link));
            }
            Event::ServerNamed => self.is_wanted = true,
            Event::Switched => self.is_wanted |= self.connection.is_some(),
            Event::Started => {
                self.episodes.extend(latest_episode(&state.features.saved).filter(|record| !record.env.has_rules()))
            }
            Event::CodeReplaced => self.forget_environment(out),
            Event::Afresh(env) if !env.has_rules() => self.forget_environment(out),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let env = state.place().map(|(env, _)| env).filter(|env| !env.has_rules());
        if self.env.is_some() && self.env != env {
            self.disconnect(None, out);
        }
        if env.is_some() && self.last_env != env {
            (self.form, self.options_text) = Default::default();
            self.last_env = env.clone();
        }
        self.env = env;
        if let Some(news) = self.description_due(state) {
            return out.send(news);
        }
        if std::mem::take(&mut self.is_wanted)
            && self.env.is_some()
            && let Err(error) = self.reach(state, out)
        {
            self.trouble = Some(error);
        }
        self.send_next_request(state, out);
        self.look_out(state, out);
    }
}

impl Server {
    /// Whether `env` can be played now, or as soon as its code has been run.
    pub fn is_at_hand(&self, env: &Handle) -> bool {
        self.connection.is_some() || env.has_code()
    }

    /// The episode at the step in view, for a player to go on from.
    pub fn session_of(&self, play: &Play) -> Box<dyn Session> {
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

    pub fn typed_options(&self, applied: &Options) -> Result<Options, Error> {
        match self.options_text.as_deref().map(str::trim) {
            None => Ok(applied.clone()),
            Some("") => Ok(Options::default()),
            Some(text) => outside::read_options(text),
        }
    }

    /// Dropping the connection closes its socket, which frees the server's session.
    fn disconnect(&mut self, trouble: Option<Error>, out: &mut Outbox) {
        (self.connection, self.source, self.waiting, self.trouble) = (None, None, None, trouble);
        out.cancel(ASKING);
    }

    /// The id stays, but what it stands for is another environment now.
    fn forget_environment(&mut self, out: &mut Outbox) {
        self.disconnect(None, out);
        (self.form, self.options_text, self.replay) = Default::default();
        self.episodes.retain(|known| !known.env.has_code());
    }

    /// Notices a server that dies or changes while nothing is asked of it. A run has the sessions to itself.
    fn look_out(&mut self, state: &State, out: &mut Outbox) {
        let Features { compare, check, class, .. } = &state.features;
        let is_busy = self.waiting.is_some()
            || compare.is_running()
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

    fn ask(
        &mut self,
        waiting: Waiting,
        out: &mut Outbox,
        work: impl AsyncFnOnce(&dyn Outside) -> ServerMessage + 'static,
    ) {
        (self.waiting, self.trouble) = (Some(waiting), None);
        out.spawn(ASKING, work);
    }

    /// A link's episode can be shown without a word to the server if its results are at hand.
    fn with_known_results(&self, link: Link, state: &State) -> Link {
        let is_linked = |known: &&Record| {
            link.view == View::Play
                && link.record.is_beginning_of(known)
                && link.record.actions.len() == known.actions.len()
        };
        let Some(known) = self.episodes.iter().rfind(is_linked) else { return link };
        let waiting = state.play.as_ref().filter(|play| state.setup.is_some() && play.timeline.record() == known);
        waiting.map(Play::link).filter(|left| left.at == link.at).unwrap_or(Link { record: known.clone(), ..link })
    }

    /// A link knows its server only by the address. This is what gives it, or Play, the server's own description.
    fn description_due(&self, state: &State) -> Option<Command> {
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
    fn apply_options(&mut self, state: &State, out: &mut Outbox) -> Result<Option<Record>, Error> {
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

    fn run(&mut self, project: Project, state: &State, out: &mut Outbox) {
        let Some(Link { record, .. }) = state.link() else { return };
        let is_part_of = |whole: &Record| {
            record.has_same_start(whole)
                && whole.actions.len() > record.actions.len()
                && whole.actions.starts_with(&record.actions)
        };
        self.replay = self.replay.take().filter(is_part_of).or(Some(record));
        (self.project, self.is_replay_due, self.is_wanted) = (Some(project), state.setup.is_none(), true);
        self.disconnect(None, out);
        out.send(Command::FromServer(ServerNews::CalledOff));
    }

    /// Connects, or if that is done, plays the link that waits.
    fn reach(&mut self, state: &State, out: &mut Outbox) -> Result<(), Error> {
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
                self.ask(Waiting::Connection, out, async move |outside| {
                    ServerMessage::Connected(jobs::connect(&record, outside.network(route)).await)
                });
            }
            return Ok(());
        };
        let linked = if state.setup_of(View::Play).is_some() {
            self.replay = Some(record.clone()).filter(|record| record.env.has_code());
            record
        } else if std::mem::take(&mut self.is_replay_due) && state.setup.is_none() {
            self.replay.clone().unwrap_or(record)
        } else {
            return Ok(());
        };
        self.ask(Waiting::LinkedEpisode, out, async move |outside| {
            ServerMessage::Opened(jobs::with_output(&connection, jobs::open(&connection, &linked), outside).await)
        });
        Ok(())
    }

    /// `error` says why no more of the link could be played than `record`.
    fn show_linked(&mut self, record: Record, error: Option<Error>, state: &State, out: &mut Outbox) {
        self.waiting = None;
        let at = state.link().and_then(|link| link.at).filter(|at| *at <= record.actions.len());
        if let Ok(timeline) = Timeline::open_at(&record, at) {
            out.send(Command::Show { timeline: timeline.into(), is_new_entry: false });
        }
        if error.as_ref().is_some_and(is_loss) {
            self.disconnect(None, out);
        }
        // The editor shows the code's error already, with its line.
        let is_shown = record.env.has_code() && state.features.build.output.fault.is_some();
        if let Some(error) = error.filter(|_| !is_shown) {
            out.report("Only part of this link could be played", error);
        }
        if let Some(before) = self.replay.clone().filter(|_| record.env.has_code()) {
            out.send(BuildMessage::Replayed([before, record].into()));
        }
    }
}

/// The server's own address, or that of a relay for it.
fn route_to(env: &Handle, host: &Host) -> Result<Address, Error> {
    let relay = host.relayed().position(|address| address == env.id()).zip(host.server_url.as_ref());
    let route = Address::read(&relay.map_or(env.id().into(), |(position, own)| format!("{own}remote/{position}")))?;
    if host.page_url.starts_with("https:") && !route.is_secure() && !route.is_loopback() {
        return Err(Error::new(
            "a page served over HTTPS may not open a plain ws:// or http:// address (mixed content). Use an https \
             address or localhost, or run the playground yourself with serve --remote",
        ));
    }
    Ok(route)
}

fn is_loss(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::Malformed)
}
