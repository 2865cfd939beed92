use crate::engine::Error;
use crate::engine::json::Shared;
use crate::envs::registry::Handle;
use crate::record::{Link, Record, Timeline};
use crate::ui::play::{Play, PlayMessage, PlayerChoice, ServerNews};
use crate::ui::shell::{Effect, Message, Modes, Outbox, Problem, State, address};

/// What a feature may ask of the shell, beside what a visitor may.
#[derive(Clone)]
pub enum Command {
    /// The answer to [`Event::LinkWaiting`].
    Arrive(Result<Box<Link>, Error>),
    /// The link of the view in sight has changed to this.
    SetLink(Box<Link>),
    /// Put the episode among the earlier ones, and show this link in its place.
    LeaveFor(Box<Link>),
    /// Put the episode among the earlier ones, and follow this hash from a blank page.
    SetScene {
        hash: String,
        is_new_entry: bool,
    },
    /// Open this episode in Play.
    Show {
        timeline: Box<Timeline>,
        is_new_entry: bool,
    },
    /// Pick this player as soon as Play has an episode, which may have to wait for its data or its server.
    SetPlayerSoon(PlayerChoice),
    SetModes(Modes),
    SetListAside(Handle, Shared),
    /// It is for Play, which may be waiting behind another view.
    FromServer(ServerNews),
    ClearNotice,
}

impl Command {
    /// Opens the record as a new entry in the history.
    pub fn show(record: &Record) -> Message {
        match Timeline::open(record) {
            Ok(timeline) => Self::Show { timeline: timeline.into(), is_new_entry: true }.into(),
            Err(broken) => Message::Report(Problem::new("This episode cannot be opened".into(), broken.error)),
        }
    }
}

impl Outbox {
    /// `followed` fails if a link has a parameter that its view does not take.
    pub fn report_left_out(&mut self, followed: Result<(), Error>) {
        if let Err(error) = followed {
            self.report("Part of this link was left out", error);
        }
    }

    /// Keeps the address in step with the view in sight, whose link this is.
    pub fn keep_link(&mut self, link: Link, state: &State) {
        if state.setup.as_ref() != Some(&link) && !state.is_link_waiting {
            self.send(Command::SetLink(link.into()));
        }
    }
}

impl State {
    pub(super) fn obey(&mut self, command: Command, out: &mut Outbox) {
        match command {
            Command::Arrive(link) => self.arrive(link.map(|link| *link), out),
            Command::SetLink(link) => {
                self.replace_address(address::write(&link), out);
                self.setup = Some(*link);
            }
            Command::LeaveFor(link) => {
                self.note_leaving(out);
                self.push_address(link.write(), out);
                (self.play, self.setup) = (None, Some(*link));
            }
            Command::SetScene { hash, is_new_entry } => {
                self.note_leaving(out);
                (self.play, self.setup) = (None, None);
                out.effect(if is_new_entry {
                    Effect::PushAddress(hash.clone())
                } else {
                    Effect::ReplaceAddress(hash.clone())
                });
                self.follow(hash, out);
            }
            Command::Show { timeline, is_new_entry: true } => self.open_as_new_entry(*timeline, out),
            Command::Show { timeline, is_new_entry: false } => {
                (self.play, self.setup) = (Some(Play::new(*timeline, self.play.as_ref(), &mut self.fresh)), None);
            }
            Command::SetPlayerSoon(player) => self.features.awaited_player = Some(player),
            Command::SetModes(modes) => self.modes = modes,
            Command::SetListAside(env, list) => self.set_list_aside(env, list, out),
            Command::FromServer(news) => {
                if let Some(play) = &mut self.play {
                    play.receive(news, &mut self.fresh);
                }
                // An episode that waits behind another view has no address to push.
                if self.setup.is_none() {
                    self.keep_replaced(out);
                }
            }
            Command::ClearNotice => self.show(None),
        }
    }

    pub(super) fn settle_player(&mut self, out: &mut Outbox) {
        let is_due = self.play_in_view().is_some() && !self.is_fetching_data;
        if let Some(player) = self.features.awaited_player.take_if(|_| is_due) {
            out.send(PlayMessage::SetPlayer(player));
        }
    }

    /// The hash that waits for a feature to read it.
    pub fn waiting_link(&self) -> Option<&str> {
        self.is_link_waiting.then_some(&self.hash)
    }
}
