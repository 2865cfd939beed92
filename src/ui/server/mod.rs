//! Someone's own OpenEnv server in the page: the connection to it, and the links that lead there. Nothing is sent to a
//! server until the visitor asks.

mod form;
mod jobs;
mod moves;
mod reaching;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use std::rc::Rc;

use serde_json::Value;

use form::ActionForm;

use crate::backend::Session;
use crate::backend::remote::{Connection, Continued};
use crate::engine::json::{Options, hash_of};
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::{Address, Handle};
use crate::files::python::Project;
use crate::record::{Link, Record, outside};
use crate::ui::compare::has_changed;
use crate::ui::play::{Play, PlayMessage, Position, ServerNews};
use crate::ui::saved::latest_episode;
use crate::ui::shell::{Command, Event, Feature, Outbox, State, Task};

const ASKING: Task = Task("asking the server");
pub const WATCHING: Task = Task("watching the files");
pub const CONFIRMING: Task = Task("confirming the server");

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
    /// That hash as it was when the server last answered for an episode of Play, with that episode's number.
    played_on: Option<(u32, u64)>,
    /// Whether the page is looking out for the server to go away.
    is_confirming: bool,
    /// The version of the files behind a path, and whether the page is waiting for another.
    version: Option<Value>,
    is_watching: bool,
    /// Whether the visitor has wanted the path in view, so that a save connects again.
    follows_files: bool,
    /// The games of a server that has several.
    pub games: Vec<String>,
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
    /// The number of Play's episode, while its results are those of the code before.
    outdated_episode: Option<u32>,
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
    /// The files behind a path have this version now.
    Saved(Value),
    /// The server has these games, and none at its root.
    Offered(Vec<String>),
    /// The connection, and whether the server allows only one session.
    Connected(Result<(Rc<Connection>, bool), Error>),
    /// As much of a link's episode as could be played, and why not more.
    Opened(Result<(Record, Option<Error>), Error>),
    Moved(Result<Record, Error>),

    TypeOptions(String),
    ApplyOptions,
    /// The position of a task among those that are listed, or `None` for no task in particular.
    PickTask(Option<usize>),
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
            ServerMessage::Run(project) => {
                self.project = Some(project);
                self.load_new_code(state, out);
            }
            ServerMessage::Disconnect => {
                self.follows_files = false;
                self.disconnect(None, out);
            }
            ServerMessage::Saved(version) => self.follow_files(version, state, out),
            ServerMessage::Offered(games) => {
                self.disconnect(None, out);
                self.games = games;
            }
            ServerMessage::Lost(error) => {
                self.disconnect(Some(error), out);
                out.send(Command::FromServer(ServerNews::CalledOff));
            }
            ServerMessage::Connected(Ok((connection, has_one_session)))
                if self.waiting == Some(Waiting::Connection) =>
            {
                self.source = Some(hash_of(&(connection.server.env.schemas(), &self.version)));
                (self.connection, self.has_one_session, self.waiting) = (Some(connection), has_one_session, None);
                self.is_wanted = true;
            }
            ServerMessage::Opened(Ok((record, error))) if self.waiting == Some(Waiting::LinkedEpisode) => {
                self.show_linked(record, error, state, out)
            }
            ServerMessage::Connected(Err(error)) => self.disconnect(Some(error), out),
            ServerMessage::Opened(Err(error)) => {
                self.outdated_episode = None;
                self.disconnect(Some(error), out);
            }
            ServerMessage::Connected(Ok(_)) | ServerMessage::Opened(Ok(_)) => {}
            ServerMessage::Moved(outcome) => self.receive_move(outcome, state, out),
            ServerMessage::TypeOptions(text) => self.options_text = Some(text),
            ServerMessage::ApplyOptions | ServerMessage::PickTask(_) => {
                if let ServerMessage::PickTask(position) = message {
                    self.pick_task(position, state);
                }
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
            (self.form, self.options_text, self.games, self.version, self.follows_files) = Default::default();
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
        self.replay_outdated_episode(state, out);
        self.send_next_request(state, out);
        self.look_out(state, out);
        self.watch_files(state, out);
    }
}

impl Server {
    /// Whether the server has changed since it gave the episode in `play`.
    pub fn has_changed_under(&self, play: &Play) -> bool {
        let then = self.played_on.filter(|(episode, _)| *episode == play.position().episode).map(|(_, source)| source);
        !play.timeline.env().has_code() && has_changed(then, self.source)
    }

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
            if applied.is_empty() { String::new() } else { Value::from(applied.to_object()).to_string() }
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

    /// Types the options that pick the task, in place of those that picked another.
    fn pick_task(&mut self, position: Option<usize>, state: &State) {
        let Some(Link { record, .. }) = state.link() else { return };
        let (tasks, Ok(mut options)) = (&record.env.tasks, self.typed_options(&record.options)) else { return };
        options.retain(&|name, _| tasks.iter().all(|task| task.options.get(name).is_none()));
        let picked = position.and_then(|position| tasks.get(position)).map(|task| task.options.clone());
        self.options_text = Some(Value::from(options.with(picked.unwrap_or_default()).to_object()).to_string());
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
}

fn is_path(env: &Handle) -> bool {
    env.address().is_some_and(Address::is_local)
}

fn is_loss(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::Malformed)
}
