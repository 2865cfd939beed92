//! One episode, played by a model: the record and the conversation, kept in step.

use serde_json::Value;

use super::client::{Client, Question, Transport};
use super::conversation::{Conversation, Function, Message, Role, ToolCall, Turn};
use super::failure::Failure;
use super::moves::{Played, play, play_reply};
use super::prompt::{Settings, reminder, tools, usual_system_prompt};
use super::reply::Reply;
use crate::engine::{Error, rounded};
use crate::envs::Entry;
use crate::envs::briefing::{Slip, Terms};
use crate::lab::compare::Score;
use crate::protocol::Session;
use crate::record::Record;

/// After this many in a row that the rules never saw, the rest are charged without being asked for.
const MOST_WASTED_TURNS: usize = 10;
pub(super) const MODEL_METRICS: [&str; 3] = ["unreadable_replies", "illegal_moves", "tokens"];
const GAVE_UP: &str = "no_usable_action";
const OTHER_PLAYER: &str = "\n\nSomeone else has played for you since. ";
const DECLINED: &str = "Not played: only one call is played a turn.";

#[derive(Clone)]
pub struct Rollout {
    pub record: Record,
    pub conversation: Conversation,
    session: Session,
    terms: Terms,
    /// Turns that no longer fit the model's context.
    dropped_turns: usize,
}

/// A turn is one request, retries aside.
pub fn most_turns(env: &Entry, session: &Session) -> u64 {
    let terms = (env.briefing().terms)(session);
    let per_step = if terms.unreadable_action.is_some() { 1 } else { MOST_WASTED_TURNS as u64 };
    (u64::from(terms.most_steps) * per_step).min(terms.step_limit.1.into())
}

impl Rollout {
    /// The model goes on from the record's last action.
    pub fn new(record: Record, conversation: Conversation) -> Result<Self, Error> {
        let session = record.play(|_, _| {})?;
        Ok(Self { terms: (record.env.briefing().terms)(&session), record, conversation, session, dropped_turns: 0 })
    }

    /// How many of its turns also belong to `other`, an episode that may have branched off or been rewound.
    pub fn turns_within(&self, other: &Record) -> usize {
        let own = &self.record;
        if (own.env, own.seed, &own.options) != (other.env, other.seed, &other.options) {
            return 0;
        }
        let shared = own.actions.iter().zip(&other.actions).take_while(|(own, other)| own == other).count();
        let belongs = |turn: &&Turn| turn.step_after() <= shared;
        self.conversation.turns.iter().take_while(belongs).count()
    }

    /// Goes on from the end of `record` instead, remembering the turns that led there.
    pub fn moved_to(&self, record: Record) -> Result<Self, Error> {
        let mut conversation = self.conversation.clone();
        conversation.keep_turns(self.turns_within(&record));
        let last_seen = conversation.turns.last().map(Turn::step_after);
        let mut moved = Self::new(record, conversation)?;
        moved.dropped_turns = self.dropped_turns.min(moved.conversation.turns.len());
        let has_news = last_seen.is_some_and(|step| step < moved.record.actions.len());
        let news = has_news.then(|| format!("{OTHER_PLAYER}{}", moved.situation(moved.session.message())));
        // Part of the last answer, since some templates refuse a user's message after a tool's.
        if let Some(Message { content, .. }) = moved.conversation.messages.last_mut() {
            content.truncate(content.find(OTHER_PLAYER).unwrap_or(content.len()));
            content.extend(news);
        }
        Ok(moved)
    }

    /// Why it is over, if it is.
    pub fn ending(&self) -> Option<&'static str> {
        let (option, limit) = self.terms.step_limit;
        let wasted_in_a_row = self
            .conversation
            .turns
            .iter()
            .rev()
            .take_while(|turn| turn.action.is_none() && turn.step == self.record.actions.len());
        match self.session.progress().ending {
            Some(ending) => Some(ending.reason()),
            None if self.turn_count() >= limit => Some(option),
            None => (wasted_in_a_row.count() >= MOST_WASTED_TURNS).then_some(GAVE_UP),
        }
    }

    /// Whether it is over although the episode is not.
    pub fn is_forfeit(&self) -> bool {
        self.ending().is_some() && !self.session.is_done()
    }

    /// Writes the first messages, or brings the system prompt up to date.
    pub fn brief(&mut self, settings: &Settings) {
        let usual = || usual_system_prompt(self.record.env, &self.session, settings);
        let system = Message::new(Role::System, settings.system_prompt.clone().unwrap_or_else(usual));
        if self.conversation.turns.is_empty() {
            self.conversation.messages = vec![system, Message::new(Role::User, self.situation(self.session.message()))];
        } else {
            self.conversation.messages[0] = system;
        }
    }

    /// Asks for one reply, and plays it. A failure costs no turn.
    pub async fn take_turn(&mut self, client: &Client, transport: &impl Transport) -> Result<(), Failure> {
        self.brief(&client.settings);
        let question = Question {
            conversation: &self.conversation,
            tools: tools(self.record.env),
            needs_tools: client.settings.is_strict(self.record.env),
        };
        let reply = client.ask(transport, &question, &mut self.dropped_turns).await?;
        self.take(reply, &client.settings);
        Ok(())
    }

    pub async fn play_out(
        &mut self,
        client: &Client,
        transport: &impl Transport,
        on_turn: impl Fn(),
    ) -> Result<(), Failure> {
        while self.ending().is_none() {
            self.take_turn(client, transport).await?;
            on_turn();
        }
        Ok(())
    }

    pub fn take(&mut self, reply: Reply, settings: &Settings) {
        let (env, step) = (self.record.env, self.record.actions.len());
        let (played, slip, complaint) = match play_reply(env, &self.session, &reply, settings.is_strict(env)) {
            Ok(played @ Played { slip, .. }) => (Some(played), slip, None),
            Err(refused) => {
                let stand_in =
                    self.terms.unreadable_action.clone().and_then(|action| play(env, &self.session, action).ok());
                let advice =
                    if refused.slip == Slip::Unreadable { reminder(env, settings) } else { "Choose again.".into() };
                (stand_in, Some(refused.slip), Some(format!("That cost a turn: {}. {advice}", refused.reason)))
            }
        };
        let (action, reward) = match played {
            Some(Played { action, after, .. }) => {
                self.record.actions.push(action.clone());
                self.session = after;
                (Some(action), self.session.progress().reward.unwrap_or(0.0))
            }
            None => (None, self.terms.stakes.wasted_turn),
        };
        self.conversation.turns.push(Turn { step, action, slip, reward, tokens: reply.tokens });
        let feedback = self.situation(complaint.unwrap_or_else(|| self.session.message()));
        self.note(reply, feedback);
    }

    /// Every call needs an answer with its id, or the next request is refused.
    fn note(&mut self, reply: Reply, feedback: String) {
        let messages = &mut self.conversation.messages;
        let mut calls: Vec<ToolCall> = Vec::new();
        for call in reply.calls {
            let earlier = messages.iter().flat_map(|message| &message.tool_calls).chain(&calls);
            // Nine letters and digits, which is all that Mistral's template takes.
            let id = match call.id.is_empty() || { earlier }.any(|other| other.id == call.id) {
                true => format!("c{:08}", messages.len() + calls.len()),
                false => call.id,
            };
            let arguments = call.arguments.map_or_else(|broken| broken, |members| Value::from(members).to_string());
            calls.push(ToolCall { id, function: Function { name: call.name, arguments } });
        }
        let texts = [feedback].into_iter().chain(std::iter::repeat_with(|| DECLINED.into()));
        let ids = calls.iter().map(|call| Some(call.id.clone())).chain(calls.is_empty().then_some(None));
        let answers: Vec<Message> = (ids.zip(texts))
            .map(|(id, text)| Message {
                tool_call_id: id.clone(),
                ..Message::new(if id.is_some() { Role::Tool } else { Role::User }, text)
            })
            .collect();
        messages.push(Message {
            reasoning: reply.reasoning,
            tool_calls: calls,
            ..Message::new(Role::Assistant, reply.content)
        });
        messages.extend(answers);
    }

    fn situation(&self, news: String) -> String {
        match self.ending() {
            Some(_) => news,
            None => format!("{news}\n\n{}", (self.record.env.briefing().position)(&self.session)),
        }
    }

    fn turn_count(&self) -> u32 {
        self.session.progress().step_count + self.wasted_turns()
    }

    fn wasted_turns(&self) -> u32 {
        self.conversation.turns.iter().filter(|turn| turn.action.is_none()).count() as u32
    }

    /// The part of the return that the record does not show.
    pub fn penalty(&self) -> f64 {
        let Terms { stakes, step_limit: (_, limit), .. } = self.terms;
        rounded(match self.is_forfeit() {
            true => stakes.forfeit + stakes.wasted_turn * f64::from(limit - self.session.progress().step_count),
            false => stakes.wasted_turn * f64::from(self.wasted_turns()),
        })
    }

    /// The environment's own metrics, then [`MODEL_METRICS`].
    pub fn score(&self) -> Score {
        let mut score = Score::of(&self.session);
        let [unreadable, illegal] = [Slip::Unreadable, Slip::Illegal].map(|slip| self.conversation.count(slip) as f64);
        let tokens = self.conversation.tokens().iter().sum::<u64>() as f64;
        score.metrics.extend(MODEL_METRICS.into_iter().zip([unreadable, illegal, tokens]));
        Score { total_reward: rounded(score.total_reward + self.penalty()), steps: self.turn_count(), ..score }
    }
}
