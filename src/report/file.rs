//! Writes a report so that it is never seen, or left, half written.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::model::{Error, Result};
use crate::store::file::replace;

/// The name that stands for standard output.
pub const STDOUT: &str = "-";

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = if path == STDOUT {
        fill(&mut io::stdout().lock())
    } else if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        // A link, a pipe or a device such as /dev/stdout must stay what it is.
        File::create(path).and_then(|mut file| fill(&mut file))
    } else {
        replace(path, fill)
    };
    match written {
        // A reader such as `head` may leave as soon as it has enough.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            let name = if path == STDOUT { Path::new("standard output") } else { path };
            Err(Error::cannot(format!("write {}", name.display()), cause))
        }
        _ => Ok(()),
    }
}

/// Whether the file is empty, or has the form of one of juror's reports in JSON or JUnit XML.
pub fn is_report(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "schema", alias = "score")]
        _number: f64,
        #[serde(rename = "results", alias = "problems", alias = "cases", alias = "output_format")]
        #[serde(alias = "pairs")]
        _content: IgnoredAny,
    }
    let (mut start, open) = (Vec::new(), || File::open(path).map(BufReader::new));
    if open().and_then(|file| file.take(100).read_to_end(&mut start)).is_err() {
        return false;
    }
    start.is_empty()
        || memchr::memmem::find(&start, b"<testsuites name=\"juror\"").is_some()
        || open().is_ok_and(|file| serde_json::from_reader::<_, Keys>(file).is_ok())
}
