//! What to do about a failed request, in a browser.

use gloo::utils::window;
use yew::prelude::*;

use crate::engine::Error;
use crate::model::{Cause, Endpoint, Failure};
use crate::ui::lab::controls::warning;

#[derive(Clone)]
pub struct Trouble {
    pub cause: String,
    advice: String,
}

impl Trouble {
    pub fn of(failure: &Failure, endpoint: &Endpoint) -> Self {
        let origin = window().location().origin().unwrap_or_default();
        let advice = match failure.cause {
            Cause::Key if endpoint.key().is_some() => "Check the key, and that it may use this model.".into(),
            Cause::Key => "This endpoint needs a key. Enter one in the settings.".into(),
            Cause::Quota => "The account has no credit left. A local server, such as Ollama, needs none.".into(),
            Cause::Address => "Check the model's name, and the address, which usually ends in /v1.".into(),
            Cause::Tools => "This endpoint takes no tools. Tick “Accept moves written as text”.".into(),
            Cause::Unreachable if endpoint.is_loopback() || !endpoint.is_secure => format!(
                "Check that the server is running and allows this page. Start Ollama with OLLAMA_ORIGINS={origin}, and \
                 if the browser asks, allow access to the local network."
            ),
            Cause::Unreachable => "Check the address, the connection and the key: to a browser, some endpoints' \
                                   refusals look like this. The endpoint must allow requests from web pages (CORS)."
                .into(),
            Cause::Busy | Cause::TimedOut => "No turn was lost. Try again in a while.".into(),
            Cause::TooLong => "Even the position alone does not fit the model's context.".into(),
            Cause::TokenLimitName | Cause::Refused => "Check the sampling settings.".into(),
        };
        Self { cause: failure.to_string(), advice }
    }

    pub fn view(&self, title: &'static str) -> Html {
        warning(title, &self.cause, html! { if !self.advice.is_empty() { <p>{&self.advice}</p> } })
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self { cause: error.to_string(), advice: String::new() }
    }
}

/// The browser would block it without saying why.
pub fn refuse_mixed_content(endpoint: &Endpoint) -> Result<(), Trouble> {
    let is_page_secure = window().location().protocol().is_ok_and(|protocol| protocol == "https:");
    if is_page_secure && !endpoint.is_secure && !endpoint.is_loopback() {
        return Err(Trouble {
            cause: "a page served over HTTPS may not call a plain HTTP address (mixed content)".into(),
            advice: "Use an https address or localhost, or open the playground over plain HTTP.".into(),
        });
    }
    Ok(())
}
