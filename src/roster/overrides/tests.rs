//! Marks and comments read alike, however the file was typed or saved.

use super::*;
use crate::model::{ManualColumn, Result, Ruling, Task};
use crate::submission::names::ProblemNames;

/// The rulings in the manual column `style`, which is worth 10.
fn read(text: &str) -> Result<Vec<Ruling>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let problems = [Task { name: "sum".into(), ..Task::default() }];
    let manual: [ManualColumn; 1] = ["style=10".parse().unwrap()];
    let terms = Terms { problems: &problems, manual: &manual, deadline: None };
    let file = OverridesFile::read(file.path(), terms, &ProblemNames::new(&problems))?;
    let cells = OverrideRule::ruled_cells("ada", file.rules.iter());
    Ok(cells.into_iter().flat_map(|cell| cell.rulings).collect())
}

#[test]
fn a_mark_reads_alike_however_it_was_saved() {
    let wanted = Ruling::Mark(crate::model::Points::parse("7.5").unwrap(), "- neat, mostly".into());
    let texts = [
        "mark,ada,style,7.5,- neat, mostly",
        "# it's \"open\nMark , ada , STYLE , +7.50 ,'- neat, mostly,,\r\n,,,\r\n",
        "mark,ada,style,\"7,5\",\"- neat, mostly\"",
        "\u{FEFF}sep=;\r\naction;student;problem;points;reason\r\nmark;ada;style;7,5;- neat, mostly;;\r\n",
        "\"mark\"\t\"ada\"\t\"style\"\t7,5\t\"- neat, mostly\"\r",
        "\"# a, b\";;\r\nunlisted;bob;\r\nmark,ada,style,7.5,- neat, mostly;;\r\n",
        "\"mark,ada,style,7.5,\"\"- neat, mostly\"\"\";;\r\n",
        "add;ada;style;1\ncomment,ada,style,Old\nclear,ada,style\nmark,ada,style,7.5,\"- neat, mostly\"",
    ];
    for text in texts {
        assert_eq!(read(text), Ok(vec![wanted.clone()]), "{text}");
    }
}

#[test]
fn a_comment_keeps_its_lines_and_signs() {
    let text = "comment;ada;style;\"Try\r\n  x = \"\"a\"\";\r\nmark,ada,style,0\"\r\n\
                comment,ada,style,Bien\u{a0}! \u{2764}\u{FE0F} \x1b[2J\ncomment;ada;style;\"End with ;\"\n\
                comment,ada,style,\"And with ;\"";
    let wanted = [
        "Try\n  x = \"a\";\nmark,ada,style,0",
        "Bien\u{a0}! \u{2764}\u{FE0F} \\x1B[2J",
        "End with ;",
        "And with ;",
    ];
    assert_eq!(read(text), Ok(wanted.map(|text| Ruling::Comment(text.into())).into()));
}

#[test]
fn what_could_give_a_wrong_mark_is_refused_at_its_line() {
    let cases = [
        ("mark,ada,style,7,5,Neat", "may be one number"),
        ("mark;ada;style;1,000", "no clear number"),
        ("mark,ada,style,80%", "no clear number"),
        ("mark,ada,style,,Neat", "no clear number"),
        ("mark,ada,style", "write it as mark,"),
        ("add,ada,style,11", "more than the 10"),
        ("mark,ada,style,-1", "cannot be negative"),
        ("add,ada,stile,1", "under [manual]"),
        ("comment,ada,sum,#NAME?", "for a formula"),
        ("comment,ada,sum,\"Open\nmark,ada,style,1,\"Neat\"", "left open"),
        ("extend,ada,3/4/2026", "2026-04-03 or 2026-03-04"),
        ("late,ada,2", "with a unit"),
    ];
    for (line, cause) in cases {
        let refusal = read(&format!("# Marks\r\n{line}")).unwrap_err().to_string();
        assert!(refusal.contains(":2: ") && refusal.contains(cause), "{refusal}");
    }
}
