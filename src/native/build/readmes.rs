//! Each environment's README: as HTML for the page, which spares it a Markdown parser, and as it is for `/metadata`.

use std::path::Path;
use std::{fs, io};

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// In the page, it follows each README that links to it.
const OPENSPIEL_README: &str = "src/envs/openspiel/README.md";

pub fn write_html(out_dir: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={OPENSPIEL_README}");
    let shared = render(&fs::read_to_string(OPENSPIEL_README)?);
    let page = |text: &str| render(text) + if text.contains("openspiel/README.md") { &shared } else { "" };
    let pages: Vec<_> = all()?.into_iter().map(|(id, text)| (id, page(&text))).collect();
    fs::write(out_dir.join("readme_html.rs"), format!("&{pages:?}"))
}

pub fn write_list(out_dir: &Path) -> io::Result<()> {
    fs::write(out_dir.join("readmes.rs"), format!("&{:?}", all()?))
}

/// Each README with the name of its folder, which is its game's id.
fn all() -> io::Result<Vec<(String, String)>> {
    let files = crate::watch(Path::new("src/envs"))?
        .into_iter()
        .filter(|file| file.ends_with("README.md") && file != Path::new(OPENSPIEL_README));
    let folder = |file: &Path| file.parent().and_then(Path::file_name).unwrap_or_default().display().to_string();
    files.map(|file| Ok((folder(&file), fs::read_to_string(&file)?))).collect()
}

fn render(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    // Links lead to other files of the repository, which the page does not have.
    let events = events
        .filter(|event| !matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link)))
        .map(|event| match event {
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: one_lower(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(one_lower(level))),
            other => other,
        });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

/// The page already has its `h1`.
fn one_lower(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(HeadingLevel::H6)
}
