//! Writes an export beside its place, and moves it there only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::draft::Draft;
use super::host::Host;
use super::targets::Target;
use super::{features, read_back};
use crate::model::text::visible;
use crate::model::{Error, Package, Result, visible_path};
use crate::os;
use crate::package::files::{as_text, files_at, has_extension};

/// Fails if something is at `out`, or if the export would become a part of a problem.
pub fn check_place(out: &Path, problems: &[Package]) -> Result<()> {
    let is_empty = !is_zip(out) && fs::read_dir(out).is_ok_and(|mut it| it.next().is_none());
    if out.symlink_metadata().is_ok() && !is_empty {
        let error = Error::unusable(format!("{} exists already", visible_path(out)));
        return Err(error.help("remove it, or choose another name"));
    }
    let whole = std::path::absolute(out).map_err(|cause| Error::at(out, cause))?;
    let above = whole.ancestors().find_map(|it| it.canonicalize().ok()).unwrap_or_default();
    let mut folders = problems.iter().flat_map(|it| &it.task.folders);
    if !is_zip(out) && folders.any(|folder| above.starts_with(folder)) {
        let message = "lies in the problem, which would take the export's tests for its own";
        let error = Error::unusable(format!("{} {message}", visible_path(out)));
        return Err(error.help("choose a place outside it"));
    }
    Ok(())
}

/// Several problems get a folder each. It returns what the user must know of them.
pub fn export(
    problems: &[Package],
    target: &Target,
    out: &Path,
    host: &dyn Host,
) -> Result<Vec<String>> {
    let failed = |cause| Error::unusable(cause).about("cannot write", out);
    let place = out.canonicalize().or_else(|_| std::path::absolute(out)).map_err(failed)?;
    // Folders above it are made only once there is something to put there.
    let above = place.ancestors().skip(1).find_map(|it| it.canonicalize().ok()).unwrap_or_default();
    let stage =
        tempfile::Builder::new().prefix(".juror-export-").tempdir_in(above).map_err(failed)?;
    let top = stage.path().join("export");
    let (mut notes, mut errors) = (Vec::new(), Vec::new());
    for problem in problems {
        let name = &problem.task.name;
        let folder = if problems.len() > 1 { top.join(name) } else { top.clone() };
        match write(problem, target, folder, host) {
            Ok(own) => notes.extend(own.iter().map(|note| format!("{}: {note}", visible(name)))),
            Err(error) => errors.push(error.diagnostic()?.into_error()),
        }
    }
    Error::all(errors)?;
    fs::create_dir_all(place.parent().unwrap_or(&place)).map_err(failed)?;
    if is_zip(out) {
        let mut file = tempfile::Builder::new()
            .permissions(os::permissions(0o666))
            .tempfile_in(&stage)
            .map_err(failed)?;
        pack(&top, file.as_file_mut()).map_err(failed)?;
        file.persist_noclobber(&place).map_err(|it| failed(it.error))?;
    } else {
        // This replaces nothing but an empty folder.
        fs::rename(&top, &place).map_err(failed)?;
    }
    Ok(notes)
}

fn write(
    problem: &Package,
    target: &Target,
    folder: PathBuf,
    host: &dyn Host,
) -> Result<Vec<String>> {
    let (inputs, copies, notes) = Default::default();
    let mut draft = Draft { problem, host, target: target.name, folder, inputs, copies, notes };
    let lacking =
        features::of(&problem.task).into_iter().filter(|it| !target.features.contains(it));
    let (lost, needed): (Vec<_>, Vec<_>) = lacking.partition(|it| it.is_dispensable());
    if !needed.is_empty() {
        return Err(
            draft.refusal(needed.iter().map(|it| it.name()).collect::<Vec<_>>().join(", and "))
        );
    }
    lost.iter().for_each(|it| draft.note(format!("it has {}, which the export lacks", it.name())));
    (target.write)(&mut draft)?;
    read_back::check(&draft, target.is_public)?;
    Ok(draft.notes)
}

fn is_zip(out: &Path) -> bool {
    has_extension(out, &["zip"])
}

/// The files lie at the top of the archive, where DOMjudge and Hydro look for them.
fn pack(folder: &Path, archive: &mut File) -> io::Result<()> {
    let mut zip = ZipWriter::new(io::BufWriter::new(archive));
    for path in files_at(folder) {
        let mut file = File::open(&path)?;
        let facts = file.metadata()?;
        let options = SimpleFileOptions::default()
            .unix_permissions(os::mode(&facts))
            .large_file(facts.len() > u64::from(u32::MAX / 2));
        zip.start_file(as_text(path.strip_prefix(folder).unwrap_or(&path)), options)?;
        io::copy(&mut file, &mut zip)?;
    }
    io::Write::flush(&mut zip.finish()?)
}
