//! Turns a notebook into one file of source, with a `# %%` line before each cell.

use serde_json::Value;

use crate::engine::Error;
use crate::files::documents::parse_json;

/// After these, the rest of the cell is still Python.
const PYTHON_CELL_MAGICS: [&str; 3] = ["%%time", "%%capture", "%%prun"];
/// It ends each line that was skipped.
pub const SKIPPED: &str = "  # skipped: only a notebook can run this";

pub struct Notebook {
    pub source: String,
    /// The path and the text of each `%%writefile` cell.
    pub files: Vec<(String, String)>,
}

pub fn read(text: &str) -> Result<Notebook, Error> {
    let notebook = parse_json(text).map_err(|error| error.at("it is not a notebook"))?;
    let cells = notebook["cells"].as_array().ok_or_else(|| Error::new("it is not a notebook: it has no cells"))?;
    let (mut sources, mut files) = (Vec::new(), Vec::new());
    for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
        let code = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().to_owned(),
        };
        let code = code.replace("\r\n", "\n");
        let (first, rest) = code.trim_start().split_once('\n').unwrap_or((&code, ""));
        let is_python = !first.starts_with("%%") || PYTHON_CELL_MAGICS.iter().any(|magic| first.starts_with(magic));
        let body = match first.strip_prefix("%%writefile ") {
            Some(path) => {
                files.push((path.trim().into(), format!("{}\n", rest.trim_end())));
                continue;
            }
            None if is_python => without_commands(&code, &['!', '%']),
            None => code.lines().map(|line| format!("# {line}{SKIPPED}\n")).collect(),
        };
        sources.push(format!("# %% Cell {}\n{body}", sources.len() + 1));
    }
    if sources.is_empty() && files.is_empty() {
        return Err(Error::new("the notebook has no cell of code"));
    }
    Ok(Notebook { source: sources.join("\n"), files })
}

/// Turns the lines that start with one of `marks`, such as `!pip install`, into comments.
pub fn without_commands(code: &str, marks: &[char]) -> String {
    let (mut is_in_string, mut is_continued) = (false, false);
    let line = |line: &str| {
        let text = line.trim_start();
        let is_command = |rest: &str| {
            rest.starts_with(|c: char| c.is_alphabetic() || "%./".contains(c))
                || (text.starts_with("! ") && !rest.starts_with(" ="))
        };
        if !is_continued && (is_in_string || !text.strip_prefix(marks).is_some_and(is_command)) {
            is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
            return format!("{line}\n");
        }
        // An indented command may be all that its block holds.
        let indent = &line[..line.len() - text.len()];
        let start = if indent.is_empty() || is_continued { String::new() } else { format!("{indent}pass  ") };
        is_continued = text.ends_with('\\');
        format!("{start}# {text}{SKIPPED}\n")
    };
    code.lines().map(line).collect()
}
