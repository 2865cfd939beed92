//! Prepares two things for the page: each environment's README as HTML, which spares it a Markdown parser, and a
//! stamp of the sources, which keeps a cache from pairing the lab's files of two builds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs, io, path::Path};

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_WEB").is_none() {
        return Ok(());
    }
    let mut stamp = DefaultHasher::new();
    for source in ["src", "static", "Cargo.toml", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists())
    {
        println!("cargo::rerun-if-changed={}", source.display());
        hash_contents(source, &mut stamp)?;
    }
    println!("cargo::rustc-env=BUILD_STAMP={:x}", stamp.finish());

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

fn hash_contents(path: &Path, stamp: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(stamp));
    }
    // An editor's lock file can be a link to nothing.
    let mut children: Vec<_> =
        fs::read_dir(path)?.flatten().map(|child| child.path()).filter(|child| child.exists()).collect();
    children.sort();
    children.iter().try_for_each(|child| hash_contents(child, stamp))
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
