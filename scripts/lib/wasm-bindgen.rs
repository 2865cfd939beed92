//! The part of the `wasm-bindgen` command that trunk uses. scripts/lib/tools.sh compiles this where no prebuilt
//! command can be had, since the real one also holds a test runner and takes three times as long to compile.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut bindgen, mut out_dir) = (Bindgen::new(), None);
    for argument in env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--version", _) => {
                println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION"));
                return Ok(());
            }
            ("--target", "web") => _ = bindgen.web(true)?,
            ("--out-dir", folder) => out_dir = Some(folder.to_owned()),
            ("--out-name", name) => _ = bindgen.out_name(name),
            ("--no-typescript", _) => _ = bindgen.typescript(false),
            (flag, _) if flag.starts_with('-') => {
                return Err(
                    format!("this cut-down wasm-bindgen does not know {argument}; install wasm-bindgen-cli").into()
                );
            }
            _ => _ = bindgen.input_path(&argument),
        }
    }
    Ok(bindgen.omit_default_module_path(false).generate(out_dir.ok_or("--out-dir is missing")?)?)
}
