//! How the page's small build makes way for the full one. Links carry the episodes across, and a few plain values
//! carry what no link holds.

use std::mem::take;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::address::{MOST_LINK_CHARS, long_list};
use super::{Effect, Notice, Problem, State};
use crate::engine::Error;
use crate::record::{Link, Timeline};
use crate::ui::play::{Form, OwnList, Play, PlayerChoice, Tab};

#[derive(Clone, Default, PartialEq, Debug)]
pub enum FullBuild {
    #[default]
    NotAskedFor,
    Loading,
    /// It takes over as soon as it is needed, which it may no longer be by the time it has loaded.
    Ready,
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub(super) hash: String,
    pub(super) has_file: bool,
    pub(super) wants_server: bool,
    pub(super) typed_address: String,
    pub(super) are_previews_paused: bool,
    /// The title and the cause of the problem in the notice.
    pub(super) problem: Option<(String, String)>,
    play: Option<CarriedPlay>,
}

#[derive(Serialize, Deserialize)]
struct CarriedPlay {
    link: String,
    fork: Option<usize>,
    /// The player's id. A link never names code or a model, so that opening one cannot start either.
    player: String,
    is_move_wanted: bool,
    is_playing: bool,
    is_revealed: bool,
    shows_secrets: bool,
    set_aside: Option<Value>,
    speed: usize,
    tab: Tab,
    dial: Option<usize>,
    drafts: Vec<(Form, String, String)>,
}

impl State {
    fn needs_full_build(&self) -> bool {
        let is_beyond = |play: &Play| {
            play.player.has_panel()
                || play.tab.is_documentation()
                || long_list(play.timeline.record()).is_some()
                || self.hash.len() > MOST_LINK_CHARS
                || self.host.has_conversation
        };
        let is_watching = self.host.offers_watch() && self.is_address_empty();
        let is_waiting = self.has_unread_file || self.is_link_waiting || is_watching || self.shows_saved();
        self.setup.is_some() || self.modes.lesson.is_some() || is_waiting || self.play_in_view().is_some_and(is_beyond)
    }

    /// Returns the next step towards the full build, if that is needed.
    pub(super) fn settle_full_build(&mut self) -> Option<Effect> {
        match &self.full_build {
            _ if !self.needs_full_build() => {}
            FullBuild::NotAskedFor => {
                self.full_build = FullBuild::Loading;
                return Some(Effect::LoadFullBuild);
            }
            FullBuild::Loading => {}
            FullBuild::Ready => {
                // Another message may be handled before this app ends, and must not hand the page over again.
                self.full_build = FullBuild::Loading;
                return Some(Effect::HandOver(Box::new(self.handover())));
            }
            // A view or a player's panel shows the failure in its own place. A lesson, a file or a list has none.
            FullBuild::Failed(_) => {
                self.is_fetching_data &= !self.is_link_waiting;
                if take(&mut self.has_unread_file)
                    | take(&mut self.is_link_waiting)
                    | self.modes.lesson.take().is_some()
                {
                    let error = Error::new("check the connection, then reload");
                    self.report(Problem::new("That could not load".into(), error));
                }
            }
        }
        None
    }

    pub(super) fn hold_file(&mut self) {
        self.has_unread_file = true;
        self.show(Some(Notice::Information("Opening…".into())));
        // The connection may be back by now.
        if matches!(self.full_build, FullBuild::Failed(_)) {
            self.full_build = FullBuild::NotAskedFor;
        }
    }

    fn handover(&self) -> Handover {
        let carried = |play: &Play| CarriedPlay {
            link: play.link().write(),
            fork: play.fork,
            shows_secrets: play.own_list.is_shown,
            set_aside: play.own_list.set_aside.as_deref().cloned(),
            player: play.player.id().into(),
            is_move_wanted: play.question.is_some(),
            is_playing: play.is_playing,
            is_revealed: play.is_revealed,
            speed: play.speed,
            tab: play.tab,
            dial: play.dial,
            drafts: play.drafts.clone(),
        };
        let problem = if let Some(Notice::Problem(problem)) = &self.notice {
            Some((problem.title.clone(), problem.error.to_string()))
        } else {
            None
        };
        let are_previews_paused = self.gallery.as_ref().is_some_and(|gallery| gallery.is_paused);
        Handover {
            hash: self.hash.clone(),
            are_previews_paused,
            problem,
            has_file: self.has_unread_file,
            wants_server: self.wants_server,
            typed_address: self.typed_address.clone(),
            play: self.play.as_ref().map(carried),
        }
    }

    pub(super) fn carried_play(&mut self, handover: &mut Handover) -> Option<Play> {
        let CarriedPlay {
            link,
            fork,
            shows_secrets,
            set_aside,
            player,
            is_move_wanted,
            is_playing,
            is_revealed,
            speed,
            tab,
            dial,
            drafts,
        } = handover.play.take()?;
        let link = Link::read(&link, None).ok()?;
        let mut play = Play::of_link(Timeline::open_at(&link.record, link.at).ok()?, link, None, &mut self.fresh);
        (play.fork, play.own_list) = (fork, OwnList { is_shown: shows_secrets, set_aside: set_aside.map(Into::into) });
        if let Some(chosen) = [PlayerChoice::Code, PlayerChoice::Model].into_iter().find(|choice| choice.id() == player)
        {
            play.player = chosen;
        }
        play.question = is_move_wanted.then(|| self.fresh.number());
        (play.is_playing, play.is_revealed, play.speed, play.tab) = (is_playing, is_revealed, speed, tab);
        (play.dial, play.drafts) = (dial, drafts);
        Some(play)
    }
}
