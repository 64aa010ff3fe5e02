//! Rosters, and joining their rows to the files.

use super::*;

fn listed(roster: impl AsRef<[u8]>) -> Vec<String> {
    let course = Course::new("sum", &["Zoë Ng/a.c"]).roster(roster);
    course.read().students.iter().map(|it| format!("{}={}", it.id, it.name)).collect()
}

#[test]
fn a_roster_reads_alike_however_it_was_saved_or_headed() {
    let forms = [
        "id,name\n17,Ada Byron\n18,Zoë Ng\n",
        "NAME,Section,Student ID\nAda Byron,1,17\nZoë Ng,1,18\n",
        "Algorithms 2026\nLast name,First name,ID number\nByron,Ada,17\nNg,Zoë,18\n",
        "学号,姓名\n17,Ada Byron\n18,Zoe\u{308}\u{A0}Ng\n",
        "numero,alumno\n17,Ada Byron\n18,Zoë Ng\n",
        "17,Ada Byron\n18,Zoë Ng\n17,Ada Byron\n",
        "Ada,Byron,17\nZoë,Ng,18\n",
        "Ada,Byron,17,Student\nZoë,Ng,18,Student\n-----\n",
    ];
    for bytes in forms.into_iter().flat_map(savings) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(listed(&bytes), ["17=Ada Byron", "18=Zoë Ng"], "{text:?}");
    }
    assert_eq!(listed("Ada Byron\nZoë Ng"), ["Ada Byron=Ada Byron", "Zoë Ng=Zoë Ng"]);
    assert_eq!(listed("Name\nByron, Ada\nNg, Zoë"), ["Byron, Ada=Byron, Ada", "Zoë Ng=Ng, Zoë"]);
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_its_line() {
    let cases: [(&[u8], _); 7] = [
        (b"id,name,notes\n1,Ada,\"left\n2,Bob,", ":2: a quote is left open"),
        (b"id,name\n1,Ada\n2,Zo\xEB", ":3: this is not UTF-8"),
        (b"id,name\r\n1,Ada\r\n\r\n1,Bob", ":4: line 2 has this id too"),
        (b"id,name\n1,\"Ada\n2,Bob", ":2: a name runs over several lines"),
        (b"name,id\nByron, Ada,1", ":2: it has more cells"),
        (b"PK\x03\x04", "it is damaged"),
        (b"id,name\n", "names no student"),
    ];
    for (roster, cause) in cases {
        let refusal = Course::new("sum", &["ada/a.c"]).roster(roster).refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn folders_are_matched_by_id_login_or_name() {
    let roster =
        "id,name,email\n007,Al A,\n2026002,Bo B,\n3,Cy C,cyc@example.org\n4,\"Dürr, Di\",\n5,Ed E,";
    let course =
        Course::new("sum", &["7/a.c", "2026002Bo/b.c", "CYC/c.c", "di_durr/d.c"]).roster(roster);
    assert_eq!(course.rows(), ["007: a.c", "2026002: b.c", "3: c.c", "4: d.c", "5: -"]);
    assert_eq!(course.reasons(), "");
    let clones = Course::new("sum", &["hw-1-ada/a.c", "hw-1-bo-b/b.c"]).roster("ada\nbo-b\ncy");
    assert_eq!(clones.rows(), ["hw-1-ada: a.c", "hw-1-bo-b: b.c", "cy: -"]);
}

#[test]
fn two_students_with_one_name_stay_two() {
    let course = Course::new("sum", &["Li Na/a.c"]).roster("id,name\n1,Li Na\n2,Li Na");
    assert_eq!(course.rows(), ["1: ?", "2: ?", "Li Na: a.c"]);
    assert_eq!(course.overrides("same,Li Na,2").rows(), ["1: -", "2: a.c"]);
    let course = Course::new("sum", &["Al/a.c"]).roster("Al\nLi Na\nLi Na");
    assert_eq!(course.rows(), ["Al: a.c", "Li Na: -", "Li Na #2: -"]);
}

#[test]
fn a_platforms_number_is_not_a_student_number() {
    let files = ["Ada Byron_2_assignsubmission_file/a.c", "Bob Ng_1_assignsubmission_file/b.c"];
    let course = Course::new("sum", &files).roster("id,name\n1,Ada Byron\n2,Cy Roe");
    assert_eq!(course.rows(), ["1: a.c", "1 #2: b.c", "2: -"]);
}

#[test]
fn nobody_gets_a_zero_while_unmatched_work_may_be_theirs() {
    let row = |folder: &str| {
        let course = Course::new("sum", &["Ada Byron/a.c", &format!("{folder}/b.c")]);
        let course = course.roster("id,name\n1,Ada Byron\n2,William Roe");
        assert!(course.reasons().contains("matches no single student in the roster"));
        course.rows().into_iter().find(|row| row.starts_with("2:")).unwrap()
    };
    for may_be_his in ["Bill Roe", "coder99", "2026", "张伟"] {
        assert_eq!(row(may_be_his), "2: ?", "{may_be_his}");
    }
    assert_eq!(row("Zoë Ng"), "2: -");

    let course = Course::new("sum", &["Al/a.c", "wroe/b.c"]).roster("Al\nWilliam Roe");
    let course = course.overrides("same,wroe,William Roe");
    assert_eq!(course.rows(), ["Al: a.c", "wroe: b.c"]);
    assert_eq!(
        course.overrides("unlisted,wroe").rows(),
        ["Al: a.c", "William Roe: -", "wroe: b.c"]
    );
}

#[test]
fn a_line_means_one_student_in_both_lists() {
    let gradebook =
        "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Al Roe,,9\nParticipant 2,Bo Ng,,9";
    let course = Course::new("sum", &["Al Roe/a.c", "al roe/b.c"]).gradebook(gradebook);
    let course = course.roster("id,name\n2,Al Roe\n3,Bo Ng").overrides("same,Al Roe,2");
    assert!(course.refusal().contains("`2` is one student in the gradebook and another"));
    assert_eq!(course.overrides("same,Al Roe,Bo Ng").rows(), ["2: b.c", "3: a.c"]);
    let course =
        Course::new("sum", &["Al Roe/a.c", "al roe/b.c", "Bo Ng/c.pdf"]).gradebook(gradebook);
    let course = course.roster("id,name\n2,Al Roe\n3,Bo Ng").overrides("same,Al Roe,Bo Ng");
    assert_eq!(course.rows(), ["2: b.c", "3: a.c"]);
}

#[test]
fn a_roster_may_be_a_workbook() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Please do not edit").unwrap();
    book.add_worksheet()
        .write_row(2, 1, ["ID", "Name"])
        .unwrap()
        .write(3, 1, 20_260_000_017_u64)
        .unwrap()
        .write(3, 2, "Zoë Ng")
        .unwrap();
    book.add_worksheet().write_row_matrix(0, 0, [["Name", "ID"], ["Ada\nByron", "018"]]).unwrap();
    book.add_worksheet().write_column(0, 0, ["Name", "Zoë Ng"]).unwrap();
    book.add_worksheet().set_hidden(true).write_column(0, 0, ["Name", "Gone"]).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(listed(&bytes), ["018=Ada Byron", "20260000017=Zoë Ng"]);
    assert!(Course::new("sum", &["a/a.c"]).gradebook(bytes).refusal().contains("it is a workbook"));

    book.worksheet_from_index(1).unwrap().write(6, 1, 20_260_000_017_u64).unwrap();
    let refusal = Course::new("sum", &["a/a.c"]).roster(book.save_to_buffer().unwrap()).refusal();
    assert!(refusal.contains(":7: line 4 has this id too"), "{refusal}");
}

#[test]
fn a_fault_points_at_its_cell() {
    let error =
        Course::new("sum", &["a/a.c"]).roster("name,id\rAda,1\rBob,1").try_read().unwrap_err();
    let fault = error.diagnostic().unwrap();
    assert_eq!((fault.span.as_ref().unwrap().bytes.clone(), fault.help.is_some()), (18..19, true));
    assert!(fault.to_string().contains("roster.csv:3: "));
}
