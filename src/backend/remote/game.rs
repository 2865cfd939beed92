//! A registered game behind OpenEnv's messages, so that Check plays it as it plays any server.

use std::any::Any;
use std::future::ready;
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use serde_json::{Value, json};

use super::{Connection, HttpReply, HttpRequest, Network, Socket};
use crate::backend::{LocalBackend, Pending, Start};
use crate::engine::json::{AnyEpisode, Options, members};
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::Handle;

/// The time in seconds, and a wait that lets a page draw. It is awaited before each reset.
pub struct Pacing {
    pub now: Box<dyn Fn() -> f64>,
    pub pause: Box<dyn Fn() -> LocalBoxFuture<'static, ()>>,
}

#[derive(Clone)]
pub struct GameServer(Rc<Hosted>);

struct Hosted {
    game: Handle,
    options: Options,
    backend: LocalBackend,
    pacing: Pacing,
}

struct GameSocket(Rc<Hosted>, Option<AnyEpisode>);

impl GameServer {
    pub async fn connect(game: &Handle, options: &Options, pacing: Pacing) -> Result<Connection, Error> {
        let hosted = Hosted {
            game: game.clone(),
            options: options.clone(),
            backend: LocalBackend::new(game, options.clone())?,
            pacing,
        };
        Ok(Connection::open(game, Rc::new(Self(hosted.into())), options).await?)
    }

    pub fn behind(connection: &Connection) -> Option<&Handle> {
        (&*connection.server.network as &dyn Any).downcast_ref().map(|Self(hosted)| &hosted.game)
    }
}

impl Network for GameServer {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(ready(Ok(Box::new(GameSocket(self.0.clone(), None)) as _)))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        let own = self.0.game.schemas();
        let schemas = || json!({"action": own.action, "observation": own.observation, "state": own.state, "options": own.options});
        Box::pin(ready(Ok(HttpReply::of((request.route == "schema").then(schemas)))))
    }

    fn wait(&self, _seconds: f64) -> Pending<'_, ()> {
        Box::pin(ready(Ok(())))
    }

    fn now(&self) -> f64 {
        (self.0.pacing.now)()
    }
}

impl GameSocket {
    async fn answer(&mut self, mut request: Value) -> Result<Value, Error> {
        let Self(hosted, episode) = self;
        if request["type"] == "reset" {
            (hosted.pacing.pause)().await;
            let mut given = members(request["data"].take());
            let seed = given.remove("seed").and_then(|seed| seed.as_u64()).unwrap_or(0);
            // Options that it has prepared already are not prepared again.
            given.retain(|name, value| hosted.options.get(name).is_none_or(|own| **own != *value));
            *episode = Some(hosted.backend.episode(&Start { seed, options: given.into() })?);
        }
        let episode = episode.as_mut().ok_or_else(|| Error::of(ErrorKind::EpisodeOver, "there is no episode yet"))?;
        if request["type"] == "state" {
            return Ok(json!({"type": "state", "data": episode.state()}));
        }
        if request["type"] == "step" {
            hosted.game.step(episode, &request["data"]).map_err(|error| episode.blame(&request["data"], error))?;
        }
        Ok(json!({"type": "observation", "data": episode.result()}))
    }
}

impl Socket for GameSocket {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        let refusal = |error: Error| json!({"type": "error", "data": {"message": error.to_string(), "is_refusal": error.kind() != ErrorKind::EnvironmentFailed}});
        Box::pin(async move {
            Ok(self.answer(serde_json::from_str(&text).unwrap_or_default()).await.unwrap_or_else(refusal).to_string())
        })
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}
