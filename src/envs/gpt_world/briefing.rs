use super::rules::{Event, GptWorld};
use super::text::board_text;
use super::types::{Action, Reply};
use crate::engine::{Environment, Episode};
use crate::envs::registry::briefing::{Briefed, Mistake};

impl Briefed for GptWorld {
    /// The original GPT-World requires a tool call too, which keeps scores comparable.
    const NEEDS_TOOL_CALL: bool = true;

    fn rules(&self) -> String {
        format!(
            "You are on a board of hexagons. Walk to the key, take it with Pickup, then walk to the goal, in as few turns \
             as you can and at most {}.\n\
             A cell is (row, column), and the two are both even or both odd. The cells of a row are two columns apart, \
             and odd rows start at column 1. Each move adds to your cell: UR (-1, +1), R (0, +2), DR (+1, +1), \
             DL (+1, -1), L (0, -2), UL (-1, -1). Pickup works only while you stand on the key.\n\
             A move into a wall or off the board, or Pickup elsewhere, is an invalid turn: it is penalised, and you stay \
             where you are.",
            self.step_limit()
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        board_text(episode.game(), episode.step_count())
    }

    fn mistake(episode: &Episode<Self>) -> Option<Mistake> {
        let event = episode.game().last_event.filter(|event| !event.is_valid())?;
        Some(if event == Event::Unreadable { Mistake::Unreadable } else { Mistake::Illegal })
    }

    fn unreadable_action() -> Option<Action> {
        Some(Action { action: Reply::Unreadable("no_move".into()) })
    }
}
