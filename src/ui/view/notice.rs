//! The card that floats over the page: an error with a way on, the links to share, the keys, or a confirmation.

use yew::prelude::*;

use super::Dispatch;
use super::widgets::{Button, block, group, icons};
use crate::engine::counted;
use crate::ui::state::{Message, Notice, Problem, State};

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let (problem, information) = match &state.notice {
        Some(Notice::Problem(problem)) => (Some(explain(problem, state, dispatch)), None),
        Some(Notice::Share { links, copied }) => (None, Some(share(links, copied.as_ref(), dispatch))),
        Some(Notice::Information(text)) => (None, Some(block("strong", "", text.clone()))),
        Some(Notice::Keys) => (None, Some(keys(state))),
        None => (None, None),
    };
    let card = |content: Html| {
        let close =
            Button::new("Dismiss").icon(icons::CLOSE).class("quiet icon-only").sends(dispatch, Message::DismissNotice);
        #[cfg(feature = "full")]
        let pager = state
            .full
            .record_file
            .as_ref()
            .filter(|file| file.record_count() > 1)
            .map(|file| super::full::record_pager(file, dispatch))
            .unwrap_or_default();
        #[cfg(not(feature = "full"))]
        let pager = Html::default();
        group("div", "notice", [group("div", "notice-body", [content, pager]), close])
    };
    // The status region stays in the page, since screen readers miss one that arrives with its text.
    html! {
        <aside class="notices" aria-label="Notices">
            {problem.map(|content| html! { <div role="alert" data-testid="error">{card(content)}</div> })}
            <div aria-live="polite">{information.map(card)}</div>
        </aside>
    }
}

fn explain(problem: &Problem, state: &State, dispatch: &Dispatch) -> Html {
    let playable = problem.playable.as_ref().map(|timeline| {
        let label = match timeline.step_count() {
            0 => "Open it at the start".into(),
            steps => format!("Open its first {}", counted(steps, "step")),
        };
        Button::new(label).sends(dispatch, Message::OpenPlayablePart)
    });
    let way_on = problem.way_on.clone().map(|(label, hash)| Button::new(label).sends(dispatch, Message::Go(hash)));
    let comfort = match (&state.setup, &state.play) {
        (Some(_), _) => "Nothing was lost.",
        (None, Some(_)) => "Your episode is as it was.",
        (None, None) => "You can pick an environment below.",
    };
    html! {
        <>
            {block("p", "", html! { <><strong>{&problem.title}{": "}</strong>{problem.error.to_string()}{"."}</> })}
            {group("div", "ways-on", [block("span", "note", comfort), playable.unwrap_or_default(), way_on.unwrap_or_default()])}
        </>
    }
}

fn keys(state: &State) -> Html {
    let own = state.play_in_view().map(|play| ("This game", play.timeline.env().view.hint));
    let rows = own.into_iter().chain([
        ("Space", "Play or pause."),
        ("Comma, full stop", "One step back, one step forward."),
        ("Arrows, Space", "On a map in Learn or Edit: move, and paint."),
        ("Tab", "Go to the next control."),
        ("Esc", "Close this, or stop presenting."),
        ("?", "Show these keys."),
    ]);
    let rows = rows.flat_map(|(key, effect)| [block("dt", "", key), block("dd", "", effect)]);
    [block("strong", "", "Keys"), block("dl", "key-sheet", rows.collect::<Html>())].into_iter().collect()
}

fn share(links: &[(&'static str, String)], copied: Option<&String>, dispatch: &Dispatch) -> Html {
    let row = |(title, link): &(&'static str, String)| {
        let label = if copied == Some(link) { "Copied" } else { "Copy" };
        html! {
            <div class="share-row">
                <label>{*title}<input readonly=true value={link.clone()} /></label>
                {Button::new(label).icon(icons::COPY).sends(dispatch, Message::Copy(link.clone()))}
            </div>
        }
    };
    let heading = if copied.is_some() { "Link copied" } else { "Select a link and copy it" };
    html! { <>{block("strong", "", heading)}{for links.iter().map(row)}</> }
}
