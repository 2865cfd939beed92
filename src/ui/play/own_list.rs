//! What Play and the other views both know about a list that the user brought: presets never discard it, and it stays
//! out of sight until someone asks.

use crate::engine::json::{Field, Options, Shared};
use crate::envs::registry::Handle;

#[derive(Clone)]
pub enum Preset {
    /// A preset's options, as JSON.
    Options(String),
    /// Puts the user's list into play, or takes it out.
    OwnList,
}

#[derive(Clone, Default)]
pub struct OwnList {
    /// The user's list, while a preset's or the built-in one is in play.
    pub set_aside: Option<Shared>,
    /// Whether it may be shown, with any other option that gives answers away.
    pub is_shown: bool,
}

impl OwnList {
    /// The options after `preset`. The user's list stays, unless the preset has one too.
    pub fn apply(&mut self, preset: Preset, env: &Handle, now: &Options) -> Options {
        let (name, own) = (env.list_name().unwrap_or_default(), env.own_list(now).cloned());
        let mut options = now.clone();
        let list = match preset {
            Preset::Options(json) => {
                options = Options::of_json(&json);
                options.take(name).or(own.clone())
            }
            Preset::OwnList => {
                options.take(name);
                self.set_aside.clone().filter(|_| own.is_none())
            }
        };
        self.set_aside = own.filter(|own| Some(own) != list.as_ref()).or(self.set_aside.take());
        if let Some(list) = list {
            options.set(name, list);
        }
        options
    }

    /// Whether the user's list is in play, or `None` if there is no such list.
    pub fn is_in_play(&self, env: &Handle, options: &Options) -> Option<bool> {
        Some(env.own_list(options).is_some()).filter(|is_in_play| *is_in_play || self.set_aside.is_some())
    }

    pub fn conceals(&self, field: Field, env: &Handle, options: &Options) -> bool {
        !self.is_shown && is_secret(field, env, options)
    }
}

/// Whether the option is set to something that gives answers away.
pub fn is_secret(field: Field, env: &Handle, options: &Options) -> bool {
    let is_list = env.list_name() == Some(field.name);
    let value = if is_list { env.own_list(options) } else { options.get(field.name) };
    field.is_secret() && value.is_some()
}
