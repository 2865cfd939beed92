//! A session for each lane. A server gets all their messages at once.

use futures_util::future::join_all;
use serde_json::Value;

use super::{Lanes, Order};
use crate::backend::{Backend, Pending, Session};
use crate::engine::Error;
use crate::engine::json::AnyEpisode;
use crate::lab::player::{Scoring, play_action};

pub struct SessionLanes {
    backend: Box<dyn Backend>,
    sessions: Vec<Option<Box<dyn Session>>>,
    scoring: Scoring,
}

impl SessionLanes {
    pub fn new(backend: Box<dyn Backend>, most: usize, scoring: &Scoring) -> Self {
        let sessions = (0..most.min(backend.most_sessions())).map(|_| None).collect();
        Self { backend, sessions, scoring: scoring.clone() }
    }
}

impl Lanes for SessionLanes {
    fn count(&self) -> usize {
        self.sessions.len()
    }

    fn obey<'a>(&'a mut self, orders: &'a [(usize, Order)], actions: &'a [Value]) -> Pending<'a, Vec<(usize, Error)>> {
        let (backend, scoring) = (&*self.backend, &self.scoring);
        let obey = move |(lane, session): (usize, &'a mut Option<Box<dyn Session>>)| async move {
            match (orders.iter().find(|(own, _)| *own == lane), session) {
                (Some((_, Order::Reset(start))), session) => {
                    // The earlier session must make room first.
                    *session = None;
                    *session = Some(backend.reset(start).await?);
                    Ok(None)
                }
                (Some((_, Order::Act(id))), Some(session)) => {
                    let turn = play_action(&mut **session, &actions[usize::from(*id)], scoring).await;
                    Ok(turn.map_err(|failure| Error::new(failure.message))?.err().map(|refusal| (lane, refusal)))
                }
                _ => Ok(None),
            }
        };
        let all = join_all(self.sessions.iter_mut().enumerate().map(obey));
        Box::pin(async { all.await.into_iter().filter_map(Result::transpose).collect() })
    }

    fn episode(&self, lane: usize) -> &AnyEpisode {
        self.sessions[lane].as_ref().expect("the lane has been reset").episode()
    }

    fn close(mut self: Box<Self>) -> Pending<'static, ()> {
        self.sessions.clear();
        Box::pin(async move {
            self.backend.close().await;
            Ok(())
        })
    }
}
