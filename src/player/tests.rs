//! The loop, on a backend that is not a registered game: it speaks only JSON, answers late, and can fail.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};

use super::{Move, Player, Rollout, rollouts};
use crate::backend::briefing::Mistake;
use crate::backend::{Backend, LocalBackend, Pending, Session, Start};
use crate::engine::{Ending, Error, ErrorKind, Score};
use crate::envs::built_in;
use crate::json::{Description, Progress, Schemas};
use crate::llm::{Client, Endpoint, Failure, ModelPlayer, Patience, Request, Response, Settings, Transport};

/// Each episode counts down from its seed. The backend loses its connection when the count reaches 13.
#[derive(Default)]
struct Countdown {
    open_sessions: Rc<()>,
    most_open: Cell<usize>,
}

struct Counting {
    description: Description,
    left: u64,
    progress: Progress,
    _open: Rc<()>,
}

impl Backend for Countdown {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>> {
        let action = json!({"properties": {"by": {"type": "integer"}}, "required": ["by"]});
        let schemas = Schemas { options: json!({}), action, observation: json!({}), state: json!({}) };
        let description = Description::new("countdown".into(), Box::new(|| schemas));
        let _open = Rc::clone(&self.open_sessions);
        self.most_open.set(self.most_open.get().max(Rc::strong_count(&_open) - 1));
        Box::pin(async {
            Ok(Box::new(Counting { description, left: start.seed, progress: Progress::default(), _open }) as _)
        })
    }

    fn most_sessions(&self) -> usize {
        2
    }
}

impl Session for Counting {
    fn description(&self) -> &Description {
        &self.description
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        Box::pin(async move {
            let mut has_waited = false;
            poll_fn(|context| {
                context.waker().wake_by_ref();
                if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            let left = action["by"].as_u64().and_then(|by| self.left.checked_sub(by));
            self.left = match left.ok_or_else(|| Error::of(ErrorKind::InvalidAction, "that is more than is left"))? {
                13 => return Err(Error::new("the connection was lost")),
                left => left,
            };
            let ending = (self.left == 0).then_some(Ending::Solved);
            self.progress = Progress { step_count: self.progress.step_count + 1, ending, ..self.progress };
            Ok(action.clone())
        })
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn score(&self) -> Score {
        Score { is_solved: self.left == 0, steps: self.progress.step_count, ..Score::default() }
    }

    fn observation(&self) -> Value {
        json!({"left": self.left})
    }
}

struct OneAtATime;

impl Player for OneAtATime {
    type Failure = Error;

    async fn choose(&mut self, _session: &dyn Session) -> Result<Move, Error> {
        Ok(Move::Act(json!({"by": 1})))
    }
}

/// A model that takes 2 while it has not been refused, and 1 from then on.
struct Greedy;

impl Transport for Greedy {
    async fn send(&self, request: Request<'_>) -> Result<Response, Failure> {
        let by = if request.body.unwrap().contains("more than is left") { 1 } else { 2 };
        let body = json!({"choices": [{"message": {"content": json!({"by": by}).to_string()}}]}).to_string();
        Ok(Response { status: 200, body, ..Response::default() })
    }

    async fn wait(&self, _seconds: f64, _after: &Failure) {}

    fn now(&self) -> f64 {
        0.0
    }

    fn jitter(&self) -> f64 {
        0.0
    }
}

/// Rollouts are numbered by their seeds.
fn played<P: Player>(backend: &dyn Backend, seeds: &[u64], new_player: impl Fn(&dyn Session) -> P) -> Vec<Rollout<P>> {
    let starts = seeds.iter().map(|&seed| (seed, Start { seed, ..Start::default() }));
    let mut all = rollouts(backend, starts, 8, &new_player).map(Result::unwrap).collect::<Vec<_>>();
    loop {
        if let Poll::Ready(all) = all.poll_unpin(&mut Context::from_waker(Waker::noop())) {
            return all;
        }
    }
}

#[test]
fn rollouts_come_as_they_finish_and_keep_within_the_backend_s_sessions() {
    let backend = Countdown::default();
    let numbers: Vec<u64> =
        played(&backend, &[9, 1, 2, 3], |_| OneAtATime).iter().map(|rollout| rollout.number).collect();
    assert_eq!((numbers, backend.most_open.get()), (vec![1, 2, 3, 9], 2));
}

#[test]
fn a_backend_that_fails_spoils_one_rollout_which_keeps_its_actions_and_has_no_score() {
    let [lost, whole] = &played(&Countdown::default(), &[16, 12], |_| OneAtATime)[..] else { panic!("there are two") };
    assert_eq!((lost.actions.len(), lost.outcome.as_ref().err()), (2, Some(&Error::new("the connection was lost"))));
    assert_eq!(whole.outcome.as_ref().map(|score| (score.is_solved, score.steps)), Ok((true, 12)));
}

#[test]
fn a_model_plays_any_backend_and_pays_for_a_refusal_but_not_for_a_lost_connection() {
    let client = Client::new(Endpoint::new("http://localhost/v1").unwrap(), Settings::default(), Patience::USUAL);
    let new_player = |session: &dyn Session| ModelPlayer::new(session, &client, &Greedy);
    let [lost, whole] = &played(&Countdown::default(), &[15, 3], new_player)[..] else { panic!("there are two") };
    assert!(lost.outcome.is_err() && lost.player.dialogue.conversation.turns.is_empty());
    let conversation = &whole.player.dialogue.conversation;
    let mistakes: Vec<_> = conversation.turns.iter().map(|turn| turn.mistake).collect();
    assert_eq!(
        (conversation.messages[1].content.as_str(), mistakes),
        ("left: 3", vec![None, Some(Mistake::Illegal), None])
    );
    assert_eq!(whole.outcome.as_ref().map(|score| (score.is_solved, score.steps)), Ok((true, 3)));
}

#[test]
fn every_policy_scores_the_same_in_the_loop_as_on_its_fast_path() {
    for env in built_in().iter() {
        let backend = LocalBackend::new(env, crate::json::Options::of_json(env.card_options)).unwrap();
        for rollout in env.policies.iter().flat_map(|policy| played(&backend, &[5], move |_| policy)) {
            let mut fast = crate::engine::Score::default();
            rollout.player.play_out(&mut backend.episode(&rollout.start).unwrap(), None, &mut fast).unwrap();
            let slow = rollout.outcome.unwrap();
            assert_eq!((slow.total_reward, slow.steps, slow.metrics), (fast.total_reward, fast.steps, fast.metrics));
        }
    }
}
