//! Divides the files that a teacher brings into each student's work.

use std::collections::BTreeMap;

use super::archive::{self, Room};
use super::{File, Project, has_ending};
use crate::engine::{Error, ErrorKind};

const MOST_HAND_INS: usize = 300;
const CODE_ENDINGS: [&str; 4] = ["py", "ipynb", "js", "mjs"];

#[derive(Clone)]
pub struct HandIn {
    pub name: String,
    /// One that cannot be read keeps its place, with the reason.
    pub work: Result<Project, Error>,
}

impl HandIn {
    /// Each file of code is one policy, however deep it lies.
    pub fn policies(files: Vec<File>) -> Result<Vec<Self>, Error> {
        let mut room = Room::default();
        let of_file =
            |(path, bytes): File| match has_ending(&path, &["zip"]).then(|| archive::unpack(&bytes, &mut room)) {
                None => vec![Self::of_file((path, bytes))],
                Some(Ok(inner)) if inner.is_empty() => vec![Self { name: path, work: Err(Error::new("it is empty")) }],
                Some(Ok(inner)) => {
                    inner.into_iter().map(|(own, bytes)| Self::of_file((format!("{path}/{own}"), bytes))).collect()
                }
                Some(Err(error)) => vec![Self { name: path, work: Err(error) }],
            };
        counted(unwrapped(files)?.into_iter().flat_map(of_file).collect())
    }

    /// Each folder, zip or file at the top is one environment.
    pub fn environments(files: Vec<File>) -> Result<Vec<Self>, Error> {
        let (files, mut room) = (unwrapped(files)?, Room::default());
        if files.iter().any(|(path, _)| ["openenv.yaml", "__init__.py", "models.py"].contains(&path.as_str())) {
            let work = Project::of_folder(None, files).map(|(project, _)| project);
            return Ok(vec![Self { name: "The folder".into(), work }]);
        }
        let mut folders = BTreeMap::<String, Vec<File>>::new();
        for file in files {
            folders.entry(file.0.split('/').next().unwrap_or_default().into()).or_default().push(file);
        }
        let of_folder = |(name, files): (String, Vec<File>)| {
            let files = match files.as_slice() {
                [(path, bytes)] if has_ending(path, &["zip"]) => archive::unpack(bytes, &mut room),
                _ => Ok(files),
            };
            let work = files.and_then(|files| Project::of_folder(Some(name.clone()), files));
            Self { name, work: work.map(|(project, _)| project) }
        };
        counted(folders.into_iter().map(of_folder).collect())
    }

    fn of_file(file: File) -> Self {
        let (name, own_name) = (file.0.clone(), file.0.rsplit('/').next().unwrap_or_default().to_owned());
        let work = if has_ending(&name, &CODE_ENDINGS) {
            Project::of_folder(None, vec![(own_name, file.1)]).map(|(project, _)| project)
        } else {
            Err(Error::new("it is not a .py file, a notebook or a .js file"))
        };
        Self { name, work }
    }
}

/// One zip stands for the files in it.
fn unwrapped(files: Vec<File>) -> Result<Vec<File>, Error> {
    match files.as_slice() {
        [(name, bytes)] if has_ending(name, &["zip"]) => {
            let mut files = archive::unpack(bytes, &mut Room::default())?;
            archive::strip_folders(&mut files);
            Ok(files)
        }
        _ => Ok(files),
    }
}

fn counted(hand_ins: Vec<HandIn>) -> Result<Vec<HandIn>, Error> {
    match hand_ins.len() {
        0 => Err(Error::new("it is empty")),
        1..=MOST_HAND_INS => Ok(hand_ins),
        count => {
            Err(Error::of(ErrorKind::TooLarge, format!("it holds {count} hand-ins, and the limit is {MOST_HAND_INS}")))
        }
    }
}
