//! A Python process that answers the page's own requests. The other end is python/page/playground/child.py.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use super::last_words::fault_of;
use crate::backend::python::{Answer, Fault, Sandbox};
use crate::engine::Error;

/// Each module of python/page/playground, by its name.
pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/python.rs"));
/// How long it may take to clear up once its input has ended.
const LEAVING_TIME: Duration = Duration::from_millis(500);

/// Dropping it ends the process, and any that the process started.
pub struct Child {
    id: u32,
    started: Instant,
    shared: Arc<Mutex<Exchange>>,
}

struct Exchange {
    /// It is `None` once the process has been told to end.
    requests: Option<mpsc::Sender<String>>,
    /// Those who wait for an answer, in the order of their requests.
    askers: VecDeque<oneshot::Sender<Answer>>,
    /// Why the process has ended, if it has.
    ending: Option<Fault>,
}

fn locked(shared: &Mutex<Exchange>) -> MutexGuard<'_, Exchange> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Child {
    /// Code that makes no progress for `reply_seconds` is stopped. What it prints goes to standard error, up to `most_lines`.
    pub fn start(python: &Path, reply_seconds: f64, most_lines: Option<usize>) -> Result<Self, Error> {
        let bootstrap = include_str!("../../../python/page/playground/bootstrap.py");
        let mut command = Command::new(python);
        // With a fixed hash, a set has one order in every run, and a seed keeps its episode.
        command.args(["-c", bootstrap, &reply_seconds.to_string()]).env("PYTHONHASHSEED", "0");
        // In a group of its own it does not hear Ctrl-C, and all that it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let failure = |error: io::Error| {
            Error::new(format!("{} cannot be started ({error}); name an interpreter with --python", python.display()))
        };
        command.stderr(if most_lines.is_some() { Stdio::piped() } else { Stdio::inherit() });
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failure)?;
        if let Some((printed, most_lines)) = process.stderr.take().zip(most_lines) {
            thread::spawn(move || pass_on(printed, most_lines));
        }
        let (id, input, output) = (process.id(), process.stdin.take(), process.stdout.take());
        let (mut input, output) = input.zip(output).ok_or_else(|| failure(io::ErrorKind::BrokenPipe.into()))?;
        let (requests, waiting) = mpsc::channel::<String>();
        let _ = requests.send(format!("{}\n", SOURCES.iter().copied().collect::<Value>()));
        let shared = Arc::new(Mutex::new(Exchange { requests: Some(requests), askers: VecDeque::new(), ending: None }));
        let (child, own) = (Self { id, started: Instant::now(), shared: shared.clone() }, shared);
        thread::spawn(move || waiting.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        // A process that it started may hold its output open.
        let exit = thread::spawn(move || process.wait().ok().inspect(|_| end_group(id)));
        thread::spawn(move || read_answers(output, exit, &own, reply_seconds));
        Ok(child)
    }

    pub fn has_ended(&self) -> bool {
        locked(&self.shared).ending.is_some()
    }

    /// The request is sent at once, whether or not its answer is awaited.
    pub fn request(&self, request: &Value) -> impl Future<Output = Answer> + Send + use<> {
        let ((asker, answer), mut exchange) = (oneshot::channel(), locked(&self.shared));
        if let Some(requests) = exchange.requests.as_ref().filter(|_| exchange.ending.is_none()) {
            // If the process has gone, the asker hears why once that is known.
            let _ = requests.send(format!("{request}\n"));
            exchange.askers.push_back(asker);
        }
        let shared = self.shared.clone();
        let ended = move |_| {
            let fault = locked(&shared).ending.clone().unwrap_or_else(|| fault_of("", None, 0.0));
            Answer { fault: Some(fault), ..Answer::default() }
        };
        answer.map(|answer| answer.unwrap_or_else(ended))
    }
}

fn pass_on(printed: ChildStderr, most_lines: usize) {
    for (count, line) in BufReader::new(printed).split(b'\n').map_while(Result::ok).enumerate() {
        let _ = match count.cmp(&most_lines) {
            Ordering::Less => writeln!(io::stderr(), "{}", String::from_utf8_lossy(&line)),
            Ordering::Equal => writeln!(io::stderr(), "The rest of what the environment prints is left out."),
            Ordering::Greater => Ok(()),
        };
    }
}

fn read_answers(
    output: ChildStdout,
    exit: JoinHandle<Option<ExitStatus>>,
    shared: &Mutex<Exchange>,
    reply_seconds: f64,
) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while output.read_until(b'\n', &mut line).is_ok() && line.starts_with(b"{") {
        let unreadable = |error| Error::new(format!("Python's answer cannot be read: {error}")).into();
        let answer = serde_json::from_slice(&line)
            .unwrap_or_else(|error| Answer { fault: Some(unreadable(error)), ..Answer::default() });
        if let Some(asker) = locked(shared).askers.pop_front() {
            let _ = asker.send(answer);
        }
        line.clear();
    }
    let _ = output.read_to_end(&mut line);
    let fault = fault_of(&String::from_utf8_lossy(&line), exit.join().unwrap_or_default(), reply_seconds);
    // Reports give each failure one line, so the whole traceback goes where Python's own would.
    if !fault.traceback.is_empty() {
        let _ = writeln!(io::stderr(), "Traceback (most recent call last):\n{}", fault.traceback);
    }
    let mut exchange = locked(shared);
    exchange.ending = Some(fault);
    exchange.askers.clear();
}

#[cfg(unix)]
fn end_group(id: u32) {
    use nix::sys::signal::{Signal, killpg};
    let _ = killpg(nix::unistd::Pid::from_raw(id.cast_signed()), Signal::SIGKILL);
}

/// There the process ends by itself when its input does.
#[cfg(not(unix))]
fn end_group(_id: u32) {}

impl Sandbox for Child {
    fn ask(&self, request: Value) -> LocalBoxFuture<'static, Answer> {
        self.request(&request).boxed_local()
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        locked(&self.shared).requests = None;
        let told = Instant::now();
        while !self.has_ended() {
            if told.elapsed() > LEAVING_TIME {
                return end_group(self.id);
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
