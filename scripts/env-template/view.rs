use super::rules::Rules;
use crate::envs::view::{View, readme};

/// Without a `board` of its own, it shows its observation as text.
impl View for Rules {
    const README: &'static str = readme!("template_id");
}
