//! A built-in game that stands in for someone's server, with the habits that such servers have.

use std::cell::{Cell, RefCell};
use std::future::ready;
use std::pin::pin;
use std::rc::Rc;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::{Connection, HttpReply, HttpRequest, Network, Socket, closed};
use crate::backend::Pending;
use crate::backend::openenv::InProcess;
use crate::engine::json::Options;
use crate::engine::{Error, Stream};
use crate::envs::registry::{Address, Handle};
use crate::testing::find;

pub const ADDRESS: &str = "http://localhost:8000";

#[derive(Clone)]
pub struct StandIn {
    game: Rc<InProcess>,
    pub habits: Rc<Habits>,
}

type Tampering = dyn Fn(&Value, &mut Value);

#[derive(Default)]
pub struct Habits {
    pub hides_schema: Cell<bool>,
    pub ignores_seed: Cell<bool>,
    /// With this, it takes the seed 0 for none, and tosses a coin between two other seeds.
    pub coin_for_seed_zero: RefCell<Option<Stream>>,
    pub has_one_session: Cell<bool>,
    /// The number of requests after which it is gone.
    pub lost_after: Cell<Option<u64>>,
    /// Changes a reply, given its request. The game has already acted on the request.
    pub tampers: RefCell<Option<Box<Tampering>>>,
    /// The game that it has restarted as.
    pub successor: Cell<Option<&'static str>>,
    pub requests: Cell<u64>,
    pub open_sockets: Cell<usize>,
}

struct StandInSocket {
    /// It is `None` if the server was full.
    session: Option<Box<dyn Socket>>,
    habits: Rc<Habits>,
}

pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    // Some work makes way now and then, without waiting for anything.
    (0..1_000_000).find_map(|_| work.as_mut().now_or_never()).expect("nothing waits here")
}

impl StandIn {
    pub fn new(id: &str) -> Self {
        Self { game: Rc::new(InProcess::new(find(id), Options::default(), Box::new(|| 0.0))), habits: Rc::default() }
    }

    pub fn tampering(self, tamper: impl Fn(&Value, &mut Value) + 'static) -> Self {
        self.habits.tampers.replace(Some(Box::new(tamper)));
        self
    }

    pub fn connection(&self) -> Connection {
        at_once(Connection::open(
            &Handle::of_server(Address::read(ADDRESS).unwrap()),
            Rc::new(self.clone()),
            &Options::default(),
        ))
        .unwrap()
    }
}

impl Network for StandIn {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        let habits = self.habits.clone();
        let is_full = habits.has_one_session.get() && habits.open_sockets.get() > 0;
        habits.open_sockets.update(|count| count + 1);
        let session = (!is_full).then(|| at_once(self.game.connect()).unwrap());
        Box::pin(ready(Ok(Box::new(StandInSocket { session, habits }) as _)))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        if self.habits.hides_schema.get() {
            Box::pin(ready(Err(Error::new("/schema is closed"))))
        } else if let Some(id) = self.habits.successor.get() {
            Box::pin(ready(at_once(Self::new(id).send(request))))
        } else {
            self.game.send(request)
        }
    }

    fn wait(&self, seconds: f64) -> Pending<'_, ()> {
        self.game.wait(seconds)
    }

    fn now(&self) -> f64 {
        0.0
    }
}

impl Socket for StandInSocket {
    fn is_open(&self) -> bool {
        self.habits.successor.get().is_none()
    }

    fn ask(&mut self, text: String) -> Pending<'_, String> {
        let (habits, mut request) = (&self.habits, serde_json::from_str::<Value>(&text).unwrap());
        habits.requests.update(|count| count + 1);
        if request["type"] == "reset" && habits.ignores_seed.get() {
            request["data"]["seed"] = habits.requests.get().into();
        }
        if request["type"] == "reset"
            && request["data"]["seed"] == 0
            && let Some(coin) = &mut *habits.coin_for_seed_zero.borrow_mut()
        {
            request["data"]["seed"] = coin.choose(&[1, 2]).into();
        }
        let full = json!({"type": "error", "data": {"code": "CAPACITY_REACHED", "message": "1 of 1"}});
        match &mut self.session {
            _ if habits.lost_after.get().is_some_and(|last| habits.requests.get() > last) => {
                Box::pin(ready(Err(closed())))
            }
            Some(session) => Box::pin(async move {
                let mut reply: Value = serde_json::from_str(&session.ask(request.to_string()).await?).unwrap();
                for tamper in habits.tampers.borrow().iter() {
                    tamper(&request, &mut reply);
                }
                Ok(reply.to_string())
            }),
            None => Box::pin(ready(Ok(full.to_string()))),
        }
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}

impl Drop for StandInSocket {
    fn drop(&mut self) {
        self.habits.open_sockets.update(|count| count - 1);
    }
}
