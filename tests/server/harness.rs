use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Error, HandshakeError, Message, WebSocket};
use ureq::http::{HeaderMap, Request};

pub struct Server {
    pub process: Child,
    pub address: String,
}

pub struct Socket(pub WebSocket<TcpStream>);

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub fn command(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_openenv-playground"));
    command.env_clear().env("PLAYGROUND_PORT", "0").arg("serve").args(flags.split_whitespace());
    command
}

/// For what the server does in its own time.
pub fn eventually(mut holds: impl FnMut() -> bool) {
    assert!((0..600).any(|_| holds() || (thread::sleep(Duration::from_millis(50)), false).1));
}

impl Server {
    pub fn start(flags: &str) -> Self {
        Self::of(&mut command(flags))
    }

    pub fn word_game(flags: &str) -> Self {
        Self::start(&format!("--env word_game {flags}"))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        // The log is then closed, which must not matter.
        let log = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = log.filter_map(|line| Some(line.split_once("listening on http://")?.1.to_owned())).next();
        Self { process, address: address.unwrap() }
    }

    pub fn socket(&self, path: &str) -> Socket {
        self.try_socket(path, None).unwrap()
    }

    /// A word game, with `t` found in `token`.
    pub fn game_under_way(&self) -> Socket {
        let mut socket = self.socket("/ws");
        socket.reset(json!({"word": "token"}));
        assert_eq!(socket.masked_after("t"), "t____");
        socket
    }

    /// The error is the status that refused it.
    pub fn try_socket(&self, path: &str, origin: Option<&str>) -> Result<Socket, u16> {
        let mut request = format!("ws://{}{path}", self.address).into_client_request().unwrap();
        request.headers_mut().extend(origin.map(|origin| (ureq::http::header::ORIGIN, origin.parse().unwrap())));
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    /// `route` is such as `GET /health`.
    pub fn send(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (method, path) = route.split_once(' ').unwrap();
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.build().new_agent();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "POST" => agent.run(request.body(body).unwrap()),
            _ => agent.run(request.body(()).unwrap()),
        };
        let (parts, mut body) = response.unwrap().into_parts();
        Reply { status: parts.status.as_u16(), headers: parts.headers, body: body.read_to_vec().unwrap() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[], "")
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Reply {
        self.send(&format!("POST {path}"), &[("content-type", "application/json")], &body.to_string())
    }

    /// The most that it has held, in MB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap() / 1024
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

impl Socket {
    pub fn tell(&mut self, message: impl ToString) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        match self.0.read().unwrap() {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            other => panic!("{other:?}"),
        }
    }

    pub fn ask(&mut self, message: impl ToString) -> Value {
        self.tell(message);
        self.receive()
    }

    pub fn reset(&mut self, data: Value) -> Value {
        self.ask(json!({"type": "reset", "data": data}))["data"].take()
    }

    pub fn step(&mut self, action: Value) -> Value {
        self.ask(json!({"type": "step", "data": action}))["data"].take()
    }

    pub fn state(&mut self) -> Value {
        self.ask(json!({"type": "state"}))["data"].take()
    }

    pub fn masked_after(&mut self, guess: &str) -> Value {
        self.step(json!({"guess": guess}))["observation"]["masked_word"].take()
    }

    /// The next frame must be a close.
    pub fn close_code(&mut self) -> u16 {
        match self.0.read().unwrap() {
            Message::Close(Some(frame)) => frame.code.into(),
            other => panic!("{other:?}"),
        }
    }
}
