//! The page's way to an OpenEnv server: the browser's WebSocket, and `fetch`.

use futures_channel::mpsc::{UnboundedReceiver, unbounded};
use futures_util::{FutureExt, StreamExt};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Date;
use web_sys::{
    Headers, MessageEvent, ReferrerPolicy, RequestCache, RequestCredentials, RequestInit, RequestRedirect, Response,
    WebSocket,
};

use super::task::within;
use crate::backend::Pending;
use crate::backend::remote::{
    CONNECT_SECONDS, HttpReply, HttpRequest, MAX_MESSAGE_BYTES, Network, REPLY_SECONDS, Socket, closed, silent,
    too_large,
};
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::Address;

const SESSION_HEADER: &str = "x-session-id";
const LEAVING_SECONDS: f64 = 2.0;

pub struct Web(pub Address);

struct BrowserSocket {
    socket: WebSocket,
    /// `None` stands for the opening. An error is the last to come.
    events: UnboundedReceiver<Result<Option<String>, Error>>,
    _listeners: [EventListener; 3],
}

impl Web {
    async fn open(&self) -> Option<BrowserSocket> {
        let (socket, (sender, events)) = (WebSocket::new(&self.0.socket_url()).ok()?, unbounded());
        let listen = |name, read: fn(&web_sys::Event) -> _| {
            let sender = sender.clone();
            EventListener::new(&socket, name, move |event| drop(sender.unbounded_send(read(event))))
        };
        let _listeners = [
            listen("open", |_| Ok(None)),
            listen("close", |_| Err(closed())),
            listen("message", |event| {
                match event.unchecked_ref::<MessageEvent>().data().dyn_into::<web_sys::js_sys::JsString>() {
                    Ok(text) if text.length() as usize > MAX_MESSAGE_BYTES => Err(too_large()),
                    Ok(text) => Ok(Some(text.into())),
                    Err(_) => Err(Error::new("the server's reply is a binary frame, and OpenEnv's are text")),
                }
            }),
        ];
        let mut opening = BrowserSocket { socket, events, _listeners };
        within(CONNECT_SECONDS, opening.events.next()).await??.ok().map(|_| opening)
    }

    /// A browser does not tell a page why a socket failed. So this names the likely causes.
    fn diagnosis(&self) -> Error {
        let address = &self.0;
        let cause = if address.is_space() {
            "opened no socket. The Space may be asleep or still starting: open its page, wait until it runs, and try again. \
             Otherwise it is private, or does not exist"
        } else {
            "could not be reached. Check the address, and that a server is running there. If the browser asks, allow access to \
             the local network"
        };
        let way =
            format!("If it has no /ws, or is private, reach it through openenv-playground serve --remote {address}");
        Error::of(ErrorKind::Unreachable, format!("{address} {cause}. {way}"))
    }

    async fn fetch(&self, request: &HttpRequest, seconds: f64) -> Option<Result<Response, JsValue>> {
        let (options, headers) = (RequestInit::new(), Headers::new().ok()?);
        if let Some(body) = &request.body {
            options.set_method("POST");
            options.set_body(&body.to_string().into());
            headers.set("content-type", "application/json").ok()?;
        }
        request.headers.iter().try_for_each(|(name, value)| headers.set(name, value)).ok()?;
        options.set_headers(&headers);
        options.set_credentials(RequestCredentials::Omit);
        options.set_referrer_policy(ReferrerPolicy::NoReferrer);
        options.set_redirect(RequestRedirect::Error);
        options.set_cache(RequestCache::NoStore);
        let sent = JsFuture::from(window().fetch_with_str_and_init(&self.0.url_of(&request.route), &options));
        Some(within(seconds, sent).await?.map(JsCast::unchecked_into))
    }

    async fn request(&self, request: HttpRequest) -> Result<HttpReply, Error> {
        let seconds = if request.is_for_episode() { REPLY_SECONDS } else { CONNECT_SECONDS };
        let refused = |_| {
            // A browser does not say which it was. An exception's reply has no CORS headers either.
            let cause = if request.is_for_episode() {
                "failed, or the server has gone"
            } else {
                "is closed to pages of other sites (CORS)"
            };
            Error::of(ErrorKind::Unreachable, format!("/{} {cause}", request.route))
        };
        let response = self.fetch(&request, seconds).await.ok_or_else(|| silent(seconds))?.map_err(refused)?;
        let text = within(seconds, async { JsFuture::from(response.text().ok()?).await.ok()?.as_string() }).await;
        let text = text.ok_or_else(|| silent(seconds))?.ok_or_else(closed)?;
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(too_large());
        }
        let session = response.headers().get(SESSION_HEADER).ok().flatten().map(|id| (SESSION_HEADER.into(), id));
        Ok(HttpReply::new(response.status(), session.into_iter().collect(), &text))
    }
}

impl Network for Web {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(async {
            match self.open().await {
                Some(socket) => Ok(Box::new(socket) as _),
                None => Err(self.diagnosis()),
            }
        })
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        Box::pin(self.request(request))
    }

    fn wait(&self, seconds: f64) -> Pending<'_, ()> {
        Box::pin(TimeoutFuture::new((1000.0 * seconds) as u32).map(Ok))
    }

    fn now(&self) -> f64 {
        Date::now() / 1000.0
    }
}

impl BrowserSocket {
    /// A full server sends its refusal and closes at once, so a reply may be waiting although nothing can be sent.
    async fn exchange(&mut self, text: &str, seconds: f64) -> Result<String, Error> {
        if self.socket.ready_state() == WebSocket::OPEN {
            let _ = self.socket.send_with_str(text);
        }
        within(seconds, self.events.next())
            .await
            .ok_or_else(|| silent(seconds))?
            .ok_or_else(closed)??
            .ok_or_else(closed)
    }
}

impl Socket for BrowserSocket {
    fn is_open(&self) -> bool {
        self.socket.ready_state() == WebSocket::OPEN
    }

    fn ask(&mut self, text: String) -> Pending<'_, String> {
        Box::pin(async move { self.exchange(&text, REPLY_SECONDS).await })
    }

    fn leave(mut self: Box<Self>, text: String) -> Pending<'static, ()> {
        Box::pin(async move { self.exchange(&text, LEAVING_SECONDS).await.map(drop) })
    }
}

impl Drop for BrowserSocket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}
