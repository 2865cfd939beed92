//! Derives the games' schemas for the release of the page's small build. Every other build derives them as it runs.

use std::path::Path;
use std::{env, fs, io};

pub fn write_if_wanted(out_dir: &Path) -> io::Result<()> {
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|given| given == value);
    if !is("CARGO_CFG_TARGET_ARCH", "wasm32") || !is("PROFILE", "release") || is("CARGO_FEATURE_FULL", "1") {
        return Ok(());
    }
    let mut cargo = crate::nested::tool("CARGO");
    cargo.args([
        "run",
        "--quiet",
        "--locked",
        "--no-default-features",
        "--features=schemas",
        "--bin=playground-schemas",
    ]);
    match crate::nested::run(&mut cargo, out_dir) {
        Ok(schemas) => {
            fs::write(out_dir.join("schemas.rs"), schemas)?;
            println!("cargo::rustc-cfg=prebuilt_schemas");
        }
        // If the sources have a mistake, the compiler is about to explain it far better.
        Err(error) => println!("cargo::warning=The page will be larger, since playground-schemas did not run: {error}"),
    }
    Ok(())
}
