use serde_json::{Value, json};

use super::{ActionForm, Control, with_typed};
use crate::engine::json::{Description, Schemas};

fn env(action: Value) -> Description {
    Description::new("server".into(), Box::new(|| Schemas { action, ..Schemas::default() }))
}

fn typed(texts: &[(&str, &str)]) -> ActionForm {
    let mut form = ActionForm::default();
    for (name, text) in texts {
        form.enter((*name).into(), (*text).into());
    }
    form
}

#[test]
fn a_category_s_button_takes_the_reply_along_and_only_what_was_sent_is_cleared() {
    let properties = json!({"category": {"enum": ["billing", "login"]}, "reply": {"type": "string"}});
    let env = env(json!({"properties": properties, "required": ["category"]}));
    let (mut form, button) = (typed(&[("reply", "Sorry.\n\nAnn ")]), json!({"category": "login"}));
    assert!(form.has_more_than(&env, std::slice::from_ref(&button)));
    let sent = with_typed(&button, &form.fields(&env)).unwrap();
    assert_eq!(sent, json!({"category": "login", "reply": "Sorry.\n\nAnn "}));

    form.clear_if_sent(&env, &button);
    assert_eq!(form.fields(&env)[1].text, "Sorry.\n\nAnn ");
    form.clear_if_sent(&env, &sent);
    assert_eq!(with_typed(&button, &form.fields(&env)).unwrap(), button);
}

#[test]
fn a_button_is_not_sent_without_other_fields_that_cannot_be_read() {
    let env = env(json!({"properties": {"go": {"enum": [1]}}, "required": ["go"], "x-learned": true}));
    let pressed = |others| with_typed(&json!({"go": 1}), &typed(&[("other fields", others)]).fields(&env));
    assert_eq!(pressed(r#"{"far": true}"#).unwrap(), json!({"go": 1, "far": true}));
    assert!(pressed("far").unwrap_err().to_string().contains("must be a JSON object"));
}

#[test]
fn a_list_of_bounded_numbers_has_a_slider_for_each() {
    let number = |least: f64, most: f64| json!({"type": "number", "minimum": least, "maximum": most});
    let items = json!([number(-0.4000000059604645, 0.4000000059604645), number(2.0, 5.0)]);
    let list =
        json!({"type": "array", "minItems": 3, "maxItems": 3, "prefixItems": items, "items": {"type": "number"}});
    let env = env(json!({"properties": {"action": list}, "required": ["action"]}));
    let inputs = ActionForm::default().fields(&env);
    let Control::Slider(slider) = &inputs[0].control else { panic!("{:?}", inputs[0].control) };
    assert_eq!([&slider.least, &slider.most, &slider.step], ["-0.4", "0.4", "0.001"]);
    assert_eq!(ActionForm::default().action(&env).unwrap(), json!({"action": [0, 3.5, 0]}));
    assert_eq!(typed(&[("action[2]", "-.5")]).action(&env).unwrap(), json!({"action": [0, 3.5, -0.5]}));
    assert_eq!(typed(&[("action[1]", "")]).action(&env).unwrap_err().to_string(), r#""action[1]" needs a value"#);
}

#[test]
fn a_control_suits_its_schema() {
    let optional_text = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
    assert_eq!(Control::of(&optional_text), Control::Text);
    assert_eq!(Control::of(&json!({"type": "string", "maxLength": 1})), Control::Line);
    assert_eq!(Control::of(&json!({"type": "string", "pattern": "^(a+|b)$"})), Control::Text);
    let kinds = Control::of(&json!({"type": "string", "pattern": "^(dig|mark)$"}));
    assert_eq!(kinds, Control::Menu(vec!["dig".into(), "mark".into()]));
    assert_eq!(Control::of(&json!({"type": "number", "minimum": -3.4e38, "maximum": 3.4e38})), Control::Line);
}

#[test]
fn a_list_of_texts_is_typed_a_line_each() {
    let env = env(json!({"properties": {"issues": {"type": "array", "items": {"type": "string"}}}}));
    let action = typed(&[("issues", "no index, so slow\nwrong join\n")]).action(&env).unwrap();
    assert_eq!(action, json!({"issues": ["no index, so slow", "wrong join"]}));
}
