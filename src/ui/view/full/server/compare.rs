//! Lays out Compare for a server.

use yew::prelude::*;

use super::connection;
use crate::engine::{counted, with_commas};
use crate::eval::{PolicyReport, SUCCESS_ON_A_SERVER};
use crate::record::Link;
use crate::ui::state::PlayerChoice;
use crate::ui::state::full::Full;
use crate::ui::state::full::server::{ServerCompare, ServerCompareMessage};
use crate::ui::view::Dispatch;
use crate::ui::view::full::chart::series_style;
use crate::ui::view::full::compare::{charts, entry, results};
use crate::ui::view::full::controls::warning;
use crate::ui::view::full::llm::saved;
use crate::ui::view::full::{class, narrowed};
use crate::ui::view::widgets::{Button, block, group, icons, label, on_input};

pub fn view(link: &Link, full: &Full, to_page: &Dispatch) -> Html {
    let setup = &link.record;
    let (server, compare, dispatch) = (&full.server, &full.server.compare, &narrowed::<ServerCompareMessage>(to_page));
    let has_code = compare.has_code && !compare.has_model;
    let players = [
        entry(
            ("random", "draws a legal action, or any that fits the schema"),
            series_style(0),
            !(has_code && compare.is_code_alone),
            has_code.then_some(ServerCompareMessage::ToggleRandom),
            dispatch,
        ),
        entry(
            PlayerChoice::Code.about(),
            results::challenger_style(),
            has_code,
            (!compare.has_model).then_some(ServerCompareMessage::ToggleCode),
            dispatch,
        ),
        entry(
            PlayerChoice::Model.about(),
            results::challenger_style(),
            compare.has_model,
            Some(ServerCompareMessage::ToggleModel),
            dispatch,
        ),
    ];
    let [status, findings] =
        match (saved::view(link, full, to_page).or_else(|| class::view(link, full, to_page)), compare.has_model) {
            (Some(opened), _) => opened,
            (None, true) => full.model_runner.view(
                setup,
                setup.env.policies.clone(),
                &full.model_form,
                &narrowed(to_page),
                &narrowed(to_page),
            ),
            (None, false) => {
                let note = block("p", "note", "Press Run to try it. You can also watch it in Play.");
                let code = has_code.then(|| {
                    full.editor.view(
                        "card-box whole code-card",
                        setup.env,
                        compare.code_fault.as_ref(),
                        note,
                        &narrowed(to_page),
                    )
                });
                [
                    status(compare, server.connection.is_some() || setup.env.is_built(), dispatch),
                    html! { <>{code}{findings(compare, dispatch)}</> },
                ]
            }
        };
    let oninput = on_input(dispatch, Box::new(ServerCompareMessage::SetEpisodes));
    let count = html! { <input id="episodes" inputmode="numeric" value={compare.episodes_text.clone()} {oninput} /> };
    let next = Button::new("Next seed").icon(icons::DICE).class("icon-only").tip("The next seed, for other episodes");
    html! {
        <main class="compare">
            {block("h1", "unseen", format!("Compare players on {}", setup.env.title()))}
            <section class="card-box setup" aria-label="Players and episodes">
                {block("h2", "", "Players")}{for players}
                <div class="counts">
                    if !compare.has_model { {group("div", "number", [label("episodes".into(), "", "Episodes"), count])} }
                    <div class="number">
                        {label("evaluation-seed".into(), "", "Seed")}<input id="evaluation-seed" readonly=true value={setup.seed.to_string()} />
                        {next.sends(dispatch, ServerCompareMessage::NextSeed)}
                    </div>
                </div>
                {class::grade_button()}{saved::begin_button(to_page)}
            </section>
            <div class="outcome">{status}<div class="findings">{findings}</div></div>
            <section class="card-box world" aria-label="Server">
                {connection::bar(setup.env, full, to_page)}
                if !compare.has_model {
                    <details class="folded">{block("summary", "", "Reset options")}{connection::options_field(&setup.options, server, to_page)}</details>
                }
                {block("p", "note", SUCCESS_ON_A_SERVER)}
            </section>
        </main>
    }
}

fn status(compare: &ServerCompare, is_connected: bool, dispatch: &Callback<ServerCompareMessage>) -> Html {
    let (played, all) = (compare.report.episodes(), compare.plan.as_ref().map_or(0, |(_, all)| *all));
    let text = match &compare.plan {
        None => "Nothing is played until you press Run. An episode is cut off after 1,000 steps.".into(),
        Some(_) if compare.sessions == 0 => {
            if compare.is_running { "Opening sessions…" } else { "Nothing was played." }.into()
        }
        Some((setup, _)) => format!(
            "{} of {} with seed {}, in {}",
            with_commas(played),
            counted(all as usize, "episode"),
            setup.seed,
            counted(compare.sessions, "session")
        ),
    };
    let toggle = match compare.is_running {
        true => {
            Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, ServerCompareMessage::Cancel)
        }
        false => Button::new("Run")
            .icon(icons::PLAY)
            .class("primary run")
            .enabled(is_connected)
            .sends(dispatch, ServerCompareMessage::Run),
    };
    let export = |name, tip, message: ServerCompareMessage| {
        Button::new(name).icon(icons::DOWNLOAD).tip(tip).enabled(played > 0).sends(dispatch, message)
    };
    html! {
        <div class="card-box status">
            {toggle}
            <div class="progress" data-testid="progress">
                <span>{&text}</span>
                if all > 0 { <progress aria-label="Episodes played" max={all.to_string()} value={played.to_string()} /> }
            </div>
            <p class="unseen" role="status">{if compare.is_running { "" } else { &text }}</p>
            {export("CSV", "Export the table", ServerCompareMessage::ExportCsv)}
            {export("Records", "Export the episodes as JSON Lines", ServerCompareMessage::ExportRecords)}
        </div>
    }
}

fn findings(compare: &ServerCompare, dispatch: &Callback<ServerCompareMessage>) -> Html {
    let colour =
        |own: &PolicyReport| if own.policy == "random" { series_style(0) } else { results::challenger_style() };
    let colours: Vec<String> = compare.report.policies.iter().map(colour).collect();
    let on_watch = dispatch.reform(|(player, episode)| ServerCompareMessage::Watch { player, episode });
    let failures = compare.failures.as_ref().map(|(count, error)| {
        block(
            "div",
            "whole",
            warning(
                "Left out of the scores: ",
                &format!("{} failed. The latest: {error}", counted(*count, "episode")),
                Html::default(),
            ),
        )
    });
    let results = match compare.report.policies.is_empty() {
        true => block(
            "p",
            "card-box empty",
            if compare.is_running { "Playing the first episodes…" } else { "No episode has been played." },
        ),
        false => {
            html! { <>{results::table_and_verdicts(&compare.report, &colours, &on_watch)}{charts::spread(&compare.report, &colours)}</> }
        }
    };
    html! { <>{failures}{results}</> }
}
