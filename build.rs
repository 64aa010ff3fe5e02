//! Gives juror its revision: a hash of the source that could change how a program is judged.
//!
//! Every stored key carries it, so nothing that other code has stored is reused.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// What only shows results. All else counts, so new or moved code cannot be forgotten.
const NEVER_JUDGES: [&str; 1] = ["src/report"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src\ncargo::rerun-if-changed=Cargo.lock");
    // `juror init` holds copies of some of these.
    println!("cargo::rerun-if-changed=problems");
    for folder in NEVER_JUDGES {
        assert!(Path::new(folder).exists(), "{folder} has moved; mend NEVER_JUDGES in build.rs");
    }
    println!("cargo::rustc-env=JUROR_REVISION={:016x}", revision(Path::new("."))?);
    Ok(())
}

/// The revision of the package in `root`.
pub fn revision(root: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    hash_source(root, Path::new("src"), &mut hasher)?;
    // The checksums name the libraries' releases, and leave out juror's own version.
    let lock = fs::read_to_string(root.join("Cargo.lock"))?;
    lock.lines().filter(|line| line.starts_with("checksum")).for_each(|it| it.hash(&mut hasher));
    Ok(hasher.finish())
}

fn hash_source(root: &Path, name: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    if stem == "tests" || stem.starts_with('.') || NEVER_JUDGES.iter().any(|it| name == *it) {
        return Ok(());
    }
    let path = root.join(name);
    if path.is_dir() {
        let parts = fs::read_dir(path)?.map(|part| Ok(name.join(part?.file_name())));
        let mut parts = parts.collect::<io::Result<Vec<_>>>()?;
        parts.sort();
        return parts.iter().try_for_each(|part| hash_source(root, part, hasher));
    }
    name.hash(hasher);
    let content = fs::read(path)?;
    let is_rust = name.extension().is_some_and(|extension| extension == "rs");
    // The text of `--help` is in comments too.
    let is_comment = |line: &&[u8]| is_rust && line.trim_ascii_start().starts_with(b"//");
    let lines = content.split(|&byte| byte == b'\n');
    lines.filter(|line| !is_comment(line)).for_each(|line| line.hash(hasher));
    Ok(())
}
