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
    /// The endpoint's address, without its query. A file has none, since nothing from elsewhere may set an endpoint.
    pub address: Option<String>,
    pub settings: Settings,
    #[serde(flatten)]
    pub conversation: Conversation,
}

impl KeptConversation {
    /// The saved conversation that has the most turns within the episode in `play`, with its id. The one that the tab has
    /// open wins a tie, and counts even with none.
    pub fn of<'a>(play: &Play, saved: &'a Saved) -> Option<(&'a str, Self)> {
        let (hash, actions) = (play.hash(), &play.timeline.record().actions);
        let same_start =
            saved.all(Kind::Conversation).filter(|(_, work)| work.origin.as_deref() == Some(parts(&hash).0));
        let all = same_start.filter_map(|(id, work)| Some((id, serde_json::from_str::<Self>(&work.body).ok()?)));
        let fit = |(id, kept): &(&str, Self)| {
            (kept.conversation.turns_within(&kept.actions, actions), saved.slot(SLOT) == Some(id))
        };
        all.max_by_key(fit).filter(|best| fit(best) > (0, false))
    }
}

pub fn keep(dialogue: &Dialogue, client: &Client, play: &Play, out: &mut Outbox) {
    let record = Record { actions: dialogue.actions.clone(), ..play.timeline.record().until(0) };
    let summary = format!("seed {}, {}", record.seed, counted(dialogue.conversation.turns.len(), "turn"));
    let kept = KeptConversation {
        link: address::write(&Link::to(View::Play, record)),
        actions: dialogue.actions.clone(),
        address: Some(client.endpoint.address()),
        settings: client.settings.clone(),
        conversation: dialogue.conversation.clone(),
    };
    let mut work = Work::new(
        Kind::Conversation,
        play.timeline.env().id(),
        excerpt(&client.settings.model),
        summary,
        to_json(&kept).to_string(),
    );
    work.origin = Some(parts(&kept.link).0.into());
    out.send(SavedMessage::Keep(SLOT.into(), work));
}

/// The work for a conversation in a file, without its endpoint.
pub fn conversation_in(text: &str) -> Option<Work> {
    let mut work = Work::read(text).filter(|work| work.kind == Kind::Conversation)?;
    let kept: KeptConversation = serde_json::from_str(&work.body).ok()?;
    let starts_well = kept.conversation.opening().len() >= 2
        && kept.conversation.exchanges().count() == kept.conversation.turns.len();
    work.body = to_json(&KeptConversation { address: None, ..kept }).to_string();
    starts_well.then_some(work)
}
