//! A model's side of one episode: the conversation, kept in step with the actions, and what its mistakes cost.

use serde_json::Value;

use super::conversation::{Conversation, Function, Message, Role, ToolCall, Turn};
use super::moves::{Playable, Refused, read_reply, try_out};
use super::position::Position;
use super::prompt::{Settings, reminder, usual_system_prompt};
use super::reply::Reply;
use crate::backend::Session;
use crate::engine::json::Progress;
use crate::engine::{Error, Metric};
use crate::envs::registry::briefing::{Mistake, Terms};
use crate::lab::player::{Failure, MOST_WASTED_TURNS, Move, Wasted};
pub const MODEL_METRICS: [&str; 3] = ["unreadable_replies", "illegal_moves", "tokens"];
const NOTHING_SHOWN: &str = "The environment shows nothing here.";
const OVER: &str = "The episode is over.";
/// A shorter prompt fits the smallest context that an endpoint has by default.
const SURELY_FITTING_BYTES: usize = 6000;
/// No tokenizer packs ordinary text this tightly.
const MOST_BYTES_IN_A_TOKEN: usize = 8;
const SHORTENED: &str = "A conversation did not fit the model's context, so some of its earlier turns were left out.";
const CUT_SILENTLY: &str = "The endpoint counted too few prompt tokens, so it seems to have cut a long prompt without saying so, as Ollama does. Give it a larger context.";
const CUT_UNKNOWN: &str = "The endpoint gave no usage figures, so it cannot be known whether it cut a long prompt.";
const OTHER_PLAYER: &str = "\n\nSomeone else has played for you since. ";
const DECLINED: &str = "Not played: only one call is played a turn.";

#[derive(Clone)]
pub struct Dialogue {
    pub conversation: Conversation,
    /// All the actions of the episode, also those that another player took.
    pub actions: Vec<Value>,
    /// The number of turns, from the first, that no longer fit the model's context.
    pub(super) dropped_turns: usize,
    terms: Terms,
    progress: Progress,
    /// Why the latest position cannot be put to a model, if it cannot.
    pub(super) refusal: Option<Failure>,
    /// What bears on this rollout's score, as sentences.
    pub caveats: Vec<&'static str>,
    /// The reply whose action is on its way to the backend.
    unanswered: Option<Unanswered>,
}

#[derive(Clone)]
struct Unanswered {
    reply: Reply,
    mistake: Option<Mistake>,
    /// What to tell the model in place of the environment's message.
    complaint: Option<String>,
}

/// The most requests that one episode can take, apart from retries.
pub fn most_turns(terms: &Terms) -> u64 {
    let per_step = if terms.unreadable_action.is_some() { 1 } else { u64::from(MOST_WASTED_TURNS) };
    (u64::from(terms.most_steps) * per_step).min(terms.step_limit.1.into())
}

impl Dialogue {
    /// The model goes on from where `session` stands, which it reached by `actions`.
    pub fn new(session: &dyn Session, actions: Vec<Value>, conversation: Conversation) -> Self {
        let (terms, progress) = (session.terms(), session.progress());
        Self {
            conversation,
            actions,
            dropped_turns: 0,
            terms,
            progress,
            refusal: None,
            caveats: Vec::new(),
            unanswered: None,
        }
    }

    /// Goes on from another point of the same episode, or of a branch, and remembers the turns that led there.
    pub fn moved_to(&self, session: &dyn Session, actions: &[Value]) -> Self {
        let mut conversation = self.conversation.clone();
        conversation.keep_turns(conversation.turns_within(&self.actions, actions));
        let has_news = conversation.turns.last().is_some_and(|turn| turn.step_after() < actions.len());
        let mut moved = Self::new(session, actions.into(), conversation);
        moved.dropped_turns = self.dropped_turns.min(moved.conversation.turns.len());
        let news = has_news.then(|| moved.situation(session, session.episode().message()));
        // The update is appended to the last message, since some chat templates refuse a user's message after a tool's.
        if let Some(Message { content, pictures, .. }) = moved.conversation.messages.last_mut() {
            content.truncate(content.find(OTHER_PLAYER).unwrap_or(content.len()));
            if let Some(news) = news {
                content.extend([OTHER_PLAYER, &news.content]);
                *pictures = news.pictures;
            }
        }
        moved
    }

    /// Why the model's play is over, if it is.
    pub fn ending(&self) -> Option<&'static str> {
        self.wasted().ending(self.progress, self.terms.step_limit)
    }

    /// Whether the model's play is over although the episode is not.
    pub fn has_left(&self) -> bool {
        self.wasted().has_left(self.progress, self.terms.step_limit)
    }

    pub fn wasted(&self) -> Wasted {
        let wasted = self.conversation.turns.iter().filter(|turn| turn.action.is_none());
        let in_a_row = wasted.clone().filter(|turn| turn.step == self.actions.len());
        Wasted { all: wasted.count() as u32, in_a_row: in_a_row.count() as u32 }
    }

    /// Notes whether the endpoint seems to have read all of the request that it has just answered.
    pub(super) fn note_usage(&mut self, reply: &Reply) {
        let (bytes, tokens) = (self.conversation.sent_bytes(self.dropped_turns), reply.tokens.prompt_tokens);
        // A prompt that only ever grows must count more tokens each time.
        let has_shrunk = self.dropped_turns == 0
            && self.conversation.turns.last().is_some_and(|last| tokens <= last.tokens.prompt_tokens);
        let is_long = bytes > SURELY_FITTING_BYTES;
        let found = [
            (SHORTENED, self.dropped_turns > 0),
            (CUT_UNKNOWN, is_long && tokens == 0),
            (CUT_SILENTLY, is_long && tokens > 0 && (has_shrunk || bytes / MOST_BYTES_IN_A_TOKEN > tokens as usize)),
        ];
        for (caveat, holds) in found {
            if holds && !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }

    /// Prompt and completion tokens, with those of a reply whose action made the environment fail.
    pub fn tokens(&self) -> [u64; 2] {
        let [prompt, completion] = self.conversation.tokens();
        let last = self.unanswered.as_ref().map(|unanswered| unanswered.reply.tokens).unwrap_or_default();
        [prompt + u64::from(last.prompt_tokens), completion + u64::from(last.completion_tokens)]
    }

    /// Writes the first messages, or brings the system prompt up to date.
    pub fn brief(&mut self, session: &dyn Session, settings: &Settings) {
        let usual = || usual_system_prompt(session, settings);
        let system = Message::new(Role::System, settings.system_prompt.clone().unwrap_or_else(usual));
        if self.conversation.turns.is_empty() {
            let opening = self.situation(session, session.episode().message());
            self.conversation.messages = vec![system, opening];
        } else {
            self.conversation.messages[0] = system;
        }
    }

    /// Finds the move in a reply. If it is an action, [`Dialogue::receive`] must be told what came of it.
    pub fn read(&mut self, reply: Reply, session: &dyn Session, settings: &Settings) -> Move {
        let env = session.env();
        let (action, mistake, reason, complaint) = match read_reply(session, &reply, settings.is_strict(env)) {
            Ok(Playable { action, mistake }) => (Some(action), mistake, String::new(), None),
            Err(Refused { mistake, reason }) => {
                let stand_in = self.terms.unreadable_action.clone().and_then(|action| try_out(session, action).ok());
                let advice = (mistake == Mistake::Unreadable).then(|| reminder(env, settings));
                let complaint = complaint(&reason, advice);
                (stand_in.map(|playable| playable.action), Some(mistake), reason, Some(complaint))
            }
        };
        let unanswered = Unanswered { reply, mistake, complaint };
        match action {
            Some(action) => {
                self.unanswered = Some(unanswered);
                Move::Act(action)
            }
            None => {
                self.finish_turn(unanswered, None, session);
                Move::Pass(Error::new(reason))
            }
        }
    }

    /// Takes the outcome of the model's action. A refused action costs a turn.
    pub fn receive(&mut self, outcome: Result<&Value, &Error>, session: &dyn Session) {
        let Some(mut unanswered) = self.unanswered.take() else { return };
        if let Err(refusal) = outcome {
            unanswered.mistake.get_or_insert(Mistake::Illegal);
            unanswered.complaint.get_or_insert_with(|| complaint(&refusal.to_string(), None));
        }
        self.finish_turn(unanswered, outcome.ok().cloned(), session);
    }

    fn finish_turn(
        &mut self,
        Unanswered { reply, mistake, complaint }: Unanswered,
        action: Option<Value>,
        session: &dyn Session,
    ) {
        self.progress = session.progress();
        let reward =
            if action.is_some() { self.progress.reward.unwrap_or(0.0) } else { self.terms.penalties.wasted_turn };
        let step = self.actions.len();
        self.actions.extend(action.clone());
        self.conversation.turns.push(Turn { step, action, mistake, reward, tokens: reply.tokens });
        let feedback = self.situation(session, complaint.unwrap_or_else(|| session.episode().message()));
        self.note(reply, feedback);
    }

    /// Adds a reply and its feedback to the conversation. Endpoints require an answer to every tool call.
    fn note(&mut self, reply: Reply, feedback: Message) {
        let messages = &mut self.conversation.messages;
        let mut calls: Vec<ToolCall> = Vec::new();
        for call in reply.calls {
            let mut earlier = messages.iter().flat_map(|message| &message.tool_calls).chain(&calls);
            // A new id has nine letters and digits, the only form that Mistral's template accepts.
            let needs_id = call.id.is_empty() || earlier.any(|other| other.id == call.id);
            let id = if needs_id { format!("c{:08}", messages.len() + calls.len()) } else { call.id };
            let arguments = call.arguments.map_or_else(|broken| broken, |members| Value::from(members).to_string());
            calls.push(ToolCall { id, function: Function { name: call.name, arguments } });
        }
        let texts = [feedback].into_iter().chain(std::iter::repeat_with(|| Message::new(Role::Tool, DECLINED.into())));
        let ids = calls.iter().map(|call| Some(call.id.clone())).chain(calls.is_empty().then_some(None));
        let answers: Vec<Message> = (ids.zip(texts))
            .map(|(id, text)| Message {
                role: if id.is_some() { Role::Tool } else { Role::User },
                tool_call_id: id,
                ..text
            })
            .collect();
        messages.push(Message {
            reasoning: reply.reasoning,
            tool_calls: calls,
            echo: reply.echo,
            ..Message::new(Role::Assistant, reply.content)
        });
        messages.extend(answers);
    }

    /// The news, and the position if there is a move to make. It is never empty.
    fn situation(&mut self, session: &dyn Session, news: String) -> Message {
        let is_over = self.ending().is_some();
        let Position { text, pictures, refusal } = if is_over { Position::default() } else { Position::of(session) };
        self.refusal = refusal;
        let parts: Vec<String> = [news, text].into_iter().filter(|part| !part.trim().is_empty()).collect();
        let otherwise = if is_over { OVER } else { NOTHING_SHOWN };
        Message {
            pictures,
            ..Message::new(Role::User, if parts.is_empty() { otherwise.into() } else { parts.join("\n\n") })
        }
    }

    /// What the environment itself has paid so far.
    pub fn episode_return(&self) -> f64 {
        self.progress.total_reward
    }

    /// What the game charges for the wasted turns so far.
    pub fn penalty(&self) -> f64 {
        self.wasted().penalty(self.progress, &self.terms)
    }

    /// The figures of [`MODEL_METRICS`].
    pub fn metrics(&self) -> Vec<Metric> {
        let [unreadable, illegal] =
            [Mistake::Unreadable, Mistake::Illegal].map(|kind| self.conversation.count(kind) as f64);
        let tokens = self.conversation.tokens().iter().sum::<u64>() as f64;
        MODEL_METRICS.into_iter().zip([unreadable, illegal, tokens]).collect()
    }
}

fn complaint(reason: &str, advice: Option<String>) -> String {
    format!("That cost a turn: {reason}. {}", advice.as_deref().unwrap_or("Choose again."))
}
