//! Reads a reply where any text is an action. The text must reach the environment exactly as the model wrote it.

use serde_json::Value;

use super::Reader;
use super::notation::object_at;
use crate::engine::json::check::required;
use crate::engine::json::tool::Tool;
use crate::engine::json::{Description, fields, finite_values, listed_actions};
use crate::lab::llm::moves::action_from;

const FENCE: &str = "```";

/// The tool and the argument that a reply's text fills, if the environment needs nothing but one free text.
pub fn free_argument<'a>(env: &'a Description, observation: &Value) -> Option<(&'a Tool, String)> {
    let [tool] = &*env.tools else { return None };
    let schema = tool.input_schema(&env.schemas().action);
    let field = match required(&schema).collect::<Vec<_>>()[..] {
        [name] => fields(&schema).find(|field| field.name == name)?,
        [] if fields(&schema).count() == 1 => fields(&schema).next()?,
        _ => return None,
    };
    let is_free = field.takes("string")
        && finite_values(&schema["properties"][field.name]).is_none()
        && listed_actions(&env.schemas().action, observation).is_empty();
    is_free.then(|| (tool, field.name.into()))
}

impl Reader<'_> {
    /// A tool call that the endpoint did not parse; or else the last `<answer>` block, the last fenced block, or all.
    pub fn free_text_action(&self, (tool, argument): (&Tool, String), reply: &str, is_cut_off: bool) -> Option<Value> {
        if let Some(call) = self.first_call(reply) {
            return call;
        }
        let set_apart = last_answer(reply).or_else(|| last_fenced(reply));
        let text = set_apart.or(Some(reply).filter(|_| !is_cut_off && !reply.is_empty()))?;
        let last_line = reply.lines().next_back().filter(|_| set_apart.is_none());
        let as_call = [Some(text), last_line].into_iter().flatten().find_map(|text| self.action_as_json(tool, text));
        as_call.or_else(|| action_from(self.env, tool, &[(argument, text.into())].into_iter().collect()))
    }

    /// The action, if all of `text` is a call of the tool or its arguments. Any other JSON is the answer itself.
    fn action_as_json(&self, tool: &Tool, text: &str) -> Option<Value> {
        let text = Some(text.trim()).filter(|text| text.starts_with('{'))?;
        let (object, _) = object_at(text).filter(|(_, length)| *length == text.len())?;
        let schema = tool.input_schema(&self.env.schemas().action);
        let are_arguments = object.as_object()?.keys().all(|name| schema["properties"].get(name).is_some());
        self.action_in(&object).filter(|_| are_arguments || object["name"] == *tool.name)
    }
}

fn last_answer(reply: &str) -> Option<&str> {
    let lower = reply.to_ascii_lowercase();
    let end = lower.rfind("</answer>")?;
    let start = lower[..end].rfind("<answer>")? + "<answer>".len();
    Some(reply[start..end].trim_matches(['\r', '\n']))
}

/// As in Markdown, a block ends at a line of at least as many backticks as opened it.
pub fn last_fenced(reply: &str) -> Option<&str> {
    let (mut found, mut open, mut position) = (None, None, 0);
    for line in reply.split_inclusive('\n') {
        let (trimmed, next) = (line.trim(), position + line.len());
        let after_ticks = trimmed.trim_start_matches('`');
        let ticks = trimmed.len() - after_ticks.len();
        match open {
            None if ticks >= FENCE.len() => match after_ticks.strip_suffix(&trimmed[..ticks]) {
                Some(inline) => found = Some(inline),
                None => open = Some((ticks, next)),
            },
            Some((least, start)) if ticks >= least && after_ticks.is_empty() => {
                (found, open) = (Some(reply[start..position].trim_end_matches(['\r', '\n'])), None);
            }
            _ => {}
        }
        position = next;
    }
    found
}
