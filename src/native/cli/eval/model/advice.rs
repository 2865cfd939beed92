//! What to do about a model's failure, on the command line.

use crate::lab::llm::{Endpoint, LLAMA_CPP, OLDER_LLAMA_CPP_URL};
use crate::lab::player::Cause;

pub fn about(cause: Cause, endpoint: &Endpoint) -> String {
    match cause {
        Cause::Key if endpoint.key().is_some() => "Check the key.",
        Cause::Key => "No key was sent; name the variable that holds it with --api-key-var.",
        Cause::Quota => "The account has no credit left.",
        Cause::Address => "Check the model's name, and the address, which usually ends in /v1.",
        Cause::Tools => "This endpoint takes no tools; add --accept-text-moves.",
        Cause::Effort => "Take reasoning_effort out of --sampling-args, or set it to none.",
        Cause::TokenLimit => "Lower max_tokens in --sampling-args.",
        Cause::RateLimit => "Lower --max-concurrent, or raise --retry-time.",
        Cause::Busy => "The fault is the endpoint's, so try again later.",
        Cause::TimedOut => "Raise --timeout, or lower --max-concurrent.",
        Cause::Unreachable if endpoint.address() == LLAMA_CPP.url => {
            return format!("Check that the server is running. An older llama.cpp listens at {OLDER_LLAMA_CPP_URL}.");
        }
        Cause::Unreachable => "Check that the server is running, and its address.",
        _ => "",
    }
    .into()
}
