//! What a model is shown of a position: all that the observation holds, in a form that a model can take in.

use serde_json::Value;

use crate::backend::Session;
use crate::engine::json::{LEGAL_LISTS, count_numbers, encoded_picture};
use crate::engine::{quoted, with_commas};
use crate::envs::registry::briefing::plain_position;
use crate::lab::player::{Cause, Failure};

/// Each number costs a few tokens in every later request, and no model reads a picture from its pixels' values.
const MOST_NUMBERS: usize = 2000;

#[derive(Default)]
pub struct Position {
    pub text: String,
    /// `data:` addresses. The text says where each belongs.
    pub pictures: Vec<String>,
    /// Why it cannot be put to a model, if it cannot.
    pub refusal: Option<Failure>,
}

impl Position {
    pub fn of(session: &dyn Session) -> Self {
        let mut position = Self::default();
        if session.env().briefing.is_some() {
            return Self { text: session.position(), ..position };
        }
        let mut observation = session.episode().own_observation();
        position.take_out("observation", &mut observation);
        Self { text: plain_position(&observation), ..position }
    }

    /// Puts a few words in the place of each picture, and of each large array of numbers.
    fn take_out(&mut self, name: &str, value: &mut Value) {
        if let Some(picture) = encoded_picture(value) {
            self.pictures.push(picture.replace(['\r', '\n'], ""));
            *value = format!("(picture {})", self.pictures.len()).into();
        } else if let Some(count) =
            count_numbers(value).filter(|count| *count > MOST_NUMBERS && !LEGAL_LISTS.contains(&name))
        {
            let [count, most] = [count, MOST_NUMBERS].map(|count| with_commas(count as u64));
            let message = format!(
                "the observation's {} holds {count} numbers, and a model is sent at most {most}. Give a picture as a PNG \
                 in base64, or describe it in text",
                quoted(name)
            );
            self.refusal = Some(Failure::new(Cause::Observation, message));
            *value = format!("({count} numbers)").into();
        } else if let Value::Object(members) = value {
            for (name, member) in members.iter_mut() {
                self.take_out(name, member);
            }
        } else if let Value::Array(items) = value {
            for item in items.iter_mut() {
                self.take_out(name, item);
            }
        }
    }
}
