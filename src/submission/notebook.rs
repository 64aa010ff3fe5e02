//! A Jupyter notebook's code cells, as one Python file.

use serde::Deserialize;

pub const EXTENSION: &str = "ipynb";
pub const LANGUAGE: &str = "python";
/// Cell magics whose cell is still Python.
const WRAPPING_MAGICS: [&str; 4] = ["%%time", "%%timeit", "%%capture", "%%prun"];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<NotebookCell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct NotebookCell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

/// The error says why it holds no program.
pub fn code(json: &[u8]) -> Result<String, String> {
    let notebook: Notebook = serde_json::from_slice(json)
        .map_err(|_| "not a notebook of version 4, or a damaged one".to_owned())?;
    let places = ["/language_info/name", "/kernelspec/language"];
    let language = places.iter().find_map(|place| notebook.metadata.pointer(place)?.as_str());
    if language.is_some_and(|name| !name.to_lowercase().starts_with(LANGUAGE)) {
        return Err("a notebook in another language than Python".into());
    }
    let cells = notebook.cells.into_iter().filter(|cell| cell.cell_type == "code");
    let texts = cells.map(|cell| match cell.source {
        Lines::Joined(text) => text,
        Lines::Apart(lines) => lines.concat(),
    });
    Ok(texts.filter(|cell| is_python(cell)).map(|cell| as_python(&cell)).collect())
}

fn is_python(cell: &str) -> bool {
    match cell.lines().next().unwrap_or_default().split_whitespace().collect::<Vec<_>>()[..] {
        ["%%writefile", .., file] => file.ends_with(".py"),
        [magic, ..] if magic.starts_with("%%") => WRAPPING_MAGICS.contains(&magic),
        _ => true,
    }
}

fn as_python(cell: &str) -> String {
    let mut is_in_string = false;
    let lines = cell.lines().map(|line| {
        let (code, was_in_string) = (line.trim_start(), is_in_string);
        is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        let indent = &line[..line.len() - code.len()];
        match code.strip_prefix("%time ") {
            _ if was_in_string => format!("{line}\n"),
            Some(statement) => format!("{indent}{}\n", statement.trim_start()),
            None if is_command(code) => format!("{indent}pass  # {code}\n"),
            None => format!("{line}\n"),
        }
    });
    lines.collect()
}

/// `%magic`, `!command` and `name?` are for the notebook. `% 2` and `!= 0` only continue a line.
fn is_command(code: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    let assigned = code.split_once('=').filter(|(name, _)| is_name(name.trim_end()));
    let value = assigned.map_or(code, |(_, value)| value.trim_start());
    let is_magic = value.trim_start_matches('%').starts_with(char::is_alphabetic);
    value.starts_with('%') && is_magic
        || value.starts_with('!') && !value.starts_with("!=")
        || code.contains('?') && is_name(code.trim_end().trim_matches('?'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_python_is_kept() {
        let json = r#"{"cells": [
            {"cell_type": "markdown", "source": "Words"},
            {"cell_type": "code", "source": ["%%bash\n", "ls"]},
            {"cell_type": "code", "source": ["if 1:\n", "  !pip install x\n", "a = (7\n", " % 2)"]},
            {"cell_type": "code", "source": "%%time\nprint(a)"}]}"#;
        let expected = "if 1:\n  pass  # !pip install x\na = (7\n % 2)\npass  # %%time\nprint(a)\n";
        assert_eq!(code(json.as_bytes()).unwrap(), expected);
        let cell = "x = !ls\nlen?\n%time f()\n'''\nWhy?\n'''";
        assert_eq!(as_python(cell), "pass  # x = !ls\npass  # len?\nf()\n'''\nWhy?\n'''\n");
        assert!(code(br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#).is_err());
    }
}
