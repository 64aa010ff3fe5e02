//! Programs of several files get exactly the files that belong together.

use walkdir::WalkDir;

use super::*;

fn class(problem_names: &str, files: &[(&str, &str)]) -> (Course, Class) {
    let course = Course::new(problem_names, &["zoe/sum.c"]);
    let course =
        files.iter().fold(course, |it, (name, text)| it.file(&format!("ada/{name}"), text));
    let class = course.read();
    (course, class)
}

/// The files of a build, and after `>` where it starts.
fn build(class: &Class, problem: usize) -> String {
    let source = &hand_in(class, 0, problem).source;
    let top = if source.path.is_dir() { &source.path } else { source.path.parent().unwrap() };
    let files = WalkDir::new(&source.path)
        .sort_by_file_name()
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let names = files
        .filter(|it| it.is_file())
        .map(|it| it.strip_prefix(top).unwrap().display().to_string());
    names.chain(source.entry.iter().map(|entry| format!("> {entry}"))).collect::<Vec<_>>().join(" ")
}

#[test]
fn c_takes_its_headers_and_what_defines_their_functions() {
    let files = [
        ("sum.c", "#include \"io.h\"\nint add(int, int);\nint main() { return max(add(1, 2)); }"),
        ("io.h", "int get(void);"),
        ("io.c", "// int main() {}\nchar *s = \"main(\";"),
        ("input.c", "int get(void) { return 1; }"),
        ("adding.c", "int add(int a, int b) { return a + b; }"),
        ("adding_old.c", "int add(int a, int b) { return a - b; }"),
        ("max.c", "int max(int a) { oops"),
    ];
    let (_course, class) = class("sum max", &files);
    assert_eq!(build(&class, 0), "adding.c input.c io.c io.h sum.c");
    assert_eq!(build(&class, 1), "max.c");
    assert_eq!(class.attention[0].reason, "not used: adding_old.c");
}

#[test]
fn two_mains_share_a_header_but_no_build() {
    let main = "#include \"../common.h\"\nint main() {}";
    let (_course, class) = class(
        "sum max",
        &[
            ("sum/a.cpp", main),
            ("max/a.Cpp", main),
            ("common.h", ""),
            ("common.cpp", "int main() {}"),
        ],
    );
    assert_eq!([build(&class, 0), build(&class, 1)], ["common.h sum/a.cpp", "common.h max/a.cpp"]);
}

#[test]
fn a_header_is_put_where_it_is_looked_for() {
    let main = "#include \"Util.h\"\nint main() {}";
    let (_course, found) = class("sum", &[("src/main.c", main), ("include/util.h", "")]);
    assert_eq!(build(&found, 0), "Util.h main.c");

    // Canvas numbers each name that a student has uploaded before.
    let course =
        Course::new("sum", &[]).file("ada_1_7_main-2.c", main).file("ada_1_8_Util-1.h", "");
    assert_eq!(build(&course.read(), 0), "Util.h main-2.c");
}

#[test]
fn an_included_source_is_not_compiled_twice() {
    let (_course, class) =
        class("sum", &[("main.c", "#include \"sum.c\"\nint main() {}"), ("sum.c", "int f() {}")]);
    assert_eq!(build(&class, 0), "main.c sum.c.h");
    let main = fs::read_to_string(hand_in(&class, 0, 0).source.path.join("main.c")).unwrap();
    assert!(main.starts_with("#include \"sum.c.h\"\n"));
}

#[test]
fn other_languages_take_their_modules_and_name_their_start() {
    let cases: [(&[_], _); 7] = [
        (
            &[
                ("src/main.rs", "mod sum; mod io; fn f<'a>() {} fn main() {}"),
                ("src/sum.rs", ""),
                ("src/io/mod.rs", "mod fast;"),
                ("src/io/fast.rs", ""),
                ("build.rs", "fn main() {}"),
                ("target/debug/x.rs", "fn main() {}"),
            ],
            "io/fast.rs io/mod.rs main.rs sum.rs > main.rs",
        ),
        (
            &[
                ("go.py", "import sum\nfrom lib.io import x"),
                ("sum.py", ""),
                ("lib/io.py", ""),
                ("lib/__init__.py", ""),
            ],
            "go.py lib/__init__.py lib/io.py sum.py > go.py",
        ),
        (&[("sum.py", "pass"), ("test_sum.py", "import sum")], "sum.py"),
        (
            &[
                (
                    "hw/Run.java",
                    "package hw; class Run { class In {} void main() { new Adder(); } }",
                ),
                ("hw/Adder-1.java", "package hw; public class Adder {}"),
            ],
            "Adder-1.java Run.java > hw.Run",
        ),
        (&[("a.js", "require('./b.js')"), ("b.js", "")], "a.js b.js > a.js"),
        (
            &[("a.pas", "uses Lists; begin end."), ("lists.pas", "unit lists; implementation")],
            "a.pas lists.pas > a.pas",
        ),
        (&[("a.go", "func main() { add() }"), ("b.go", "func add() {}")], "a.go b.go"),
    ];
    for (files, expected) in cases {
        assert_eq!(build(&class("sum", files).1, 0), expected);
    }
}

#[test]
fn a_solution_that_another_imports_is_still_graded() {
    let (_course, class) = class("sum max", &[("sum.py", "import max"), ("max.py", "")]);
    assert_eq!([build(&class, 0), build(&class, 1)], ["max.py sum.py > sum.py", "max.py"]);
}

#[test]
fn python_imports_are_found_however_they_are_written() {
    let texts = [
        "x = 1; import ops",
        "try: import ops",
        "from . import (\n a, # )\n ops\n)",
        "import a, \\\n ops",
    ];
    for text in texts {
        let (_course, class) = class("sum", &[("sum.py", text), ("ops.py", "x = 1")]);
        assert_eq!(build(&class, 0), "ops.py sum.py > sum.py", "{text}");
    }
}

#[test]
fn a_program_that_uses_the_solution_is_not_graded_in_its_place() {
    let guarded = "if __name__ == '__main__': pass";
    let row = |files: &[_]| rows(&class("sum", files).1).remove(0);
    assert_eq!(row(&[("sum.py", guarded), ("plot.py", "import sum")]), "ada: ?");
    assert_eq!(row(&[("ops.py", guarded), ("go.py", "import ops")]), "ada: go.py");
    let demo = "class Demo { void main() { new Sum(); } }";
    assert_eq!(row(&[("Sum.java", "class Sum { void main() {} }"), ("Demo.java", demo)]), "ada: ?");
}

#[test]
fn an_include_may_have_backslashes() {
    let files = [("src/a.c", "#include \"..\\inc\\b.h\"\nint main() {}"), ("inc/b.h", "")];
    let (_course, class) = class("sum", &files);
    assert_eq!(build(&class, 0), "inc/b.h src/a.c");
    let copy = fs::read_to_string(hand_in(&class, 0, 0).source.path.join("src/a.c")).unwrap();
    assert!(copy.starts_with("#include \"../inc/b.h\""), "{copy}");
}

#[test]
fn code_saved_by_notepad_is_understood() {
    let wide =
        "\u{FEFF}#include \"a.h\"\r\nint main() {}".encode_utf16().flat_map(u16::to_le_bytes);
    let course = Course::new("sum", &["bob/sum.c.txt"]).file("ada/a.h", "");
    let course = course.file("ada/a.c.txt", wide.collect::<Vec<_>>());
    let class = course.read();
    assert_eq!(build(&class, 0), "a.c a.h");
    assert_eq!(hand_in(&class, 1, 0).source.language.as_deref(), Some("c"));
}
