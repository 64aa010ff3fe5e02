//! The keys of `grade.toml` and their JSON Schema. Both follow from the flags of `grade`.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command};
use serde_json::{Map, Value, json};

pub struct Key<'a> {
    pub name: &'a str,
    pub arg: &'a Arg,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Switch,
    One,
    List,
    /// Its flag is repeated with `NAME=VALUE`.
    Table,
}

impl<'a> Key<'a> {
    pub fn all(grade: &'a Command) -> Vec<Self> {
        let keys = grade.get_arguments().filter(|arg| !arg.is_hide_set()).map(|arg| {
            let is_pair = arg.get_value_names().into_iter().flatten().any(|it| it.contains('='));
            let shape = match arg.get_action() {
                ArgAction::Set => Shape::One,
                ArgAction::Append if is_pair => Shape::Table,
                ArgAction::Append => Shape::List,
                _ => Shape::Switch,
            };
            Self { name: arg.get_long().unwrap_or(arg.get_id().as_str()), arg, shape }
        });
        keys.collect()
    }

    /// `_` may stand for `-`, as it does in `problem.toml`.
    pub fn named<'k>(keys: &'k [Self], name: &str) -> Option<&'k Self> {
        keys.iter().find(|key| key.name == name.replace('_', "-"))
    }

    pub fn is_path(&self) -> bool {
        self.arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
    }

    pub fn choices(&self) -> Vec<String> {
        self.arg.get_possible_values().iter().map(|value| value.get_name().into()).collect()
    }

    fn schema(&self) -> Value {
        let one = match self.choices() {
            choices if !choices.is_empty() => json!({"enum": choices}),
            _ if self.is_path() => json!({"type": "string"}),
            _ => json!({"type": ["string", "number"]}),
        };
        let list = json!({"type": "array", "items": one});
        let mut schema = match self.shape {
            Shape::Switch => json!({"type": "boolean"}),
            Shape::One => one,
            Shape::List => json!({"anyOf": [one, list]}),
            Shape::Table => {
                json!({"anyOf": [{"type": "object", "additionalProperties": one}, one, list]})
            }
        };
        schema["description"] = self.arg.get_help().map(ToString::to_string).into();
        schema
    }
}

/// It has a line for each key.
pub fn schema(grade: &Command) -> String {
    let mut properties = Map::new();
    for key in Key::all(grade) {
        let reference = json!({"$ref": format!("#/properties/{}", key.name)});
        properties.insert(key.name.replace('-', "_"), reference);
        properties.insert(key.name.into(), key.schema());
    }
    let lines: Vec<_> =
        properties.iter().map(|(name, it)| format!("    \"{name}\": {it}")).collect();
    let lines = lines.join(",\n");
    format!(
        r#"{{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "juror's grade.toml",
  "type": "object",
  "additionalProperties": false,
  "properties": {{
{lines}
  }}
}}
"#
    )
}
