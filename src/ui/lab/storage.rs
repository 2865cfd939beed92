//! The lab's entries in `localStorage`. Where that is denied or full, what they hold lasts for this visit.

use gloo::utils::window;

/// The 1 is the version of the format.
fn key(kind: &str, name: &str) -> String {
    format!("openenv-playground:1:{kind}:{name}")
}

pub fn load(kind: &str, name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&key(kind, name)).ok()?
}

/// Returns whether it was kept.
pub fn save(kind: &str, name: &str, text: &str) -> bool {
    window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(&key(kind, name), text).is_ok())
}
