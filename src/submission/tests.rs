//! Programs of several files get exactly the files that belong together.

use std::fs;

use tempfile::TempDir;

use super::files::File;
use super::*;
use crate::language::Languages;
use crate::model::{Addition, Attachment, Task};

type Texts<'a> = &'a [(&'a str, &'a str)];

/// For each problem: the files of its build, with `+` before each that is compiled and `>` before
/// the entry. It is `?` if juror cannot tell. Files below `added/` are the first problem's own.
fn builds(problem_names: &str, texts: Texts) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    let names = problem_names.split(' ');
    let mut problems: Vec<_> =
        names.map(|name| Task { name: name.into(), ..Task::default() }).collect();
    for (name, text) in texts {
        let path =
            folder.path().join(if name.starts_with("added/") { "" } else { "own" }).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let file = name.strip_prefix("added/").map(|name| Attachment { name: name.into(), path });
        problems[0].building.additions.extend(file.map(|file| Addition { file, language: None }));
    }
    let languages = Languages::load(None).unwrap();
    let context = Context::new(&problems, &languages).unwrap();
    let top = [(File::at(folder.path().join("own"), ""), true)];
    let files = files::list(top, &|_| false, &context, &mut Default::default()).unwrap();
    let code = Codebase::read(files, "", MOST_CODE, &context);
    let programs = code.programs(&context);
    let described = (0..problems.len()).map(|problem| {
        let choice = code.choose(problem, &programs, &context);
        let Some((at, _)) = choice.chosen else { return "?".into() };
        let bundle = code.bundle(&choice.rivals[at], problem, &context).0;
        let names = bundle.files.keys().map(|name| {
            let mark = if bundle.sources.contains(name) { "+" } else { "" };
            format!("{mark}{} ", name.display())
        });
        format!("{}> {}", names.collect::<String>(), bundle.entry.unwrap_or_default().display())
    });
    described.collect()
}

#[track_caller]
fn expect(texts: Texts, expected: &str) {
    assert_eq!(builds("sum", texts), [expected]);
}

#[test]
fn c_takes_its_headers_and_what_defines_their_functions() {
    let texts = [
        ("sum.c", "#include \"io.h\"\nint add(int, int);\nint main() { return max(add(1, 2)); }"),
        ("io.h", "int get(void);"),
        ("io.c", "// int main() {}\nchar *s = \"main(\";"),
        ("input.c", "int get(void) { return 1; }"),
        ("adding.c", "int add(int a, int b) { return a + b; }"),
        ("adding_old.c", "int add(int a, int b) { return a - b; }"),
        ("max.c", "int main(int a) { oops"),
    ];
    let all = builds("sum max", &texts);
    assert_eq!(all[0], "+adding.c +input.c +io.c io.h +sum.c > sum.c");
    assert!(all[1].contains("+juror_main.c") && all[1].matches('+').count() == 1, "{}", all[1]);
}

#[test]
fn two_mains_share_a_header_but_no_build() {
    let main = "#include \"../common.h\"\nint main() {}";
    let texts = [
        ("sum/a.cpp", main),
        ("max/a.Cpp", main),
        ("common.h", ""),
        ("common.cpp", "int main() {}"),
    ];
    let of = |folder| format!("common.h +{folder}/juror_main.cpp > {folder}/juror_main.cpp");
    assert_eq!(builds("sum max", &texts), [of("sum"), of("max")]);
}

#[test]
fn a_header_is_offered_where_it_is_looked_for() {
    for (include, own, expected) in [
        ("\"Util.h\"", "include/util.h", "include/util.h src/Util.h +src/juror_main.c"),
        ("\"Util.h\"", "src/Util (1).h", "Util (1).h Util.h +juror_main.c"),
        ("<own.h>", "include/own.h", "include/own.h own.h +src/juror_main.c"),
        ("\"..\\inc\\b.h\"", "inc/b.h", "inc/b.h src/..\\inc\\b.h +src/juror_main.c"),
        ("\"../../inc/b.h\"", "b.h", "inc/b.h program/b.h +program/src/juror_main.c"),
        ("<string.h>", "src/string.h", "+juror_main.c"),
    ] {
        let main = format!("#include {include}\nint main() {{}}");
        let built = builds("sum", &[("src/main.c", &main), (own, "")]).remove(0);
        assert_eq!(built.split(" >").next(), Some(expected));
    }
}

#[test]
fn an_included_source_is_not_compiled_twice() {
    let texts = [("main.c", "#include \"sum.c\"\nint main() {}"), ("sum.c", "int f() {}")];
    expect(&texts, "+main.c sum.c > main.c");
}

#[test]
fn other_languages_take_their_modules_and_name_their_start() {
    expect(
        &[
            ("src/main.rs", "mod sum; mod io; fn f<'a>() {} fn main() {}"),
            ("src/sum.rs", ""),
            ("src/io/mod.rs", "mod fast;"),
            ("src/io/fast.rs", ""),
            ("build.rs", "fn main() {}"),
            ("target/debug/x.rs", "fn main() {}"),
        ],
        "+io/fast.rs +io/mod.rs +main.rs +sum.rs > main.rs",
    );
    let go = "import sum\nfrom lib.io import x";
    expect(
        &[("go.py", go), ("sum.py", ""), ("lib/io.py", ""), ("lib/__init__.py", "")],
        "+go.py +lib/__init__.py +lib/io.py +sum.py > go.py",
    );
    expect(&[("sum.py", "pass"), ("test_sum.py", "import sum")], "+juror_main.py > juror_main.py");
    expect(
        &[
            (
                "hw/Run.java",
                "package hw; public class Run { class In {} void main() { new Adder(); } }",
            ),
            ("hw/Adder-1.java", "package hw; public class Adder {}"),
        ],
        "+Adder.java +Run.java > hw.Run",
    );
    expect(&[("a.js", "require('./b.js')"), ("b.js", "")], "+a.js +b.js > a.js");
    expect(
        &[("a.pas", "uses Lists; begin end."), ("lists.pas", "unit lists; implementation")],
        "+Lists.pas +a.pas > a.pas",
    );
    let [a, b] = ["package main\nfunc main() {}", "package main\nfunc init() {}"];
    expect(&[("a.go", a), ("b.go", b), ("b_test.go", b)], "+a.go +b.go > a.go");
}

#[test]
fn a_solution_that_another_imports_is_still_graded() {
    assert_eq!(
        builds("sum max", &[("sum.py", "import max"), ("max.py", "pass")]),
        ["+max.py +sum.py > sum.py", "+juror_main.py > juror_main.py"]
    );
}

#[test]
fn python_imports_are_found_however_they_are_written() {
    for text in ["x = 1; import ops", "try: import ops\nexcept: pass", "import a, \\\n ops"] {
        expect(&[("sum.py", text), ("ops.py", "x = 1")], "+ops.py +sum.py > sum.py");
    }
    expect(
        &[("sum.py", "from . import (\n a, # )\n ops\n)"), ("ops.py", "x = 1")],
        "juror_main.py +program/ops.py +program/sum.py > juror_main.py",
    );
}

#[test]
fn a_program_that_uses_the_solution_is_not_graded_in_its_place() {
    let guarded = "if __name__ == '__main__': pass";
    expect(&[("sum.py", guarded), ("plot.py", "import sum")], "?");
    expect(&[("ops.py", guarded), ("go.py", "import ops")], "+go.py +ops.py > go.py");
    let demo = "class Demo { void main() { new Sum(); } }";
    expect(&[("Sum.java", "class Sum { void main() {} }"), ("Demo.java", demo)], "?");
}

#[test]
fn the_file_that_a_driver_imports_takes_that_name() {
    let driver = ("added/main.py", "import sys, stats\nprint(stats.mean(sys.stdin))");
    let mean = "def mean(x): pass";
    for own in ["Stats (1).py", "src/stats.py", "ada.py", "main.py"] {
        let test = ("try_it.py", "from stats import mean");
        expect(&[driver, (own, mean), test], "+main.py +stats.py > main.py");
    }
    expect(&[driver, ("stats/__init__.py", mean)], "+main.py +stats/__init__.py > main.py");
    expect(&[driver, ("a.py", mean), ("b.py", "def mean(y): pass")], "?");
}

#[test]
fn an_added_library_with_a_main_of_its_own_is_no_driver() {
    let library = ("added/In.java", "public class In { public static void main(String[] a) {} }");
    let own =
        ("Sum.java", "public class Sum { public static void main(String[] a) { In.read(); } }");
    expect(&[library, own], "+In.java +Sum.java > Sum");
}

#[test]
fn data_comes_along_but_documents_and_the_authors_own_tests_do_not() {
    let texts = [
        ("src/a.py", "open('data/words.txt'); open('input.txt')"),
        ("data/words.txt", ""),
        ("src/level1.map", ""),
        ("src/input.txt", ""),
        ("src/1.ans", ""),
        ("src/report.pdf", ""),
    ];
    let expected = "data/words.txt level1.map +src/juror_main.py src/level1.map words.txt";
    expect(&texts, &format!("{expected} > src/juror_main.py"));
}
