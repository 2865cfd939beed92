//! The page's transport. Dropping its work aborts the request.

use futures_util::future::LocalBoxFuture;
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Date, Math};
use web_sys::{
    AbortController, Headers, ReferrerPolicy, RequestCredentials, RequestInit, RequestRedirect, ResponseType,
};

use crate::lab::llm::{MAX_REPLY_BYTES, Request, Response, Transport};
use crate::lab::player::{Cause, Failure};

pub struct Fetch;

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn send(request: Request<'_>) -> Result<Response, Failure> {
    // Browsers keep the reason from the page.
    let unreachable = || Failure::new(Cause::Unreachable, "the endpoint could not be reached, or refused this page");
    let controller = AbortOnDrop(AbortController::new().map_err(|_| unreachable())?);
    let for_timer = controller.0.clone();
    let _timer = Timeout::new((1000.0 * request.timeout_seconds) as u32, move || for_timer.abort());
    match exchange(&request, &controller.0).await {
        Ok(response) if response.body.len() > MAX_REPLY_BYTES => Err(Failure::too_large()),
        Ok(response) => Ok(response),
        Err(_) if controller.0.signal().aborted() => Err(Failure::timed_out(request.timeout_seconds)),
        Err(_) => Err(unreachable()),
    }
}

impl Transport for Fetch {
    fn send<'a>(&'a self, request: Request<'a>) -> LocalBoxFuture<'a, Result<Response, Failure>> {
        Box::pin(send(request))
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        Box::pin(TimeoutFuture::new((1000.0 * seconds).ceil() as u32))
    }

    fn now(&self) -> f64 {
        Date::now() / 1000.0
    }

    fn jitter(&self) -> f64 {
        Math::random()
    }
}

/// It sends no header that it can do without, since local servers allow few.
async fn exchange(request: &Request<'_>, controller: &AbortController) -> Result<Response, JsValue> {
    let (options, headers) = (RequestInit::new(), Headers::new()?);
    if let Some(body) = &request.body {
        options.set_method("POST");
        options.set_body(&body.into());
        headers.set("content-type", "application/json")?;
    }
    request.key.iter().try_for_each(|key| headers.set("authorization", &format!("Bearer {key}")))?;
    // Without it, Anthropic's reply has no CORS header.
    if request.url.starts_with("https://api.anthropic.com/") {
        headers.set("anthropic-dangerous-direct-browser-access", "true")?;
    }
    options.set_headers(&headers);
    options.set_credentials(RequestCredentials::Omit);
    options.set_redirect(RequestRedirect::Manual);
    options.set_referrer_policy(ReferrerPolicy::StrictOrigin);
    options.set_signal(Some(&controller.signal()));
    let response: web_sys::Response =
        JsFuture::from(window().fetch_with_str_and_init(&request.url, &options)).await?.unchecked_into();
    Ok(Response {
        // The browser hides which kind of redirect it is.
        status: if response.type_() == ResponseType::Opaqueredirect { 302 } else { response.status() },
        retry_after_ms: response.headers().get("retry-after-ms")?,
        retry_after: response.headers().get("retry-after")?,
        body: JsFuture::from(response.text()?).await?.as_string().unwrap_or_default(),
    })
}
