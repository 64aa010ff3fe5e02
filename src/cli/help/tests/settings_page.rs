//! Makes docs/reference/settings.md from the schema of `problem.toml` and the flags of `grade`.

use clap::Command;
use serde_json::Value;

use super::{row, table};
use crate::cli::grade::keys::{Key, Shape};

const SCHEMA: &str = include_str!("../../../../docs/schema/problem.json");

const START: &str = "\
<!-- Made from docs/schema/problem.json and src/cli by `JUROR_WRITE_DOCS=1 cargo test --lib cli::help`. -->
# Settings

An unknown key is an error, shown at its line. Paths start from the folder of the file. Editors can
check both files with their JSON Schemas: [problem.toml](../schema/problem.json) and
[grade.toml](../schema/grade.json).

## problem.toml

Every key is optional, and the [flags for problem settings](commands.md#problem-settings) override them.

";

const GRADE: &str = "\
## grade.toml

`juror grade` reads `grade.toml` in the current folder, or the file that you name:
`juror grade hw3/grade.toml`. Each [argument of `grade`](commands.md#grade) is a key, as in
`late-penalty = \"10%/day\"`; `_` may stand for `-`. The command line overrides the file. A call that
names other problems, or is made from among the submissions, leaves it unread.

";

pub fn page(grade: &Command) -> String {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let top = keys(&schema, SCHEMA, 4);
    let mut page = START.to_owned() + &key_table(&top);
    for (name, key) in top.iter().filter(|(_, key)| key["items"]["properties"].is_object()) {
        let text = &SCHEMA[place(SCHEMA, name, 4)..];
        page += &format!("### {name}\n\nEach `[[{name}]]` has these keys.\n\n");
        page += &key_table(&keys(&key["items"], text, 10));
    }
    (page + GRADE + &grade_table(grade)).trim_end().to_owned() + "\n"
}

/// A table's keys in the order of the schema's `text`, which parsing has lost.
fn keys<'a>(table: &'a Value, text: &str, indent: usize) -> Vec<(&'a String, &'a Value)> {
    let mut keys: Vec<_> = table["properties"].as_object().unwrap().iter().collect();
    keys.sort_by_key(|(name, _)| place(text, name, indent));
    keys
}

fn place(text: &str, name: &str, indent: usize) -> usize {
    text.find(&format!("\n{:indent$}\"{name}\":", "")).expect("the schema is indented by two")
}

fn key_table(keys: &[(&String, &Value)]) -> String {
    let rows = keys.iter().map(|(name, key)| {
        let description = key["description"].as_str();
        let mut meaning = description.unwrap_or_else(|| panic!("describe {name}")).to_owned();
        if let Some(choices) = key["enum"].as_array() {
            let choices: Vec<_> = choices.iter().map(|it| format!("`{it}`")).collect();
            meaning += &format!(": {}", choices.join(", "));
        }
        if let Some(most) = key.get("maximum") {
            meaning += &format!(", from {} to {most}", key["minimum"]);
        }
        let default = key.get("default").map(|it| format!("`{it}`")).unwrap_or_default();
        row(&[&format!("`{name}`"), &default, &meaning])
    });
    table(&["key", "default", "meaning"], rows)
}

fn grade_table(grade: &Command) -> String {
    let keys = Key::all(grade);
    let named = |shape| {
        let names = keys.iter().filter(|key| key.shape == shape);
        names.map(|key| format!("`{}`", key.name)).collect::<Vec<_>>().join(", ")
    };
    let rows = [
        row(&["a flag without a value", "`true` or `false`"]),
        row(&[&named(Shape::List), "one value, or a list"]),
        row(&[&named(Shape::Table), "a table, such as `{ style = 10 }`"]),
        row(&["any other", "a text, a number or a date, as the flag takes it"]),
    ];
    table(&["key", "value"], rows)
}
