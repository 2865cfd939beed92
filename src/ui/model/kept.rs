//! A model's conversation in Play, among the saved work.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::json::to_json;
use crate::engine::{counted, excerpt};
use crate::lab::llm::{Client, Conversation, Dialogue, Settings};
use crate::record::{Link, Record, View};
use crate::ui::play::Play;
use crate::ui::play::earlier::parts;
use crate::ui::saved::{Kind, Saved, SavedMessage, Work};
use crate::ui::shell::{Outbox, address};

/// The small build looks for it too, in src/ui/browser/services.rs.
pub const SLOT: &str = "conversation";

#[derive(Serialize, Deserialize)]
pub struct KeptConversation {
    /// The address of the episode, up to the model's latest turn.
    pub link: String,
    pub actions: Vec<Value>,
    /// The endpoint's address, without its query.
    pub address: String,
    pub settings: Settings,
    #[serde(flatten)]
    pub conversation: Conversation,
}

impl KeptConversation {
    /// The one that the tab has open, if it is of the episode in `play`.
    pub fn of(play: &Play, saved: &Saved) -> Option<Self> {
        let kept: Self = serde_json::from_str(&saved.in_slot(SLOT)?.1.body).ok()?;
        (parts(&kept.link).0 == parts(&play.hash()).0).then_some(kept)
    }
}

pub fn keep(dialogue: &Dialogue, client: &Client, play: &Play, out: &mut Outbox) {
    let record = Record { actions: dialogue.actions.clone(), ..play.timeline.record().until(0) };
    let summary = format!("seed {}, {}", record.seed, counted(dialogue.conversation.turns.len(), "turn"));
    let kept = KeptConversation {
        link: address::write(&Link::to(View::Play, record)),
        actions: dialogue.actions.clone(),
        address: client.endpoint.address(),
        settings: client.settings.clone(),
        conversation: dialogue.conversation.clone(),
    };
    let work = Work::new(
        Kind::Conversation,
        play.timeline.env().id(),
        excerpt(&client.settings.model),
        summary,
        to_json(&kept).to_string(),
    );
    out.send(SavedMessage::Keep(SLOT.into(), work));
}
