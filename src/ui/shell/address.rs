//! The links that the page writes for itself. A long list would be slow to write into one, and too long for the address
//! bar, so the browser keeps the list and the address holds its key. Links for other people always hold all they need.

use crate::engine::json::{Shared, fields};
use crate::engine::{Error, listed, quoted};
use crate::record::{Link, Record, env_of_link, outside};

/// Browsers, and the programs that links pass through, differ in what they take. This much works in every browser.
pub const MOST_LINK_CHARS: usize = 64_000;
const KEY_PARAMETER: &str = "kept";

/// The record's list, if it is too long for a link, where it takes four characters for every three bytes.
pub fn long_list(record: &Record) -> Option<&Shared> {
    record.options.get(record.env.list_name()?).filter(|list| list.fingerprint().bytes > MOST_LINK_CHARS / 4 * 3)
}

pub fn key_of(list: &Shared) -> String {
    format!("{:016x}", list.fingerprint().hash)
}

pub fn write(link: &Link) -> String {
    write_for(link, &link.record)
}

/// As [`Link::write_for`]. The small build keeps no lists, so it hands the page over when it meets a long one.
pub fn write_for(link: &Link, record: &Record) -> String {
    if !cfg!(feature = "full") {
        return link.write_for(record);
    }
    let Some(list) = long_list(record) else { return link.write_for(record) };
    let mut short = Link { record: record.clone(), ..link.clone() };
    short.extras.push((KEY_PARAMETER.into(), key_of(list)));
    short.record.options.take(record.env.list_name().unwrap_or_default());
    short.write()
}

/// The key of the list that `address` needs.
pub fn wanted_key(address: &str) -> Option<&str> {
    address.split(['?', '&']).find_map(|parameter| parameter.strip_prefix(KEY_PARAMETER)?.strip_prefix('='))
}

/// As [`Link::read`]. `lists` are those at hand.
pub fn read(address: &str, default_seed: Option<u64>, lists: &[Shared]) -> Result<Link, Error> {
    let found = wanted_key(address).and_then(|key| Some((key, lists.iter().find(|list| key_of(list) == key)?)));
    let Some(((key, list), name)) = found.zip(env_of_link(address).ok().and_then(|env| env.list_name())) else {
        return Link::read(address, default_seed);
    };
    let mut link = Link::read(&address.replacen(&format!("{KEY_PARAMETER}={key}"), "", 1), default_seed)?;
    link.record.options.set(name, list.clone());
    Ok(link)
}

/// `own` are the parameters of the link's view.
pub fn unknown_parameter(name: &str, link: &Link, own: &[&str]) -> Error {
    let options = fields(&link.record.env.schemas().options).map(|field| field.name);
    Error::new(format!(
        "unknown parameter {}; this view takes {}",
        quoted(name),
        listed(own.iter().copied().chain(options))
    ))
}

/// A link that was saved, which in the full build may be to a server.
pub fn read_saved(text: &str) -> Option<Link> {
    if cfg!(feature = "full") && outside::is_link(text) { outside::read_link(text, 0) } else { Link::read(text, None) }
        .ok()
}
