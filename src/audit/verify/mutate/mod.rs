//! Judges slightly changed copies of a right solution, to find slips that no test catches.

mod changes;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use changes::Change;

use super::{Check, Finding, Level, Subject, Topic};
use crate::audit::programs::{name_of, read_test_file};
use crate::audit::stress::{self, Draw, SearchPlan, StressTest};
use crate::engine::{BatchOptions, Skipping, judge_each};
use crate::language::Languages;
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{Addition, Attachment, Error, LineEnds, Result, Source, Submission, Verdict};
use crate::store::TemporaryFolder;
use crate::syntax::Grammar;

/// The generator gets this many inputs to tell a surviving mutant from the reference.
const SEARCH_CASES: u64 = 500;
/// The survivors share this time, within these bounds for each.
const SEARCH_TIME: Duration = Duration::from_secs(60);
const SEARCH_BOUNDS: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(20)];

/// The solution that is changed.
struct Original<'a> {
    source: &'a Source,
    /// The solution's only file, or its largest.
    file: PathBuf,
    language: String,
    grammar: &'static Grammar,
}

pub fn check(subject: &Subject, most: usize) -> Result<Vec<Check>> {
    let Some(original) = Original::choose(subject) else {
        return Ok(vec![Check::skipped(
            Topic::Mutants,
            "no accepted solution has a source to change",
        )]);
    };
    let text = read_test_file(&original.file, LineEnds::Normalised)?;
    let possible = changes::all(&text, original.grammar);
    let (total, taken) = (possible.len(), possible.len().min(most));
    let changes: Vec<_> = (0..taken).map(|at| &possible[at * total / taken]).collect();
    let folder = TemporaryFolder::new()?;
    let texts = [text.clone()].into_iter().chain(changes.iter().map(|it| it.applied_to(&text)));
    let copies = texts
        .enumerate()
        .map(|(at, text)| original.copy(subject, &folder.path().join(at.to_string()), &text));
    let copies = copies.collect::<Result<Vec<_>>>()?;
    let (unchanged, mutants) = copies.split_at(1);
    let name = name_of(original.source);
    if let [verdict] = verdicts(subject, unchanged)?[..]
        && verdict != Verdict::Accepted
    {
        return Ok(vec![Check::skipped(
            Topic::Mutants,
            format!("{name} gets {verdict} even unchanged"),
        )]);
    }
    let verdicts = verdicts(subject, mutants)?;
    let all = changes.iter().zip(mutants).zip(&verdicts);
    let survivors: Vec<_> = all.filter(|(_, verdict)| **verdict == Verdict::Accepted).collect();
    let share = SEARCH_TIME / survivors.len().max(1) as u32;
    let plan = SearchPlan {
        seed: 1,
        max_size: stress::default_size(&subject.ready),
        cases: Some(SEARCH_CASES),
        duration: Some(share.clamp(SEARCH_BOUNDS[0], SEARCH_BOUNDS[1])),
    };
    let mut findings = Vec::new();
    for ((change, mutant), _) in survivors {
        findings.push(survivor(subject, (&original.file, &text), change, mutant, plan)?);
    }
    // Those that are proved wrong matter most.
    findings.sort_by_key(|(is_wrong, _)| !is_wrong);
    let judged = verdicts
        .iter()
        .filter(|it| !matches!(it, Verdict::CompileError | Verdict::JudgeError))
        .count();
    let mut summary = format!(
        "the tests catch {} of {} of {name}",
        judged - findings.len(),
        count(judged, "mutant")
    );
    if taken < total {
        summary += &format!("; --max-mutants {total} tries them all");
    }
    Ok(vec![Check::new(Topic::Mutants, summary, findings.into_iter().map(|(_, it)| it).collect())])
}

fn verdicts(subject: &Subject, submissions: &[Submission]) -> Result<Vec<Verdict>> {
    let (engine, task) = (subject.workspace.engine, &subject.ready.task);
    let options = BatchOptions {
        skipping: Skipping::AfterFirstFailure,
        store: subject.store(),
        ..Default::default()
    };
    let results =
        judge_each(engine, task, submissions.iter().map(|it| (it.clone(), None)), options)?;
    results.into_iter().map(|result| Ok(result?.score.verdict)).collect()
}

/// Many changes alter nothing. Where there is a generator, it may prove that this one does.
fn survivor(
    subject: &Subject,
    (file, text): (&Path, &[u8]),
    change: &Change,
    mutant: &Submission,
    plan: SearchPlan,
) -> Result<(bool, Finding)> {
    let stress_test = StressTest::build(subject.workspace, &subject.ready, mutant);
    let search = match stress_test
        .and_then(|stress_test| stress::search(subject.workspace, &stress_test, plan, &|| {}))
    {
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        search => search.ok(),
    };
    let proof = search.as_ref().and_then(|search| search.found.as_ref());
    let fix = match (proof, &search) {
        (Some(found), _) => {
            let (verdict, Draw { seed, size }) = (found.result.verdict, found.draw);
            format!(
                "add the generator's input for seed {seed} and size {size}, which gives it {verdict}"
            )
        }
        (None, Some(search)) => {
            format!(
                "perhaps none: it also passes {}",
                count(search.cases as usize, "generated input")
            )
        }
        (None, None) => "add a test that catches this, unless the change alters nothing".into(),
    };
    let (line, changed) = change.first_line(text);
    let message =
        format!("every test passes with {}\n{}", change.what, visible(changed.trim_ascii()));
    Ok((
        proof.is_some(),
        Finding { line: Some(line), ..subject.finding(Level::Advice, file, message, fix) },
    ))
}

impl<'a> Original<'a> {
    fn choose(subject: &'a Subject) -> Option<Self> {
        let languages = &subject.workspace.engine.builder.languages;
        let right = subject.solutions.iter().filter(|solution| solution.is_right());
        let originals = right.filter_map(|solution| {
            let Submission::Source(source) = &solution.submission else { return None };
            let files =
                walkdir::WalkDir::new(&source.path).sort_by_file_name().into_iter().flatten();
            let code = files.filter_map(|file| {
                let language = languages.by_extension(file.path())?;
                let (grammar, language) = (language.grammar()?, language.id.clone());
                Some((
                    file.metadata().ok()?.len(),
                    Self { source, file: file.into_path(), language, grammar },
                ))
            });
            code.max_by_key(|(size, _)| *size).map(|(_, original)| original)
        });
        // Of several, the one that is likely to build and run soonest is changed.
        originals.min_by_key(|it| {
            Languages::built_in().named(&it.language).map_or(u8::MAX, |it| it.rank.mutants)
        })
    }

    /// The solution with `text` in the place of its file, which is written into `folder`.
    fn copy(&self, subject: &Subject, folder: &Path, text: &[u8]) -> Result<Submission> {
        let path = folder.join(self.file.file_name().unwrap_or_default());
        fs::create_dir(folder)
            .and_then(|()| fs::write(&path, text))
            .map_err(|cause| Error::cannot("write a mutant", cause))?;
        let mut source = self.source.clone();
        let added = |name: &Path, path| Addition {
            file: Attachment { name: name.into(), path },
            language: None,
        };
        if self.file == source.path {
            let language = subject.workspace.engine.builder.languages.by_id(&self.language)?;
            let beside =
                self.file.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
            let headers = beside.filter(|entry| language.is_header(&entry.path()));
            source
                .additions
                .extend(headers.map(|entry| added(entry.file_name().as_ref(), entry.path())));
            source.path = path;
        } else {
            source
                .additions
                .push(added(self.file.strip_prefix(&source.path).unwrap_or(&self.file), path));
        }
        Ok(Submission::Source(source))
    }
}
