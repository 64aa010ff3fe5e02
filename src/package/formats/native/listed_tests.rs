//! The `[[tests]]` of `problem.toml`.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use toml::Spanned;

use crate::model::{Points, Result, ShellCommand, Test, TestCommand, TextPattern};
use crate::package::files::TemporaryFiles;
use crate::package::parts::{commands, pairing, samples};
use crate::package::settings::{Parsed, SpannedText, TomlFile};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestSettings {
    name: Option<SpannedText>,
    args: Option<Spanned<Texts>>,
    run: Option<SpannedText>,
    stdin: Option<String>,
    stdout: Option<String>,
    stdout_contains: Option<Spanned<Texts>>,
    stdout_matches: Option<Spanned<Texts>>,
    stderr: Option<String>,
    stderr_contains: Option<Spanned<Texts>>,
    stderr_matches: Option<Spanned<Texts>>,
    status: Option<Spanned<i64>>,
    weight: Option<Parsed<Points>>,
    visible: Option<bool>,
    hint: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings, each in quotes")]
pub enum Texts {
    One(String),
    Many(Vec<String>),
}

/// Adds the listed tests. An entry with no more than a weight, a hint and `visible` gives those to
/// the test whose files have its name.
pub fn add(
    document: &TomlFile,
    listed: &[Spanned<TestSettings>],
    temporary: &mut TemporaryFiles,
    tests: &mut Vec<Test>,
) -> Result<()> {
    if listed.is_empty() {
        return Ok(());
    }
    let places: HashMap<_, _> = tests.iter().map(|test| test.name.clone()).zip(0..).collect();
    let mut taken = HashSet::new();
    for (name, entry) in named(listed) {
        let settings = entry.get_ref();
        let at = settings.name.as_ref().map_or(entry.span(), Spanned::span);
        let refuse = |message: &str, help| Err(document.error(at.clone(), message, help));
        if !Test::is_usable_name(&name) {
            return refuse("not a name for a test", "write one like usage or errors/empty");
        }
        let place = places.get(&name).or_else(|| places.get(&format!("tests/{name}"))).copied();
        if !taken.insert(name.clone()) || place.is_some() && settings.is_whole_test() {
            return refuse(&format!("two tests are named `{name}`"), "rename one");
        }
        if place.is_none() {
            let test = settings.test(name, document, temporary)?;
            if !test.has_expectation() {
                let help =
                    "add stdout, stdout_contains, stdout_matches, the same for stderr, or status";
                return refuse("this test has nothing to check", help);
            }
            tests.push(test);
        }
        let place = place.unwrap_or(tests.len() - 1);
        let test = &mut tests[place];
        test.weight = settings.weight.as_ref().map(|weight| weight.0.clone());
        test.hint = settings.hint.clone().filter(|hint| !hint.trim().is_empty());
        test.visible = settings.visible.unwrap_or(test.visible);
    }
    if tests.iter().all(|test| test.weight.as_ref().is_some_and(Points::is_zero)) {
        return Err(document.error(
            listed[0].span(),
            "every test has the weight 0",
            "give one more",
        ));
    }
    pairing::sort(tests)
}

/// A test's own `visible = false` beats its group's `true`.
pub fn keep_hidden(listed: &[Spanned<TestSettings>], tests: &mut [Test]) {
    let hidden = named(listed).filter(|(_, entry)| entry.get_ref().visible == Some(false));
    let hidden: HashSet<_> = hidden.flat_map(|(name, _)| [format!("tests/{name}"), name]).collect();
    tests.iter_mut().for_each(|test| test.visible &= !hidden.contains(&test.name));
}

fn named(
    listed: &[Spanned<TestSettings>],
) -> impl Iterator<Item = (String, &Spanned<TestSettings>)> {
    listed.iter().zip(1..).map(|(entry, number): (_, usize)| {
        let name = entry.get_ref().name.as_ref();
        (name.map_or(number.to_string(), |name| name.get_ref().clone()), entry)
    })
}

impl TestSettings {
    fn is_whole_test(&self) -> bool {
        let (out, err) = (&self.stdout_contains, &self.stderr_contains);
        let lists = [&self.args, out, err, &self.stdout_matches, &self.stderr_matches];
        lists.iter().any(|it| it.is_some())
            || [&self.stdin, &self.stdout, &self.stderr].iter().any(|it| it.is_some())
            || self.run.is_some()
            || self.status.is_some()
    }

    fn test(
        &self,
        name: String,
        document: &TomlFile,
        temporary: &mut TemporaryFiles,
    ) -> Result<Test> {
        let mut file = |text: &str| temporary.stand_in(&document.path, text);
        let status = self.status.as_ref().map(|status| {
            let refuse = |_| document.error(status.span(), "not an exit status", "use 0 to 255");
            u8::try_from(*status.get_ref()).map_err(refuse)
        });
        let command = TestCommand {
            shell: self.shell(document)?,
            status: status.transpose()?,
            stdout_patterns: patterns(document, &self.stdout_contains, &self.stdout_matches)?,
            stderr_patterns: patterns(document, &self.stderr_contains, &self.stderr_matches)?,
            stderr: self.stderr.as_deref().map(&mut file).transpose()?,
            has_input: self.stdin.is_some(),
            ..TestCommand::default()
        };
        Ok(Test {
            visible: samples::is_sample(&name),
            name,
            input: file(self.stdin.as_deref().unwrap_or_default())?,
            answer: self.stdout.as_deref().map(&mut file).transpose()?,
            args: arguments(document, &self.args)?,
            command: Some(Box::new(command)),
            ..Test::default()
        })
    }

    fn shell(&self, document: &TomlFile) -> Result<Option<ShellCommand>> {
        let Some(text) = &self.run else { return Ok(None) };
        if let Some(args) = &self.args {
            let help = "put the arguments into its command";
            return Err(document.error(args.span(), "this test has `run` too", help));
        }
        match commands::read_command(text.get_ref()) {
            Ok(run) if !run.trim().is_empty() => {
                Ok(Some(ShellCommand { run, ..Default::default() }))
            }
            Ok(_) => Err(document.error(text.span(), "no command is given", "write one")),
            Err(why) => Err(document.error(text.span(), why, "")),
        }
    }
}

/// Reads a list of arguments, or a line that is split as a shell would.
pub fn arguments(document: &TomlFile, args: &Option<Spanned<Texts>>) -> Result<Vec<String>> {
    let Some(args) = args else { return Ok(Vec::new()) };
    let words = match args.get_ref() {
        Texts::One(line) => commands::read_arguments(line),
        Texts::Many(words) => commands::read_command(&words.concat()).map(|_| words.clone()),
    };
    words.map_err(|why| document.error(args.span(), why, ""))
}

fn patterns(
    document: &TomlFile,
    contains: &Option<Spanned<Texts>>,
    matches: &Option<Spanned<Texts>>,
) -> Result<Vec<TextPattern>> {
    let mut patterns = Vec::new();
    let kinds: [(_, fn(_) -> _); 2] =
        [(contains, TextPattern::Contains), (matches, TextPattern::Matches)];
    for (texts, kind) in kinds {
        let Some(texts) = texts else { continue };
        let all = match texts.get_ref() {
            Texts::One(text) => std::slice::from_ref(text),
            Texts::Many(all) => all,
        };
        for text in all {
            if text.is_empty() {
                return Err(document.error(
                    texts.span(),
                    "any output has an empty text",
                    "remove it",
                ));
            }
            let pattern = kind(text.replace("\r\n", "\n"));
            pattern.regex(false).map_err(|cause| {
                let cause = cause.to_string();
                let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                document.error(texts.span(), "not a regular expression", reason)
            })?;
            patterns.push(pattern);
        }
    }
    Ok(patterns)
}
