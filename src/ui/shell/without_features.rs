//! What stands in for `features` in the page's small build, which has the gallery and Play alone.

use super::{Event, Outbox, State};
use crate::envs::registry::Handle;

#[derive(Default)]
pub struct Features {}

#[derive(Clone, Default)]
pub struct Storage {}

#[derive(Clone)]
pub enum FeatureMessage {}

pub enum FeatureEffect {}

impl Features {
    pub(super) fn beat_ms(&self) -> Option<u32> {
        None
    }

    pub(super) fn training_seed(&self, _env: &Handle) -> Option<u64> {
        None
    }
}

impl Outbox {
    pub fn announce(&mut self, _event: Event) {}
}

impl State {
    pub(super) fn update_feature(&mut self, message: FeatureMessage, _out: &mut Outbox) {
        match message {}
    }

    pub(super) fn settle_features(&mut self, _out: &mut Outbox) -> bool {
        true
    }

    pub fn pager_title(&self) -> Option<String> {
        None
    }

    pub(super) fn has_pending_list(&self) -> bool {
        false
    }

    pub fn trained_policy(&self) -> Option<&crate::engine::json::Policy> {
        None
    }

    pub fn has_rollouts(&self) -> bool {
        false
    }

    #[cfg(feature = "web")]
    pub fn draw(&self, _slot: super::Slot, _dispatch: &super::Dispatch) -> Option<yew::Html> {
        None
    }
}
