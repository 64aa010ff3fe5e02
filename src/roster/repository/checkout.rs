//! Writes the files of a commit into a folder, exactly as they were committed.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use gix_hash::ObjectId;
use gix_object::Kind;

use super::history::History;
use super::objects::Unreadable;
use crate::submission::files::{SHARE, is_tools_folder};
use crate::submission::listing::is_litter;
use crate::submission::names::ProblemNames;

/// Where each content was first written, so that other commits can share the file.
pub type Written = HashMap<ObjectId, PathBuf>;

/// `folder` must not exist yet. Links, submodules and what no listing would show are left out.
pub fn write(
    history: &mut History,
    tree: ObjectId,
    folder: &Path,
    written: &mut Written,
    problems: &ProblemNames,
) -> Result<(), Unreadable> {
    let failed = |cause: std::io::Error| Unreadable::Unwritten(cause.kind());
    let (mut open, mut entries) = (vec![(tree, folder.to_owned(), 0)], 0);
    while let Some((tree, folder, depth)) = open.pop() {
        fs::create_dir(&folder).map_err(failed)?;
        for (name, (mode, id)) in history.tree(tree)?.iter() {
            let (path, shown) = (folder.join(name), name.to_string_lossy());
            entries += 1;
            if entries > SHARE.entries || depth > SHARE.depth {
                let limits = format!("{} files, or {} nested folders", SHARE.entries, SHARE.depth);
                return Err(Unreadable::TooLarge(limits));
            } else if !Path::new(name).components().eq([Component::Normal(name)]) {
                return Err(Unreadable::Damaged);
            } else if is_litter(&shown) {
                continue;
            }
            if mode.is_tree() && !is_tools_folder(&shown, problems) {
                open.push((*id, path, depth + 1));
            } else if mode.is_blob()
                && written.get(id).is_none_or(|first| fs::hard_link(first, &path).is_err())
            {
                fs::write(&path, history.objects.read(*id, Kind::Blob)?).map_err(failed)?;
                written.insert(*id, path);
            }
        }
    }
    Ok(())
}
