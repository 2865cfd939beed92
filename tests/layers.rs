//! Each folder of `src` imports only from those above it.
#![cfg(test)]

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const FOLDERS: [&str; 8] = ["engine", "files", "envs", "record", "backend", "lab", "native", "ui"];

/// The code of a file, without its tests, which may use any folder.
fn product_code(path: &Path) -> String {
    let name = path.file_name().unwrap().to_str().unwrap();
    if !name.ends_with(".rs") || name.contains("test") || path.iter().any(|part| part == "tests") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let tests = ["#[cfg(test)]\nmod tests {", "\n#[test]"].iter().filter_map(|start| text.find(start)).min();
    text[..tests.unwrap_or(text.len())].into()
}

#[test]
fn src_has_these_folders_alone() {
    let names = fs::read_dir("src").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let others: Vec<String> =
        names.filter(|name| !FOLDERS.contains(&name.as_str()) && !name.starts_with('.')).collect();
    assert_eq!(others, ["lib.rs"]);
}

#[test]
fn no_folder_imports_from_a_later_one() {
    let mut faults = Vec::new();
    for (position, folder) in FOLDERS.iter().enumerate() {
        for entry in WalkDir::new(Path::new("src").join(folder)) {
            let path = entry.unwrap().into_path();
            let code = product_code(&path);
            let imported = FOLDERS[position + 1..].iter().filter(|later| code.contains(&format!("crate::{later}")));
            faults.extend(imported.map(|later| format!("{} imports {later}", path.display())));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn no_game_s_rules_import_its_policies() {
    let all = fs::read_dir("src/envs").unwrap().map(|entry| entry.unwrap().path().join("rules.rs"));
    let rules: Vec<_> = all.filter(|path| path.exists()).collect();
    assert!(rules.len() >= 12);
    assert!(rules.iter().all(|path| !product_code(path).contains("policies::")));
}

/// A feature is lent the page's state to read. Only the shell can change it.
#[test]
fn no_feature_of_the_page_can_change_another() {
    let paths = WalkDir::new("src/ui").into_iter().map(|entry| entry.unwrap().into_path());
    let changes_state = |path: &Path| {
        ["impl State ", "&mut State", "&mut Features"].iter().any(|sign| product_code(path).contains(sign))
    };
    let (in_shell, elsewhere): (Vec<_>, Vec<_>) =
        paths.filter(|path| changes_state(path)).partition(|path| path.starts_with("src/ui/shell"));
    assert!(!in_shell.is_empty() && elsewhere.is_empty(), "{elsewhere:?}");
}
