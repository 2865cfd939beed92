//! Reads and writes zips. The zip crate does the format.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::File;
use crate::engine::{Error, ErrorKind, quoted, with_commas};

const MOST_FILES: usize = 2_000;
const MOST_BYTES: usize = 50_000_000;
/// Tools make these folders. They are skipped, as are hidden files and folders.
const TOOLS_FOLDERS: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"];

/// What may still be unpacked. Zips within a zip share one.
pub struct Room {
    files: usize,
    bytes: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self { files: MOST_FILES, bytes: MOST_BYTES }
    }
}

pub fn unpack(bytes: &[u8], room: &mut Room) -> Result<Vec<File>, Error> {
    let unreadable = |cause: &dyn ToString| Error::new(format!("it cannot be read as a zip ({})", cause.to_string()));
    let too_large = |limit: String| Error::of(ErrorKind::TooLarge, format!("a zip may hold at most {limit}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    let mut files = Vec::new();
    for position in 0..archive.len() {
        let mut entry = archive.by_index(position).map_err(|error| unreadable(&error))?;
        // Some of Windows' tools write its own slashes.
        let path = entry.name().map_err(|error| unreadable(&error))?.replace('\\', "/");
        let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        if parts.contains(&"..") {
            return Err(Error::new(format!("its file {} lies outside its folder", quoted(&path))));
        }
        let is_tools =
            |part: &&str| part.starts_with('.') || part.ends_with(".egg-info") || TOOLS_FOLDERS.contains(part);
        if path.ends_with('/') || parts.is_empty() || entry.is_symlink() || parts.iter().any(is_tools) {
            continue;
        }
        // The sizes that a zip states need not be true.
        let mut contents = Vec::new();
        entry.by_ref().take(room.bytes as u64 + 1).read_to_end(&mut contents).map_err(|error| unreadable(&error))?;
        let most_bytes = || too_large(format!("{} MB once it is unpacked", MOST_BYTES / 1_000_000));
        let most_files = || too_large(format!("{} files", with_commas(MOST_FILES as u64)));
        room.bytes = room.bytes.checked_sub(contents.len()).ok_or_else(most_bytes)?;
        room.files = room.files.checked_sub(1).ok_or_else(most_files)?;
        files.push((parts.join("/"), contents));
    }
    files.sort();
    Ok(files)
}

/// Takes the folders that hold every file off the paths, and returns the innermost one's name.
pub fn strip_folders(files: &mut [File]) -> Option<String> {
    let folder = files.first()?.0.split_once('/')?.0.to_owned();
    let prefix = format!("{folder}/");
    if !files.iter().all(|(path, _)| path.starts_with(&prefix)) {
        return None;
    }
    for (path, _) in files.iter_mut() {
        path.drain(..prefix.len());
    }
    strip_folders(files).or(Some(folder))
}

/// A zip of one folder.
pub fn pack(folder: &str, files: &BTreeMap<String, String>) -> Result<Vec<u8>, Error> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).unix_permissions(0o644);
        for (path, text) in files {
            archive.start_file(format!("{folder}/{path}"), options)?;
            archive.write_all(text.as_bytes())?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().map_err(|error| Error::new(format!("the zip could not be written ({error})")))
}
