//! The model's settings, which Play and Compare share. The key is never stored, and no link sets any of them.

use std::rc::Rc;

use serde_json::{Number, Value};

use super::Trouble;
use super::trouble::refuse_mixed_content;
use crate::backend::LocalSession;
use crate::engine::json::Object;
use crate::engine::{Error, counted, excerpt, quoted};
use crate::envs::registry::Handle;
use crate::lab::llm::{
    Client, Conversation, Endpoint, ModelPlayer, PRESETS, Patience, Role, Settings, Transport, read_sampling,
};
use crate::lab::player::{Failure, Scoring, take_turn};
use crate::record::Record;
use crate::ui::shell::{Event, Feature, Outbox, State, Task};

/// The sampling arguments that have fields of their own.
const NUMBERS: [(Entered, &str); 2] = [(Entered::Temperature, "temperature"), (Entered::MaxTokens, "max_tokens")];
const TEST: Task = Task("a model's test");

#[derive(Clone, Copy, PartialEq)]
pub enum Entered {
    Url,
    Key,
    Model,
    Temperature,
    MaxTokens,
    Sampling,
}

#[derive(Default)]
pub struct ModelForm {
    texts: [String; 6],
    /// The prompts that have been edited, by environment.
    system_prompts: Vec<(Handle, String)>,
    pub accept_text_moves: bool,
    /// What the endpoint lists.
    pub models: Vec<String>,
    pub test: Test,
    /// The page's own origin, which an endpoint must allow.
    origin: String,
}

#[derive(Default)]
pub enum Test {
    #[default]
    None,
    Running(Handle, Rc<Client>),
    Done(Result<String, Trouble>),
}

#[derive(Clone)]
pub enum FormMessage {
    Enter(Entered, String),
    /// `None` restores the environment's own prompt.
    SetSystemPrompt(Handle, Option<String>),
    ToggleTextMoves,
    /// Take the settings of saved work on this environment, with its endpoint's address if that is known.
    Fill(Handle, Option<String>, Settings),
    /// Test the endpoint with a turn of this episode.
    Test(Record),
    Listed(Vec<String>),
    Replied(Conversation),
    Failed(Failure),
}

impl Feature for ModelForm {
    type Message = FormMessage;

    fn update(&mut self, message: FormMessage, _state: &State, out: &mut Outbox) {
        let running = match std::mem::replace(&mut self.test, Test::None) {
            Test::Running(env, client) => Some((env, client)),
            _ => None,
        };
        out.cancel(TEST);
        match message {
            FormMessage::Enter(field, text) => {
                let origin = |url: &str| Endpoint::new(url).ok().map(|endpoint| endpoint.origin);
                // A key is for the endpoint that it was entered for.
                if field == Entered::Url && origin(&text) != origin(self.text(field)) {
                    self.texts[Entered::Key as usize].clear();
                    self.models.clear();
                }
                self.texts[field as usize] = text;
            }
            FormMessage::SetSystemPrompt(env, text) => {
                self.system_prompts.retain(|(own, _)| *own != env);
                self.system_prompts.extend(text.map(|text| (env, text)));
            }
            FormMessage::Fill(env, address, settings) => self.fill(env, address, settings, out),
            FormMessage::ToggleTextMoves => self.accept_text_moves = !self.accept_text_moves,
            FormMessage::Test(record) => {
                self.test = self.start_test(&record, out).unwrap_or_else(|trouble| Test::Done(Err(trouble)));
            }
            FormMessage::Listed(models) => {
                let next = if let [only] = models.as_slice() {
                    self.texts[Entered::Model as usize] = only.clone();
                    "Test again to try it."
                } else {
                    "Name one under Model, and test again."
                };
                self.test =
                    Test::Done(Ok(format!("Connected. The endpoint lists {}. {next}", counted(models.len(), "model"))));
                self.models = models;
            }
            FormMessage::Replied(conversation) => {
                let findings = running.map(|(env, client)| findings(&env, &conversation, &client.settings));
                self.test = findings.map_or(Test::None, |findings| Test::Done(Ok(findings)));
            }
            FormMessage::Failed(failure) => {
                self.test = running.map_or(Test::None, |(_, client)| Test::Done(Err(self.trouble(&failure, &client))));
            }
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, _out: &mut Outbox) {
        if matches!(event, Event::Started) {
            self.texts[Entered::Url as usize] = PRESETS[0].url.into();
            self.origin = state.host.page_url.split('/').take(3).collect::<Vec<_>>().join("/");
        }
    }
}

impl ModelForm {
    fn fill(&mut self, env: Handle, address: Option<String>, mut settings: Settings, out: &mut Outbox) {
        let entered = Endpoint::new(self.text(Entered::Url)).ok().map(|endpoint| endpoint.address());
        if let Some(address) = address.filter(|address| Some(address) != entered.as_ref()) {
            out.send(FormMessage::Enter(Entered::Url, address));
        }
        if self.settings(&env).is_ok_and(|own| own == settings) {
            return;
        }
        for (field, name) in NUMBERS {
            let is_number = settings.sampling_args.get(name).is_some_and(Value::is_number);
            self.texts[field as usize] = is_number
                .then(|| settings.sampling_args.shift_remove(name))
                .flatten()
                .map(|number| number.to_string())
                .unwrap_or_default();
        }
        self.texts[Entered::Sampling as usize] = if settings.sampling_args.is_empty() {
            String::new()
        } else {
            Value::from(settings.sampling_args).to_string()
        };
        (self.texts[Entered::Model as usize], self.accept_text_moves) = (settings.model, settings.accept_text_moves);
        out.send(FormMessage::SetSystemPrompt(env, settings.system_prompt));
    }

    pub fn text(&self, field: Entered) -> &str {
        &self.texts[field as usize]
    }

    pub fn has_model(&self) -> bool {
        !self.text(Entered::Model).trim().is_empty()
    }

    /// The settings without the sampling arguments, which may not be readable.
    pub fn prompt_settings(&self, env: &Handle) -> Settings {
        Settings {
            model: self.text(Entered::Model).trim().into(),
            sampling_args: Object::new(),
            system_prompt: self.system_prompts.iter().find(|(own, _)| own == env).map(|(_, text)| text.clone()),
            accept_text_moves: self.accept_text_moves,
        }
    }

    pub fn endpoint(&self) -> Result<Endpoint, Trouble> {
        let endpoint = Endpoint::new(self.text(Entered::Url))?.with_key(self.text(Entered::Key))?;
        refuse_mixed_content(&endpoint, &self.origin).map(|()| endpoint)
    }

    pub fn settings(&self, env: &Handle) -> Result<Settings, Trouble> {
        if !self.has_model() {
            return Err(Error::new("name a model first; Test lists the endpoint's models").into());
        }
        let mut sampling_args = match self.text(Entered::Sampling).trim() {
            "" => Object::new(),
            text => read_sampling(text).map_err(|error| error.at("sampling"))?,
        };
        for (field, name) in NUMBERS {
            let text = self.text(field).trim();
            let fraction = || {
                text.replace(',', ".").parse().ok().and_then(Number::from_f64).filter(|_| field == Entered::Temperature)
            };
            let number = text.parse::<u32>().ok().map(Number::from).or_else(fraction);
            if !text.is_empty() {
                let refusal = || Error::new(format!("{name} must be a number, not {}", quoted(text)));
                sampling_args.insert(name.into(), number.ok_or_else(refusal)?.into());
            }
        }
        Ok(Settings { sampling_args, ..self.prompt_settings(env) })
    }

    pub fn trouble(&self, failure: &Failure, client: &Client) -> Trouble {
        Trouble::of(failure, &client.endpoint, &self.origin)
    }

    /// The test is a real turn, since only that shows whether tools get through. Without a model, it asks which there are.
    fn start_test(&self, record: &Record, out: &mut Outbox) -> Result<Test, Trouble> {
        let settings = if self.has_model() { self.settings(&record.env)? } else { Settings::default() };
        let client = Rc::new(Client::new(self.endpoint()?, settings, Patience { retries: Some(0), ..Patience::USUAL }));

        let (tested, session) = (Rc::clone(&client), record.opening_session()?);
        out.spawn(TEST, async move |outside| {
            test(&tested, session, &*outside.transport()).await.unwrap_or_else(FormMessage::Failed)
        });
        Ok(Test::Running(record.env.clone(), client))
    }
}

async fn test(client: &Client, mut session: LocalSession, transport: &dyn Transport) -> Result<FormMessage, Failure> {
    if client.settings.model.is_empty() {
        return client.models(transport).await.map(FormMessage::Listed);
    }
    let mut player = ModelPlayer::new(&session, client, transport);
    let turn = take_turn(&mut session, &mut player, 0, &Scoring::default()).await;
    turn.map(|_| FormMessage::Replied(player.dialogue.conversation))
}

fn findings(env: &Handle, conversation: &Conversation, settings: &Settings) -> String {
    let reply = conversation.messages.iter().find(|message| message.role == Role::Assistant);
    let finding = match reply.and_then(|reply| reply.tool_calls.first()) {
        Some(call) => format!("It called {}.", excerpt(&call.function.name)),
        None if settings.is_strict(env) => {
            "It called no tool, which is an invalid turn here. If it never does, tick “Accept moves written as text”."
                .into()
        }
        None => "It called no tool, so its moves will be read from its text.".into(),
    };
    format!("Connected to {}. {finding}", excerpt(&settings.model))
}
