//! JUnit XML, as GitLab and Jenkins read it.

use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Case, Status, Suite};

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(suites: &[Suite], out: &mut dyn Write) -> io::Result<()> {
    let mut xml: Xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut xml, "testsuites", "juror", suites, |xml| {
        suites.iter().try_for_each(|suite| {
            // Jenkins takes all before a class's last dot for its package.
            let class = legal(&suite.name).replace('.', "_");
            element(xml, "testsuite", &suite.name, std::slice::from_ref(suite), |xml| {
                suite.cases.iter().try_for_each(|case| write_case(xml, &class, case))
            })
        })
    })?;
    writeln!(xml.into_inner())
}

/// With the totals of `suites` as attributes.
fn element(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    suites: &[Suite],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let count = |status| suites.iter().map(|suite| suite.count(status)).sum::<usize>().to_string();
    let attributes = [
        ("name", legal(name)),
        ("tests", cases().count().to_string()),
        ("failures", count(Status::Failed)),
        ("errors", count(Status::Broken)),
        ("skipped", count(Status::Skipped)),
        ("time", seconds(cases().map(|case| case.time).sum())),
    ];
    let attributes = attributes.iter().map(|(key, value)| (*key, value.as_str()));
    xml.create_element(tag).with_attributes(attributes).write_inner_content(content).map(drop)
}

fn write_case(xml: &mut Xml, class: &str, case: &Case) -> io::Result<()> {
    let (name, time) = (legal(&case.name), seconds(case.time));
    let testcase = xml.create_element("testcase");
    let testcase =
        testcase.with_attributes([("classname", class), ("name", &name), ("time", &time)]);
    let tag = match case.status {
        Status::Passed if case.body.is_empty() => return testcase.write_empty().map(drop),
        Status::Passed => "system-out",
        Status::Failed => "failure",
        Status::Broken => "error",
        Status::Skipped => "skipped",
    };
    let message = legal(&case.message);
    let content = |xml: &mut Xml| {
        let message = (case.status != Status::Passed).then_some(("message", message.as_str()));
        let inner = xml.create_element(tag).with_attributes(message);
        inner.write_text_content(BytesText::new(&legal(&case.body))).map(drop)
    };
    testcase.write_inner_content(content).map(drop)
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// XML 1.0 has no way to write these characters, not even as references.
fn legal(text: &str) -> String {
    let is_barred = |c: char| c < ' ' && c != '\n' || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_barred, "\u{FFFD}")
}
