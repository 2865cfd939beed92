//! Renders each environment's README to HTML, so that the page need not carry a Markdown parser.

use std::{env, fs, io, path::Path};

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/envs");
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for folder in fs::read_dir("src/envs")? {
        let folder = folder?;
        let readme = folder.path().join("README.md");
        if readme.is_file() {
            let page = Path::new(&out_dir).join(folder.file_name()).with_extension("html");
            fs::write(page, render(&fs::read_to_string(readme)?))?;
        }
    }
    Ok(())
}

fn render(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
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
