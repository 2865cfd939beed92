//! A model's side of one episode: the conversation, kept in step with the actions, and what its mistakes cost.

use serde_json::Value;

use super::conversation::{Conversation, Function, Message, Role, ToolCall, Turn};
use super::moves::{Playable, Refused, read_reply, try_out};
use super::prompt::{Settings, reminder, usual_system_prompt};
use super::reply::Reply;
use crate::backend::Session;
use crate::backend::briefing::{Mistake, Terms};
use crate::engine::{Error, ErrorKind, Score, rounded};
use crate::json::Progress;
use crate::player::Move;

/// After this many turns in a row without a usable action, the model forfeits and its remaining turns count as wasted.
const MOST_WASTED_TURNS: usize = 10;
pub const MODEL_METRICS: [&str; 3] = ["unreadable_replies", "illegal_moves", "tokens"];
const GAVE_UP: &str = "no_usable_action";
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
    /// The episode's score, without the model's penalties.
    episode_score: Score,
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
    let per_step = if terms.unreadable_action.is_some() { 1 } else { MOST_WASTED_TURNS as u64 };
    (u64::from(terms.most_steps) * per_step).min(terms.step_limit.1.into())
}

impl Dialogue {
    /// The model goes on from where `session` stands, which it reached by `actions`.
    pub fn new(session: &dyn Session, actions: Vec<Value>, conversation: Conversation) -> Self {
        let (terms, progress, episode_score) = (session.terms(), session.progress(), session.score());
        Self { conversation, actions, dropped_turns: 0, terms, progress, episode_score, unanswered: None }
    }

    /// Goes on from another point of the same episode, or of a branch, and remembers the turns that led there.
    pub fn moved_to(&self, session: &dyn Session, actions: &[Value]) -> Self {
        let mut conversation = self.conversation.clone();
        conversation.keep_turns(conversation.turns_within(&self.actions, actions));
        let has_news = conversation.turns.last().is_some_and(|turn| turn.step_after() < actions.len());
        let mut moved = Self::new(session, actions.into(), conversation);
        moved.dropped_turns = self.dropped_turns.min(moved.conversation.turns.len());
        let news = has_news.then(|| format!("{OTHER_PLAYER}{}", moved.situation(session, session.message())));
        // The update is appended to the last message, since some chat templates refuse a user's message after a tool's.
        if let Some(Message { content, .. }) = moved.conversation.messages.last_mut() {
            content.truncate(content.find(OTHER_PLAYER).unwrap_or(content.len()));
            content.extend(news);
        }
        moved
    }

    /// Why the model's play is over, if it is.
    pub fn ending(&self) -> Option<&'static str> {
        let (option, limit) = self.terms.step_limit;
        let turns = self.conversation.turns.iter().rev();
        let wasted_in_a_row = turns.take_while(|turn| turn.action.is_none() && turn.step == self.actions.len());
        match self.progress.ending {
            Some(ending) => Some(ending.reason()),
            None if self.progress.step_count + self.wasted_turns() >= limit => Some(option),
            None => (wasted_in_a_row.count() >= MOST_WASTED_TURNS).then_some(GAVE_UP),
        }
    }

    /// Whether the model's play is over although the episode is not.
    pub fn is_forfeit(&self) -> bool {
        self.progress.ending.is_none() && self.ending().is_some()
    }

    /// Writes the first messages, or brings the system prompt up to date.
    pub fn brief(&mut self, session: &dyn Session, settings: &Settings) {
        let usual = || usual_system_prompt(session, settings);
        let system = Message::new(Role::System, settings.system_prompt.clone().unwrap_or_else(usual));
        if self.conversation.turns.is_empty() {
            let opening = Message::new(Role::User, self.situation(session, session.message()));
            self.conversation.messages = vec![system, opening];
        } else {
            self.conversation.messages[0] = system;
        }
    }

    /// Finds the move in a reply. If it is an action, [`Dialogue::hear`] must be told what came of it.
    pub fn read(&mut self, reply: Reply, session: &dyn Session, settings: &Settings) -> Move {
        let env = session.description();
        let (action, mistake, complaint) = match read_reply(session, &reply, settings.is_strict(env)) {
            Ok(Playable { action, mistake }) => (Some(action), mistake, None),
            Err(Refused { mistake, reason }) => {
                let stand_in = self.terms.unreadable_action.clone().and_then(|action| try_out(session, action).ok());
                let advice = (mistake == Mistake::Unreadable).then(|| reminder(env, settings));
                (stand_in.map(|playable| playable.action), Some(mistake), Some(complaint(&reason, advice)))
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
                Move::Pass
            }
        }
    }

    /// Takes the outcome of the model's action. A refused action costs a turn. Any other error is the backend's fault,
    /// so it costs no turn and is returned.
    pub fn hear(&mut self, outcome: Result<&Value, Error>, session: &dyn Session) -> Result<(), Error> {
        let Some(mut unanswered) = self.unanswered.take() else { return Ok(()) };
        match &outcome {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::InvalidAction => {
                unanswered.mistake.get_or_insert(Mistake::Illegal);
                unanswered.complaint.get_or_insert_with(|| complaint(&error.to_string(), None));
            }
            Err(_) => return outcome.map(drop),
        }
        self.finish_turn(unanswered, outcome.ok().cloned(), session);
        Ok(())
    }

    fn finish_turn(
        &mut self,
        Unanswered { reply, mistake, complaint }: Unanswered,
        action: Option<Value>,
        session: &dyn Session,
    ) {
        (self.progress, self.episode_score) = (session.progress(), session.score());
        let reward =
            if action.is_some() { self.progress.reward.unwrap_or(0.0) } else { self.terms.penalties.wasted_turn };
        let step = self.actions.len();
        self.actions.extend(action.clone());
        self.conversation.turns.push(Turn { step, action, mistake, reward, tokens: reply.tokens });
        let feedback = self.situation(session, complaint.unwrap_or_else(|| session.message()));
        self.note(reply, feedback);
    }

    /// Adds a reply and its feedback to the conversation. Endpoints require an answer to every tool call.
    fn note(&mut self, reply: Reply, feedback: String) {
        let messages = &mut self.conversation.messages;
        let mut calls: Vec<ToolCall> = Vec::new();
        for call in reply.calls {
            let earlier = messages.iter().flat_map(|message| &message.tool_calls).chain(&calls);
            // A new id has nine letters and digits, the only form that Mistral's template accepts.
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
            echo: reply.echo,
            ..Message::new(Role::Assistant, reply.content)
        });
        messages.extend(answers);
    }

    fn situation(&self, session: &dyn Session, news: String) -> String {
        match self.ending() {
            Some(_) => news,
            None if news.is_empty() => session.position(),
            None => format!("{news}\n\n{}", session.position()),
        }
    }

    fn wasted_turns(&self) -> u32 {
        self.conversation.turns.iter().filter(|turn| turn.action.is_none()).count() as u32
    }

    /// The part of the return that the record does not show. After a forfeit, every turn that was left counts as wasted.
    pub fn penalty(&self) -> f64 {
        let Terms { penalties, step_limit: (_, limit), .. } = self.terms;
        rounded(match self.is_forfeit() {
            true => penalties.forfeit + penalties.wasted_turn * f64::from(limit - self.progress.step_count),
            false => penalties.wasted_turn * f64::from(self.wasted_turns()),
        })
    }

    /// The model's score, with penalties. Its metrics are the environment's own, then [`MODEL_METRICS`].
    pub fn score(&self) -> Score {
        let mut score = self.episode_score.clone();
        let [unreadable, illegal] =
            [Mistake::Unreadable, Mistake::Illegal].map(|kind| self.conversation.count(kind) as f64);
        let tokens = self.conversation.tokens().iter().sum::<u64>() as f64;
        score.metrics.extend(MODEL_METRICS.into_iter().zip([unreadable, illegal, tokens]));
        Score {
            total_reward: rounded(score.total_reward + self.penalty()),
            steps: score.steps + self.wasted_turns(),
            ..score
        }
    }
}

fn complaint(reason: &str, advice: Option<String>) -> String {
    format!("That cost a turn: {reason}. {}", advice.as_deref().unwrap_or("Choose again."))
}
