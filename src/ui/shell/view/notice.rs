//! The card below the header: an error with a way on, the links to share, the keys, or a confirmation.

use yew::prelude::*;

use crate::engine::counted;
use crate::ui::shell::{Dispatch, Message, Notice, Problem, Slot, State};
use crate::ui::widgets::{Button, block, group, icons};

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let (file_title, pager) = (state.pager_title(), state.draw(Slot::Pager, dispatch));
    let with_pager = |content: Html| html! { <>{content}{pager.clone().unwrap_or_default()}</> };
    let (problem, information) = match &state.notice {
        Some(Notice::Problem(problem)) => (Some(with_pager(explain(problem, state, dispatch))), None),
        Some(Notice::Share { links, copied, offers_file }) => {
            (None, Some(share(links, copied.as_ref(), *offers_file, dispatch)))
        }
        Some(Notice::Information(text)) => (None, Some(with_pager(block("strong", "", text.clone())))),
        Some(Notice::Keys) => (None, Some(keys(state))),
        None => (None, file_title.map(|title| with_pager(block("strong", "", title)))),
    };
    // What the visitor has asked for may lie over the page. All else makes room for itself.
    let class =
        if matches!(state.notice, Some(Notice::Share { .. } | Notice::Keys)) { "notice floating" } else { "notice" };
    let card = |content: Html| {
        let close =
            Button::new("Dismiss").icon(icons::CLOSE).class("quiet icon-only").sends(dispatch, Message::DismissNotice);
        group("div", class, [block("div", "notice-body", content), close])
    };
    // The status region stays in the page, since screen readers miss one that arrives with its text.
    html! {
        <aside class="notices" aria-label="Notices">
            {problem.map(|content| html! { <div role="alert" data-testid="error">{card(content)}</div> })}
            <div aria-live="polite">{information.map(card)}</div>
            {state.draw(Slot::Warning, dispatch).unwrap_or_default()}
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

fn share(links: &[(&'static str, String)], copied: Option<&String>, offers_file: bool, dispatch: &Dispatch) -> Html {
    let row = |(title, link): &(&'static str, String)| {
        let label = if copied == Some(link) { "Copied" } else { "Copy" };
        html! {
            <div class="share-row">
                <label>{*title}<input readonly=true value={link.clone()} /></label>
                {Button::new(label).icon(icons::COPY).sends(dispatch, Message::Copy(link.clone()))}
            </div>
        }
    };
    let (heading, why_file) = match links {
        [] => ("This is too long for a link", "Send it as a file instead."),
        _ => (
            if copied.is_some() { "Link copied" } else { "Select a link and copy it" },
            "Chat and mail programs may cut a link this long, so a file is safer.",
        ),
    };
    let file = offers_file.then(|| {
        let note =
            block("span", "note", format!("{why_file} The Open button reads it. Its options are not scrambled."));
        let download = Button::new("Download the file").icon(icons::DOWNLOAD).sends(dispatch, Message::Download);
        group("div", "ways-on", [note, download])
    });
    html! { <>{block("strong", "", heading)}{for links.iter().map(row)}{file.unwrap_or_default()}</> }
}
