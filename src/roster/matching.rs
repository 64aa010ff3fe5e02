//! Gives one student's programs to the problems, and says what is left in doubt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Context;
use super::attempts::{Candidate, supersedes};
use super::deadline::Clock;
use super::files::{self, File, Kind};
use super::layout::Top;
use super::names::{extension, is_among};
use super::overrides::{ALL, Action, Rule, line};
use super::person::Person;
use super::programs::{Codebase, Program};
use super::scratch::Scratch;
use crate::model::text::listed;
use crate::model::{Attention, HandIn, Result, Work};

const MOST_CHOICES: usize = 8;

pub struct Matcher<'a> {
    context: &'a Context<'a>,
    person: &'a Person,
    clock: &'a Clock,
    code: Codebase,
    /// Files that are graded, or that an entry under "needs attention" already names.
    accounted: BTreeSet<usize>,
    /// The programs that juror chose itself, by problem.
    picks: BTreeMap<usize, Program>,
    attention: Vec<Attention>,
}

/// One [`Work`] for each problem, and what needs attention.
pub fn settle(
    person: &Person,
    files: Vec<File>,
    clock: &Clock,
    context: &Context,
    scratch: &mut Scratch,
) -> Result<(Vec<Work>, Vec<Attention>)> {
    let code = Codebase::read(files, context);
    let (accounted, picks, attention) = Default::default();
    let mut matcher = Matcher { context, person, clock, code, accounted, picks, attention };
    let mut work = vec![None; context.names.all().len()];
    let mut chosen = BTreeSet::new();
    for rule in person.rules(context) {
        let (problem, decided) = match &rule.action {
            Action::Use { problem, files } => {
                (*problem, matcher.as_told(rule, files, &mut chosen, scratch)?)
            }
            Action::Missing(Some(problem)) => (*problem, Work::Missing),
            _ => continue,
        };
        if work[problem].replace(decided).is_some() {
            return Err(context
                .overrides
                .fault(rule, "an earlier line settles this problem already"));
        }
    }
    let mut programs = matcher.code.programs(&person.name, context);
    programs.retain(|program| !chosen.contains(&program.entry));
    let is_one_problem = work.len() == 1;
    let is_for = |program: &Program, problem| is_one_problem || program.claim.problems == [problem];
    let has_stray = programs.iter().any(|it| !it.is_aside && it.claim.problems.len() != 1);
    for (problem, work) in work.iter_mut().enumerate() {
        let mut own: Vec<_> = programs.iter().filter(|program| is_for(program, problem)).collect();
        if *work == Some(Work::Missing) {
            matcher.note_overruled(problem, &own);
        }
        if work.is_some() {
            matcher.accounted.extend(own.iter().flat_map(|program| program.parts.values()));
            continue;
        }
        if has_stray || own.iter().any(|program| !program.is_aside) {
            own.retain(|program| !program.is_aside);
        }
        if !own.is_empty() {
            *work = Some(matcher.choose(problem, own, scratch)?);
        }
    }
    matcher.doubt_failures(&mut work);
    let work = matcher.without_programs(work, &programs);
    if person.status.is_draft && work.iter().any(|work| matches!(work, Work::HandedIn(_))) {
        let reason = "Moodle shows the work as a draft; it is graded all the same".into();
        matcher.attention.push(Attention::note(Some(&person.id), reason));
    }
    matcher.note_unused(&work, &programs);
    Ok((work, matcher.attention))
}

impl Matcher<'_> {
    /// Follows a `use` line. Its first file starts the program, and any others are added to it.
    fn as_told(
        &mut self,
        rule: &Rule,
        names: &[String],
        chosen: &mut BTreeSet<usize>,
        scratch: &mut Scratch,
    ) -> Result<Work> {
        let context = self.context;
        let find = |name: &String| {
            let forward = name.replace('\\', "/");
            let is_it = |file: &File| {
                [name, &forward].iter().any(|it| file.name() == **it || file.shown == **it)
            };
            self.code.files.iter().position(|file| file.is_code() && is_it(file))
        };
        if let Some(files) = names.iter().map(find).collect::<Option<Vec<_>>>() {
            if self.code.files[files[0]].kind == Kind::Header {
                return Err(context.overrides.fault(rule, "name the file that has `main` first"));
            }
            let mut program = self.code.program(files[0], &self.person.name, context);
            for &file in &files[1..] {
                if program.parts.values().all(|&part| part != file) {
                    program.parts.insert(self.code.files[file].inner.clone(), file);
                }
            }
            chosen.extend(files);
            return self.hand_in(&program, scratch);
        }
        // The teacher's own copy, such as what came out of a .rar.
        let unknown = names.iter().find(|name| find(name).is_none()).unwrap_or(&names[0]);
        let fault = |what: &str| context.overrides.fault(rule, format!("`{unknown}` {what}"));
        let path = context.overrides.folder.join(unknown);
        let has_link = Path::new(unknown)
            .ancestors()
            .any(|part| context.overrides.folder.join(part).is_symlink() && part != Path::new(""));
        let path = Some(path).filter(|path| names.len() == 1 && path.exists() && !has_link);
        let path = path.ok_or_else(|| {
            fault("is neither a source file of this student's, nor a copy beside this file")
        })?;
        let inner = PathBuf::from(path.file_name().unwrap_or_default());
        let top = Top { path, shown: unknown.clone(), inner, label: None };
        let copy = Codebase::read(files::list(&[top], &[], context, scratch)?, context);
        let programs = copy.programs(&self.person.name, context);
        let [program] = &programs[..] else { return Err(fault("must hold exactly one program")) };
        let late = self.clock.is_late(self.person, self.code.files.iter(), context);
        let source = copy.source(program, context, scratch)?;
        let shown = copy.files[program.entry].shown.clone();
        Ok(Work::HandedIn(HandIn { source, shown, late, if_broken: None }))
    }

    fn hand_in(&mut self, program: &Program, scratch: &mut Scratch) -> Result<Work> {
        self.accounted.extend(program.parts.values());
        let parts = program.parts.values().map(|&at| &self.code.files[at]);
        Ok(Work::HandedIn(HandIn {
            source: self.code.source(program, self.context, scratch)?,
            shown: self.code.files[program.entry].shown.clone(),
            late: self.clock.is_late(self.person, parts, self.context),
            if_broken: None,
        }))
    }

    fn choose(
        &mut self,
        problem: usize,
        mut own: Vec<&Program>,
        scratch: &mut Scratch,
    ) -> Result<Work> {
        // `main.py` is not beaten by a `sum.py` that it imports.
        let named: Vec<_> = own.iter().filter(|it| it.claim.by_file).map(|it| it.entry).collect();
        if !named.is_empty() {
            own.retain(|program| program.parts.values().any(|part| named.contains(part)));
        }
        let code = &self.code;
        own.sort_by_key(|program| {
            let file = &code.files[program.entry];
            (file.upload, file.received, file.edited, file.inner.as_os_str().len())
        });
        self.accounted.extend(own.iter().flat_map(|program| program.parts.values()));
        let [earliest, ..] = own[..] else { return Ok(Work::Missing) };
        if own.iter().all(|program| code.are_identical(program, earliest)) {
            self.picks.insert(problem, earliest.clone());
            return self.hand_in(earliest, scratch);
        }
        let candidate = |program: &Program| Candidate {
            file: &code.files[program.entry],
            language: code.language(program),
            is_named: program.claim.by_file,
        };
        let latest = own.iter().copied().find(|a| {
            own.iter().all(|b| {
                code.are_identical(a, b)
                    || supersedes(&candidate(a), &candidate(b), &self.context.names)
            })
        });
        let others =
            own.iter().rev().filter(|it| latest.is_none_or(|latest| latest.entry != it.entry));
        let others: Vec<_> = others.map(|program| code.files[program.entry].name()).collect();
        let name = &self.context.names.all()[problem];
        let choices =
            others.iter().take(MOST_CHOICES).map(|it| line(&["use", &self.person.id, name, it]));
        match latest {
            Some(latest) => {
                let taken = code.files[latest.entry].name();
                let reason = format!(
                    "{name}: took {taken} as the latest attempt, and not {}",
                    listed(&others)
                );
                self.attention
                    .push(Attention::note(Some(&self.person.id), reason).offering(choices));
                self.picks.insert(problem, latest.clone());
                self.hand_in(latest, scratch)
            }
            None => {
                let reason = format!("cannot tell which to grade: {}", listed(&others));
                let held = Attention::hold(&self.person.id, format!("{name}: {reason}"));
                self.attention.push(held.offering(choices));
                Ok(Work::Unsettled(reason))
            }
        }
    }

    /// The program may have come in after the teacher wrote `missing`.
    fn note_overruled(&mut self, problem: usize, own: &[&Program]) {
        let files: Vec<_> = own.iter().map(|it| self.code.files[it.entry].name()).collect();
        if !files.is_empty() {
            let (name, files) = (&self.context.names.all()[problem], listed(&files));
            let reason =
                format!("{name}: your overrides count it as missing, but there is {files}");
            self.attention.push(Attention::note(Some(&self.person.id), reason));
        }
    }

    /// Which files a program needs is told by a rough reading, whose slips must cost no mark.
    fn doubt_failures(&self, work: &mut [Option<Work>]) {
        let (id, names, files) = (&self.person.id, &self.context.names, &self.code.files);
        for (&problem, program) in &self.picks {
            let left_out = (0..files.len()).filter(|at| {
                !self.accounted.contains(at) && self.code.may_complete(*at, program) && {
                    let named = files[*at].claim(&self.person.name, names).problems;
                    named.is_empty() || named.contains(&problem)
                }
            });
            let left_out: Vec<_> = left_out.map(|at| files[at].name()).collect();
            let Some(Work::HandedIn(hand_in)) = &mut work[problem] else { continue };
            let (name, start) = (&names.all()[problem], files[program.entry].name());
            let alone = ["use", id, name, &start];
            let with: Vec<_> = alone.into_iter().chain(left_out.iter().map(|it| &it[..])).collect();
            let reason = format!("{start} does not work, and may need {}", listed(&left_out));
            let held = Attention::hold(id, reason).offering([line(&with), line(&alone)]);
            hand_in.if_broken = Some(held).filter(|_| !left_out.is_empty());
        }
    }

    /// A problem without a program is missing only if nothing else could be meant for it.
    fn without_programs(&mut self, work: Vec<Option<Work>>, programs: &[Program]) -> Vec<Work> {
        let names = self.context.names.all();
        let is_waived =
            self.person.rules(self.context).any(|it| matches!(it.action, Action::Missing(None)));
        let mut held: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for problem in (0..work.len()).filter(|&problem| work[problem].is_none()) {
            let has_nothing = work.iter().flatten().all(|work| *work == Work::Missing);
            let suspects = (0..self.code.files.len()).filter(|&file| {
                !self.accounted.contains(&file)
                    && self.may_be_for(file, problem, programs, has_nothing)
            });
            let suspects: Vec<_> = suspects.collect();
            match held.iter_mut().find(|(files, _)| *files == suspects) {
                Some((_, problems)) => problems.push(problem),
                None if suspects.is_empty() && self.person.doubt.is_none() => {}
                None => held.push((suspects, vec![problem])),
            }
        }
        // The teacher has seen what may be meant for a problem that an override calls missing.
        for problem in (0..work.len()).filter(|&problem| work[problem] == Some(Work::Missing)) {
            let seen = (0..self.code.files.len())
                .filter(|&file| self.may_be_for(file, problem, programs, true));
            self.accounted.extend(seen.collect::<Vec<_>>());
        }
        let mut work: Vec<_> = work.into_iter().map(|work| work.unwrap_or(Work::Missing)).collect();
        let groups = held.len();
        for (files, problems) in held {
            self.accounted.extend(&files);
            if is_waived {
                continue;
            }
            let described: Vec<_> = files.iter().map(|&file| self.described(file)).collect();
            let strays: Vec<_> = programs.iter().filter(|it| files.contains(&it.entry)).collect();
            let reason = match &self.person.doubt {
                Some(doubt) if files.is_empty() => format!("nothing was found, but {doubt}"),
                _ if strays.is_empty() => {
                    format!("no program was found, only {}", listed(&described))
                }
                _ => format!("no program clearly has this name; found {}", listed(&described)),
            };
            let id = &self.person.id;
            let pairs = problems.iter().flat_map(|&problem| {
                strays.iter().map(move |stray| (&names[problem], stray.entry))
            });
            let mut pairs: Vec<_> =
                pairs.map(|(name, at)| (name, self.code.files[at].name())).collect();
            pairs.sort_by(|a, b| likeness(b.0, &b.1).total_cmp(&likeness(a.0, &a.1)));
            let uses =
                pairs.iter().take(MOST_CHOICES).map(|(name, file)| line(&["use", id, name, file]));
            let which: Vec<_> = problems.iter().map(|&problem| names[problem].clone()).collect();
            let zeros =
                if groups == 1 && which.len() > 1 { vec![ALL.to_owned()] } else { which.clone() };
            let choices = uses.chain(zeros.iter().map(|name| line(&["missing", id, name])));
            let is_sealed = |&file: &usize| matches!(self.code.files[file].kind, Kind::Sealed(_));
            let advice = files.iter().any(is_sealed).then(|| {
                format!(
                    "; to grade a copy of yours, write {}",
                    line(&["use", id, &which[0], "PATH"])
                )
            });
            let advice = advice.unwrap_or_default();
            let entry = Attention::hold(id, format!("{}: {reason}{advice}", listed(&which)));
            self.attention.push(entry.offering(choices));
            problems.iter().for_each(|&problem| work[problem] = Work::Unsettled(reason.clone()));
        }
        work
    }

    fn may_be_for(
        &self,
        at: usize,
        problem: usize,
        programs: &[Program],
        has_nothing: bool,
    ) -> bool {
        let file = &self.code.files[at];
        let claim = file.claim(&self.person.name, &self.context.names);
        let is_named = claim.problems.contains(&problem);
        let is_open = is_named || claim.problems.is_empty();
        match (&file.kind, programs.iter().find(|program| program.entry == at)) {
            (Kind::Sealed(_), _) => is_open,
            // `sum.zip` may hold the other problems too.
            (_, Some(program)) if !program.is_aside && !claim.by_file => true,
            // Beginners call a solution `test.c`, so only a shell script is ruled out.
            (_, Some(program)) if self.code.language(program) != "shell" => is_open,
            _ if has_nothing => is_open,
            (Kind::Byproduct, _) => {
                is_named && claim.by_file && !is_among(&extension(&file.inner), "in out ans")
            }
            _ => is_named,
        }
    }

    fn described(&self, at: usize) -> String {
        match &self.code.files[at] {
            file @ File { kind: Kind::Sealed(why), .. } => format!("{} ({why})", file.name()),
            file => file.name(),
        }
    }

    fn note_unused(&mut self, work: &[Work], programs: &[Program]) {
        let is_worth_a_word = |at: &usize| {
            let file = &self.code.files[*at];
            // `sum` beside `sum.c` is what the compiler made of it.
            let is_built = || {
                let mut sources = self.accounted.iter().map(|&at| &self.code.files[at].inner);
                sources.any(|source| source.with_extension("") == file.inner)
            };
            !self.accounted.contains(at) && file.kind != Kind::Byproduct && !is_built()
        };
        let unused: Vec<_> = (0..self.code.files.len()).filter(is_worth_a_word).collect();
        if unused.is_empty() {
            return;
        }
        let (id, names) = (&self.person.id, self.context.names.all());
        let spare = programs.iter().filter(|it| !it.is_aside && unused.contains(&it.entry));
        let uses = spare.flat_map(|program| {
            let problems = if work.len() == 1 { &[0][..] } else { &program.claim.problems };
            let file = self.code.files[program.entry].name();
            problems.iter().map(move |&problem| line(&["use", id, &names[problem], &file]))
        });
        let described: Vec<_> = unused.iter().map(|&at| self.described(at)).collect();
        let note = Attention::note(Some(id), format!("not used: {}", listed(&described)));
        self.attention.push(note.offering(uses.take(MOST_CHOICES)));
    }
}

fn likeness(problem: &str, file: &str) -> f64 {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    strsim::jaro_winkler(&problem.to_lowercase(), &stem.to_lowercase())
}
