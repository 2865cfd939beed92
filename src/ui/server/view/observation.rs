//! Lays out the board of a game that the page knows nothing of.

use serde_json::Value;
use yew::prelude::*;

use super::value::{Part, named};
use crate::engine::json::{Schemas, StepResult, reward_of};
use crate::engine::{self, excerpt};
use crate::ui::server::shape::board::{Arrangement, Board, Entry};
use crate::ui::widgets::block;

/// `results` runs from the reset to the step in view. The panes stay as they were scrolled for as long as `episode` does.
pub fn view(episode: u32, results: &[StepResult], schemas: &Schemas) -> Html {
    let (board, step) = (Board::new(results, schemas), results.len() - 1);
    let class = match board.arrangement {
        Arrangement::Stacked => "stacked",
        Arrangement::Beside => "in-columns",
        Arrangement::Scene => "with-scene",
    };
    let is_empty = board.scene.is_empty() && board.task.is_empty() && board.returned.is_empty() && step == 0;
    html! {
        <div key={episode} class={classes!("observation", class)}>
            if !board.scene.is_empty() {
                <div class="scene" style={format!("--figures:{}", board.scene.len())}>{for board.scene.iter().map(figure)}</div>
            }
            <div class="panes">
                if !board.task.is_empty() {
                    <div class="pane" role="group" aria-label="Fields" tabindex="0">{facts(&board.task, &schemas.observation)}</div>
                }
                if is_empty {
                    {block("p", "pane note", "The observation is empty.")}
                }
                {returned(&board, step, reward_of(&results[step]))}
            </div>
        </div>
    }
}

fn returned(board: &Board, step: usize, reward: Option<f64>) -> Html {
    // Below a scene, the caption tells the reward.
    let reward = reward.filter(|_| step > 0 && board.arrangement != Arrangement::Scene);
    if board.returned.is_empty() && reward.is_none() {
        let note = if step == 0 { "What each step returns is shown here." } else { "This step returned nothing more." };
        return if board.arrangement == Arrangement::Beside {
            block("p", "pane returned awaited", note)
        } else {
            Html::default()
        };
    }
    let heading = if step == 0 { "The reset returned".into() } else { format!("Step {step} returned") };
    let paid = reward.map(|reward| {
        let class = classes!("paid", (reward > 0.0).then_some("gain"), (reward < 0.0).then_some("loss"));
        html! { <span {class}>{"reward "}<b>{engine::figure(reward)}</b></span> }
    });
    // It is keyed, so that each step's news opens scrolled to its top.
    let pane = html! {
        <div key={step} class="pane returned" role="group" aria-label="What the step returned" tabindex="0">
            <h2>{heading}{paid}</h2>
            if !board.returned.is_empty() { {facts(&board.returned, &Value::Null)} }
        </div>
    };
    html! { <>{pane}</> }
}

fn part(entry: &Entry) -> Part<'_> {
    Part { name: &entry.name, value: &entry.value, before: entry.before.as_ref(), depth: 0 }
}

fn kept_note(step: Option<usize>) -> Html {
    match step {
        Some(0) => block("small", "", "as at the reset"),
        Some(step) => block("small", "", format!("as at step {step}")),
        None => Html::default(),
    }
}

fn facts(entries: &[Entry], schema: &Value) -> Html {
    let is_note_shared = entries.len() > 1 && entries.iter().all(|entry| entry.kept_from == entries[0].kept_from);
    let fact = |entry: &Entry| {
        let description = schema["properties"][&entry.name]["description"].as_str();
        let note = kept_note(entry.kept_from.filter(|_| !is_note_shared));
        named(part(entry), &entry.shape, entry.width, description, note)
    };
    let list = block("dl", "facts", entries.iter().map(fact).collect::<Html>());
    html! { <>{kept_note(entries.first().filter(|_| is_note_shared).and_then(|entry| entry.kept_from))}{list}</> }
}

fn figure(entry: &Entry) -> Html {
    html! {
        <figure>
            <figcaption>{excerpt(&entry.name)}{kept_note(entry.kept_from)}</figcaption>
            <div class="frame">{part(entry).drawn_as(&entry.shape)}</div>
        </figure>
    }
}
