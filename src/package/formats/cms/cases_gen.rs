//! task-maker's `gen/cases.gen`, which has several generators and validators.

use std::collections::HashMap;
use std::path::Path;

use super::listed::{Listed, copy_of, with_bounds};
use crate::model::{Origin, Result, Source, Validator};
use crate::package::files::Folder;
use crate::package::parts::olympiad;
use crate::package::settings::{parse_points, read_settings};

/// The generators or the validators, each with the names of its arguments.
#[derive(Default)]
struct Programs {
    by_name: HashMap<String, (Source, Vec<String>)>,
    default: Option<String>,
}

struct Reader<'a> {
    folder: &'a Folder,
    generators: Programs,
    validators: Programs,
    /// The generator that the current subtask has chosen.
    chosen: Option<String>,
    subtasks: Vec<Listed>,
}

pub fn read(folder: &Folder, file: &Path) -> Result<Vec<Listed>> {
    let (generators, validators, chosen, subtasks) = Default::default();
    let mut reader = Reader { folder, generators, validators, chosen, subtasks };
    for (line, fault) in olympiad::numbered_lines(file, &read_settings(file)?) {
        reader.follow(line.split('#').next().unwrap_or(line).trim()).map_err(fault)?;
    }
    Ok(reader.subtasks)
}

impl Reader<'_> {
    fn follow(&mut self, line: &str) -> Result<(), String> {
        let Some(command) = line.strip_prefix(':') else {
            return if line.is_empty() { Ok(()) } else { self.run(self.chosen.clone(), line) };
        };
        let (command, rest) = first_word(command);
        match (command, &rest.split_whitespace().collect::<Vec<_>>()[..]) {
            ("GEN", [name]) => self.chosen = Some((*name).into()),
            ("VAL", [name]) => self.subtask()?.validator = self.validator(Some(name))?,
            ("GEN", [name, path, arguments @ ..]) => {
                self.generators.define(self.folder, name, path, arguments)?;
            }
            ("VAL", [name, path, arguments @ ..]) => {
                self.validators.define(self.folder, name, path, arguments)?;
            }
            ("SUBTASK", [points, name @ ..]) => {
                let name = Some(name.concat()).filter(|name| !name.is_empty());
                let points = Some(parse_points(points)?);
                self.subtasks.push(Listed { name, points, ..Listed::default() });
                self.chosen = None;
                self.subtask()?.validator = self.validator(self.validators.default.as_deref())?;
            }
            ("STDEP", names) => {
                self.subtask()?.includes.extend(names.iter().map(|it| (*it).into()))
            }
            ("COPY", [_, ..]) => {
                let copy = copy_of(self.folder, rest)?;
                self.subtask()?.tests.push(copy);
            }
            ("RUN", [name, ..]) => self.run(Some((*name).into()), first_word(rest).1)?,
            // It bounds the generators' arguments, which changes no test.
            ("CONSTRAINT", _) => {}
            _ => return Err(format!("cannot make sense of `{line}`")),
        }
        Ok(())
    }

    fn subtask(&mut self) -> Result<&mut Listed, String> {
        self.subtasks.last_mut().ok_or("this belongs below a `: SUBTASK`".into())
    }

    fn run(&mut self, generator: Option<String>, arguments: &str) -> Result<(), String> {
        let name = generator.or(self.generators.default.clone()).unwrap_or("default".into());
        let source = self.generators.named(&name)?.0.clone();
        let arguments = shlex::split(arguments).ok_or("a quote is not closed")?;
        self.subtask()?.tests.push(Some(Origin::printed_by(source, arguments)));
        Ok(())
    }

    /// Its call for the current subtask, which it knows by its number from 0.
    fn validator(&self, name: Option<&str>) -> Result<Option<(Validator, Vec<String>)>, String> {
        let Some((name, subtask)) = name.zip(self.subtasks.last()) else { return Ok(None) };
        let (source, stated) = self.validators.named(name)?;
        let usual = ["INPUT".into(), "ST_NUM".into()];
        let variables = if stated.is_empty() { &usual[..] } else { stated };
        let names_input = variables[0] == "INPUT";
        let value = |variable: &String| match (&variable[..], &subtask.name) {
            ("INPUT", _) => Ok("/dev/stdin".into()),
            ("ST_NUM", _) => Ok((self.subtasks.len() - 1).to_string()),
            ("ST_NAME", Some(name)) => Ok(name.clone()),
            _ => Err(format!("the validator `{name}` wants ${variable}, which has no value")),
        };
        let arguments = variables.iter().skip(names_input.into()).map(value);
        let validator = Validator { source: source.clone(), names_input, ..Validator::default() };
        Ok(Some((validator, arguments.collect::<Result<_, _>>()?)))
    }
}

impl Programs {
    fn define(
        &mut self,
        folder: &Folder,
        name: &str,
        path: &str,
        arguments: &[&str],
    ) -> Result<(), String> {
        let file = folder.file(path).ok_or_else(|| format!("{path} is missing"))?;
        let arguments = arguments.iter().map(|it| it.trim_start_matches('$').into()).collect();
        self.by_name.insert(name.into(), (with_bounds(folder, olympiad::tool(file)), arguments));
        if self.default.is_none() || name == "default" {
            self.default = Some(name.into());
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Result<&(Source, Vec<String>), String> {
        self.by_name.get(name).ok_or_else(|| format!("no line above defines `{name}`"))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}
