//! Times a class in each language against the script that juror replaces, from a cold cache:
//! `cargo bench --bench courses`. `STUDENTS` sets its size, and an argument picks a language.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};

const TESTS: usize = 20;
/// A machine's speed drifts, so the two take turns for at least this many seconds.
const LEAST_SECONDS: f64 = 200.0;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Course {
    file: &'static str,
    /// Each student's program has one of these before its `body`.
    openings: &'static [&'static str],
    /// It adds up a list. `STUDENT` makes each program distinct.
    body: &'static str,
    compile: &'static str,
    run: &'static str,
}

const COURSES: [Course; 4] = [
    Course {
        file: "sum.py",
        openings: &["", "import sys\n", "import math\nimport collections\n", "import re, sys\n"],
        body: "input()\nSTUDENT = sum(map(int, input().split()))\nprint(STUDENT)\n",
        compile: "true",
        run: "$PYTHON sum.py",
    },
    Course {
        file: "sum.cpp",
        openings: &[
            "#include <iostream>\n#include <vector>\n",
            "#include <iostream>\n#include <string>\n#include <vector>\n",
            "#include <iostream>\n#include <vector>\n#include <algorithm>\n",
            "#include <vector>\n#include <iostream>\n",
        ],
        body: "int main() { int n; std::cin >> n; std::vector<long> all(n); long STUDENT = 0;
            for (long &it : all) { std::cin >> it; STUDENT += it; } std::cout << STUDENT << '\\n'; }",
        compile: "g++ -O2 -std=c++17 sum.cpp -o sum",
        run: "./sum",
    },
    Course {
        file: "sum.c",
        openings: &["#include <stdio.h>\n", "#include <stdio.h>\n#include <stdlib.h>\n"],
        body: r#"int main(void) { long n, it, STUDENT = 0; scanf("%ld", &n);
            while (n-- && scanf("%ld", &it)) STUDENT += it; printf("%ld\n", STUDENT); }"#,
        compile: "gcc -O2 sum.c -o sum",
        run: "./sum",
    },
    Course {
        file: "Sum.java",
        openings: &["import java.util.Scanner;\n", "import java.util.*;\n"],
        body: "public class Sum { public static void main(String[] args) {
            Scanner in = new Scanner(System.in); long STUDENT = 0;
            for (int n = in.nextInt(); n > 0; n--) STUDENT += in.nextLong();
            System.out.println(STUDENT); } }",
        compile: "javac Sum.java",
        run: "java Sum",
    },
];

fn main() -> Outcome {
    let students = env::var("STUDENTS").map_or(Ok(200), |count| count.parse())?;
    let wanted = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| {students} students | juror, s | the script, s | juror's speed over it |");
    println!("| --- | --- | --- | --- |");
    for course in COURSES.iter().filter(|course| course.file.ends_with(&wanted)) {
        let (mut own, mut theirs, mut rounds) = (0.0, 0.0, 0.0);
        while own + theirs < LEAST_SECONDS {
            let folder = tempfile::tempdir()?;
            invent(course, students, folder.path())?;
            own += juror(folder.path())?;
            theirs += script(course, folder.path())?;
            rounds += 1.0;
            let marks = fs::read_to_string(folder.path().join("out/grades.csv"))?;
            assert_eq!(marks.lines().filter(|row| row.contains(",100")).count(), students);
        }
        let (own, script) = (own / rounds, theirs / rounds);
        println!("| {} | {own:.1} | {script:.1} | {:.2}× |", course.file, script / own);
    }
    Ok(())
}

fn invent(course: &Course, students: usize, folder: &Path) -> Outcome {
    fs::create_dir(folder.join("sum"))?;
    for test in 1..=TESTS {
        fs::write(
            folder.join(format!("sum/{test}.in")),
            format!("{test}\n{}\n", "7 ".repeat(test)),
        )?;
        fs::write(folder.join(format!("sum/{test}.ans")), format!("{}\n", 7 * test))?;
    }
    for (student, opening) in (0..students).zip(course.openings.iter().cycle()) {
        let own = folder.join(format!("class/student{student}"));
        let body = course.body.replace("STUDENT", &format!("total{student}"));
        fs::create_dir_all(&own)?;
        fs::write(own.join(course.file), format!("{opening}{body}"))?;
    }
    Ok(())
}

fn juror(folder: &Path) -> Outcome<f64> {
    // Another build can be timed in its place.
    let mut juror =
        Command::new(env::var_os("JUROR").unwrap_or(env!("CARGO_BIN_EXE_juror").into()));
    juror
        .args(["grade", "sum", "class", "--out", "out"])
        .env("JUROR_CACHE_DIR", folder.join("cache"));
    seconds(juror.current_dir(folder))
}

/// It grades a student on each core at once, unconfined, and fails if an output is wrong.
fn script(Course { compile, run, .. }: &Course, folder: &Path) -> Outcome<f64> {
    let test = format!(r#"timeout 2 {run} < "$test" | cmp - "${{test%.in}}.ans" || exit 1"#);
    let student = format!(r#"cd "$0" && {compile} && for test in ../../sum/*.in; do {test}; done"#);
    let all =
        format!(r#"ls -d class/* | xargs -n 1 -P {} sh -c "$0""#, thread::available_parallelism()?);
    // A version manager's wrapper would slow every start, and juror goes around it too.
    let python =
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output()?;
    let python = String::from_utf8(python.stdout)?;
    seconds(
        Command::new("sh")
            .args(["-c", &all, &student])
            .env("PYTHON", python.trim())
            .current_dir(folder),
    )
}

fn seconds(command: &mut Command) -> Outcome<f64> {
    let start = Instant::now();
    assert!(command.stdout(Stdio::null()).status()?.success());
    Ok(start.elapsed().as_secs_f64())
}
