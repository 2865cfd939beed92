//! Whole files in and out, with errors that name the file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::engine::Error;
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::text::{self, Decoded};
use crate::files::workbook;

pub fn refusal(path: &Path, error: Error) -> io::Error {
    io::Error::other(format!("{} cannot be used: {error}", path.display()))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    read_with(path, text::decode)
}

/// As [`read_text`], for a file that may be a workbook.
pub fn read_list(path: &Path) -> io::Result<String> {
    read_with(path, workbook::list_text)
}

fn read_with(path: &Path, decode: fn(&[u8]) -> Result<Decoded, Error>) -> io::Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))?;
    check_size("it", bytes.len() as u64, MAX_RECORD_BYTES).map_err(|error| refusal(path, error))?;
    let Decoded { text, remark } = decode(&bytes).map_err(|error| refusal(path, error))?;
    remark.inspect(|remark| super::tell(&format!("{}: {remark}", path.display())));
    Ok(text)
}

pub fn write(path: &Path, parts: impl Iterator<Item = Result<String, Error>>) -> io::Result<()> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut file| {
        for part in parts {
            file.write_all(part?.as_bytes())?;
        }
        file.flush()
    });
    written.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))
}

/// A file on the command line, with the flag that names it.
pub type Named<'a> = (&'static str, &'a Path);

/// Checks the outputs before a long run: that each can be written, and that none is an input or another output,
/// under any name. No file is changed.
pub fn check_outputs(inputs: &[Named], outputs: &[Named]) -> io::Result<()> {
    let mut created = Vec::new();
    let outcome = compare(inputs, outputs, &mut created);
    created.iter().try_for_each(fs::remove_file).and(outcome)
}

fn compare(inputs: &[Named], outputs: &[Named], created: &mut Vec<PathBuf>) -> io::Result<()> {
    let plain_inputs = inputs.iter().filter(|(_, path)| path.is_file());
    let mut seen: Vec<_> =
        plain_inputs.filter_map(|(flag, path)| Some((*flag, Handle::from_path(path).ok()?))).collect();
    // Opening and closing a named pipe would end its reader, and the real write would then wait for ever.
    for (flag, path) in outputs.iter().filter(|(_, path)| !is_stream(path)) {
        let existed = path.exists();
        let opened = File::options().append(true).create(true).open(path).and_then(Handle::from_file);
        let handle = opened.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?;
        created.extend(fs::canonicalize(path).ok().filter(|_| !existed));
        if let Some((other, _)) = seen.iter().find(|(_, earlier)| *earlier == handle) {
            let path = path.display();
            return Err(io::Error::other(format!(
                "{other} and {flag} both name {path}; give {flag} a file of its own"
            )));
        }
        seen.push((flag, handle));
    }
    Ok(())
}

/// Whether `path` is a pipe or a device.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}
