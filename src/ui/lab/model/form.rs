//! The model's settings, which Play and Compare share. They live in memory only, and no link sets them.

use serde_json::Number;
use yew::Callback;

use super::advice::{Trouble, refuse_mixed_content};
use super::fetch::Fetch;
use crate::engine::{Error, counted, excerpt, quoted};
use crate::envs::Entry;
use crate::model::{Client, Endpoint, PRESETS, Patience, Role, Rollout, Settings, read_sampling};
use crate::protocol::Object;
use crate::record::Record;
use crate::ui::lab::task::Task;

#[derive(Clone, Copy, PartialEq)]
pub enum Entered {
    Url,
    Key,
    Model,
    Temperature,
    MaxTokens,
    Sampling,
}

pub struct ModelForm {
    texts: [String; 6],
    /// By environment, where they have been edited.
    system_prompts: Vec<(&'static str, String)>,
    pub(super) accept_text_moves: bool,
    /// What the endpoint lists.
    pub(super) models: Vec<String>,
    pub(super) test: Test,
    pub(super) dispatch: Callback<FormMessage>,
}

pub(super) enum Test {
    None,
    Running { _task: Task },
    Done(Result<String, Trouble>),
}

#[derive(Clone)]
pub enum FormMessage {
    Enter(Entered, String),
    /// Nothing restores the environment's own.
    SetSystemPrompt(&'static Entry, Option<String>),
    ToggleTextMoves,
    /// With a turn of this episode.
    Test(Record),
    Listed(Vec<String>),
    Tested(Result<String, Trouble>),
}

impl ModelForm {
    pub fn new(dispatch: Callback<FormMessage>) -> Self {
        let mut texts: [String; 6] = Default::default();
        texts[Entered::Url as usize] = PRESETS[0].url.into();
        Self {
            texts,
            system_prompts: Vec::new(),
            accept_text_moves: false,
            models: Vec::new(),
            test: Test::None,
            dispatch,
        }
    }

    pub fn update(&mut self, message: FormMessage) {
        self.test = Test::None;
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
                self.system_prompts.retain(|(id, _)| *id != env.id());
                self.system_prompts.extend(text.map(|text| (env.id(), text)));
            }
            FormMessage::ToggleTextMoves => self.accept_text_moves = !self.accept_text_moves,
            FormMessage::Test(record) => {
                self.test = self
                    .start_test(record)
                    .map_or_else(|trouble| Test::Done(Err(trouble)), |_task| Test::Running { _task });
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
            FormMessage::Tested(outcome) => self.test = Test::Done(outcome),
        }
    }

    pub(super) fn text(&self, field: Entered) -> &str {
        &self.texts[field as usize]
    }

    pub(super) fn has_model(&self) -> bool {
        !self.text(Entered::Model).trim().is_empty()
    }

    /// Without the sampling, which may not be readable.
    pub(super) fn prompt_settings(&self, env: &Entry) -> Settings {
        Settings {
            model: self.text(Entered::Model).trim().into(),
            sampling_args: Object::new(),
            system_prompt: self.system_prompts.iter().find(|(id, _)| *id == env.id()).map(|(_, text)| text.clone()),
            accept_text_moves: self.accept_text_moves,
        }
    }

    pub(super) fn endpoint(&self) -> Result<Endpoint, Trouble> {
        let endpoint = Endpoint::new(self.text(Entered::Url))?.with_key(self.text(Entered::Key))?;
        refuse_mixed_content(&endpoint).map(|()| endpoint)
    }

    pub(super) fn settings(&self, env: &Entry) -> Result<Settings, Trouble> {
        if !self.has_model() {
            return Err(Error::new("name a model first; Test lists the endpoint's models").into());
        }
        let mut sampling_args = match self.text(Entered::Sampling).trim() {
            "" => Object::new(),
            text => read_sampling(text).map_err(|error| error.at("sampling"))?,
        };
        for (field, name) in [(Entered::Temperature, "temperature"), (Entered::MaxTokens, "max_tokens")] {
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

    /// A real turn, since only that shows whether tools get through. Without a model, it asks which there are.
    fn start_test(&self, record: Record) -> Result<Task, Trouble> {
        let settings = if self.has_model() { self.settings(record.env)? } else { Settings::default() };
        let client = Client::new(self.endpoint()?, settings, Patience { retries: 0, ..Patience::USUAL });
        let (mut rollout, dispatch) = (Rollout::new(record, Default::default())?, self.dispatch.clone());
        Ok(Task::start(async move {
            let outcome = match client.settings.model.is_empty() {
                true => client.models(&Fetch::default()).await.map(FormMessage::Listed),
                false => (rollout.take_turn(&client, &Fetch::default()).await)
                    .map(|()| FormMessage::Tested(Ok(findings(&rollout, &client.settings)))),
            };
            dispatch.emit(
                outcome.unwrap_or_else(|failure| FormMessage::Tested(Err(Trouble::of(&failure, &client.endpoint)))),
            );
        }))
    }
}

fn findings(rollout: &Rollout, settings: &Settings) -> String {
    let reply = rollout.conversation.messages.iter().find(|message| message.role == Role::Assistant);
    let finding = match reply.and_then(|reply| reply.tool_calls.first()) {
        Some(call) => format!("It called {}.", excerpt(&call.function.name)),
        None if settings.is_strict(rollout.record.env) => {
            "It called no tool, which is an invalid turn here. If it never does, tick “Accept moves written as text”."
                .into()
        }
        None => "It called no tool, so its moves will be read from its text.".into(),
    };
    format!("Connected to {}. {finding}", excerpt(&settings.model))
}
