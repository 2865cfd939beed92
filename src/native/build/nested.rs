//! Runs another build from inside the build script.

use std::path::Path;
use std::process::Command;
use std::{env, io};

/// These describe the outer build, and would reach the inner one's build scripts and compiler.
const OUTER_VARIABLES: [&str; 5] =
    ["CARGO_FEATURE_", "CARGO_CFG_", "CARGO_BUILD_TARGET", "CARGO_BUILD_BUILD_DIR", "RUSTC_WORKSPACE_WRAPPER"];

/// `name` is `CARGO` or `RUSTC`.
pub fn tool(name: &str) -> Command {
    Command::new(env::var_os(name).unwrap_or_else(|| name.to_lowercase().into()))
}

/// Returns what `command` printed. It gets a target folder in `out_dir`, since the outer build holds the lock on its own.
pub fn run(command: &mut Command, out_dir: &Path) -> io::Result<Vec<u8>> {
    let is_outer =
        |name: &str| name.ends_with("RUSTFLAGS") || OUTER_VARIABLES.iter().any(|start| name.starts_with(start));
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_outer)) {
        command.env_remove(name);
    }
    let program = command.get_program().display().to_string();
    let output = command
        .env("CARGO_TARGET_DIR", out_dir.join("target"))
        .output()
        .map_err(|error| io::Error::other(format!("{program} could not be run ({error})")))?;
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        let cause =
            log.lines().find(|line| line.starts_with("error") || line.contains("ERROR")).unwrap_or("no reason given");
        return Err(io::Error::other(format!("its build failed ({cause})")));
    }
    Ok(output.stdout)
}
