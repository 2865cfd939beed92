//! Plain elements. They cost fewer bytes and less time than `html!` does.

use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, Attributes, VTag};

/// An element with nothing but a class and its content.
pub fn block(tag: &'static str, class: &'static str, content: impl Into<Html>) -> Html {
    plain_block(tag, class, content.into())
}

fn plain_block(tag: &'static str, class: &'static str, content: Html) -> Html {
    // Not `html!`, which would parse the class into a hash set at every render.
    let mut element = VTag::new(tag);
    let values = [(!class.is_empty()).then_some(AttributeOrProperty::Static(class))];
    element.set_attributes(Attributes::Dynamic { keys: &["class"], values: values.into() });
    if let Some(children) = element.children_mut() {
        *children = content;
    }
    element.into()
}

pub fn group<const N: usize>(tag: &'static str, class: &'static str, children: [Html; N]) -> Html {
    plain_block(tag, class, Vec::from(children).into_iter().collect())
}
