//! What a failed request means.

use std::time::UNIX_EPOCH;

use serde_json::Value;

use super::client::Response;
use super::reply::MAX_REPLY_BYTES;

use crate::lab::player::{Cause, Failure, one_line};

impl Failure {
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
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let error = error_in(&json);
        // OpenRouter answers 200 once the model has started, and gives the true status in the body.
        let inner_status = error["code"].as_u64().filter(|code| *status == 200 && (400..600).contains(code));
        let cause = match inner_status.unwrap_or((*status).into()) {
            402 => Cause::Quota,
            400.. if says(&["insufficient_quota"]) => Cause::Quota,
            401 | 403 => Cause::Key,
            400 if says(&["api key not valid", "api_key_invalid"]) => Cause::Key,
            400 if says(&["not supported by any provider", "model_not_found", "model_not_supported"]) => Cause::Address,
            404 if says(&["support tool use"]) => Cause::Tools,
            404 if body.contains("tool_choice") => Cause::Refused,
            300..400 | 404 | 405 => Cause::Address,
            200..300 if is_page => Cause::Address,
            413 => Cause::TooLong,
            400 | 422
                if says(&["greater than max_model_len", "`max_new_tokens` must be <="]) && !says(&["tokens + "]) =>
            {
                Cause::TokenLimit
            }
            400 | 422 | 500 if says(&OVERFLOW) => Cause::TooLong,
            400 | 422 if says(&["reasoning_effort"]) => Cause::Effort,
            400 | 422 if says(&["reasoning_content", "reasoning_details"]) && !says(&["passed back", "missing"]) => {
                Cause::Echo
            }
            400 | 422 | 500 if says(&["tool", "function calling"]) && says(&UNSUPPORTED) => Cause::Tools,
            400 | 422 if says(&["max_tokens"]) && (says(&["max_completion_tokens"]) || says(&UNSUPPORTED)) => {
                Cause::TokenLimitName
            }
            429 => Cause::RateLimit,
            200..300 | 408 | 409 | 500.. => Cause::Busy,
            _ => Cause::Refused,
        };
        let said = one_line(error["message"].as_str().or(error.as_str()).unwrap_or(body));
        let detail = match status {
            300..400 => "it redirects, and a key is never sent on to another address".into(),
            _ if is_page => "a web page".into(),
            200..300 => format!("no chat completion, but {said}"),
            _ => said,
        };
        Self::new(cause, format!("the endpoint answered {status}: {detail}"))
    }
}

/// The phrases with which Ollama, vLLM, llama.cpp and Hugging Face's router say that a feature is unsupported.
const UNSUPPORTED: [&str; 5] = ["not support", "unsupported", "--enable-auto-tool-choice", "--jinja", "not enabled"];

/// The phrases with which endpoints say that a conversation does not fit the model's context.
const OVERFLOW: [&str; 13] = [
    "context_length",
    "context length",
    "context_size",
    "context size",
    "context limit",
    "context window",
    "prompt is too long",
    "maximum prompt length",
    "maximum model length",
    "exceeds the maximum number of tokens",
    "tokens + `max_new_tokens`",
    "must have less than",
    // Ollama has dropped the oldest messages to make room, and with them the only one from the user.
    "no user query found",
];

/// The error in a response, as text or as an object with a `message`. Gemini wraps its body in an array.
fn error_in(body: &Value) -> &Value {
    let places = [&body["choices"][0]["error"], &body["error"], &body[0]["error"], &body["detail"]];
    places.into_iter().find(|place| place.is_string() || place["message"].is_string()).unwrap_or(body)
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
