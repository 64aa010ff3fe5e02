//! Keeps what was read of a program's syntax. Preparing a grammar takes longer than a whole run
//! whose build is cached.

use std::fs;

use super::codebase::Codebase;
use super::context::Context;
use crate::store::{Cache, Key};
use crate::syntax::Outline;

const FILE: &str = "outlines";

/// Does `work` with the outlines that an earlier call on the same code had to read. They only
/// save time, so a cache that fails is no error.
pub fn remembering<T>(
    code: &Codebase,
    context: &Context,
    cache: &Cache,
    work: impl FnOnce() -> T,
) -> T {
    let units: Vec<_> = code.units.values().chain(context.added.iter().flatten()).collect();
    if units.len() == 1 {
        return work();
    }
    let described = units.iter().map(|unit| {
        (&unit.language.extensions, &unit.language.entry_sign, Key::of_bytes(&unit.text))
    });
    let key = Key::of(&(FILE, Vec::from_iter(described)));
    let kept = cache.get(key).and_then(|folder| fs::read(folder.join(FILE)).ok());
    let outlines = kept.and_then(|it| postcard::from_bytes::<Vec<Option<Outline>>>(&it).ok());
    if let Some(outlines) = outlines {
        for (unit, outline) in units.iter().zip(outlines) {
            if let Some(outline) = outline {
                unit.outline.get_or_init(|| outline);
            }
        }
        return work();
    }
    let outcome = work();
    let outlines: Vec<_> = units.iter().map(|unit| unit.outline.get()).collect();
    if let Ok(bytes) = postcard::to_stdvec(&outlines) {
        _ = cache.put(key, |folder| fs::write(folder.join(FILE), bytes));
    }
    outcome
}
