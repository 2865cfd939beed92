//! The page, which trunk builds to WebAssembly.

fn main() {
    openenv_playground::ui::main();
}
