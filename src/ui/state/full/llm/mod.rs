//! Language models in the page: their settings, one at play,  and results files.

mod form;

mod play;
mod rollouts;

mod saved;
mod trouble;

pub use form::{Entered, FormMessage, ModelForm, Test};
pub use play::{ModelPlay, ModelPlayMessage};
pub use rollouts::{Rollouts, RolloutsMessage};

pub use saved::{SavedFile, SavedMessage, SavedResults};
pub use trouble::Trouble;
