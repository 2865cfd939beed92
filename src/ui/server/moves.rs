//! Passes Play's requests on to the server one at a time, and keeps the episodes that come back.

use super::jobs::{make_move, with_output};
use super::{Server, ServerMessage, Waiting, is_loss};
use crate::engine::Error;
use crate::record::{Record, Timeline};
use crate::ui::play::{Request, ServerNews};
use crate::ui::shell::{Command, Effect, Outbox, State};

const MOST_EPISODES: usize = 50;

impl Server {
    pub(super) fn send_next_request(&mut self, state: &State, out: &mut Outbox) {
        let Some(play) = state.play.as_ref().filter(|play| play.is_on_server()) else { return };
        let (timeline, is_in_view) = (&play.timeline, state.setup.is_none());
        if let Some(source) =
            self.source.filter(|_| self.played_on.is_none_or(|(episode, _)| episode != play.position().episode))
        {
            self.played_on = Some((play.position().episode, source));
        }
        let is_outdated = self.outdated_episode == Some(play.position().episode);
        if !is_outdated && self.remembered.replace(play.position()) != Some(play.position()) {
            self.episodes.retain(|known| !known.is_beginning_of(timeline.record()));
            self.episodes.drain(..self.episodes.len().saturating_sub(MOST_EPISODES));
            self.episodes.push(timeline.record().clone());
        }
        match (self.connection.clone(), play.requests.first().cloned()) {
            _ if !is_in_view || (self.waiting.is_some() && play.question.is_none()) => {}
            (Some(connection), Some(request)) if self.waiting.is_none() => {
                let from = timeline.record().until(timeline.cursor());
                self.ask(Waiting::Move(play.position().episode), out, async move |outside| {
                    ServerMessage::Moved(
                        with_output(&connection, make_move(connection.clone(), from, request), outside).await,
                    )
                });
            }
            (None, request) if request.is_some() || play.question.is_some() => {
                out.send(Command::FromServer(ServerNews::CalledOff));
                let cause = if timeline.env().has_code() {
                    "the environment is not running; press Run"
                } else {
                    "the page is not connected to this episode's server; press Connect"
                };
                // A server's trouble is in view already.
                if self.trouble.is_none() || timeline.env().has_code() {
                    out.report("Nothing was sent", Error::new(cause));
                }
            }
            _ => {}
        }
    }

    pub(super) fn receive_move(&mut self, outcome: Result<Record, Error>, state: &State, out: &mut Outbox) {
        let asked = self.waiting.take();
        let Some(play) = state.play.as_ref().filter(|play| asked == Some(Waiting::Move(play.position().episode)))
        else {
            return;
        };
        let Some(request) = play.requests.first() else { return };
        let error = match outcome.and_then(|record| Timeline::open(&record).map_err(|broken| broken.error)) {
            Ok(timeline) => {
                match request {
                    Request::Reset(..) => {
                        self.options_text = None;
                        out.effect(Effect::FocusBoard);
                    }
                    Request::Step { action, .. } => self.form.clear_if_sent(timeline.env(), action),
                }
                return out.send(Command::FromServer(ServerNews::Answered(timeline.into())));
            }
            Err(error) => error,
        };
        out.send(Command::FromServer(ServerNews::Refused));
        let (is_lost, is_built) = (is_loss(&error), play.timeline.env().has_code());
        if is_lost {
            self.disconnect(None, out);
        }
        // The editor shows the error already, with its line.
        if is_built && state.features.build.output.fault.is_some() && !play.player.has_panel() {
            return;
        }
        let title = match request {
            _ if is_lost && is_built => "The environment stopped",
            _ if is_lost => "The server was lost",
            Request::Reset(..) => "The reset was refused",
            Request::Step { .. } => "The action was refused",
        };
        out.report(title, error);
    }
}
