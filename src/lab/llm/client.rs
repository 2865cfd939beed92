//! Asks an endpoint for a reply. It retries temporary failures, and adapts to what the endpoint says it cannot take.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use super::conversation::Conversation;
use super::endpoint::Endpoint;

use super::prompt::Settings;
use super::reply::{Echo, Reply, Tokens};
use crate::engine::decimal;
use crate::engine::json::Object;
use crate::lab::player::{Cause, Failure};

/// Without a limit, a small model may write until its context is full.
const USUAL_TOKEN_LIMIT: u32 = 4096;
const LIMIT_NAMES: [&str; 2] = ["max_tokens", "max_completion_tokens"];
const EFFORT: &str = "reasoning_effort";
const FIRST_BACKOFF_SECONDS: f64 = 0.5;
const LONGEST_BACKOFF_SECONDS: f64 = 8.0;
/// After this many tries, an endpoint that keeps asking for a short wait gets the usual one.
const QUICK_RETRIES: u32 = 6;
const STOP_CHECK_SECONDS: f64 = 0.1;

/// The client's access to the network, the clock and random numbers. It must not follow redirects.
pub trait Transport {
    /// Fails only if no complete response came. An HTTP error status is still a response.
    fn send<'a>(&'a self, request: Request<'a>) -> LocalBoxFuture<'a, Result<Response, Failure>>;

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()>;

    /// Called before a request is tried again, so that the user can be told why.
    fn note_retry(&self, _after: &Failure) {}
    /// Called when a turn has its reply, so that progress can be shown.
    fn note_reply(&self, _tokens: Tokens) {}
    /// Seconds since 1970.
    fn now(&self) -> f64;
    /// A random number from 0 to 1.
    fn jitter(&self) -> f64;
}

pub struct Request<'a> {
    pub url: String,
    pub key: Option<&'a str>,
    /// JSON to post. Without it, the request is a GET.
    pub body: Option<String>,
    pub timeout_seconds: f64,
}

#[derive(Default)]
pub struct Response {
    pub status: u16,
    pub retry_after_ms: Option<String>,
    pub retry_after: Option<String>,
    pub body: String,
}

#[derive(Clone, Copy)]
pub struct Patience {
    /// Without it, tries go on for as long as there is time.
    pub retries: Option<u32>,
    /// The most time from a turn's first failure to its last try.
    pub retry_seconds: f64,
    /// The most time that one request may take.
    pub timeout_seconds: f64,
}

impl Patience {
    pub const USUAL: Self = Self { retries: None, retry_seconds: 120.0, timeout_seconds: 300.0 };
}

pub(super) struct Question<'a> {
    pub conversation: &'a Conversation,
    pub tools: Value,
    pub needs_tools: bool,
    /// Whether the first message holds a task that later ones do not repeat.
    pub opening_has_task: bool,
}

/// A run's rollouts share one client, so that each of the endpoint's quirks is discovered only once.
pub struct Client {
    pub endpoint: Endpoint,
    pub settings: Settings,
    patience: Patience,
    quirks: [AtomicBool; 5],
    is_stopped: AtomicBool,
}

#[derive(Clone, Copy)]
enum Quirk {
    NoTools,
    NewLimitName,
    /// The usual token limit leaves the prompt no room.
    SmallContext,
    /// The model takes tools only with its reasoning turned off.
    NoReasoning,
    NoEcho,
}

impl Client {
    pub fn new(endpoint: Endpoint, settings: Settings, patience: Patience) -> Self {
        Self { endpoint, settings, patience, quirks: Default::default(), is_stopped: false.into() }
    }

    /// Ends the waits between tries, for a run that is to send no more.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Asks for one reply. `dropped_turns` is raised until the conversation fits the model's context.
    pub(super) async fn ask(
        &self,
        transport: &dyn Transport,
        question: &Question<'_>,
        dropped_turns: &mut usize,
    ) -> Result<Reply, Failure> {
        let (mut retries, mut deadline) = (0, None);
        loop {
            let (body, has_echo) = (self.body(question, *dropped_turns), !self.knows(Quirk::NoEcho));
            let sent = |name: &str| body.contains_key(name);
            let text = serde_json::to_string(&body).unwrap_or_default();
            let (mut failure, asked_wait) = match self.send(transport, self.endpoint.chat_url(), Some(text)).await {
                Ok((response, json)) => match Reply::read(&json).or_else(|| Reply::of_broken_call(&response.body)) {
                    Some(reply) => {
                        let echo = reply.echo.map(|echo| Echo { sender: self.endpoint.address(), ..echo });
                        return Ok(Reply { echo, ..reply });
                    }
                    None => (Failure::of(&response), response.asked_wait(transport.now())),
                },
                Err(failure) => (failure, None),
            };

            let kept_turns = question.conversation.turns.len() - *dropped_turns;
            let has_usual_limit = self.own_limit().is_none() && LIMIT_NAMES.into_iter().any(sent);
            let blames_limit = ["max_tokens", "max_new_tokens", "completion", "output tokens"]
                .iter()
                .any(|word| failure.message.contains(word));
            // If even `none` is refused, no request can get tools through.
            let is_effort_ours = sent(EFFORT) && self.own_effort().is_none();
            if failure.cause == Cause::Effort
                && (is_effort_ours
                    || body.get(EFFORT).is_some_and(|effort| effort == "none") && failure.message.contains("tools"))
            {
                failure.cause = Cause::Tools;
            }
            match failure.cause {
                Cause::Effort if sent("tools") && !sent(EFFORT) => {
                    self.learn(Quirk::NoReasoning);
                    transport.note_retry(&failure);
                }
                Cause::Echo if has_echo => self.learn(Quirk::NoEcho),
                Cause::TokenLimit if has_usual_limit => self.learn(Quirk::SmallContext),
                Cause::TokenLimitName if sent(LIMIT_NAMES[0]) => self.learn(Quirk::NewLimitName),
                Cause::Tools if sent("tools") && !question.needs_tools => {
                    self.learn(Quirk::NoTools);
                    transport.note_retry(&failure);
                }
                Cause::TooLong if has_usual_limit && blames_limit => self.learn(Quirk::SmallContext),
                Cause::TooLong if kept_turns > 0 => *dropped_turns += kept_turns.div_ceil(2),
                cause if cause.may_pass() => {
                    let deadline = *deadline.get_or_insert(transport.now() + self.patience.retry_seconds);
                    let backoff =
                        (FIRST_BACKOFF_SECONDS * f64::from(1 << retries.min(16))).min(LONGEST_BACKOFF_SECONDS);
                    let left = deadline - transport.now();
                    let own_wait = (backoff * (1.0 - 0.25 * transport.jitter())).min(left);
                    let least = if retries < QUICK_RETRIES { 0.0 } else { own_wait };
                    let wait = asked_wait.map_or(own_wait, |asked| asked.max(least));
                    if self.patience.retries.is_some_and(|most| retries >= most) || left <= 0.0 || wait > left {
                        return Err(given_up(failure, retries, asked_wait));
                    }
                    transport.note_retry(&failure);
                    self.wait(transport, wait).await?;
                    retries += 1;
                }
                _ => return Err(failure),
            }
        }
    }

    async fn wait(&self, transport: &dyn Transport, seconds: f64) -> Result<(), Failure> {
        let end = transport.now() + seconds;
        while !self.is_stopped.load(Relaxed) {
            let left = end - transport.now();
            if left <= 0.0 {
                return Ok(());
            }
            transport.wait(left.min(STOP_CHECK_SECONDS)).await;
        }
        Err(Failure::stopped())
    }

    /// What the client had to change that bears on the model's score, as a sentence.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.knows(Quirk::NoTools) {
            Some("The endpoint takes no tools for this model, so it wrote its moves as text.")
        } else if self.is_reasoning_off() {
            Some("Reasoning is off: this model takes tools only with reasoning_effort set to none.")
        } else {
            None
        }
    }

    /// The names of the endpoint's models.
    pub async fn models(&self, transport: &dyn Transport) -> Result<Vec<String>, Failure> {
        let (response, json) = self.send(transport, self.endpoint.models_url(), None).await?;
        let models = json["data"].as_array().ok_or_else(|| Failure::of(&response))?;
        Ok(models.iter().filter_map(|model| model["id"].as_str().map(String::from)).collect())
    }

    /// Returns the response and its body as JSON, which is null unless the request succeeded.
    async fn send(
        &self,
        transport: &dyn Transport,
        url: String,
        body: Option<String>,
    ) -> Result<(Response, Value), Failure> {
        let request = Request { url, key: self.endpoint.key(), body, timeout_seconds: self.patience.timeout_seconds };
        let mut response = transport.send(request).await?;
        response.body = self.endpoint.without_key(response.body);
        let json = serde_json::from_str(&response.body).ok().filter(|_| (200..300).contains(&response.status));
        Ok((response, json.unwrap_or_default()))
    }

    /// The request's body, without nulls. It sets no temperature or `tool_choice`, which some endpoints refuse.
    fn body(&self, question: &Question, dropped_turns: usize) -> Object {
        let (mut body, echo_to) = (Object::new(), (!self.knows(Quirk::NoEcho)).then(|| self.endpoint.address()));
        body.insert("model".into(), self.settings.model.as_str().into());
        body.insert(
            "messages".into(),
            question.conversation.as_sent(dropped_turns, question.opening_has_task, echo_to.as_deref()),
        );
        body.insert("tools".into(), question.tools.clone());
        if self.own_limit().is_none() && !self.knows(Quirk::SmallContext) {
            body.insert(LIMIT_NAMES[0].into(), USUAL_TOKEN_LIMIT.into());
        }
        body.extend(self.settings.sampling_args.clone());
        if self.knows(Quirk::NewLimitName)
            && let Some(limit) = body.shift_remove(LIMIT_NAMES[0])
        {
            body.entry(LIMIT_NAMES[1]).or_insert(limit);
        }
        if self.is_reasoning_off() {
            body.insert(EFFORT.into(), "none".into());
        }
        let is_about_tools = |name: &str| ["tools", "tool_choice", "parallel_tool_calls"].contains(&name);
        body.retain(|name, value| !(value.is_null() || self.knows(Quirk::NoTools) && is_about_tools(name)));
        body
    }

    fn own_limit(&self) -> Option<&Value> {
        LIMIT_NAMES.iter().find_map(|name| self.settings.sampling_args.get(*name))
    }

    fn own_effort(&self) -> Option<&Value> {
        self.settings.sampling_args.get(EFFORT).filter(|effort| !effort.is_null())
    }

    fn is_reasoning_off(&self) -> bool {
        self.knows(Quirk::NoReasoning) && !self.knows(Quirk::NoTools)
    }

    fn knows(&self, quirk: Quirk) -> bool {
        self.quirks[quirk as usize].load(Relaxed)
    }

    fn learn(&self, quirk: Quirk) {
        self.quirks[quirk as usize].store(true, Relaxed);
    }
}

fn given_up(failure: Failure, retries: u32, asked_wait: Option<f64>) -> Failure {
    let tries = (retries > 0).then(|| format!("tried {} times", retries + 1));
    let wait = asked_wait.map(|seconds| format!("it asks for a wait of {} s", decimal(seconds, 1)));
    match tries.into_iter().chain(wait).collect::<Vec<_>>().join("; ") {
        remarks if remarks.is_empty() => failure,
        remarks => Failure { message: format!("{failure} ({remarks})"), ..failure },
    }
}
