//! Serves the playground and the viewer of the routes. Every file is in memory before the first request, so no path
//! in a request reaches the disk.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use percent_encoding::percent_decode_str;
use tokio::sync::OnceCell;

use super::App;
use super::refusal::Refusal;
use super::work::aside;
use crate::engine::quoted;
use crate::envs::built_in;
use crate::envs::registry::{Address, Handle};
use crate::record::outside;

const INDEX: &str = "index.html";
/// Each file's path and contents. Empty unless the build script had a page to embed.
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

/// A whole HTML page from a body in `static/server`, in the playground's look.
macro_rules! own_page {
    ($body:literal $(, $script:literal)?) => {
        concat!(
            include_str!("../../../static/server/head.html"),
            "<style>",
            include_str!("../../../static/styles/theme.css"),
            include_str!("../../../static/styles/base.css"),
            include_str!("../../../static/server/style.css"),
            "</style>",
            include_str!(concat!("../../../static/server/", $body)),
            $("<script type=module>", include_str!(concat!("../../../static/server/", $script)), "</script>",)?
        )
    };
}

/// The files of a built page, by their paths.
pub struct Site(HashMap<String, Bytes>);

pub struct Page(HashMap<String, File>);

struct File {
    contents: Bytes,
    /// The ETag and the gzipped copy, made on the first request so that an idle server stays small.
    prepared: OnceCell<Prepared>,
}

struct Prepared {
    etag: String,
    gzipped: Option<Bytes>,
}

impl Site {
    pub fn embedded() -> Self {
        Self(EMBEDDED.iter().map(|(path, contents)| (path.to_string(), Bytes::from_static(contents))).collect())
    }

    /// Reads a built page from `folder`, leaving out hidden files and symbolic links.
    pub fn read(folder: &Path) -> io::Result<Self> {
        // The sources have an index.html too, so look for the full build's script.
        if !folder.join(INDEX).is_file() || !folder.join("playground-full.js").is_file() {
            return Err(io::Error::other("it is not a built page, such as scripts/build leaves in dist"));
        }
        let mut files = HashMap::new();
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown) {
            let entry = entry?;
            if let Some(path) = entry.path().strip_prefix(folder).ok().filter(|_| entry.file_type().is_file()) {
                files.insert(path.to_string_lossy().replace('\\', "/"), std::fs::read(entry.path())?.into());
            }
        }
        Ok(Self(files))
    }
}

impl Page {
    /// Tells the page that a server is behind it, what else that offers on the home page, and otherwise which environment to open when a link names none.
    pub fn new(Site(mut files): Site, root: Option<&Handle>, remotes: &[Address], is_watched: bool) -> Self {
        if let Some(index) = files.get_mut(INDEX) {
            // An address holds no quote, space or angle bracket.
            let offers = remotes
                .iter()
                .map(Address::to_string)
                .chain(is_watched.then(|| "watch".into()))
                .collect::<Vec<_>>()
                .join(" ");
            let path =
                remotes.iter().find(|address| address.is_local()).map(|address| outside::link_to(&address.to_string()));
            let opening = path.or(root.filter(|_| offers.is_empty()).map(|env| format!("#/{}", env.id())));
            let opening = opening.map(|hash| format!(r#"location.hash||history.replaceState(null,"","{hash}")"#));
            let script = format!(
                r#"<script>document.documentElement.dataset.server=new URL("..",location).href;document.documentElement.dataset.offers="{offers}";{}</script><title>"#,
                opening.unwrap_or_default()
            );
            *index = String::from_utf8_lossy(index).replacen("<title>", &script, 1).into();
        }
        Self(files.into_iter().map(|(path, contents)| (path, File { contents, prepared: OnceCell::new() })).collect())
    }

    pub fn is_missing(&self) -> bool {
        self.0.is_empty()
    }
}

/// The page is built with this crate's own games, so it cannot play one that another crate registered.
pub fn has_game(env: &Handle) -> bool {
    built_in().iter().any(|own| own.is_same_as(env))
}

pub fn docs() -> Html<&'static str> {
    Html(own_page!("docs.html", "docs.js"))
}

pub async fn file(State(app): State<Arc<App>>, parts: Parts) -> Result<Response, Refusal> {
    let path = percent_decode_str(parts.uri.path().trim_start_matches("/web/")).decode_utf8_lossy();
    let path = if path.is_empty() { INDEX } else { &path };
    let Some(file) = app.page.0.get(path) else {
        return match path {
            INDEX => Ok(Html(own_page!("no-page.html")).into_response()),
            _ => Err(Refusal::not_found(format!("the page has no file {}", quoted(path)))),
        };
    };
    let contents = file.contents.clone();
    let Prepared { etag, gzipped } = file.prepared.get_or_init(|| aside(move || prepare(&contents))).await;
    let mentions = |name, word: &str| {
        parts.headers.get(name).is_some_and(|value| value.to_str().is_ok_and(|text| text.contains(word)))
    };
    // Revalidating on every request keeps a browser from mixing the files of two versions.
    let caching =
        [(header::ETAG, etag.as_str()), (header::CACHE_CONTROL, "no-cache"), (header::VARY, "accept-encoding")];
    if mentions(header::IF_NONE_MATCH, etag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = [(header::CONTENT_TYPE, mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream"))];
    Ok(match gzipped.clone().filter(|_| mentions(header::ACCEPT_ENCODING, "gzip")) {
        Some(gzipped) => (caching, kind, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response(),
        None => (caching, kind, file.contents.clone()).into_response(),
    })
}

fn prepare(contents: &[u8]) -> Prepared {
    let mut gzipped = Vec::new();
    let compressed = GzEncoder::new(contents, Compression::default()).read_to_end(&mut gzipped);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(contents);
    Prepared { etag: format!("W/\"{hash:x}\""), gzipped: compressed.ok().map(|_| gzipped.into()) }
}
