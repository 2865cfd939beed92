//! The page's small build, which loads first. It has the gallery and Play.

fn main() {
    openenv_playground::ui::start();
}
