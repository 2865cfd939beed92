//! Language models in the page: their settings, one at play, one entered in Compare, and results files.

mod form;
mod kept_run;
mod play;
mod rollouts;
mod run;
mod runner;
mod saved;
mod trouble;

pub use form::{Entered, FormMessage, ModelForm, Test};
pub use play::{ModelPlay, ModelPlayMessage};
pub use rollouts::{Rollouts, RolloutsMessage};
pub use run::ModelRun;
pub use runner::{AT_A_TIME, ModelRunMessage, ModelRunner, RunCommand, stops_run};
pub use saved::{SavedFile, SavedMessage, SavedResults};
pub use trouble::Trouble;
