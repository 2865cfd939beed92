//! The page's contact with the browser: it turns events into messages, and carries out the reducer's effects.

pub mod address;
#[cfg(feature = "full")]
mod background;
mod boot;
mod fetch;
pub mod files;
pub mod keyboard;
pub mod services;
pub mod swipe;

pub use boot::{APP_ID, start};

use address::Address;

use crate::ui::play::view::stage::BOARD_ID;
use crate::ui::shell::{Dispatch, Effect, Message};

/// Carries out effects, and holds whatever they leave running.
pub struct Effects {
    dispatch: Dispatch,
    pub address: Address,
    #[cfg(feature = "full")]
    features: background::FeatureEffects,
}

impl Effects {
    pub fn new(dispatch: &Dispatch) -> Self {
        Self {
            dispatch: dispatch.clone(),
            address: Address::default(),
            #[cfg(feature = "full")]
            features: background::FeatureEffects::new(dispatch),
        }
    }

    pub fn run(&mut self, effect: Effect) {
        match effect {
            Effect::PushAddress(hash) => self.address.push(&hash),
            Effect::ReplaceAddress(hash) => self.address.replace(hash),
            Effect::ApplyModes(modes) => address::apply_modes(&modes),
            Effect::KeepEpisodes(text) => services::keep_episodes(&text),
            Effect::SwitchTheme => services::switch_theme(),
            Effect::FocusBoard => services::focus(BOARD_ID),
            Effect::Copy(text) => services::copy(text, &self.dispatch),
            Effect::Download { name, text } => files::download(&name, &text),
            Effect::FetchData(data) => fetch::data(data, self.dispatch.reform(Message::DataFetched)),
            Effect::LoadFullBuild => boot::load_full_build(self.dispatch.reform(Message::FullBuildLoaded)),
            Effect::HandOver(handover) => {
                self.address.flush();
                boot::hand_over(&handover);
            }
            #[cfg(feature = "full")]
            Effect::Feature(effect) => self.features.run(effect),
        }
    }

    /// Carries out the effects that had to wait for the page to be drawn.
    pub fn rendered(&mut self) {
        #[cfg(feature = "full")]
        self.features.rendered();
    }
}
