//! An agent as a file. The format is in docs/formats.md.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::actions::MOST_ACTIONS;
use super::agent::{Agent, Brain, Senses};
use super::lookup::Lookup;
use super::network::{HIDDEN, Network};
use super::progress::Progress;
use crate::engine::Error;
use crate::engine::json::{Object, Options};
use crate::files::documents::parse_json;
use crate::lab::learn::{Algorithm, Settings};
use crate::record::{FORMAT, Record, check_format};

const KIND: &str = "network";
/// No sum in the network overflows below this.
const LARGEST_WEIGHT: f32 = 1e9;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    kind: String,
    env: String,
    options: Object,
    algorithm: Algorithm,
    settings: Settings,
    progress: Progress,
    senses: Senses,
    actions: Vec<Value>,
    value_unit: f32,
    /// The network's layers, or the table's rows, as little-endian floats in Base64.
    weights: Vec<String>,
}

/// An agent, with the environment and the options that it was trained on.
#[derive(Clone)]
pub struct Opened {
    pub agent: Agent,
    pub env_id: String,
    pub options: Options,
}

impl Agent {
    pub fn to_file(&self, home: &Record) -> String {
        let encoded = |weights: &[f32]| {
            BASE64_STANDARD.encode(weights.iter().flat_map(|weight| weight.to_le_bytes()).collect::<Vec<u8>>())
        };
        let stored = Stored {
            format: FORMAT,
            kind: KIND.into(),
            env: home.env.id().into(),
            options: home.options.to_object(),
            algorithm: self.algorithm,
            settings: self.settings,
            progress: self.progress.clone(),
            senses: self.senses.clone(),
            actions: self.actions.clone(),
            value_unit: self.value_unit,
            weights: match &self.brain {
                Brain::Network(network) => network.layers().map(encoded).into(),
                Brain::Table(table) => table.0.iter().map(|row| encoded(row)).collect(),
            },
        };
        serde_json::to_string(&stored).unwrap_or_default() + "\n"
    }

    /// `None` if the text is JSON of another kind, such as the agent of a game's table.
    pub fn read(text: &str) -> Result<Option<Opened>, Error> {
        let document = parse_json(text)?;
        if document["kind"] != KIND {
            return Ok(None);
        }
        check_format(&document["format"])?;
        let damaged = |cause: &dyn std::fmt::Display| Error::new(format!("the agent is damaged: {cause}"));
        let stored: Stored = serde_path_to_error::deserialize(document).map_err(|error| damaged(&error))?;
        let Stored { env, options, algorithm, settings, progress, senses, actions, value_unit, weights, .. } = stored;
        let are_senses_sound = match &senses {
            Senses::Encoding(_) => algorithm.has_network(),
            Senses::Features(features) => features.is_sound(),
        };
        if !are_senses_sound
            || actions.len() > MOST_ACTIONS
            || !progress.is_sound()
            || !(0.0..=f32::MAX).contains(&value_unit)
        {
            return Err(damaged(&"it holds a number that cannot have been learned"));
        }
        let rows = weights.iter().map(|text| decoded(text)).collect::<Option<Vec<_>>>();
        let brain = rows.and_then(|rows| {
            if algorithm.has_network() {
                network_of(&rows, senses.count(), actions.len())
            } else {
                Some(Brain::Table(Lookup(rows)))
            }
        });
        let brain = brain.ok_or_else(|| damaged(&"its weights do not fit its inputs and its actions"))?;
        let agent = Self { algorithm, settings: settings.checked()?, senses, actions, brain, value_unit, progress };
        Ok(Some(Opened { agent, env_id: env, options: options.into() }))
    }
}

fn decoded(text: &str) -> Option<Vec<f32>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (whole, []) = bytes.as_chunks() else { return None };
    whole.iter().map(|bytes| Some(f32::from_le_bytes(*bytes)).filter(|weight| weight.is_finite())).collect()
}

fn network_of(layers: &[Vec<f32>], features: usize, actions: usize) -> Option<Brain> {
    let is_blank = layers.first()?.is_empty();
    if layers.len() != 5
        || !(is_blank || layers[0].len() / HIDDEN == features)
        || layers.iter().flatten().any(|weight| weight.abs() > LARGEST_WEIGHT)
    {
        return None;
    }
    let mut network =
        if is_blank { Network::zeros(0, HIDDEN, 1) } else { Network::zeros(features, HIDDEN, actions + 1) };
    for (own, stored) in network.layers_mut().into_iter().zip(layers) {
        (own.len() == stored.len()).then(|| own.copy_from_slice(stored))?;
    }
    Some(Brain::Network(network.into()))
}
