//! Prints the built-in games' schemas as a Rust expression. src/native/build/schemas.rs runs it.

fn main() {
    println!("&{:?}", openenv_playground::built_in_schemas());
}
