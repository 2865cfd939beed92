//! OpenEnv's smallest example: two tools that give a message back.

mod rules;
#[cfg(test)]
mod tests;
mod tools;
mod types;

use super::Entry;

pub static ENTRY: Entry = Entry::of::<rules::Echo>(None).with_tools(&tools::TOOLS);

#[cfg(feature = "web")]
impl super::view::View for rules::Echo {
    const README: &'static str = super::view::readme!("echo");
}
