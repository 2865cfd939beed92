//! The files under `/web`. The browser tests play the real page there.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::harness::{Server, command};

fn with_site(name: &str) -> Server {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (file, contents) in [
        ("site/index.html", "<title>Page</title>"),
        ("site/playground-full.js", "script"),
        ("site/data/a b.wasm", "module"),
        ("site/.env", "secret"),
        ("beside.txt", "secret"),
    ] {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), contents).unwrap();
    }
    Server::of(command("--web-dir site").current_dir(folder))
}

#[test]
fn files_are_typed_compressed_and_revalidated() {
    let server = with_site("served");
    let index = server.get("/web/");
    assert!(index.text().ends_with("<title>Page</title>"));
    let plain = server.get("/web/data/a%20b.wasm?v=1");
    assert_eq!((plain.text(), plain.header("content-type")), ("module", "application/wasm"));
    let asking = |name, value| server.send("GET /web/data/a%20b.wasm", &[(name, value)], "");
    let mut unzipped = String::new();
    flate2::read::GzDecoder::new(&asking("accept-encoding", "br, gzip").body[..])
        .read_to_string(&mut unzipped)
        .unwrap();
    assert_eq!(unzipped, "module");
    assert_eq!(asking("if-none-match", plain.header("etag")).status, 304);
    assert_eq!(asking("if-none-match", index.header("etag")).status, 200);
}

#[test]
fn a_missing_file_is_404_and_no_request_reaches_the_disk() {
    let server = with_site("guarded");
    for path in ["missing.js", "data", "data/", ".env", "../beside.txt", "%2e%2e/beside.txt", "..%2fbeside.txt", "%00"]
    {
        let reply = server.get(&format!("/web/{path}"));
        assert_eq!((reply.status, reply.header("content-type")), (404, "application/json"), "{path}");
    }
    for (env, option) in [("word_game", "words"), ("silent_failure", "items"), ("gpt_world", "board")] {
        let reply = server.post(&format!("/envs/{env}/reset"), format!(r#"{{"{option}":"beside.txt"}}"#));
        assert!(reply.status == 422 && !reply.text().contains("secret"));
    }
}

#[test]
fn a_build_without_the_page_says_how_to_get_it() {
    assert!(Server::start("").get("/web/").text().contains("rustup target add wasm32-unknown-unknown"));
}
