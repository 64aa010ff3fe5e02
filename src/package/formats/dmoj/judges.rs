//! DMOJ's built-in checkers, and its bridges to a problem's own programs.

use crate::model::{
    Addition, Attachment, Checker, CheckerStyle, Comparison, ErrorMode, Result, Scale,
    TestlibScales,
};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::parts::{languages, programs};
use crate::package::settings::Table;

const ERROR_MODES: [(&str, ErrorMode); 3] = [
    ("default", ErrorMode::Either),
    ("absolute", ErrorMode::Absolute),
    ("relative", ErrorMode::Relative),
];

/// DMOJ flushes for an interactor. This does so for C and C++.
const UNBUFFERED: &str = "#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
";

/// Returns what judges a case: a comparison, or else a program.
pub fn checker(folder: &Folder, case: &mut Table) -> Result<(Comparison, Option<Checker>)> {
    let (name, mut args) = if case.is_table("checker") {
        let mut checker = case.table("checker")?;
        (checker.text("name")?, checker.table("args")?)
    } else {
        (case.text("checker")?, Table::default())
    };
    let mut floats = |error_mode| -> Result<_> {
        let chosen = args.choice("error_mode", &ERROR_MODES)?;
        let precision = args.integer("precision")?.unwrap_or(6);
        Ok(Comparison::DmojFloats { precision, error_mode: chosen.unwrap_or(error_mode) })
    };
    let comparison = match name.as_deref() {
        None | Some("standard") => Comparison::DmojStandard,
        Some("identical") => Comparison::Exact,
        Some("floats") => floats(ErrorMode::Either)?,
        Some("floatsabs") => floats(ErrorMode::Absolute)?,
        Some("floatsrel") => floats(ErrorMode::Relative)?,
        // Its default convention is testlib's, with the statuses 0 and 1 alone.
        Some("bridged") => {
            let program = bridged(folder, args, &["default", "testlib"])?;
            return Ok((Comparison::DmojStandard, Some(program)));
        }
        Some(other) => return Err(case.unsupported("checker", format!("the checker `{other}`"))),
    };
    Ok((comparison, None))
}

pub fn interactor(
    folder: &Folder,
    yaml: &mut Table,
    temporary: &mut TemporaryFiles,
) -> Result<Option<Checker>> {
    let is_unbuffered = yaml.flag("unbuffered")? == Some(true);
    if yaml.peek("interactive").is_none() {
        return Ok(None);
    }
    if is_unbuffered {
        let error = yaml.unsupported("unbuffered", "flushing on a submission's behalf");
        return Err(error.help("remove the key if submissions must flush"));
    }
    let mut settings = yaml.table("interactive")?;
    let flushes = settings.flag("unbuffered")?.unwrap_or(true);
    let mut interactor = bridged(folder, settings, &["testlib"])?;
    let source = &mut interactor.source;
    if let Some(id @ ("c" | "cpp")) = languages::of_program(&source.path).filter(|_| flushes) {
        let path = temporary.stand_in(yaml.file(), UNBUFFERED)?;
        let file = Attachment { name: format!("juror_unbuffered.{id}").into(), path };
        source.additions.push(Addition { file, language: None });
    }
    Ok(Some(interactor))
}

fn bridged(folder: &Folder, mut args: Table, types: &[&str]) -> Result<Checker> {
    args.refuse(&[("flags", "compiler flags"), ("args_format_string", "other arguments")])?;
    let kind = args.text("type")?.unwrap_or("default".into());
    if !types.contains(&&*kind) {
        return Err(args.unsupported("type", format!("programs of the type `{kind}` here")));
    }
    let names = args.texts("files")?.unwrap_or_default();
    let mut files = names.iter().map(|name| folder.named_file(args.file(), name));
    let first = files.next().ok_or_else(|| args.error("files", "the program is not named"))??;
    let mut source = programs::with_headers(first, &[]);
    for file in files {
        let addition = programs::addition(file?);
        source.additions.retain(|known| known.file.name != addition.file.name);
        source.additions.push(addition);
    }
    let scales = TestlibScales { points: Scale::Absolute, partially_correct: Scale::Unknown };
    Ok(Checker { source, style: CheckerStyle::Testlib(scales) })
}
