//! Users' Python as they bring it: single files, notebooks, zips, and a whole class's hand-ins. Nothing here runs it.

mod archive;
mod hand_in;
mod notebook;
mod platform;
mod project;
#[cfg(test)]
mod tests;

pub use archive::pack;
pub use hand_in::{HandIn, may_hold_code};
pub use project::{EXAMPLES, Project, gymnasium_id};

const CODE_ENDINGS: [&str; 4] = ["py", "ipynb", "js", "mjs"];

/// A file's path and its bytes.
pub type File = (String, Vec<u8>);

pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn stem_of(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// Whether a policy is written in Python, and not in JavaScript.
pub fn is_python(code: &str) -> bool {
    let lines = || code.lines().map(str::trim_start);
    let defines_in_javascript = |line: &str| {
        let after_keyword =
            ["function ", "const ", "let ", "var "].into_iter().find_map(|word| line.strip_prefix(word));
        let exports =
            ["export function", "export default", "export const", "export {", "module.exports", "exports.policy"];
        after_keyword.is_some_and(|rest| rest.trim_start().starts_with("policy"))
            || exports.iter().any(|start| line.starts_with(start))
    };
    let is_pythons = |line: &str| {
        ["def ", "async def ", "import ", "from ", "# ", "policy = lambda"].iter().any(|start| line.starts_with(start))
    };
    lines().any(is_pythons) && !lines().any(defines_in_javascript)
}

pub fn defines_environment(code: &str) -> bool {
    let names_one = code.contains("gymnasium") && code.lines().any(|line| line.starts_with("ENVIRONMENT ="));
    names_one || (code.contains("def reset") && code.contains("def step"))
}

/// The parts of the page's Python that `code` imports, as python/runtime/assemble.js names them.
pub fn parts_imported_by(code: &str) -> Vec<&'static str> {
    let imports = |package| code.lines().any(|line| line.contains("import") && line.contains(package));
    if imports("gymnasium") {
        // It needs numpy, and typing_extensions, which comes with OpenEnv.
        return vec!["gymnasium", "numpy", "openenv"];
    }
    let parts = [("numpy", imports("numpy")), ("openenv", imports("openenv") || imports("pydantic"))];
    parts.into_iter().filter_map(|(part, is_imported)| is_imported.then_some(part)).collect()
}
