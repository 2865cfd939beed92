//! Compare, Learn and Edit: a second WebAssembly module, which the page loads on demand and its workers share.

fn main() {
    openenv_playground::ui::lab::main();
}
