//! Prepares what the page and the server have built in.

mod embed;
mod nested;
mod readmes;
mod schemas;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/native/build");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    if env::var_os("CARGO_FEATURE_WEB").is_some() {
        stamp_sources()?;
        if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
            // wasm-bindgen and wasm-opt read this section, which `strip = true` would remove.
            println!("cargo::rustc-link-arg-bins=--keep-section=target_features");
        }
        readmes::write_html(&out_dir)?;
        schemas::write_if_wanted(&out_dir)?;
    }
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        readmes::write_list(&out_dir)?;
        embed::write_site(&out_dir)?;
        embed::write_python(&out_dir)?;
    }
    Ok(())
}

/// The stamp keeps a cache from pairing the files of two releases of the page.
fn stamp_sources() -> io::Result<()> {
    let mut stamp = DefaultHasher::new();
    for file in watch_sources()? {
        fs::read(file)?.hash(&mut stamp);
    }
    println!("cargo::rustc-env=BUILD_STAMP={:016x}", stamp.finish());
    Ok(())
}

/// The files that the page is made from.
fn watch_sources() -> io::Result<Vec<PathBuf>> {
    let sources = ["src", "static", "python/page", "index.html", "Cargo.toml", "Cargo.lock"].map(PathBuf::from);
    let runtime = ["editor.js", "package-lock.json", "precompile.py", "requirements.txt"]
        .map(|name| Path::new("python/runtime").join(name));
    let lists = sources.iter().chain(&runtime).map(PathBuf::as_path).filter(|path| path.exists()).map(watch);
    Ok(lists.collect::<io::Result<Vec<_>>>()?.concat())
}

/// Has cargo run this script again when `path` changes, and returns its files in a fixed order.
fn watch(path: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", path.display());
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    // An editor's lock file can be a link to nothing.
    Ok(entries.into_iter().map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect())
}
