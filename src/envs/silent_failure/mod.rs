//! Flag the answers that are wrong while sounding sure.

mod briefing;
mod item_file;
mod items;
mod judgement;
mod policies;
mod rules;
mod score;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::briefing::Briefing;
use super::{Editor, Entry};

pub static ENTRY: Entry = Entry::of::<rules::SilentFailure>(Some(Editor::List(item_file::ITEM_LIST)))
    .with_data(&items::DATA)
    .with_tools(&[judgement::TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<rules::SilentFailure>());
