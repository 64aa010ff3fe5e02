//! JSON on one line, in which no text can act on the log or the page that holds it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes the first text as the second wherever a string has it.
struct Escaping(&'static str, &'static str);

impl Formatter for Escaping {
    fn write_string_fragment<W>(&mut self, out: &mut W, text: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        match text.contains(self.0) {
            true => out.write_all(text.replace(self.0, self.1).as_bytes()),
            false => out.write_all(text.as_bytes()),
        }
    }
}

/// In a CI log, `##[` anywhere starts a command.
pub fn write(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    document.serialize(&mut Serializer::with_formatter(&mut *out, Escaping("##", r"#\u0023")))?;
    writeln!(out)
}

/// In a script element, `<` could start the tag that ends it.
pub fn write_in_script(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    document.serialize(&mut Serializer::with_formatter(&mut out, Escaping("<", r"\u003c")))?;
    out.flush()
}
