//! What to do about a failed request, in a browser.

use crate::engine::Error;
use crate::lab::llm::{Endpoint, LLAMA_CPP, OLDER_LLAMA_CPP_URL};
use crate::lab::player::{Cause, Failure};

#[derive(Clone)]
pub struct Trouble {
    pub cause: String,
    pub advice: String,
}

impl Trouble {
    /// `origin` is the page's own.
    pub fn of(failure: &Failure, endpoint: &Endpoint, origin: &str) -> Self {
        let advice = match failure.cause {
            Cause::Key if endpoint.key().is_some() => "Check the key, and that it may use this model.".into(),
            Cause::Key => "This endpoint needs a key. Enter one in the settings.".into(),
            Cause::Quota => "The account has no credit left. A local server, such as Ollama, needs none.".into(),
            Cause::Address => "Check the model's name, and the address, which usually ends in /v1.".into(),
            Cause::Tools => "This endpoint takes no tools. Tick “Accept moves written as text”.".into(),
            Cause::Effort => "Take reasoning_effort out of the sampling settings, or set it to none.".into(),
            Cause::TokenLimit => "Lower the limit on tokens in the settings.".into(),
            Cause::Unreachable if endpoint.is_loopback() || !endpoint.is_secure => local_advice(endpoint, origin),
            Cause::Unreachable => "Check the address, the connection and the key: to a browser, some endpoints' \
                                   refusals look like this. The endpoint must allow requests from web pages (CORS)."
                .into(),
            Cause::RateLimit | Cause::Busy | Cause::TimedOut => "No turn was lost. Try again in a while.".into(),
            Cause::TooLong => "Even the position alone does not fit the model's context.".into(),
            Cause::Echo | Cause::TokenLimitName | Cause::Refused => "Check the sampling settings.".into(),
            _ => String::new(),
        };
        Self { cause: failure.to_string(), advice }
    }
}

fn local_advice(endpoint: &Endpoint, origin: &str) -> String {
    let server = if endpoint.address() == LLAMA_CPP.url {
        format!("An older llama.cpp listens at {OLDER_LLAMA_CPP_URL}.")
    } else {
        format!("Start Ollama with OLLAMA_ORIGINS={origin}.")
    };
    let browser = if origin.starts_with("https:") {
        " If this page is shown inside another, open it in a tab of its own. Safari blocks such requests from an \
                 HTTPS page, so use another browser, or serve the page from localhost."
    } else {
        ""
    };
    format!(
        "Check that the server is running and allows this page. {server} If the browser asks, allow access to the \
         local network.{browser}"
    )
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self { cause: error.to_string(), advice: String::new() }
    }
}

/// The browser would block such a request without saying why.
pub fn refuse_mixed_content(endpoint: &Endpoint, origin: &str) -> Result<(), Trouble> {
    if origin.starts_with("https:") && !endpoint.is_secure && !endpoint.is_loopback() && !endpoint.is_on_local_network()
    {
        return Err(Trouble {
            cause: "a page served over HTTPS may not call a plain HTTP address (mixed content)".into(),
            advice: "Use an https address, localhost or a private IP address, or open the playground over plain HTTP."
                .into(),
        });
    }
    Ok(())
}
