//! Which of the machine's files a confined program can see.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// This is not all of `/usr`, since container images keep their projects in `/usr/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
];

/// Devices that hold nothing. `/dev/zero` is left out: mapping it gives memory that is not counted.
pub const DEVICES: [&str; 3] = ["/dev/null", "/dev/random", "/dev/urandom"];

/// The kernel's own limit on links in one path.
const MAX_LINKS: usize = 40;

/// What can be read and executed. Paths are `OsString`s since serde takes only UTF-8 paths.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Real paths, none inside another.
    pub roots: Vec<OsString>,
    /// The symbolic links that lead to them, each with its target.
    pub links: Vec<(OsString, OsString)>,
}

#[derive(Default)]
struct ViewBuilder {
    roots: BTreeSet<PathBuf>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    /// The system's programs and libraries and `readable`, without `secrets`, which are real paths.
    /// A readable path inside a secret one stays readable.
    pub fn new(readable: &[PathBuf], secrets: &[PathBuf]) -> Self {
        let system = SYSTEM.iter().map(Path::new);
        Self::of(system.chain(readable.iter().map(PathBuf::as_path)), secrets)
    }

    fn of<'a>(paths: impl Iterator<Item = &'a Path>, secrets: &[PathBuf]) -> Self {
        let mut builder = ViewBuilder::default();
        for path in paths {
            if let Some(real) = builder.follow(PathBuf::from("/"), path, 0) {
                builder.expose(real, secrets);
            }
        }
        let ViewBuilder { roots, links } = builder;
        let is_covered = |path: &Path| path.ancestors().skip(1).any(|above| roots.contains(above));
        let links = links.into_iter().filter(|(link, _)| !is_covered(link));
        Self {
            links: links.map(|(link, target)| (link.into(), target.into())).collect(),
            roots: roots.iter().filter(|root| !is_covered(root)).map(Into::into).collect(),
        }
    }
}

impl ViewBuilder {
    /// The real path of `path` seen from the real folder `real`, noting the links on the way.
    fn follow(&mut self, mut real: PathBuf, path: &Path, depth: usize) -> Option<PathBuf> {
        for part in path {
            if part == ".." {
                real.pop();
                continue;
            }
            let next = real.join(part);
            real = match fs::read_link(&next) {
                Ok(target) if depth < MAX_LINKS => {
                    let reached = self.follow(real, &target, depth + 1)?;
                    self.links.insert(next, target);
                    reached
                }
                Err(cause) if cause.raw_os_error() == Some(libc::EINVAL) => next,
                _ => return None,
            };
        }
        Some(real.components().collect())
    }

    /// Neither Landlock nor a mount can leave out a part, so a folder with a secret in it is
    /// replaced by its other entries.
    fn expose(&mut self, real: PathBuf, secrets: &[PathBuf]) {
        if secrets.contains(&real) {
            return;
        }
        if !secrets.iter().any(|secret| secret.starts_with(&real)) {
            self.roots.insert(real);
            return;
        }
        for entry in fs::read_dir(&real).into_iter().flatten().flatten() {
            match fs::read_link(entry.path()) {
                Ok(target) => drop(self.links.insert(entry.path(), target)),
                Err(_) => self.expose(entry.path(), secrets),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn secrets_are_carved_out_and_links_are_kept() {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        for folder in ["kit-1/bin", "kit-1/work/tests/venv", "kit-1/work/lib"] {
            fs::create_dir_all(top.join(folder)).unwrap();
        }
        symlink("./kit-1", top.join("kit")).unwrap();
        symlink("loop", top.join("loop")).unwrap();
        let asked =
            ["kit", "kit/bin", "kit/work/tests/venv", "absent", "loop"].map(|p| top.join(p));

        let view = View::of(asked.iter().map(PathBuf::as_path), &[top.join("kit-1/work/tests")]);

        let roots = ["kit-1/bin", "kit-1/work/lib", "kit-1/work/tests/venv"];
        assert_eq!(view.roots, roots.map(|root| top.join(root).into_os_string()));
        assert!(view.links.contains(&(top.join("kit").into(), "./kit-1".into())));
    }
}
