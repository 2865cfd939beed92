//! Divides the files that a teacher brings into each student's work.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::archive::{self, Room};
use super::platform::Submission;
use super::{CODE_ENDINGS, File, Project, has_ending, stem_of};
use crate::engine::{Error, ErrorKind, excerpt};

const MOST_HAND_INS: usize = 300;
const PACKAGE_FILES: [&str; 3] = ["openenv.yaml", "__init__.py", "models.py"];

/// All that one student handed in.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct HandIn {
    /// The student as a course platform names them, or else the name of the folder, zip or file.
    pub name: String,
    /// Empty unless a course platform gave one.
    pub student_id: String,
    /// One that cannot be read keeps its place, with the reason.
    pub work: Result<Project, String>,
    /// A sentence for each file of code that was left out.
    pub notes: Vec<String>,
}

/// One student's files, not yet read.
#[derive(Default)]
struct Bundle {
    name: String,
    student_id: String,
    files: Vec<File>,
}

/// The project that the files make, and why any of them is not in it.
type Reader = fn(&str, Vec<File>) -> Result<(Project, Vec<Error>), Error>;

impl HandIn {
    pub fn policies(files: Vec<File>) -> Result<Vec<Self>, Error> {
        Self::read_all(bundles(files, &[])?, |_, files| Project::of_policies(files))
    }

    pub fn environments(files: Vec<File>) -> Result<Vec<Self>, Error> {
        Self::read_all(bundles(files, &PACKAGE_FILES)?, |name, files| {
            Ok((Project::of_folder(Some(name.into()), files)?.0, Vec::new()))
        })
    }

    pub fn unreadable(name: &str, cause: &Error) -> Self {
        Self { name: name.into(), student_id: String::new(), work: Err(cause.to_string()), notes: Vec::new() }
    }

    /// The name as a gradebook would have it, without a file's ending.
    pub fn student(&self) -> &str {
        if self.student_id.is_empty() && may_hold_code(&self.name) { stem_of(&self.name) } else { &self.name }
    }

    fn read_all(bundles: Vec<Bundle>, read: Reader) -> Result<Vec<Self>, Error> {
        let mut room = Room::default();
        match bundles.len() {
            0 => Err(Error::new("it holds no .py file, notebook or .js file")),
            1..=MOST_HAND_INS => Ok(bundles.into_iter().map(|bundle| bundle.read(read, &mut room)).collect()),
            count => {
                let message = format!("it holds {count} hand-ins, and the limit is {MOST_HAND_INS}");
                Err(Error::of(ErrorKind::TooLarge, message))
            }
        }
    }
}

impl Bundle {
    /// A student's zip is read as a folder.
    fn read(self, read: Reader, room: &mut Room) -> HandIn {
        let (mut files, mut unread) = (Vec::new(), Vec::new());
        for (path, bytes) in self.files {
            if !has_ending(&path, &["zip"]) {
                files.push((path, bytes));
                continue;
            }
            match archive::unpack(&bytes, room) {
                Ok(inner) => files.extend(inner.into_iter().map(|(own, bytes)| (format!("{path}/{own}"), bytes))),
                Err(error) => unread.push(error.at(&excerpt(&path))),
            }
        }
        let work = match read(&self.name, files) {
            Ok((project, more)) => {
                unread.extend(more);
                Ok(project)
            }
            Err(error) => Err(unread.pop().unwrap_or(error).to_string()),
        };
        let notes = unread.iter().map(|error| format!("Left out {error}.")).collect();
        HandIn { name: self.name, student_id: self.student_id, work, notes }
    }

    /// A file whose name is taken gets a folder, so that neither is lost.
    fn add(&mut self, (path, bytes): File) {
        let is_taken = self.files.iter().any(|(own, _)| *own == path);
        self.files.push((if is_taken { format!("{}/{path}", self.files.len()) } else { path }, bytes));
    }
}

pub fn may_hold_code(name: &str) -> bool {
    has_ending(name, &CODE_ENDINGS) || has_ending(name, &["zip"])
}

/// A course platform's names say whose a file is. Otherwise each folder, zip or file of code at the top is a student's.
/// One of `package_files` at the top shows that all are one student's.
fn bundles(mut files: Vec<File>, package_files: &[&str]) -> Result<Vec<Bundle>, Error> {
    let mut whole_name = None;
    if let [(name, bytes)] = files.as_slice()
        && has_ending(name, &["zip"])
        && Submission::at(name).is_none()
    {
        (whole_name, files) = (Some(name.clone()), archive::unpack(bytes, &mut Room::default())?);
    }
    if files.iter().all(|(path, _)| Submission::at(path).is_none()) {
        let is_package = |files: &[File]| files.iter().any(|(path, _)| package_files.contains(&path.as_str()));
        while !is_package(&files)
            && let Some(folder) = enter_only_folder(&mut files)
        {
            whole_name = Some(folder);
        }
        if let Some(main_file) = if is_package(&files) { Some("The folder".into()) } else { only_main_file(&files) } {
            return Ok(vec![Bundle { name: whole_name.unwrap_or(main_file), files, ..Bundle::default() }]);
        }
    }
    let mut bundles = Vec::<Bundle>::new();
    for (path, bytes) in files {
        let (name, student_id, path) = match (Submission::at(&path), path.split_once('/')) {
            (Some(own), _) => (own.student, own.student_id, own.path),
            (None, Some((folder, rest))) => (folder.into(), String::new(), rest.into()),
            (None, None) => {
                if may_hold_code(&path) {
                    bundles.push(Bundle { name: path.clone(), files: vec![(path, bytes)], ..Bundle::default() });
                }
                continue;
            }
        };
        match bundles.iter_mut().find(|own| own.name == name && own.student_id == student_id) {
            Some(bundle) => bundle.add((path, bytes)),
            None => bundles.push(Bundle { name, student_id, files: vec![(path, bytes)] }),
        }
    }
    Ok(bundles)
}

/// If the top has one folder and no code, this leaves only that folder's files, and returns its name.
fn enter_only_folder(files: &mut Vec<File>) -> Option<String> {
    let mut paths = files.iter().map(|(path, _)| path).filter(|path| path.contains('/') || may_hold_code(path));
    let folder = paths.next()?.split_once('/')?.0.to_owned();
    let prefix = format!("{folder}/");
    if !paths.all(|path| path.starts_with(&prefix)) {
        return None;
    }
    *files = files.drain(..).filter_map(|(path, bytes)| Some((path.strip_prefix(&prefix)?.into(), bytes))).collect();
    Some(folder)
}

/// The one file of code that no other imports, if there are others. They are then its helpers, and not other students'.
fn only_main_file(files: &[File]) -> Option<String> {
    let code: Vec<_> = files.iter().filter(|(path, _)| may_hold_code(path)).collect();
    let texts: Vec<_> = code.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let imports =
        texts.iter().flat_map(|text| text.lines()).filter(|line| line.contains("import ") || line.contains("require("));
    let words: BTreeSet<&str> =
        imports.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let is_imported = |path: &str| words.contains(stem_of(path).split('/').next().unwrap_or_default());
    let mains: Vec<_> = code.iter().map(|(path, _)| path).filter(|path| !is_imported(path)).collect();
    match mains.as_slice() {
        [main] if code.len() > 1 && !main.contains('/') => Some(main.to_string()),
        _ => None,
    }
}
