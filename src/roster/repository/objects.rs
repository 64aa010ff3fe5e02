//! The objects and the `HEAD` of a git repository.
//!
//! Git is not started, and no setting is read, so hooks, filters and monitors cannot run. Only
//! ordinary files inside `.git` are opened: no link, no `gitdir:` and no alternate is followed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use flate2::read::ZlibDecoder;
use gix_hash::ObjectId;
use gix_object::Kind;
use gix_pack::Bundle;

use crate::model::units::{GIB, MIB, show_size};

pub const HASH: gix_hash::Kind = gix_hash::Kind::Sha1;
const LARGEST_OBJECT: u64 = 64 * MIB;
/// How much may be unpacked from one repository, in all.
const MOST_BYTES: u64 = GIB;
const MOST_PACKS: usize = 200;

/// Why a history cannot be read. It is the student's matter, and stops nobody else.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("a part of it is missing, as in a shallow clone; clone it again in full")]
    Incomplete,
    #[error("it is damaged, or in a form that juror does not read; clone it again")]
    Damaged,
    #[error("it has more than {0}")]
    TooLarge(String),
    #[error("a commit cannot be written out: {0}")]
    Unwritten(ErrorKind),
}

pub fn damaged(_: impl Display) -> Unreadable {
    Unreadable::Damaged
}

pub struct Objects {
    /// It has no link in it.
    git: PathBuf,
    packs: Vec<Bundle>,
    bytes_read: u64,
}

impl Objects {
    /// `folder` is the one that holds `.git`.
    pub fn open(folder: &Path) -> Result<Self, Unreadable> {
        let git = folder.canonicalize().map_err(damaged)?.join(".git");
        let mut objects = Self { git, packs: Vec::new(), bytes_read: 0 };
        let names = fs::read_dir(objects.git.join("objects/pack")).into_iter().flatten().flatten();
        let indexes = names.map(|it| it.path()).filter(|it| it.extension() == Some("idx".as_ref()));
        for index in indexes.filter(|it| is_plain(it) && is_plain(&it.with_extension("pack"))) {
            if objects.packs.len() == MOST_PACKS {
                return Err(Unreadable::TooLarge(format!("{MOST_PACKS} packs")));
            }
            let Bundle { pack, index } = Bundle::at(index, HASH).map_err(damaged)?;
            let pack = pack.with_alloc_limit_bytes(Some(LARGEST_OBJECT as usize));
            objects.packs.push(Bundle { pack, index });
        }
        Ok(objects)
    }

    /// The commit that is checked out.
    pub fn head(&self) -> Result<ObjectId, Unreadable> {
        let text = |name: &str| {
            let mut text = String::new();
            self.file(name)?.take(LARGEST_OBJECT).read_to_string(&mut text).ok().map(|_| text)
        };
        let head = text("HEAD").ok_or(Unreadable::Damaged)?;
        let packed = |branch: &str| {
            let all = text("packed-refs")?;
            let mut lines = all.lines().filter_map(|line| line.split_once(' '));
            lines.find(|(_, name)| *name == branch).map(|(id, _)| id.to_owned())
        };
        let id = match head.trim().strip_prefix("ref: ") {
            Some(branch) => text(branch).or_else(|| packed(branch)).ok_or(Unreadable::Damaged)?,
            None => head.clone(),
        };
        ObjectId::from_hex(id.trim().as_bytes()).map_err(damaged)
    }

    pub fn read(&mut self, id: ObjectId, kind: Kind) -> Result<Vec<u8>, Unreadable> {
        if self.bytes_read > MOST_BYTES {
            return Err(Unreadable::TooLarge(show_size(MOST_BYTES)));
        }
        let mut bytes = Vec::new();
        let found = self.find(id, &mut bytes);
        self.bytes_read += match found {
            Ok(_) | Err(Unreadable::Incomplete) => bytes.len() as u64,
            // It may have been unpacked that far before it failed.
            Err(_) => LARGEST_OBJECT,
        };
        if found? == kind { Ok(bytes) } else { Err(Unreadable::Damaged) }
    }

    fn find(&self, id: ObjectId, bytes: &mut Vec<u8>) -> Result<Kind, Unreadable> {
        let too_large = || Unreadable::TooLarge(format!("{} in a file", show_size(LARGEST_OBJECT)));
        for pack in &self.packs {
            let (inflate, cache) = (&mut Default::default(), &mut gix_pack::cache::Never);
            if let Some((object, _)) = pack.find(&id, bytes, inflate, cache).map_err(damaged)? {
                return Ok(object.kind);
            }
        }
        let hex = id.to_string();
        let file = self.file(&format!("objects/{}/{}", &hex[..2], &hex[2..]));
        let mut loose = ZlibDecoder::new(file.ok_or(Unreadable::Incomplete)?).take(LARGEST_OBJECT);
        loose.read_to_end(bytes).map_err(damaged)?;
        let (kind, size, start) = gix_object::decode::loose_header(bytes).map_err(damaged)?;
        bytes.drain(..start);
        match size {
            _ if size == bytes.len() as u64 => Ok(kind),
            _ if loose.limit() == 0 => Err(too_large()),
            _ => Err(Unreadable::Damaged),
        }
    }

    fn file(&self, name: &str) -> Option<File> {
        let path = self.git.join(name);
        (path.starts_with(&self.git) && is_plain(&path)).then(|| File::open(path).ok())?
    }
}

/// Whether it is an ordinary file, whose path has neither a link nor `..` in it.
fn is_plain(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path && real.is_file())
}
