//! The inputs against the validator and the generator, and the validator against damaged inputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Level::{self, Advice, Error, Warning};
use super::{Check, Finding, Subject, Topic};
use crate::audit::probe::with_first_number;
use crate::audit::programs::{Generator, Validators, name_of, read_test_file};
use crate::audit::tidy;
use crate::engine::WorkerPool;
use crate::model::units::count;
use crate::model::{Result, Test};
use crate::store::Key;

/// How many legal inputs are damaged.
const SPECIMENS: usize = 5;
/// Text with a control character, which no format has a place for.
const JUNK: &[u8] = b"@#! \x01?\n";

struct Damage {
    what: &'static str,
    /// Only advice where some formats allow it.
    level: Level,
    /// `None` where the input gives no way to do it.
    apply: fn(&[u8]) -> Option<Vec<u8>>,
}

const DAMAGES: [Damage; 7] = [
    Damage { what: "an empty input", level: Warning, apply: |_| Some(Vec::new()) },
    Damage { what: "junk for an input", level: Warning, apply: |_| Some(JUNK.into()) },
    Damage {
        what: "junk after the end",
        level: Warning,
        apply: |input| Some([input.trim_ascii_end(), b"\n", JUNK].concat()),
    },
    Damage {
        what: "a letter for the first number",
        level: Warning,
        apply: |input| with_first_number(input, "x"),
    },
    Damage {
        what: "a first number of 30 digits",
        level: Advice,
        apply: |input| with_first_number(input, &"9".repeat(30)),
    },
    Damage {
        what: "an input that lacks its last token",
        level: Advice,
        apply: |input| {
            let end = input.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace)?;
            Some([input[..end].trim_ascii_end(), b"\n"].concat())
        },
    },
    Damage {
        what: "an input whose last line comes twice",
        level: Advice,
        apply: |input| {
            let input = input.trim_ascii_end();
            Some([input, b"\n", input.rsplit(|&byte| byte == b'\n').next()?, b"\n"].concat())
        },
    },
];

pub fn validate(subject: &Subject) -> Result<Vec<Check>> {
    let problem = subject.whole;
    let validators = Validators::build(&subject.workspace.engine.builder, problem)?;
    let mut findings = unusable(subject, &validators);
    if validators.is_empty() {
        let check = Check::skipped(Topic::Inputs, "no validator; name one with --validator");
        return Ok(vec![Check { findings, ..check }]);
    }
    let mut pool = WorkerPool::new(subject.workspace.engine);
    let tests = problem.task.tests.iter().filter(|test| {
        test.has_input() && test.input.exists() && subject.scope.tests.takes(&test.name)
    });
    let opinions = pool.map(tests, |worker, test| {
        let input = read_test_file(&test.input, problem.task.line_ends)?;
        let objection = || validators.objection(worker, test, &input);
        Ok((test, input.len(), subject.unless_passed(validators.key(test, &input), objection)?))
    })?;
    let mut legal = Vec::new();
    for (test, size, objection) in &opinions {
        match objection {
            None => legal.push((*size, *test)),
            Some(why) => {
                let fix = "mend the input, or the validator if the input is legal";
                findings.push(subject.finding(Error, &test.input, why, fix));
            }
        }
    }
    let summary = format!("{} of {} pass {}", legal.len(), opinions.len(), validators.names());
    let check = Check::new(Topic::Inputs, summary, findings);
    let mut checks = vec![Check { is_skipped: opinions.is_empty(), ..check }];
    if !legal.is_empty() && subject.scope.is_whole() {
        legal.sort_by_key(|(size, _)| *size);
        let sample_tests: Vec<_> = legal.iter().take(SPECIMENS).map(|(_, test)| *test).collect();
        checks.push(try_damaged(subject, &mut pool, &validators, &sample_tests)?);
    }
    Ok(checks)
}

pub fn validate_answers(subject: &Subject) -> Result<Vec<Check>> {
    let problem = subject.whole;
    let validators = Validators::of_answers(&subject.workspace.engine.builder, problem)?;
    let mut findings = unusable(subject, &validators);
    if validators.is_empty() {
        let check = Check::skipped(Topic::AnswerForm, "no validator can be run");
        return Ok(Vec::from_iter((!findings.is_empty()).then_some(Check { findings, ..check })));
    }
    let tests = subject.ready.task.tests.iter().filter_map(|it| Some((it, it.answer.as_ref()?)));
    let opinions =
        WorkerPool::new(subject.workspace.engine).map(tests, |worker, (test, path)| {
            let read = |path| read_test_file(path, problem.task.line_ends);
            let (input, answer) = (read(&test.input)?, read(path)?);
            let key =
                validators.key(test, &input).map(|key| Key::of(&(key, Key::of_bytes(&answer))));
            let objection = || validators.objection_to(worker, test, &input, &answer);
            let fix = "mend the answer, or the validator if the answer is legal";
            Ok(subject
                .unless_passed(key, objection)?
                .map(|why| subject.finding(Error, path, why, fix)))
        })?;
    let legal = opinions.iter().filter(|finding| finding.is_none()).count();
    let summary = format!("{legal} of {} pass {}", opinions.len(), validators.names());
    findings.extend(opinions.into_iter().flatten());
    Ok(vec![Check::new(Topic::AnswerForm, summary, findings)])
}

fn unusable(subject: &Subject, validators: &Validators) -> Vec<Finding> {
    let finding = |path: &PathBuf| {
        let fix = format!("{}, or name another with --validator", Validators::remedy(path));
        subject.finding(Warning, path, "juror cannot run this validator", fix)
    };
    validators.unusable.iter().map(finding).collect()
}

/// A damaged input may happen to be legal, so one rejection of each kind is enough.
fn try_damaged(
    subject: &Subject,
    pool: &mut WorkerPool,
    validators: &Validators,
    sample_tests: &[&Test],
) -> Result<Check> {
    let read = |test: &&Test| read_test_file(&test.input, subject.whole.task.line_ends);
    let inputs = sample_tests.iter().map(read).collect::<Result<Vec<_>>>()?;
    let outcomes = pool.map(&DAMAGES, |worker, damage| {
        let damaged: Option<Vec<_>> = inputs.iter().map(|input| (damage.apply)(input)).collect();
        let Some(damaged) = damaged.filter(|all| !all.iter().any(|it| inputs.contains(it))) else {
            return Ok(None);
        };
        for (test, input) in sample_tests.iter().zip(damaged) {
            let key = validators.key(test, &input).map(|key| Key::of(&("rejected", key)));
            let accepted =
                || Ok(validators.objection(worker, test, &input)?.is_none().then_some(()));
            if subject.unless_passed(key, accepted)?.is_none() {
                return Ok(Some((damage, true)));
            }
        }
        Ok(Some((damage, false)))
    })?;
    let tried: Vec<_> = outcomes.into_iter().flatten().collect();
    let missed: Vec<_> = tried.iter().filter(|(_, is_rejected)| !is_rejected).collect();
    let file: &Path =
        subject.whole.authoring.validators.first().map_or(subject.home(), |it| &it.source.path);
    let findings = if missed.len() == tried.len() {
        let fix = "make it fail on an input that breaks the statement's rules";
        // Where tests have arguments or files, the input may mean nothing.
        let is_all = sample_tests.iter().any(|test| test.args.is_empty() && test.files.is_empty());
        vec![subject.finding(
            if is_all { Error } else { Warning },
            file,
            "accepts every damaged input, even junk",
            fix,
        )]
    } else {
        let finding = |(damage, _): &&(&Damage, bool)| {
            let fix = "make it reject that, unless the statement allows it";
            subject.finding(damage.level, file, format!("accepts {}", damage.what), fix)
        };
        missed.iter().map(finding).collect()
    };
    let summary =
        format!("rejects {} of {} kinds of damaged input", tried.len() - missed.len(), tried.len());
    Ok(Check::new(Topic::Validator, summary, findings))
}

pub fn regenerate(subject: &Subject) -> Result<Vec<Check>> {
    let problem = subject.whole;
    if !problem.authoring.checks_recipes || !subject.scope.is_whole() {
        return Ok(Vec::new());
    }
    let calls = problem.authoring.recipes.iter().filter_map(|it| Some((&it.file, it.call()?)));
    let calls: Vec<_> = calls.collect();
    let made = calls.iter().filter(|(file, _)| file.exists());
    let outcomes =
        WorkerPool::new(subject.workspace.engine).map(made, |worker, (file, call)| {
            let source = &call.generator;
            let generator = Generator::build(&subject.workspace.engine.builder, problem, source)?;
            let key = fs::read(file).ok().and_then(|input| generator.key(&call.arguments, &input));
            subject.unless_passed(key, || {
                Ok(match generator.call(worker, call)? {
                    Ok(made) if tidy::holds(file, &made.printed)? => None,
                    Ok(_) => {
                        let message =
                            format!("is not what {} prints", generator.shown(&call.arguments));
                        let fix = format!(
                            "run {}, or take it off the `generated` list",
                            subject.command("generate", &[])
                        );
                        Some(subject.finding(Error, file, message, fix))
                    }
                    Err(how) => {
                        Some(subject.finding(Error, &source.path, how, "mend the generator"))
                    }
                })
            })
        })?;
    let same = outcomes.iter().filter(|outcome| outcome.is_none()).count();
    let names = BTreeSet::from_iter(calls.iter().map(|(_, call)| name_of(&call.generator)));
    let who = match &Vec::from_iter(names)[..] {
        [only] => format!("{only} reproduces"),
        all => format!("{} generators reproduce", all.len()),
    };
    let summary = format!("{who} {same} of {}", count(calls.len(), "input"));
    let is_skipped = outcomes.is_empty();
    let findings: Vec<Finding> = outcomes.into_iter().flatten().collect();
    Ok(vec![Check { is_skipped, ..Check::new(Topic::Generator, summary, findings) }])
}
