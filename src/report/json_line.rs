//! JSON on one line that is safe in a CI log, where `##[` anywhere starts a command.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        match text.contains('#') {
            true => out.write_all(text.replace("##", r"#\u0023").as_bytes()),
            false => out.write_all(text.as_bytes()),
        }
    }
}

pub fn write(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    document.serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
    writeln!(out)
}
