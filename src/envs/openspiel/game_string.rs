//! OpenSpiel's way of naming a game together with its parameters, such as `catch(rows=5,columns=3)`.

use serde_json::Value;

use crate::engine::json::{Object, Options};
use crate::engine::{Error, quoted};
use crate::envs::registry::{Handle, Registry};

const PARAMETERS: &str = "game_params";

impl Registry {
    /// Finds an environment by its id or by a game string. The options are those that the string stands for.
    pub(crate) fn find_game(&self, text: &str) -> Result<(Handle, Object), Error> {
        let Some((id, rest)) = text.split_once('(') else { return Ok((self.find(text)?.clone(), Object::new())) };
        let env = self.find(id.trim())?;
        let refusal = || {
            Error::new(format!("{} is not a game string of OpenSpiel's, such as catch(rows=5,columns=3)", quoted(text)))
        };
        let list =
            rest.trim_end().strip_suffix(')').filter(|_| env.option(PARAMETERS).is_some()).ok_or_else(refusal)?;
        let mut parameters = Object::new();
        for pair in list.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (name, value) = pair.split_once('=').ok_or_else(refusal)?;
            parameters.insert(name.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.trim().into()));
        }
        let mut options = Object::new();
        options.insert(PARAMETERS.into(), parameters.into());
        Ok((env.clone(), options))
    }
}

/// Adds `given` to the options of a game string. A parameter in `given` replaces the string's of the same name.
pub fn with_given(mut named: Object, given: Object) -> Options {
    for (name, value) in given {
        match (named.get_mut(&name), value) {
            (Some(Value::Object(parameters)), Value::Object(more)) => parameters.extend(more),
            (_, value) => drop(named.insert(name, value)),
        }
    }
    named.into()
}
