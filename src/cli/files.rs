//! Whole files in and out, with errors that name the file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::engine::Error;
use crate::record::{MAX_RECORD_BYTES, check_size};
use crate::text::{Decoded, decode};

pub fn refusal(path: &Path, error: Error) -> io::Error {
    io::Error::other(format!("{} cannot be used: {error}", path.display()))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))?;
    check_size("it", bytes.len() as u64, MAX_RECORD_BYTES).map_err(|error| refusal(path, error))?;
    let Decoded { text, remark } = decode(&bytes).map_err(|error| refusal(path, error))?;
    remark.inspect(|remark| super::tell(&format!("{}: {remark}", path.display())));
    Ok(text)
}

pub fn write(path: &Path, mut parts: impl Iterator<Item = Result<String, Error>>) -> io::Result<()> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut file| {
        parts.try_for_each(|part| file.write_all(part?.as_bytes()))?;
        file.flush()
    });
    written.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

/// Checks a path before a long run, so that a mistyped folder does not lose the results. The file is left unchanged.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let existed = path.exists();
    let opened = File::options().append(true).create(true).open(path);
    opened.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?;
    if existed { Ok(()) } else { std::fs::remove_file(path) }
}
