use super::Features;
use crate::ui::shell::{Event, Outbox, State};

/// A part of the page with its own state. It may read the rest of the page, but it changes that only by sending
/// messages. While one of its methods runs, `state` holds a blank in its place, so `Default` must be cheap.
pub trait Feature: Default {
    type Message;

    fn update(&mut self, message: Self::Message, state: &State, out: &mut Outbox);

    fn on_event(&mut self, _event: &Event, _state: &State, _out: &mut Outbox) {}

    /// Catches up with the rest of the page, once no message is waiting. It is called until it sends no message.
    fn settle(&mut self, _state: &State, _out: &mut Outbox) {}

    /// How often it wants [`Event::Beat`], if it wants any.
    fn beat_ms(&self) -> Option<u32> {
        None
    }
}

impl State {
    /// Lets a feature change itself, while it can only read the rest.
    pub(super) fn lend<F: Feature>(&mut self, place: fn(&mut Features) -> &mut F, change: impl FnOnce(&mut F, &State)) {
        let mut feature = std::mem::take(place(&mut self.features));
        change(&mut feature, self);
        *place(&mut self.features) = feature;
    }
}

impl Outbox {
    pub fn announce(&mut self, event: Event) {
        self.send(event);
    }
}

/// Writes the state and the messages of the listed features, and the code that calls each.
macro_rules! features {
    ($($name:ident: $feature:ty, $variant:ident($message:ty);)*) => {
        #[derive(Default)]
        pub struct Features {
            $(pub $name: $feature,)*
            awaited_player: Option<crate::ui::play::PlayerChoice>,
        }

        #[derive(Clone)]
        pub enum FeatureMessage {
            Shell(Command),
            All(Event),
            $($variant($message),)*
        }

        features!(from Shell(Command), All(Event), $($variant($message)),*);

        impl Features {
            pub(super) fn beat_ms(&self) -> Option<u32> {
                None$(.or_else(|| self.$name.beat_ms()))*
            }

            #[cfg(feature = "web")]
            const STYLES: &[&str] = &[$(<$feature as Draw>::STYLE),*];
        }

        impl State {
            pub(super) fn update_feature(&mut self, message: FeatureMessage, out: &mut Outbox) {
                match message {
                    _ if self.host.is_small_build => {}
                    FeatureMessage::Shell(command) => self.obey(command, out),
                    FeatureMessage::All(event) => self.tell_features(&event, out),
                    $(FeatureMessage::$variant(message) => {
                        self.lend(|all| &mut all.$name, |own, state| Feature::update(own, message, state, out))
                    })*
                }
            }

            fn tell_features(&mut self, event: &Event, out: &mut Outbox) {
                $(self.lend(|all| &mut all.$name, |own, state| own.on_event(event, state, out));)*
            }

            /// Returns false as soon as a feature sends a message, which must be handled first.
            pub(super) fn settle_features(&mut self, out: &mut Outbox) -> bool {
                if self.host.is_small_build {
                    return true;
                }
                self.settle_player(out);
                $(
                    self.lend(|all| &mut all.$name, |own, state| own.settle(state, out));
                    if !out.messages.is_empty() {
                        return false;
                    }
                )*
                self.tell_features(&Event::Settled, out);
                out.messages.is_empty()
            }

            /// What the first feature that wants `slot` draws there.
            #[cfg(feature = "web")]
            pub fn draw(&self, slot: super::Slot, dispatch: &super::Dispatch) -> Option<yew::Html> {
                match slot {
                    super::Slot::Style => Some(view::style()),
                    _ => None$(.or_else(|| self.features.$name.draw(slot, self, dispatch)))*,
                }
            }
        }
    };
    (from $($variant:ident($message:ty)),*) => {$(
        impl From<$message> for Message {
            fn from(message: $message) -> Self {
                Self::Feature(FeatureMessage::$variant(message))
            }
        }
    )*};
}

pub(super) use features;
