//! JUnit XML, as GitLab and Jenkins read it.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CaseStatus, Suite, SuiteCase};

pub fn write(suites: &[Suite], out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("juror");
    report.add_test_suites(suites.iter().map(|suite| {
        let mut own = TestSuite::new(&suite.name);
        own.set_time(suite.cases.iter().map(|case| case.time).sum());
        own.add_test_cases(suite.cases.iter().map(|case| test_case(suite, case)));
        own
    }));
    let xml = report.to_string().map_err(io::Error::other)?;
    // XML has no way to write these two, and the crate lets them through.
    let xml = xml.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    // The same text to a reader of XML, but no command to a CI service that finds it in a log.
    out.write_all(xml.replace("::", ":&#58;").replace("##", "#&#35;").as_bytes())
}

fn test_case(suite: &Suite, case: &SuiteCase) -> TestCase {
    let mut status = match case.status {
        CaseStatus::Passed => TestCaseStatus::success(),
        CaseStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        CaseStatus::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        CaseStatus::Skipped => TestCaseStatus::skipped(),
    };
    status.set_message(&case.message).set_description(&case.body);
    let mut own = TestCase::new(&case.name, status);
    // Jenkins takes all before a class's last dot for its package.
    own.set_classname(suite.name.replace('.', "_")).set_time(case.time);
    if case.status == CaseStatus::Passed && !case.body.is_empty() {
        own.set_system_out(&case.body);
    }
    own
}
