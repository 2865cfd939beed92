//! Passes Play's requests on to the server one at a time, and keeps the episodes that come back.

use super::{Waiting, is_loss};
use crate::engine::Error;
use crate::record::Record;
use crate::ui::state::full::{FullEffect, Stored};
use crate::ui::state::{Effect, Outbox, Request, State};
use crate::ui::work::ServerJob;

const MOST_EPISODES: usize = 50;
const MOST_STORED_BYTES: usize = 2_000_000;

impl State {
    pub(super) fn send_next_request(&mut self, out: &mut Outbox) {
        let Some(play) = self.play.as_mut().filter(|play| !play.timeline.env().has_rules()) else { return };
        let (server, timeline) = (&mut self.full.server, &play.timeline);
        if server.remembered.replace(play.position()) != Some(play.position()) {
            server.episodes.retain(|known| !known.is_beginning_of(timeline.record()));
            server.episodes.drain(..server.episodes.len().saturating_sub(MOST_EPISODES));
            server.episodes.push(timeline.record().clone());
        }
        match (server.connection.clone().filter(|_| self.setup.is_none()), play.requests.first()) {
            _ if server.waiting.is_some() && self.setup.is_none() && play.question.is_none() => {}
            (Some(connection), Some(request)) if server.waiting.is_none() => {
                let job = ServerJob::Move(connection, timeline.record().until(timeline.cursor()), request.clone());
                server.ask(Waiting::Move(play.position().episode), job, out);
            }
            (None, request) if self.setup.is_none() && (request.is_some() || play.question.is_some()) => {
                play.halt();
                play.requests.clear();
                let cause = if play.timeline.env().has_code() {
                    "the environment is not running; press Run"
                } else {
                    "the page is not connected to this episode's server; press Connect"
                };
                out.report("Nothing was sent", Error::new(cause));
            }
            _ => {}
        }
    }

    pub(super) fn hear_move(&mut self, outcome: Result<Record, Error>, out: &mut Outbox) {
        let server = &mut self.full.server;
        let asked = server.waiting.take();
        let Some(play) = self.play.as_mut().filter(|play| asked == Some(Waiting::Move(play.position().episode))) else {
            return;
        };
        let Some(request) = play.requests.first().cloned() else { return };
        let outcome = outcome.and_then(|record| play.receive(&record, &mut self.fresh));
        play.was_refused = outcome.is_err();
        match (outcome, request) {
            (Ok(()), Request::Reset(..)) => {
                server.options_text = None;
                out.effect(Effect::FocusBoard);
            }
            (Ok(()), Request::Step { action, .. }) => server.form.clear_if_sent(play.timeline.env(), &action),
            (Err(error), request) => {
                play.halt();
                play.requests.clear();
                let (is_lost, is_built) = (is_loss(&error), play.timeline.env().has_code());
                if is_lost {
                    server.disconnect(None, out);
                }
                // The editor shows the error already, with its line.
                if is_built && self.full.build.output.fault.is_some() && !play.player.has_panel() {
                    return;
                }
                if is_lost {
                    return out.report(if is_built { "The environment stopped" } else { "The server was lost" }, error);
                }
                out.report(
                    if matches!(request, Request::Reset(..)) {
                        "The reset was refused"
                    } else {
                        "The action was refused"
                    },
                    error,
                );
            }
        }
        // An episode that waits behind another view has no address to push.
        if self.setup.is_none() {
            self.keep_replaced(out);
        }
    }

    /// A reload then shows the episode as it was, without asking the server.
    pub(in crate::ui::state::full) fn store_server_episode(&self, out: &mut Outbox) {
        let record = self.play.as_ref().map(|play| play.timeline.record()).filter(|record| !record.env.has_rules());
        if let Some(text) = record.map(Record::to_json).filter(|text| text.len() <= MOST_STORED_BYTES) {
            out.effect(FullEffect::Store(Stored::new(Stored::SERVER_EPISODE, "latest", text)));
        }
    }
}
