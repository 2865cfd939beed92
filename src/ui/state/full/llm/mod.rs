//! Language models in the page: their settings, one at play, one entered in Compare, and the rollouts of a results file.

mod form;
mod play;
mod rollouts;
mod run;
mod trouble;

pub use form::{Entered, FormMessage, ModelForm, Test};
pub use play::{ModelPlay, ModelPlayMessage};
pub use rollouts::{Rollouts, RolloutsMessage};
pub use run::{AT_A_TIME, ModelRun, ModelRunMessage, ModelRunner, stops_run};
pub use trouble::Trouble;
