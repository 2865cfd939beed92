//! Builds the page where there is no trunk, as in `cargo install`: playground-site SITE_FOLDER TARGET_FOLDER
//!
//! It carries out the `data-trunk` links of index.html, so that both ways of building follow one description.

use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Folders {
    site: PathBuf,
    target: PathBuf,
}

/// What stands between `<link` and `/>`.
struct Link<'a>(&'a str);

fn main() -> Outcome<()> {
    let mut arguments = env::args_os().skip(1).map(PathBuf::from);
    let (site, target) = arguments.next().zip(arguments.next()).ok_or("give the site's folder and cargo's")?;
    fs::create_dir_all(&site)?;
    let (folders, source) = (Folders { site, target }, fs::read_to_string("index.html")?);
    let mut parts = source.split("<link");
    let mut page = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (link, rest) = part.split_once("/>").ok_or("a link in index.html is not closed")?;
        page += &Link(link).carry_out(&folders)?;
        page += rest;
    }
    // Without bash the page is whole but for Python, and says so where that is wanted.
    let _ = Command::new("bash").arg("scripts/lib/add-python").arg(&folders.site).status();
    Ok(fs::write(folders.site.join("index.html"), page)?)
}

impl Link<'_> {
    fn get(&self, attribute: &str) -> Outcome<&str> {
        let value = self.0.split_once(&format!(" {attribute}=\"")).and_then(|(_, rest)| rest.split('"').next());
        Ok(value.ok_or_else(|| format!("a link in index.html has no {attribute}"))?)
    }

    /// Returns the HTML that takes its place.
    fn carry_out(&self, folders: &Folders) -> Outcome<String> {
        Ok(match self.get("rel")? {
            "inline" => {
                let tag = if self.get("href")?.ends_with(".css") { "style" } else { "script" };
                format!("<{tag}>{}</{tag}>", fs::read_to_string(self.get("href")?)?)
            }
            "icon" => format!(r#"<link rel="icon" href="./{}">"#, copy(self.get("href")?.as_ref(), &folders.site)?),
            "copy-file" | "copy-dir" => copy(self.get("href")?.as_ref(), &folders.site).map(|_| String::new())?,
            "rust" => self.compile(folders)?,
            other => return Err(format!("rel=\"{other}\" in index.html is not known here").into()),
        })
    }

    fn compile(&self, Folders { site, target }: &Folders) -> Outcome<String> {
        let (name, profile) = (self.get("data-bin")?, self.get("data-cargo-profile-release")?);
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["build", "--quiet", "--locked", "--no-default-features", "--target", WASM_TARGET, "--bin", name]);
        cargo.args(["--profile", profile, "--features", self.get("data-cargo-features").unwrap_or("web")]);
        if !cargo.arg("--target-dir").arg(target).status()?.success() {
            return Err(format!("{name} did not compile").into());
        }
        let compiled = target.join(WASM_TARGET).join(profile).join(name).with_extension("wasm");
        Bindgen::new().input_path(compiled).web(true)?.typescript(false).remove_name_section(true).generate(site)?;
        let module = site.join(format!("{name}_bg.wasm"));
        self.shrink(&module)?;
        // As trunk's hashes in file names do, this keeps a cache from pairing the files of two builds.
        let version = BuildHasherDefault::<DefaultHasher>::default().hash_one(fs::read(&module)?);
        let [script, module] = [".js", "_bg.wasm"].map(|ending| format!("./{name}{ending}?v={version:x}"));
        Ok(match self.get("data-type") {
            Ok("worker") => String::new(),
            _ => format!(
                r#"<link rel="preload" href="{module}" as="fetch" crossorigin>
<script type="module">import start from "{script}"; await start({{ module_or_path: "{module}" }});</script>"#
            ),
        })
    }

    /// Without a wasm-opt that can read it, the module is only somewhat larger.
    fn shrink(&self, module: &Path) -> Outcome<()> {
        let (level, shrunk) = (format!("-O{}", self.get("data-wasm-opt")?), module.with_extension("shrunk"));
        let mut wasm_opt = Command::new("wasm-opt");
        wasm_opt.arg(level).args(self.get("data-wasm-opt-params").unwrap_or_default().split_whitespace());
        if wasm_opt.arg(module).arg("-o").arg(&shrunk).output().is_ok_and(|output| output.status.success()) {
            fs::rename(shrunk, module)?;
        }
        Ok(())
    }
}

/// A file or a folder, into `parent`. Returns its name.
fn copy(source: &Path, parent: &Path) -> Outcome<String> {
    let name = source.file_name().ok_or("a link in index.html names no file")?;
    if source.is_dir() {
        fs::create_dir_all(parent.join(name))?;
        for child in fs::read_dir(source)? {
            copy(&child?.path(), &parent.join(name))?;
        }
    } else {
        fs::copy(source, parent.join(name))?;
    }
    Ok(name.display().to_string())
}
