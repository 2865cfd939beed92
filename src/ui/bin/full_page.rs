//! The page's full build. It takes over from the small one when that is first needed, and the workers run it too.

fn main() {
    openenv_playground::ui::start();
}
