//! A policy that a user wrote, as a [`Player`]. The other end is static/policy-worker.js for JavaScript, and
//! python/page/playground/policy.py for Python.

use std::cell::RefCell;
use std::rc::Rc;

use futures_channel::mpsc::{UnboundedSender, unbounded};
use futures_channel::oneshot;
use futures_util::future::{LocalBoxFuture, Shared};
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};

use super::frame::Language;
use super::sandbox::SandboxPort;
use super::task::Spawned;
use crate::backend::Session;
use crate::engine::json::{plain_text, shown};
use crate::engine::{Error, Stream};
use crate::files::python::has_ending;
use crate::lab::player::{Code, Contents, Failure, Fault, Move, Player};
use crate::ui::work::{PolicyFile, PrintingPlayer, Sandbox, prepare};

/// JavaScript plays this many episodes side by side, since a message to its worker costs far more than a step.
const JAVASCRIPT_LANES: usize = 50;

/// What one call returned, and what the calls of its batch printed.
type Answer = Result<(Value, Rc<[String]>), Fault>;
/// What the code holds, and what it printed while it loaded.
type Loaded = Result<(Contents, Vec<String>), Fault>;

/// Dropping it, and its players, ends a sandbox that nothing else holds.
#[derive(Clone)]
pub struct UsersCode(Rc<Running>);

struct Running {
    language: Language,
    loaded: Shared<LocalBoxFuture<'static, Loaded>>,
    calls: UnboundedSender<(Value, oneshot::Sender<Answer>)>,
    /// Episodes that are played side by side each have a lane, with its own copy of the code's variables.
    is_lane_taken: RefCell<Vec<bool>>,
    _serving: Spawned,
}

pub struct CodePlayer {
    running: Rc<Running>,
    lane: usize,
    /// What the latest call returned and printed. Before the first, the episode starts afresh.
    latest: Option<(Value, Rc<[String]>)>,
}

impl UsersCode {
    pub fn start(code: &str, sandbox: Rc<SandboxPort>) -> Self {
        Self::serve(json!({"do": "load_policy", "code": code}), Language::of(code), sandbox)
    }

    /// It gets a new sandbox, so it shares no object with an environment or with another hand-in.
    pub fn of_hand_in(file: PolicyFile) -> Self {
        let language = if has_ending(file.path, &["py"]) { Language::Python } else { Language::JavaScript };
        let request = json!({"do": "load_policy", "code": file.files[file.path], "hand_in": file});
        Self::serve(request, language, SandboxPort::open(language))
    }

    /// The calls that are waiting when the sandbox is free travel to it in one message.
    fn serve(load_request: Value, language: Language, sandbox: Rc<SandboxPort>) -> Self {
        let loaded = load(load_request, language, sandbox.clone()).boxed_local().shared();
        let (loading, (calls, waiting)) = (loaded.clone(), unbounded::<(Value, oneshot::Sender<Answer>)>());
        let serve = async move {
            let (mut batches, mut loaded) = (waiting.ready_chunks(JAVASCRIPT_LANES), loading.await);
            while let Some(batch) = batches.next().await {
                let (calls, askers): (Vec<Value>, Vec<_>) = batch.into_iter().unzip();
                let returned = match &mut loaded {
                    Ok((_, earlier)) => {
                        let mut answer = sandbox.ask(json!({"do": "choose", "calls": calls})).await;
                        answer.log.splice(..0, earlier.drain(..));
                        answer.into_result().map(|(values, log)| (values, Rc::from(log)))
                    }
                    Err(fault) => Err(fault.clone()),
                };
                for (position, asker) in askers.into_iter().enumerate() {
                    let answer = returned.as_ref().map(|(values, log)| (values[position].clone(), Rc::clone(log)));
                    let _ = asker.send(answer.map_err(Fault::clone));
                }
            }
        };
        let _serving = Spawned::start(serve);
        Self(Rc::new(Running { language, loaded, calls, is_lane_taken: RefCell::default(), _serving }))
    }

    pub fn new_player(&self) -> CodePlayer {
        let mut is_taken = self.0.is_lane_taken.borrow_mut();
        let lane = is_taken.iter().position(|is_taken| !is_taken).unwrap_or(is_taken.len());
        let lanes = is_taken.len().max(lane + 1);
        is_taken.resize(lanes, true);
        is_taken[lane] = true;
        CodePlayer { running: Rc::clone(&self.0), lane, latest: None }
    }
}

async fn load(request: Value, language: Language, sandbox: Rc<SandboxPort>) -> Loaded {
    if language == Language::Python {
        let files = request["hand_in"]["files"].as_object().into_iter().flat_map(|files| files.values());
        prepare(&*sandbox, Vec::new(), files.chain([&request["code"]]).filter_map(Value::as_str)).await?;
    }
    let (contents, log) = sandbox.ask(request).await.into_result()?;
    Ok((serde_json::from_value(contents).unwrap_or_default(), log))
}

impl Code for UsersCode {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Contents, Fault>> {
        self.0.loaded.clone().map(|loaded| loaded.map(|(contents, _)| contents)).boxed_local()
    }

    fn player(&self) -> Box<dyn Player> {
        Box::new(self.new_player())
    }

    /// One instance of a Python policy plays the whole run, as in the OpenEnv course.
    fn lanes(&self) -> usize {
        if self.0.language == Language::Python { 1 } else { JAVASCRIPT_LANES }
    }
}

impl PrintingPlayer for CodePlayer {
    fn log(&self) -> Vec<String> {
        self.latest.as_ref().map(|(_, log)| log.to_vec()).unwrap_or_default()
    }
}

impl CodePlayer {
    /// The code may return an action, its short name, or the word for its id.
    async fn call(&mut self, session: &dyn Session, refusals: u32) -> Result<Move, Fault> {
        let (progress, env, episode) = (session.progress(), session.env(), session.episode());
        let mut stream = Stream::for_policy(progress.seed, progress.step_count);
        // Code that draws at random gets other numbers after each refusal.
        let seed = (0..=refusals).fold(0, |_, _| stream.next_seed() as u32);
        let call = json!([
            self.lane,
            self.latest.is_none(),
            seed,
            episode.own_observation(),
            episode.legal_actions(),
            progress.reward
        ]);
        let (asker, answer) = oneshot::channel();
        let _ = self.running.calls.unbounded_send((call, asker));
        let (returned, _) = self.latest.insert(answer.await.map_err(|_| Error::new("its sandbox has ended"))??);
        Ok(Move::Act(match &*returned {
            Value::Null => {
                return Err(Fault { log: self.log(), ..Error::new("it returned nothing; return an action").into() });
            }
            Value::Object(_) => returned.clone(),
            other => {
                let id = env.action_words.iter().position(|word| other == word);
                env.action_named(&id.map_or_else(|| plain_text(other), |id| id.to_string()))
            }
        }))
    }
}

impl Player for CodePlayer {
    fn choose<'a>(&'a mut self, session: &'a dyn Session, refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        Box::pin(async move { Ok(self.call(session, refusals).await?) })
    }

    fn explain(&self, refusal: Error) -> Error {
        let returned = self.latest.as_ref().map(|(returned, _)| shown(returned)).unwrap_or_default();
        refusal.at(&format!("it returned {returned}, which was refused"))
    }
}

impl Drop for CodePlayer {
    fn drop(&mut self) {
        self.running.is_lane_taken.borrow_mut()[self.lane] = false;
    }
}
