//! Language models in the page: one at play, one entered in Compare, and the rollouts of a results file.

mod advice;
mod fetch;
mod form;
mod form_view;
mod player;
mod rollouts;
mod transcript;
mod trial;
mod trial_view;

pub use form::{FormMessage, ModelForm};
pub use player::{ModelPlayer, PlayerMessage};
pub use rollouts::{Rollouts, RolloutsMessage};
pub use transcript::follow_latest;
pub use trial::{ModelTrial, TrialMessage};
