//! The links that Share offers, and what came of copying one.

use super::{Effect, Notice, Outbox, Problem, State};
use crate::engine::Error;
use crate::record::View;

impl State {
    pub(super) fn share(&mut self, out: &mut Outbox) {
        let Some(link) = self.link() else { return };
        self.play.iter_mut().for_each(|play| play.is_playing = false);
        let mut links = match link.view {
            View::Play => vec![
                ("This episode, move for move", link.write()),
                ("For a class: the same options, and a fresh seed for each student", link.write_for_class()),
            ],
            _ => vec![("This view, with its world and its settings", link.write())],
        };
        links.push(("To embed in a slide or a course page", format!("?embed{}", link.write())));
        if self.modes.lesson.is_some() {
            links.push(("This lesson", format!("?{}", self.modes.query())));
        }
        links.iter_mut().for_each(|(_, end)| end.insert_str(0, &self.host.page_url));
        out.effect(Effect::Copy(links[0].1.clone()));
        self.show(Some(Notice::Share { links, copied: None }));
    }

    pub(super) fn note_copy(&mut self, text: String, succeeded: bool) {
        match &mut self.notice {
            Some(Notice::Share { links, copied }) if links.iter().any(|(_, link)| *link == text) => {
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
