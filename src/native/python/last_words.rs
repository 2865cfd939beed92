//! Reads what Python's `faulthandler` wrote when a child process crashed or hung.

use std::process::ExitStatus;

use crate::backend::python::Fault;

const FRAME_START: &str = "File \"";

/// `words` is all that the child wrote in place of an answer.
pub fn fault_of(words: &str, status: Option<ExitStatus>, reply_seconds: f64) -> Fault {
    // Each thread has a paragraph, with its latest call first. Those that wait in our own code tell nothing.
    let is_users = |frame: &&str| {
        !frame.trim_start().starts_with("File \"<") || frame.contains("<module>") && !frame.contains("<string>")
    };
    let stacks = words
        .split("\n\n")
        .map(|stack| stack.lines().filter(|line| line.trim_start().starts_with(FRAME_START)).collect::<Vec<_>>());
    let stacks = stacks.filter(|frames| frames.first().is_some_and(is_users));
    let is_library =
        |frame: &&str| frame.contains("lib/python3") || frame.contains("\\Lib\\") || frame.contains("site-packages");
    let frames: Vec<&str> = stacks
        .max_by_key(|frames| frames.iter().filter(|frame| is_users(frame) && !is_library(frame)).count())
        .unwrap_or_default();
    let frames: Vec<&str> = frames.into_iter().filter(is_users).collect();
    let outermost = frames.iter().rposition(|frame| !is_library(frame)).map_or(frames.len(), |position| position + 1);
    let first_line = words.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let what = match first_line.strip_prefix("Fatal Python error: ") {
        Some(cause) => format!("Python crashed ({cause})"),
        None if first_line.starts_with("Timeout (") => {
            format!("Python gave no answer for {reply_seconds} s, and was stopped")
        }
        None if !first_line.is_empty() => first_line.into(),
        None => format!("Python ended by itself ({})", status.map_or("no status".into(), |status| status.to_string())),
    };
    let place = frames
        .iter()
        .find(|frame| !is_library(frame))
        .map(|frame| format!(" in {}", frame.trim().trim_start_matches("File ")));
    let traceback: Vec<&str> = frames[..outermost].iter().rev().copied().collect();
    Fault {
        message: what + &place.unwrap_or_default(),
        traceback: traceback.join("\n"),
        is_fatal: true,
        ..Fault::default()
    }
}
