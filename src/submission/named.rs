//! A program that is named by its path: on the command line, or in a problem's settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::bundle::{Bundle, EXECUTABLE, FileContent, Form, file_name};
use super::codebase::{Codebase, MOST_CODE};
use super::context::Context;
use super::files::{self, File, FileKind};
use super::listing;
use super::names::is_archive;
use super::outlines::remembering;
use super::outputs;
use super::selection::Selection;
use super::unit::{Unit, read_text};
use super::unpacker::Unpacker;
use crate::language::{Language, Languages, interpreter};
use crate::model::text::{listed, visible};
use crate::model::units::{MIB, show_size};
use crate::model::{Addition, Attachment, Diagnostic, Error, Result, Source, Submission, Task};
use crate::store::{Cache, config_file};

/// For a file that is named by itself, and for a problem's own programs.
const MOST_FILES: usize = 2_000;
const MOST_BYTES: u64 = 256 * MIB;
pub const TESTLIB: &str = "testlib.h";

/// A submission to `problem`, with the files that the problem adds.
pub fn resolve(
    submission: &Submission,
    problem: &Task,
    languages: &Languages,
    cache: &Cache,
) -> Result<Bundle> {
    let source = match submission {
        Submission::BuiltIn(name) => return Ok(Bundle::of(Form::BuiltIn(name))),
        Submission::Command(words) => return Ok(Bundle::of(Form::Command(words.clone()))),
        Submission::Source(source) => source,
    };
    let context = Context::new(std::slice::from_ref(problem), languages)?;
    if !source.path.is_dir() && !is_archive(&source.path) {
        let file = listed_file(&source.path, file_name(&source.path).as_ref(), languages);
        let outputs = source.path.is_file().then(|| outputs_among(source, &[file], problem));
        return outputs.flatten().unwrap_or_else(|| lone_file(source, &context, cache));
    }
    let (mut unpacker, mut top) = (Unpacker::default(), File::at(&source.path, ""));
    if !source.path.is_dir() {
        top.inner = file_name(&source.path).into();
    }
    // The folder itself may be a link, since the user named it.
    top.path = top.path.canonicalize().map_err(|cause| Error::unreadable(&source.path, cause))?;
    let is_skipped = |file: &File| file.path != top.path && context.is_problems_folder(&file.path);
    let files = files::list([(top.clone(), true)], &is_skipped, &context, &mut unpacker)?;
    let outputs = outputs_among(source, &files, problem);
    let mut bundle =
        outputs.unwrap_or_else(|| folder(source, files, MOST_CODE, false, &context, cache))?;
    // What was unpacked goes when this returns.
    let of_project = bundle.project.iter_mut().flat_map(|project| project.files.values_mut());
    for content in bundle.files.values_mut().chain(of_project).filter(|_| unpacker.root.is_some()) {
        *content = FileContent::InMemory(content.read()?);
    }
    Ok(bundle)
}

/// `None` unless the task is output-only, and the files are not a program that makes the outputs.
fn outputs_among(source: &Source, files: &[File], task: &Task) -> Option<Result<Bundle>> {
    let unusable = |why: String| Error::at(&source.path, why);
    if let Some(found) = outputs::find(files.iter().enumerate(), task) {
        return Some(found.bundle.map_err(unusable));
    }
    let is_program = |file: &File| file.is_code() || file.is_compiled();
    (task.kind.is_output_only() && source.language.is_none() && !files.iter().any(is_program)).then(
        || {
            let help = format!("name each like {}", outputs::example_name(task));
            Err(unusable("no output is named after a test".into()).help(help))
        },
    )
}

/// A checker or the like. Its folder is taken whole, through links, and may have `build` and `run`
/// scripts. If it needs testlib and brings none, it gets the user's copy.
pub fn resolve_tool(source: &Source, languages: &Languages, cache: &Cache) -> Result<Bundle> {
    let bundle = tool_alone(source, languages, cache)?;
    match config_file(TESTLIB).filter(|copy| copy.is_file() && lacks_testlib(&bundle)) {
        Some(path) => {
            let mut source = source.clone();
            let file = Attachment { name: TESTLIB.into(), path };
            source.additions.push(Addition { file, language: None });
            tool_alone(&source, languages, cache)
        }
        None => Ok(bundle),
    }
}

/// Whether its code names testlib's header, which is not among its files.
pub fn lacks_testlib(bundle: &Bundle) -> bool {
    let names_it = |content: &FileContent| match content {
        FileContent::InMemory(code) => memchr::memmem::find(code, TESTLIB.as_bytes()).is_some(),
        FileContent::OnDisk(_) => false,
    };
    bundle.files.keys().all(|name| !name.ends_with(TESTLIB)) && bundle.files.values().any(names_it)
}

fn tool_alone(source: &Source, languages: &Languages, cache: &Cache) -> Result<Bundle> {
    let problem = Task { name: file_name(&source.path), ..Task::default() };
    let context = Context::new(std::slice::from_ref(&problem), languages)?;
    if !source.path.is_dir() {
        return lone_file(source, &context, cache);
    }
    let walk = WalkDir::new(&source.path).min_depth(1).follow_links(true).into_iter();
    let walk = walk.filter_entry(|it| !listing::is_litter(&it.file_name().to_string_lossy()));
    let (mut files, mut size) = (Vec::new(), 0);
    for entry in walk {
        let entry = entry.map_err(|cause| Error::unreadable(&source.path, cause))?;
        if entry.file_type().is_file() {
            size += entry.metadata().map_or(0, |file| file.len());
            let inner = entry.path().strip_prefix(&source.path).unwrap_or(entry.path());
            files.push(listed_file(entry.path(), inner, languages));
        }
        if files.len() > MOST_FILES || size > MOST_BYTES {
            return Err(too_large(&source.path));
        }
    }
    files.sort_by(|a, b| a.inner.cmp(&b.inner));
    if !files.iter().any(|file| ["build", "run"].map(Path::new).contains(&&*file.inner)) {
        return folder(source, files, MOST_BYTES, true, &context, cache);
    }
    let contents = with_additions(files, source, languages).into_iter().map(|file| {
        let text = file.is_code().then(|| read_text(&file.path).ok()).flatten();
        (file.inner, text.map_or(FileContent::OnDisk(file.path), FileContent::InMemory))
    });
    Ok(Bundle { files: contents.collect(), ..Bundle::of(Form::Scripted) })
}

/// The language's own smallest program.
pub fn hello(language: &Language, languages: &Languages) -> Option<Bundle> {
    let language = languages.by_id(&language.id).ok()?;
    let name = PathBuf::from(format!("hello.{}", language.extensions[0]));
    let mut unit = Unit::new(name.clone(), language.hello.as_ref()?.as_bytes().into(), language);
    unit.file = Some(0);
    let mut code = Codebase::default();
    (code.files, code.units) = (vec![File::at(&name, &name)], [(0, unit.into())].into());
    let problem = [Task::default()];
    let context = Context::new(&problem, languages).ok()?;
    Some(code.bundle(&code.select(&code.units[&0], &[], 0, &context), 0, &context).0)
}

fn folder(
    source: &Source,
    files: Vec<File>,
    most_code: u64,
    takes_all: bool,
    context: &Context,
    cache: &Cache,
) -> Result<Bundle> {
    let named = named_language(source, context.languages)?;
    let mut files = with_additions(files, source, context.languages);
    for file in &mut files {
        match (named, &file.kind) {
            (Some(it), FileKind::Source(_)) if it.compiles(&file.inner) => {
                file.kind = FileKind::Source(it.id.clone())
            }
            (Some(_), FileKind::Source(_)) => file.kind = FileKind::Other,
            _ => {}
        }
    }
    let code = Codebase::read(files, "", most_code, context);
    remembering(&code, context, cache, || program_in(&code, source, takes_all, context))
}

fn program_in(
    code: &Codebase,
    source: &Source,
    takes_all: bool,
    context: &Context,
) -> Result<Bundle> {
    let told = source.entry.as_deref().and_then(|entry| {
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let mut sources = code.units.values().filter(|unit| !unit.is_header);
        sources.find(|unit| match unit.language.names_follow_classes {
            true => unit.outline().definitions.contains(class),
            false => unit.path == Path::new(entry),
        })
    });
    let (mut selection, guess) = match told {
        Some(entry) => (code.select(entry, &[], 0, context), None),
        None => {
            let mut choice = code.choose(0, &code.programs(context), context);
            let Some((at, _)) = choice.chosen else {
                return Err(unclear(source, code, &choice.rivals, context.languages));
            };
            let guess = choice.doubt(code);
            (choice.rivals.swap_remove(at), guess)
        }
    };
    if takes_all {
        let is_other_program = |at| {
            let unit = code.units.get(&at);
            unit.is_some_and(|it| it.fits(&selection.language) && it.has_own_start())
        };
        let rest: Vec<_> = (0..code.files.len()).filter(|at| !is_other_program(*at)).collect();
        selection = code.select(&selection.entry, &rest, 0, context);
    }
    let bundle = code.bundle(&selection, 0, context).0;
    Ok(with_entry(Bundle { guess: bundle.guess.clone().or(guess), ..bundle }, source))
}

fn unclear(source: &Source, code: &Codebase, rivals: &[Selection], languages: &Languages) -> Error {
    let path = source.path.display();
    let names: Vec<_> = rivals.iter().map(|rival| code.files[rival.file()].name()).collect();
    let sealed = code.files.iter().filter(|file| matches!(file.kind, FileKind::Sealed(_)));
    let sealed: Vec<_> = sealed.map(File::described).collect();
    match (names.is_empty(), sealed.is_empty()) {
        (false, _) => Error::unusable(format!(
            "cannot tell which program in {path} to judge: {}",
            listed(&names)
        ))
        .help("name one file, or call it `main`"),
        (true, false) => {
            let only = format!("holds no program, only {}", listed(&sealed));
            Diagnostic::saying(&source.path, only).into_error()
        }
        (true, true) => unknown_language(&source.path, languages),
    }
}

/// Other students' work or the answers may lie beside it, so it gets only the headers that it names.
fn lone_file(source: &Source, context: &Context, cache: &Cache) -> Result<Bundle> {
    let (path, languages) = (&source.path, context.languages);
    let unreadable = |cause| Error::unreadable(path, cause);
    if path.metadata().map_err(unreadable)?.len() > MOST_BYTES {
        return Err(too_large(path));
    }
    let text = read_text(path).map_err(unreadable)?;
    let mut file = listed_file(path, file_name(path).as_ref(), languages);
    let named = named_language(source, languages)?;
    if let Some(language) =
        named.or_else(|| languages.by_first_line(&text).filter(|_| !file.is_code()))
    {
        file.kind = FileKind::Source(language.id.clone());
    }
    if !file.is_code() {
        return executable(source, context);
    }
    let mut files = with_additions(vec![file], source, languages);
    add_headers(&mut files, path.parent().unwrap_or(path), languages);
    let code = Codebase::read(files, "", MOST_BYTES, context);
    let Some(entry) = code.units.get(&0) else {
        return Err(Error::unreadable(path, code.files[0].described()));
    };
    remembering(&code, context, cache, || {
        let selection = code.select(entry, &Vec::from_iter(1..code.files.len()), 0, context);
        if entry.is_header && selection.driver.is_none() {
            return Err(unknown_language(path, languages));
        }
        Ok(with_entry(code.bundle(&selection, 0, context).0, source))
    })
}

/// Adds the headers in and below `top` whose paths stand in the code.
fn add_headers(files: &mut Vec<File>, top: &Path, languages: &Languages) {
    let is_header = |path: &Path| languages.all().iter().any(|language| language.is_header(path));
    let mut next = 0;
    while let Some(user) = files.get(next).cloned().filter(|_| next < MOST_FILES) {
        next += 1;
        // What a problem adds is complete, and may be large.
        let is_own = user.path.starts_with(top) && (next == 1 || user.kind == FileKind::Header);
        let text = is_own.then(|| read_text(&user.path).ok()).flatten().unwrap_or_default();
        let words =
            text.split(|byte| b"\"<>\n".contains(byte)).filter_map(|it| str::from_utf8(it).ok());
        for word in words.map(|it| it.trim_start_matches("./")).filter(|it| is_header(it.as_ref()))
        {
            for inner in [user.inner.with_file_name(word), word.into()] {
                let is_real = |real: PathBuf| real.is_file() && is_header(&real);
                if inner.components().all(|part| matches!(part, Component::Normal(_)))
                    && files.iter().all(|file| file.inner != inner)
                    && top.join(&inner).canonicalize().is_ok_and(is_real)
                {
                    files.push(listed_file(&top.join(&inner), &inner, languages));
                }
            }
        }
    }
}

fn executable(source: &Source, context: &Context) -> Result<Bundle> {
    let path = &source.path;
    let bytes = fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
    if let Some(name) = interpreter(&bytes).filter(|name| which::which(name).is_err()) {
        let lack = format!("needs `{}`, which is not installed", visible(name));
        return Err(Diagnostic::saying(path, lack).into_error());
    }
    if !bytes.starts_with(b"\x7fELF") && !bytes.starts_with(b"#!") {
        return Err(unknown_language(path, context.languages));
    }
    let additions = source.additions.iter().chain(&context.problems[0].building.additions);
    let additions = additions.filter(|it| it.language.is_none()).map(|it| &it.file);
    let mut files: BTreeMap<_, _> =
        additions.map(|it| (it.name.clone(), FileContent::OnDisk(it.path.clone()))).collect();
    files.insert(EXECUTABLE.into(), FileContent::of(bytes));
    Ok(Bundle { files, ..Bundle::of(Form::Executable) })
}

/// The files that a package sets beside one program count as that program's own.
fn with_additions(mut files: Vec<File>, source: &Source, languages: &Languages) -> Vec<File> {
    for added in source.additions.iter().map(|addition| &addition.file) {
        let file = listed_file(&added.path, &added.name, languages);
        match files.iter_mut().find(|own| own.inner == added.name) {
            Some(own) => *own = file,
            None => files.push(file),
        }
    }
    files
}

/// A package names the class to start in full, and may know better than juror.
fn with_entry(bundle: Bundle, source: &Source) -> Bundle {
    let has_classes = bundle.language().is_some_and(|language| language.names_follow_classes);
    let told = source.entry.as_ref().filter(|_| has_classes).map(PathBuf::from);
    Bundle { entry: told.or(bundle.entry.clone()), ..bundle }
}

fn listed_file(path: &Path, inner: &Path, languages: &Languages) -> File {
    let kind =
        match files::kind(&inner.file_name().unwrap_or_default().to_string_lossy(), languages) {
            kind @ (FileKind::Source(_) | FileKind::Header) => kind,
            _ => FileKind::Other,
        };
    File { kind, ..File::at(path, inner) }
}

fn too_large(path: &Path) -> Error {
    let most = show_size(MOST_BYTES);
    Error::unreadable(path, format!("a program may have {MOST_FILES} files and {most}"))
}

fn named_language<'a>(
    source: &Source,
    languages: &'a Languages,
) -> Result<Option<&'a Arc<Language>>> {
    let found = source.language.as_deref().map(|id| languages.by_id(id));
    found.transpose().map_err(|error| error.in_file(&source.path))
}

fn unknown_language(path: &Path, languages: &Languages) -> Error {
    let known = languages.all().iter().map(|language| format!(".{} ", language.extensions[0]));
    let known = format!("juror takes {}and Linux executables", known.collect::<String>());
    (Diagnostic::saying(path, "").lead("cannot tell the language of").details([known.into()]))
        .help("pass --language, or run it yourself with `-- COMMAND`")
        .into_error()
}
