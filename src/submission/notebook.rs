//! A Jupyter notebook's code cells, as one Python file.

use serde::Deserialize;

pub const EXTENSION: &str = "ipynb";
pub const LANGUAGE: &str = "python";
/// Cell magics whose cell is still Python.
const WRAPPING_MAGICS: [&str; 4] = ["%%time", "%%timeit", "%%capture", "%%prun"];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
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
    let is_python = |text: &String| {
        let magic = text.split_whitespace().next().filter(|word| word.starts_with("%%"));
        magic.is_none_or(|magic| WRAPPING_MAGICS.contains(&magic))
    };
    Ok(texts
        .filter(is_python)
        .map(|text| text.lines().map(as_python).collect::<String>())
        .collect())
}

/// `%magic` and `!command` are for the notebook. `% 2` and `!= 0` only continue a line.
fn as_python(line: &str) -> String {
    let code = line.trim_start();
    let command = code.strip_prefix(['%', '!']).map(|rest| rest.trim_start_matches('%'));
    let is_command = command.is_some_and(|rest| {
        rest.starts_with(char::is_alphabetic) || code.starts_with('!') && !rest.starts_with('=')
    });
    match is_command {
        true => format!("{}pass  # {code}\n", &line[..line.len() - code.len()]),
        false => format!("{line}\n"),
    }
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
        assert!(code(br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#).is_err());
    }
}
