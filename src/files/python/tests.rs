use std::io::{Cursor, Write};

use proptest::prelude::*;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::engine::{Error, ErrorKind};
use crate::testing::seeded;

const GAME: &str = "class Café:\n    def reset(self): ...\n    def step(self, action): ...\n";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<(Project, Vec<String>), Error> {
    Project::read(vec![(name.into(), bytes.into())])
}

fn notebook(cells: &[&str]) -> String {
    let cell = |code: &&str| json!({"cell_type": "code", "source": code.split_inclusive('\n').collect::<Vec<_>>()});
    let text = json!({"cell_type": "markdown", "source": "def step"});
    json!({"cells": cells.iter().map(cell).chain([text]).collect::<Vec<_>>()}).to_string()
}

fn outcomes(hand_ins: Result<Vec<HandIn>, Error>) -> Vec<(String, bool)> {
    hand_ins.unwrap().into_iter().map(|hand_in| (hand_in.name, hand_in.work.is_ok())).collect()
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let windows = GAME.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let western: Vec<u8> = windows.chars().map(|letter| letter as u8).collect();
    for bytes in [format!("\u{feff}{windows}").into_bytes(), utf16, western, GAME.replace('\n', "\r").into()] {
        let (project, notes) = read("2 My Game (1).PY", bytes).unwrap();
        assert_eq!((project.name.as_str(), project.main_code(), notes.len()), ("my_env_2_My_Game_1", GAME, 0));
    }
}

#[test]
fn a_notebook_becomes_cells_without_its_shell_commands() {
    let setup = "!pip install a \\\n  b\nif True:\n    %cd x\nrest = (7\n    % 2)\ntext = '''\n!kept\n'''";
    let cells = [setup, "%%bash\nls", "%%writefile rules.py\nPAY = 1", "%%writefile ../out.py\n1", GAME];
    let (project, notes) = read("lesson.ipynb", notebook(&cells)).unwrap();
    let expected = "# %% Cell 1\n# !pip install a \\~\n# b~\nif True:\n    pass  # %cd x~\nrest = (7\n    % 2)\ntext = '''\n!kept\n'''\n\n\
                    # %% Cell 2\n# %%bash~\n# ls~\n\n# %% Cell 3\n";
    assert_eq!(project.main_code().replace(notebook::SKIPPED, "~"), format!("{expected}{GAME}"));
    assert_eq!(project.files.keys().collect::<Vec<_>>(), ["lesson.py", "rules.py"]);
    assert_eq!(notes, ["The page skips 5 lines that only a notebook can run, such as !pip."]);
}

#[test]
fn a_zip_gives_the_environment_s_folder_without_what_tools_left_in_it() {
    let zip = zipped(&[
        ("repo-main/README.md", b"about the repository"),
        ("repo-main/envs/maze/openenv.yaml", b"name: maze"),
        ("repo-main\\envs\\maze\\server\\maze_environment.py", GAME.as_bytes()),
        ("repo-main/envs/maze/logo.png", b"\x89PNG\0"),
        ("repo-main/envs/maze/.venv/lib/other.py", b""),
        ("repo-main/envs/maze/__pycache__/models.pyc", b"\0"),
        ("__MACOSX/repo-main/._README.md", b"\0"),
    ]);
    let (project, notes) = read("download.zip", zip).unwrap();
    assert_eq!(project.files.keys().collect::<Vec<_>>(), ["openenv.yaml", "server/maze_environment.py"]);
    assert_eq!((project.name.as_str(), project.main_code()), ("maze", GAME));
    assert!(notes[0].ends_with("leaves out logo.png."), "{notes:?}");
}

#[test]
fn what_cannot_be_opened_says_why() {
    let names: Vec<String> = (0..2001).map(|number| format!("{number}.py")).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    for (name, bytes, cause) in [
        ("a.zip", b"PK and no more".to_vec(), "cannot be read as a zip"),
        ("a.zip", zipped(&[]), "it is empty"),
        ("a.zip", zipped(&[("notes.txt", b"hello")]), "no .py file or notebook, only notes.txt"),
        ("a.zip", zipped(&[("../a.py", b"")]), "lies outside its folder"),
        ("a.zip", zipped(&[("a/openenv.yaml", b""), ("b/openenv.yaml", b"")]), "2 environments, in a/"),
        ("a.zip", zipped(&many), "at most 2,000 files"),
        ("a.zip", zipped(&[("a.py", &vec![b' '; 50_000_001])]), "at most 50 MB"),
        ("a.py", vec![b' '; 500_001], "over 500 kB"),
        ("a.ipynb", b"{\"cells\": [".to_vec(), "it is not a notebook"),
        ("a.ipynb", notebook(&[]).into(), "no cell of code"),
    ] {
        let error = read(name, bytes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Each student's name and id, and their files or why they have none.
fn students(files: &[(&str, &[u8])]) -> Vec<String> {
    let line = |hand_in: &HandIn| {
        let paths = |project: &Project| project.files.keys().cloned().collect::<Vec<_>>().join(" ");
        let work = hand_in.work.as_ref().map_or_else(String::clone, paths);
        format!("{}|{}|{work}{}", hand_in.student(), hand_in.student_id, hand_in.notes.concat())
    };
    HandIn::policies(vec![("all.zip".into(), zipped(files))]).unwrap().iter().map(line).collect()
}

#[test]
fn each_folder_zip_or_file_of_code_is_a_student_even_one_that_cannot_be_read() {
    let (own_zip, cells) = (zipped(&[("work/policy.py", b""), ("work/lib/maps.py", b"")]), notebook(&["1"]));
    let found = students(&[
        ("class/ada/policy.py", b""),
        ("class/ada/policy.ipynb", cells.as_bytes()),
        ("class/ada/table.json", b"{}"),
        ("class/ada/log.txt", &vec![b'x'; 500_001]),
        ("class/ada/report.pdf", b"%PDF\0"),
        ("class/bo.zip", &own_zip),
        ("class/cy/essay.docx", b"PK"),
        ("class/di.ipynb", b"{}"),
        ("class/ed.zip", &zipped(&[])),
        ("class/fay/a.py", b""),
        ("class/fay/b.ipynb", b"{}"),
        ("class/index.html", b"<html>"),
        ("class/models.py", b""),
        ("README.md", b""),
    ]);
    let expected = [
        "ada||policy.py policy_notebook.py table.json",
        "bo||lib/maps.py policy.py",
        "cy||it has no .py file, notebook or .js file, only essay.docx",
        "di||di.ipynb: it is not a notebook: it has no cells",
        "ed||it is empty",
        "fay||a.pyLeft out b.ipynb: it is not a notebook: it has no cells.",
        "models||models.py",
    ];
    assert_eq!(found, expected);
    let too_many = HandIn::policies(vec![("a.py".into(), Vec::new()); 301]).err().unwrap();
    assert_eq!(too_many.kind(), ErrorKind::TooLarge);
}

#[test]
fn a_course_platform_s_zip_is_counted_by_student() {
    let of = |paths: &[&str]| students(&paths.iter().map(|path| (*path, &b""[..])).collect::<Vec<_>>());
    let canvas = [
        "lovelaceada_LATE_101_5550001_policy-2.py",
        "lovelaceada_LATE_101_5550002_my_maps-1.py",
        "lovelaceada_202_5550003_policy.py",
        "ngbo_303_text.html",
    ];
    let no_code = "ngbo|303|it has no .py file, notebook or .js file, only ngbo_303_text.html";
    assert_eq!(of(&canvas), ["lovelaceada|202|policy.py", "lovelaceada|101|my_maps.py policy.py", no_code]);
    let moodle = [
        "RL-HW1/José Ng_77_assignsubmission_file/policy.py",
        "RL-HW1/José Ng_77_assignsubmission_file/lib/maps.py",
        "RL-HW1/Kim Li_78_assignsubmission_file_policy.py",
        "RL-HW1/Kim Li_78_assignsubmission_onlinetext_/text.html",
    ];
    assert_eq!(of(&moodle), ["José Ng|77|lib/maps.py policy.py", "Kim Li|78|policy.py text.html"]);
    assert_eq!(of(&moodle[..2]), ["José Ng|77|lib/maps.py policy.py"]);
    let blackboard = [
        "HW 1_a_ng_attempt_2026-01-05-10-00-00_policy.py",
        "HW 1_b_ng_attempt_2026-01-05-10-00-00_a.py",
        "HW 1_b_ng_attempt_2026-01-06-10-00-00_a.py",
    ];
    assert_eq!(of(&blackboard), ["a_ng|a_ng|policy.py", "b_ng|b_ng|2026-01-05-10-00-00/a.py 2026-01-06-10-00-00/a.py"]);
    let brightspace = [
        "501-9 - Mary-Jo Ng - Jan 5, 2026 1130 PM/policy.py",
        "502-9 - Kim Li - Jan 5, 2026 900 AM - my - policy.py",
        "index.html",
    ];
    assert_eq!(of(&brightspace), ["Mary-Jo Ng|501|policy.py", "Kim Li|502|my - policy.py"]);
    assert_eq!(of(&["hw_1_20260105_ada.py", "hw_1_20260105_bo.py", "cs_101_text_cy.py", "cs_101_text_di.py"]).len(), 4);
    assert_eq!(of(&["ng_100_55501_a-1.py", "ng_100_55502_a-2.py"]), ["ng|100|1/a.py a.py"]);
}

#[test]
fn a_file_with_only_its_helpers_is_one_student_s() {
    let own: [(&str, &[u8]); 2] = [("ada/maps.py", b""), ("ada/policy.py", b"from maps import WAY")];
    assert_eq!(students(&own), ["ada||maps.py policy.py"]);
    assert_eq!(students(&[("ada.py", b"import bo"), ("bo.py", b""), ("cy.py", b"")]).len(), 3);
}

#[test]
fn each_folder_zip_or_file_of_a_class_is_one_environment() {
    let (game, own_zip) = (GAME.as_bytes(), zipped(&[("maze/env.py", GAME.as_bytes()), ("maze/models.py", b"")]));
    let files = [("ada/models.py", game), ("ada/server/env.py", game), ("bo.zip", &own_zip), ("cy.py", game)];
    let hand_ins = HandIn::environments(vec![("all.zip".into(), zipped(&files))]);
    assert_eq!(outcomes(hand_ins), ["ada", "bo.zip", "cy.py"].map(|name| (name.to_owned(), true)));
    assert_eq!(outcomes(HandIn::environments(vec![("one.zip".into(), own_zip)])).len(), 1);
}

#[test]
fn a_policy_s_language_is_told_from_its_text() {
    for entry in crate::envs::built_in().iter() {
        assert!(
            entry.example_python.as_deref().is_none_or(is_python)
                && !entry.example_code.as_deref().is_some_and(is_python)
        );
    }
    assert!(is_python("class Mine:\n\tdef select_action(self, obs): return 1"));
    assert!(!is_python("import { way } from './maps.js';\nexport function policy() {}"));
    assert!(!is_python("/*\nfrom the left\n*/\nconst policy = () => 1"));
}

#[test]
fn a_gymnasium_id_becomes_one_file_that_fetches_the_package() {
    let project = Project::of_gymnasium(gymnasium_id(" gymnasium:phys2d/CartPole-v1").unwrap()).unwrap();
    let code = project.main_code();
    assert_eq!((project.name.as_str(), project.files.len()), ("CartPole_v1", 1));
    assert!(code.contains(r#"gymnasium.make("phys2d/CartPole-v1")"#) && defines_environment(code));
    assert_eq!(parts_imported_by(code), ["gymnasium", "numpy", "openenv"]);
    assert_eq!(gymnasium_id("gymnasium:8000"), None);
    for id in ["", "Cart Pole", "a\")", "a\nb", "a\\"] {
        assert!(Project::of_gymnasium(id).unwrap_err().to_string().contains("is not a Gymnasium id"), "{id}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_exported_zip_opens_as_the_same_files(texts in prop::collection::btree_map("[a-z]{1,3}\\.py", "([ -~é]{0,9}x\n){1,3}", 1..4)) {
        let texts = texts.into_iter().map(|(path, text)| (path, text.replace('!', ""))).collect();
        let (project, _) = read("other.zip", pack("mine", &texts).unwrap()).unwrap();
        prop_assert_eq!((project.name.as_str(), &project.files), ("mine", &texts));
        prop_assert_eq!(Project::from_draft(&project.to_draft()), Some(project));
    }

    #[test]
    fn damaged_files_are_refused_or_read_without_a_panic(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let cells = notebook(&["%%time\n!ls \\\n a", GAME]).into_bytes();
        for (name, mut bytes) in [("a.zip", zipped(&[("a/b.ipynb", &cells), ("a/c.zip", b"PK")])), ("a.ipynb", cells)] {
            for (place, byte) in &changes { *place.get_mut(&mut bytes) = *byte; }
            let files = vec![(name.to_owned(), bytes)];
            drop((HandIn::policies(files.clone()), HandIn::environments(files.clone())));
            prop_assert!(Project::read(files).map_or(true, |(project, _)| project.sources().next().is_some()));
        }
    }
}
