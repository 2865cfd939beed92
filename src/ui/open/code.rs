//! What happens to files of code: they are a policy, an environment, or a class's hand-ins.

use crate::engine::{Error, excerpt};
use crate::envs::built_in;
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::python::{File, HandIn, Project, defines_environment, has_ending, may_hold_code};
use crate::record::{Link, View};
use crate::ui::build::BuildMessage;
use crate::ui::class::ClassMessage;
use crate::ui::code::{CodeMessage, Subject};
use crate::ui::compare::CompareMessage;
use crate::ui::play::{PlayMessage, PlayerChoice};
use crate::ui::results::ResultsMessage;
use crate::ui::shell::{Message, Outbox, State};
use crate::ui::work::ReadFile;

pub fn is_code(file: &ReadFile) -> bool {
    may_hold_code(&file.name)
}

fn contents(file: &ReadFile) -> Result<File, Error> {
    check_size("it", file.size, MAX_RECORD_BYTES)?;
    Ok((file.name.clone(), file.bytes.clone()?.to_vec()))
}

/// `is_environment` is set if the files came by the editor's own button.
pub fn open(files: &[ReadFile], is_environment: bool, state: &State, out: &mut Outbox) -> Result<(), Error> {
    let is_one_source = matches!(files, [file] if !has_ending(&file.name, &["zip"]));
    let class_view = state
        .setup
        .clone()
        .filter(|link| link.view == View::Compare || (link.view == View::Check && link.record.env.has_code()));
    let has_class = |link: &Link| state.features.class.as_ref().is_some_and(|class| class.is_in(link));
    if let Some(link) = class_view.clone().filter(|link| !is_environment && (!is_one_source || has_class(link))) {
        return open_class(files, link, out);
    }
    let (project, notes) = Project::read(files.iter().map(contents).collect::<Result<_, _>>()?)?;
    let has_environment = project.sources().any(|(_, code)| defines_environment(code));
    let is_for_compare =
        state.place().is_some_and(|(_, view)| view == View::Compare) && project.main_code().contains("select_action");
    if is_environment || (has_environment && !is_for_compare) {
        out.send(BuildMessage::Open(project, notes));
    } else if let Some(link) = class_view.filter(|link| link.view == View::Compare && link.record.env.has_code()) {
        // A draft would play inside the environment's interpreter, where it could reach the environment's objects.
        open_class(files, link, out)?;
    } else if is_one_source {
        open_policy(&files[0].name, project.main_code().into(), state, out)?;
    } else {
        return Err(Error::new("there is no environment in it. To grade a class's policies, open them in Compare"));
    }
    Ok(())
}

fn open_class(files: &[ReadFile], link: Link, out: &mut Outbox) -> Result<(), Error> {
    let (mut readable, mut unreadable) = (Vec::new(), Vec::new());
    for file in files {
        match contents(file) {
            Ok(read) => readable.push(read),
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => unreadable.extend(is_code(file).then(|| HandIn::unreadable(&file.name, &error))),
        }
    }
    let mut hand_ins =
        if link.view == View::Check { HandIn::environments(readable) } else { HandIn::policies(readable) }?;
    hand_ins.extend(unreadable);
    out.send(ResultsMessage::Close);
    out.send(ClassMessage::Open(link.into(), hand_ins));
    Ok(())
}

/// The page names a saved policy after its environment. Any other is taken to be for the one in view.
fn open_policy(name: &str, code: String, state: &State, out: &mut Outbox) -> Result<(), Error> {
    let named = name.split_once("-policy").and_then(|(id, _)| built_in().find(id).ok().cloned());
    let env = named.or(state.place().map(|(env, _)| env));
    let env = env.ok_or_else(|| Error::new("it is a policy, so first go to the environment that it is for"))?;
    out.send(CodeMessage::OpenFile(Subject::Policy(env.clone()), code));
    match state.place().filter(|(here, _)| *here == env).map(|(_, view)| view) {
        Some(View::Compare) => out.send(CompareMessage::EnterCode),
        view => {
            out.send(view.map_or_else(|| Message::Go(format!("#/{}", env.id())), |_| Message::Switch(View::Play)));
            out.send(PlayMessage::SetPlayer(PlayerChoice::Code));
        }
    }
    out.send(Message::Inform(format!("Opened {} as a new draft of your policy", excerpt(name))));
    Ok(())
}
