use super::{AnyEpisode, Object, Options, members, shown};
use crate::engine::{Agent, Error, Tabular};

/// What a table is learned on: one layout with its rewards and chances. An agent plays only its own world.
#[derive(Clone, PartialEq)]
pub struct World {
    /// The options that give this world, in a standard form and without the step limit.
    pub options: Object,
    /// The option's name and its value.
    pub step_limit: (&'static str, u32),
    pub state_count: usize,
    pub has_hidden_state: bool,
    pub action_names: &'static [&'static str],
    /// For each state its legal columns, one bit each, unless all always are.
    legal: Option<Vec<u32>>,
}

impl World {
    pub fn of<E: Tabular>(episode: &AnyEpisode) -> Option<Self> {
        let (table, episode) = (E::TABLE, episode.typed::<E>()?);
        let sight = episode.rules().sight(episode.game());
        let state_count = (table.state_count)(&sight);
        Some(Self {
            options: members((table.world)(episode)),
            step_limit: (E::STEP_LIMIT_OPTION, episode.step_limit()),
            state_count,
            has_hidden_state: table.has_hidden_state,
            action_names: table.action_names,
            legal: table.legal.map(|legal| (0..state_count).map(|state| legal(&sight, state)).collect()),
        })
    }

    pub fn is_legal(&self, state: usize, column: usize) -> bool {
        column < self.action_names.len() && self.legal.as_ref().is_none_or(|legal| legal[state] >> column & 1 == 1)
    }

    /// Options that give this world whatever the seed.
    pub fn reset_options(&self) -> Options {
        let mut options = self.options.clone();
        options.insert(self.step_limit.0.into(), self.step_limit.1.into());
        options.into()
    }

    /// Refuses an agent that was trained on `trained_on`, if that is another world.
    pub fn admit(&self, trained_on: &Self) -> Result<(), Error> {
        match difference(&trained_on.options, &self.options) {
            None => Ok(()),
            Some(difference) => Err(Error::new(format!("it was trained on another world, {difference}"))),
        }
    }

    pub fn check_fit(&self, agent: &Agent) -> Result<(), Error> {
        let (rows, states) = (agent.len(), self.state_count);
        if rows != states {
            return Err(Error::new(format!("the agent knows {rows} states, but this world has {states}")));
        }
        if agent.iter().enumerate().all(|(state, &column)| self.is_legal(state, column.into())) {
            Ok(())
        } else {
            Err(Error::new("the agent takes an action that this world does not allow"))
        }
    }
}

/// The first difference, in words.
fn difference(theirs: &Object, ours: &Object) -> Option<String> {
    let (name, their_value) = theirs.iter().find(|(name, value)| ours.get(*name) != Some(value))?;
    let our_value = ours.get(name).unwrap_or_default();
    if let (Some(theirs), Some(ours)) = (their_value.as_object(), our_value.as_object()) {
        return difference(theirs, ours);
    }
    let (there, here) = (shown(their_value), shown(our_value));
    Some(if there == here { format!("with other {name}") } else { format!("where {name} is {there} and not {here}") })
}
