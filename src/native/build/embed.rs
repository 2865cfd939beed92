//! Puts the page into the binary, for `/web`, and the Python that the commands run.
//!
//! An install builds the page; a build in a checkout has it only on request.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// `build`, `none`, or the folder of a built page.
const VARIABLE: &str = "PLAYGROUND_PAGE";
const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn write_site(out_dir: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let files = match env::var(VARIABLE).unwrap_or_default().as_str() {
        "" if is_install() => build(out_dir).unwrap_or_else(|cause| {
            println!("cargo::warning=/web will have no page, as {cause}. All else works.");
            // A file that is never there, so that the next install tries again even in the same target folder.
            println!("cargo::rerun-if-changed={}", out_dir.join("missing").display());
            println!("cargo::warning=It needs bash and `rustup target add {WASM_TARGET}`. Then install with --force.");
            Vec::new()
        }),
        "" | "none" => Vec::new(),
        "build" => build(out_dir)?,
        folder if Path::new(folder).join("index.html").is_file() => {
            files_of(folder.as_ref(), crate::watch(folder.as_ref())?)
        }
        other => return Err(io::Error::other(format!("{VARIABLE} must be build, none or a built page, not {other}"))),
    };
    let entries: String = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path})),")).collect();
    fs::write(out_dir.join("site.rs"), format!("&[{entries}]"))
}

/// The package that the commands run users' Python with.
pub fn write_python(out_dir: &Path) -> io::Result<()> {
    let folder = Path::new("python/page/playground");
    let modules = files_of(folder, crate::watch(folder)?);
    let entry =
        |(name, path): &(String, String)| Some(format!("({:?}, include_str!({path})),", name.strip_suffix(".py")?));
    fs::write(out_dir.join("python.rs"), format!("&[{}]", modules.iter().filter_map(entry).collect::<String>()))
}

/// Cargo does not say, but it leaves a mark on the sources that it has fetched or packaged. A crate that only
/// depends on this one has no use for the page.
fn is_install() -> bool {
    let is_fetched = Path::new(".cargo-ok").exists();
    let is_release = env::var("PROFILE").is_ok_and(|name| name == "release");
    let is_packaged = Path::new("Cargo.toml.orig").exists() && is_release;
    // pip builds the wheel in a plain clone.
    let is_wheel = env::var_os("CARGO_FEATURE_PYTHON").is_some() && is_release;
    option_env!("CARGO_PRIMARY_PACKAGE").is_some() && (is_fetched || is_packaged || is_wheel)
}

/// The script would add a missing target to the user's Rust, which is not for an install to do.
fn build(out_dir: &Path) -> io::Result<Vec<(String, String)>> {
    let library =
        crate::nested::tool("RUSTC").args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?.stdout;
    if !Path::new(String::from_utf8_lossy(&library).trim()).is_dir() {
        return Err(io::Error::other(format!("this Rust has no {WASM_TARGET} target")));
    }
    crate::watch_sources()?;
    let site = out_dir.join("site");
    crate::nested::run(Command::new("bash").arg("scripts/lib/install-page").arg(&site), out_dir)?;
    let entries = walkdir::WalkDir::new(&site).into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(files_of(&site, entries.into_iter().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()))
}

/// Each file by its path in the site, and by the code for its path on the disk. Checkouts may share a target folder, so
/// that code must not name this one.
fn files_of(site: &Path, files: Vec<PathBuf>) -> Vec<(String, String)> {
    let name = |file: &Path| file.strip_prefix(site).unwrap_or(file).to_string_lossy().replace('\\', "/");
    let code = |file: &Path| {
        if file.is_absolute() {
            format!("{file:?}")
        } else {
            format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?})"#)
        }
    };
    files.iter().map(|file| (name(file), code(file))).collect()
}
