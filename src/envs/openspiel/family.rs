//! All OpenSpiel games as one environment. The game is chosen by the same variables as in OpenEnv's own image.

use crate::engine::json::Object;
use crate::engine::{Error, listed, quoted};
use crate::envs::registry::{Handle, Registry};

pub const FAMILY: &str = "openspiel";
const GAME_VARIABLE: &str = "OPENSPIEL_GAME";
const USUAL_GAME: &str = "catch";
const OPTION_VARIABLES: [(&str, &str); 2] =
    [("agent_player", "OPENSPIEL_AGENT_PLAYER"), ("opponent_policy", "OPENSPIEL_OPPONENT_POLICY")];

pub fn chosen(registry: &Registry, variable: fn(&str) -> Option<String>) -> Result<(Handle, Object), Error> {
    let is_game = |env: &Handle| env.option("game_params").is_some();
    let name = variable(GAME_VARIABLE).unwrap_or_else(|| USUAL_GAME.into());
    let found = registry.find_game(name.trim());
    let (game, mut parameters) = if name.contains('(') { Some(found?) } else { found.ok() }
        .filter(|(env, _)| is_game(env))
        .ok_or_else(|| {
            let known = listed(registry.iter().filter(|env| is_game(env)).map(|env| env.id()));
            Error::new(format!("{GAME_VARIABLE} is {}; the games are {known}", quoted(&name)))
        })?;
    let options = OPTION_VARIABLES
        .into_iter()
        .filter_map(|(option, name)| Some((option.into(), game.option(option)?.read_typed(&variable(name)?))));
    parameters.extend(options);
    Ok((game, parameters))
}
