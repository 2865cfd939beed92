//! The `openenv-playground` command.

/// With glibc's, what one thread frees is of no use to another, so a second wave of sessions could need new memory.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    openenv_playground::cli::main()
}
