//! Gives one student's programs to the problems, and says what is left in doubt.

use std::collections::BTreeSet;
use std::path::Path;

use super::lateness::Lateness;
use super::outputs::outputs_for;
use super::work::{HandIn, Work};
use crate::model::text::listed;
use crate::model::{Attention, Doubt, Result, SourceText, Timing, override_line};
use crate::roster::context::ClassContext;
use crate::roster::overrides::{ALL, Decision, OverrideRule};
use crate::roster::people::Person;
use crate::submission::files::{self, File, FileKind};
use crate::submission::names::{extension, is_among};
use crate::submission::outputs::{self, Outputs};
use crate::submission::unpacker::Unpacker;
use crate::submission::{Codebase, MOST_CODE, Reason, Selection};

const MOST_CHOICES: usize = 8;

struct Matcher<'a> {
    context: &'a ClassContext<'a>,
    person: &'a Person,
    lateness: &'a Lateness<'a>,
    code: Codebase,
    /// Files that are graded, or that an entry under "needs attention" already names.
    accounted: BTreeSet<usize>,
    attention: Vec<Attention>,
}

/// One [`Work`] for each problem, and what needs attention.
pub fn match_files(
    person: &Person,
    files: Vec<File>,
    lateness: &Lateness,
    context: &ClassContext,
    scratch: &mut Unpacker,
) -> Result<(Vec<Work>, Vec<Attention>)> {
    let code = Codebase::read(files, &person.name, MOST_CODE, &context.code);
    let (accounted, attention) = Default::default();
    let mut matcher = Matcher { context, person, lateness, code, accounted, attention };
    let mut work = vec![None; context.code.names.all().len()];
    let mut chosen = BTreeSet::new();
    // Of several lines for one problem, the last counts.
    for rule in person.rules(&context.overrides).rev() {
        match rule.decision {
            Decision::Use { problem, ref files } if work[problem].is_none() => {
                let used = matcher.follow_use_line(rule, problem, files, &mut chosen, scratch)?;
                work[problem] = Some(Work::HandedIn(used));
            }
            Decision::Missing(Some(problem)) => _ = work[problem].get_or_insert(Work::Missing),
            _ => {}
        }
    }
    let mut programs = matcher.code.programs(&context.code);
    programs.retain(|program| !chosen.contains(&program.file()));
    for (problem, work) in work.iter_mut().enumerate() {
        match work {
            Some(told) => matcher.account_for_settled(problem, told, &programs),
            None if context.code.problems[problem].kind.is_output_only() => {
                *work = matcher.choose_outputs(problem);
            }
            None => *work = matcher.choose(problem, &programs),
        }
    }
    let work = matcher.without_programs(work, &programs);
    if person.status.is_draft && work.iter().any(|work| matches!(work, Work::HandedIn(_))) {
        let reason = "Moodle shows the work as a draft; it is graded all the same".into();
        matcher.attention.push(Attention::note(Some(&person.id), reason));
    }
    matcher.doubt_later_programs(&work, &programs);
    matcher.note_unused(&work, &programs);
    Ok((work, matcher.attention))
}

impl Matcher<'_> {
    /// Follows a `use` line. Its first file starts the program, and any others are added to it.
    fn follow_use_line(
        &mut self,
        rule: &OverrideRule,
        problem: usize,
        names: &[String],
        chosen: &mut BTreeSet<usize>,
        scratch: &mut Unpacker,
    ) -> Result<HandIn> {
        let context = self.context;
        let find = |name: &String| {
            self.code
                .files
                .iter()
                .position(|it| !matches!(it.kind, FileKind::Sealed(_)) && it.is_called(name))
        };
        if let Some(files) = names.iter().map(find).collect::<Option<Vec<_>>>()
            && let Some(entry) = self.code.units.get(&files[0])
        {
            let program = self.code.select(entry, &files[1..], problem, &context.code);
            if entry.is_header && program.driver.is_none() {
                return Err(context.overrides.fault(rule, "name the file that has `main` first"));
            }
            chosen.extend(files);
            return Ok(self.hand_in(&program, problem, None));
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
        let top = File {
            shown: unknown.clone(),
            ..File::at(&path, path.file_name().unwrap_or_default())
        };
        let files = files::list([(top, true)], &|_| false, &context.code, scratch)?;
        let timing = self.timing(self.code.files.iter());
        if let Some(Outputs { bundle, used }) =
            outputs::find(files.iter().enumerate(), &context.code.problems[problem])
        {
            let bundle = bundle.map_err(|why| context.overrides.fault(rule, why))?;
            let first = &files[used.first().copied().unwrap_or_default()];
            return Ok(HandIn::new(bundle, first, timing, self.is_accepted(problem)));
        }
        let mut copy = Codebase::read(files, &self.person.name, MOST_CODE, &context.code);
        copy.assign_to(problem);
        let choice = copy.choose(problem, &copy.programs(&context.code), &context.code);
        let Some((at, Reason::Only)) = choice.chosen else {
            return Err(fault("must hold exactly one program"));
        };
        let (bundle, _) = copy.bundle(&choice.rivals[at], problem, &context.code);
        let entry = &copy.files[choice.rivals[at].file()];
        Ok(HandIn::new(bundle, entry, timing, self.is_accepted(problem)))
    }

    fn hand_in(&mut self, program: &Selection, problem: usize, doubt: Option<Doubt>) -> HandIn {
        let (mut bundle, used) = self.code.bundle(program, problem, &self.context.code);
        bundle.guess = bundle.guess.or(doubt);
        self.accounted.extend(used);
        let (entry, parts) = (&self.code.files[program.file()], program.files());
        let timing = self.timing(parts.map(|at| &self.code.files[at]));
        HandIn::new(bundle, entry, timing, self.is_accepted(problem))
    }

    fn timing<'a>(&self, files: impl Iterator<Item = &'a File> + Clone) -> Timing {
        self.lateness.timing(self.person, files, &self.context.overrides)
    }

    fn is_accepted(&self, problem: usize) -> bool {
        self.person.rules(&self.context.overrides).any(|rule| match rule.decision {
            Decision::Accept(which) => which.is_none_or(|which| which == problem),
            _ => false,
        })
    }

    /// `None` if no program is meant for the problem.
    fn choose(&mut self, problem: usize, programs: &[Selection]) -> Option<Work> {
        let choice = self.code.choose(problem, programs, &self.context.code);
        choice.rivals.first()?;
        self.accounted.extend(choice.rivals.iter().flat_map(Selection::files));
        let (id, name) = (&self.person.id, &self.context.code.names.all()[problem]);
        let others = choice.others(&self.code);
        let uses = |files: &[String]| -> Vec<_> {
            files
                .iter()
                .take(MOST_CHOICES)
                .map(|it| override_line(&["use", id, name, it]))
                .collect()
        };
        let Some((at, reason)) = choice.chosen else {
            let reason = format!("cannot tell which to grade: {}", listed(&others));
            let entry = Attention::hold(id, format!("{name}: {reason}")).about([problem]);
            let sources = self.sources(choice.rivals.iter());
            self.attention.push(entry.offering(uses(&others)).showing(sources));
            return Some(Work::Unsettled(reason));
        };
        let (lateness, doubt) = (self.lateness, choice.doubt(&self.code));
        let attempts = choice.attempts(&self.code, &self.context.code).into_iter();
        let counted = lateness
            .counted(attempts.map(|it| self.hand_in(&choice.rivals[it], problem, doubt.clone())));
        if reason != Reason::Only && counted.earlier.is_empty() {
            let name_of = |rival: &Selection| self.code.files[rival.file()].name();
            let mut others: Vec<_> =
                [name_of(&choice.rivals[at])].into_iter().chain(others).collect();
            others.retain(|other| *other != counted.name);
            let role = match reason {
                Reason::Latest if counted.has_later => "last attempt on time",
                Reason::Latest => "latest attempt",
                _ => "main program",
            };
            let taken = &counted.name;
            let sources = self.sources(choice.rivals.iter().filter(|it| name_of(it) != *taken));
            let passed_over =
                if others.is_empty() { "another of that name".into() } else { listed(&others) };
            let reason = format!("{name}: took {taken} as the {role}, and not {passed_over}");
            let note = Attention::note(Some(id), reason).about([problem]);
            self.attention.push(note.offering(uses(&others)).showing(sources));
        }
        Some(Work::HandedIn(counted))
    }

    /// `None` if no outputs are meant for the problem.
    fn choose_outputs(&mut self, problem: usize) -> Option<Work> {
        let (id, code) = (&self.person.id, &self.context.code);
        let Outputs { bundle, used } =
            outputs_for(&self.code.files, &self.person.name, problem, code)?;
        self.accounted.extend(&used);
        let files = used.iter().map(|&at| &self.code.files[at]);
        Some(match bundle {
            Ok(bundle) => {
                let first = files.clone().next()?;
                let is_accepted = self.is_accepted(problem);
                Work::HandedIn(HandIn::new(bundle, first, self.timing(files), is_accepted))
            }
            Err(reason) => {
                let name = &code.names.all()[problem];
                let line = override_line(&["use", id, name, "PATH"]);
                let text = format!("{name}: {reason}; to grade a copy of yours, write {line}");
                let choices = [override_line(&["missing", id, name])];
                self.attention.push(Attention::hold(id, text).about([problem]).offering(choices));
                Work::Unsettled(reason)
            }
        })
    }

    /// Accounts for the programs of a problem that the teacher has settled. One of them may have
    /// come in after the teacher wrote `missing`.
    fn account_for_settled(&mut self, problem: usize, told: &Work, programs: &[Selection]) {
        let names = self.context.code.names.all();
        let is_own = |it: &&Selection| names.len() == 1 || it.entry.claim.problems == [problem];
        let own: Vec<_> = programs.iter().filter(is_own).collect();
        self.accounted.extend(own.iter().flat_map(|program| program.files()));
        let files: Vec<_> = own.iter().map(|it| self.code.files[it.file()].name()).collect();
        if told.is_missing() && !files.is_empty() {
            let (name, files) = (&names[problem], listed(&files));
            let reason =
                format!("{name}: your overrides count it as missing, but there is {files}");
            self.attention.push(Attention::note(Some(&self.person.id), reason));
        }
    }

    /// A problem without a program is missing only if nothing else could be meant for it.
    fn without_programs(&mut self, work: Vec<Option<Work>>, programs: &[Selection]) -> Vec<Work> {
        let names = self.context.code.names.all();
        let is_waived = self
            .person
            .rules(&self.context.overrides)
            .any(|it| matches!(it.decision, Decision::Missing(None)));
        let mut held: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for problem in (0..work.len()).filter(|&problem| work[problem].is_none()) {
            let has_nothing = work.iter().flatten().all(Work::is_missing);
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
        for problem in
            (0..work.len()).filter(|&problem| matches!(work[problem], Some(Work::Missing)))
        {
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
            let described: Vec<_> =
                files.iter().map(|&file| self.code.files[file].described()).collect();
            let unnamed: Vec<_> = programs.iter().filter(|it| files.contains(&it.file())).collect();
            let reason = match &self.person.doubt {
                Some(doubt) if files.is_empty() => format!("nothing was found, but {doubt}"),
                _ if unnamed.is_empty() => {
                    format!("no program was found, only {}", listed(&described))
                }
                _ => format!("no program clearly has this name; found {}", listed(&described)),
            };
            let id = &self.person.id;
            let pairs = problems.iter().flat_map(|&problem| {
                unnamed.iter().map(move |program| (&names[problem], program.file()))
            });
            let mut pairs: Vec<_> =
                pairs.map(|(name, at)| (name, self.code.files[at].name())).collect();
            pairs.sort_by(|a, b| likeness(b.0, &b.1).total_cmp(&likeness(a.0, &a.1)));
            let uses = pairs
                .iter()
                .take(MOST_CHOICES)
                .map(|(name, file)| override_line(&["use", id, name, file]));
            let which: Vec<_> = problems.iter().map(|&problem| names[problem].clone()).collect();
            let zeros =
                if groups == 1 && which.len() > 1 { vec![ALL.to_owned()] } else { which.clone() };
            let choices =
                uses.chain(zeros.iter().map(|name| override_line(&["missing", id, name])));
            let is_sealed =
                |&file: &usize| matches!(self.code.files[file].kind, FileKind::Sealed(_));
            let advice = files.iter().any(is_sealed).then(|| {
                format!(
                    "; to grade a copy of yours, write {}",
                    override_line(&["use", id, &which[0], "PATH"])
                )
            });
            let advice = advice.unwrap_or_default();
            let entry = Attention::hold(id, format!("{}: {reason}{advice}", listed(&which)));
            let entry = entry.about(problems.clone());
            let sources = self.sources(unnamed.iter().copied());
            self.attention.push(entry.offering(choices).showing(sources));
            problems.iter().for_each(|&problem| work[problem] = Work::Unsettled(reason.clone()));
        }
        work
    }

    /// The files of programs that are not graded, for the teacher to choose among.
    fn sources<'p>(&self, programs: impl Iterator<Item = &'p Selection>) -> Vec<SourceText> {
        let text = |at: usize| Some((self.code.files[at].name(), &*self.code.units.get(&at)?.text));
        let programs = programs.take(MOST_CHOICES);
        programs.flat_map(|it| SourceText::bounded(it.files().filter_map(text))).collect()
    }

    fn may_be_for(
        &self,
        at: usize,
        problem: usize,
        programs: &[Selection],
        has_nothing: bool,
    ) -> bool {
        let file = &self.code.files[at];
        let claim = file.claim(&self.person.name, &self.context.code.names);
        let is_named = claim.problems.contains(&problem);
        let is_open = is_named || claim.problems.is_empty();
        match (&file.kind, programs.iter().find(|program| program.file() == at)) {
            (FileKind::Sealed(_), _) => is_open,
            // `sum.zip` may hold the other problems too.
            (_, Some(program)) if !program.is_aside && !claim.by_file => true,
            // Beginners call a solution `test.c`, so only a shell script is ruled out.
            (_, Some(program)) if !program.language.role.may_fork() => is_open,
            _ if has_nothing => is_open,
            (FileKind::Byproduct, _) => {
                is_named && claim.by_file && !is_among(&extension(&file.inner), "in out ans")
            }
            _ => is_named,
        }
    }

    /// A program that came in a later attempt, and is named after no problem, may be meant to
    /// replace one that is graded.
    fn doubt_later_programs(&mut self, work: &[Work], programs: &[Selection]) {
        let (id, names) = (&self.person.id, self.context.code.names.all());
        let is_stray = |it: &&Selection| {
            !it.is_aside
                && it.entry.claim.problems.is_empty()
                && !self.accounted.contains(&it.file())
        };
        for program in programs.iter().filter(is_stray).collect::<Vec<_>>() {
            let stray = &self.code.files[program.file()];
            let is_older = |problem: &usize| {
                let Work::HandedIn(graded) = &work[*problem] else { return false };
                let mut files = self.code.files.iter();
                files.any(|it| it.shown == graded.shown && (1..stray.attempt).contains(&it.attempt))
            };
            let problems: Vec<_> = (0..work.len()).filter(is_older).collect();
            let has_choice = self.person.rules(&self.context.overrides).any(|rule| {
                matches!(rule.decision, Decision::Use { problem, .. } if problems.contains(&problem))
            });
            if problems.is_empty() || has_choice {
                continue;
            }
            let (file, which) = (stray.name(), problems.iter().map(|&at| names[at].clone()));
            let which: Vec<_> = which.collect();
            let uses = which.iter().map(|name| override_line(&["use", id, name, &file]));
            let entry = Attention::doubt(format!(
                "{file} is not graded, but came later than the work on {} and may replace it",
                listed(&which)
            ));
            let entry = Attention { student: Some(id.clone()), ..entry }
                .offering(uses.take(MOST_CHOICES).chain([override_line(&["ignore", id, &file])]));
            self.attention.push(entry.about(problems).showing(self.sources([program].into_iter())));
            self.accounted.extend(program.files());
        }
    }

    fn note_unused(&mut self, work: &[Work], programs: &[Selection]) {
        let is_unused = |at: &usize| {
            let file = &self.code.files[*at];
            // `sum` beside `sum.c` is what the compiler made of it.
            let is_built = || {
                let mut sources = self.accounted.iter().map(|&at| &self.code.files[at].inner);
                sources.any(|source| source.with_extension("") == file.inner)
            };
            !self.accounted.contains(at) && file.kind != FileKind::Byproduct && !is_built()
        };
        let unused: Vec<_> = (0..self.code.files.len()).filter(is_unused).collect();
        if unused.is_empty() {
            return;
        }
        let (id, names) = (&self.person.id, self.context.code.names.all());
        let spare = programs.iter().filter(|it| !it.is_aside && unused.contains(&it.file()));
        let sources = self.sources(spare.clone());
        let uses = spare.flat_map(|program| {
            let problems = if work.len() == 1 { &[0][..] } else { &program.entry.claim.problems };
            let file = self.code.files[program.file()].name();
            problems.iter().map(move |&problem| override_line(&["use", id, &names[problem], &file]))
        });
        let described: Vec<_> = unused.iter().map(|&at| self.code.files[at].described()).collect();
        let note = Attention::note(Some(id), format!("not used: {}", listed(&described)));
        self.attention.push(note.offering(uses.take(MOST_CHOICES)).showing(sources));
    }
}

fn likeness(problem: &str, file: &str) -> f64 {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    strsim::jaro_winkler(&problem.to_lowercase(), &stem.to_lowercase())
}
