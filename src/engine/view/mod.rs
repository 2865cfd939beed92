//! What games draw themselves with. The page knows a game's view only as an [`AnyView`].

#[cfg(feature = "web")]
pub(crate) mod elements;
#[cfg(feature = "web")]
mod plain;
#[cfg(feature = "web")]
mod scene;
#[cfg(feature = "web")]
pub(crate) mod shapes;

#[cfg(feature = "web")]
pub(crate) use scene::{ACTION_ATTRIBUTE, AnyView, DIAL_ATTRIBUTE, Drawing, KEY_ATTRIBUTE, Request, Scene, View};
#[cfg(not(feature = "web"))]
pub(crate) use without_page::{AnyView, View};

/// The keys that end a spelled word and that take its last letter back, named as in `KeyboardEvent.key`.
pub(crate) const ENTER: &str = "Enter";
pub(crate) const BACKSPACE: &str = "Backspace";

/// Stand-ins, so that an entry can name its view in a build that has no page.
#[cfg(not(feature = "web"))]
mod without_page {
    pub trait View {}

    impl<E> View for E {}

    pub struct AnyView;

    impl AnyView {
        pub const PLAIN: Self = Self;

        #[expect(clippy::extra_unused_type_parameters, reason = "it must match the page's own `AnyView::of`")]
        pub fn of<E>() -> Self {
            Self
        }
    }
}
