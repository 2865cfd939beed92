//! The links that Share offers, and what came of copying one.

use super::address::{MOST_LINK_CHARS, long_list};
use super::{Effect, Modes, Notice, Outbox, Problem, State};
use crate::engine::Error;
use crate::record::{Link, View};

/// Chat and mail programs start to cut links at about this length.
const SAFE_LINK_CHARS: usize = 4000;

impl State {
    pub(super) fn share(&mut self, out: &mut Outbox) {
        let Some(link) = self.link() else { return };
        if self.has_pending_list() {
            return out.report(
                "Nothing was shared",
                Error::new("your list is not in play yet; finish or clear it in Edit first"),
            );
        }
        if let Some(play) = &mut self.play {
            play.is_playing = false;
        }
        let mut links = if long_list(&link.record).is_some() { Vec::new() } else { links_of(&link) };
        let offers_file = links.first().is_none_or(|(_, first)| first.len() > SAFE_LINK_CHARS);
        if links.first().is_some_and(|(_, first)| first.len() > MOST_LINK_CHARS) {
            links.clear();
        }
        if self.modes.lesson.is_some() && !links.is_empty() {
            links.push(("This lesson", format!("?{}", Modes { step: None, ..self.modes.clone() }.query())));
        }
        for (_, end) in &mut links {
            end.insert_str(0, &self.host.page_url);
        }
        out.effects.extend(links.first().map(|(_, first)| Effect::Copy(first.clone())));
        self.show(Some(Notice::Share { links, copied: None, offers_file }));
    }

    pub(super) fn note_copy(&mut self, text: String, succeeded: bool) {
        match &mut self.notice {
            Some(Notice::Share { links, copied, .. }) if links.iter().any(|(_, link)| *link == text) => {
                *copied = succeeded.then_some(text)
            }
            _ if succeeded => self.show(Some(Notice::Information("Copied".into()))),
            _ => {
                let error = Error::new("the browser does not allow it here; select the text and copy it by hand");
                self.report(Problem::new("Nothing was copied".into(), error));
            }
        }
    }
}

/// The first is the one to copy. From the editor of a list, that is the one that students can be sent.
fn links_of(link: &Link) -> Vec<(&'static str, String)> {
    let for_class = ("For a class: the same options, and a fresh seed for each student", link.write_for_class());
    let embedded = |hash: &str| ("To embed in a slide or a course page", format!("?embed{hash}"));
    let own = link.write();
    let (first, second) = match link.view {
        View::Play if link.record.env.has_code() => (("This episode, without your code. Export has that", own), None),
        View::Play => (("This episode, move for move", own), Some(for_class)),
        View::Edit if link.record.env.list_name().is_some() => (for_class, Some(("For a colleague: this editor", own))),
        _ => (("This view, with its world and its settings", own), None),
    };
    let embedded = embedded(&first.1);
    [Some(first), second, Some(embedded)].into_iter().flatten().collect()
}
