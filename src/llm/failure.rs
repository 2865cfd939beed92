//! What a failed request means, and whether to try it again.

use std::fmt;
use std::time::UNIX_EPOCH;

use serde_json::Value;

use super::client::Response;
use super::reply::MAX_REPLY_BYTES;

const LONGEST_MESSAGE: usize = 300;

#[derive(Clone, PartialEq, Debug)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Cause {
    /// No response came.
    Unreachable,
    TimedOut,
    /// Rate limits, a model that is loading, and the server's own faults.
    Busy,
    Key,
    Quota,
    /// No such route or model.
    Address,
    /// The endpoint takes no tools.
    Tools,
    /// The conversation does not fit the model's context.
    TooLong,
    /// The endpoint refuses `max_tokens`, and wants `max_completion_tokens`.
    TokenLimitName,
    /// Anything else that is wrong with this request.
    Refused,
}

impl Cause {
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Unreachable | Self::TimedOut | Self::Busy)
    }

    /// Whether the whole run should stop, because every other rollout would fail in the same way.
    pub fn ends_run(self) -> bool {
        matches!(self, Self::Key | Self::Quota | Self::Address | Self::Tools)
    }
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into() }
    }

    pub fn timed_out(seconds: f64) -> Self {
        Self::new(Cause::TimedOut, format!("the endpoint did not answer within {seconds} s"))
    }

    pub fn too_large() -> Self {
        Self::new(Cause::Refused, format!("the endpoint's answer is over {} MB", MAX_REPLY_BYTES / 1_000_000))
    }

    /// The failure that an unusable response stands for.
    pub(super) fn of(Response { status, body, .. }: &Response) -> Self {
        // An endpoint that refuses one of these two parameters may still support tools.
        let lower = body.to_lowercase().replace("parallel_tool_calls", "").replace("tool_choice", "");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        let is_page = body.trim_start().starts_with('<');
        let cause = match status {
            402 => Cause::Quota,
            400.. if says(&["insufficient_quota"]) => Cause::Quota,
            401 | 403 => Cause::Key,
            300..400 | 404 | 405 => Cause::Address,
            200..300 if is_page => Cause::Address,
            413 => Cause::TooLong,
            400 | 422 | 500 if says(&["context_length", "context length", "context_size", "context size"]) => {
                Cause::TooLong
            }
            400 | 422 | 500 if says(&["tool", "function calling"]) && says(&UNSUPPORTED) => Cause::Tools,
            400 | 422 if says(&["max_tokens"]) && (says(&["max_completion_tokens"]) || says(&UNSUPPORTED)) => {
                Cause::TokenLimitName
            }
            200..300 | 408 | 409 | 429 | 500.. => Cause::Busy,
            _ => Cause::Refused,
        };
        let detail = match status {
            300..400 => "it redirects, and a key is never sent on to another address".into(),
            _ if is_page => "a web page".into(),
            200..300 => format!("no chat completion, but {}", one_line(&error_text(body))),
            _ => one_line(&error_text(body)),
        };
        Self::new(cause, format!("the endpoint answered {status}: {detail}"))
    }
}

/// The phrases with which Ollama, vLLM, llama.cpp and Hugging Face's router say that a feature is unsupported.
const UNSUPPORTED: [&str; 5] = ["not support", "unsupported", "--enable-auto-tool-choice", "--jinja", "not enabled"];

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

fn error_text(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).into()
}

/// `text` as one short line without control characters, for a terminal or a log.
pub fn one_line(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    let line = words.join(" ");
    match line.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => "nothing".into(),
        None => line.trim_end_matches('.').into(),
    }
}

impl Response {
    /// The seconds that the endpoint asks the client to wait. `now` is in seconds since 1970.
    pub(super) fn asked_wait(&self, now: f64) -> Option<f64> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
        let date = |text: &str| httpdate::parse_http_date(text).ok()?.duration_since(UNIX_EPOCH).ok();
        let milliseconds = self.retry_after_ms.as_deref().and_then(number);
        milliseconds.map(|count| count / 1000.0).or_else(|| {
            let text = self.retry_after.as_deref()?;
            number(text).or_else(|| Some((date(text)?.as_secs_f64() - now).max(0.0)))
        })
    }
}
