use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::archive::{self, Room};
use super::{CODE_ENDINGS, File, defines_environment, has_ending, notebook, stem_of};
use crate::engine::{Error, ErrorKind, counted, excerpt, listed, quoted};
use crate::files::text;

/// A draft must fit into the browser's storage, several times over.
const MOST_BYTES: usize = 500_000;
const FORMAT: u64 = 1;
const MANIFEST: &str = "openenv.yaml";

/// Each example's name and its code. The first is what a visitor starts from.
pub const EXAMPLES: [(&str, &str); 6] = [
    ("guess_the_number", include_str!("../../../python/page/examples/guess_the_number.py")),
    ("word_game", include_str!("../../../python/page/examples/word_game.py")),
    ("grid", include_str!("../../../python/page/examples/grid.py")),
    ("coding_env", include_str!("../../../python/page/examples/coding_env.py")),
    ("gymnasium_curling", include_str!("../../../python/page/examples/gymnasium_curling.py")),
    ("support_desk", include_str!("../../../python/page/examples/support_desk.py")),
];

/// The text files of one environment or policy. As JSON it is a stored draft, which docs/formats.md describes.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Project {
    format: u64,
    /// The name of its package, and so an identifier.
    pub name: String,
    /// By path.
    pub files: BTreeMap<String, String>,
}

impl Project {
    pub fn example((name, code): (&str, &str)) -> Self {
        Self { format: FORMAT, name: name.into(), files: [(format!("{name}.py"), code.into())].into() }
    }

    /// `lesson` is the lesson's name, which may start with a digit or have a dash.
    pub fn of_lesson(lesson: &str, code: &str) -> Self {
        let start = if lesson.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "lesson_" };
        Self::example((&format!("{start}{}_env", lesson.replace('-', "_")), code))
    }

    /// One file that makes the Gymnasium environment with this id. Only Gymnasium knows whether there is one.
    pub fn of_gymnasium(id: &str) -> Result<Self, Error> {
        // The id becomes part of the code.
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
            return Err(Error::new(format!("{} is not a Gymnasium id, such as CartPole-v1", quoted(id))));
        }
        let code = format!("import gymnasium\n\nENVIRONMENT = lambda: gymnasium.make(\"{id}\")\n");
        Ok(Self::example((&identifier(&id.replace('.', "_")), &code)))
    }

    pub fn from_draft(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|project: &Self| project.format == FORMAT && !project.files.is_empty())
    }

    pub fn to_draft(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// This is quick however long the draft is.
    pub fn name_in_draft(text: &str) -> &str {
        text.split_once(r#""name":""#).and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
    }

    /// Reads one zip, or loose files. It also returns what the user should be told.
    pub fn read(mut files: Vec<File>) -> Result<(Self, Vec<String>), Error> {
        let mut name = None;
        if let [(zip_name, bytes)] = files.as_slice()
            && has_ending(zip_name, &["zip"])
        {
            name = Some(zip_name.clone());
            files = archive::unpack(bytes, &mut Room::default())?;
        }
        Self::of_folder(name, files)
    }

    pub(super) fn of_folder(name: Option<String>, mut files: Vec<File>) -> Result<(Self, Vec<String>), Error> {
        let manifests: Vec<String> =
            files.iter().filter_map(|(path, _)| path.strip_suffix(MANIFEST)).map(String::from).collect();
        match manifests.as_slice() {
            // A zip of a whole repository has other things beside the environment's folder.
            [folder] => files.retain(|(path, _)| path.starts_with(folder)),
            [_, _, ..] => {
                let (count, folders) = (manifests.len(), listed(manifests.iter().take(10).map(String::as_str)));
                let advice = "Zip one of them, or open this zip in Check for a report on each";
                return Err(Error::new(format!("it holds {count} environments, in {folders}. {advice}")));
            }
            [] => {}
        }
        let name = archive::strip_folders(&mut files).or(name);
        let mut project = Self { format: FORMAT, name: String::new(), files: BTreeMap::new() };
        let mut left_out = Vec::new();
        let has_code = files.iter().any(|(path, _)| has_ending(path, &["py"]));
        for (path, bytes) in &files {
            let is_code = has_ending(path, &["py", "js", "mjs"]) || (has_ending(path, &["ipynb"]) && !has_code);
            let is_wanted =
                !has_ending(path, &["ipynb", "lock"]) && bytes.len() <= MOST_BYTES / 2 && !bytes.contains(&0);
            match text::decode(bytes) {
                Ok(decoded) if is_code || is_wanted => {
                    project.add(path, &decoded.text).map_err(|error| error.at(&excerpt(path)))?
                }
                Err(error) if is_code => return Err(error.at(&excerpt(path))),
                _ => left_out.push(path.as_str()),
            }
        }
        if project.sources().next().is_none() {
            let held = listed(files.iter().take(10).map(|(path, _)| path.as_str()));
            return Err(Error::new(if files.is_empty() {
                "it is empty".into()
            } else {
                format!("it has no .py file or notebook, only {held}")
            }));
        }
        if project.bytes() > MOST_BYTES {
            let advice = "Run a larger environment on your own machine, and connect to it from the home page";
            return Err(Error::of(ErrorKind::TooLarge, format!("its text is over {} kB. {advice}", MOST_BYTES / 1000)));
        }
        project.name = identifier(name.as_deref().unwrap_or(project.main_file()));
        let remarks = project.remarks(&left_out);
        Ok((project, remarks))
    }

    /// All of a student's code, and as much other text as fits, since the code may read it. It also returns why any file
    /// of code is left out.
    pub(super) fn of_policies(mut files: Vec<File>) -> Result<(Self, Vec<Error>), Error> {
        archive::strip_folders(&mut files);
        let (code, others): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| has_ending(path, &CODE_ENDINGS));
        let mut project = Self { format: FORMAT, name: "hand_in".into(), files: BTreeMap::new() };
        let mut unread = Vec::new();
        for (path, bytes) in code.iter().copied() {
            // A notebook becomes a .py file, and may have been handed in as one too.
            let has_twin = has_ending(path, &["ipynb"])
                && code.iter().any(|(other, _)| has_ending(other, &["py"]) && stem_of(other) == stem_of(path));
            let own_path = if has_twin { format!("{}_notebook.ipynb", stem_of(path)) } else { path.clone() };
            if let Err(error) = project.add_if_it_fits(&own_path, bytes) {
                unread.push(error.at(&excerpt(path)));
            }
        }
        if project.sources().next().is_none() {
            let held = listed(others.iter().take(10).map(|(path, _)| path.as_str()));
            let no_code = format!("it has no .py file, notebook or .js file, only {held}");
            return Err(unread
                .pop()
                .unwrap_or_else(|| Error::new(if files.is_empty() { "it is empty" } else { &no_code })));
        }
        for (path, bytes) in others.into_iter().filter(|(_, bytes)| bytes.len() <= MOST_BYTES && !bytes.contains(&0)) {
            let _ = project.add_if_it_fits(path, bytes);
        }
        Ok((project, unread))
    }

    fn add_if_it_fits(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut part = Self::default();
        part.add(path, &text::decode(bytes)?.text)?;
        if self.bytes() + part.bytes() > MOST_BYTES {
            return Err(Error::new(format!("a hand-in may have at most {} kB of text", MOST_BYTES / 1000)));
        }
        self.files.extend(part.files);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.files.values().map(String::len).sum()
    }

    fn add(&mut self, path: &str, text: &str) -> Result<(), Error> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let stem = stem_of(path);
        if has_ending(path, &["ipynb"]) {
            let notebook = notebook::read(&text)?;
            let is_inside = |path: &str| !path.starts_with('/') && !path.contains("..");
            self.files.extend(notebook.files.into_iter().filter(|(path, _)| is_inside(path)));
            self.files.insert(format!("{stem}.py"), notebook.source);
        } else if has_ending(path, &["py"]) {
            // Colab keeps its commands when it saves a notebook as a .py file.
            self.files.insert(format!("{stem}.py"), notebook::without_commands(&text, &['!']));
        } else {
            self.files.insert(path.into(), text);
        }
        Ok(())
    }

    fn remarks(&self, left_out: &[&str]) -> Vec<String> {
        let skipped: usize = self.sources().map(|(_, code)| code.matches(notebook::SKIPPED).count()).sum();
        let skipped = (skipped > 0).then(|| {
            format!("The page skips {} that only a notebook can run, such as !pip.", counted(skipped, "line"))
        });
        let left_out = (!left_out.is_empty()).then(|| {
            format!(
                "Only code and small text files are kept, so this leaves out {}.",
                listed(left_out.iter().take(10).copied())
            )
        });
        skipped.into_iter().chain(left_out).collect()
    }

    /// The path and the text of each file of code.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
        files.filter(|(path, _)| has_ending(path, &["py", "js", "mjs"]))
    }

    /// The file that most likely holds the rules.
    pub fn main_file(&self) -> &str {
        let likeliest = self.sources().max_by_key(|(path, code)| (defines_environment(code), path.contains("env")));
        likeliest.map(|(path, _)| path).or(self.files.keys().next().map(String::as_str)).unwrap_or_default()
    }

    /// The text of [`Project::main_file`].
    pub fn main_code(&self) -> &str {
        self.files.get(self.main_file()).map_or("", String::as_str)
    }
}

/// The id in a target such as `gymnasium:CartPole-v1`. `gymnasium:8000` is a host and its port.
pub fn gymnasium_id(target: &str) -> Option<&str> {
    target.trim().strip_prefix("gymnasium:").map(str::trim).filter(|id| id.parse::<u16>().is_err())
}

/// A package's name, from a file's or a folder's.
fn identifier(path: &str) -> String {
    let stem = path.rsplit('/').next().unwrap_or_default().split('.').next().unwrap_or_default();
    let words: Vec<&str> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("_").chars().take(60).collect();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("my_env_{name}").trim_end_matches('_').into()
    }
}
