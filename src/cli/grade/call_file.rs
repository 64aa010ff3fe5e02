//! `grade.toml`: its keys become the flags of the same names, so that the two cannot differ.

use std::error::Error as _;
use std::ffi::OsString;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{Key, Shape};
use crate::cli::files::resolved;
use crate::model::text::visible;
use crate::model::{Diagnostic, Error, FileSpan, Result, visible_path};
use crate::package::{read_settings, suggest};
use crate::report::file::STDOUT;

const USUAL_NAME: &str = "grade.toml";

/// What follows `juror grade`, with all that the file adds.
#[derive(Default)]
pub struct Call {
    pub arguments: Vec<OsString>,
    pub file: Option<PathBuf>,
    /// Says which file was read, or passed over.
    pub notice: String,
}

struct CallFile {
    path: PathBuf,
    text: String,
}

/// A key of the file, with its values as they would be typed.
type Setting<'a> = (&'a Arg, Vec<OsString>);

impl Call {
    /// A mistake in what was `typed` is left for the parser, which reads the result.
    pub fn of(grade: &Command, mut typed: Vec<OsString>) -> Result<Self> {
        let lenient = grade.clone().no_binary_name(true).ignore_errors(true);
        let Ok(given) = lenient.try_get_matches_from(&typed) else { return Ok(Self::plain(typed)) };
        let path_of = |id| given.get_raw(id).and_then(|mut all| all.next()).map(Path::new);
        let (mut problems, submissions) = (path_of("problems"), path_of("submissions"));
        let is_toml = |it: &Path| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let named = problems.take_if(|it| submissions.is_none() && is_toml(it));
        typed.retain(|word| named.is_none_or(|named| named != word));
        let path = named.unwrap_or(USUAL_NAME.as_ref());
        // Among the submissions, a file of that name may be a student's.
        let is_a_students =
            submissions.is_some_and(|it| resolved(".".as_ref()).starts_with(resolved(it)));
        if named.is_none() && (!path.is_file() || is_a_students || is_typed(&given, "slurm_task")) {
            return Ok(Self::plain(typed));
        }

        let file = CallFile { path: path.into(), text: read_settings(path)? };
        let mut settings = file.settings(grade)?;
        let own = settings.iter().find(|(arg, _)| arg.get_id() == "problems").map(|it| &it.1[0]);
        if problems.zip(own).is_some_and(|(given, own)| resolved(given) != resolved(own.as_ref())) {
            let notice = format!("{USUAL_NAME} is not read, since it is for other problems\n");
            return Ok(Self { notice, ..Self::plain(typed) });
        }
        settings.retain(|(arg, _)| match arg.get_id().as_str() {
            "problems" => problems.is_none(),
            _ => !is_overridden(grade, arg, &given),
        });
        let notice = format!("Settings are from {}\n", visible_path(path));
        let arguments = joined(settings, typed, problems.is_some());
        Ok(Self { arguments, file: Some(file.path), notice })
    }

    fn plain(arguments: Vec<OsString>) -> Self {
        Self { arguments, ..Self::default() }
    }
}

fn is_typed(given: &ArgMatches, id: &str) -> bool {
    given.value_source(id) == Some(ValueSource::CommandLine)
}

/// A key gives way to its own flag, to one that it cannot go with, and to `--forget`.
fn is_overridden(grade: &Command, key: &Arg, given: &ArgMatches) -> bool {
    let excludes = |one, other: &Arg| grade.get_arg_conflicts_with(one).contains(&other);
    let mut typed = grade.get_arguments().filter(|arg| is_typed(given, arg.get_id().as_str()));
    let mut forgotten = given.get_raw("forget").into_iter().flatten();
    typed.any(|flag| flag == key || excludes(flag, key) || excludes(key, flag))
        || forgotten.any(|name| name.to_str() == key.get_long())
}

fn joined(
    mut settings: Vec<Setting>,
    mut typed: Vec<OsString>,
    has_problems: bool,
) -> Vec<OsString> {
    settings.sort_by_key(|(arg, _)| arg.get_id() != "problems");
    let mut last = typed.split_off(typed.iter().position(|it| it == "--").unwrap_or(typed.len()));
    let mut first = Vec::new();
    for (arg, values) in settings {
        match arg.get_long() {
            Some(long) => first.extend(values.iter().map(|value| {
                let mut word = OsString::from(format!("--{long}"));
                if arg.get_action().takes_values() {
                    word.extend(["=".as_ref(), value.as_os_str()]);
                }
                word
            })),
            None if arg.is_last_set() => last = [vec!["--".into()], values].concat(),
            None if has_problems => typed.extend(values),
            None => first.extend(values),
        }
    }
    [first, typed, last].concat()
}

impl CallFile {
    fn settings<'a>(&self, grade: &'a Command) -> Result<Vec<Setting<'a>>> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let help = "write key = value; text needs quotes, and single ones around a backslash";
            self.error(error.span().unwrap_or_default(), error.message(), help)
        })?;
        let keys = Key::all(grade);
        let (mut settings, mut errors) = (Vec::new(), Vec::new());
        for (name, value) in in_order(table.get_ref()) {
            let Some(key) = Key::named(&keys, name.get_ref()) else {
                let help = suggest(name.get_ref(), keys.iter().map(|key| key.name));
                let help = help.unwrap_or("the keys are the flags of `juror grade --help`".into());
                let message = format!("unknown key `{}`", visible(&**name.get_ref()));
                errors.push(self.error(name.span(), message, help));
                continue;
            };
            match self.values(key, &keys, value) {
                Ok(values) => settings.extend((!values.is_empty()).then_some((key.arg, values))),
                Err(error) => errors.push(error),
            }
        }
        Error::all(errors).map(|()| settings)
    }

    fn values(&self, key: &Key, keys: &[Key], value: &Spanned<DeValue>) -> Result<Vec<OsString>> {
        match (key.shape, value.get_ref()) {
            (Shape::Switch, &DeValue::Boolean(is_on)) => Ok(vec![OsString::new(); is_on.into()]),
            (Shape::Switch, _) => Err(self.unfit(key, value, "write true or false")),
            (Shape::List | Shape::Table, DeValue::Array(all)) => {
                all.iter().map(|value| self.value(key, "", value)).collect()
            }
            (Shape::Table, DeValue::Table(table)) => in_order(table)
                .map(|(name, value)| match Key::named(keys, name.get_ref()) {
                    Some(stray) => {
                        let message = format!("`{}` has become part of [{}]", stray.name, key.name);
                        Err(self.error(name.span(), message, "move it above that line"))
                    }
                    None => self.value(key, &format!("{}=", name.get_ref()), value),
                })
                .collect(),
            _ => Ok(vec![self.value(key, "", value)?]),
        }
    }

    fn value(&self, key: &Key, prefix: &str, value: &Spanned<DeValue>) -> Result<OsString> {
        let text = match value.get_ref() {
            DeValue::String(text) if !text.is_empty() => format!("{prefix}{text}"),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
                format!("{prefix}{}", self.text[value.span()].replace('_', ""))
            }
            _ => return Err(self.unfit(key, value, "write one value, as you would for the flag")),
        };
        if key.is_path() {
            return Ok(self.path_from(&text).into());
        }
        let alone = Arg::new("value").long("value").ignore_case(key.arg.is_ignore_case_set());
        let parser = Command::new("").arg(alone.value_parser(key.arg.get_value_parser().clone()));
        parser.try_get_matches_from(["", &format!("--value={text}")]).map_err(|error| {
            let choices = || format!("write one of {}", key.choices().join(", "));
            self.unfit(key, value, error.source().map_or_else(choices, ToString::to_string))
        })?;
        Ok(text.into())
    }

    /// The file may have been written on Windows.
    fn path_from(&self, text: &str) -> PathBuf {
        let folder = self.path.parent().filter(|_| text != STDOUT).unwrap_or("".as_ref());
        folder.join(text.replace('\\', "/"))
    }

    fn unfit(&self, key: &Key, value: &Spanned<DeValue>, help: impl Display) -> Error {
        self.error(value.span(), format!("this is no value for `{}`", key.name), help)
    }

    fn error(&self, bytes: Range<usize>, message: impl Display, help: impl Display) -> Error {
        let span = Some(FileSpan { text: self.text.clone(), bytes });
        Diagnostic { span, ..Diagnostic::at(&self.path, message) }.help(help).into_error()
    }
}

fn in_order<'a, 'i>(
    table: &'a DeTable<'i>,
) -> impl Iterator<Item = (&'a Spanned<toml::de::DeString<'i>>, &'a Spanned<DeValue<'i>>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries.into_iter()
}
