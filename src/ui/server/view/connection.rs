//! Whether the page is connected, and what the server cannot do.

use yew::prelude::*;

use crate::backend::remote::EXAMPLE_STEP;
use crate::engine::json::Options;
use crate::engine::{counted, excerpt};
use crate::envs::registry::Handle;
use crate::record::{Link, Record, View};
use crate::ui::build::BuildMessage;
use crate::ui::build::view::failure;
use crate::ui::server::{Server, ServerMessage, Waiting, is_path};
use crate::ui::shell::{Dispatch, Features, Message};
use crate::ui::widgets::{Button, Choice, block, breakable, group, icons, label, menu, on_input, warning};

/// All that a link shows before anything is sent.
pub fn invitation(link: &Link, server: &Server, dispatch: &Dispatch) -> Html {
    let Record { env, seed, actions, options, .. } = &link.record;
    let plan = match (link.view, actions.len()) {
        (View::Play, 0) => format!("Connecting starts an episode there, with seed {seed}."),
        (View::Play, count) => format!(
            "Connecting starts an episode there with seed {seed}, and sends the link's {}.",
            counted(count, "action")
        ),
        _ => "Connecting resets it a few times, to see what it can do. Nothing is played until you press Run or Train."
            .into(),
    };
    let wants_example = server.trouble.as_ref().is_some_and(|error| error.to_string().contains(EXAMPLE_STEP));
    let sent = actions.iter().map(|action| format!("{action}\n")).collect::<String>();
    html! {
        <main class="invitation">
            <section class="card-box">
                {block("h1", "", if is_path(env) { "Run your environment?" } else { "Connect to a server?" })}
                <p class="address" data-testid="address">{env.id()}</p>
                {block("p", "", plan)}
                if !actions.is_empty() {
                    <details>{block("summary", "", "The link's actions")}<pre class="code" tabindex="0">{sent}</pre></details>
                }
                <details open={!options.is_empty() || wants_example}>{block("summary", "", "Reset options")}{options_field(options, server, dispatch)}</details>
                {trouble(server)}
                {games(env, server, dispatch)}
                <div class="ways-on">{button(server, true, dispatch)}</div>
                {block("p", "note", "Nothing is sent until you connect. What the server sends back is shown only as text and pictures.")}
            </section>
        </main>
    }
}

fn games(env: &Handle, server: &Server, dispatch: &Dispatch) -> Html {
    let button =
        |id: &String| Button::new(id.clone()).sends(dispatch, Message::OpenServer(format!("{}/envs/{id}", env.id())));
    html! {
        if !server.games.is_empty() {
            {block("p", "", "It has several environments. Pick one:")}
            <div class="ways-on" data-testid="games">{for server.games.iter().map(button)}</div>
        }
    }
}

/// `unpicked` says what is played while no task is picked.
pub fn task_menu(Record { env, options, .. }: &Record, unpicked: &'static str, dispatch: &Dispatch) -> Html {
    if env.tasks.len() < 2 {
        return Html::default();
    }
    let choice = |position, name: String| Choice {
        label: excerpt(&name).into(),
        value: name.into(),
        message: ServerMessage::PickTask(position).into(),
    };
    let tasks = env.tasks.iter().enumerate().map(|(position, task)| choice(Some(position), task.name.clone()));
    let choices: Vec<Choice<Message>> = [choice(None, unpicked.into())].into_iter().chain(tasks).collect();
    let selected = env.tasks.iter().position(|task| task.is_picked_by(options)).map_or(0, |position| position + 1);
    html! { <div class="task-menu">{label("task".into(), "", "Task")}{menu("task".into(), choices, selected, dispatch)}</div> }
}

/// The address, the menu of tasks, and the notes on what the server cannot do.
pub fn bar(env: &Handle, tasks: Html, features: &Features, dispatch: &Dispatch) -> Html {
    let (server, is_connected) = (&features.server, features.server.connection.is_some());
    let (state, name, button, trouble) = match (env.has_code(), is_connected) {
        (true, _) => {
            let state = match server.waiting {
                Some(Waiting::Connection) => "Starting ",
                _ if is_connected && !features.build.is_edited() => "Running ",
                _ => "Run will start ",
            };
            let button =
                Button::new("Edit the code").icon(icons::EDIT).class("quiet").sends(dispatch, BuildMessage::Edit);
            (state, env.title(), button, failure(features).unwrap_or_default())
        }
        (false, true) => ("Connected to ", env.id(), button(server, false, dispatch), trouble(server)),
        (false, false) => ("Not connected to ", env.id(), button(server, true, dispatch), trouble(server)),
    };
    html! {
        <div class="connection">
            <div class={classes!("connection-line", is_connected.then_some("connected"))}>
                <span role="status">{state}<code>{breakable(name)}</code></span>{button}
            </div>
            {tasks}
            {notes(env, server)}
            {trouble}
        </div>
    }
}

pub fn notes(env: &Handle, server: &Server) -> Html {
    let note = |(heading, text): (&'static str, String)| {
        group("details", "", [block("summary", "", heading), block("p", "", text)])
    };
    html! { <div class="limits" data-testid="limits">{for limits(env, server).into_iter().map(note)}</div> }
}

fn limits(env: &Handle, server: &Server) -> Vec<(&'static str, String)> {
    let address = env.id();
    let Some(connection) = &server.connection else { return Vec::new() };
    let schema = connection.server.published.as_ref().err().map(|error| {
        let text = format!(
            "The server's {error}, so the required fields were learned from its errors. For the full form, run \
             openenv-playground serve --remote {address} and open the page that it serves. Or add FastAPI's CORSMiddleware to your app."
        );
        ("Only the required fields are known", text)
    });
    let seed = (!connection.replays()).then(|| {
        let text = "One seed gave different episodes. You can look back at earlier steps, but not branch from them, and a link \
                    will not repeat this episode. A downloaded file keeps it.";
        ("It ignores the seed", text.into())
    });
    let sessions = (server.has_one_session && !env.has_code() && !is_path(env)).then(|| {
        let text = if env.needs_adapter {
            "It keeps one episode for all its callers, so let no other client play it now. Episodes run one at a time."
        } else {
            "This page holds it, so disconnect before another client plays. Episodes run one at a time. For more, set \
             SUPPORTS_CONCURRENT_SESSIONS on your class, and pass max_concurrent_envs to create_app."
        };
        ("It allows one session", text.into())
    });
    let tasks = connection.server.task_caveat.map(|caveat| ("No task can be picked", caveat.into()));
    [schema, seed, sessions, tasks].into_iter().flatten().collect()
}

fn button(server: &Server, is_for_connecting: bool, dispatch: &Dispatch) -> Html {
    match server.waiting {
        Some(Waiting::Connection | Waiting::LinkedEpisode) => html! {
            <><span class="note waiting" role="status">{"Connecting…"}</span>{Button::new("Cancel").sends(dispatch, ServerMessage::Disconnect)}</>
        },
        _ if is_for_connecting => html! {
            <button type="button" class="primary" data-testid="connect" onclick={dispatch.reform(|_| ServerMessage::Connect.into())}>{"Connect"}</button>
        },
        _ => Button::new("Disconnect").class("quiet").sends(dispatch, ServerMessage::Disconnect),
    }
}

fn trouble(server: &Server) -> Html {
    server.trouble.as_ref().map(|error| warning("Not connected: ", error, Html::default())).unwrap_or_default()
}

pub fn options_field(applied: &Options, server: &Server, dispatch: &Dispatch) -> Html {
    let oninput = on_input(dispatch, Box::new(|text| ServerMessage::TypeOptions(text).into()));
    html! {
        <div class="server-options">
            {label("reset-options".into(), "note", "A JSON object, which each reset gets beside the seed.")}
            <textarea id="reset-options" rows="2" class={server.options_text.is_some().then_some("unapplied")} placeholder={r#"{"size": 5}"#}
                value={server.options_text(applied)} spellcheck="false" {oninput} />
        </div>
    }
}
