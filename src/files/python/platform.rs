//! Reads whose work a file is from the name that a course platform gave it.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Each matches from the start of a file's or a folder's name to the end of the path.
const NAMINGS: [&str; 4] = [
    // Moodle
    r"(?<name>[^/]+)_(?<id>\d+)_assignsubmission_[a-z]+_?/?(?<path>.*)",
    // Blackboard, which gives only a username
    r"[^/_]+_(?<id>[^/]+)_attempt_(?<attempt>\d{4}(?:-\d\d){5})_?(?<path>.*)",
    // Brightspace
    r"(?<id>\d+)-\d+ - (?<name>[^/]+?) ?- (?<attempt>[^/]*?\d{4}[^/]*?)(?: - |/)(?<path>.*)",
    // Canvas, which adds a number to the name of a file that is handed in again
    r"(?<name>[^/]+?)_(?:(?i:late)_)?(?<id>\d{3,})_(?:\d{5,}_|(?:text|link)\b)(?<path>[^/]*?)(?:-\d+)?(?<ending>\.\w+)",
];

pub struct Submission {
    pub student: String,
    pub student_id: String,
    /// As the student named it. Where a platform keeps every attempt, each is a folder.
    pub path: String,
}

impl Submission {
    pub fn at(path: &str) -> Option<Self> {
        static COMPILED: LazyLock<[Regex; 4]> =
            LazyLock::new(|| NAMINGS.map(|naming| Regex::new(&format!("(?:^|/){naming}$")).expect("it is valid")));
        let parts = COMPILED.iter().find_map(|naming| naming.captures(path))?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        let folder = part("attempt").map(|attempt| format!("{attempt}/")).unwrap_or_default();
        let own_name = [part("path")?, part("ending").unwrap_or_default()].concat();
        // A receipt, or text that was typed in, has no name but the platform's.
        let is_unnamed = own_name.is_empty() || own_name.starts_with('.');
        Some(Self {
            student: part("name").or(part("id"))?.into(),
            student_id: part("id")?.into(),
            path: folder + if is_unnamed { path.rsplit('/').next()? } else { &own_name },
        })
    }
}
