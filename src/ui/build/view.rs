//! The editor of a Python environment, with what its code printed and where it failed.

use yew::prelude::*;

use super::{Build, BuildMessage};
use crate::engine::counted;
use crate::files::python::EXAMPLES;
use crate::record::{Record, View};
use crate::ui::browser::{files, services};
use crate::ui::code::{CodeMessage, Subject, example_project};
use crate::ui::open::OpenMessage;
use crate::ui::saved::Work;
use crate::ui::server::{Server, ServerMessage, Waiting};
use crate::ui::shell::{Dispatch, Draw, Features, Slot, State};
use crate::ui::widgets::{Button, Choice, block, group, icon, icons, label, menu, on_input, warning};

const FILE_INPUT_ID: &str = "python-file";

impl Draw for Build {
    const STYLE: &str = include_str!("style.css");

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let is_building = || {
            state.place().is_some_and(|(env, view)| env.has_code() && view == View::Play)
                && !state.play_in_view().is_some_and(|play| play.player.has_panel())
        };
        match slot {
            Slot::BeforePlay if is_building() => Some(editor(&state.features, dispatch)),
            Slot::Placeholder if is_building() => Some(placeholder(&state.setup.as_ref()?.record, state)),
            Slot::AfterPlay => download_progress(self.python_progress),
            _ => None,
        }
    }
}

fn editor(features: &Features, dispatch: &Dispatch) -> Html {
    let (build, on_files) = (&features.build, dispatch.clone());
    let onchange = move |event: Event| {
        on_files.emit(OpenMessage::ExpectEnvironment.into());
        files::open_from(&event, &on_files);
    };
    let choose = Callback::from(|_| {
        services::element(FILE_INPUT_ID).inspect(|input| input.click());
    });
    let oninput = on_input(dispatch, Box::new(|code| BuildMessage::Write(code).into()));
    let (onsubmit, name) = (dispatch.reform(|_| BuildMessage::Run.into()), "Your environment, in Python");
    html! {
        <section class="card-box build" aria-label="Editor">
            <div class="build-head">
                {projects(features, dispatch)}
                <input id={FILE_INPUT_ID} data-testid="python-file" type="file" accept=".py,.ipynb,.zip" multiple=true hidden=true {onchange} />
                {Button::new("Open code").icon(icons::OPEN).class("quiet compact").tip("Open a .py file, a notebook or a zip").on_click(Some(choose))}
                {Button::new("Save the file").icon(icons::FILE).class("quiet icon-only").tip("Download this file as it is").sends(dispatch, BuildMessage::DownloadFile)}
                <button type="button" class="quiet compact" data-testid="python-export" title="Download it as an OpenEnv package"
                    onclick={dispatch.reform(|_| BuildMessage::Export.into())}>
                    {icon(icons::DOWNLOAD)}<span>{"Export"}</span>
                </button>
                {run_button(build, &features.server, dispatch)}
                {file_menu(build, dispatch)}
            </div>
            <div class="build-code">
                // The text box shows until the editor has loaded. A new key gives another file a history of its own.
                <code-editor key={build.edition} language="python" text={build.code().to_owned()} line={build.faulty_line().map(|line| line.to_string())}
                    data-label={name} {oninput} {onsubmit}>
                    <textarea aria-label={name} value={build.code().to_owned()} wrap="off" spellcheck="false" />
                </code-editor>
            </div>
            {console(features)}
        </section>
    }
}

fn run_button(build: &Build, server: &Server, dispatch: &Dispatch) -> Html {
    if server.waiting == Some(Waiting::Connection) {
        return Button::new("Cancel").icon(icons::CLOSE).class("run").sends(dispatch, ServerMessage::Disconnect);
    }
    let is_due = build.is_edited() || server.connection.is_none();
    html! {
        <button type="button" class={classes!("run", is_due.then_some("primary"))} data-testid="python-run"
            title="Run the code, and play the same actions again. Key: Ctrl+Enter" onclick={dispatch.reform(|_| BuildMessage::Run.into())}>
            {icon(icons::PLAY)}<span>{"Run"}</span>
        </button>
    }
}

/// The drafts, then the examples.
fn projects(features: &Features, dispatch: &Dispatch) -> Html {
    let (drafts, open) = (features.drafts().all(&Subject::Project), features.drafts().open(&Subject::Project));
    let of_draft = |&(id, work): &(&str, &Work)| (id.to_owned(), format!("{}: {}", work.name, work.summary));
    let of_example = |(position, (name, _))| (example_project(position), format!("Example: {name}"));
    let all: Vec<(String, String)> =
        drafts.iter().map(of_draft).chain(EXAMPLES.into_iter().enumerate().map(of_example)).collect();
    let selected = all.iter().position(|(id, _)| id == open).unwrap_or(drafts.len());
    let choices = all.into_iter().map(|(id, label)| Choice {
        value: id.clone().into(),
        label: label.into(),
        message: CodeMessage::Open(Subject::Project, id).into(),
    });
    html! { <>{label("project".into(), "unseen", "Drafts and examples")}{menu("project".into(), choices.collect(), selected, dispatch)}</> }
}

fn file_menu(build: &Build, dispatch: &Dispatch) -> Option<Html> {
    let paths = || build.project.files.keys();
    let choice = |path: &String| Choice {
        value: path.clone().into(),
        label: path.clone().into(),
        message: BuildMessage::ShowFile(path.clone()).into(),
    };
    let selected = paths().position(|path| *path == build.file).filter(|_| paths().len() > 1)?;
    Some(group(
        "div",
        "build-file",
        [
            label("project-file".into(), "note", "File"),
            menu("project-file".into(), paths().map(choice).collect(), selected, dispatch),
        ],
    ))
}

fn console(features: &Features) -> Html {
    let Build { output, notes, .. } = &features.build;
    let printed = (!output.lines.is_empty()).then(|| {
        html! { <div class="printed" role="log" aria-label="It printed" tabindex="0"><pre>{output.lines.join("\n")}</pre></div> }
    });
    let keys = block("span", "hint", " Ctrl+Enter runs it. Escape and then Tab leave the editor.");
    let hint = Html::from_iter(["What it prints shows here.".into(), keys]);
    let failure = failure(features);
    html! {
        <div class="build-console" data-testid="python-output" role="group" aria-label="Output" tabindex="0">
            if failure.is_none() && printed.is_none() && notes.is_empty() { {block("p", "note", hint)} }
            {failure}
            <div role="status">{for notes.iter().map(|note| block("p", "", note.clone()))}</div>

            {printed}
        </div>
    }
}

/// Why the code stopped, or could not be loaded.
pub fn failure(features: &Features) -> Option<Html> {
    let Some(fault) = &features.build.output.fault else {
        return features.server.trouble.as_ref().map(|error| warning("It could not run: ", error, Html::default()));
    };
    let traceback = (!fault.traceback.is_empty()).then(|| block("pre", "traceback", fault.traceback.clone()));
    Some(warning("Your code stopped: ", &fault.cause(), traceback.unwrap_or_default()))
}

/// It stands where the board will be.
fn placeholder(record: &Record, state: &State) -> Html {
    let (heading, text) = match (state.features.server.waiting, record.actions.len()) {
        (Some(_), _) => ("Starting Python…", "The first Run takes a few seconds. Later ones are immediate.".into()),
        (None, 0) => {
            ("Press Run to play it", "Python runs in this tab, with no network and nothing to install.".into())
        }
        (None, count) => (
            "Press Run to play it",
            format!("Run will play the link's {} on the code in the editor.", counted(count, "action")),
        ),
    };
    html! {
        <main class="card-box build-placeholder">
            <h1 class={state.features.server.waiting.map(|_| "waiting")}>{heading}</h1>{block("p", "note", text)}
        </main>
    }
}

/// It shows while Python is on its way, whichever view asked for it.
fn download_progress([arrived, wanted]: [u64; 2]) -> Option<Html> {
    (wanted > 0).then(|| html! {
        <div class="card-box progress python-progress" data-testid="python-progress">
            <span>{format!("Fetching Python: {} of {} MB. It is fetched only once.", arrived / 1_000_000, wanted.div_ceil(1_000_000))}</span>
            <progress aria-label="Python fetched" max={wanted.to_string()} value={arrived.to_string()} />
        </div>
    })
}
