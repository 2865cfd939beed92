//! The `openenv-playground` command.

fn main() -> std::process::ExitCode {
    openenv_playground::cli::main()
}
