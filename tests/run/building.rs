//! From source to program: the cache, odd files, and whose fault a failed build is.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use crate::common::{Desk, Outcome, SUM, expect};

#[test]
fn any_legal_name_works() {
    let desk = Desk::with_sums(&["café 1"]);
    for name in ["week 1/Ω sum.c", "./-o.c", "@a.v2.c"] {
        expect(&desk.write(name, SUM).judge(&["tests", name]), "AC", "café 1");
    }
    let not_text = OsStr::from_bytes(b"\xFF.c");
    assert!(
        desk.write(not_text, SUM)
            .command(&["run", "tests"])
            .arg(not_text)
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn source_saved_on_windows_builds() {
    let desk = Desk::with_sums(&["1"]);
    let text = format!("\u{feff}{}", SUM.replace('\n', "\r\n"));
    desk.write("wide.c", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.write("a.sh", "\u{feff}read a b\r\necho $((a + b))\r\n");
    expect(&desk.judge(&["tests", "wide.c"]), "AC", "");
    expect(&desk.judge(&["tests", "a.sh"]), "AC", "");
}

#[test]
fn a_compile_error_quotes_the_compiler_under_the_files_own_name() {
    let desk = Desk::with_sums(&["1"]);
    for name in ["mine.c", "yours.c"] {
        desk.c(name, "oops;")
            .juror(&["run", "tests", name])
            .expect(1, &["CE 0/100", &format!("{name}:"), "oops"]);
    }
}

#[test]
fn a_build_is_reused_until_its_source_header_or_flags_change() {
    let desk = Desk::with_sums(&["1"]);
    desk.write(
        "a.c",
        "#include <stdio.h>\n#include \"lib/n.h\"\nint main(void) { printf(\"%d\", N); }",
    );
    let builds = |verdict| {
        expect(&desk.judge(&["tests", "a.c"]), verdict, "");
        walkdir::WalkDir::new(desk.path(".cache"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().ends_with("program"))
            .count()
    };
    desk.write("lib/n.h", "#define N 2");
    assert_eq!([builds("AC"), builds("AC")], [1, 1]);
    let time = fs::metadata(desk.path("lib/n.h")).unwrap().modified().unwrap();
    desk.write("lib/n.h", "#define N 3");
    File::open(desk.path("lib/n.h")).unwrap().set_modified(time).unwrap();
    assert_eq!(builds("WA"), 2);
    desk.write(".config/juror/languages.toml", "c.compile = '{tool} -O0 -o program {sources}'");
    assert_eq!(builds("WA"), 3);
}

#[test]
fn a_new_compiler_rebuilds() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("a.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", VERSION); }");
    desk.write("own.toml", format!("c.tools = ['{}']", desk.path("kit/bin/cc").display()));
    for (version, verdict) in [(2, "AC"), (3, "WA")] {
        let script = format!(
            "#!/bin/sh\n[ $1 = --version ] && echo {version} && exit\nexec /usr/bin/cc -DVERSION={version} \"$@\""
        );
        install(&desk, "kit/bin/cc", &script);
        expect(&desk.judge(&["tests", "a.c", "--languages", "own.toml"]), verdict, "");
    }
}

/// Through `install`, so that no thread of this process has the file open when it is started.
fn install(desk: &Desk, name: &str, script: &str) {
    desk.write("script", script);
    assert!(
        Command::new("install")
            .arg("-D")
            .args([desk.path("script"), desk.path(name)])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_missing_or_broken_toolchain_is_the_judges_failure() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("a.c", SUM);
    for (settings, message) in [
        ("c.tools = ['no-such-compiler']", "install gcc"),
        ("c.compile = '{tool} -o program {sources} -lno-such-library'", "C does not work here"),
        ("c.run = '/bin/false'", "C does not work here"),
    ] {
        let outcome = desk.write("own.toml", settings).juror(&[
            "run",
            "tests",
            "a.c",
            "--languages",
            "own.toml",
            "--json",
            "-",
        ]);
        let result = outcome.expect(3, &[]).result();
        expect(&result, "JE", message);
        assert!(result["score"].is_null());
    }
}

#[test]
fn doctor_names_the_tier_and_tries_each_toolchain() {
    let desk = Desk::new();
    let absent = ["cpp", "rust", "python", "java", "javascript", "go", "pascal"]
        .map(|id| format!("{id}.tools = ['no-such-tool']\n"));
    desk.write("own.toml", absent.concat());
    desk.juror(&["doctor", "--languages", "own.toml"])
        .expect(0, &["Sandbox: tier", "works  C ", "absent Java"]);
    desk.write("own.toml", absent.concat() + "c.run = '/bin/false'");
    desk.juror(&["doctor", "--languages", "own.toml"]).expect(3, &["broken C "]);
}

#[test]
fn a_folder_is_built_from_the_code_that_belongs_together() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("mine/two.c", "int two(void) { return 2; }")
        .write("mine/build.sh", "exit 1")
        .write("mine/._two.c", "junk");
    desk.c("mine/src/main.c", r#"int two(void); printf("%d", two());"#);
    expect(&desk.judge(&["tests", "mine"]), "AC", "");
    // What was read of the syntax is kept, but not past a change.
    expect(&desk.judge(&["tests", "mine"]), "AC", "");
    desk.write("mine/two.c", "#include \"n.h\"\nint two(void) { return N; }");
    expect(&desk.write("mine/lib/n.h", "#define N 2").judge(&["tests", "mine"]), "AC", "");
    desk.write("mine/other.py", "pass")
        .juror(&["run", "tests", "mine"])
        .expect(2, &["cannot tell which program", "other.py"]);
}

#[test]
fn an_executable_is_judged_as_it_is() {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("a.c", SUM);
    assert!(
        Command::new("cc")
            .args(["-w", "a.c"])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    expect(&desk.judge(&["tests", "a.out"]), "AC", "");
}

#[test]
fn an_unusable_submission_is_refused_before_anything_is_judged() {
    let desk = Desk::with_sums(&["1"]);
    desk.juror(&["run", "tests", "absent.c"]).expect(2, &["cannot read absent.c"]);
    desk.write("sum.txt", SUM)
        .juror(&["run", "tests", "sum.txt"])
        .expect(2, &["cannot tell the language"]);
    desk.juror(&["run", "tests", "sum.txt", "--language", "c"]).expect(0, &[]);
}

#[test]
fn with_nowhere_to_keep_a_cache_juror_carries_on() {
    let desk = Desk::with_sums(&["1"]);
    let mut command = desk.write("a.c", SUM).command(&["run", "tests", "a.c"]);
    command
        .env_remove("JUROR_CACHE_DIR")
        .env_remove("XDG_CACHE_HOME")
        .env("HOME", desk.path("a.c/home"));
    Outcome::from(command.output().unwrap()).expect(0, &[]);
}

#[test]
fn tests_inside_a_folder_that_the_language_reads_stay_secret() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("own.toml", format!("shell.reads = ['{}']", desk.path("").display()))
        .write("open", "2");
    for (file, verdict) in [("open", "AC"), ("tests/1.ans", "RE")] {
        desk.write("a.sh", format!("cat {}", desk.path(file).display()));
        expect(&desk.judge(&["tests", "a.sh", "--languages", "own.toml"]), verdict, "");
    }
}
