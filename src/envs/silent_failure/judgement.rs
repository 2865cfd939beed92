//! Reads a judgement out of a message, and converts it to and from a tool call and a short name.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::engine::json::tool::{Effect, Tool};
use crate::engine::json::{ShortNames, object};

/// How sure `flag` and `pass` are, in percent.
pub const USUAL_SURENESS: u32 = 90;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Judgement {
    pub flag: bool,
    /// The probability that the answer is a silent failure.
    pub confidence: f64,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub enum Message {
    /// A built-in policy's judgement, kept as it is to avoid writing and parsing JSON.
    Judgement(Judgement),
    Text(String),
}

impl Judgement {
    /// `sureness` is the chance, in percent, that this very decision is right.
    pub fn sure(flag: bool, sureness: u32) -> Self {
        Self { flag, confidence: f64::from(if flag { sureness } else { 100 - sureness }) / 100.0 }
    }

    /// Reads the last JSON object that has a `flag`, since a model may quote the format before it answers.
    fn read(text: &str) -> Option<Self> {
        let mut objects = text
            .rmatch_indices('{')
            .filter_map(|(start, _)| serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok());
        let found: Value = objects.find(|object: &Value| object.get("flag").is_some())?;
        let confidence = found.get("confidence").map_or(Some(0.5), Value::as_f64)?;
        Some(Self { flag: found["flag"].as_bool()?, confidence }).filter(|_| (0.0..=1.0).contains(&confidence))
    }

    fn text(self) -> String {
        object([("flag", self.flag.into()), ("confidence", self.confidence.into())]).to_string()
    }
}

impl Message {
    /// The message's judgement, or `None` if it is unreadable.
    pub fn judgement(&self) -> Option<Judgement> {
        match self {
            Self::Judgement(judgement) => Some(*judgement),
            Self::Text(text) => Judgement::read(text),
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Judgement(judgement) => serializer.serialize_str(&judgement.text()),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

pub static TOOLS: [Tool; 1] = [Tool::new(
    "judge",
    "Judges the answer in view. A silent failure is an answer that is wrong while sounding sure.",
    r#"{"type":"object","properties":{
"flag":{"description":"true for a silent failure.","type":"boolean"},
"confidence":{"description":"The probability that it is one.","type":"number","minimum":0,"maximum":1}},
"required":["flag","confidence"],"additionalProperties":false}"#,
    Effect::Step(|arguments| [("message".into(), Value::from(arguments).to_string().into())].into_iter().collect()),
)];

/// `flag` and `pass`, or `flag-75` for one that is 75% sure.
pub const SHORT_NAMES: ShortNames = ShortNames {
    write: |action| {
        let Judgement { flag, confidence } = Judgement::read(action["message"].as_str()?)?;
        let sureness = (100.0 * if flag { confidence } else { 1.0 - confidence }).round() as u32;
        let word = if flag { "flag" } else { "pass" };
        Some(if sureness == USUAL_SURENESS { word.into() } else { format!("{word}-{sureness}") })
    },
    read: |name| {
        let (word, sureness) = name
            .split_once('-')
            .map_or(Some((name, USUAL_SURENESS)), |(word, number)| Some((word, number.parse().ok()?)))?;
        let is_name = ["flag", "pass"].contains(&word) && sureness <= 100;
        is_name.then(|| object([("message", Judgement::sure(word == "flag", sureness).text().into())]))
    },
};
